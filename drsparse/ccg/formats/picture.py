"""Derivations as SVG, in Steedman's layout: the words on top, and a line for each rule."""

from collections.abc import Iterable

from drsparse.ccg import rules
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.formats.records import Record
from drsparse.formats.pictures.figure import Figure, above, beside, stroke, text
from drsparse.formats.pictures.sheet import stacked


def format_tree(derivation: Derivation) -> str:
    """Returns the SVG of one derivation."""
    return stacked([_draw(derivation)])


def format_file(records: Iterable[Record]) -> str:
    """Returns one SVG with the derivations one above another."""
    return stacked(_draw(tree) if tree else Figure() for _, tree in records)


def _draw(node: Derivation) -> Figure:
    parts = list(map(_draw, node.children)) or [text(node.word)]
    category = text(str(node.category), size=14)
    name = text(_symbol(node), size=11)
    top = beside(parts, 16, align=0)
    width = max(top.width, category.width, 2 * name.width)
    line = stroke(f"M0 4H{width - name.width - 2 * bool(name.body):.1f}", ' stroke-width=".7"')
    return above([top, Figure(width, 8, line + name.at(width - name.width, -3)), category], 0, 0.5)


def _symbol(node: Derivation) -> str:
    """Returns Steedman's symbol for a node's rule, such as `>B`."""
    if node.rule == rules.RAISE:
        return ">T" if getattr(node.category, "slash", "/") == "/" else "<T"
    if not (rule := rules.COMBINATORS.get(node.rule)):
        return node.rule if node.children else ""
    letter = "S" if rule.shares else ("", "B", "B²")[len(rule.passed)]
    crossed = rule.passed[:1] not in ("", rule.slash)
    return (">" if rule.slash == "/" else "<") + letter + "×" * crossed
