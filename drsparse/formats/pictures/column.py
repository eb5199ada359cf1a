"""A meaning's graph as a column, which stays narrow however long the meaning is.

Each concept lists its roles, and an arc on the right leads from each role to its target. A dashed
frame holds the concepts of one box, under the relation that opens it.
"""

import collections
from collections.abc import Mapping
from typing import NamedTuple

from drsparse.formats.entry import Entry
from drsparse.formats.pictures.figure import GREY, Figure, beside, curly, frame, stroke, text
from drsparse.formats.pictures.graph import DASHED, arc_levels
from drsparse.logic.clausal.clauses import Clause, is_constant
from drsparse.logic.sbn.sbn_graph import MEMBER, to_graph
from drsparse.logic.sbn.sbn_shaping import to_sbn

_SMALL, _INSET, _GAP, _LEVEL, _INDENT = 13, 7, 5, 8, 22


class _Row(NamedTuple):
    """A line of text, and the node that its arc leads to, if it has one."""

    figure: Figure
    target: str | None = None
    mark: str | None = None


def draw(entry: Entry, marks: Mapping[Clause, str] | None = None) -> Figure:
    """Draws a meaning, and gives what stands for each clause of `marks` those CSS classes.

    A role whose target is not in the meaning, as in one sentence of a text, gets no arc.
    """
    shaped, _, sources = to_sbn(entry.meaning)
    labels, edges = to_graph(shaped)
    titles = {box: text(box, {box}, _SMALL, GREY) for box in shaped.boxes}
    members: dict[str, dict[str, None]] = {box: {} for box in shaped.boxes}
    rows: dict[str, list[_Row]] = collections.defaultdict(list)
    for source, label, target, clause in edges:
        mark = (marks or {}).get(sources.get(clause, clause))
        if label == MEMBER:
            members[source][target] = None
            name = text(target, {target}, _SMALL, GREY)._replace(width=_INDENT - _GAP + len(target))
            rows[target].insert(0, _Row(beside([name, text(labels[target]).marked(mark)], _GAP)))
        elif source in titles:
            relation = text(curly(str(clause)), {source, target}, _SMALL).marked(mark)
            if is_constant(target):
                titles[source] = beside([titles[source], relation], 2 * _GAP)
            else:
                titles[target] = relation
        else:
            role = text(curly(f"{label} {target}"), {target}, _SMALL).marked(mark)
            rows[source].append(_Row(beside([Figure(_INDENT), role], 0), target, mark))
    return _laid_out(titles, members, rows)


def _laid_out(
    titles: Mapping[str, Figure],
    members: Mapping[str, Mapping[str, None]],
    rows: Mapping[str, list[_Row]],
) -> Figure:
    """Stacks the boxes, each with its title and its members' rows, and draws the arcs."""
    figures = [*titles.values(), *(row.figure for own in rows.values() for row in own)]
    inner = max((figure.width for figure in figures), default=0) + 2 * _GAP
    width, y, parts = inner + 2 * _INSET, 0.0, []
    heads: dict[str, tuple[float, float]] = {}  # Where an arc into each node or box ends.
    starts: list[tuple[_Row, float]] = []
    for box, names in members.items():
        top, title = y, titles[box]
        parts.append(title.at(_INSET, y + 2))
        heads[box] = width, y + 2 + title.height / 2
        y += title.height + _GAP
        for name in names:
            first = y
            heads[name] = width - _INSET, y + rows[name][0].figure.height / 2
            for row in rows[name]:
                parts.append(row.figure.at(_INSET + _GAP, y))
                starts.append((row, y + row.figure.height / 2))
                y += row.figure.height
            parts.append(Figure(body=frame(inner, y + 2 - first, 5)).at(_INSET, first))
            y += 2 + _GAP
        parts.append(Figure(body=frame(width, y - top, 4, DASHED)).at(0, top))
        y += _GAP
    arcs = [(row.mark, y0, *heads[row.target]) for row, y0 in starts if row.target in heads]
    levels = arc_levels([(y0, y1) for _, y0, _, y1 in arcs], [0.0] * len(arcs))
    for (mark, y0, x1, y1), level in zip(arcs, levels, strict=True):
        turn, bend = width + _LEVEL * (level + 1), 4 if y1 > y0 else -4
        line = f"M{width - _INSET:.1f} {y0:.1f}H{turn:.1f}q4 0 4 {bend}V{y1 - bend:.1f}"
        line += f"q0 {bend} -4 {bend}H{x1 + 6:.1f}"
        head = f'<path d="M{x1:.1f} {y1:.1f}l7 -3v6z"/>'
        parts.append(Figure(body=stroke(line, ' stroke-width=".8"') + head).marked(mark).body)
    reach = _LEVEL * (max(levels) + 1) + 4 if levels else 0
    return Figure(width + reach, max(y - _GAP, 0), "".join(parts))
