"""Dependencies, one a line: functor, category, slot and argument. Words count from 1."""

from drsparse.ccg.dependencies import dependencies
from drsparse.ccg.formats.records import Record
from drsparse.formats.lines import one_line


def format_record(record: Record) -> str:
    """Returns a line with the record's id, and a line for each of its dependencies."""
    lines = [f"# {one_line(record.id)}"]
    if record.derivation:
        words = [
            f"{one_line(leaf.word)}_{n}" for n, leaf in enumerate(record.derivation.leaves(), 1)
        ]
        lines += [
            f"{words[functor]}\t{category}\t{slot}\t{words[argument]}"
            for functor, category, slot, argument in dependencies(record.derivation)
        ]
    return "\n".join(lines) + "\n"
