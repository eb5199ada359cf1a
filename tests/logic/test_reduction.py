import itertools
import re
import tarfile

import pytest
from hypothesis import given

from drsparse.errors import DrsparseError
from drsparse.formats.boxer.gmb_xml import parse_xml, read_term
from drsparse.formats.term import format_term, parse_term
from drsparse.logic.reduction import reduce
from drsparse.logic.terms import app
from drsparse.logic.wellformed import term_fault
from tests.strategies import terms

BOX = "drs([], [])"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("app(lam(v1, drs([], [eq(v1, v1)])), x4)", "drs([], [eq(x4, x4)])"),
        # The free x1 must not be captured by the box's own.
        ("app(lam(v1, drs([x1], [eq(x1, v1)])), x1)", "drs([x2], [eq(x2, x1)])"),
        # A function that is applied twice brings a referent each time.
        (
            "app(lam(v1, merge(app(v1, e1), app(v1, e1))), lam(v2, drs([x1], [eq(x1, v2)])))",
            "drs([x1, x2], [eq(x1, e1), eq(x2, e1)])",
        ),
        (
            "merge(alfa(def, drs([x1], []), drs([x2], [])), drs([x3], []))",
            "alfa(def, drs([x1], []), drs([x2, x3], []))",
        ),
        (
            f"alfa(def, alfa(nam, drs([x1], []), drs([x2], [])), {BOX})",
            f"alfa(nam, drs([x1], []), alfa(def, drs([x2], []), {BOX}))",
        ),
        (f"merge(merge({BOX}, app(v1, x1)), {BOX})", f"merge({BOX}, merge(app(v1, x1), {BOX}))"),
    ],
)
def test_normal_forms(before, after):
    assert format_term(reduce(parse_term(before))) == after


def test_a_term_without_a_normal_form_is_refused():
    with pytest.raises(DrsparseError, match="no normal form"):
        reduce(parse_term("app(lam(v1, app(v1, v1)), lam(v2, app(v2, v2)))"))


@given(terms())
def test_reduction_keeps_a_term_well_formed_and_is_idempotent(term):
    reduced = reduce(term)
    assert reduce(reduced) == reduced
    assert term_fault(reduced) is None


def test_an_application_of_the_wrong_type_is_refused():
    with pytest.raises(DrsparseError, match="ill-typed"):
        reduce(parse_term(f"app(lam(v1, drs([], [eq(v1, v1)])), lam(v2, {BOX}))"))


def _without_sorts(term):
    names = {}
    return re.sub(
        r"\b[a-z]\d+\b", lambda m: str(names.setdefault(m[0], len(names))), format_term(term)
    )


def test_applications_give_the_terms_that_boxer_stored(corpora):
    checked = 0
    with tarfile.open(corpora / "gmb/gmb-1.0.0.tar.xz", "r|xz") as archive:
        files = (archive.extractfile(m).read() for m in archive if m.name.endswith("der.xml"))
        for content in itertools.islice(files, 15):
            for node in parse_xml(content).iter("binaryrule"):
                if node.get("type") in ("fa", "ba"):
                    parts = [read_term(child.find("sem/*")) for child in node[2:4]]
                    function, argument = parts if node.get("type") == "fa" else parts[::-1]
                    stored = reduce(read_term(node.find("sem/*")))
                    assert _without_sorts(reduce(app(function, argument))) == _without_sorts(stored)
                    checked += 1
    assert checked > 1000
