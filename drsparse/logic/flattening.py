"""From a term to its clauses. λ, `app`, `merge` and `alfa` leave none."""

import itertools
import re
from collections.abc import Iterator

from drsparse.logic.clauses import Clause, Clauses, Meaning, quoted
from drsparse.logic.terms import Drs, Lab, Literal, Sdrs, Term, Variable, children

BOX_OPERATORS = {"not": "NOT", "nec": "NEC", "pos": "POS", "imp": "IMP", "or": "DIS", "dup": "DUP"}
OPERATORS = frozenset({"REF", "DRS", "PRP", "EQU", *BOX_OPERATORS.values()})


def to_clauses(meaning: Meaning) -> Clauses:
    """Returns the distinct clauses of a meaning. Presuppositions stay where they stand."""
    if isinstance(meaning, Clauses):
        return meaning
    flattener = _Flattener()
    flattener.box(list(_boxes(meaning)))
    return Clauses(tuple(dict.fromkeys(flattener.clauses())))


def _boxes(term: Term) -> Iterator[Drs | Sdrs]:
    if isinstance(term, Drs | Sdrs):
        yield term
    else:
        for child in children(term):
            yield from _boxes(child)


def _segments(term: Term) -> Iterator[Lab]:
    if isinstance(term, Lab):
        yield term
    else:
        for child in children(term):
            yield from _segments(child)


def _word(constant: Term) -> str:
    return re.sub(r"\s", "~", str(constant))


class _Flattener:
    def __init__(self) -> None:
        self._clauses: list[Clause] = []
        self._relations: list[tuple[str, Literal]] = []
        self._segments: dict[Term, str] = {}
        self._labels = (f"b{number}" for number in itertools.count(1))

    def clauses(self) -> Iterator[Clause]:
        yield from self._clauses
        for box, relation in self._relations:  # Last, when every segment has its box.
            *labels, name = relation.arguments
            symbol = _word(name).upper()
            boxes = tuple(self._segments.get(label, str(label)) for label in labels)
            yield Clause(box, f"REL_{symbol}" if symbol in OPERATORS else symbol, boxes)

    def box(self, parts: list[Drs | Sdrs], label: str | None = None) -> str:
        """Adds the clauses of parts that share one box, and returns its label."""
        label = label or next(self._labels)
        plain = [part for part in parts if isinstance(part, Drs)]
        if len(plain) < len(parts):
            self._segmented(parts, label)
            return label
        for part in plain:
            self._clauses += [Clause(label, "REF", (str(name),)) for name in part.referents]
            for condition in part.conditions:
                self._condition(condition, label)
        return label

    def _segmented(self, parts: list[Drs | Sdrs], label: str) -> None:
        """A loose box joins the next segment, or the last one if none follows."""
        loose: list[Drs | Sdrs] = []
        segments: list[tuple[Variable, list[Drs | Sdrs]]] = []
        for part in parts:
            if isinstance(part, Drs):
                loose.append(part)
                continue
            for segment in _segments(part):
                segments.append((segment.label, [*loose, *_boxes(segment.body)]))
                loose = []
            self._relations += [(label, relation) for relation in part.relations]
        segments[-1][1].extend(loose)
        for name, content in segments:
            self._segments[name] = inner = next(self._labels)
            self._clauses.append(Clause(label, "DRS", (inner,)))
            self.box(content, inner)

    def _condition(self, condition: Literal, label: str) -> None:
        if condition.predicate == "prop":
            symbol, names, nested = "PRP", [str(condition.arguments[0])], condition.arguments[1:]
        elif condition.predicate in BOX_OPERATORS:
            symbol, names, nested = BOX_OPERATORS[condition.predicate], [], condition.arguments
        else:
            symbol, *names = _basic(condition)
            nested = ()
        labels = [next(self._labels) for _ in nested]
        self._clauses.append(Clause(label, symbol, (*names, *labels)))
        for term, inner in zip(nested, labels, strict=True):
            self.box(list(_boxes(term)), inner)


def _basic(condition: Literal) -> tuple[str, str, str]:
    """Returns the symbol and both arguments of a condition that holds no box."""
    first, second, *_ = condition.arguments
    last = _word(condition.arguments[-1]) if len(condition.arguments) == 3 else ""
    match condition.predicate, second:
        case "pred", _:
            return _word(second), quoted(last), str(first)
        case "named", _:
            return f"Named_{last}", str(first), quoted(_word(second))
        case "role", _:
            return last[:1].upper() + last[1:], str(first), str(second)
        case "rel", _:
            return f"Rel_{last}", str(first), str(second)
        case "card", _:
            return "Card" if last == "eq" else f"Card_{last}", str(first), quoted(_word(second))
        case "timex", Literal(kind, fields):
            value = "".join(map(_word, fields))
            sign = "+" if kind == "date" and not value.startswith("-") else ""
            return "Timex", str(first), quoted(sign + value)
    return "EQU", str(first), str(second)
