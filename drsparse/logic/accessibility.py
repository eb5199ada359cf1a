"""Which referents a condition can use, and where a discourse can go on."""

from collections.abc import Iterator

from drsparse.errors import DrsparseError
from drsparse.logic.clausal.clauses import Meaning
from drsparse.logic.drs_grammar import LABEL_SORT
from drsparse.logic.nesting import literal, to_term
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.substitution import rename_apart, variables_of
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import Type
from drsparse.logic.terms import Lab, Literal, Sdrs, Term, Variable, subterms
from drsparse.logic.tokens import to_tokens

_CONDITIONS = PMB_GRAMMAR.categories["condition"].productions


def accessibility(meaning: Meaning) -> Iterator[tuple[Literal, tuple[Variable, ...]]]:
    """Yields each condition with the variables that are accessible to it, outermost first."""
    term = to_term(meaning)
    literals = (node for node in subterms(term) if isinstance(node, Literal))
    cursor = Cursor(PMB_GRAMMAR)
    for token in to_tokens(term):
        move = cursor.advance(token)
        if move.type is Type.PREDICATE:
            node = next(literals)
            if move.production in _CONDITIONS:
                names = (name for name in cursor.accessible if name[0] != LABEL_SORT)
                yield node, tuple(map(Variable.named, dict.fromkeys(names)))


def right_frontier(discourse: Sdrs) -> list[Variable]:
    """Returns the segments that a new one may attach to, the latest first.

    They are the last segment, those that it is subordinate to, and those that hold any of these.
    """
    return _frontier(discourse.segments[-1])


def _frontier(segment: Term) -> list[Variable]:
    """Returns the labels in one segment that are open for attachment, the latest first."""
    match segment:
        case Literal("sub", (upper, lower)):
            return _frontier(lower) + _frontier(upper)[-1:]
        case Lab(label, Sdrs() as inner):
            return [*right_frontier(inner), label]
    return [segment.label] if isinstance(segment, Lab) else []


def attach(
    discourse: Sdrs,
    box: Term,
    relation: str,
    to: Variable | None = None,
    *,
    subordinating: bool = False,
) -> Sdrs:
    """Adds `box` as a new segment, tied by `relation` to one on the right frontier.

    That is the latest segment, unless `to` names another. A coordinating relation takes that
    segment off the frontier, and a `subordinating` one leaves it there.
    """
    frontier = right_frontier(discourse)
    target = to or frontier[0]
    if target not in frontier:
        labels = ", ".join(map(str, frontier))
        raise DrsparseError(f"{target} is not on the right frontier; attach to one of {labels}")
    taken = set(variables_of(discourse))
    box = rename_apart(box, taken)
    last = max(v.index for v in (*taken, *variables_of(box)) if v.sort == target.sort)
    return _attach(
        discourse, Lab(Variable(target.sort, last + 1), box), relation, target, subordinating
    )


def _attach(discourse: Sdrs, new: Lab, relation: str, target: Variable, under: bool) -> Sdrs:
    """Returns `discourse` with the segment `new` related to `target`, below it if `under`.

    Only the last segment is rebuilt. A segment that `new` takes off the frontier stays just before
    it.
    """
    *earlier, last = discourse.segments
    kind = discourse.relations[0].predicate if discourse.relations else "rel"
    relations = list(discourse.relations)

    def grown(segment: Term) -> list[Term]:
        match segment:
            case Literal("sub", (upper, lower)) if target in _frontier(lower):
                *closed, still_open = grown(lower)
                return [Literal("sub", (_under(upper, closed), still_open))]
            case Lab(label, Sdrs() as inner) if label != target:
                return [Lab(label, _attach(inner, new, relation, target, under))]
        relations.append(literal(kind, target, new.label, relation))
        return [Literal("sub", (segment, new))] if under else [segment, new]

    segments = (*earlier, *grown(last))
    return Sdrs(segments, tuple(relations))


def _under(upper: Term, closed: list[Term]) -> Term:
    """Returns `upper` with the segments in `closed`, if there are any, subordinate to it."""
    return Literal("sub", (upper, *closed)) if closed else upper
