import json
import re
import subprocess
import sys

import pytest
import sacrebleu

from drsparse import ulf
from drsparse.ulf.metrics import score_conclusions
from drsparse.ulf.records import read_records

QUIT = "(to (quit.v (ka smoke.v)))"
PAY = "(pay_off.v (your.d debt.n))"
FACTS = [
    "(|France| ((pres be.v) (= (a.d (|NATO| member.n)))))",
    "(| Afghanistan| ((pres be.v) (= (a.d country.n))))",
    "((every.d dog.n) ((pres be.v) (= (an.d animal.n))))",
]


def english(text, facts=()):
    found = ulf.infer(ulf.read(text), map(ulf.read, facts))
    assert not [fault for conclusion in found for fault in ulf.check(conclusion.ulf)]
    return [ulf.to_english(conclusion.ulf) for conclusion in found]


@pytest.mark.parametrize(
    ("text", "conclusions"),
    [
        (f"(she.pro ((past manage.v) {QUIT}))", ["She quit smoking."]),
        (f"(she.pro ((past do.aux-s) not (manage.v {QUIT})))", ["She did not quit smoking."]),
        (f"(she.pro ((past do.aux-s) not (refuse.v {QUIT})))", []),
        (f"(she.pro ((pres may.aux-s) (manage.v {QUIT})))", []),
        (f"(nobody.pro ((past refuse.v) {QUIT}))", []),
        (f"(she.pro ((past be.v) not (able.a {QUIT})))", ["She did not quit smoking."]),
        ("(i.pro ((past prevent.v) |Tom| (from.p-arg (ka go.v))))", ["Tom did not go."]),
        ("(i.pro ((past force.v) him.pro (to go.v)))", ["He went."]),
        (
            "(i.pro ((past fail.v) (to (manage.v (to go.v)))))",
            ["I did not manage to go.", "I did not go."],
        ),
        (
            "(|Oprah| ((pres be.v) (shocked.a (that (|Obama| ((pres get.v) (no.d respect.n)))))))",
            ["Obama gets no respect."],
        ),
        (
            f"((if.ps (i.pro ((cf were.v) rich.a))) (i.pro ((cf will.aux-s) {PAY})))",
            ["I am not rich.", "I will not pay off your debt."],
        ),
        ("(i.pro ((pres wish.v) (tht (i.pro ((past be.v) rich.a)))))", ["I am not rich."]),
        (f"((if.ps (i.pro ((past be.v) rude.a))) (i.pro ((pres will.aux-s) {PAY})))", []),
        (f"((if.ps (i.pro ((pres be.v) rich.a))) (i.pro ((pres will.aux-s) {PAY})))", []),
        ("(i.pro ((pres wish.v) (tht (i.pro ((cf were.v) rich.a)))))", ["I am not rich."]),
        (
            "(((cf perf) he.pro know.v) (he.pro ((cf will.aux-s) not (perf go.v))))",
            ["He did not know.", "He went."],
        ),
        (
            "(((pres could.aux-v) you.pro (close.v (the.d door.n))) ?)",
            ["I want you to close the door.", "I expect that you close the door."],
        ),
        (
            "(((pres can.aux-v) (k (plur fish.n)) swim.v) ?)",
            [
                "I want to know whether fish can swim.",
                "You probably know whether fish can swim.",
                "I expect you to tell me whether fish can swim.",
            ],
        ),
        (
            "((sub when.pq ((pres prog) you.pro (get.v married.a *h))) ?)",
            [
                "I want to know when you are getting married.",
                "You probably know when you are getting married.",
                "I expect you to tell me when you are getting married.",
                "You are getting married at some time.",
            ],
        ),
        (
            "(|John| ((past denounce.v) |Bill| (as.p-arg (a.d charlatan.n))))",
            [
                "John probably believes that Bill is a charlatan.",
                "John asserted that Bill is a charlatan.",
                "John probably wants hearers to believe that Bill is a charlatan.",
            ],
        ),
    ],
)
def test_exactly_these_conclusions_follow(text, conclusions):
    assert english(text) == conclusions


