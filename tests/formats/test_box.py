import pytest

from drsparse import DrsparseError, formats, read_one
from drsparse.formats.box import WIDTH, format_box
from tests.gold import meaning

SENTENCE = """\
     ┌ α nam ───────────────┐
λv1. │ x1                   │ ; v1@x1
     ├──────────────────────┤
     │ named(x1, 東京, geo) │
     └──────────────────────┘"""


def test_a_wide_character_takes_two_columns():
    term = meaning("lam(v1, alfa(nam, drs([x1], [named(x1, 東京, geo)]), app(v1, x1)))")
    assert format_box(term) == SENTENCE


def test_an_accent_takes_no_column():
    plain, accented = (meaning(f"drs([x1], [pred(x1, {w}, n.01)])") for w in ("cafe", "cafe\u0301"))
    assert format_box(accented).replace("\u0301", "") == format_box(plain)


def test_real_sentences_fit_the_width(gmb_terms):
    widths = [max(map(len, format_box(t).split("\n"))) for t in gmb_terms["sentences"][::10]]
    assert max(widths) <= WIDTH


def test_a_narrow_drawing_reads_the_same(gmb_terms):
    for term in gmb_terms["sentences"][::200]:
        assert read_one(format_box(term, 30)).meaning == term


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("geo) │", "geo)  │", "line 4:6: the border is broken"),
        ("─┤", "─┤ x2", "line 3:30: 'x2' is beside a box"),
        ("; v1", "  v1", "line 2: found 'v1'; expected ';'"),
    ],
)
def test_a_spoilt_drawing_is_refused(old, new, message):
    [entry] = formats.read_string(SENTENCE.replace(old, new))
    assert isinstance(entry.fault, DrsparseError)
    assert str(entry.fault).startswith(message)
