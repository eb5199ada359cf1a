"""Any meaning as a DRS of classical DRT, with no presuppositions, segments or box relations."""

from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.logic.boxes.accommodation import accommodated, declared_once
from drsparse.logic.boxes.conditionals import expand_short_forms, with_implications
from drsparse.logic.boxes.sbn_reading import with_inferred_scope
from drsparse.logic.clausal.clauses import Clauses, Meaning
from drsparse.logic.clausal.signatures import UNARY_OPERATORS
from drsparse.logic.drs_grammar import LABEL_SORT
from drsparse.logic.flattening import to_clauses
from drsparse.logic.nesting import literal, to_term
from drsparse.logic.pmb_grammar import is_unresolved
from drsparse.logic.presupposition import resolve_in_place
from drsparse.logic.reduction import is_redex, reduce
from drsparse.logic.referents.variables import free_variables, fresh_variables, uniquely_named
from drsparse.logic.substitution import variables_of
from drsparse.logic.terms import (
    Drs,
    Lab,
    Lam,
    Literal,
    Sdrs,
    Term,
    Variable,
    children,
    map_children,
    merge_all,
    subterms,
)

_OPERATORS = {relation: operator.lower() for relation, operator in UNARY_OPERATORS.items()}


def to_classical(meaning: Meaning) -> Term:
    """Returns the preferred reading, with all that it asserts in one box.

    Segments are merged, and their relations are dropped. λ and `app` stay, if they cannot be
    reduced. A referent that is used out of reach of its box is taken to be presupposed, and
    moves to the outermost box with the conditions that are about it alone. Referents keep their
    names, unless a λ is applied.
    """
    term = reduced_and_resolved(meaning)
    if isinstance(term, Clauses) or any(map(_relates_boxes, subterms(term))):
        term = to_term(with_explicit_scope(to_clauses(term)))
    term = uniquely_named(term)
    simplifier = _Simplifier(term)
    term = simplifier.term(term)
    declared = {name for box in subterms(term) if isinstance(box, Drs) for name in box.referents}
    stray = declared & free_variables(term)
    term = _lifted(term, stray) if stray else term
    return uniquely_named(term) if simplifier.copies else term


def with_explicit_scope(meaning: Clauses) -> Clauses:
    """Returns clauses in which every box asserts what is in it, and each conditional is `IMP`."""
    expanded = expand_short_forms(with_inferred_scope(meaning))
    return declared_once(with_implications(accommodated(expanded)))


def reduced_and_resolved(meaning: Meaning) -> Meaning:
    """Returns a term with its λs applied and the GMB's `alfa`s resolved.

    Clauses have neither, and are returned as they are.
    """
    if isinstance(meaning, Clauses):
        return meaning
    term = reduce(meaning) if any(map(is_redex, subterms(meaning))) else meaning
    if any(map(is_unresolved, subterms(term))):
        return resolve_in_place(uniquely_named(term))[0]
    return term


def _relates_boxes(node: Term) -> bool:
    return type(node) is Literal and node.predicate in ("link", "content", "alfa")


def _condition(predicate: str, *boxes: Term) -> Drs:
    return Drs((), (Literal(predicate, boxes),))


def _merged(parts: list[Term]) -> Term:
    """Merges terms, with all the boxes among them joined into one that comes first.

    That captures no variable, since no two referents have one name.
    """
    boxes = [part for part in parts if isinstance(part, Drs)]
    referents = tuple(name for box in boxes for name in box.referents)
    conditions = tuple(condition for box in boxes for condition in box.conditions)
    others = [part for part in parts if not isinstance(part, Drs)]
    return merge_all([Drs(referents, conditions), *others] if boxes else others)


