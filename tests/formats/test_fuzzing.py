"""Set DRSPARSE_TEST_FUZZ to the number of inputs for a longer run."""

import io
import os
import random

import pytest

import drsparse
from drsparse import formats
from drsparse.formats.notations import READABLE
from tests.fuzzing import noise, spoilt, try_everything

ROUNDS = int(os.environ.get("DRSPARSE_TEST_FUZZ", 40))
TERMS = [
    "Oslo is not old.\tlam(v1, alfa(nam, drs([x1], [named(x1, oslo, geo)]), merge(drs([p1], "
    "[prop(p1, drs([], [not(drs([], [pred(x1, old, a.00)]))]))]), app(v1, p1))))",
    "sdrs([lab(k1, drs([x1], [card(x1, 2, eq), timex(x1, date(2003, XX, XX))])), "
    "lab(k2, drs([e1], [role(e1, x1, agent)]))], [rel(k1, k2, continuation)])",
]
PMB = [
    'Tom thinks not.\tmale.n.02 Name "Tom Lee" think.v.01 Agent -1 Proposition >1 '
    "CONTINUATION <0 NEGATION <1 time.n.08 EQU now",
    'b2 REF x1\nb2 cat "n.01" x1\nb1 IMP b3 b4\nb3 REF e1\nb3 purr "v.01" e1\nb3 Agent e1 x1\n'
    'b4 REF t1\nb4 time "n.08" t1\nb4 TPR t1 "now"',
]


@pytest.mark.parametrize("notation", READABLE)
def test_a_spoilt_file_is_read_and_used_or_gets_a_clear_error(notation):
    files = []
    for text in TERMS if notation == "xml-1.0" else TERMS + PMB:
        formats.write([drsparse.read_one(text)], notation, stream := io.StringIO())
        files.append(stream.getvalue())
    rng, read = random.Random(notation), 0
    for turn in range(ROUNDS):
        file = rng.choice(files)
        text = spoilt(file, files, rng) if turn % 10 else noise(rng)
        read += try_everything(text, notation, drsparse.read_one(file, notation))
    assert read > 0
