"""Turns a term into clauses. λ, `app`, `merge` and `alfa` give no clause."""

import itertools
from collections.abc import Iterator
from typing import TypeAlias

from drsparse.logic.clausal.clauses import Clause, Clauses, Meaning, one_token, quoted
from drsparse.logic.drs_grammar import LABEL_SORT
from drsparse.logic.pmb_grammar import PRESUPPOSITION, PROJECTED
from drsparse.logic.terms import Constant, Drs, Lab, Literal, Sdrs, Term, Variable, children

BOX_OPERATORS = {"not": "NOT", "nec": "NEC", "pos": "POS", "imp": "IMP", "or": "DIS", "dup": "DUP"}
OPERATORS = frozenset({"REF", "DRS", "PRP", "EQU", *BOX_OPERATORS.values()})

# What a box is made of. The last two are the PMB's: a presupposition's own box, and a label.
_Part: TypeAlias = Drs | Sdrs | Literal | Lab
_APART = (Constant(PRESUPPOSITION), Constant(PROJECTED))


def to_clauses(meaning: Meaning) -> Clauses:
    """Returns the distinct clauses of a meaning. Presuppositions stay where they stand."""
    if isinstance(meaning, Clauses):
        return meaning
    return Clauses(tuple(dict.fromkeys(_Flattener(meaning).clauses())))


def item_clauses(term: Term) -> list[Clause]:
    """Returns the clause of each referent and condition of `term`, in the order of writing."""
    return list(_Flattener(term).items())


def relation_clauses(term: Term) -> dict[Literal, Clause]:
    """Returns the clause of each relation between the segments of `term`."""
    return dict(_Flattener(term).relations())


def _boxes(term: Term) -> Iterator[_Part]:
    """Yields the parts of a term that belong to its outermost box."""
    if isinstance(term, Drs | Sdrs):
        yield term
    elif isinstance(term, Literal) and term.predicate == "alfa" and term.arguments[0] in _APART:
        yield term
        yield from _boxes(term.arguments[2])
    else:
        if isinstance(term, Lab):
            yield term
        for child in children(term):
            yield from _boxes(child)


def _segments(term: Term) -> Iterator[Lab]:
    if isinstance(term, Lab):
        yield term
    else:
        for child in children(term):
            yield from _segments(child)


def _argument(term: Term) -> str:
    return quoted(str(term.arguments[0])) if isinstance(term, Literal) else str(term)


def _word(constant: Term) -> str:
    return one_token(str(constant)) or "~"


