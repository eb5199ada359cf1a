"""Times beam search beside a model of the same shape in PyTorch. It needs the `bench` extra.

The peer has random weights, so each of its batches is made to run for as many steps as the longest
of our terms for those sentences takes when it is written in full, which is about six times as many
as ours takes. It tries each precision that the CPU has instructions for, and `ratio` is to the
faster. Our time includes reading the terms and checking them, and leaves out compiling.

example:
  python benchmarks/decoding.py --model runs/laptop --tfds_data_dir corpora
"""

import time
from typing import Any

import sides
from machine import show

import drsparse
from drsparse.corpora.corpus import Corpus
from drsparse.logic.tokens import to_tokens

_QUICK_RUN = ("TRAIN_STEPS=100", "Optimizer.warmup_steps=20", "SearchConfig.max_length=384")


def ours(
    setup: sides.Setup, model: str | None, count: int, beams: int
) -> tuple[float, dict[str, Any]]:
    if not model:
        (trainer := setup.having(*_QUICK_RUN, "SearchConfig.beams=1").trainer()).train()
        model = trainer.model_dir
    texts = [entry.text for entry in Corpus(setup.corpus, setup.data_dir).entries("dev")][:count]
    parser = drsparse.load(model, beams=beams)
    parser.parse(texts)
    start = time.perf_counter()
    parses = parser.parse(texts)
    speed = len(texts) / (time.perf_counter() - start)
    return speed, {parse.text: to_tokens(parse.meaning) for parse in parses}


def theirs(peer: Any, terms: dict[str, Any], beams: int) -> float:
    texts = list(terms)
    lengths = [peer.length(text, tokens) for text, tokens in terms.items()]
    peer.parse(texts, beams, [2] * len(texts))
    start = time.perf_counter()
    peer.parse(texts, beams, lengths)
    return len(texts) / (time.perf_counter() - start)


def main() -> None:
    parser = sides.options(__doc__)
    parser.add_argument("--model", help="a run of gmb_laptop.gin; otherwise one is trained briefly")
    parser.add_argument("--sentences", type=int, default=96, help="how many of the dev split's")
    parser.add_argument("--beams", type=int, default=4)
    arguments = parser.parse_args()
    setup, beams = sides.setup("default", arguments), arguments.beams
    speed, terms = sides.Side(setup.having).measure(
        ours, arguments.model, arguments.sentences, beams
    )
    peers = {
        f"peer_{way}": sides.Side(sides.peer_of, setup, way == "bfloat16").measure(
            theirs, terms, beams
        )
        for way in sides.cpu_precisions()
    }
    figures = {"corpus": setup.corpus, "sentences_per_second": speed, **peers}
    show(figures | {"ratio": speed / max(peers.values())}, arguments.json)


if __name__ == "__main__":
    main()
