"""The whole system on definitions of diseases, the domain of Muresan's paper."""

import json

import pytest

from drsparse import lwfg
from drsparse.lwfg.notation import read_meaning


def rows(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def told(grammar, *sentences):
    terminology = lwfg.Terminology(grammar)
    for sentence in sentences:
        terminology.tell(sentence)
    return terminology


@pytest.fixture(scope="module")
def definitions(medical_data):
    return (medical_data / "definitions.txt").read_text().splitlines()


def test_each_example_gives_one_rule(medical):
    assert len(medical.rules) == 35
    assert {rule.production for rule in medical.rules} >= {
        "n -> a n",
        "np -> det n",
        "n -> n rc",
        "vp -> pv by np",
        "vp -> xv vp",
        "s -> np vp",
        "q -> wh aux np vpg",
    }
    assert lwfg.read_rule("n -> a n : 0.head = 1.mod = 2.head, 0.nr = 2.nr") in medical.rules


@pytest.mark.parametrize(("name", "count", "parse"), [("sublanguage", 61, 61), ("rejected", 23, 0)])
def test_good_strings_parse_and_bad_ones_do_not(medical, medical_data, name, count, parse):
    strings = rows(medical_data / f"{name}.tsv")
    assert len(strings) == count
    assert sum(bool(lwfg.parse(medical, text, cat).readings) for cat, text in strings) == parse


def test_most_strings_parse_that_were_held_out_of_learning(medical_data):
    strings = lwfg.read_phrases(medical_data / "sublanguage.tsv")
    seen, unseen = [one for at, one in enumerate(strings) if at % 5], strings[::5]
    files = (medical_data / name for name in ("lexicon.jsonl", "examples.jsonl"))
    grammar = lwfg.learn(*files, seen, medical_data / "ontology.json")
    faults = [lwfg.parse(grammar, one.line.text, one.category).fault for one in unseen]
    assert len(faults) == 13
    assert faults.count(None) >= 11


def test_only_the_most_general_rule_parses_all_three_noun_phrases(medical_data, write):
    examples = lwfg.read_syntagmas(medical_data / "examples.jsonl")[:5]

    def last_rule(*strings):
        sublanguage = write("s.txt", "".join(f"n {string}\n" for string in strings))
        return (
            lwfg.learn(medical_data / "lexicon.jsonl", examples, sublanguage).rules[-1].production
        )

    assert last_rule("major damage") == "n -> adj noun"
    assert last_rule("major damage", "loud clear noise") == "n -> adj n"
    assert last_rule("major damage", "loud clear noise", "very beautiful painting") == "n -> a n"


def test_the_ontology_fills_a_slot_or_fails(medical):
    expected = read_meaning("n[nr=sg, head=X] : X1.isa=major, X.degree=X1, X.isa=damage")
    assert lwfg.parse(medical, "major damage").readings == (expected,)
    assert lwfg.parse(medical, "major birth").fault == "'major' cannot modify 'birth'"


def test_the_ontology_settles_attachment(medical):
    [reading] = lwfg.parse(medical, "hepatitis caused by a virus that persists", "n").readings
    concepts = {value: subject for subject, label, value in reading.body if label == "isa"}
    assert (concepts["persist"], "th", concepts["virus"]) in reading.body


def test_hepatitis_b_has_the_published_body(medical, definitions):
    expected = read_meaning(
        "A.name=hepatitisB, A.tense=pr, A.det=an, B.isa=acute, A.duration=B, C.isa=viral,"
        " A.kind_of=C, A.isa=hepatitis, D.vft=ed, D.voice=pas, D.isa=cause, D.ag=E, D.th=A,"
        " ag.isa=by, D.ag=E, E.det=a, E.isa=virus, E.isa=that, F.tense=pr, F.isa=tend, F.no_ag=E,"
        " F.prop=G, G.vft=to, G.isa=persist, G.th=E, loc.isa=in, G.loc=H, H.det=the, I.isa=blood,"
        " H.of=I, H.isa=serum"
    )
    assert [one.body for one in lwfg.parse(medical, definitions[2], "s").readings] == [
        expected.body
    ]


def test_hepatitis_b_has_the_published_graph(medical, definitions):
    assert set(told(medical, definitions[2]).graph.edges) == {
        ("#hepatitis", "sub", "#hepatitisB"),
        ("#hepatitisB", "duration", "#acute"),
        ("#hepatitisB", "kind_of", "#viral"),
        ("#cause.1", "ag", "#virus.1"),
        ("#cause.1", "th", "#hepatitisB"),
        ("#persist.1", "th", "#virus.1"),
        ("#persist.1", "loc", "#serum.1"),
        ("#serum.1", "of", "#blood"),
    }


def test_the_two_hepatitides_share_their_serum_but_not_their_virus(medical, definitions):
    terminology = told(medical, *definitions[:3])
    words = [vertex["word"] for vertex in json.loads(terminology.graph.to_json())["vertices"]]
    assert (words.count("serum"), words.count("virus")) == (1, 2)
    question = "What is caused by a virus that persists in the blood serum?"
    assert terminology.ask(question) == ["hepatitisB"]


def test_every_question_gets_exactly_its_answers(medical, medical_data, definitions):
    terminology = told(medical, *definitions)  # Which refuses a definition with two graphs.
    gold = dict(rows(medical_data / "questions.tsv"))
    assert (len(definitions), len(gold)) == (9, 20)
    assert {question: " ".join(terminology.ask(question)) or "-" for question in gold} == gold


def test_each_definition_is_generated_from_its_body_and_from_the_text_level(medical, definitions):
    for definition, asserted in zip(definitions, told(medical, *definitions).text, strict=True):
        [reading] = lwfg.parse(medical, definition, "s").readings
        assert definition in lwfg.generate(medical, reading)
        assert definition in lwfg.generate(medical, asserted)


def test_a_grammar_from_json_survives_being_saved_as_text(medical, tmp_path):
    lwfg.save(medical, tmp_path / "g.txt")
    assert lwfg.load(tmp_path / "g.txt") == medical


def test_what_follows_a_coordinated_subject_holds_of_each_member(medical):
    together = told(medical, "tetanus and measles are acute diseases")
    apart = told(medical, "tetanus is an acute disease", "measles is an acute disease")
    assert together.graph == apart.graph
