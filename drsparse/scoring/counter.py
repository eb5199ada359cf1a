"""The facts that Counter counts: one for each clause, with equivalent spellings unified."""

import functools
from collections.abc import Sequence

from drsparse.logic.clausal.clauses import Clause, Clauses, concept_name, is_constant, is_sense
from drsparse.logic.clausal.signatures import COMPARISONS
from drsparse.scoring.matching import Fact
from drsparse.text.wordnet import synset_name

SYMMETRIC = frozenset({"EQU", "NEQ", "APX", "TAB"})
REF = (None, "REF", None)
UNDECLARED = ("undeclared", None)


def clause_facts(meaning: Clauses) -> list[Fact]:
    """Returns the distinct facts of a meaning.

    A `REF` is usually in the box of its referent's concept or, if there is no concept, in the box
    that uses the referent. It counts as a fact only if it is elsewhere, and so does a missing one.
    So two meanings cannot differ in their declarations and still have the same facts.
    """
    facts: dict[Fact, None] = {}
    declared, described, used = set(), set(), []
    for fact in map(clause_fact, meaning.clauses):
        label, variables = fact
        symbol = label[1]
        if label == REF:
            declared.add(variables)
        elif label[2] and is_sense(label[2]):
            described.add(variables)
        elif symbol in ("PRP", "Proposition"):
            used.append(variables[:2])
        elif symbol in COMPARISONS or not symbol.isupper():
            used += variables[:2], variables[::2]
            if symbol in SYMMETRIC and len(variables) == 3 and _mirrored(fact) in facts:
                continue
        facts[fact] = None
    named = {pair[-1] for pair in described}
    implied = described.union([pair for pair in used if pair[-1] not in named])
    odd = {pair[1] for pair in declared ^ implied if len(pair) == 2}
    kept = [fact for fact in facts if fact[0] != REF or fact[1][1] in odd]
    missing = odd and odd.difference(name for _, name in declared)
    return kept + [(UNDECLARED, (name,)) for name in sorted(missing)]


def _mirrored(fact: Fact) -> Fact:
    label, (box, first, second) = fact
    return label, (box, second, first)


def either_way(facts: list[Fact]) -> list[Fact]:
    """Adds the mirror image of each symmetric comparison, so that gold matches in either order."""
    turned = [_mirrored(fact) for fact in facts if fact[0][1] in SYMMETRIC and len(fact[1]) == 3]
    return list(dict.fromkeys(facts + turned)) if turned else facts


@functools.lru_cache(maxsize=1 << 14)  # Boxes and referents have the same few names everywhere.
def clause_fact(clause: Clause) -> Fact:
    """Returns a clause with inverse roles turned round, and synonyms under one name.

    >>> clause_fact(Clause("b1", "PartOf", ("x1", '"speaker"')))
    ((None, 'Part', '"speaker"', None), ('b1', 'x1'))
    """
    box, symbol, arguments = clause
    if len(arguments) == 2:
        first, second = arguments
        if is_sense(first):
            symbol, letter, number = synset_name(concept_name(symbol, first)).rsplit(".", 2)
            arguments = f'"{letter}.{number}"', second
        elif symbol.endswith("Of") and symbol != "Of":
            symbol, arguments = symbol[:-2], (second, first)
        elif symbol in SYMMETRIC and is_constant(first) and not is_constant(second):
            arguments = second, first
    return to_fact(box, symbol, arguments)


def to_fact(box: str, symbol: str, arguments: Sequence[str]) -> Fact:
    """Returns a clause as a fact: a label with `None` for each variable, and those variables."""
    label: list[str | None] = [None, symbol]
    variables = [box]
    for name in arguments:
        if is_constant(name):
            label.append(name)
        else:
            label.append(None)
            variables.append(name)
    return tuple(label), tuple(variables)