@pytest.mark.parametrize(
    ("text", "conclusions"),
    [
        (
            "((the.d (plur guard.n)) ((past neglect.v) (to (lock.v (the.d gate.n)))))",
            ["The guards did not lock the gate."],
        ),
        (
            "(we.pro ((past do.aux-s) not (hesitate.v (to (ring.v her.pro)))))",
            ["We rang her."],
        ),
        ("(we.pro ((past hesitate.v) (to (ring.v her.pro))))", []),
        ("(they.pro ((past compel.v) us.pro (to swear.v)))", ["We swore."]),
        ("(they.pro ((past do.aux-s) not (compel.v us.pro (to swear.v))))", []),
        ("(|Ida| ((past forget.v) (ka (lock.v it.pro))))", []),
        (
            "(|Ida| ((pres do.aux-s) not (regret.v (that (we.pro (past win.v))))))",
            ["We won."],
        ),
        ("(|Ida| ((pres suspect.v) (that (we.pro (past win.v)))))", []),
        (
            "((if.ps (nobody.pro ((cf perf) call.v))) (she.pro ((cf will.aux-s) (perf sleep.v))))",
            ["Somebody called.", "She did not sleep."],
        ),
        (
            "(((pres will.aux-s) somebody.pro (feed.v (the.d goat.n))) ?)",
            ["I want somebody to feed the goat.", "I expect that somebody feeds the goat."],
        ),
        ("(|Ida| ((past do.aux-s) not (claim.v (that (we.pro (past win.v))))))", []),
    ],
)
def test_the_rules_carry_over_to_other_verbs_subjects_and_polarities(text, conclusions):
    assert english(text) == conclusions


def test_a_relative_clause_keeps_its_word_order():
    car = "(the.d (n+preds car.n (sub that.rel (you.pro ((past buy.v) *h)))))"
    assert english(f"(i.pro ((past manage.v) (to (sell.v {car}))))") == [
        "I sold the car that you bought."
    ]


def test_a_conclusion_changes_as_little_as_it_can():
    [found] = ulf.infer(ulf.read("(i.pro ((pres wish.v) (tht (i.pro ((cf were.v) rich.a)))))"))
    assert (ulf.write(found.ulf), found.rule) == (
        "(i.pro ((pres be.v) not rich.a))",
        "counterfactual",
    )


def test_every_member_includes_france():
    sent = "((past send.v) (k (plur troop.n)) (to.p-arg |Afghanistan|))"
    assert sorted(english(f"((every.d (|NATO| member.n)) {sent})", FACTS)) == [
        "A NATO member sent troops to Afghanistan.",
        "A NATO member sent troops to a country.",
        "Every NATO member sent troops to a country.",
        "France sent troops to Afghanistan.",
        "France sent troops to a country.",
    ]


@pytest.mark.parametrize(
    ("text", "conclusions"),
    [
        ("(i.pro ((past see.v) (a.d dog.n)))", ["I saw an animal."]),
        ("(i.pro ((past do.aux-s) not (see.v (a.d dog.n))))", []),
        ("(i.pro ((past do.aux-s) not (see.v (an.d animal.n))))", ["I did not see a dog."]),
        ("((no.d animal.n) (past go.v))", ["No dog went."]),
        ("((few.d (plur man.n)) ((past see.v) (a.d dog.n)))", []),
        ("((most.d (plur dog.n)) (past go.v))", []),
        ("((if.ps ((a.d dog.n) (pres go.v))) (i.pro (pres go.v)))", []),
        ("(i.pro ((pres doubt.v) (that ((a.d dog.n) (past go.v)))))", []),
    ],
)
def test_polarity_decides_between_a_hyponym_and_a_hypernym(text, conclusions):
    assert english(text, FACTS) == conclusions


