import io
import random

import pytest
import z3
from nltk.sem import drt, logic

from drsparse import formats
from drsparse.formats import Entry, smtlib
from drsparse.formats.reasoners.nltk_drt import parse_nltk
from drsparse.logic.classical import to_classical
from drsparse.logic.first_order import Connective, to_first_order
from drsparse.logic.referents.variables import free_variables
from tests.gold import meaning, pmb_sample
from tests.strategies import AWKWARD

ENTITY = z3.DeclareSort("Entity")


def check(*formulas):
    solver = z3.Solver()
    solver.set(timeout=20_000, ematching=False)  # E-matching can loop, even on a tautology.
    solver.add(*formulas)
    return str(solver.check())


def entails(premise, hypothesis):
    first, second = (to_first_order(meaning(text)) for text in (premise, hypothesis))
    script = smtlib.format_script([first, Connective("not", (second,))])
    return {"unsat": True, "sat": False}[check(*z3.parse_smt2_string(script))]


def as_z3(formula):
    """Turns a formula of NLTK's into one of Z3's, with the names that we give predicates."""
    match formula:
        case logic.AbstractVariableExpression():
            return z3.Const(str(formula), ENTITY)
        case logic.ApplicationExpression(pred=name, args=arguments):
            name = f"{name}.x.00" if len(arguments) == 1 else f"Rel_{name}"
            predicate = z3.Function(name, *[ENTITY] * len(arguments), z3.BoolSort())
            return predicate(*map(as_z3, arguments))
        case logic.NegatedExpression():
            return z3.Not(as_z3(formula.term))
        case logic.QuantifiedExpression():
            quantifier = z3.ForAll if isinstance(formula, logic.AllExpression) else z3.Exists
            return quantifier([z3.Const(str(formula.variable), ENTITY)], as_z3(formula.term))
    connectives = {"&": z3.And, "|": z3.Or, "->": z3.Implies, "=": lambda a, b: a == b}
    return connectives[formula.getOp()](as_z3(formula.first), as_z3(formula.second))


def random_drs(generator, scope, depth):
    """Returns a DRS in NLTK's notation, and what is accessible inside it."""
    names = [f"x{len(scope) + n}" for n in range(generator.randint(not scope, 2))]
    scope = scope + names

    def condition():
        x, y = generator.choice(scope), generator.choice(scope)
        if not depth or generator.random() < 0.4:
            return generator.choice([f"dog({x})", f"cat({x})", f"see({x},{y})", f"({x} = {y})"])
        first, inner = random_drs(generator, scope, depth - 1)
        operator = generator.choice(["-", "|", "->"])
        second, _ = random_drs(generator, inner if operator == "->" else scope, depth - 1)
        return f"-{first}" if operator == "-" else f"({first} {operator} {second})"

    conditions = [condition() for _ in range(generator.randint(1, 2))]
    return f"([{','.join(names)}],[{', '.join(conditions)}])", scope


def test_z3_proves_our_translation_equivalent_to_nltks():
    generator = random.Random(0)
    for _ in range(60):
        text, _ = random_drs(generator, [], 2)
        [ours] = z3.parse_smt2_string(Entry(parse_nltk(text)).to("smtlib"))
        theirs = as_z3(drt.DrtExpression.fromstring(text).fol())
        assert check(ours, z3.Not(theirs)) == check(theirs, z3.Not(ours)) == "unsat", text


