"""A meaning's graph, with its concepts in the order of SBN.

Roles are arcs above the concepts. A dashed frame holds the concepts of one box, and relations
between boxes are arcs below. A role whose value is a constant stands inside its concept.
"""

import bisect
import collections
import functools
import itertools
import math
from collections.abc import Mapping
from typing import NamedTuple

from drsparse.formats.entry import Entry
from drsparse.formats.pictures.figure import GREY, Figure, above, frame, padded, stroke, text
from drsparse.formats.pictures.sheet import single
from drsparse.logic.clausal.clauses import Clause, is_constant, unquoted
from drsparse.logic.sbn.sbn_graph import BOX, MEMBER, to_graph
from drsparse.logic.sbn.sbn_shaping import losses as losses
from drsparse.logic.sbn.sbn_shaping import to_sbn

_LEVEL, _GAP, _PORT, _INSET, _LABEL = 22, 26, 12, 8, 12
DASHED = ' stroke-dasharray="4 3"' + GREY


class _Arc(NamedTuple):
    source: str
    target: str
    label: Figure
    mark: str | None

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target


class _Span(NamedTuple):
    """Where a node is, and how far from the top of its row an arc above it ends."""

    left: float
    right: float
    inset: float = 0

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def draw(entry: Entry, marks: Mapping[Clause, str] | None = None) -> Figure:
    """Draws a meaning, and gives what stands for each clause of `marks` those CSS classes."""
    shaped, _, sources = to_sbn(entry.meaning)
    labels, edges = to_graph(shaped)
    lines: dict[str, list[Figure]] = collections.defaultdict(list)
    members: dict[str, list[str]] = collections.defaultdict(list)
    roles: list[_Arc] = []
    relations: list[_Arc] = []
    for source, label, target, clause in edges:
        mark = (marks or {}).get(sources.get(clause, clause))
        if label == MEMBER:
            members[source].append(target)
            lines[target].insert(0, text(labels[target]).marked(mark))
        elif is_constant(target):
            lines[source].append(text(f"{label} “{unquoted(target)}”", size=_LABEL).marked(mark))
        else:
            arc = _Arc(source, target, text(label, size=_LABEL), mark)
            (relations if labels.get(source) == BOX else roles).append(arc)
    boxes = dict.fromkeys([*shaped.boxes, *(node for node in labels if labels[node] == BOX)])
    nodes = {name: padded(above(own, 0, 0.5), 9, 3) for name, own in lines.items()}
    row, spans = _row({box: members[box] for box in boxes}, nodes, roles + relations)
    corners = {box: _Span(spans[box].left, spans[box].left + 3 * _INSET) for box in boxes}
    upper, rise = _arcs(roles, spans | corners, up=True)
    lower, fall = _arcs(relations, spans, up=False)
    body = row.body + upper + Figure(body=lower).at(0, row.height)
    return Figure(row.width, rise + row.height + fall, Figure(body=body).at(0, rise))


def _row(
    boxes: Mapping[str, list[str]], nodes: Mapping[str, Figure], arcs: list[_Arc]
) -> tuple[Figure, dict[str, _Span]]:
    """Sets the nodes in their boxes, with room for the label of each arc between neighbours."""
    room: dict[frozenset[str], float] = collections.defaultdict(float)
    widths: dict[str, float] = collections.defaultdict(float)  # The least that a box may have.
    for arc in arcs:
        ends = frozenset(arc.ends)
        widths.update({end: max(widths[end], arc.label.width) for end in ends})
        room[ends] = max(room[ends], arc.label.width + 4 * _PORT)
    height = max((node.height for node in nodes.values()), default=0) + 2 * _INSET + _LABEL
    x, parts, spans, last = 0.0, [], {}, None
    for box, names in boxes.items():
        start, x = x, x + _INSET
        for name in dict.fromkeys(names):
            node = nodes[name]
            if last:
                x = max(x, spans[last].middle + room[frozenset((last, name))] - node.width / 2)
            parts.append(Figure(body=frame(node.width, node.height, 6) + node.body).at(x, _INSET))
            spans[name], last = _Span(x, x + node.width, _INSET), name
            x += node.width + _GAP
        x = x - _GAP + _INSET if names else x + 5 * _INSET
        x = max(x, start + widths[box])
        title = text(box, {box}, _LABEL, GREY).at(6, height - _LABEL * 1.6)
        parts.append(Figure(body=frame(x - start, height, 4, DASHED) + title).at(start, 0))
        spans[box] = _Span(start, x)
        x += _GAP
    return Figure(max(x - _GAP, 0), height, "".join(parts)), spans


