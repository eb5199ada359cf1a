"""A term as a tree, with the type of each node under it, and the class of each constant."""

import functools
from collections.abc import Iterator

from drsparse.formats.entry import Entry
from drsparse.formats.pictures.figure import GREY, Figure, above, stroke, text
from drsparse.formats.pictures.sheet import single
from drsparse.logic.nesting import to_term
from drsparse.logic.pmb_grammar import PMB_GRAMMAR
from drsparse.logic.syntax.grammar import CLOSE, CLOSE_LIST, OPEN_LIST
from drsparse.logic.terms import Term, Variable, children
from drsparse.logic.tokens import to_tokens
from drsparse.logic.typer import type_tokens

_GAP, _DROP, _FORK = 10, 20, 9


def draw(entry: Entry) -> Figure:
    """Draws the tree of a meaning's term."""
    tokens = to_tokens(term := to_term(entry.meaning))
    typed = zip(tokens, *type_tokens(tokens, PMB_GRAMMAR), strict=True)
    labels = (
        (token, constant.name.replace("_", " ")) if constant else (token.rstrip("("), str(kind))
        for token, kind, constant in typed
        if constant or token not in (CLOSE, OPEN_LIST, CLOSE_LIST)
    )
    return _subtree(term, labels)[0]


def _subtree(term: Term, labels: Iterator[tuple[str, str]]) -> tuple[Figure, float]:
    """Returns the figure, and how far from its left edge the root is."""
    name, kind = next(labels)
    root = above(
        [text(name, [name] * isinstance(term, Variable)), text(kind, (), 10, GREY)], -2, 0.5
    )
    branches = [_subtree(child, labels) for child in children(term)]
    if not branches:
        return root, root.width / 2
    x, top, parts, feet = 0.0, root.height + _DROP, [], []
    for branch, middle in branches:
        parts.append(branch.at(x, top))
        feet.append(x + middle)
        x += branch.width + _GAP
    middle = (feet[0] + feet[-1]) / 2
    # A fork, since the slanting lines to a box's many conditions would run into one another.
    lines = f"M{middle:.1f} {root.height + 1:.1f}V{top - _FORK:.1f}M{feet[0]:.1f} {top - _FORK:.1f}"
    lines += f"H{feet[-1]:.1f}" + "".join(f"M{foot:.1f} {top:.1f}v-{_FORK}" for foot in feet)
    parts += [stroke(lines, ' stroke-width=".7"'), root.at(middle - root.width / 2, 0)]
    shift = max(root.width / 2 - middle, 0)
    width = max(x - _GAP, middle + root.width / 2) + shift
    height = top + max(branch.height for branch, _ in branches)
    return Figure(width, height, Figure(body="".join(parts)).at(shift, 0)), middle + shift


format_entry = functools.partial(single, draw=draw)