TOM = 'male.n.02 Name "Tom"'
ALL_CATS_PURR = "NEGATION <1 cat.n.01 NEGATION <1 purr.v.01 Agent -1"
PURRS = "purr.v.01 Agent -1"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        (f"cat.n.01 {PURRS}", "cat.n.01", True),
        (ALL_CATS_PURR, "cat.n.01", False),
        (f"{ALL_CATS_PURR} CONTINUATION <3 cat.n.01", "purr.v.01", True),
        (f"CONDITION <1 cat.n.01 CONSEQUENCE <1 {PURRS}", ALL_CATS_PURR, True),
        (f"cat.n.01 CONSEQUENCE <1 {PURRS}", ALL_CATS_PURR, True),
        ("purr.v.01 Agent +1 PRECONDITION <1 cat.n.01", "purr.v.01", False),
        (
            "NEGATION <1 NEGATION <1 purr.v.01 Agent +1 CONJUNCTION <2 cat.n.01",
            ALL_CATS_PURR,
            True,
        ),
        ("ALTERNATION <1 cat.n.01 ALTERNATION <2 dog.n.01", "cat.n.01", False),
        ("ALTERNATION <1 cat.n.01 ALTERNATION <2 dog.n.01 NEGATION <3 dog.n.01", "cat.n.01", True),
        ("POSSIBILITY <1 cat.n.01", "cat.n.01", False),
        ("NECESSITY <1 cat.n.01", "NEGATION <1 POSSIBILITY <1 NEGATION <1 cat.n.01", True),
        ("say.v.01 Proposition >1 CONTINUATION <0 cat.n.01", "cat.n.01", False),
        ("say.v.01 Proposition >1 CONTINUATION <0 cat.n.01", "say.v.01", True),
        (f"NEGATION <1 {TOM} {PURRS} CONTRAST <2 bark.v.01 Agent -2", TOM, True),
        (f"{TOM} male.n.02 ANA -1 {PURRS}", f"{TOM} {PURRS}", True),
        ("time.n.08 TSU now", 'b1 REF t1 | b1 TPR "now" t1', True),
        (
            "drs([], [not(alfa(def, drs([x1], [pred(x1, cat, n.01)]), drs([e1], [])))])",
            "cat.n.01",
            True,
        ),
    ],
)
def test_entailment(premise, hypothesis, expected):
    assert entails(premise, hypothesis) == expected


def test_z3_reads_real_meanings_and_they_have_no_free_variable(corpora, gmb_terms):
    sample = [
        entry.meaning for name in ("2.2.0", "5.1.0", "long") for entry in pmb_sample(corpora, name)
    ]
    for each in sample + gmb_terms["sentences"][::80] + gmb_terms["documents"][::200]:
        assert not free_variables(to_classical(each))
        assert len(z3.parse_smt2_string(Entry(each).to("smtlib"))) == 1


def test_no_two_words_become_one_symbol():
    words = [*AWKWARD, "|", "%7C", "\\", "a@", "é", "%C3%A9", "and", ".5"]
    quoted = ['"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"' for word in words]
    conditions = ", ".join(f"pred(x1, {word}, n.01), named(x1, {word}, per)" for word in quoted)
    entry = Entry(meaning(f"drs([x1], [{conditions}])"))
    [formula] = z3.parse_smt2_string(entry.to("smtlib"))
    assert len({str(atom) for atom in formula.body().children()}) == 2 * len(words)
    assert entry.to("tptp").isascii()
    assert len(set(entry.to("tptp").split("'")[3::2])) == 2 * len(words) + 1


def test_the_three_notations_of_a_formula():
    entry = Entry(meaning(f"{TOM} POSSIBILITY <1 NEGATION <1 {PURRS}"))
    assert entry.to("fol") == (
        '∃x1 (male.n.02(x1) ∧ Name(x1, "Tom") ∧ '
        "∃w1 (accessible(w1) ∧ ¬∃e1 (purr.v.01@(w1, e1) ∧ Agent@(w1, e1, x1))))"
    )
    assert entry.to("tptp") == (
        "fof('meaning', axiom, ? [X1] : ('male.n.02'(X1) & 'Name'(X1, '\"Tom\"') & "
        "? [W1] : ('accessible'(W1) & ~ ? [E1] : ('purr.v.01@'(W1, E1) & 'Agent@'(W1, E1, X1)))))."
    )
    assert "(declare-fun |Agent@| (Entity Entity Entity) Bool)" in entry.to("smtlib")


def test_a_file_of_smtlib_gives_a_verdict_for_each_meaning():
    stream = io.StringIO()
    texts = ["cat.n.01", "cat.n.01 NEGATION <1 cat.n.01", "cat.n.01"]
    formats.write([Entry(meaning(text), text="a\n(exit)") for text in texts], "smtlib", stream)
    context = z3.Context()
    assert z3.Z3_eval_smtlib2_string(context.ref(), stream.getvalue()) == "sat\nunsat\nsat\n"
