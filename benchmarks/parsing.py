"""Times the bundled parser, beside a model of byT5-base's size under `transformers`.

The peer has random weights, and is made to write as many bytes as our SBN has. It gets a sample of
the sentences, in one batch of like lengths, and decodes greedily, in the fastest precision that the
CPU has: float32, bfloat16, or 8-bit dynamic quantisation. It needs the `bench` extra.

example:
  python benchmarks/parsing.py DATA/pmb/5.1.0/seq2seq/en/dev/standard.sbn --json
"""

import argparse
import functools
import itertools
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from machine import show

import drsparse
from drsparse.models.products import cpu_has_bfloat16

_SAMPLE = 32
_BYT5_BASE = {
    "vocab_size": 384,
    "d_model": 1536,
    "d_ff": 3968,
    "num_layers": 18,
    "num_decoder_layers": 6,
    "num_heads": 12,
    "feed_forward_proj": "gated-gelu",
    "decoder_start_token_id": 0,
}


def seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def command(*words: object) -> None:
    line = [sys.executable, "-m", "drsparse", "parse", *map(str, words)]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL)


def peer_speeds(texts: Sequence[str], outputs: Sequence[str]) -> dict[str, float]:
    """Returns the peer's sentences a second in each precision."""
    import torch
    import transformers

    model = transformers.T5ForConditionalGeneration(transformers.T5Config(**_BYT5_BASE)).eval()
    inputs = transformers.ByT5Tokenizer()(list(texts), padding=True, return_tensors="pt")
    length = round(statistics.mean(len(output.encode()) for output in outputs))

    @torch.inference_mode()
    def speed(model: Any) -> float:
        model.generate(**inputs, max_new_tokens=2)
        write = functools.partial(model.generate, min_new_tokens=length, max_new_tokens=length)
        return len(texts) / seconds(lambda: write(**inputs))

    speeds = {"float32": speed(model)}
    speeds["int8"] = speed(torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}))
    if cpu_has_bfloat16():
        speeds["bfloat16"] = speed(model.to(torch.bfloat16))
    return speeds


def commands(texts: Sequence[str], lines: int) -> dict[str, float]:
    command(texts[0])
    figures = {"command_seconds": statistics.median(seconds(command, t) for t in texts[:5])}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "texts.txt")
        file.write_text("\n".join(itertools.islice(itertools.cycle(texts), lines)), "utf-8")
        figures["file_lines_per_second"] = lines / seconds(command, "-i", file, "--to", "sbn")
    figures["file_peak_megabytes"] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    return figures


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold", help="a file of texts with their SBN")
    options.add_argument("--lines", type=int, default=10_000, help="in the file to stream")
    options.add_argument("--json", action="store_true")
    arguments = options.parse_args()
    texts = sorted((entry.text or "" for entry in drsparse.read(arguments.gold)), key=len)
    figures = commands(texts, arguments.lines)
    parser = drsparse.load()
    for count in (1, 5, 300):  # Compiles each shape, and shows the parser none of the words.
        parser.parse(["It rained."] * count)
    figures["sentences_per_second"] = len(texts) / seconds(parser.parse, texts)
    figures["sentence_milliseconds"] = 1000 * statistics.median(
        seconds(parser.parse, t) for t in texts[::10]
    )
    words = " ".join(texts).split()
    for size in (1_000, 10_000, 100_000):
        document = " ".join(itertools.islice(itertools.cycle(words), size))
        figures[f"document_of_{size}_words_seconds"] = seconds(parser.parse, document)
    sample = texts[len(texts) // 2 :][:_SAMPLE]
    peer = peer_speeds(sample, [parse.to("sbn") for parse in parser.parse(sample)])
    figures |= {f"peer_{way}_sentences_per_second": speed for way, speed in peer.items()}
    figures["ratio"] = figures["sentences_per_second"] / max(peer.values())
    show(figures, arguments.json)


if __name__ == "__main__":
    main()