def _arcs(arcs: list[_Arc], spans: Mapping[str, _Span], up: bool) -> tuple[str, float]:
    """Returns the SVG of a graph's arcs above its nodes (`up`) or below, and their height."""
    arcs = [arc for arc in arcs if arc.source in spans and arc.target in spans]
    ports, sign, parts = _ports(arcs, spans), -1 if up else 1, []
    ends = [(ports[number, 0], ports[number, 1]) for number in range(len(arcs))]
    levels = arc_levels(ends, [arc.label.width for arc in arcs])
    legs = sorted((x, level) for pair, level in zip(ends, levels, strict=True) for x in pair)
    for arc, (start, end), level in zip(arcs, ends, levels, strict=True):
        y = sign * (_LEVEL * level + 14)
        bend = math.copysign(min(6, abs(end - start) / 2), end - start)
        first, last = (spans[name].inset * up for name in arc.ends)
        line = f"M{start:.1f} {first}V{y - sign * 6}q0 {sign * 6} {bend:.1f} {sign * 6}"
        line += f"H{end - bend:.1f}q{bend:.1f} 0 {bend:.1f} {-sign * 6}V{last + sign * 6}"
        head = f'<path d="M{end:.1f} {last}l-3 {sign * 7}h6z"/>'
        middle = _clear_of(legs, level, min(start, end), max(start, end), arc.label.width)
        label = arc.label.at(middle - arc.label.width / 2, y - arc.label.height * up)
        parts.append(Figure(body=stroke(line) + head + label).marked(arc.mark).body)
    return "".join(parts), _LEVEL * (max(levels) + 1) + 10 if levels else 0


def arc_levels(ends: list[tuple[float, float]], labels: list[float]) -> list[int]:
    """Returns a height for each arc, given its two ends and the width of its label.

    An arc lies one level outside the shorter ones that it or its label overlaps.
    """
    levels = [0] * len(ends)
    edges, heights = [-math.inf], [0]  # From each edge to the next, the first free level.
    for number in sorted(range(len(ends)), key=lambda n: abs(ends[n][0] - ends[n][1])):
        start, end = ends[number]
        middle, half = (start + end) / 2, max(abs(end - start), labels[number]) / 2 + 2
        left, right = (bisect.bisect(edges, x) for x in (middle - half, middle + half))
        levels[number] = max(heights[left - 1 : right])
        edges[left:right] = middle - half, middle + half
        heights[left:right] = levels[number] + 1, heights[right - 1]
    return levels


def _clear_of(
    legs: list[tuple[float, int]], level: int, left: float, right: float, width: float
) -> float:
    """Returns the middle of a label: that of its arc, unless a higher arc's leg is in the way."""

    def crossing(start: float, end: float) -> list[float]:
        between = legs[bisect.bisect(legs, (start,)) : bisect.bisect(legs, (end,))]
        return [x for x, own in between if own > level]

    middle = (left + right) / 2
    if not crossing(middle - width / 2 - 2, middle + width / 2 + 2):
        return middle
    gaps = itertools.pairwise([left, *crossing(left, right), right])
    start, end = max(gaps, key=lambda gap: gap[1] - gap[0])
    return (start + end) / 2 if end - start > width + 4 else middle


def _ports(arcs: list[_Arc], spans: Mapping[str, _Span]) -> dict[tuple[int, int], float]:
    """Returns where each arc meets its nodes, by the arc's index and 0 or 1 for the end.

    The ends are spread along each node in an order in which the arcs do not cross.
    """
    ends = []
    for (number, arc), side in itertools.product(enumerate(arcs), (0, 1)):
        own, other = arc.ends[::-1] if side else arc.ends
        way = spans[other].middle - spans[own].middle
        ends.append((own, way > 0, -way, number if way > 0 else -number, number, side))
    ports: dict[tuple[int, int], float] = {}
    for name, group in itertools.groupby(sorted(ends), key=lambda end: end[0]):
        here, span = [end[-2:] for end in group], spans[name]
        step = min(_PORT, (span.right - span.left - _INSET) / len(here))
        ports |= {end: span.middle + step * (n - (len(here) - 1) / 2) for n, end in enumerate(here)}
    return ports


format_entry = functools.partial(single, draw=draw)
