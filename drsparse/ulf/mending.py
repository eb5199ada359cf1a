"""Repairs a parser's output to be well-typed, which a context-free grammar cannot ensure."""

from drsparse.ulf.checking import HOLES, MOVERS, UNKNOWN, check, typed
from drsparse.ulf.trees import Ulf, put

_UNSPOKEN = "ref.pro"


def mend(ulf: Ulf) -> Ulf:
    """Returns a well-typed ULF with all the words of `ulf`. A well-typed one comes back as it is.

    A hole with no phrase becomes an unspoken pronoun. A moved phrase with no hole gets one, beside
    the last verb that can take it. Whatever still does not compose is put under `pu`, the operator
    for a phrasal utterance.

    >>> mend(("sub", "what.pro", ("you.pro", ("past", "eat.v"))))
    ('sub', 'what.pro', ('you.pro', (('past', 'eat.v'), '*h')))
    """
    while faults := check(ulf, restore=False):
        path, faulty, _ = faults[-1]
        ulf = put(ulf, path, _mended(faulty))
    return ulf


def _mended(ulf: Ulf) -> Ulf:
    """Returns a replacement for a subtree that has no class, though its children have."""
    if isinstance(ulf, str):
        return _UNSPOKEN if ulf in HOLES else f"|{ulf.replace('|', '')} |"
    if ulf[0] in MOVERS:
        return (len(ulf) == 3 and _with_hole(ulf)) or ("pu", *ulf[1:], *[_UNSPOKEN][len(ulf) - 1 :])
    if any(hole in ulf for hole in HOLES):
        return tuple(_UNSPOKEN if item in HOLES else item for item in ulf)
    return "pu", *(ulf if ulf != ("pu",) else [_UNSPOKEN])


def _with_hole(ulf: tuple[Ulf, ...]) -> Ulf | None:
    """Returns a `sub` or `rep` with a hole after the last verb that can take one, if any can."""
    hole, _, body = MOVERS[str(ulf[0])]
    nodes = dict(typed(ulf[body]).walk())
    for path, node in reversed(nodes.items()):
        if node.kind in ("V", "Vt") and not (path and nodes[path[:-1]].kind in ("V", "Vt")):
            has_arguments = bool(node.children) and node.children[0].kind in ("V", "Vt")
            longer = (*node.ulf, hole) if has_arguments else (node.ulf, hole)
            if typed(new := put(ulf, (body, *path), longer)).kind != UNKNOWN:
                return new
    return None
