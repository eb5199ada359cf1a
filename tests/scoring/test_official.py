import csv
import json

import pytest

import drsparse

OUTPUTS = [
    *(f"clf/dev.{name}.txt" for name in ("boxer", "bert-char", "marian-gold-only")),
    *(f"sbn/dev-{name}.sbn" for name in ("en.drs-mlm", "en.lstm-gold-only", "de.byt5")),
    *(f"sbn/long-dev.{name}.sbn" for name in ("drs-mlm", "mt5", "lstm")),
]


def cases(corpora, name):
    lines = (corpora / f"pmb/scorer-checks/{name}.jsonl").read_text().splitlines()
    return list(map(json.loads, lines))


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_document_of_a_real_output_gets_the_official_counts(corpora, name):
    folder = corpora / "pmb/oracles"
    totals = json.loads((folder / "totals.json").read_text())[name]
    score = drsparse.score(folder / name, folder / totals["gold_file"])
    table = (folder / name).with_suffix(".counts.tsv").read_text().splitlines()
    rows = list(csv.DictReader(table, delimiter="\t"))
    for row, tally in zip(rows, score.official_tallies, strict=True):
        assert tally.ill_formed == (row.get("status") == "ill_formed"), row
        if row.get("status", "ok") == "ok":
            assert tally[:3] == tuple(int(row[key]) for key in ("optimum", "predicted", "gold"))
    assert score.unproved == score.official.unproved == 0
    assert all(tally.matched <= min(tally.predicted, tally.gold) for tally in score.tallies)
    if name.startswith("clf"):
        keys = ("f1", "precision", "recall", "matched", "predicted", "gold", "documents")
        assert [getattr(score.official, key) for key in keys] == [totals[key] for key in keys]
    elif all(row["status"] != "stray-quote" for row in rows):
        assert round(score.official.f1, 5) == totals["f1_at_optimum"]


def test_counters_edge_cases_agree(corpora, tmp_path):
    files = tmp_path / "pred.clf", tmp_path / "gold.clf"
    for case in cases(corpora, "clf"):
        for path in files:
            path.write_text(case[path.stem])
        if "error" in case["official"]:
            with pytest.raises(drsparse.DrsparseError, match="numbers of meanings differ"):
                drsparse.score(*files)
            continue
        official = drsparse.score(*files, dialect=case["release"]).official
        expected = {key: value for key, value in case["official"].items() if key != "reasons"}
        assert {key: getattr(official, key) for key in expected} == expected, case["id"]


def test_smatchs_edge_cases_agree(corpora, tmp_path):
    files = tmp_path / "pred.sbn", tmp_path / "gold.sbn"
    for case in cases(corpora, "sbn"):
        for path in files:
            path.write_text("".join(f"{line}\n" for line in case[path.stem]))
        score, expected = drsparse.score(*files), case["official"]
        assert round(score.official.f1, 5) == expected["f1"], case["id"]
        assert score.official.ill_formed == expected["ill_formed"], case["id"]
        for tally, row in zip(score.official_tallies, expected["documents"], strict=True):
            assert tally[:3] == tuple(row[key] or 0 for key in ("matched", "predicted", "gold"))
            assert tally.ill_formed_gold == (row["status"] == "gold_ill_formed")
        assert score.f1 <= 1


def test_counter_takes_a_box_for_a_referent_under_an_operator_that_it_does_not_know():
    first = 'b1 REF x1\nb1 cat "n.01" x1\nb2 REF e1\nb2 purr "v.01" e1\n'
    score = drsparse.score([f"b0 DUP b1 b2\n{first}"], [f"{first}b0 DUP b1 b2"])
    assert (score.matched, score.official.matched) == (3, 0)


def test_counter_replaces_ill_formed_gold_but_we_score_it_as_it_stands():
    score = drsparse.score(['b1 REF x1\nb1 cat "n.01" x1'], ['b1 cat "n.01" x1'])
    assert (score.matched, score.official.matched, score.official.ill_formed_gold) == (1, 0, 1)
