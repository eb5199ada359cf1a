"""The clause format: one clause a line, and a blank line between meanings.

    %%% Tom sleeps.
    b1 REF x1         % Tom [0...3]
    b1 Name x1 "tom"  % Tom [0...3]

The last `%%%` line above a meaning is its text. The empty meaning is the line `% empty`.
"""

from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry
from drsparse.formats.pmb.comments import (
    EMPTY,
    clause_comments,
    read_header,
    read_notes,
    with_remarks,
)
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, Meaning, is_sense, one_token
from drsparse.logic.clausal.signatures import detect_dialect
from drsparse.logic.flattening import to_clauses
from drsparse.logic.pmb_grammar import is_unresolved
from drsparse.logic.terms import Drs, subterms


def read(text: str) -> Iterator[Entry]:
    """Yields each meaning of a file of clauses, marked with the dialect of the whole file."""
    blocks = list(_blocks(text))
    dialect = detect_dialect(block.clauses for block in blocks)
    return (block.entry(dialect) for block in blocks)


def format_entry(entry: Entry) -> str:
    """Returns the lines of one meaning, with its comments."""
    meaning = to_clauses(entry.meaning)
    lines = [str(_respelt(clause, meaning.dialect)) for clause in meaning.clauses]
    width = max(map(len, lines), default=0)
    lines = [
        f"{line:{width}}  % {comment}" if comment else line
        for line, comment in zip(lines, clause_comments(entry, meaning, "..."), strict=True)
    ]
    return with_remarks(lines, meaning.remarks, entry)


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields what the clause format cannot keep of a meaning."""
    if not isinstance(meaning, Clauses):
        conditions = (
            c for box in subterms(meaning) if isinstance(box, Drs) for c in box.conditions
        )
        if any(is_unresolved(node) for condition in conditions for node in subterms(condition)):
            yield "the scope of presuppositions, which stay where they stand"
    else:
        names = (c for c in meaning.clauses if _is_sbn_name(c, meaning.dialect))
        if any(name.arguments[-1] != name.arguments[-1].lower() for name in names):
            yield "the capitals of names"


def _is_sbn_name(clause: Clause, dialect: Dialect | None) -> bool:
    return dialect is Dialect.SBN and clause.symbol == "Name"


def _respelt(clause: Clause, dialect: Dialect | None) -> Clause:
    """Returns a clause as a CLF file spells it: `~` for a space, and SBN's names in lower case."""
    arguments = map(one_token, clause.arguments)
    lower = _is_sbn_name(clause, dialect)
    return clause._replace(arguments=tuple(map(str.lower, arguments) if lower else arguments))


class _Block:
    """The lines between two blank ones in a file of clauses: one meaning, or only comments."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.clauses: list[Clause] = []
        self.lines: list[int] = []
        self.comments: list[str] = []
        self.remarks: list[tuple[int, str]] = []
        self.fault: DrsparseError | None = None

    def holds_a_meaning(self) -> bool:
        """Tells whether the block is a meaning. Comments alone are not, unless one is `% empty`."""
        return bool(self.clauses or self.fault or (0, EMPTY) in self.remarks)

    def entry(self, dialect: Dialect) -> Entry:
        remarks = tuple(self.remarks)
        text, identifier = read_header(remarks)
        if self.fault:
            return Entry(Clauses(), self.start, text, self.fault, identifier)
        comments = tuple(self.comments)
        meaning = Clauses(tuple(self.clauses), dialect, tuple(self.lines), comments, remarks)
        return Entry(meaning, self.start, text, None, identifier, read_notes(comments))


def _blocks(text: str) -> Iterator[_Block]:
    block = _Block(1)
    for number, line in enumerate(f"{text}\n".split("\n"), 1):
        content, _, comment = line.replace("\t", " ").partition(" %")
        tokens = content.split()
        if not tokens or tokens[0][0] in "%#":
            if remark := line.strip():
                block.remarks.append((len(block.clauses), remark))
                continue
            if block.holds_a_meaning():
                yield block
            block = _Block(number + 1)
            continue
        if len(tokens) == 1 and comment:
            tokens, comment = _with_percent_sign(line) or (tokens, comment)
        if len(tokens) == 4 or (len(tokens) == 3 and tokens[1].isupper()):
            block.clauses.append(Clause(tokens[0], tokens[1], tuple(tokens[2:])))
            block.lines.append(number)
            block.comments.append(comment.strip())
        else:
            block.fault = block.fault or _unreadable(tokens, line, number)


def _with_percent_sign(line: str) -> tuple[list[str], str] | None:
    """Reads a concept whose lemma starts as a comment does: `b1 % "n.00" x1`."""
    *tokens, rest = [*line.split(maxsplit=4), ""][:5]
    if len(tokens) == 4 and is_sense(tokens[2]) and rest[:1] in ("", "%"):
        return tokens, rest[1:]
    return None


def _unreadable(tokens: list[str], line: str, number: int) -> DrsparseError:
    if len(tokens) > 4:
        cause = "a clause has at most two arguments; write a space inside a name as ~"
    elif len(tokens) == 3:
        cause = f"{tokens[1]} takes two arguments"
    else:
        cause = "a clause needs a box, a symbol and one or two arguments"
    source = line.rstrip()
    return DrsparseError(cause, line=number, column=source.index(tokens[0]) + 1, source=source)
