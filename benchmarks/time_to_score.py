"""Times how long the default model takes to reach the dev score that the peer reaches.

The peer trains for some minutes, in bfloat16 where the CPU has it, and its ill-formed outputs are
left out of its score. Ours trains afresh for 100 steps, 150, 200, 300 and so on, until it scores as
well with every output counted. Our time covers preparing and compiling; neither covers scoring.
Both decode greedily. It needs the `bench` extra.

example:
  python benchmarks/time_to_score.py --tfds_data_dir corpora --peer-steps 2000
"""

import contextlib
import itertools
import time
from typing import Any

import sides
from machine import show

from drsparse.tasks.evaluation import metrics
from drsparse.training.feed import Feed

_PEER_ROWS = 28  # As many examples as our batches hold on the GMB.


def theirs(peer: Any, steps: int) -> dict[str, float]:
    start = time.perf_counter()
    examples = sum(peer.train(steps, _PEER_ROWS))
    seconds, entries = time.perf_counter() - start, peer.trainer.task.corpus.entries("dev")
    parses = peer.parse([entry.text for entry in entries], beams=1)
    gold = [entry.meaning for entry in entries]
    return {
        "peer_seconds": seconds,
        "peer_examples": examples,
        "peer_f1": metrics(parses, gold, skip_ill_formed=True)["f1"],
        "peer_f1_counting_ill_formed": metrics(parses, gold)["f1"],
        "peer_ill_formed": sum(parse.fault is not None for parse in parses),
    }


def ours(setup: sides.Setup, steps: int) -> dict[str, float]:
    start = time.perf_counter()
    short = (f"TRAIN_STEPS={steps}", f"Optimizer.warmup_steps={min(steps // 5, 200)}")
    trainer, task = setup.having(*short, "SearchConfig.beams=1").prepared()
    size, stepper = trainer.batch_size, trainer.stepper(task)
    state = stepper.first_state()
    feed = Feed(task, size, 0, range(size), None, 0)
    with contextlib.closing(feed):
        for _ in range(steps):
            state, measures = stepper.step(state, stepper.shard(next(feed)))
            measures["loss"][0].block_until_ready()
    seconds = time.perf_counter() - start
    return {
        "steps": steps,
        "seconds": seconds,
        "f1": task.evaluate(state.params, "dev")["f1"],
    }


def main() -> None:
    parser = sides.options(__doc__)
    parser.add_argument("--peer-steps", type=int, default=2000)
    arguments = parser.parse_args()
    setup = sides.setup("default", arguments)
    figures = sides.Side(sides.peer_of, setup, None).measure(theirs, arguments.peer_steps)
    for steps in (first << n for n in itertools.count() for first in (100, 150)):
        figures |= sides.Side(setup.having).measure(ours, steps)
        if figures["f1"] >= figures["peer_f1"]:
            figures["ratio"] = figures["peer_seconds"] / figures["seconds"]
        if "ratio" in figures or figures["seconds"] > figures["peer_seconds"]:
            break
    show(figures, arguments.json)


if __name__ == "__main__":
    main()
