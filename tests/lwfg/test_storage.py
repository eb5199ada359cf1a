import dataclasses

import pytest

from drsparse import DrsparseError, lwfg

# Version 1, as a person might write it. It must always open.
GRAMMAR = """\
drsparse lwfg grammar 1
[rules]
n → adj noun: 0.head=1.mod=2.head  # by hand
[lexicon]
old: adj[head=X, mod=H]: X.isa=old, H.Slot=X
oak: noun[head=X]: X.isa=oak
[ontology]
class tree: oak, elm
modifier old: age(tree)
"""


@pytest.mark.parametrize(
    "text",
    [
        GRAMMAR,
        "\ufeff" + GRAMMAR.replace("\n", "\r\n"),
        "# Trees\n\n" + GRAMMAR.replace("\n", "  \n\n"),
        GRAMMAR.replace("[rules]", "[Rules]").replace("oak: noun", "Oak\t:\tnoun"),
        GRAMMAR.replace("=oak\n", "=oak  # see: elm\n").replace("(tree)", "(tree) # or anything"),
    ],
)
def test_a_grammar_written_by_hand_opens(write, text):
    result = lwfg.parse(lwfg.load(write("g.txt", text)), "old oak")
    assert str(result) == "old oak : n[head=B] : A.isa=old, B.age=A, B.isa=oak"


@pytest.mark.parametrize("words", ["#", ":", "{", "a : b", "c#", "[rules]", "élan", "n't"])
def test_any_word_survives_saving(animals, tmp_path, words):
    entry = dataclasses.replace(animals.lexicon[0], text=words)
    grammar = dataclasses.replace(animals, lexicon=(entry, *animals.lexicon))
    lwfg.save(grammar, tmp_path / "g.txt")
    assert lwfg.load(tmp_path / "g.txt") == grammar


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (GRAMMAR, " ", "g.txt: is empty"),
        ("grammar 1", "grammar 2", "g.txt:1: has version 2"),
        ("drsparse lwfg grammar 1", "", "g.txt:2: not a saved grammar"),
        ("[lexicon]", "[words]", "g.txt:4:1: expected [rules] or [lexicon] or [ontology]"),
        ("→", "=>", "g.txt:3:3: expected '->', found '=>'"),
        ("2.head", "3.head", "g.txt:3:28: the rule has no child 3"),
        ("2.head", "X", "g.txt:3:28: a constant starts in lower case"),
        ("1.mod", "1.mode", "g.txt:3: 1.mode: 'adj' has no such attribute; did you mean 'mod'?"),
        ("adj noun", "adj nuon", "g.txt:3: no rule or lexical entry makes 'nuon'"),
        ("adj noun", "adj n", "g.txt:3: 'n' is not well-founded"),
        ("# by hand", "\nn -> noun: 0.head=_\nnoun -> n: 0.head=_", "unary rules form a cycle"),
        ("X, mod", "X mod", "g.txt:5:17: expected ',' or ']'"),
        ("mod=H]", "head=H]", "g.txt:5:18: the head has 'head' twice"),
        ("H.Slot=X", "H.Slot", "g.txt:5:43: expected '=', found nothing"),
        (": X.isa=oak", ":", "g.txt:6:19: expected a triple"),
        ("oak: noun[head=X]:", "oak noun", "g.txt:6:1: expected 'words : category"),
        ("age(tree)", "Age(tree)", "g.txt:9:15: a role starts in lower case"),
        ("class tree", "klass tree", "g.txt:8:1: expected 'class', 'modifier'"),
        ("elm\n", "elm\nclass tree: ash\n", "g.txt:9: 'tree' is among the classes already"),
    ],
)
def test_a_fault_in_a_grammar_has_its_position(write, old, new, message):
    with pytest.raises(DrsparseError) as error:
        lwfg.load(write("g.txt", GRAMMAR.replace(old, new)))
    assert message in str(error.value)


@pytest.mark.parametrize(("written", "typed"), [("che\u0302ne", "Chêne"), ("बरगद", "बरगद")])
def test_words_and_concepts_may_be_in_any_script(write, written, typed):
    grammar = lwfg.load(write("g.txt", GRAMMAR.replace("oak", written)))
    assert str(lwfg.parse(grammar, f"old {typed}")).endswith(f"B.isa={typed.lower()}")


def test_json_and_text_say_the_same(write):
    record = '{"words": "oak", "head": {"cat": "noun", "head": "X"}, "body": "X.isa=oak"}'
    tables = '{"classes": {"tree": ["oak", "elm"]}, "modifiers": {"old": ["age", ["tree"]]}}'
    grammar = lwfg.load(write("g.txt", GRAMMAR))
    assert lwfg.read_syntagma(record) == grammar.lexicon[1]
    assert lwfg.read_ontology(write("o.json", tables)) == grammar.ontology


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (lwfg.read_syntagmas, '\n{"words": "oak",}', "f:2:17: not valid JSON"),
        (lwfg.read_syntagmas, '{"words": "oak"}', 'f:1: expected the strings "words" and "body"'),
        (lwfg.read_syntagmas, '{"words": "a", "body": "X", "head": {}}', 'f:1: expected "head"'),
        (lwfg.read_syntagmas, '{"words": "a", "body": "X", "head": {"cat": 1}}', "f:1: a head"),
        (lwfg.read_syntagmas, '{"words": "a", "body": "X", "head": {"cat": "n"}}', "f:1: in the"),
        (lwfg.read_syntagmas, '{"words": ' + "[" * 10**5, "f:1: the JSON nests too deeply"),
        (lwfg.read_ontology, '{\n"classes": {,}}', "f:2:13: not valid JSON"),
        (lwfg.read_ontology, '{"frame": {}}', "f: unknown table 'frame'; did you mean 'frames'?"),
        (lwfg.read_ontology, '{"frames": {"eat": [["ag"]]}}', "f: 'eat' of the frames: Expected"),
        (
            lwfg.read_ontology,
            '{"classes": {"tree": ["red oak"]}}',
            "f: 'tree' of the classes: a name",
        ),
    ],
    ids=range(10),
)
def test_a_fault_in_json_has_its_position(write, read, text, message):
    with pytest.raises(DrsparseError) as error:
        read(write("f", text))
    assert str(error.value).startswith(message)


@pytest.mark.parametrize("line", ['"np"\t"an  owl"', "np\tan owl\t\t", " np an\xa0owl"])
def test_a_sublanguage_reads_the_same_from_a_spreadsheet(write, line):
    [phrase] = lwfg.read_phrases(write("f", line))
    assert (phrase.category, phrase.line.text) == ("np", "an owl")


def test_a_third_column_or_a_json_list_is_named(write):
    with pytest.raises(DrsparseError, match=r"f:1: .* more tabs"):
        lwfg.read_phrases(write("f", "np\tan owl\tchecked"))
    with pytest.raises(DrsparseError, match="f:1: this starts a JSON list"):
        lwfg.read_syntagmas(write("f", '[\n{"words": "oak"}]'))
