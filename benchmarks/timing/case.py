"""What there is to time."""

import dataclasses
import itertools
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

_Item = TypeVar("_Item")

# The words after `drsparse`, or a call to make.
Job = Sequence[str | Path] | Callable[[], object]


@dataclasses.dataclass(frozen=True)
class Case:
    """A command or function, timed at `small`, at `large`, and at ten times `large`.

    Attributes:
        name: As the user types it, such as `drsparse score` or `drsparse.score`.
        unit: What a size counts, in the plural.
        prepare: Makes the job, given the folder of corpora and a size. It is not timed. It runs
            in a process of its own, in a folder that all the cases of one module share.
    """

    name: str
    unit: str
    small: int
    large: int
    prepare: Callable[[Path, int], Job]

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.small, self.large, 10 * self.large


def repeated(items: Iterable[_Item], count: int) -> list[_Item]:
    """Returns the first `count` items, starting again if they run out."""
    return list(itertools.islice(itertools.cycle(items), count))


def lines_file(name: str, lines: Iterable[str]) -> Path:
    path = Path(name)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def without(folder: str) -> str:
    """Returns the name of a folder, once what an earlier job left there is gone."""
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def own_examples(data: Path, size: int) -> Path:
    """The German gold set, as a user's own file that the English model has much to learn from."""
    gold = data / "pmb" / "5.1.0" / "seq2seq" / "de" / "train" / "gold.sbn"
    return lines_file("mine.sbn", repeated(gold.read_text("utf-8").splitlines(), size))
