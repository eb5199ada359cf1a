"""What the benchmarks beside a PyTorch peer share: the configs, and a process for each side."""

import argparse
import concurrent.futures
import multiprocessing
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import jax

from drsparse import buckets
from drsparse.cli.allocator import TUNABLES
from drsparse.models.products import cpu_has_bfloat16
from drsparse.tasks.configuration import configure
from drsparse.training.task import PreparedTask
from drsparse.training.trainer import Trainer

_Result = TypeVar("_Result")

# MiniLM has BERT's very pieces. Speed does not depend on pretrained weights, so BERT loads none.
_PIECES = "BertVocabulary.model='sentence-transformers/all-MiniLM-L6-v2'"
_PACKED = ("Seq2SeqTask.pack=True", "TASK_FEATURE_LENGTHS={'inputs': 72, 'targets': 512}")
MODELS = {
    "default": ("runs/gmb_laptop.gin",),
    "thesis": ("runs/gmb_thesis.gin", _PIECES, *_PACKED, "BATCH_SIZE=64"),
    "bert": ("runs/mlm_thesis.gin", _PIECES, "MlmTask.pack=True", "MlmTask.pretrained_model=None"),
}


class Setup(NamedTuple):
    model: str
    corpus: str
    data_dir: str | None
    bindings: tuple[str, ...] = ()

    def having(self, *bindings: str) -> "Setup":
        return self._replace(bindings=self.bindings + bindings)

    def trainer(self, folder: Path | None = None) -> Trainer:
        file, *bindings = MODELS[self.model]
        bindings += [f"MIXTURE_OR_TASK_NAME={self.corpus}", *self.bindings]
        bindings += [f"MODEL_DIR={folder or buckets.scratch()}"]
        return configure([file], bindings, data_dir=self.data_dir)

    def prepared(self) -> tuple[Trainer, PreparedTask]:
        trainer = self.trainer()
        return trainer, PreparedTask.prepare(trainer.task, Path(trainer.model_dir))


def options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--tfds_data_dir", help="with the GMB; otherwise the embedded corpus is used"
    )
    parser.add_argument("--gin", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--json", action="store_true")
    return parser


def setup(model: str, arguments: argparse.Namespace, *bindings: str) -> Setup:
    corpus = "gmb/sentence" if arguments.tfds_data_dir else "gmb_demo/sentence"
    return Setup(model, corpus, arguments.tfds_data_dir, (*bindings, *arguments.gin))


class Side:
    """A process of its own, so that a side has all the cores and all of a GPU's memory.

    It starts to set up at once, while others do, and is measured alone. Both sides get the
    allocator settings that `drsparse train` gives itself.
    """

    def __init__(self, set_up: Callable[..., Any], *arguments: Any) -> None:
        os.environ.setdefault("GLIBC_TUNABLES", TUNABLES)
        self._pool = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.ready = self._pool.submit(_keep, set_up, *arguments)

    def measure(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        """Calls `function` with what the set-up returned and `arguments`, then ends the process."""
        with self._pool:
            self.ready.result()
            return self._pool.submit(_with_kept, function, *arguments).result()


_kept: list[Any] = []


def _keep(set_up: Callable[..., Any], *arguments: Any) -> None:
    _kept.append(set_up(*arguments))


def _with_kept(function: Callable[..., _Result], *arguments: Any) -> _Result:
    return function(*_kept, *arguments)


def cpu_precisions() -> list[str]:
    """Returns the types worth timing the peer in. Emulated bfloat16 is only slower."""
    return ["float32", "bfloat16"] if cpu_has_bfloat16() else ["float32"]


def peer_of(setup: Setup, bfloat16: bool | None, device: str = "cpu") -> Any:
    """Returns the peer. By default it computes in bfloat16 if the CPU has it."""
    jax.config.update("jax_platforms", "cpu")
    import peer

    kind = peer.MlmPeer if setup.model == "bert" else peer.Seq2SeqPeer
    return kind(*setup.prepared(), cpu_has_bfloat16() if bfloat16 is None else bfloat16, device)
