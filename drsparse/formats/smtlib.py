"""First-order logic for SMT solvers: for each meaning, a script that asks if it is consistent."""

from collections.abc import Iterable

from drsparse.formats.entry import Entry
from drsparse.formats.escapes import percent_encoded
from drsparse.formats.lines import one_line
from drsparse.logic.clausal.clauses import is_constant
from drsparse.logic.first_order import (
    EQUALS,
    Atom,
    Connective,
    Formula,
    Quantifier,
    atoms,
    comparison,
    number,
    to_first_order,
)
from drsparse.logic.first_order import losses as losses

_SORT = "Entity"
_SIGNS = {"≤": "<=", "≥": ">="}


def format_formula(formula: Formula) -> str:
    """Returns a formula as an SMT-LIB term."""
    match formula:
        case Atom(predicate, arguments) if compared := comparison(predicate):
            scale, sign = compared
            return f"({_SIGNS.get(sign, sign)} {' '.join(_amount(scale, a) for a in arguments)})"
        case Atom():
            return f"({' '.join(_parts(formula))})"
        case Quantifier(name, variables, body):
            sorted_variables = " ".join(f"({variable} {_SORT})" for variable in variables)
            return f"({name} ({sorted_variables}) {format_formula(body)})"
        case Connective(name, operands):
            joined = " ".join(map(format_formula, operands))
            return f"({'=>' if name == 'implies' else name} {joined})" if operands else "true"


def format_script(formulas: Iterable[Formula]) -> str:
    """Returns a script that declares the symbols of `formulas`, and asks if all can be true."""
    formulas = list(formulas)
    declarations: dict[str, None] = {}
    logic = "UF"
    for atom in dict.fromkeys(atom for formula in formulas for atom in atoms(formula)):
        name, *arguments = _parts(atom)
        constants = list(filter(is_constant, atom.arguments))
        if compared := comparison(atom.predicate):
            logic, constants = "UFLRA", [c for c in constants if number(c) is None]
            declarations[f"(declare-fun {compared[0]} ({_SORT}) Real)"] = None
        elif name != EQUALS:
            sorts = " ".join([_SORT] * len(arguments))
            declarations[f"(declare-fun {name} ({sorts}) Bool)"] = None
        for constant in constants:
            declarations[f"(declare-const {_name(constant)} {_SORT})"] = None
    assertions = (f"(assert {format_formula(formula)})" for formula in formulas)
    start = f"(set-logic {logic})", f"(declare-sort {_SORT} 0)"
    return "\n".join([*start, *declarations, *assertions, "(check-sat)"])


def format_entry(entry: Entry) -> str:
    comment = f"; {one_line(entry.text)}\n" if entry.text else ""
    return comment + format_script([to_first_order(entry.meaning)])


def _parts(atom: Atom) -> list[str]:
    arguments = [_name(name) if is_constant(name) else name for name in atom.arguments]
    if atom.world:
        return [_name(atom.predicate, "@"), atom.world, *arguments]
    return [EQUALS if atom.predicate == EQUALS else _name(atom.predicate), *arguments]


def _amount(scale: str, argument: str) -> str:
    """Writes an argument of a comparison: a number, or the measure of an entity on `scale`."""
    if (value := number(argument)) is None:
        return f"({scale} {_name(argument) if is_constant(argument) else argument})"
    size = f"{abs(value.numerator)}.0"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _name(text: str, suffix: str = "") -> str:
    """Returns `text` as a quoted symbol, with `suffix` after it.

    Punctuation at its start is percent-encoded too, since such names may be the solver's own.
    """
    return "|" + percent_encoded(text, r'[^ -~]|[|\\@]|^[^\w"]') + suffix + "|"
