"""The grammar of λ-DRSs, with the scope rule of Discourse Representation Theory.

A variable is accessible from its declaration rightwards, up to the end of the nearest slot that
seals it. So `merge`, `alfa` and discourse segments pass their referents on, an antecedent passes
its own to the consequent, and every other operator keeps them inside. Every term of GMB 1.0.0
obeys this rule.
"""

from drsparse.logic.syntax.grammar import (
    Category,
    ConstantClass,
    Declare,
    Grammar,
    Nested,
    Production,
    Repeated,
    Type,
    Use,
)

LAMBDA_SORT = "v"
REFERENT_SORTS = "xetps"  # Entity, event, time, proposition, state.
LABEL_SORT = "k"

_WORD = r"\S+"
FREE_FORM = ConstantClass("free_form", open=True, copied=_WORD)
RELATION = ConstantClass("relation", copied=_WORD)
DISCOURSE_RELATION = ConstantClass("discourse_relation", copied=r"[a-z]+")
ENTITY_CLASS = ConstantClass("entity_class")
THEMATIC_ROLE = ConstantClass("thematic_role", r"[A-Za-z][\w-]*")
YEAR = ConstantClass("year", r"-?[0-9X]{4}", copied=r"[0-9]{4}")
MONTH = ConstantClass("month", r"[0-9X]{2}")
DAY = ConstantClass("day", r"[0-9X]{2}", copied=r"[0-3][0-9]")
CLOCK = ConstantClass("clock")
SENSE = ConstantClass("sense", r"[a-z]\.[0-9]+")
ALFA_TYPE = ConstantClass("alfa_type")
NUMBER = ConstantClass("number", open=True, copied=r"[0-9]+(\.[0-9]+)?")
NUMBER_TYPE = ConstantClass("number_type")
# The `now` of tense stands where free forms do, so the typer tells it by its sense.
TEMPORALITY = ConstantClass("temporality")

_INDIVIDUAL = Use(REFERENT_SORTS + LAMBDA_SORT)
_LABEL = Use(LABEL_SORT)
_BOX = Nested("box")
_SEALED_BOX = Nested("box", seals=True)

_LAM = Production("lam", (Declare(LAMBDA_SORT), Nested("lf", seals=True)), Type.TERM)
_APP = Production("app", (Nested("function", seals=True), Nested("lf", seals=True)))
_LAB = Production("lab", (Declare(LABEL_SORT), _BOX), Type.PARTITION)
_BOXES = (
    Production(
        "drs",
        (
            Repeated(Declare(REFERENT_SORTS, Type.REFERENT), Type.REFERENT),
            Repeated(Nested("condition"), Type.CONDITION),
        ),
        Type.DRS,
    ),
    Production(
        "sdrs",
        (
            Repeated(Nested("segment"), Type.LF, may_be_empty=False),
            Repeated(Nested("discourse relation"), Type.LITERAL),
        ),
        Type.SDRS,
    ),
    Production("merge", (_BOX, _BOX)),
    Production("alfa", (ALFA_TYPE, _BOX, _BOX)),
    _APP,
)
_CONDITIONS = (
    Production("pred", (_INDIVIDUAL, FREE_FORM, SENSE)),
    Production("named", (_INDIVIDUAL, FREE_FORM, ENTITY_CLASS)),
    Production("rel", (_INDIVIDUAL, _INDIVIDUAL, RELATION)),
    Production("role", (_INDIVIDUAL, _INDIVIDUAL, THEMATIC_ROLE)),
    Production("eq", (_INDIVIDUAL, _INDIVIDUAL)),
    Production("card", (_INDIVIDUAL, NUMBER, NUMBER_TYPE)),
    Production("timex", (_INDIVIDUAL, Nested("time"))),
    Production("not", (_SEALED_BOX,)),
    Production("nec", (_SEALED_BOX,)),
    Production("pos", (_SEALED_BOX,)),
    Production("imp", (_BOX, _SEALED_BOX)),
    Production("dup", (_BOX, _SEALED_BOX)),
    Production("or", (_SEALED_BOX, _SEALED_BOX)),
    Production("prop", (_INDIVIDUAL, _SEALED_BOX)),
)

DRS_GRAMMAR = Grammar(
    {
        "lf": Category((_LAM, *_BOXES), sorts=_INDIVIDUAL.sorts),
        "box": Category(_BOXES, sorts=LAMBDA_SORT),
        "function": Category((_LAM, _APP), sorts=LAMBDA_SORT),
        "condition": Category(_CONDITIONS),
        "segment": Category((_LAB, Production("sub", (Nested("segment"), Nested("segment"))))),
        "discourse relation": Category((Production("rel", (_LABEL, _LABEL, DISCOURSE_RELATION)),)),
        "time": Category((Production("date", (YEAR, MONTH, DAY)), Production("time", (CLOCK,)))),
    },
    start="lf",
)
