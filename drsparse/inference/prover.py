"""Asks Z3 whether formulas can be true together, and which axioms a refutation needs."""

import dataclasses
import threading
from collections.abc import Sequence

import z3

from drsparse.formats.smtlib import format_script
from drsparse.logic.first_order import EQUALS, Atom, Connective, Formula, Quantifier

SHORT_TRY_STEPS = 50_000
_SIZES = (1, 2, 4, 8)  # Of the small models that are tried.
_LARGEST = 2**32 - 1  # Z3's limits are unsigned integers.
# Making a Z3 context takes longer than most proofs, so each thread keeps one.
_thread = threading.local()


@dataclasses.dataclass(frozen=True)
class Prover:
    """Z3 with a limit on each question, both in its own steps and in seconds."""

    steps: int
    seconds: float

    def solver(self, formulas: Sequence[Formula], context: z3.Context | None = None) -> z3.Solver:
        """Returns a solver that holds the formulas and has these limits."""
        # In a new context, the count of steps does not depend on earlier questions.
        solver = z3.SimpleSolver(ctx=context or z3.Context())
        milliseconds = max(round(min(1000 * self.seconds, _LARGEST)), 1)
        # E-matching can loop on an axiom that brings a new individual.
        solver.set(rlimit=min(self.steps, _LARGEST), timeout=milliseconds, ematching=False)
        solver.from_string(format_script(formulas))
        return solver

    def is_satisfiable(self, formulas: Sequence[Formula]) -> bool | None:
        """Tells whether formulas can be true together, or returns `None` if it reaches a limit.

        Z3 may add individuals to a model for ever. So if a short try fails, it tries E-matching,
        which finds deeper proofs, and then looks for a small model, before it spends all its steps.
        """
        _thread.context = getattr(_thread, "context", None) or z3.Context()
        brief = Prover(min(self.steps, SHORT_TRY_STEPS), self.seconds)
        if (answer := brief.solver(formulas, _thread.context).check()) == z3.unknown:
            matching = brief.solver(formulas)
            matching.set(ematching=True)
            answer = matching.check()
        if answer == z3.unknown:
            if any(brief.solver([*formulas, at_most(n)]).check() == z3.sat for n in _SIZES):
                return True
            answer = self.solver(formulas).check()
        return None if answer == z3.unknown else answer == z3.sat

    def needed(self, formulas: Sequence[Formula], axioms: Sequence[Formula]) -> list[int]:
        """Returns the indices of a minimal set of axioms with which `formulas` have no model."""
        kept = dict(enumerate(axioms))
        for size in (64, 8, 1):  # Most are not needed, so whole runs are left out first.
            for run in sorted({at // size for at in kept}):
                rest = {at: axiom for at, axiom in kept.items() if at // size != run}
                if self.is_satisfiable([*formulas, *rest.values()]) is False:
                    kept = rest
        return list(kept)


def at_most(count: int) -> Formula:
    """Returns a formula that says that there are no more individuals than that."""
    names = tuple(f"d{number}" for number in range(count))
    choices = Connective("or", tuple(Atom(EQUALS, ("x", name)) for name in names))
    return Quantifier("exists", names, Quantifier("forall", ("x",), choices))
