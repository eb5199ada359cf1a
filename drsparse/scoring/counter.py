"""The facts that Counter counts: one for each clause, once the ways to say the same are unified."""

import functools
from collections.abc import Sequence

from drsparse.logic.clauses import Clause
from drsparse.logic.signatures import is_sense
from drsparse.scoring.matching import Fact
from drsparse.text.wordnet import synset_name

SYMMETRIC = frozenset({"EQU", "NEQ", "APX", "TAB"})


def clause_facts(clauses: Sequence[Clause]) -> list[Fact]:
    """Returns the distinct facts of a meaning."""
    facts = [clause_fact(clause) for clause in clauses]
    used = {(v[0], name) for label, v in facts if label[1] != "REF" for name in v[1:]}
    return list(dict.fromkeys(f for f in facts if f[0][1] != "REF" or f[1] not in used))


def clause_fact(clause: Clause) -> Fact:
    box, symbol, arguments = clause
    if len(arguments) != 2:
        holes = [name if name[0] == '"' else None for name in arguments]
        return (None, symbol, *holes), (box, *[name for name in arguments if name[0] != '"'])
    first, second = arguments
    if first[0] == '"' and is_sense(first):
        symbol, first = _synset(symbol, first)
    elif symbol.endswith("Of") and symbol != "Of":
        symbol, first, second = symbol[:-2], second, first
    elif symbol in SYMMETRIC and first[0] == '"' and second[0] != '"':
        first, second = second, first
    if first[0] == '"':
        if second[0] == '"':
            return (None, symbol, first, second), (box,)
        return (None, symbol, first, None), (box, second)
    if second[0] == '"':
        return (None, symbol, None, second), (box, first)
    return (None, symbol, None, None), (box, first, second)


@functools.lru_cache(maxsize=1 << 16)
def _synset(lemma: str, sense: str) -> tuple[str, str]:
    lemma, letter, number = synset_name(f"{lemma}.{sense[1:-1]}").rsplit(".", 2)
    return lemma, f'"{letter}.{number}"'


def either_way(facts: list[Fact]) -> list[Fact]:
    turned = [(k, (v[0], v[2], v[1])) for k, v in facts if k[1] in SYMMETRIC and len(v) == 3]
    return list(dict.fromkeys(facts + turned)) if turned else facts
