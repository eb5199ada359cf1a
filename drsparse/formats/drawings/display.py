"""The layout of a term as people draw it: boxes, with symbols between them.

Text boxes, LaTeX and SVG all draw this layout. Nothing is left out, so
`display_reader.read_display` gives the term back.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from drsparse.formats.term import quote
from drsparse.logic.drs_grammar import SENSE
from drsparse.logic.pmb_grammar import relation_predicate
from drsparse.logic.terms import Constant, Drs, Lab, Lam, Literal, Sdrs, Term, Variable

PREFIXES = {"not": "¬", "nec": "□", "pos": "◇"}
INFIXES = {"imp": "⇒", "or": "∨", "dup": "?"}
COMPARISONS = {"NEQ": "≠", "APX": "≈", "LES": "<", "LEQ": "≤", "TPR": "≺", "TSU": "≻"}
LAMBDA, ALFA, MERGE, SUBORDINATES, EQUALS = "λ", "α", ";", "⇓", "="
BOX_SORT = "b"  # A label `k2` may be shown as `b2`, which is the name of its box in the clauses.
_MARKS = "".join([*PREFIXES.values(), *INFIXES.values(), *COMPARISONS.values(), ";⇓=(),:@"])
WORD = rf'(?![λα:])(?:[^\s"\[\]{_MARKS}\u2500-\u257f]|:(?=\d))+'

_is_word = re.compile(WORD).fullmatch


class Title(NamedTuple):
    """A mark that belongs to what follows it. If that is a box, it goes in the box's border."""

    text: str

    def __str__(self) -> str:
        return f"[{self.text}]"


class Box(NamedTuple):
    """A drawn box: the referents or labels above its rule, and the rows below it."""

    header: list[str]
    rows: list["Row"]
    segmented: bool = False


Row: TypeAlias = list[str | Title | Box]


def display(term: Term) -> Row:
    """Returns the pieces that show `term`, from left to right."""
    match term:
        case Drs(referents, conditions):
            return [Box(list(map(str, referents)), list(map(_condition, conditions)))]
        case Sdrs(segments, relations):
            labels = [str(label) for segment in segments for label in _labels(segment)]
            rows = list(map(_segment, segments))
            rows += [[relation_text(relation)] for relation in relations]
            return [Box(labels, rows, True)]
        case Lam(variable, body):
            return [f"{LAMBDA}{variable}.", *display(body)]
        case Lab(label, body):
            return [f"{label}:", *_operand(body)]
        case Literal("merge", (left, right)):
            return [*_operand(left), MERGE, *display(right)]
        case Literal("alfa", (kind, presupposed, rest)):
            return [Title(f"{ALFA} {_word(kind)}"), *_operand(presupposed), MERGE, *display(rest)]
        case Literal("app", (function, argument)):
            parts = [*_primary(function), "@", *_primary(argument)]
            return ["".join(map(str, parts))] if _is_simple(term) else parts
    return [str(term)]


def chunks(row: Row) -> Iterator[tuple[str, Title | None, Box | None, str]]:
    """Splits a row into the pieces that a line break must not divide.

    Each is the text before a box, the box's title, the box, and the brackets that close after it.
    The last may have no box.
    """
    start = 0
    for end, piece in enumerate(row, 1):
        if isinstance(piece, Box):
            last = row[end - 2] if end - 2 >= start else None
            title = last if isinstance(last, Title) else None
            stop = next((n for n in range(end, len(row)) if row[n] != ")"), len(row))
            before = row[start : end - 1 - bool(title)]
            yield " ".join(map(str, before)), title, piece, ")" * (stop - end)
            start = stop
    if start < len(row):
        yield " ".join(map(str, row[start:])), None, None, ""


def _is_simple(term: Literal) -> bool:
    return all(isinstance(argument, Variable) for argument in term.arguments)


def _primary(term: Term) -> Row:
    """Returns the pieces of a term, in brackets unless it is a box or a variable."""
    row = display(term)
    return row if isinstance(term, Drs | Sdrs | Variable) else ["(", *row, ")"]


def _operand(term: Term) -> Row:
    """Returns the pieces of an operator's argument, in brackets if it needs them.

    An application binds tighter than any operator, so it needs none.
    """
    return (
        display(term) if isinstance(term, Literal) and term.predicate == "app" else _primary(term)
    )


def _labels(segment: Term) -> list[Variable]:
    if isinstance(segment, Literal):
        return [label for part in segment.arguments for label in _labels(part)]
    return [segment.label] if isinstance(segment, Lab) else []


def _segment(term: Term, *, nested: bool = False) -> Row:
    if not isinstance(term, Literal):
        return display(term)
    upper, lower = (_segment(part, nested=True) for part in term.arguments)
    return ["(", *upper, SUBORDINATES, *lower, ")"] if nested else [*upper, SUBORDINATES, *lower]


def relation_text(relation: Literal) -> str:
    """Returns the row that shows a relation between two segments."""
    first, second, name = relation.arguments
    if relation.predicate == "drel":
        return f"{first} {_word(name)} {second}"
    return f"{_word(name)}({first}, {second})"


def _quoted(text: str) -> str:
    drawn = re.search(r"[\u2500-\u257f]", text)  # These would pass for a border.
    return json.dumps(text) if drawn else quote(text)


def _word(constant: Term | str) -> str:
    text = str(constant)
    return text if _is_word(text) and text.isprintable() else _quoted(text)


def _argument(term: Term) -> str:
    match term:
        case Literal("const", (value,)):
            return _quoted(str(value))
        case Literal(predicate, arguments):
            return f"{predicate}({', '.join(map(_argument, arguments))})"
    return _word(term) if isinstance(term, Constant) else str(term)


def _condition(condition: Literal) -> Row:
    match condition.predicate, condition.arguments:
        case name, (box,) if name in PREFIXES:
            return [PREFIXES[name], *_operand(box)]
        case name, (left, right) if name in INFIXES:
            return [*_operand(left), INFIXES[name], *_operand(right)]
        case "prop", (referent, box):
            return [f"{referent}:", *_operand(box)]
        case "link", (box, name):
            return [Title(_word(name)), *_operand(box)]
        case "content", (holder, box, name):
            return [Title(f"{_word(name)} {_argument(holder)}"), *_operand(box)]
    return [condition_text(condition)]


def condition_text(condition: Literal) -> str:
    """Shows a condition that holds no box: in a short form, if that reads back as the same."""
    match condition.predicate, condition.arguments:
        case "pred", (referent, word, sense) if re.fullmatch(SENSE.pattern, str(sense)):
            return f"{_word(f'{word}.{sense}')}({_argument(referent)})"
        case "eq", (first, second):
            return f"{_argument(first)} {EQUALS} {_argument(second)}"
        case "comp", (first, second, Constant(name)) if name in COMPARISONS:
            return f"{_argument(first)} {COMPARISONS[name]} {_argument(second)}"
        case kind, (first, second, Constant(name)) if kind == relation_predicate(name):
            return f"{_word(name)}({_argument(first)}, {_argument(second)})"
    return _argument(condition)