class _Flattener:
    """Collects the clauses of a term, and names its boxes `b1`, `b2` and so on."""

    def __init__(self, term: Term) -> None:
        self._clauses: list[Clause] = []
        self._relations: list[tuple[str, Literal]] = []
        self._segments: dict[str, str] = {}
        self._structure: set[int] = set()  # The places of clauses that no condition gives.
        self._references: list[int] = []  # The places of clauses that name a box by its `lab`.
        self._labels = (f"b{number}" for number in itertools.count(1))
        self._box(list(_boxes(term)))

    def clauses(self) -> Iterator[Clause]:
        yield from self._resolved()
        yield from (clause for _, clause in self.relations())

    def relations(self) -> Iterator[tuple[Literal, Clause]]:
        """Yields each relation between segments, with its clause.

        These clauses are made last, since a relation may name a segment that comes after it.
        """
        for box, relation in self._relations:
            *labels, name = relation.arguments
            symbol = _word(name).upper()
            boxes = tuple(self._segments.get(str(label), str(label)) for label in labels)
            if relation.predicate == "drel":
                yield relation, Clause(boxes[0], symbol, boxes[1:])
            else:
                symbol = f"REL_{symbol}" if symbol in OPERATORS else symbol
                yield relation, Clause(box, symbol, boxes)

    def items(self) -> Iterator[Clause]:
        """Yields the clauses that stand for a referent or a condition."""
        return (c for place, c in enumerate(self._resolved()) if place not in self._structure)

    def _resolved(self) -> list[Clause]:
        """Returns the clauses so far, with the name of its box in place of each segment's label."""
        for place in self._references:
            box, symbol, names = self._clauses[place]
            boxes = tuple(self._segments.get(name, name) for name in names)
            self._clauses[place] = Clause(box, symbol, boxes)
        return self._clauses

    def _add_structure(self, box: str, symbol: str, other: str) -> None:
        self._structure.add(len(self._clauses))
        self._clauses.append(Clause(box, symbol, (other,)))

    def _box(self, parts: list[_Part], label: str | None = None) -> str:
        """Adds the clauses of parts that share one box, and returns its label."""
        label = label or next(self._labels)
        if any(isinstance(part, Sdrs) for part in parts):
            self._segmented(parts, label)
            return label
        for part in parts:
            match part:
                case Drs(referents, conditions):
                    self._clauses += [Clause(label, "REF", (str(name),)) for name in referents]
                    for condition in conditions:
                        self._condition(condition, label)
                case Lab(name):
                    self._segments[str(name)] = label
                case Literal(_, (kind, presupposed, _)):
                    apart = self._box(list(_boxes(presupposed)))
                    if str(kind) == PRESUPPOSITION:
                        self._add_structure(apart, "PRESUPPOSITION", label)
        return label

    def _segmented(self, parts: list[_Part], label: str) -> None:
        """Adds the clauses of the box `label`, among whose parts is a segmented DRS.

        A plain box beside the segments joins the next segment, or the last one if none follows.
        """
        loose: list[_Part] = []
        segments: list[tuple[Variable, list[_Part]]] = []
        for part in parts:
            if isinstance(part, Lab):
                self._segments[str(part.label)] = label
                continue
            if not isinstance(part, Sdrs):
                loose.append(part)
                continue
            for segment in _segments(part):
                segments.append((segment.label, [*loose, *_boxes(segment.body)]))
                loose = []
            self._relations += [(label, relation) for relation in part.relations]
        segments[-1][1].extend(loose)
        # A `drel` ties box to box, with none around them: the first segment is this box itself.
        relations = (r for part in parts if isinstance(part, Sdrs) for r in part.relations)
        direct = any(relation.predicate == "drel" for relation in relations)
        for place, (name, content) in enumerate(segments):
            inner = label if direct and place == 0 else next(self._labels)
            self._segments[str(name)] = inner
            if not direct:
                self._add_structure(label, "DRS", inner)
            self._box(content, inner)

    def _condition(self, condition: Literal, label: str) -> None:
        if condition.predicate == "prop":
            symbol, names, nested = "PRP", [str(condition.arguments[0])], condition.arguments[1:]
        elif condition.predicate in BOX_OPERATORS:
            symbol, names, nested = BOX_OPERATORS[condition.predicate], [], condition.arguments
        elif condition.predicate in ("link", "content"):
            *holders, box, name = condition.arguments
            symbol, names, nested = _word(name), list(map(_argument, holders)), (box,)
        else:
            symbol, *names = basic_clause(condition)
            nested = ()
        labels = [self._label(term) for term in nested]
        self._clauses.append(Clause(label, symbol, (*names, *labels)))
        for term, inner in zip(nested, labels, strict=True):
            self._box(list(_boxes(term)), inner)

    def _label(self, box: Term) -> str:
        if isinstance(box, Variable) and box.sort == LABEL_SORT:
            self._references.append(len(self._clauses))
            return str(box)
        return next(self._labels)


def basic_clause(condition: Literal) -> tuple[str, str, str]:
    """Returns the symbol and both arguments of a condition that holds no box."""
    first, second, *_ = condition.arguments
    last = _word(condition.arguments[-1]) if len(condition.arguments) == 3 else ""
    match condition.predicate, second:
        case "pred", _:
            return _word(second), quoted(last), _argument(first)
        case "named", _:
            return f"Named_{last}", str(first), quoted(_word(second))
        case "role" | "comp", _:
            return last[:1].upper() + last[1:], _argument(first), _argument(second)
        case "rel", _:
            return f"Rel_{last}", _argument(first), _argument(second)
        case "card", _:
            return "Card" if last == "eq" else f"Card_{last}", str(first), quoted(_word(second))
        case "timex", Literal(kind, fields):
            value = "".join(map(_word, fields))
            sign = "+" if kind == "date" and not value.startswith("-") else ""
            return "Timex", str(first), quoted(sign + value)
    return "EQU", _argument(first), _argument(second)
