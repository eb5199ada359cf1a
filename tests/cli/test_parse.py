import json

import pytest

from drsparse.cli.main import main

pytestmark = pytest.mark.xdist_group("english")

RAIN = "It rained."


def output(capsys, *words):
    assert main(["parse", *map(str, words)]) == 0
    return capsys.readouterr().out


def test_ids_of_json_lines_reach_the_output_and_a_blank_line_keeps_its_place(tmp_path, capsys):
    file = tmp_path / "in.JSONL"
    file.write_bytes(f'\ufeff{{"id": 7, "text": "{RAIN}"}}\r\n\r\n{{"Text": "{RAIN}"}}'.encode())
    first, blank, last = output(capsys, "-i", file, "--to", "sbn").splitlines()
    assert (first, blank) == (f"7\t{last}", "")
    assert "rain.v.01" in last


def test_each_file_of_a_folder_is_a_document(tmp_path, capsys):
    (tmp_path / "news").mkdir()
    (tmp_path / "news/b.txt").write_text("Storm warning\n\nThe wind\nblew.\n")
    (tmp_path / "a.txt").write_text(RAIN)
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    records = map(json.loads, output(capsys, "-i", tmp_path, "--to", "json").splitlines())
    assert [record["id"] for record in records] == ["a.txt", "news/b.txt"]


def test_a_file_of_meanings_gives_its_texts_and_not_its_notation(tmp_path, capsys):
    (gold := tmp_path / "gold.sbn").write_text(f"{RAIN}\tsnow.v.01\n")
    assert output(capsys, "-i", gold, "--to", "sbn") == output(capsys, RAIN, "--to", "sbn")
    gold.write_text(f"{RAIN}\tsnow.v.01\nsnow.v.01\n")
    assert main(["parse", "-i", str(gold)]) == 2
    assert "gold.sbn:2: this meaning has no text" in capsys.readouterr().err


@pytest.mark.parametrize("line", ['{"id": 1}', "It rains.", '{"text": 3}', "[" * 100_000])
def test_a_line_that_is_no_document_is_named(tmp_path, capsys, line):
    (tmp_path / "in.jsonl").write_text(f'{{"text": "{RAIN}"}}\n{line}\n')
    assert main(["parse", "-i", str(tmp_path / "in.jsonl")]) == 2
    assert "in.jsonl:2: expected an object" in capsys.readouterr().err


def test_a_document_of_many_sentences_can_be_shown_as_boxes(capsys):
    text = "The old farmer said that his brown donkey didn't eat the fresh hay in the barn. " * 300
    assert output(capsys, text).count("donkey") == 2 * 300  # In the text, and in the boxes.
