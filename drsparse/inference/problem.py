"""Puts the questions of one problem to the prover, and gives the verdict."""

import dataclasses
import enum
import functools
from collections.abc import Sequence
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.formats import smtlib
from drsparse.formats.reasoners import tptp
from drsparse.formats.reasoners.fol import format_formula
from drsparse.inference import counter_model, knowledge
from drsparse.inference.doubts import doubts
from drsparse.inference.knowledge import Axiom
from drsparse.inference.options import NOTATIONS, Options
from drsparse.inference.prover import Prover
from drsparse.inference.translation.translate import Translation
from drsparse.logic.first_order import Formula, all_of, negated
from drsparse.parsers.parser import Parse

TIMED_OUT = "the prover reached its limit"
INCONSISTENT = "the premise contradicts itself or the axioms"
ABSURD = "the hypothesis contradicts itself or the axioms"
_UNWRITTEN = "a counter-model exists, but was not written out within the limits"


class Label(enum.StrEnum):
    """The answer to a problem. `UNKNOWN` means that it was not decided, unlike `NEUTRAL`."""

    ENTAILMENT = "entailment"
    CONTRADICTION = "contradiction"
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The answer to a problem, with its grounds. Those are worked out when first asked for.

    Attributes:
        reason: Why the label is `unknown`, if it is.
        antecedents: The words of each anaphor in the texts, and of what it was taken to stand for.
        premises: The formula of each premise, with constants for the things that it introduces.
    """

    label: Label
    reason: str | None = None
    antecedents: tuple[tuple[str, str], ...] = ()
    premises: tuple[Formula, ...] = dataclasses.field(default=(), repr=False)
    hypothesis: Formula | None = dataclasses.field(default=None, repr=False)
    _known: Sequence[Axiom] = dataclasses.field(default=(), repr=False)
    _prover: Prover = dataclasses.field(default=Prover(Options.steps, Options.seconds), repr=False)

    @functools.cached_property
    def axioms(self) -> tuple[Axiom, ...]:
        """The axioms that the proof of an entailment or a contradiction cannot do without."""
        if self.label not in (Label.ENTAILMENT, Label.CONTRADICTION):
            return ()
        needed = self._prover.needed([*self.premises, self._denial()], self._axiom_formulas())
        return tuple(self._known[at] for at in needed)

    @functools.cached_property
    def counter_model(self) -> counter_model.CounterModel | None:
        """For `neutral`, a situation where the premises hold and the hypothesis does not."""
        is_neutral = self.label is Label.NEUTRAL
        return counter_model.find(self._question(), self._prover) if is_neutral else None

    def _axiom_formulas(self) -> list[Formula]:
        return [axiom.formula for axiom in self._known]

    def _assumptions(self) -> list[Formula]:
        return [*self._axiom_formulas(), *self.premises]

    def _denial(self) -> Formula:
        """Returns what a proof refutes: the negated hypothesis, or for a contradiction itself."""
        claim = self.hypothesis or all_of([])
        return claim if self.label is Label.CONTRADICTION else negated(claim)

    def _question(self) -> list[Formula]:
        """Returns the formulas that have no model if the label can be proved."""
        return [*self._assumptions(), self._denial()]

    def to_dict(self) -> dict[str, Any]:
        """Returns the answer and its grounds as values for JSON."""
        axioms = [{"formula": format_formula(a.formula), "reason": a.reason} for a in self.axioms]
        return {
            "label": self.label.value,
            "reason": self.reason,
            "premises": list(map(format_formula, self.premises)),
            "hypothesis": self.hypothesis and format_formula(self.hypothesis),
            "axioms": axioms,
            "antecedents": [{"anaphor": one, "antecedent": it} for one, it in self.antecedents],
            "counter_model": self.counter_model and self.counter_model.to_dict(),
        }

    def to(self, notation: str) -> str:
        """Returns the problem that was put to Z3, with all its axioms, in `tptp` or `smtlib`.

        For a contradiction, the goal is the negated hypothesis. Otherwise it is the hypothesis.
        """
        if notation not in NOTATIONS:
            raise DrsparseError(f"the notation is {notation!r}; choose from {', '.join(NOTATIONS)}")
        if not self.hypothesis:
            raise DrsparseError(f"there is no problem to write, since {self.reason}")
        if notation == "smtlib":
            return smtlib.format_script(self._question())
        goal = negated(self.hypothesis) if self.label is Label.CONTRADICTION else self.hypothesis
        return tptp.format_problem(self._assumptions(), goal)

    def __str__(self) -> str:
        heading = self.reason or ("axioms used:" if self.axioms else "no axioms used")
        if self.label is Label.NEUTRAL:
            heading = "counter-model:" if self.counter_model else _UNWRITTEN
        grounds = self.axioms or str(self.counter_model or "").splitlines()
        lines = [self.label, heading, *(f"  {line}" for line in grounds)]
        assumed = dict.fromkeys(self.antecedents)
        lines += (f"assuming that {one!r} is {other!r}" for one, other in assumed)
        return "\n".join(lines)


def decide(premises: Sequence[Parse], hypothesis: Parse, options: Options) -> Verdict:
    """Returns the verdict on parsed texts: translates them, gathers axioms, and asks the prover."""
    # Whatever a premise means, it follows from itself.
    repeated = [p for p in premises if p == hypothesis and p.text.strip() and not p.fault]
    for parse in () if repeated else (*premises, hypothesis):
        for reason in doubts(parse, options.confidence):
            return Verdict(Label.UNKNOWN, reason)
    given = [Translation(parse, f"p{n}") for n, parse in enumerate(repeated[:1] or premises, 1)]
    claim = Translation(hypothesis, "h")
    # Z3 sees at once that a formula denies its own negation, but not if only one has constants.
    facts = tuple(p.formula if p.formula == claim.formula else p.witnessed for p in given)
    links = tuple(link for text in (*given, claim) for link in text.antecedents)
    axioms = knowledge.gather([*given, claim], options.wordnet)
    axioms += dict.fromkeys(knowledge.presuppositions(given, claim, options.wordnet))

    prover = Prover(options.steps, options.seconds)
    proof = Verdict(Label.ENTAILMENT, None, links, facts, claim.formula, axioms, prover)
    unknown = functools.partial(dataclasses.replace, proof, label=Label.UNKNOWN)
    if (can_fail := prover.is_satisfiable(proof._question())) is False:
        # Inconsistent premises prove anything, which matters unless they say it outright.
        if is_consistent := claim.formula in facts or prover.is_satisfiable(proof._assumptions()):
            return proof
        return unknown(reason=TIMED_OUT if is_consistent is None else INCONSISTENT)
    axioms = [*axioms, *knowledge.same_scene(given, claim, options)]
    refutation = Verdict(Label.CONTRADICTION, None, links, facts, claim.witnessed, axioms, prover)
    if not can_fail or (can_hold := prover.is_satisfiable(refutation._question())) is None:
        return unknown(reason=TIMED_OUT)
    if can_hold:
        return dataclasses.replace(proof, label=Label.NEUTRAL)
    alone = dataclasses.replace(refutation, premises=())._question()
    return unknown(reason=ABSURD) if prover.is_satisfiable(alone) is False else refutation
