"""Random well-formed terms, built without the grammar that they are used to test."""

import collections

from hypothesis import strategies as st

from drsparse.logic.terms import Constant, Drs, Lab, Lam, Literal, Sdrs, Variable

AWKWARD = ["(", ")", "[", "]", '",', "x1", "drs(", "date", "XX", "%", "##s", "'s", "łódź", "a b"]
words = st.sampled_from(["dog", "see", "oslo", *AWKWARD])


@st.composite
def terms(draw, words=words, depth=3):
    """A closed term, with the variables of each sort numbered in order."""
    counts = collections.Counter()

    def new(sort):
        counts[sort] += 1
        return Variable(sort, counts[sort])

    def pick(*options):
        return draw(st.sampled_from(options))

    def literal(predicate, *arguments):
        wrapped = (Constant(a) if isinstance(a, str) else a for a in arguments)
        return Literal(predicate, tuple(wrapped))

    def box(scope, depth):
        """Returns a box, and the variables that are accessible after it."""
        kind = pick("drs", "drs", "merge", "alfa", "app", "sdrs") if depth else "drs"
        if kind == "drs":
            referents = tuple(new(pick(*"xxetps")) for _ in range(pick(0, 1, 2)))
            scope = [*scope, *referents]
            conditions = tuple(condition(scope, depth) for _ in range(pick(0, 1, 2, 3)))
            return Drs(referents, conditions), scope
        if kind == "app":
            return literal("app", scope[0], pick(*scope)), scope
        labels, parts = [], []
        for _ in range(2):
            labels += [new("k")] if kind == "sdrs" else []
            part, scope = box(scope, depth - 1)
            parts.append(part)
        if kind == "sdrs":
            relation = literal("rel", *labels, pick("continuation", "not"))
            segments = tuple(map(Lab, labels, parts))
            return Sdrs(pick(segments, (literal("sub", *segments),)), (relation,)), scope
        return literal(kind, *(["def"] if kind == "alfa" else []), *parts), scope

    def condition(scope, depth):
        kind = pick("basic", "basic", "basic", "not", "imp", "or", "prop") if depth else "basic"
        x, y, word = pick(*scope), pick(*scope), draw(words)
        if kind == "basic":
            return pick(
                literal("pred", x, word, "n.01"),
                literal("named", x, word, "geo"),
                literal("role", x, y, "agent"),
                literal("rel", x, y, "of"),
                literal("eq", x, y),
                literal("card", x, "2.5", "eq"),
                literal("timex", x, literal("date", "2003", "XX", "XX")),
            )
        first, inner = box(scope, depth - 1)
        if kind in ("imp", "or"):
            return literal(kind, first, box(inner if kind == "imp" else scope, depth - 1)[0])
        return literal(kind, *([x] if kind == "prop" else []), first)

    variable = new("v")
    return Lam(variable, box([variable], depth)[0])
