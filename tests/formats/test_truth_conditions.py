"""Conversion keeps truth conditions. Set DRSPARSE_TEST_FUZZ to the number of meanings to try."""

import os
import random

import pytest

import drsparse
from drsparse.formats import Entry
from drsparse.formats.conversion import losses
from drsparse.formats.notations import READABLE
from drsparse.logic.checks.checking import failures
from drsparse.logic.first_order import to_first_order
from tests import random_meanings
from tests.models import TRUE, truth_values
from tests.random_meanings import random_meaning, truth_conditions

ROUNDS = int(os.environ.get("DRSPARSE_TEST_FUZZ", 12))


def conversions(meaning):
    """Yields what each notation makes of a meaning, unless it says that scope is lost."""
    for notation in READABLE:
        if any(lost.startswith("the scope of") for lost in losses(Entry(meaning), notation)):
            assert notation == "clf"
            continue
        try:
            text = Entry(meaning).to(notation)
        except drsparse.DrsparseError:
            assert notation == "xml-1.0"
            continue
        back = drsparse.read_one(text, notation).meaning
        assert failures(back) == [], f"{notation}:\n{text}"
        yield notation, back


@pytest.mark.parametrize("dialect", ["early_clauses", "late_clauses", "term", "sbn"])
def test_a_meaning_keeps_its_truth_conditions_through_every_pair_of_notations(dialect):
    tried = 0
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        boxes = random_meaning(rng)
        text = getattr(random_meanings, dialect)(boxes, rng)
        source = drsparse.read_one(text).meaning
        if failures(source):
            continue
        expected = truth_values(truth_conditions(boxes))
        tried += 0 < expected < TRUE
        # Many notations give back one and the same meaning, which need be followed only once.
        routes = {repr(source): ("", source)}
        for _ in range(2):
            for route, meaning in list(routes.values()):
                for notation, back in conversions(meaning):
                    routes.setdefault(repr(back), (f"{route} → {notation}", back))
        for route, meaning in routes.values():
            is_kept = truth_values(to_first_order(meaning)) == expected
            assert is_kept, f"seed {seed}{route}:\n{text}"
    assert tried > ROUNDS / 2
