import pytest

from drsparse.cli.main import main
from drsparse.corpora.corpus import Corpus

CLAUSES = 'b1 REF x1\nb1 rain "n.01" x1\n\n'


def prepared(file, text):
    file.write_text(text)
    return main(["data", "own", "--source", str(file), "--data-dir", str(file.parent)])


def texts(folder):
    return [entry.text for entry in Corpus("own", str(folder)).entries("train")]


def test_a_file_that_was_edited_is_read_again(tmp_path):
    assert prepared(tmp_path / "mine.sbn", "Rain.\train.n.01\n") == 0
    assert prepared(tmp_path / "mine.sbn", "Snow.\tsnow.n.01\n") == 0
    assert main(["data", "own", "--data-dir", str(tmp_path)]) == 0
    assert texts(tmp_path) == ["Snow."]


def test_blank_lines_among_the_texts_are_no_texts(tmp_path):
    (tmp_path / "mine.clf.raw").write_text("Rain.\n \nShowers.\n\n")
    assert prepared(tmp_path / "mine.clf", CLAUSES * 2) == 0
    assert texts(tmp_path) == ["Rain.", "Showers."]


@pytest.mark.parametrize(
    ("name", "text"), [("mine.csv", "text,meaning\nHello,hi\n"), ("mine.sbn", CLAUSES)]
)
def test_a_file_of_another_layout_is_told_the_right_one(tmp_path, capsys, name, text):
    assert prepared(tmp_path / name, text) == 2
    assert "; put the text and a tab before SBN" in capsys.readouterr().err
