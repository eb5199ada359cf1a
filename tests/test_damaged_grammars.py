"""Fuzzes the readers of CCG, ULF, LWFG and entailment: a `DrsparseError` is the only failure.

What a reader accepts goes on through the operations that users call. Set DRSPARSE_TEST_FUZZ to
the number of inputs for a longer run.
"""

import contextlib
import dataclasses
import functools
import io
import itertools
import json
import os
import random
from pathlib import Path

import pytest

from drsparse import lwfg, ulf
from drsparse.ccg import formats, rules, semantics
from drsparse.ccg.categories import generalise, parse_category, pmb_spelling
from drsparse.ccg.composition import interpret
from drsparse.ccg.derivations import join_fragments, with_leaves
from drsparse.ccg.notations import DERIVATION_NOTATIONS
from drsparse.errors import DrsparseError
from drsparse.inference.pairs import read_pairs
from drsparse.logic.wellformed import term_fault
from drsparse.ulf import episodic
from drsparse.ulf.composition import OPERATORS
from drsparse.ulf.mending import mend
from drsparse.ulf.records import read_records
from drsparse.ulf.trees import group, put, walk
from tests.fuzzing import spoilt
from tests.toy_ccg import derivations

ODD = r'| * *h [] "\ud800" -1 1e999 ' + "9" * 5000
CATEGORIES = r"""
    NP N[nom] , conj (S[dcl]\NP)/NP s:dcl\np/pp ((S\NP)\(S\NP))/N S/(S\NP) (n\n)/(s:X/np)
    S[_G1]/S[_G1] conj:app (NP\NP)/(S[to]\NP) S[adj]\NP
    """.split()  # noqa: SIM905
ULFS = """
    ((if.ps (i.pro ((cf be.v) rich.a))) (i.pro ((cf will.aux-s) (perf (pay.v (k (plur tax.n)))))))
    (((cf can.aux-v) you.pro please.adv-s (close.v (the.d door.n))) ?)
    ((sub what.pro ((past do.aux-s) | Tom| not (see.v *h))) ?)
    (she.pro ((past manage.v) (to (quit.v (ka smoke.v)))))
    (|Al| ((past say.v) (that ((every.d (n+preds dog.n (that.rel (pres bark.v)))) (past go.v)))))
    (i.pro ((pres wish.v) (tht ((no.d animal.n) ((past (pasv see.v)) (adv-e (in.p |Oslo|)))))))
    (({you}.pro ((pres give.v) ((|Al| 's) (mother-of.n *s)) (a.d (cat.n or.cc dog.n)))) !)
    (multi-sent (there.pro ((pres be.v) (= (set-of it.pro (ds currency "$5"))))) (pu yes.yn))
    ((rep (he.pro ((past force.v) him.pro *p)) (to go.v)) but.cc (we.pro ((past be.v) glad.a)))
    """.strip().splitlines()
FACTS = [
    ulf.read("((every.d dog.n) ((pres be.v) (= (an.d animal.n))))"),
    ulf.read("(|Al| ((pres be.v) (= (a.d dog.n))))"),
]
ULF_GRAMMAR = (Path(__file__).with_name("stored") / "ulf-1.json").read_text("utf-8")
PAIRS = [
    'A dog ran.\tIt "ran".\tneutral\n\n# Two\nTom left.\tHe left.\n',
    'Pairs\nid,Premise,Hypothesis\n1,"A dog, big, ran.",A dog ran.\n',
    "sentence_A;sentence_B;label\nA cat sat.;A cat sat.;YES\n",
]
clear_errors = functools.partial(contextlib.suppress, DrsparseError)


@contextlib.contextmanager
def no_errors():
    """What drsparse wrote, it must read."""
    try:
        yield
    except DrsparseError as error:
        raise AssertionError(error) from error


def damaged(text, rng):
    return spoilt(text, [text, ODD], rng)


def saved(folder, text):
    (folder / "input").write_text(text, "utf-8")
    return folder / "input"


def categories(rng, folder):
    left = parse_category(damaged(rng.choice(CATEGORIES), rng))
    assert parse_category(str(left)) is left
    parse_category(pmb_spelling(generalise(left)))
    right = parse_category(rng.choice([str(left), *CATEGORIES]))
    for pair in ((left, right), (right, left)):
        for rule, result in rules.combine(*pair).items():
            semantics.binary_meaning(rule, *pair)
            semantics.closure(result)
        with clear_errors():
            semantics.unary_meaning(*pair)
    semantics.closure(left)


def written(records, notation):
    formats.write(records, notation, stream := io.StringIO())
    return stream.getvalue()


@functools.cache
def treebank(notation):
    first, second = (derivations(text)[0] for text in ("bob and alice died .", "every man died"))
    tags = ("from", "0"), ("lemma", "a b"), ("verbnet", "['Agent']")
    second = with_leaves(second, [dataclasses.replace(a, tags=tags) for a in second.leaves()])
    trees = first, None, join_fragments([second, first.leaves()[0]])
    return written([formats.Record(str(n), tree) for n, tree in enumerate(trees)], notation)


