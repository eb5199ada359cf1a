"""Copies the best model of a run, of any kind, to a folder that stands alone."""

import importlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from drsparse.files import new_folder
from drsparse.parsers.directory import (
    DRS_PARSERS,
    IN_RUN,
    SETTINGS,
    WEIGHTS,
    find,
    quantised,
    read_facts,
    read_header,
    read_weights,
    write_weights,
)


def export(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    int8: bool = False,
    language: str | None = None,
) -> None:
    """Copies a run's best model to a new folder, whole or not at all, with its config.

    Args:
        source: A model, or a run's MODEL_DIR.
        target: A new or empty folder.
        int8: Whether its matrices take a quarter of the room, and lose a little precision.
        language: The only language that it reads, if it does not say so yet.
    """
    folder = find(source)
    _check(folder)
    # The weights go last, since they are what makes a folder count as a model.
    with new_folder(target, last=WEIGHTS) as copy:
        for file in _files(folder):
            if int8 and file.name == WEIGHTS:
                write_weights(copy, quantised(read_weights(folder)), read_facts(folder))
            else:
                shutil.copyfile(file, copy / file.name)
        if int8 and read_header(folder).parser == "ccg":
            from drsparse.parsers.ccg.storage import coarsen

            coarsen(copy)
        if language:
            header = msgspec.structs.replace(read_header(folder), language=language)
            (copy / SETTINGS).write_bytes(msgspec.json.encode(header))


def _check(folder: Path) -> None:
    """Raises if a model's files are damaged. A parser's are checked by loading them."""
    read_facts(folder)
    match kind := read_header(folder).parser:  # Only the code for this kind is imported.
        case _ if kind in DRS_PARSERS:
            importlib.import_module(f"drsparse.parsers.{kind}.storage").read(folder)
        case "generator":
            from drsparse.generation.model import Model

            Model.read(folder)
        case "ulf":
            from drsparse.parsers.seq2seq import storage

            storage.read(folder, kind)


def _files(folder: Path) -> Iterator[Path]:
    yield from (file for file in folder.iterdir() if file.is_file() and file.name[0] != ".")
    if folder.name == IN_RUN:
        yield from folder.parent.glob("config.gin")
