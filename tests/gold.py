"""Fixed samples of the real corpora, and random clauses, for the tests of the toolkit."""

import functools
import random

from hypothesis import strategies as st

import drsparse
from drsparse.logic.clausal.clauses import Clause, Clauses

PMB_FILES = {
    "2.2.0": ("pmb/2.2.0/en/gold/dev.txt", 8),
    "5.1.0": ("pmb/5.1.0/seq2seq/en/dev/standard.sbn", 12),
    "long": ("pmb/long-dev/long-dev.sbn", 10),
}


@functools.cache
def pmb_sample(corpora, name):
    if name == "4.0.0":
        paths = sorted(corpora.glob("pmb/4.0.0-samples/*/*/en.drs.clf"))
        return [entry for path in paths for entry in drsparse.read(path)]
    path, step = PMB_FILES[name]
    return drsparse.read(corpora / path)[::step]


def meaning(text):
    """Reads one meaning in any notation. A bar stands for the line end between clauses."""
    return drsparse.read_one(text.replace(" | ", "\n")).meaning


def scrambled(meaning, seed=0):
    rng = random.Random(seed)
    names = sorted({name for c in meaning.clauses for name in (c.box, *c.arguments)})
    names = [name for name in names if name[0] != '"']
    new = dict(zip(names, rng.sample(names, len(names)), strict=True))
    clauses = [
        Clause(new[box], symbol, tuple(new.get(name, name) for name in arguments))
        for box, symbol, arguments in meaning.clauses
    ]
    return Clauses(tuple(rng.sample(clauses, len(clauses))), meaning.dialect)


_box = st.sampled_from(["b1", "b2", "b3", "b4", "b5"])
_referent = st.sampled_from(["x1", "x2", "e1"])
_argument = _referent | st.sampled_from(['"now"', '"x1"'])


def _clause(symbols, *arguments):
    return st.builds(Clause, _box, st.sampled_from(symbols.split()), st.tuples(*arguments))


# Boxes may be shared, loose or inside themselves, and referents undeclared.
tangles = st.lists(
    st.one_of(
        _clause("REF", _referent),
        _clause("cat dog", st.just('"n.01"'), _referent),
        _clause("Agent TPR EQU", _argument, _argument),
        _clause("NEGATION CONTINUATION PRESUPPOSITION CONSEQUENCE", _box),
        _clause("IMP", _box, _box),
        _clause("Proposition", _referent, _box),
    ),
    min_size=1,
    max_size=12,
    unique=True,
).map(lambda clauses: Clauses(tuple(clauses)))
