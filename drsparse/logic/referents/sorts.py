"""The sort of a referent, told from what is said of it, since its name may carry no meaning."""

import collections

from drsparse.logic.terms import Literal, Term, Variable, subterms

_TIME_RELATIONS = ("temp_before", "temp_included", "temp_overlap")


def evident_sorts(term: Term) -> dict[Variable, str]:
    """Returns the sort of each referent whose conditions show one. Names must be unique.

    A verb makes an event, a noun an entity, and an adjective alone a state, as in Boxer.
    """
    shown: dict[Term, set[str]] = collections.defaultdict(set)
    for node in subterms(term):
        match node:
            case Literal("pred", (referent, word, sense)):
                is_time = (str(word), str(sense)) in (("now", "a.01"), ("time", "n.08"))
                sort = {"v": "e", "n": "x", "a": "s"}.get(str(sense)[:1], "")
                shown[referent].add("t" if is_time else sort)
            case Literal("named" | "card", (referent, *_)):
                shown[referent].add("x")
            case Literal("rel", (_, referent, name)) if str(name) in _TIME_RELATIONS:
                shown[referent].add("t")
            case Literal("prop", (referent, _)):
                shown[referent].add("p")
    return {
        name: next(sort for sort in "etxsp" if sort in sorts)
        for name, sorts in shown.items()
        if isinstance(name, Variable) and any(sorts)
    }
