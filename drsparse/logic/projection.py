"""Projective DRSs (Venhuizen, Bos and Brouwer, 2013): pointers say where each item belongs."""

import collections
import itertools
from collections.abc import Sequence
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.logic.flattening import item_clauses
from drsparse.logic.terms import Drs, Lam, Term, Variable, children, map_children, merge


def project(term: Term, pointers: Sequence[str | None]) -> Term:
    """Moves each referent and condition to the box that its pointer names.

    There is a pointer, or `None`, for each of them in the order in which they are written. The
    boxes are `b1`, `b2` and so on in that order too. What points at no box is presupposed, and
    goes to the outermost one.
    """
    if isinstance(term, Lam):
        return Lam(term.variable, project(term.body, pointers))
    if len(pointers) != (count := len(item_clauses(term))):
        raise DrsparseError(f"the term takes {count} pointers, not {len(pointers)}")
    labels = (f"b{number}" for number in itertools.count(1))
    remaining = iter(pointers)
    boxes: set[str] = set()
    items: dict[str, list[Any]] = collections.defaultdict(list)  # By the box that each goes to.

    def empty(node: Term) -> Any:
        """Takes the items out of each box, and leaves a list with its label in its place."""
        if not isinstance(node, Drs):
            return map_children(empty, node)
        boxes.add(label := next(labels))
        for item in children(node):
            home = next(remaining) or label
            items[home].append(empty(item))
        return [label]

    def refill(node: Any) -> Any:
        if not isinstance(node, list):
            return map_children(refill, node)
        own = [item for label in node for item in items.pop(label, ())]
        referents = [item for item in own if isinstance(item, Variable)]
        conditions = [refill(item) for item in own if not isinstance(item, Variable)]
        return Drs(tuple(referents), tuple(conditions))

    skeleton = empty(term)
    free = [label for label in items if label not in boxes]
    if isinstance(skeleton, list):
        projected: Term = refill(free + skeleton)
    else:
        projected = merge(refill(free), refill(skeleton)) if free else refill(skeleton)
    if items:
        raise DrsparseError(f"a condition points at {min(items)}, which is a box inside it")
    return projected
