"""The closed-class symbols of each release of the PMB, and which dialect a file is in.

The thematic roles are listed here, with the operators and the discourse relations. The tables are
those of the official checkers. A model may also learn roles that they lack: see `with_known_roles`.
"""

import collections
import dataclasses
import re
from collections.abc import Iterable, Sequence

from drsparse.errors import chosen, suggestion
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, Meaning, is_concept, is_sense


def _symbols(kinds: str, names: str) -> dict[str, str]:
    """Gives each of the space-separated `names` the argument kinds `kinds`."""
    return dict.fromkeys(names.split(), kinds)


# The thematic roles of every release, and then those that came with 3.0.0.
_ROLES = """
    Affector Agent Asset Attribute Beneficiary Cause Causer ClockTime Co-Agent Co-Patient Co-Theme
    Colour Content ContentOf Context Creator DayOfMonth DayOfWeek Decade Destination Duration Equal
    Experiencer Extent Finish Frequency Goal Instrument Location MadeOf Manner Material Measure
    MonthOfYear Name Of Order Owner Part PartOf Participant Path Patient Pivot Precondition Product
    Quantity Recipient Result Role Source Start Stimulus Theme Time Title Topic Unit User Value
    YearOfCentury
"""
_LATER_ROLES = "AttributeOf Bearer ColourOf Consumer Degree Instance Operand Player Sub SubOf"
_COMPARISONS = "APX EQU LEQ LES NEQ STI STO SXN SXP SXY SY1 SY2 SZN SZP TAB TIN TPR"
_RELATIONS = "COMMENTARY CONTINUATION CONTRAST ELABORATION EXPLANATION PRECONDITION RESULT"
_CLAUSE_RELATIONS = f"{_RELATIONS} BACKGROUND INSTANCE NARRATION PARALLEL TOPIC"
_LATER_RELATIONS = "ALTERNATION ATTRIBUTION CONDITION CONSEQUENCE NECESSITY NEGATION POSSIBILITY"

# The arguments after the box: `x` a referent, `c` a constant, `t` either, `b` a box that the
# clause's own box contains, `r` a box that it is only related to, and `a` anything.
_NESTING = _symbols("b", "NOT POS NEC") | _symbols("bb", "IMP DIS DUP") | {"PRP": "xb"}
_SHARED = {"REF": "x"} | _NESTING | _symbols("tt", f"{_ROLES} {_COMPARISONS}")
_PMB2 = _SHARED | {"DRS": "b"} | _symbols("rr", _CLAUSE_RELATIONS)
_PMB3 = (
    _SHARED
    | _symbols("tt", _LATER_ROLES)
    | _symbols("r", f"{_CLAUSE_RELATIONS} {_LATER_RELATIONS} PRESUPPOSITION")
    | {"Name": "tc"}
)
_PMB4 = (
    {f"{role}Of": "tt" for role in f"{_ROLES} {_LATER_ROLES}".split()}
    | _PMB3
    | {"Proposition": "xb", "SOURCE": "r"}
)
_SBN = (
    {"REF": "x"}
    | _symbols(
        "xa", f"{_ROLES} {_LATER_ROLES} Affectee FeatureOf InstanceOf Proposition QuantityOf"
    )
    | _symbols("xt", f"{_COMPARISONS} ANA BOT EPR ESU MOR TCT TOP TSU")
    | _symbols("r", f"{_RELATIONS} {_LATER_RELATIONS} CONJUNCTION SOURCE")
)
SIGNATURES = {
    Dialect.PMB2: _PMB2,
    Dialect.PMB3: _PMB3,
    Dialect.PMB4: _PMB4,
    Dialect.PMB5: _SBN,
    Dialect.SBN: _SBN,
}
COMPARISONS = frozenset(symbol for symbol, kinds in _SBN.items() if kinds == "xt")
SBN_BOX_RELATIONS = frozenset(symbol for symbol, kinds in _SBN.items() if kinds == "r")
SBN_INVERSE_ROLES = frozenset(
    {"AttributeOf", "ColourOf", "ContentOf", "InstanceOf", "PartOf", "SubOf"}
)
# The box relations of SBN that are operators of DRT, each with its name in PMB 2.2.0 and the GMB.
UNARY_OPERATORS = {"NEGATION": "NOT", "POSSIBILITY": "POS", "NECESSITY": "NEC"}
SBN_SENSE = r"[nvarx]\.[0-9]+"
CLAUSE_DIALECTS = [dialect.value for dialect in Dialect if dialect is not Dialect.SBN]

_is_gmb_symbol = re.compile(r"(Named|Rel|REL|Card)_.*|Card|Timex").fullmatch


def unknown_roles(meanings: Iterable[Meaning], dialect: Dialect) -> frozenset[str]:
    """Returns the roles in `meanings` that `dialect` lacks. The GMB has no fixed list of them."""
    if dialect is Dialect.GMB:
        return frozenset()
    known = SIGNATURES[dialect]
    return frozenset(
        c.symbol
        for meaning in meanings
        if isinstance(meaning, Clauses)
        for c in meaning.clauses
        if c.symbol not in known and len(c.arguments) == 2 and not is_concept(c)
    )


def with_known_roles(
    meaning: Clauses, dialect: Dialect, roles: frozenset[str] | None = None
) -> Clauses:
    """Puts `Theme` for each of `roles`, so that a user's own roles pass a check.

    By default, `roles` are all those that `dialect` lacks.
    """
    roles = unknown_roles([meaning], dialect) if roles is None else roles
    clauses = (c._replace(symbol="Theme") if c.symbol in roles else c for c in meaning.clauses)
    return dataclasses.replace(meaning, clauses=tuple(clauses))


def unknown_symbol(symbol: str, dialect: Dialect) -> str:
    """Returns the message about a symbol that `dialect` lacks."""
    owner = "SBN" if dialect is Dialect.SBN else f"PMB {dialect}"
    return f"{owner} has no role or operator {symbol!r}" + suggestion(symbol, SIGNATURES[dialect])


def find_dialect(name: str) -> Dialect:
    """Returns the dialect of clauses that has that name, in any case."""
    return Dialect(chosen("dialect", name, CLAUSE_DIALECTS))


def detect_dialect(documents: Iterable[Sequence[Clause]]) -> Dialect:
    """Returns the dialect of a file's clauses.

    It is the GMB's if most meanings have one of its symbols, or its sense number `00`. Otherwise
    it is the oldest release of the PMB that has the fewest of the clauses foreign to it.
    """
    filled = [clauses for clauses in documents if clauses]
    shapes = collections.Counter(
        (symbol, len(arguments))
        for clauses in filled
        for _, symbol, arguments in clauses
        if symbol[0].isupper()
    )
    gmb_symbols = {symbol for symbol, _ in shapes if _is_gmb_symbol(symbol)}
    in_gmb = sum(
        any(s in gmb_symbols or (a and a[0].endswith('.00"') and is_sense(a[0])) for _, s, a in c)
        for c in filled
    )
    if 2 * in_gmb > len(filled):
        return Dialect.GMB

    def foreign(dialect: Dialect) -> int:
        # Later checkers still accept the nesting operators of 2.2.0, but no later corpus has them.
        retired = () if dialect is Dialect.PMB2 else _NESTING.keys() - {"PRP"}
        return sum(
            count
            for (symbol, arity), count in shapes.items()
            if symbol in retired or len(SIGNATURES[dialect].get(symbol, "")) != arity
        )

    return min(Dialect.PMB2, Dialect.PMB3, Dialect.PMB4, Dialect.PMB5, key=foreign)
