import pytest

import drsparse
from drsparse.cli.main import main
from drsparse.errors import DrsparseError

TEXTS = ["Tom didn't go (yet).", "It won't rain in Köln.", "A red fox sleeps.", "Birds sing."]
IDS = ["d1", "d2", "d3", "d4"]


def lines(*columns):
    return ["\t".join([*cells, "cat.n.01"]) for cells in zip(*columns, strict=True)]


def swapped(items):
    return [*items[:2], items[3], items[2]]


@pytest.mark.parametrize("command", ["score", "view"])
def test_the_first_pair_that_differs_is_named(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    for name, texts in (("a.sbn", swapped(TEXTS)), ("b.sbn", TEXTS)):
        (tmp_path / name).write_text("\n".join(lines(texts)) + "\n")
    assert main([command, "a.sbn", "b.sbn"]) == 2
    out, err = capsys.readouterr()
    assert not out and "'Birds sing.' in a.sbn:3, but of 'A red fox sleeps.' in b.sbn:3" in err
    assert main([command, "a.sbn", "b.sbn", "--by-position"]) == 0


@pytest.mark.parametrize(
    "predicted",
    [
        lines(swapped(IDS), ['""'] * 4),
        lines(IDS, swapped(TEXTS)),
        lines(["d5", "d6", "d7", "d8"], ['""'] * 4),
        lines(["Mary cooks.", "The ship sank.", "We left early.", "Who called?"]),
    ],
    ids=["ids moved", "texts moved", "other ids", "other texts"],
)
def test_files_of_other_documents_are_refused(predicted):
    with pytest.raises(DrsparseError, match="out of step"):
        drsparse.score(predicted, lines(IDS, TEXTS))


@pytest.mark.parametrize(
    "predicted",
    [
        lines(["tom did n't go -LRB- yet -RRB- .", "It will not rain in Koln .", *TEXTS[2:]]),
        lines([*TEXTS[:2], "A red~fox sleeps .", "ø Birds sing ."]),
        lines([text.upper().replace("'", "&apos;") for text in TEXTS]),
        lines([*TEXTS[:3], "Something else."]),
        lines(["d0", "d1", "d2", "d3"], TEXTS),
        lines(["1", "2", "3", "4"]),
        lines(IDS),
        lines(IDS, ["Eins.", "Zwei.", "Drei.", "Vier."]),
        ["cat.n.01"] * 4,
    ],
)
def test_other_tokens_corrections_and_numberings_are_in_step(predicted):
    assert drsparse.score(predicted, lines(IDS, TEXTS)).f1 == 1
