"""Templates: terms whose constants are numbered slots, or blanks."""

import dataclasses
from collections.abc import Collection, Sequence

from drsparse.errors import DrsparseError
from drsparse.logic.syntax.grammar import ConstantClass
from drsparse.logic.terms import Term
from drsparse.logic.tokens import from_tokens, to_tokens
from drsparse.logic.typer import type_tokens

BLANK = "[MASK]"


@dataclasses.dataclass(frozen=True, slots=True)
class Template:
    """The tokens of a term, with `None` for each slot, so that no constant can pass for one."""

    tokens: tuple[str | None, ...]

    @property
    def slots(self) -> int:
        return self.tokens.count(None)

    def fill(self, constants: Sequence[str]) -> Term:
        """Returns the term that has `constants` in the slots, from left to right."""
        if len(constants) != self.slots:
            raise DrsparseError(f"the template takes {self.slots} constants, not {len(constants)}")
        fillers = iter(constants)
        return from_tokens(next(fillers) if token is None else token for token in self.tokens)

    def numbered(self) -> Term:
        """Returns the template as a term to show, with `$1`, `$2` and so on in its slots."""
        return self.fill([f"${number + 1}" for number in range(self.slots)])


def templatise(
    term: Term,
    classes: Collection[ConstantClass] | None = None,
    *,
    only: Collection[str] | None = None,
) -> tuple[Template, tuple[str, ...]]:
    """Returns a template of `term`, and the constants that fill it to give `term` back.

    Every constant becomes a slot, unless `classes` or the spellings in `only` narrow the choice.
    """
    tokens = to_tokens(term)
    chosen = [
        kind is not None and (classes is None or kind in classes) and (only is None or text in only)
        for text, kind in zip(tokens, type_tokens(tokens).classes, strict=True)
    ]
    pairs = list(zip(tokens, chosen, strict=True))
    template = Template(tuple(None if slot else text for text, slot in pairs))
    return template, tuple(text for text, slot in pairs if slot)


def mask(
    term: Term,
    classes: Collection[ConstantClass] | None = None,
    *,
    only: Collection[str] | None = None,
) -> tuple[Term, tuple[str, ...]]:
    """Returns `term` with `BLANK` for each constant that `templatise` picks, and the constants."""
    template, constants = templatise(term, classes, only=only)
    return template.fill([BLANK] * template.slots), constants
