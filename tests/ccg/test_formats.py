import dataclasses
import io
import tarfile

import pytest

from drsparse.ccg import formats
from drsparse.ccg.composition import annotate
from drsparse.ccg.derivations import join_fragments
from drsparse.ccg.formats.records import Record
from drsparse.cli.main import main
from drsparse.errors import DrsparseError
from tests.toy_ccg import LEAVES, derivations

NOTATIONS = ["derivation", "auto", "der-xml", "pmb-ccg"]
AUTO = r"""ID=wsj.1 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 1 2> (<T NP 0 2> (<L NP NNP NNP Ann NP>) (<T NP[conj] 1 2> (<L conj CC CC and conj>)
(<T NP 0 1> (<L N NNP NNP Bo N>) ) ) ) (<L S[dcl]\NP VBD VBD left S[dcl]\NP_1>) )
"""


def written(records, notation):
    formats.write(records, notation, stream := io.StringIO())
    return stream.getvalue()


def shape(record):
    nodes = record.derivation.nodes() if record.derivation else ()
    return record.id, [(node.rule, node.category, node.word) for node in nodes]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_file_reads_back_with_its_fragments_blanks_and_odd_words(notation):
    odd = [
        dataclasses.replace(LEAVES["bob"], word=w) for w in ("(", ")", "'", '"', "\\", "<T", "%")
    ]
    trees = [
        derivations("alice chases and bob feeds rabbits .")[0],
        None,
        join_fragments(odd),
        None,
    ]
    records = [Record(f"a/{number}.1#2", tree) for number, tree in enumerate(trees)]
    text = "\ufeff" + written(records, notation).replace("\n", "\r\n")
    assert list(map(shape, formats.read_string(text))) == list(map(shape, records))


def test_a_text_tree_has_the_category_and_term_of_each_node():
    [tree] = derivations("bob died")
    lines = str(tree).splitlines()
    assert lines[0].startswith("ba S[dcl] = lam(v1, merge(drs([x1, e1], [named(x1, bob, per), pred")
    assert lines[1] == '├─ "bob" NP = lam(v1, merge(drs([x1], [named(x1, bob, per)]), app(v1, x1)))'
    assert next(formats.read_string(str(tree))).derivation == annotate(tree)


def test_any_tag_survives_the_pmb_s_notation():
    tags = ("verbnet", "Agent Theme"), ("to", ""), ("my tag", "it's"), ("from", "7")
    leaf = dataclasses.replace(LEAVES["bob"], tags=tags, term=None)
    records = [Record("1", leaf)]
    assert list(formats.read_string(written(records, "pmb-ccg"))) == records


def test_auto_gets_its_rules_from_the_categories():
    [record] = formats.read_string(AUTO)
    rules = [node.rule for node in record.derivation.nodes() if node.children]
    assert (record.id, rules) == ("wsj.1", ["ba", "ba", "conj", "tc"])


def test_the_pmb_s_files_are_written_back_as_they_are(corpora):
    paths = sorted(corpora.glob("pmb/4.0.0-samples/*/*/en.parse.tags"))
    assert len(paths) > 4
    for path in paths:
        expected = path.read_text().replace("s:X", "s")
        assert written(formats.read_file(path), "pmb-ccg").strip() == expected.strip()


def test_the_gmb_s_derivations_survive_every_notation(corpora):
    with tarfile.open(corpora / "gmb/gmb-1.0.0.tar.xz", "r|xz") as archive:
        member = next(member for member in archive if member.name.endswith("en.der.xml"))
        records = list(formats.read_string(archive.extractfile(member).read().decode()))
    assert list(formats.read_string(written(records, "der-xml"))) == records
    for notation in NOTATIONS:
        again = formats.read_string(written(records, notation))
        assert list(map(shape, again)) == list(map(shape, records))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (AUTO[:-3], "x:3: the derivation is cut off"),
        (AUTO + ")", "x:4: a bracket closes"),
        (AUTO.replace("<L N ", "<L N/ "), "x:3: N/ is not a category"),
        ("(<T N 0 1> " * 999, "x:1: the derivation is nested more than 250"),
        ("ccg(1,\n fa(np,\n  t(n, 'a', []))).", "x:3: fa takes 2 inputs, not 1"),
        ("ccg(1,\n t(n, 'a', [])\n", "x:2: the derivation is cut off"),
        ('ID 1\nfq NP\n└─ "a" N\n', "unknown rule 'fq'"),
        ('ID 1\ntc NP\n   └─ "a" N\n', "x:3: the node is indented"),
        ("<der>\n<lex/></der>", "x:2: <lex> lacks its <cat>"),
        ("ccg(1,\n t(n, '', [])).", "x:2: a leaf of the category N has no word"),
        ("ccg(1, t(n, 'a', [" + "lemma:" * 40, "x:1: found"),
        ("drs([], [])", "x: holds no derivations"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, message):
    with pytest.raises(DrsparseError, match=message):
        list(formats.read_string(text, path="x"))


def test_convert_prints_dependencies_and_says_what_is_lost(tmp_path, capsys):
    (tmp_path / "a.auto").write_text(AUTO)
    assert main(["convert", str(tmp_path / "a.auto"), "--to", "dependencies"]) == 0
    output = capsys.readouterr()
    assert output.out == "# wsj.1\nleft_4\tS[dcl]\\NP\t1\tAnn_1\nleft_4\tS[dcl]\\NP\t1\tBo_3\n\n"
    assert output.err == "note: dependencies cannot keep the words' tags (pos)\n"
