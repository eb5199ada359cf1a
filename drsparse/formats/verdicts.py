"""Why an entry of a file is ill-formed, and where."""

from drsparse.errors import DrsparseError, LimitError
from drsparse.formats.entry import Entry
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Dialect


def entry_faults(entry: Entry, dialect: Dialect, path: object = None) -> list[DrsparseError]:
    """Returns why `entry` cannot be read, or else the rules that it breaks.

    Raises `LimitError` for an entry that is too large to check, since it may be well-formed.
    """
    if isinstance(entry.fault, LimitError):
        raise entry.fault
    if entry.fault:
        return [entry.fault]
    try:
        found = failures(entry.meaning, dialect)
    except LimitError as error:
        raise error.at(path, entry.line) from None
    return [DrsparseError(reason, path=path, line=line or entry.line) for reason, line in found]