def derivation_files(rng, folder):
    readable = ["derivation", "auto", "der-xml", "pmb-ccg"]
    text = treebank(rng.choice(readable))
    records = list(formats.read_string(damaged(text, rng)))
    target = rng.choice(list(DERIVATION_NOTATIONS))
    formats.losses(records, target)
    text = written(records, target)
    if records and target in readable:
        with no_errors():
            assert len(list(formats.read_string(text, target))) == len(records)
    for tree in filter(None, (record.derivation for record in records)):
        assert not any(term_fault(term) for _, term in interpret(tree))


def regrown(rng):
    """Returns a ULF with some subtrees changed, so that its brackets still match."""
    tree = ulf.read(rng.choice(ULFS))
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        path, node = rng.choice(list(walk(tree)))
        _, other = rng.choice(list(walk(ulf.read(rng.choice(ULFS)))))
        other = rng.choice([other, other, rng.choice(list(OPERATORS))])
        items = list(node) if isinstance(node, tuple) else [node]
        at = rng.randrange(len(items) + 1)
        longer, shorter = (*items[:at], other, *items[at:]), items[:at] + items[at + 1 :]
        options = [
            other,
            (node,),
            (other, node),
            longer,
            tuple(shorter or items),
            group(*items[:1]),
        ]
        tree = put(tree, path, rng.choice(options))
    return tree


def ulfs(rng, folder):
    text = ulf.write(regrown(rng))
    text = damaged(text, rng) if rng.random() < 0.3 else text
    if rng.random() < 0.1:
        text = damaged(json.dumps([["1", "Al said it.", text]]), rng)
    for record in read_records(saved(folder, text), lenient=True):
        "".join(map(str, record.faults())).encode()
        if tree := record.ulf:
            assert ulf.read(ulf.write(tree).encode().decode()) == tree
            assert not ulf.check(mend(tree), restore=False)
            ulf.score([tree], [FACTS[0]], strict=False)
            for operation in (expanded, inferred, scoped, learned):
                with clear_errors():
                    for result in operation(tree, folder):
                        assert all(node for _, node in walk(result)), "a list is empty"
                        ulf.to_english(result).encode()


def expanded(tree, folder):
    return tree, ulf.expand(tree), ulf.normalise(tree)


def inferred(tree, folder):
    return [found.ulf for found in ulf.infer(tree, FACTS)]


def scoped(tree, folder):
    for reading in itertools.islice(ulf.readings(tree), 3):
        yield from (formulas := ulf.deindex(reading))
        yield from episodic.chain(formulas, [])


def learned(tree, folder):
    text = ulf.to_english(tree)[:60]
    ulf.GrammarParser.learn([(text, tree)], "pcfg").save(folder / "learned.json")
    with no_errors():
        parser = ulf.load(folder / "learned.json")
    return parser.parse([text[:30]])


def ulf_grammars(rng, folder):
    parser = ulf.load(saved(folder, damaged(ULF_GRAMMAR, rng)))
    for tree in parser.parse(["I managed to swim.", "What did Tom see?", "Old dogs the"]):
        ulf.write(tree).encode()


def survives(grammar, folder):
    lwfg.save(grammar, folder / "again")
    with no_errors():
        assert lwfg.load(folder / "again") == grammar


def lwfg_grammars(rng, folder):
    text = damaged(lwfg.example_file("grammar").read_text("utf-8"), rng)
    survives(grammar := lwfg.load(saved(folder, text)), folder)
    terms = lwfg.Terminology(grammar)
    for line in rng.sample(lwfg.example_file("definitions").read_text("utf-8").splitlines(), 3):
        for text in (line, damaged(line, rng)):
            with clear_errors():
                for reading in lwfg.parse(grammar, text).readings[:1]:
                    lwfg.generate(grammar, rng.choice([reading, damaged(str(reading), rng)]))
                terms.tell(text)
    terms.graph.to_dot()
    terms.ask("What hunts mice?")


def lwfg_sources(rng, folder):
    files = {n: lwfg.example_file(n) for n in ("lexicon", "examples", "sublanguage", "ontology")}
    name = rng.choice(list(files))
    text = files[name].read_text("utf-8")
    if name == "ontology" and rng.random() < 0.5:
        text = json.dumps(vars(lwfg.read_ontology(files[name])))
    files[name] = saved(folder, damaged(text, rng))
    survives(lwfg.learn(**files), folder)


def entailment_pairs(rng, folder):
    text = damaged(rng.choice(PAIRS), rng)
    for pair in read_pairs(str(saved(folder, text))):
        assert 0 < pair.line <= text.count("\n") + 1


SEEDS = {
    categories: 300,
    derivation_files: 200,
    ulfs: 200,
    ulf_grammars: 100,
    lwfg_grammars: 40,
    lwfg_sources: 25,
    entailment_pairs: 200,
}


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
def test_damaged_input_works_or_gets_a_clear_error(target, tmp_path):
    accepted = 0
    for seed in range(int(os.environ.get("DRSPARSE_TEST_FUZZ", SEEDS[target]))):
        with clear_errors():
            target(random.Random(seed), tmp_path)
            accepted += 1
    assert accepted
