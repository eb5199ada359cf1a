"""First-order logic as text, one formula a line: `∃x1 (cat.n.01(x1) ∧ ¬∃e1 sleep.v.01(e1))`."""

from collections.abc import Iterator

from drsparse.formats.entry import Entry
from drsparse.formats.lines import format_line
from drsparse.formats.term import format_constant, quote
from drsparse.logic.clausal.clauses import is_constant, unquoted
from drsparse.logic.first_order import (
    EQUALS,
    Atom,
    Connective,
    Formula,
    Quantifier,
    comparison,
    number,
    to_first_order,
)
from drsparse.logic.first_order import losses as losses

_SYMBOLS = {"and": "∧", "or": "∨", "implies": "→", "exists": "∃", "forall": "∀"}


def format_formula(formula: Formula) -> str:
    """Returns a formula as text.

    A predicate that holds in another world ends in `@`, and takes that world first.
    """
    return "".join(text for text, _ in pieces(formula))


def pieces(formula: Formula) -> Iterator[tuple[str, Formula | str | None]]:
    """Yields the text bit by bit, each with the atom, connective or bound variable that it is."""
    match formula:
        case Atom():
            yield _format_atom(formula), formula
        case Quantifier(name, variables, body):
            for variable in variables:
                yield from ((_SYMBOLS[name] + variable, variable), (" ", None))
            yield from pieces(body)
        case Connective("not", (operand,)):
            yield "¬", formula
            yield from pieces(operand)
        case Connective(_, ()):
            yield "⊤", None
        case Connective(name, operands):
            for place, operand in enumerate(operands):
                yield (f" {_SYMBOLS[name]} ", formula) if place else ("(", None)
                yield from pieces(operand)
            yield ")", None


def _format_atom(atom: Atom) -> str:
    names = [quote(unquoted(name)) if is_constant(name) else name for name in atom.arguments]
    if atom.predicate == EQUALS:
        return f"({' = '.join(names)})"
    if compared := comparison(atom.predicate):
        first, second = (
            f"{compared[0]}({name})" if number(own) is None else unquoted(own)
            for own, name in zip(atom.arguments, names, strict=True)
        )
        return f"({first} {compared[1]} {second})"
    start = f"@({atom.world}, " if atom.world else "("
    return f"{format_constant(atom.predicate)}{start}{', '.join(names)})"


def format_entry(entry: Entry) -> str:
    return format_line(entry, lambda meaning: format_formula(to_first_order(meaning)))
