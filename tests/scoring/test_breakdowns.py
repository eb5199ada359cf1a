import drsparse
from drsparse.formats import Entry
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.scoring.breakdowns import by_kind, by_length


def test_each_fact_counts_under_its_kinds():
    predicted = "cat.n.02 NEGATION <1 purr.v.01 Theme -1 Time +1 time.n.08 EQU now"
    gold = f"{predicted.replace('Theme', 'Agent').replace('.02', '.01')} RESULT <1 glad.a.01"
    assert {
        kind: row[:3] for kind, row in by_kind(drsparse.score([predicted], [gold])).items()
    } == {
        "operators": (2, 2, 3),
        "negation": (1, 1, 1),
        "discourse": (0, 0, 1),
        "roles": (1, 2, 2),
        "concepts": (2, 3, 4),
        "nouns": (1, 2, 2),
        "verbs": (1, 1, 1),
        "adjectives": (0, 0, 1),
        "events": (1, 1, 2),
        "structure": (5, 5, 7),
        "senses": (2, 3, 3),
    }


def test_kinds_and_lengths_add_up_to_the_whole_on_a_real_output(corpora):
    score = drsparse.score(
        corpora / "pmb/oracles/clf/dev.boxer.txt", corpora / "pmb/2.2.0/en/gold/dev.txt"
    )
    kinds = by_kind(score)
    parts = [kinds[kind] for kind in ("operators", "roles", "concepts")]
    for rows in (parts, by_length(score).values()):
        for key in ("matched", "predicted", "gold"):
            assert sum(getattr(row, key) for row in rows) == getattr(score, key)


def test_length_is_in_words_if_there_are_texts_and_else_in_facts():
    meanings = [parse_sbn("a.n.01"), parse_sbn("a.n.01 b.n.01 c.n.01")]
    texts = ["ø Tom has a cat .", "one two three four five six seven eight nine"]
    gold = [Entry(meaning, text=text) for meaning, text in zip(meanings, texts, strict=True)]
    rows = by_length(drsparse.score([meanings[0]] * 2, gold))
    assert {name: row.f1 for name, row in rows.items()} == {"0-4 words": 1, "9-12 words": 0.6}
    assert list(by_length(drsparse.score(meanings, meanings))) == ["0-4 facts", "7-8 facts"]