class _Simplifier:
    """Rewrites a term's segments and the PMB's box relations with classical DRT's operators.

    Attributes:
        copies: How often it has written out a labelled box again, and so repeated its referents.
    """

    def __init__(self, term: Term) -> None:
        self._propositions = fresh_variables("p", term)
        self._labelled = {node.label: node.body for node in subterms(term) if isinstance(node, Lab)}
        self.copies = 0

    def term(self, term: Term) -> Term:
        if isinstance(term, Lam):
            return Lam(term.variable, self.term(term.body))
        return _merged(list(self._parts(term)))

    def _parts(self, term: Term) -> Iterator[Term]:
        """Yields the rewritten terms that `term` is the merge of."""
        match term:
            case Drs():
                yield from self._box(term)
            case Sdrs(segments):
                for segment in segments:
                    yield from self._parts(segment)
            case Lab(_, body):
                yield from self._parts(body)
            case Literal("merge" | "sub", (left, right)):
                yield from self._parts(left)
                yield from self._parts(right)
            case Variable(sort) if sort == LABEL_SORT:
                yield from self._parts(self._copy(term))
            case _:
                yield map_children(self.term, term)

    def _copy(self, label: Variable) -> Term:
        """Returns the box with this label, to be written out where the label stands."""
        self.copies += 1
        if label not in self._labelled:
            raise DrsparseError(f"no box has the label {label}")
        if self.copies > 4 * len(self._labelled) or self.copies > 64:
            raise DrsparseError("a box is inside itself, or is shared too often to be written out")
        return self._labelled[label]

    def _box(self, box: Drs) -> list[Term]:
        own: list[Term] = [Drs(box.referents)]
        disjuncts: list[Term] = []
        for condition in box.conditions:
            if condition.predicate == "link" and str(condition.arguments[-1]) == "ALTERNATION":
                disjuncts.append(self.term(condition.arguments[0]))
            else:
                own += self._condition(condition)
        while len(disjuncts) > 1:
            disjuncts[-2:] = [_condition("or", *disjuncts[-2:])]
        return own + disjuncts

    def _condition(self, condition: Literal) -> list[Term]:
        match condition.predicate, condition.arguments:
            case "link", (box, name) if str(name) in _OPERATORS:
                return [_condition(_OPERATORS[str(name)], self.term(box))]
            case "link", (box, name) if str(name) == "ATTRIBUTION":
                proposition = next(self._propositions)
                return [Drs((proposition,), (literal("prop", proposition, self.term(box)),))]
            case "link", (Variable(), _):  # It relates this box to one that is asserted elsewhere.
                return []
            case "link", (box, _):
                return list(self._parts(box))
            case "content", (holder, box, role):
                proposition = next(self._propositions)
                held = literal("role", holder, proposition, role)
                return [Drs((proposition,), (held, literal("prop", proposition, self.term(box))))]
            case "prop", (referent, box):
                return [_condition("prop", referent, self.term(box))]
            case "not" | "nec" | "pos" | "imp" | "or" | "dup", boxes:
                return [_condition(condition.predicate, *map(self.term, boxes))]
        return [Drs((), (condition,))]


def _lifted(term: Term, stray: set[Variable]) -> Term:
    """Moves the referents in `stray` to the outermost box, with the conditions on them alone."""
    if isinstance(term, Lam):
        return Lam(term.variable, _lifted(term.body, stray))
    taken: list[Term] = []

    def without(node: Term) -> Term:
        if isinstance(node, Drs) and (leaving := [n for n in node.referents if n in stray]):
            about = [c for c in node.conditions if set(variables_of(c)) <= set(leaving)]
            about = [c for c in about if any(child in leaving for child in children(c))]
            taken.append(Drs(tuple(leaving), tuple(about)))
            referents = tuple(name for name in node.referents if name not in stray)
            node = Drs(referents, tuple(c for c in node.conditions if c not in about))
        return map_children(without, node)

    match without(term):
        case Literal("merge", (Drs() as box, rest)):
            return _merged([*taken, box, rest])
        case rest:
            return _merged([*taken, rest])