def test_the_pilot_inferences_are_mostly_found(corpora):
    rows = map(json.loads, (corpora / "ulf/inference_pilot.jsonl").read_text().splitlines())
    tally = score_conclusions(
        (
            [c.ulf for c in ulf.infer(ulf.read(row["ulf"]), rules=["request", "counterfactual"])],
            map(ulf.read, row["inferences"]),
        )
        for row in rows
    )
    assert tally.precision >= 0.885
    assert tally.recall >= 0.87


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("((the.d boy.n) ((pres want.v) (to go.v)))", "The boy wants to go."),
        ("((k (plur person.n)) ((past (pasv tell.v)) {ref}.pro))", "People were told."),
        ("(it.pro ((pres perf) (prog (pasv eat.v))))", "It has been being eaten."),
        ("((you.pro ((pres give_up.v) (ka run.v))) !)", "Give up running!"),
        ("((sub what.pro ((past do.aux-s) |Tom| (see.v *h))) ?)", "What did Tom see?"),
        ("((you.pro ((pres be.v) quiet.a)) !)", "Be quiet!"),
        ("(((pres can.aux-v) not you.pro go.v) ?)", "Can't you go?"),
        ("((my.d (friend-of.n *s)) ((cf will.aux-s) go.v))", "My friend would go."),
        ("((the.d (top-of.n it.pro)) (past go.v))", "The top of it went."),
        ("((|A| and.cc |B|) ((pres sing.v) and.cc (pres dance.v)))", "A and B sing and dance."),
        ("(there.pro ((pres be.v) (two.d (plur mouse.n))))", "There are two mice."),
        ("(the.d (n+preds (plur dog.n) (that.rel (pres bark.v))))", "The dogs that bark."),
    ],
)
def test_english_inflects_and_drops_what_is_silent(text, sentence):
    assert ulf.to_english(ulf.read(text)) == sentence


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("(she.pro (past lie.v))", "She lied."),
        ("(she.pro ((past lie.v) (adv-a (about.p it.pro))))", "She lied about it."),
        ("(she.pro ((past lie.v) (to.p-arg (the.d (old.a man.n)))))", "She lied to the old man."),
        (
            "(there.pro ((pres be.v) (a.d (n+preds man.n (who.rel (past lie.v))))))",
            "There is a man who lied.",
        ),
        ("(she.pro ((past lie.v) (adv-e (on.p (the.d sofa.n)))))", "She lay on the sofa."),
        ("(she.pro ((pres perf) (lie.v awake.a)))", "She has lain awake."),
        ("(she.pro (past lie_down.v))", "She lay down."),
        ("(here.adv-e (she.pro (past lie.v)))", "Here she lay."),
        ("(she.pro ((pres prog) (lie.v down.adv-a)))", "She is lying down."),
        ("(it.pro ((pres prog) sting.v))", "It is stinging."),
        ("(she.pro (past (pasv wake.v)))", "She was woken."),
        ("(she.pro ((past can.v) (k (plur peach.n))))", "She canned peaches."),
        ("(she.pro ((pres zorbify.v) (k (plur snix.n))))", "She zorbifies snixes."),
        ("(she.pro ((past see.v) (two.d (plur |F-14.N|))))", "She saw two F-14s."),
    ],
)
def test_english_has_the_right_form_of_an_ambiguous_unknown_or_capitalised_word(text, sentence):
    assert ulf.to_english(ulf.read(text)) == sentence


def test_english_is_close_to_the_corpus_s_own_sentences(corpora):
    def words(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    dev = read_records(corpora / "ulf/dev.json")
    ours, theirs = [words(ulf.to_english(r.ulf)) for r in dev], [words(r.sentence) for r in dev]
    assert sacrebleu.corpus_bleu(ours, [theirs], tokenize="none").score >= 85


def test_english_does_not_wait_for_spacy_to_be_imported():
    code = "import sys, drsparse.ulf as u; u.to_english(('past', 'go.v')); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"spacy", "lemminflect"}.isdisjoint(done.stdout.split())


def test_needless_brackets_change_no_conclusion():
    text = "((if.ps (i.pro ((cf be.v) rich.a))) (i.pro ((cf will.aux-s) ({} go.v))))"
    plain, bracketed = (ulf.infer(ulf.read(text.format(each))) for each in ("perf", "(perf)"))
    assert bracketed == plain
    assert [ulf.to_english(found.ulf) for found in plain] == ["I am not rich.", "I did not go."]
