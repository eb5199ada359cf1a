import dataclasses
import random
import re
import tarfile

import pytest
from lxml import etree

from benchmarks.ccg import without_sorts
from drsparse.ccg.categories import parse_category
from drsparse.ccg.composition import compose, interpret
from drsparse.ccg.derivations import Derivation
from drsparse.ccg.formats import gmb
from drsparse.ccg.lexicon import Lexicon, abstract
from drsparse.ccg.search import ChartParser
from drsparse.formats.boxer.gmb_xml import parse_xml, read_term
from drsparse.formats.term import format_term, parse_term
from drsparse.logic.discourse import resolve_discourse
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from tests.toy_ccg import LEAVES, derivations, tagging


def test_every_man_died():
    [tree] = derivations("every man died")
    assert format_term(resolve_discourse([compose(tree)])) == (
        "drs([], [imp(drs([x1], [pred(x1, man, n.00)]), "
        "drs([e1], [pred(e1, die, v.00), role(e1, x1, agent)]))])"
    )


def test_each_conjunct_gets_an_event_of_its_own():
    text = format_term(compose(derivations("alice and bob died")[0]))
    assert "role(e1, x1, agent)" in text
    assert "role(e2, x2, agent)" in text


def test_substitution_gives_both_inputs_the_same_argument():
    def leaf(category, term):
        return Derivation("lex", parse_category(category), (), "w", (), parse_term(term))

    left = leaf("X/Y/Z", "lam(v1, lam(v2, merge(drs([], [pred(v1, a, n.00)]), v2)))")
    right = leaf("Y/Z", "lam(v1, drs([], [pred(v1, b, n.00)]))")
    term = compose(Derivation("fs", parse_category("X/Z"), (left, right)))
    assert format_term(term) == "lam(v1, drs([], [pred(v1, a, n.00), pred(v1, b, n.00)]))"


@pytest.mark.parametrize("seed", range(40))
def test_a_jumble_of_words_has_a_well_formed_meaning_with_all_its_names(seed):
    words = random.Random(seed).choices(list(LEAVES), k=1 + seed % 12)
    [tree] = ChartParser().parse(tagging(" ".join(words)))
    [(kept, term)] = interpret(tree)
    assert term_fault(term) is None
    assert [leaf.word for leaf in kept.leaves()] == words
    assert {"alice", "bob", "man", "chases"}.intersection(words) <= set(to_tokens(term))


def test_a_node_with_an_ill_typed_term_falls_into_fragments():
    [tree] = derivations("every man died")
    subject, verb = tree.children
    wrong = dataclasses.replace(verb, term=parse_term("lam(v1, drs([], [pred(v1, die, v.00)]))"))
    [(kept, term)] = interpret(dataclasses.replace(tree, children=(subject, wrong)))
    assert (kept.rule, kept.children[0], term_fault(term)) == ("frag", subject, None)


@pytest.mark.parametrize(
    ("seen", "condition", "word", "expected"),
    [
        ("cats cat", "pred(v1, cat, n.00)", "Geese", "pred(v1, goose, n.00)"),
        ("Paris pari", "named(v1, paris, loc)", "Athens", "named(v1, athens, loc)"),
        ("two two", "card(v1, 2, eq)", "forty-five", "card(v1, 45, eq)"),
        ("two two", "card(v1, 2, eq)", "8,500", "card(v1, 8500, eq)"),
        ("May may", "timex(v1, date(XXXX, 05, XX))", "Sept.", "timex(v1, date(XXXX, 09, XX))"),
        ("May may", "timex(v1, date(XXXX, 05, XX))", "cheese", "timex(v1, date(XXXX, XX, XX))"),
        ("he he", "pred(v1, male, a.00)", "him", "pred(v1, male, a.00)"),
    ],
)
def test_an_item_takes_its_constants_from_a_new_word(seen, condition, word, expected):
    form, lemma = seen.split()
    term = parse_term(f"lam(v1, drs([], [{condition}]))")
    leaf = Derivation("lex", parse_category("N"), (), form, (("lemma", lemma),), term)
    lexicon = Lexicon.learn([leaf])
    assert lexicon.realise(lexicon.index(leaf), abstract(leaf)[1]) == term
    assert format_term(lexicon.leaf(0, word).term) == f"lam(v1, drs([], [{expected}]))"


def test_gold_words_compose_to_every_stored_sentence_of_the_gmb(corpora, gmb_terms, monkeypatch):
    known, found = {}, []

    def read_if_of_a_word(element):
        """Hides the terms of the rules. Most words' terms recur, and are read only once."""
        if element.getparent().getparent().tag != "lex":
            return None
        key = re.sub(rb"(?s)<indexlist>.*?</indexlist>|\n *", b"", etree.tostring(element))
        if key not in known:
            known[key] = read_term(element)
        return known[key]

    monkeypatch.setattr(gmb, "read_term", read_if_of_a_word)
    with tarfile.open(corpora / "gmb/gmb-1.0.0.tar.xz", "r|xz") as archive:
        for member in (member for member in archive if member.name.endswith("en.der.xml")):
            holders = parse_xml(archive.extractfile(member).read()).iterfind("der")
            found += map(compose, filter(None, map(gmb.read_derivation, holders)))
    pairs = zip(found, gmb_terms["sentences"], strict=True)
    same = [without_sorts(ours) == without_sorts(stored) for ours, stored in pairs]
    assert (len(same), sum(same)) == (4236, 4236)
