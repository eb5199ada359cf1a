"""Fragments: frequent runs of a term's tokens, each of which the decoder writes in one step.

A fragment has a hole for each constant that is copied or takes several pieces, and the next steps
fill those. So `alfa( def drs( x+ ] pred( x-1 _ n.01 ]`, a definite noun, takes two steps in all.
"""

import collections
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from drsparse.errors import DrsparseError
from drsparse.logic.syntax.cursor import Cursor
from drsparse.logic.syntax.grammar import ConstantClass, Declare, Grammar, Move, Type

HOLE = -1
MAX_TOKENS = 24
_MIN_USES = 8  # A rarer fragment would be learned less well than its parts are.
_MERGES_PER_ROUND = 64

Run: TypeAlias = tuple[int, ...]  # Token ids, and holes.


class Token(NamedTuple):
    """One token of a term, or a fragment, with the grammar's state before it.

    Attributes:
        ids: More than one only for a constant that is spelt in pieces.
        in_run: What stands for the token in a fragment: its one id, or else `HOLE`.
    """

    ids: list[int]
    in_run: int
    type: Type
    constant: ConstantClass | None
    state: int


class Trace(NamedTuple):
    """What a run does when it starts in some state of the grammar.

    Attributes:
        variables: For each sort, how many variables must be accessible before the run.
        any_of: The sorts of which one must be accessible before it, if it leaves a node open that
            will need a variable.
    """

    moves: list[Move]
    variables: dict[str, int]
    any_of: set[str] | None


class Tracer:
    """Follows runs through a grammar, to tell where each can be a fragment.

    A run may leave the node that it starts in, or seal that node's variables, only with its last
    token. So all that it does is known from its first state, whatever lies around it.

    Args:
        symbols: The operator, bracket or variable that each id stands for.
        members: The ids that each class of constant is written with.
        skip_forced: Whether runs leave out the brackets that the grammar forces.
    """

    def __init__(
        self,
        grammar: Grammar,
        symbols: Mapping[int, str],
        members: Mapping[str, Sequence[int]],
        skip_forced: bool,
    ) -> None:
        self._grammar, self._symbols, self._skip_forced = grammar, symbols, skip_forced
        self._members = {name: {HOLE, *ids} for name, ids in members.items() if ids}
        self.trace = functools.cache(self._trace)

    def _trace(self, state: int, run: Run) -> Trace | None:
        """Returns what a run does from a state, or `None` if it cannot be a fragment there.

        No fragment starts with a constant.
        """
        if run[0] not in self._symbols:
            return None
        cursor, moves, open_needs = Cursor.inside(self._grammar, state), [], []
        variables: dict[str, int] = {}
        for index in run:
            if cursor.has_left or not (token := self._read(index, cursor, variables)):
                return None
            moves.append(move := cursor.advance(token))
            needed = set(move.production.used_sorts if move.production else "")
            if needed and needed.isdisjoint(name[0] for name in cursor.accessible):
                open_needs.append(needed)
            while self._skip_forced and (forced := cursor.state.forced):
                moves.append(cursor.advance(forced))
        unmet = [needed for needed in open_needs if needed.isdisjoint(variables)]
        any_of = set.intersection(*unmet) if unmet else None
        return None if any_of == set() else Trace(moves, variables, any_of)

    def _read(self, index: int, cursor: Cursor, variables: dict[str, int]) -> str | None:
        """Returns a token for `index`, if that fits, and notes an outer variable that it names."""
        symbol, move = self._symbols.get(index, ""), cursor.state.leaf_move
        if symbol in cursor.state.moves:
            return symbol
        if not (leaf := move and move.leaf):
            return None
        if isinstance(leaf, ConstantClass):
            return leaf.name if index in self._members.get(leaf.name, ()) else None
        sort, mark = symbol[:1], symbol[1:2]
        if mark != ("+" if isinstance(leaf, Declare) else "-") or sort not in leaf.sorts:
            return None  # A numbered variable means another one in each term, so it is in no run.
        own = sum(name[0] == sort for name in cursor.accessible)
        if mark == "-" and (outer := int(symbol[2:]) - own) > 0:
            variables[sort] = max(variables.get(sort, 0), outer)
        return f"{sort}1"


class Fragments:
    """A set of fragments, by their token ids."""

    def __init__(self, runs: Mapping[int, Sequence[int]], tracer: Tracer) -> None:
        self.runs = {index: tuple(run) for index, run in runs.items()}
        self.trace = tracer.trace
        self._ids = {run: index for index, run in self.runs.items()}
        self._prefixes = {run[:end] for run in self._ids for end in range(2, len(run) + 1)}

    def split(self, tokens: Sequence[Token]) -> Iterator[tuple[int, Run]]:
        """Yields the longest fragment at each point, or else the one token, with its place."""
        written, start = tuple(token.in_run for token in tokens), 0
        while start < len(written):
            end = start + 1
            while end < len(written) and written[start : end + 1] in self._prefixes:
                end += 1
            while end > start + 1 and not (
                written[start:end] in self._ids
                and self.trace(tokens[start].state, written[start:end])
            ):
                end -= 1
            yield start, written[start:end]
            start = end

    def shorten(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Puts fragments in place of runs. After each come the constants that fill its holes."""
        for start, run in self.split(tokens):
            if len(run) == 1:
                yield tokens[start]
                continue
            yield tokens[start]._replace(ids=[self._ids[run]], in_run=self._ids[run])
            yield from (t for t in tokens[start : start + len(run)] if t.in_run == HOLE)

    def expand(self, tokens: Iterable[list[int]]) -> Iterator[list[int]]:
        """Undoes `shorten`, given the ids of each token."""
        remaining = iter(tokens)
        for ids in remaining:
            if ids[0] not in self.runs:
                yield ids
                continue
            for index in self.runs[ids[0]]:
                if not (token := next(remaining, None) if index == HOLE else [index]):
                    raise DrsparseError("the term is cut off; expected a constant")
                yield token


def learn_runs(terms: Sequence[Sequence[Token]], tracer: Tracer, count: int) -> list[Run]:
    """Returns up to `count` runs, by joining frequent neighbours as byte-pair encoding does.

    Each round splits the terms afresh, and drops the runs that longer ones have made rare.
    """
    runs: list[Run] = []
    tried: set[Run] = set()
    while True:
        fragments = Fragments(dict(enumerate(runs)), tracer)
        uses, neighbours = collections.Counter[Run](), collections.Counter[tuple[int, Run]]()
        for tokens in terms:
            parts = list(fragments.split(tokens))
            uses.update(run for _, run in parts)
            pairs = itertools.pairwise(parts)
            neighbours.update((tokens[at].state, left + right) for (at, left), (_, right) in pairs)
        runs = [run for run in runs if uses[run] >= _MIN_USES]
        joined = collections.Counter[Run]()
        for (state, run), times in neighbours.items():
            is_new = times > 1 and len(run) <= MAX_TOKENS and run not in tried
            # A hole takes a step of its own in any case.
            if is_new and sum(index != HOLE for index in run) > 1 and tracer.trace(state, run):
                joined[run] += times
        room = min(_MERGES_PER_ROUND + len(runs) // 4, count - len(runs))
        new = [run for run, times in joined.most_common(room) if times >= _MIN_USES]
        if not new:
            return runs
        runs += new
        tried.update(new)
