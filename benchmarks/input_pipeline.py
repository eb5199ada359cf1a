"""Times the input pipeline, from stored terms through the typer to packed batches.

Each figure counts the tokens that the model reads, without padding.

example:
  python benchmarks/input_pipeline.py --tfds_data_dir corpora --workers 0 1 2
"""

import contextlib
import time

import sides
from machine import show

from drsparse.training.feed import Feed

_ROWS, _WARM_UP, _BATCHES = 128, 12, 40


def main() -> None:
    parser = sides.options(__doc__)
    parser.add_argument("--model", choices=sides.MODELS, default="default")
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 1, 2])
    arguments = parser.parse_args()
    (_, task), figures = sides.setup(arguments.model, arguments).prepared(), {}
    for workers in arguments.workers:
        feed = Feed(task, _ROWS, 0, range(_ROWS), None, workers)
        with contextlib.closing(feed):
            for count in (_WARM_UP, _BATCHES * max(workers, 1)):
                start, tokens = time.perf_counter(), 0
                for _ in range(count):
                    batch = next(feed)
                    sided = (batch.get(f"{s}_segment_ids") for s in ("encoder", "decoder"))
                    tokens += sum(int((ids > 0).sum()) for ids in sided if ids is not None)
            figures[f"tokens_per_second_{workers}_workers"] = tokens / (time.perf_counter() - start)
    show(figures, arguments.json)


if __name__ == "__main__":
    main()
