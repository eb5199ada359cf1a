"""The corpora that people annotated in part, and the meaning bank."""

import pytest

from drsparse.cli.main import main
from drsparse.corpora import bank_files
from drsparse.corpora.annotated.sources import SOURCES
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.formats.pmb.anchored import read_label
from scripts.bank import checks
from tests.annotated_files import CONLLU, FILES, GAP


def spelt(document, spans):
    return [document.text[start:end] for start, end, *_ in spans]


def only_document(tmp_path, corpus):
    name, content = FILES[corpus]
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(content, "utf-8-sig", newline="\r\n")
    [[document]] = SOURCES[corpus].documents(tmp_path).values()
    return document


def test_a_treebank_gives_enhanced_dependencies_and_coreference(tmp_path):
    document = only_document(tmp_path, "gum")
    assert spelt(document, document.sentences) == ["The cook didn't try to sing.", "She left."]
    assert spelt(document, document.tokens)[2:4] == ["did", "n't"]
    assert document.tokens[1].heads == [(4, "nsubj"), (6, "nsubj:xsubj")]
    assert document.tokens[8].heads == [(9, "nsubj")]
    assert [spelt(document, chain) for chain in document.chains] == [["The cook", "She"]]


def test_genres_of_gum_that_forbid_commercial_use_are_not_read():
    assert list(SOURCES["gum"].read(CONLLU.replace("GUM_bio", "GUM_whow"))) == []


def test_semcor_gives_senses_and_leaves_names_out(tmp_path):
    document = only_document(tmp_path, "semcor")
    assert document.text == "Ada Lowe gave up the dull job."
    assert spelt(document, document.senses) == ["gave up", "dull", "job"]
    assert [sense for *_, sense in document.senses] == ["give_up.v.02", "dull.a.04", "job.n.01"]


def test_litbank_gives_nested_mentions(tmp_path):
    document = only_document(tmp_path, "litbank")
    assert [spelt(document, chain) for chain in document.chains] == [["Ada", "she"], ["Ada's aunt"]]


def test_gap_gives_a_pronoun_and_two_names(tmp_path):
    document = only_document(tmp_path, "gap")
    [(pronoun, names)] = document.choices
    assert spelt(document, [pronoun]) == ["She"]
    assert [(document.text[slice(*span)], holds) for span, holds in names] == [
        ("Ada", True),
        ("Bea", False),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", "", "holds no file such as gap-development.tsv"),
        (
            "gap-development.tsv",
            "ID\tText\n1\tHi\n",
            "gap-development.tsv: is not as it was released",
        ),
    ],
)
def test_other_files_are_refused(tmp_path, capsys, name, content, message):
    (tmp_path / name).write_text(content)
    assert main(["data", "gap", "--source", str(tmp_path), "--data-dir", str(tmp_path / "d")]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("corpus", "name", "content", "cause"),
    [
        ("semcor", "semcor-dev.jsonl", "\n", "holds no documents"),
        ("gap", "gap-dev.tsv", GAP.split("\n")[0], "holds no documents"),
        ("gap", "gap-dev.tsv", GAP.replace("Ada met", "Ada had met"), "lacks its Pronoun at 13"),
        ("gap", "gap-dev.tsv", GAP.replace("Bea. She", "Bea.\nShe"), "not as it was released"),
    ],
)
def test_an_empty_or_edited_file_is_refused(tmp_path, corpus, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(DrsparseError, match=cause):
        SOURCES[corpus].documents(tmp_path)


def test_a_real_treebank_has_its_published_size(corpora, tmp_path):
    source = corpora / "text/ewt-dev.conllu.xz"
    assert main(["data", "ewt", "--source", str(source), "--data-dir", str(tmp_path)]) == 0
    documents = Corpus("ewt", str(tmp_path)).documents("dev")
    assert (len(documents), sum(len(own.sentences) for own in documents)) == (318, 2001)


def test_the_texts_of_the_bank_have_no_fault_and_are_no_probes(corpora):
    labels = list(bank_files.constructions())
    for own in labels:
        label = checks.LabelledText(read_label(own.text, own.lines))
        assert list(checks.faults(label)) == [], own.id
    probes = (corpora / "probes/probes-dev.tsv").read_text("utf-8").replace("\n", "\t").split("\t")
    assert len(labels) >= 4000
    assert not {own.text for own in labels} & set(probes)


def test_the_passages_of_a_corpus_are_found_by_their_offsets(corpora):
    documents = bank_files.read_documents("gap", corpora / "text")
    for own in bank_files.passages("gap", documents):
        label = checks.LabelledText(read_label(own.text, own.lines))
        assert list(checks.faults(label)) == [], own.id
    for document in documents.values():
        document.text = f" {document.text}"
    with pytest.raises(DrsparseError, match="is not the one that was labelled"):
        list(bank_files.passages("gap", documents))


def test_no_passage_is_from_a_document_of_the_pmbs_long_sets(corpora):
    banned = (corpora / "gmb/in-pmb-long-sets.txt").read_text().split()
    assert not {place.document for _, place, _ in bank_files.places("gmb")} & set(banned)
    assert sum(1 for corpus in bank_files.CORPORA for _ in bank_files.places(corpus)) >= 5000
