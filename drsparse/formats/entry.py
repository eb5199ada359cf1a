"""What every reader yields."""

import dataclasses

from drsparse.errors import DrsparseError
from drsparse.logic.clauses import Clauses, Meaning


@dataclasses.dataclass(frozen=True, slots=True)
class Entry:
    """One meaning of a file, with the line that it starts on and the text that it is of.

    A meaning that cannot be read keeps its place, as the empty meaning with a `fault`.
    """

    meaning: Meaning = dataclasses.field(default_factory=Clauses)
    line: int = 0
    text: str | None = None
    fault: DrsparseError | None = None
