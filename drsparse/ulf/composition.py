"""The semantic classes of ULF: that of each atom, and how those of a list compose."""

import functools
import re

from drsparse.ulf.trees import TENSES, parts

# Each class, with what messages call it. Those after `St` are operators.
NAMES = {
    "T": "an individual",
    "N": "a nominal predicate",
    "A": "an adjectival predicate",
    "P": "a prepositional predicate",
    "V": "a verbal predicate",
    "Vt": "a tensed verbal predicate",
    "DET": "a determiner",
    "AUX": "an auxiliary",
    "AUXt": "a tensed auxiliary",
    "ARG": "a marked argument",
    "MN": "a noun modifier",
    "MA": "an adjective modifier",
    "MV": "a verb modifier",
    "F": "a sentence operator",
    "S": "an untensed sentence",
    "St": "a tensed sentence",
    "PREP": "a preposition",
    "PARG": "an argument marker",
    "PS": "a subordinator",
    "CC": "a coordinator",
    "TENSE": "a tense",
    "STRING": "a string",
}
_SUFFIXES = {
    "T": "pro rel sk",
    "N": "n",
    "A": "a",
    "V": "v",
    "DET": "d",
    "AUX": "aux-s aux-v",
    "MN": "mod-n",
    "MA": "mod-a",
    "MV": "adv-a pq",
    "F": "adv-s adv-e adv-f x yn gr",
    "St": "sent",
    "PREP": "p",
    "PARG": "p-arg",
    "PS": "ps",
    "CC": "cc",
}
_OPERATORS = {
    "T": "*s *ref *qt",
    "AUX": "perf prog",
    "F": "not ? ! .?",
    "TENSE": "pres past cf",
    "PASV": "pasv",
    "PLUR": "plur",
    "K": "k",
    "KA": "to ka",
    "KE": "ke",
    "THAT": "that tht whether ans-to",
    "SETOF": "set-of",
    "QUOTE": '|"|',
    "QUAN": "nquan fquan",
    "POSS": "'s",
    "PREP": "=",
    "MODN": "mod-n",
    "MODA": "mod-a",
    "ADVA": "adv-a",
    "ADVS": "adv-s adv-e adv-f",
    "ASIDE": "voc qt-attr |(|",
    "UNASIDE": "|)|",
    "NPREDS": "n+preds",
    "NPOST": "n+post",
    "NPPREDS": "np+preds",
    "PU": "pu multi-sent",
}
SUFFIXES, OPERATORS = (
    {name: kind for kind, names in table.items() for name in names.split()}
    for table in (_SUFFIXES, _OPERATORS)
)
PREDICATES = ("N", "A", "P", "V")
COPULA = "BEt"  # A tensed `be.v`: a Vt that may come before its subject.
COPULAS = {(tense, verb) for tense in TENSES for verb in ("be.v", "were.v")}
is_number = re.compile(r"[-+]?\d+([.,/]\d+)*").fullmatch

# Each row has a regular expression over the classes of a list's children, and the list's class.
# The first row that fits is taken, and `1` stands for the class that its first group matched.
# Sentence operators are ignored.
_ROWS = """
    TENSE V                                 > Vt
    TENSE AUX                               > AUXt
    PASV V                                  > V
    PLUR N                                  > N
    K N | KA V | KE S | THAT St             > T
    DET (?:N|P) | SETOF T+                  > T
    QUAN (?:A|P) | T POSS                   > DET
    PREP T                                  > P
    PARG (?:T|PRED)                         > ARG
    MODN (?:T|DET|PRED)                     > MN
    MODA PRED                               > MA
    ADVA PRED                               > MV
    ADVS PRED | PS SENT                     > F
    NPREDS N (?:PRED|SENT)+                 > N
    NPOST N (?:PRED|SENT|T|ARG|MV)+         > N
    NPPREDS T (?:PRED|SENT)+                > T
    MN N | N MN                             > N
    MA (A|P|MV|MA|DET|PREP|PS)              > 1
    (A|P|MV) MA                             > 1
    (N|A) (?:T|ARG|MA)+                     > 1
"""
# For these rows, verb modifiers are ignored as well.
_VERB_ROWS = """
    (V|Vt|A|P|S|St)                         > 1
    AUX V | V (?:T|ARG|PRED)+               > V
    AUXt V | Vt (?:T|ARG|PRED)+             > Vt
    T V                                     > S
    T Vt | AUXt T V | SENT SENT+            > St
"""
_GROUPS = {"PRED": "(?:N|A|P|V)", "SENT": "(?:S|St)"}


def _compiled(rows: str) -> list[tuple[re.Pattern[str], str]]:
    """Returns each row's pattern, which matches classes written as `<T><Vt>`, and its result."""

    def item(found: re.Match[str]) -> str:
        return f"(?:<{_GROUPS.get(found[0], found[0])}>)"

    pairs = (row.split(">") for row in rows.strip().splitlines())
    return [
        (re.compile(re.sub(r"\w+", item, pattern), re.VERBOSE), result.strip())
        for pattern, result in pairs
    ]


_GENERAL, _VERBAL = _compiled(_ROWS), _compiled(_VERB_ROWS)


def atom_class(atom: str) -> str | None:
    """Returns the class of an atom, if it has one."""
    if atom in OPERATORS:
        return OPERATORS[atom]
    if atom[0] == '"':
        return "STRING"
    _, tag, barred = parts(atom)
    return SUFFIXES.get(tag) if tag else "T" if barred or is_number(atom) else None


@functools.lru_cache(maxsize=1 << 14)
def compose(classes: tuple[str, ...]) -> str | None:
    """Returns the class of a list whose children have these classes, if they compose.

    >>> compose(("T", "F", "Vt")), compose(("DET", "N")), compose(("N", "Vt"))
    ('St', 'T', None)
    """
    if closed := {"ASIDE": "F", "PU": "St"}.get(classes[0]):
        return closed if len(classes) > 1 else None
    if len(classes) > 2 and classes[0] == classes[-1] == "QUOTE":
        return "T"
    core = ["Vt" if kind == COPULA else kind for kind in classes if kind != "F"]
    if len(core) <= 1 or core == ["CC"]:
        return core[0] if core and (core != ["CC"] or len(classes) == 1) else "F"
    if "CC" in core:
        return _coordinated([kind for kind in core if kind != "CC"])
    if result := _first_row(_GENERAL, core):
        return result
    if _is_inverted(classes):
        return "St"
    core = [kind for kind in core if kind != "MV"]
    return _first_row(_VERBAL, core) if core else "MV"


def _is_inverted(classes: tuple[str, ...]) -> bool:
    """Tells whether classes are those of a copula, its subject, and its complements."""
    core = [kind for kind in classes if kind != "F"]
    rest = set(core[2:]) <= {"T", "ARG", "MV", *PREDICATES}
    return core[:2] == [COPULA, "T"] and len(core) > 2 and rest


def _coordinated(kinds: list[str]) -> str | None:
    """Returns the class of a coordination whose conjuncts have these classes, if it has one."""
    distinct = set(kinds)
    if len(distinct) == 1 or (distinct and distinct <= set(PREDICATES)):
        return kinds[0]
    return "St" if distinct == {"S", "St"} else None


def _first_row(rows: list[tuple[re.Pattern[str], str]], classes: list[str]) -> str | None:
    text = "".join(f"<{kind}>" for kind in classes)
    for pattern, result in rows:
        if found := pattern.fullmatch(text):
            return found[1][1:-1] if result == "1" else result
    return None
