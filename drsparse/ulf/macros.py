"""Macro expansion, and the normal form in which modifiers stand before what they modify."""

import itertools
from collections.abc import Iterator

from drsparse.errors import LimitError
from drsparse.ulf.checking import MOVERS, Typed, class_of, restore_shifters, typed
from drsparse.ulf.composition import COPULAS
from drsparse.ulf.notation import MAX_ATOMS, MAX_DEPTH
from drsparse.ulf.trees import Ulf, atoms, group, put, replace, rewrite, suffix

LAMBDA = ":l"
_EMBEDDERS = ("n+preds", "np+preds", "n+post", "ans-to")
SENTENCES, VERBAL = ("S", "St"), ("V", "Vt")


def variables(ulf: Ulf) -> Iterator[str]:
    """Yields fresh variables for a ULF: x, y, z, x1 and so on, except those that it has."""
    used = set(atoms(ulf))
    names = (f"{name}{number or ''}" for number in itertools.count() for name in "xyz")
    return (name for name in names if name not in used)


def fill_holes(ulf: Ulf, embedded: bool = True) -> Ulf:
    """Expands `sub` and `rep`, by putting each moved phrase back in its hole.

    With `embedded` false, relative clauses and indirect questions are left alone, and so keep their
    word order.
    """

    def fill(node: Ulf, phrases: dict[Ulf, Ulf], expands: bool) -> Ulf:
        if isinstance(node, str):
            return phrases.get(node, node)
        if node[0] not in MOVERS or len(node) != 3:
            expands = expands and (embedded or node[0] not in _EMBEDDERS)
            return tuple(fill(child, phrases, expands) for child in node)
        hole, phrase, body = MOVERS[str(node[0])]
        moved = fill(node[phrase], phrases, expands)
        if not expands:
            rest = fill(node[body], {**phrases, hole: hole}, expands)
            return put(put(node, (phrase,), moved), (body,), rest)
        if atoms(node[body]).count(hole) * len(atoms(moved)) > MAX_ATOMS:
            raise LimitError(f"the ULF expands to more than {MAX_ATOMS:,} atoms")
        return fill(node[body], {**phrases, hole: moved}, expands)

    return fill(ulf, {}, True)


def expand(ulf: Ulf) -> Ulf:
    """Expands every macro, and turns relative clauses into λ-abstractions.

    >>> expand((("|Tom|", "'s"), "dog.n"))
    ('the.d', (('poss-by', '|Tom|'), 'dog.n'))
    """
    fresh = variables(ulf)

    def step(node: Ulf) -> Ulf:
        match node:
            case ("n+preds" | "n+post", noun, *rest):
                taken = [item for item in rest if class_of(item) in ("T", "ARG", "MV")]
                others = [item for item in rest if item not in taken]
                head = group(noun, *taken)
                return _conjoined(next(fresh), (head,), others) if others else head
            case ("np+preds", individual, *rest):
                return "the.d", _conjoined(next(fresh), ("=", individual), rest)
            case ((owner, "'s"), noun):
                owned = replace(noun, "*s", owner)
                return "the.d", (("poss-by", owner), noun) if owned == noun else owned
        return node

    def abstract(node: Ulf) -> Ulf:
        if _relativisers(node) and class_of(node) in SENTENCES:
            return LAMBDA, (name := next(fresh)), _bound(node, name)
        return node

    return rewrite(rewrite(fill_holes(ulf), step), abstract)


def _relativisers(ulf: Ulf) -> list[str]:
    return [atom for atom in atoms(ulf) if suffix(atom) == "rel"]


def _bound(ulf: Ulf, name: str) -> Ulf:
    """Returns a relative clause with the variable `name` in place of its relativiser."""
    return rewrite(ulf, lambda node: name if suffix(node) == "rel" else node)


def _conjoined(name: str, head: tuple[Ulf, ...], predicates: list[Ulf]) -> Ulf:
    """Returns the λ-abstraction over `name` that conjoins `head` with each of `predicates`."""
    clauses = (_bound(p, name) if _relativisers(p) else (name, p) for p in predicates)
    return LAMBDA, name, ((name, *head), *(item for c in clauses for item in ("and.cc", c)))


def is_inverted(node: Typed) -> bool:
    """Whether a list is a clause whose auxiliary or copula comes before its subject."""
    core = [child for child in node.children if child.kind not in ("F", "MV")]
    return (
        len(core) > 2 and (core[0].kind == "AUXt" or core[0].ulf in COPULAS) and core[1].kind == "T"
    )


def uninvert(ulf: Ulf) -> Ulf:
    """Puts each subject before its auxiliary or copula."""

    def step(node: Typed) -> Ulf:
        items = [step(child) for child in node.children]
        if is_inverted(node):
            subject = items.pop([child.kind for child in node.children].index("T"))
            marks = [items.pop()] if items[-1] in ("?", "!") else []
            return group((subject, tuple(items)), *marks)
        return tuple(items) or node.ulf

    return step(typed(ulf, {"*h": "T"}))


def normalise(ulf: Ulf) -> Ulf:
    """Fills holes, restores shifters, uninverts, and moves each modifier before its operand.

    >>> normalise(("|Mary|", ("undoubtedly.adv-s", ("past", "speak_up.v"))))
    ('undoubtedly.adv-s', ('|Mary|', ('past', 'speak_up.v')))
    """
    return _wrapped(*_lifted(typed(uninvert(restore_shifters(fill_holes(ulf))))))


def _wrapped(operand: Ulf, operators: list[Ulf]) -> Ulf:
    """Returns `operand` with each operator applied to it, the first one outermost."""
    if len(operators) > MAX_DEPTH:
        raise LimitError(f"a clause has more than {MAX_DEPTH} modifiers")
    for operator in reversed(operators):
        operand = operator, operand
    return operand


def _lifted(node: Typed) -> tuple[Ulf, list[Ulf]]:
    """Returns a subtree in normal form, and the sentence operators that were lifted out of it."""
    kinds = [child.kind for child in node.children]
    clausal = node.kind in (*VERBAL, *SENTENCES, "AUXt") and not {"CC", "PU"} & set(kinds)
    if not clausal:
        return tuple(_wrapped(*_lifted(child)) for child in node.children) or node.ulf, []
    core, operators, adverbs = list[Ulf](), list[Ulf](), list[Ulf]()
    alone = sum(kind not in ("F", "MV") for kind in kinds) == 1
    for child in node.children:
        ulf, rising = _lifted(child)
        if child.kind in (*VERBAL, "AUXt") or (child.kind in SENTENCES and alone):
            operators += rising
        else:
            ulf = _wrapped(ulf, rising)
        {"F": operators, "MV": adverbs}.get(child.kind, core).append(ulf)
    if not core:
        return node.ulf, []
    if ("T" in kinds and node.kind in SENTENCES) or {"AUX", "AUXt"} & set(kinds):
        return group(*core[:-1], _wrapped(core[-1], adverbs)), operators
    return _wrapped(group(*core), adverbs), operators
