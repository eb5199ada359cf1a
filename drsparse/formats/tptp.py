"""First-order logic for theorem provers: one `fof` axiom for each meaning."""

from drsparse.formats.entry import Entry
from drsparse.formats.escapes import percent_encoded
from drsparse.formats.lines import one_line
from drsparse.logic.clauses import is_constant
from drsparse.logic.first_order import EQUALS, Atom, Connective, Formula, Quantifier, to_first_order
from drsparse.logic.first_order import losses as losses

_SYMBOLS = {"and": "&", "or": "|", "implies": "=>", "exists": "?", "forall": "!"}


def format_formula(formula: Formula) -> str:
    """Returns a formula in TPTP's FOF syntax, for use as an axiom or as a conjecture."""
    match formula:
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


def _argument(name: str) -> str:
    return _name(name) if is_constant(name) else name.upper()


def _name(text: str, suffix: str = "") -> str:
    """A quoted atom holds printable ASCII alone, and one that starts with `$` is the prover's."""
    return "'" + percent_encoded(text, r"[^ -~]|['\\@$]") + suffix + "'"
