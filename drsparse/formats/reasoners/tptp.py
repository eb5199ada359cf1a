"""First-order logic for theorem provers: one `fof` axiom for each meaning."""

from collections.abc import Sequence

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

_SYMBOLS = {"and": "&", "or": "|", "implies": "=>", "exists": "?", "forall": "!"}
_SIGNS = {"<": "$less", "≤": "$lesseq", "≥": "$greatereq", ">": "$greater"}


def format_formula(formula: Formula) -> str:
    """Returns a formula in TPTP's FOF syntax, for use as an axiom or as a conjecture."""
    match formula:
        case Atom(predicate, arguments) if compared := comparison(predicate):
            return f"{_SIGNS[compared[1]]}({', '.join(_amount(compared[0], a) for a in arguments)})"
        case Atom(predicate, arguments, world):
            names = list(map(_argument, (world, *arguments) if world else arguments))
            if predicate == EQUALS:
                return f"({' = '.join(names)})"
            return f"{_name(predicate, '@' if world else '')}({', '.join(names)})"
        case Quantifier(name, variables, body):
            return f"{_SYMBOLS[name]} [{', '.join(variables).upper()}] : {format_formula(body)}"
        case Connective("not", (operand,)):
            return f"~ {format_formula(operand)}"
        case Connective(name, operands):
            joined = f" {_SYMBOLS[name]} ".join(map(format_formula, operands))
            return f"({joined})" if operands else "$true"


def format_entry(entry: Entry) -> str:
    formula = format_formula(to_first_order(entry.meaning))
    comment = f"% {one_line(entry.text)}\n" if entry.text else ""
    return f"{comment}fof({_name(entry.id or 'meaning')}, axiom, {formula})."


def format_problem(axioms: Sequence[Formula], conjecture: Formula) -> str:
    """Returns a whole problem. It is in TFF if it compares numbers, and else in FOF."""
    used = (comparison(a.predicate) for each in (*axioms, conjecture) for a in atoms(each))
    scales = dict.fromkeys(compared[0] for compared in used if compared)
    form = "tff" if scales else "fof"
    lines = [f"tff({scale}_type, type, {scale}: $i > $rat)." for scale in scales]
    lines += (f"{form}(a{n}, axiom, {format_formula(a)})." for n, a in enumerate(axioms, 1))
    return "\n".join([*lines, f"{form}(goal, conjecture, {format_formula(conjecture)})."])


def _amount(scale: str, name: str) -> str:
    """Writes an argument of a comparison: a number, or the measure of an entity on `scale`."""
    if (value := number(name)) is None:
        return f"{scale}({_argument(name)})"
    return f"{value.numerator}/{value.denominator}"


def _argument(name: str) -> str:
    return _name(name) if is_constant(name) else name.upper()


def _name(text: str, suffix: str = "") -> str:
    """Returns `text` as a quoted atom, with `suffix` after it.

    An atom holds only printable ASCII, and names that start with `$` are reserved, so the rest is
    percent-encoded.
    """
    return "'" + percent_encoded(text, r"[^ -~]|['\\@$]") + suffix + "'"
