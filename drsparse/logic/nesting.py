"""From clauses to a term that flattens to the same clauses."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError, LimitError
from drsparse.logic.boxes.outline import Kind, Outline, inner_boxes
from drsparse.logic.clausal.clauses import (
    Clauses,
    Meaning,
    declared_referents,
    fresh_names,
    is_constant,
    unquoted,
)
from drsparse.logic.drs_grammar import LABEL_SORT, LAMBDA_SORT, REFERENT_SORTS
from drsparse.logic.flattening import BOX_OPERATORS, OPERATORS
from drsparse.logic.pmb_grammar import COMPARISON
from drsparse.logic.syntax.cursor import MAX_DEPTH, is_variable
from drsparse.logic.terms import Constant, Drs, Lab, Lam, Literal, Sdrs, Term, Variable, merge

_PREDICATES = {symbol: predicate for predicate, symbol in BOX_OPERATORS.items()}
_DATE = re.compile(r"(?:\+|(?=-))(-?[0-9X]{4})([0-9X]{2})([0-9X]{2})")


class Nested(NamedTuple):
    """A term, and where its parts come from.

    Attributes:
        origins: The place of the clause behind each referent and condition, as they are written.
        relations: The place of the clause behind each relation between segments.
        labels: The label of each box that has one.
    """

    term: Term
    origins: list[int]
    relations: dict[Literal, int]
    labels: dict[str, Variable]


def to_term(meaning: Meaning) -> Term:
    """Returns a meaning as a term.

    Referents keep their names if those are of a known sort, and the label of the box `b3` is `k3`.
    """
    return nest(meaning).term if isinstance(meaning, Clauses) else meaning


def nest(meaning: Clauses) -> Nested:
    """Returns the term that flattens to these clauses, and the clause behind each of its parts."""
    if not meaning.clauses:
        return Nested(Drs(), [], {}, {})
    nester = _Nester(meaning)
    return Nested(nester.term(), nester.origins, nester.relations, nester.labels)


def too_deep() -> LimitError:
    """Returns the error for a meaning that is nested past the limit."""
    return LimitError(f"the meaning is nested more than {MAX_DEPTH} levels deep")


def literal(predicate: str, *arguments: Term | str) -> Literal:
    """Builds a literal, with a constant for each string."""
    return Literal(predicate, tuple(Constant(a) if isinstance(a, str) else a for a in arguments))


def basic_condition(symbol: str, first: Term, second: Term) -> Literal:
    """Returns the condition of a clause that is no concept and holds no box."""
    prefix, _, suffix = symbol.partition("_")
    match prefix, first, second:
        case "Named", Variable(), Literal(_, (name,)) if suffix:
            return literal("named", first, name, suffix)
        case "Card", Variable(), Literal(_, (number,)):
            return literal("card", first, number, suffix or "eq")
        case "Timex", Variable(), Literal(_, (time,)) if not suffix:
            date = _DATE.fullmatch(str(time))
            value = literal("date", *date.groups()) if date else literal("time", time)
            return literal("timex", first, value)
        case "Rel", _, _ if suffix:
            return literal("rel", first, second, suffix)
    if symbol == "EQU":
        return literal("eq", first, second)
    compares = re.fullmatch(COMPARISON.pattern, symbol)
    return literal("comp" if compares else "role", first, second, symbol)


class _Nester:
    """Builds the term of some clauses, from the main box of their `Outline` down."""

    def __init__(self, meaning: Clauses) -> None:
        self.origins: list[int] = []
        self.relations: dict[Literal, int] = {}
        self.labels: dict[str, Variable] = {}
        self._clauses = meaning.clauses
        self._outline = Outline(meaning)
        self._variables: dict[str, Variable] = {}
        self._declared = declared_referents(meaning)
        taken = {name for clause in meaning.clauses for name in clause.arguments}
        self._fresh = (Variable("x", n) for n in itertools.count(1) if f"x{n}" not in taken)
        self._unused_boxes = fresh_names("b", meaning)

    def term(self) -> Term:
        """Returns the term that the clauses stand for.

        Flattening drops λs, so one is put back for each λ-variable that the clauses use.
        """
        parameters = dict.fromkeys(
            name
            for clause, kind in zip(self._clauses, self._outline.kinds, strict=True)
            for name in clause.arguments
            if self._is_parameter(name) and name not in inner_boxes(clause, kind)
        )
        term = self._box(self._outline.main, len(parameters) + 1)
        for name in reversed(parameters):
            term = Lam(self._variable(name), term)
        return term

    def _is_parameter(self, name: str) -> bool:
        return name[0] == LAMBDA_SORT and name not in self._declared and bool(is_variable(name))

    def _variable(self, name: str) -> Variable:
        if name not in self._variables:
            keep = (name[0] in REFERENT_SORTS and is_variable(name)) or self._is_parameter(name)
            self._variables[name] = Variable.named(name) if keep else next(self._fresh)
        return self._variables[name]

    def _argument(self, name: str) -> Term:
        return literal("const", unquoted(name)) if is_constant(name) else self._variable(name)

    def _label(self, box: str) -> Variable:
        if box not in self.labels:
            numbered = box if box[0] == "b" and is_variable(box) else next(self._unused_boxes)
            self.labels[box] = Variable(LABEL_SORT, int(numbered[1:]))
        return self.labels[box]

    def _box(self, box: str, depth: int, *, labelled: bool = False) -> Term:
        """Returns the term of a box, as an SDRS if discourse relations continue it with others.

        `labelled` says that the caller gives the box its label.
        """
        links = self._outline.continuations(box)
        if not links:
            if box in self._outline.shared and not labelled:
                return Lab(self._label(box), self._presupposing(box, depth + 1))
            return self._presupposing(box, depth)
        boxes = [box, *(self._clauses[place].arguments[0] for place in links)]
        segments = [Lab(self._label(name), self._presupposing(name, depth + 2)) for name in boxes]
        relations = [
            literal("drel", self._label(first), self._label(second), symbol)
            for first, symbol, (second,) in map(self._clauses.__getitem__, links)
        ]
        self.relations.update(zip(relations, links, strict=True))
        return Sdrs(tuple(segments), tuple(relations))

    def _presupposing(self, box: str, depth: int) -> Term:
        """Returns the contents of `box`, inside an `alfa` for each box that it presupposes."""
        wrappers = self._outline.presupposed[box]
        if depth + len(wrappers) + 2 > MAX_DEPTH:
            raise too_deep()
        boxes = [self._box(name, depth + level) for level, (name, _) in enumerate(wrappers, 1)]
        term = self._contents(box, depth + len(wrappers))
        for (_, kind), presupposed in zip(reversed(wrappers), reversed(boxes), strict=True):
            term = literal("alfa", kind, presupposed, term)
        return term

    def _contents(self, box: str, depth: int) -> Term:
        referents, conditions, discourse = self._outline.parts(box)
        referents = list({self._clauses[place]: place for place in referents}.values())
        self.origins += referents
        plain = Drs(
            tuple(self._variable(self._clauses[place].arguments[0]) for place in referents),
            tuple([self._condition(place, depth + 1 + bool(discourse)) for place in conditions]),
        )
        if not discourse:
            return plain
        segmented = self._segmented(discourse, depth + 1)
        return merge(plain, segmented) if referents or conditions else segmented

    def _segmented(self, places: list[int], depth: int) -> Term:
        segments, relations = [], []
        for place in places:
            _, symbol, boxes = self._clauses[place]
            segments += [
                Lab(self._label(box), self._box(box, depth + 2, labelled=True))
                for box in dict.fromkeys(boxes)
                if self._outline.owns(box, place)
            ]
            if self._outline.kinds[place] is Kind.RELATION:
                name = symbol.removeprefix("REL_")
                name = name if name in OPERATORS else symbol
                relations.append(literal("rel", *map(self._label, boxes), name.lower()))
                self.relations[relations[-1]] = place
        if not segments:
            clause = self._clauses[places[0]]
            raise DrsparseError(f"`{clause}` names a segment that stands in another box")
        return Sdrs(tuple(segments), tuple(relations))

    def _condition(self, place: int, depth: int) -> Literal:
        clause, kind = self._clauses[place], self._outline.kinds[place]
        _, symbol, arguments = clause
        self.origins.append(place)
        if kind is Kind.CONCEPT:
            return literal("pred", self._argument(arguments[1]), symbol, unquoted(arguments[0]))
        if kind is Kind.BASIC:
            return basic_condition(symbol, *map(self._argument, arguments))
        boxes = list(self._inner(place, depth + 1))
        if kind is Kind.OPERATOR:
            return literal(_PREDICATES[symbol], *boxes)
        if kind is Kind.LINK:
            return literal("link", *boxes, symbol)
        if symbol == "PRP" and not is_constant(arguments[0]):
            return literal("prop", self._variable(arguments[0]), *boxes)
        return literal("content", self._argument(arguments[0]), *boxes, symbol)

    def _inner(self, place: int, depth: int) -> Iterator[Term]:
        """Yields the boxes of the clause at `place`, or only the label of one that is elsewhere."""
        boxes = inner_boxes(self._clauses[place], self._outline.kinds[place])
        for position, box in enumerate(boxes):
            owned = self._outline.owns(box, place) and box not in boxes[:position]
            yield self._box(box, depth) if owned else self._label(box)
