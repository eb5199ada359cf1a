"""The rules of Referee, the official checker for the clauses of PMB 2.2.0, 3.0.0 and 4.0.0."""

import re
from collections.abc import Iterator

from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, Fault
from drsparse.logic.clausal.signatures import SIGNATURES, unknown_symbol

_is_official_sense = re.compile(r'"[avnr]\.[0-9]{2}"').fullmatch
_is_constant = re.compile(r'"[^"]+"').fullmatch
_KINDS = {"x": "a referent", "c": "a constant", "t": "a referent or constant"}


def referee_faults(meaning: Clauses, dialect: Dialect) -> list[Fault]:
    """Returns the faults of single clauses or, if there are none, those of the whole."""
    layout = _Layout(meaning, dialect)
    return layout.faults or list(layout.structural_faults())


class _Layout:
    """Checks clauses by Referee's rules, and records how they tie boxes and referents together.

    `faults` are those of single clauses, and `structural_faults` gives those of the whole.
    """

    def __init__(self, meaning: Clauses, dialect: Dialect) -> None:
        self.faults: list[Fault] = []
        self._dialect = dialect
        self._boxes: dict[str, Clause] = {}
        self._homes: dict[str, list[str]] = {}
        self._uses: dict[tuple[str, str], Clause] = {}  # By box and referent.
        self._inside: dict[tuple[str, str], Clause] = {}  # By outer box and inner box.
        self._related: dict[tuple[str, str], Clause] = {}
        for clause in meaning.clauses:
            if reason := self._add(clause):
                self.faults.append((clause, reason))
        self.faults += [
            (clause, f"{name} is both a box and a referent")
            for (_, name), clause in self._uses.items()
            if name in self._boxes
        ]

    def _add(self, clause: Clause) -> str | None:
        """Records the boxes and referents of a clause. Returns why it is ill-formed, if it is."""
        box, symbol, arguments = clause
        if arguments and _is_official_sense(arguments[0]):
            kinds = "ct"
            if self._dialect is not Dialect.PMB2 and not re.match(r"[^\W_]|[.']", symbol):
                return "a lemma starts with a letter, a digit, a full stop or an apostrophe"
        elif not (kinds := SIGNATURES[self._dialect].get(symbol, "")):
            if symbol[0].isupper():
                return unknown_symbol(symbol, self._dialect)
            return f'the concept {symbol} needs a sense such as "n.01", with two digits'
        if len(kinds) != len(arguments):
            return f"{symbol} takes {'one argument' if len(kinds) == 1 else 'two arguments'}"
        if box not in self._boxes:
            if '"' in box:
                return f"{box} stands where a box belongs"
            self._boxes[box] = clause
        for kind, name in zip(kinds, arguments, strict=False):
            if '"' in name:
                if kind not in "ct":
                    return f"{name} stands where {_KINDS.get(kind, 'a box')} belongs"
                if not _is_constant(name):
                    return f"{name} is not a constant: some text between two double quotes"
            elif kind in "tx":
                self._uses.setdefault((box, name), clause)
            elif kind == "c":
                return f"{name} stands where a constant belongs"
            else:
                self._boxes.setdefault(name, clause)
                (self._inside if kind == "b" else self._related)[box, name] = clause
        if kinds == "x":
            self._homes.setdefault(arguments[0], []).append(box)
        elif kinds == "bb" and symbol != "DIS":
            self._inside[arguments[0], arguments[1]] = clause
        return None

    def structural_faults(self) -> Iterator[Fault]:
        """Yields the faults of the whole: undeclared referents, loops and unconnected boxes."""
        links = dict(self._inside)
        for (box, name), clause in self._uses.items():
            if name not in self._homes:
                yield clause, f"{name} is used, but no REF clause declares it"
            elif box not in self._homes[name]:
                links.update({(home, box): clause for home in self._homes[name]})
        if self._dialect is Dialect.PMB2:
            yield from self._segment_faults()
        else:
            links.update(self._related)
        if len(self._boxes) == 1 and not links:
            return
        order = _Subordination(self._boxes)
        if loop := order.close(links, self._inside):
            yield loop
        elif self._dialect is Dialect.PMB2:
            yield from self._main_box_faults(order)
        elif links:
            yield from self._connection_faults(links)

    def _segment_faults(self) -> Iterator[Fault]:
        segments = {pair: c for pair, c in self._inside.items() if c.symbol == "DRS"}
        for (box, segment), clause in segments.items():
            if (box, segment) not in self._related:
                yield clause, f"the segment {segment} is in no discourse relation of {box}"
        for (box, segment), clause in self._related.items():
            if (box, segment) not in segments:
                yield clause, f"the segment {segment} needs the clause `{box} DRS {segment}`"

    def _main_box_faults(self, order: "_Subordination") -> Iterator[Fault]:
        inner = {box for _, box in (*self._inside, *self._related)}
        tops = [box for box in self._boxes if box not in inner]
        if tops and not any(all(order.is_above(o, b) for o in tops if o != b) for b in tops):
            reason = f"there is no main box: none of {', '.join(tops)} depends on all the others"
            yield self._boxes[tops[-1]], reason

    def _connection_faults(self, links: dict[tuple[str, str], Clause]) -> Iterator[Fault]:
        islands = {box: {box} for box in self._boxes}
        for upper, lower in links:
            if islands[upper] is not islands[lower]:
                joined = islands[upper] | islands[lower]
                islands.update(dict.fromkeys(joined, joined))
        first = next(iter(self._boxes))
        for box, clause in self._boxes.items():
            if box not in islands[first]:
                yield clause, f"nothing connects the box {box} with {first}"
                return


class _Subordination:
    """The order of subordination: for each box, a bit set of the boxes above it."""

    def __init__(self, boxes: dict[str, Clause]) -> None:
        self._bits = {box: 1 << number for number, box in enumerate(boxes)}
        self._above = dict.fromkeys(boxes, 0)

    def is_above(self, upper: str, lower: str) -> bool:
        return bool(self._above[lower] & self._bits[upper])

    def close(
        self, links: dict[tuple[str, str], Clause], inside: dict[tuple[str, str], Clause]
    ) -> Fault | None:
        """Adds `links` and all that follows from them. Returns the first loop, if one arises.

        What is above an inner box is above its outer box too, unless it is below that one.
        """
        direct = dict.fromkeys(self._bits, 0)
        for upper, lower in links:
            direct[lower] |= self._bits[upper]
        causes = {lower: clause for (_, lower), clause in links.items()}
        steps = [(direct[lower], lower, clause) for lower, clause in causes.items()]
        while steps:
            for uppers, lower, clause in steps:
                self._put_above(uppers, lower)
                if self.is_above(lower, lower):
                    return clause, f"the box {lower} ends up subordinate to itself"
            steps = [
                (uppers, outer, clause)
                for (outer, inner), clause in inside.items()
                if (uppers := self._projecting(outer, inner))
            ]
        return None

    def _projecting(self, outer: str, inner: str) -> int:
        """Returns the boxes above `inner` that must be put above `outer` too, as bits."""
        new = self._above[inner] & ~self._above[outer] & ~self._bits[outer]
        if not new:
            return 0
        return sum(b for box, b in self._bits.items() if b & new and not self.is_above(outer, box))

    def _put_above(self, uppers: int, lower: str) -> None:
        """Puts the boxes in the bit set `uppers` above `lower`, and keeps the order transitive."""
        for box, bit in self._bits.items():
            if bit & uppers:
                uppers |= self._above[box]
        bit = self._bits[lower]
        for box, above in self._above.items():
            if box == lower or above & bit:
                self._above[box] = above | uppers
