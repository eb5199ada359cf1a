"""Typed semantic parsing into Discourse Representation Structures."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from drsparse.corpora.corpus import BaseCorpus as BaseCorpus
    from drsparse.errors import DrsparseError as DrsparseError
    from drsparse.formats.conversion import convert as convert
    from drsparse.formats.conversion import read as read
    from drsparse.formats.conversion import read_one as read_one
    from drsparse.formats.conversion import write as write
    from drsparse.formats.records.table import table as table
    from drsparse.generation.generator import generate as generate
    from drsparse.inference.entailment import entail as entail
    from drsparse.inference.entailment import entail_all as entail_all
    from drsparse.parsers.parser import load as load
    from drsparse.scoring.scorer import score as score
    from drsparse.tasks.corpus_task import CorpusTask as CorpusTask
    from drsparse.tasks.finetuning import finetune as finetune

__version__ = "0.1.0"

# Each name is imported on first use, so that the toolkit never waits for JAX.
_HOMES = {
    "load": "drsparse.parsers.parser",
    "entail": "drsparse.inference.entailment",
    "entail_all": "drsparse.inference.entailment",
    "generate": "drsparse.generation.generator",
    "finetune": "drsparse.tasks.finetuning",
    "DrsparseError": "drsparse.errors",
    "convert": "drsparse.formats.conversion",
    "read": "drsparse.formats.conversion",
    "read_one": "drsparse.formats.conversion",
    "write": "drsparse.formats.conversion",
    "table": "drsparse.formats.records.table",
    "score": "drsparse.scoring.scorer",
    "CorpusTask": "drsparse.tasks.corpus_task",
    "BaseCorpus": "drsparse.corpora.corpus",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'drsparse' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
