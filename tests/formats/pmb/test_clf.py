import lzma
import re

import pytest

from drsparse.formats import Entry, Note
from drsparse.formats.pmb import clf
from drsparse.formats.pmb.sbn_syntax import parse_sbn
from drsparse.formats.term import parse_term
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect
from drsparse.logic.flattening import to_clauses

TOM = """\
%%% id: p01/d0001
%%% Tom sleeps.
b1 REF x1         % Tom [0...3]
b1 Name x1 "tom"  % Tom [0...3] sleeps [4...10]
% . [10...11]"""


def round_trip(entries):
    return list(clf.read("\n\n".join(map(clf.format_entry, entries))))


def test_comments_give_the_text_the_id_and_the_alignments():
    [entry] = clf.read(TOM)
    assert (entry.text, entry.id, entry.meaning.lines) == ("Tom sleeps.", "p01/d0001", (3, 4))
    assert [note.spans for note in entry.notes] == [((0, 3),), ((0, 3), (4, 10))]
    assert clf.format_entry(entry) == TOM


def test_comments_and_order_take_no_part_in_equality():
    [commented], [bare] = clf.read(TOM), clf.read('b1 Name x1 "tom"\nb1 REF x1')
    assert commented.meaning == bare.meaning and hash(commented.meaning) == hash(bare.meaning)
    assert commented.meaning != Clauses(bare.meaning.clauses[:1])


def test_a_terms_spans_become_alignments():
    notes = (Note(((0, 8),)), Note())
    entry = Entry(parse_term("drs([x1], [named(x1, ny, geo)])"), text="New York", notes=notes)
    assert clf.format_entry(entry).split("\n")[1].endswith("% New~York [0...8]")


def test_an_empty_meaning_keeps_its_place():
    [tom] = clf.read(TOM)
    entries = [Entry(), tom, Entry(text="?"), tom]
    assert clf.format_entry(Entry()) == "% empty"
    read = round_trip(round_trip(entries))
    assert [(e.meaning, e.text) for e in read] == [(e.meaning, e.text) for e in entries]


@pytest.mark.parametrize("word", ["%", "%%%", "5%", '"', '",', "(", "#", "REF", "%empty"])
@pytest.mark.parametrize("comment", ["", "a % b"])
def test_any_word_can_be_a_lemma_or_a_name(word, comment):
    clauses = Clause("b1", word, ('"n.00"', "x1")), Clause("b1", "Named_org", ("x1", f'"{word}"'))
    [entry] = round_trip([Entry(Clauses(clauses, comments=(comment, comment)))])
    assert (entry.meaning.clauses, entry.meaning.comments) == (clauses, (comment, comment))


@pytest.mark.parametrize(
    ("line", "cause"),
    [("b1 REF", "needs a box"), ("b1 Agent e1", "takes two"), ('b1 Name x1 "a b"', "as ~")],
)
def test_an_unreadable_clause_spoils_only_its_own_meaning(line, cause):
    bad, good = clf.read(f"b1 REF x1\n{line}\n\nb1 REF x2\n")
    assert bad.fault.line == 2 and cause in bad.fault.cause
    assert (good.line, good.fault) == (4, None)


def test_a_name_from_sbn_is_spelt_as_clauses_spell_it():
    meaning = parse_sbn('city.n.01 Name "New York"')
    assert clf.format_entry(Entry(meaning)).endswith('b1 Name x1 "new~york"')
    assert list(clf.losses(meaning)) == ["the capitals of names"]


def test_the_pmbs_files_are_written_back_token_for_token(corpora):
    folder = corpora / "pmb"
    texts = [lzma.decompress((folder / "2.2.0/en/gold/train.txt.xz").read_bytes()).decode()]
    texts += [path.read_text() for path in folder.glob("4.0.0-samples/*/*/en.drs.clf")]
    for text in texts:
        written = "\n\n".join(map(clf.format_entry, clf.read(text)))
        assert written.split() == re.sub(r" % *\n", "\n", text).split()  # Bar empty comments.


def test_the_gmbs_clauses_survive(gmb_terms):
    meanings = list(map(to_clauses, gmb_terms["sentences"]))
    read = round_trip(map(Entry, meanings))
    assert [entry.meaning.clauses for entry in read] == [meaning.clauses for meaning in meanings]
    assert read[0].meaning.dialect is Dialect.GMB
