"""The grammar of λ-DRSs, with what the Parallel Meaning Bank's clauses need beside.

Every term of `DRS_GRAMMAR` is a term of this grammar, with the same types and the same scope.

| Term | Clauses |
|---|---|
| `role(e1, const(speaker), Agent)` | `b1 Agent e1 "speaker"` |
| `comp(t1, const(now), TPR)` | `b1 TPR t1 "now"` |
| `link(box, NEGATION)` | `b1 NEGATION b2` |
| `content(e1, box, Proposition)` | `b1 Proposition e1 b2` |
| `sdrs([lab(k1, a), lab(k2, b)], [drel(k1, k2, RESULT)])` | `b1 RESULT b2` |
| `alfa(presupposition, a, b)` | `b1 PRESUPPOSITION b2` |
| `alfa(projected, a, b)` | a box `b1` that no clause ties to `b2` |

A box that several clauses point at stands once, as `lab(k1, box)`, and elsewhere as `k1`.
"""

import re

from drsparse.logic.drs_grammar import (
    DISCOURSE_RELATION,
    DRS_GRAMMAR,
    FREE_FORM,
    LABEL_SORT,
    LAMBDA_SORT,
    REFERENT_SORTS,
    RELATION,
    SENSE,
    THEMATIC_ROLE,
)
from drsparse.logic.syntax.grammar import Category, ConstantClass, Grammar, Nested, Production, Use
from drsparse.logic.terms import Literal, Term

# The types of `alfa` whose first box keeps a label of its own in the clauses.
PRESUPPOSITION, PROJECTED = "presupposition", "projected"

COMPARISON = ConstantClass("comparison", r"[A-Z][A-Z0-9]{2}")
BOX_RELATION = ConstantClass("box_relation", r"[A-Z][A-Z_]+")

_LOWER_CASE_ROLES = frozenset({"agent", "patient", "theme", "recipient", "topic"})
_ARGUMENT = Nested("argument")
_SEALED_BOX = Nested("box", seals=True)
_LAB = DRS_GRAMMAR.categories["segment"].productions[0]


def is_pmb_alfa(node: Term) -> bool:
    """Tells whether a node is a presupposition of the PMB, which needs no resolving."""
    return _alfa_type(node) in (PRESUPPOSITION, PROJECTED)


def is_unresolved(node: Term) -> bool:
    """Tells whether a node is a presupposition of the GMB, which may still find an antecedent."""
    return _alfa_type(node) not in (None, PRESUPPOSITION, PROJECTED)


def _alfa_type(node: Term) -> str | None:
    return str(node.arguments[0]) if type(node) is Literal and node.predicate == "alfa" else None


def relation_predicate(symbol: str) -> str:
    """Returns `comp`, `role` or `rel`: the predicate for a relation that has this name."""
    if not symbol[:1].isupper():
        return "role" if symbol in _LOWER_CASE_ROLES else "rel"
    return "comp" if re.fullmatch(COMPARISON.pattern, symbol) else "role"


def _extended(name: str, *productions: Production, sorts: str = "") -> Category:
    """Returns a copy of the category `name` of `DRS_GRAMMAR`, with `productions` added.

    Each replaces any production with the same operator. `sorts` are further sorts of variable that
    may stand for the category.
    """
    category = DRS_GRAMMAR.categories[name]
    by_operator = {rule.operator: rule for rule in (*category.productions, *productions)}
    return Category(tuple(by_operator.values()), category.sorts + sorts)


PMB_GRAMMAR = Grammar(
    {
        **DRS_GRAMMAR.categories,
        "lf": _extended("lf", _LAB),
        "box": _extended("box", _LAB, sorts=LABEL_SORT),
        "argument": Category((Production("const", (FREE_FORM,)),), REFERENT_SORTS + LAMBDA_SORT),
        "condition": _extended(
            "condition",
            Production("pred", (_ARGUMENT, FREE_FORM, SENSE)),
            Production("role", (_ARGUMENT, _ARGUMENT, THEMATIC_ROLE)),
            Production("rel", (_ARGUMENT, _ARGUMENT, RELATION)),
            Production("eq", (_ARGUMENT, _ARGUMENT)),
            Production("comp", (_ARGUMENT, _ARGUMENT, COMPARISON)),
            Production("link", (_SEALED_BOX, BOX_RELATION)),
            Production("content", (_ARGUMENT, _SEALED_BOX, THEMATIC_ROLE)),
        ),
        "discourse relation": _extended(
            "discourse relation",
            Production("drel", (Use(LABEL_SORT), Use(LABEL_SORT), DISCOURSE_RELATION)),
        ),
    },
    DRS_GRAMMAR.start,
)
