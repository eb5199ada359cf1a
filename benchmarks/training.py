"""Times training beside the same model, examples and cores in PyTorch. It needs the `bench` extra.

A CPU runs the default model and the thesis's, and a GPU the thesis's and BERT-base. The peer tries
each precision that the device has instructions for, both eagerly and under `torch.compile`. `ratio`
is that of the first model to the peer's fastest way. Both sides' times include their input.

On the thesis's model and BERT, both sides do the same work. On the default model they do not: the
peer has no grammar, so it writes terms in full, in about six times as many steps, while ours also
spends time on recombining its examples. Both have the same layers, and freeze the same ones.

example:
  python benchmarks/training.py --tfds_data_dir corpora
"""

import contextlib
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import jax
import sides
from machine import show

from drsparse.training import utilisation
from drsparse.training.feed import Feed
from drsparse.training.task import PreparedTask
from drsparse.training.trainer import Trainer

_WARM_UP = 50  # Steps. The peer's kernels are chosen anew for each shape that it meets.
_FEWEST_STEPS = 4
_COMPILED = "_compiled"
_WAYS = [kind + way for kind in ("float32", "bfloat16") for way in ("", _COMPILED)]


def rate(steps: Iterator[int], wait: Callable[[], Any], seconds: float) -> tuple[float, float]:
    """Returns examples and steps a second, after a warm-up of up to half as long."""
    start = time.perf_counter()
    for _ in range(_FEWEST_STEPS):  # `torch.compile` may compile again for the second shape.
        next(steps)
    print(f"the first steps took {time.perf_counter() - start:.0f} s", file=sys.stderr, flush=True)
    for limit, most in ((seconds / 2, _WARM_UP), (seconds, None)):
        wait()
        start, counts = time.perf_counter(), []
        for count in itertools.islice(steps, most):
            counts.append(count)
            if time.perf_counter() - start > limit and len(counts) >= _FEWEST_STEPS:
                break
    wait()
    taken = time.perf_counter() - start
    return sum(counts) / taken, len(counts) / taken


def ours(prepared: tuple[Trainer, PreparedTask], seconds: float) -> dict[str, float]:
    trainer, task = prepared
    size, stepper, workers = trainer.batch_size, trainer.stepper(task), trainer.input_workers()
    feed = Feed(task, size, 0, range(size), None, workers)
    state, history = stepper.first_state(), []

    def steps() -> Iterator[int]:
        nonlocal state
        while True:
            batch = next(feed)
            state, measures = stepper.step(state, stepper.shard(batch))
            history.append(measures)
            jax.block_until_ready(history[-3:][0])
            yield int(batch["encoder_segment_ids"].max(axis=1).sum())

    with contextlib.closing(feed):
        examples, per_second = rate(steps(), lambda: jax.block_until_ready(state), seconds)
        flops = stepper.flops(state, stepper.shard(next(feed)))
    padding, places = map(float, history[-1]["padding"])
    return {
        "examples_per_second": examples,
        "examples_per_step": examples / per_second,
        "padding": padding / places,
        "flop_utilisation": flops * per_second / utilisation.peak_flops(trainer.partitioning.mesh),
    }


def theirs(peer: Any, seconds: float, rows: int, compiled: bool) -> float:
    return rate(peer.train(10_000, rows, compiled), peer.wait, seconds)[0]


def device_kind() -> str:
    return str(jax.devices()[0].device_kind)


def main() -> None:
    parser = sides.options(__doc__)
    parser.add_argument("--models", nargs="+", choices=sides.MODELS)
    parser.add_argument("--ways", nargs="+", choices=_WAYS)
    parser.add_argument("--seconds", type=float, default=10, help="to time each side for")
    arguments = parser.parse_args()
    kind = sides.Side(device_kind).measure(str)
    on_cpu = kind == "cpu"
    models = arguments.models or (("default", "thesis") if on_cpu else ("thesis", "bert"))
    precisions = sides.cpu_precisions() if on_cpu else ["bfloat16"]
    ways = arguments.ways or [way for way in _WAYS if way.removesuffix(_COMPILED) in precisions]
    setups = {model: sides.setup(model, arguments, *["BATCH_SIZE=8"] * on_cpu) for model in models}
    own = {model: sides.Side(setup.prepared) for model, setup in setups.items()}
    peers = {
        (way, model): sides.Side(
            sides.peer_of, setup, way.startswith("bfloat16"), "cpu" if on_cpu else "cuda"
        )
        for way in ways
        for model, setup in setups.items()
    }
    for side in (*own.values(), *peers.values()):
        side.ready.result()
    results = {model: side.measure(ours, arguments.seconds) for model, side in own.items()}
    print(results, file=sys.stderr)  # The peers can take many minutes more.
    for (way, model), side in peers.items():
        mine = results[model]
        rows = round(mine["examples_per_step"])
        mine[f"peer_{way}"] = side.measure(theirs, arguments.seconds, rows, way.endswith(_COMPILED))
        ratio = mine["examples_per_second"] / mine[f"peer_{way}"]
        mine["ratio"] = min(ratio, mine.get("ratio", ratio))
        print(model, mine, file=sys.stderr)
    figures = {f"{m}_{name}": value for m in models for name, value in results[m].items()}
    facts = {"device": kind, "corpus": setups[models[0]].corpus}
    show(facts | figures | {"ratio": results[models[0]]["ratio"]}, arguments.json)


if __name__ == "__main__":
    main()
