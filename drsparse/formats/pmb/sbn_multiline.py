"""Sequence box notation with one concept a line, and a blank line between meanings.

%%% Tom sleeps.
male.n.02  Name "Tom" % Tom     [0-3]
sleep.v.01 Agent -1   % sleeps. [4-11]
"""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.lines import NO_CONCEPT, TEXT_MARK, is_comment, starts_comment
from drsparse.formats.pmb.comments import (
    EMPTY,
    clause_comments,
    read_header,
    read_notes,
    with_remarks,
)
from drsparse.formats.pmb.sbn_syntax import (
    NUMERIC_ROLES,
    Parser,
    format_rows,
    is_index,
    split_concept,
)
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, is_concept
from drsparse.logic.clausal.signatures import SIGNATURES
from drsparse.logic.flattening import to_clauses
from drsparse.logic.sbn.sbn_shaping import losses as losses
from drsparse.logic.sbn.sbn_shaping import to_sbn

_ROLES = "|".join(symbol for symbol, kinds in SIGNATURES[Dialect.SBN].items() if len(kinds) == 2)
_PERCENT = re.compile(rf'(?<!\S)(?:"[^"]*"|(?:{_ROLES})\s+%(?!\S)|(%){NO_CONCEPT})')


class _Line(NamedTuple):
    number: int
    content: str
    comment: str


def fits(text: str) -> bool:
    """Tells whether a file of SBN has one concept on each line, rather than one meaning.

    No line may have two concepts, or one after a text. The lines must also have comments, or else
    indices that all make sense when the lines are read together.
    """
    commented, roles = False, set()
    for line in re.finditer(r".+", text):
        if is_comment(line[0]):
            commented |= line[0].startswith("%%% bin/boxer") or line[0].strip() == EMPTY
            continue
        content, comment = split_comment(line[0])
        tokens = content.split()
        after_text = line[0].strip().rpartition("\t")[2].split() if "\t" in line[0].strip() else []
        if any(map(split_concept, tokens[1:] + after_text)):
            return False
        commented |= comment is not None
        roles |= {role for role, token in itertools.pairwise(["", *tokens]) if is_index(token)}
    if commented or not roles:
        return commented
    may_be_numbers = roles <= NUMERIC_ROLES  # Then they show nothing, unless they fit as indices.
    return not any(
        entry.fault or (may_be_numbers and to_clauses(entry.meaning).official)
        for entry in read(text)
    )


def split_comment(line: str) -> tuple[str, str | None]:
    """Returns what stands before a line's comment, and the comment if there is one.

    A `%` inside a name starts no comment, and neither does one that is the target of a role.
    """
    for found in _PERCENT.finditer(line) if "%" in line else ():
        if found[1]:
            return line[: found.start()], line[found.end() :].strip()
    return line, None


def read(text: str) -> Iterator[Entry]:
    """Yields each meaning of multi-line SBN. A `%%%` line starts the next, as in joined files."""
    block: list[tuple[int, str]] = []
    filled = False
    for number, line in enumerate(f"{text}\n".split("\n"), 1):
        if not line.strip() or (filled and line.startswith(TEXT_MARK) and starts_comment(line)):
            if filled:
                yield _entry(block)
            block, filled = [], False
        if line.strip():
            block.append((number, line))
            filled = filled or not starts_comment(line) or line.strip() == EMPTY


def _entry(block: list[tuple[int, str]]) -> Entry:
    tokens: list[str] = []
    rows, starts, remarks = [], [], []
    for number, line in block:
        if starts_comment(line):
            remarks.append((len(tokens), line.strip()))
            continue
        content, comment = split_comment(line)
        rows.append(_Line(number, content, comment or ""))
        starts.append(len(tokens))
        tokens += content.split()
    text, identifier = read_header(remarks)
    parser = Parser(tokens)
    try:
        clauses = parser.clauses()
    except DrsparseError as error:
        row = bisect.bisect(starts, parser.position) - 1
        fault = parser.located(error, rows[row].content, starts[row]).at(line=rows[row].number)
        return Entry(Clauses(), block[0][0], text, fault, identifier)
    sources = [rows[bisect.bisect(starts, origin) - 1] for origin in parser.origins]
    meaning = Clauses(
        clauses,
        Dialect.SBN,
        lines=tuple(source.number for source in sources),
        comments=tuple(source.comment for source in sources),
        remarks=tuple((bisect.bisect_left(parser.origins, at), line) for at, line in remarks),
        boxes=parser.boxes,
        official=parser.official(),
    )
    return Entry(meaning, block[0][0], text, None, identifier, read_notes(meaning.comments))


def format_entry(entry: Entry) -> str:
    """Returns one meaning as SBN in three columns. Each line has a `%`, which marks the layout."""
    source = to_clauses(entry.meaning)
    shaped = to_sbn(entry.meaning)
    pairs = zip(source.clauses, clause_comments(entry, source, "-"), strict=True)
    comments = {_key(clause): comment for clause, comment in pairs}
    rows = list(format_rows(shaped.meaning))
    head_width = max((len(row.head) for row in rows), default=0)
    rest_width = max((len(row.rest) for row in rows), default=0)
    lines = []
    for head, rest, clauses in rows:
        origin = shaped.sources.get(clauses[0], clauses[0]) if clauses else None
        comment = comments.get(_key(origin), "") if origin else ""
        lines.append(f"{head:{head_width}} {rest:{rest_width}} % {comment}".rstrip())
    remarks = [(0 if position == 0 else len(lines), line) for position, line in source.remarks]
    return with_remarks(lines, remarks, entry)


def _key(clause: Clause) -> tuple[str, ...]:
    """Returns a key that finds a clause again after `to_sbn` has moved or renamed it."""
    return (clause.symbol, *clause.arguments) if is_concept(clause) else clause.arguments
