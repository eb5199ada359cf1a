"""The counts that the PMB's own scripts give, faults included, for comparing with papers.

The engine is the same as for our own score; only the facts are built differently.
"""

import collections
import dataclasses
from typing import NamedTuple, TypeAlias

from drsparse.logic.checks.sbn_rules import sbn_faults
from drsparse.logic.clausal.clauses import (
    Clauses,
    Dialect,
    Meaning,
    is_constant,
    is_sense,
    unquoted,
)
from drsparse.logic.clausal.signatures import SBN_INVERSE_ROLES, SIGNATURES
from drsparse.logic.flattening import to_clauses
from drsparse.logic.sbn.sbn_graph import BOX, Edge, box_names, to_graph
from drsparse.scoring.comparison import Comparison, first_fault
from drsparse.scoring.counter import REF, clause_fact, either_way
from drsparse.scoring.matching import Fact, match
from drsparse.scoring.smatch import relation_fact
from drsparse.scoring.tally import Tally, Totals

_Triples: TypeAlias = collections.Counter[Fact]
# The symbols whose arguments Counter 2.2.0 knows to be boxes.
_BOX_SYMBOLS = {"NOT", "POS", "NEC", "IMP", "DIS", "DRS", "PRP"}
_BOX_SYMBOLS |= {"PARALLEL", "CONTINUATION", "CONTRAST", "RESULT", "EXPLANATION"}


class Unchecked(NamedTuple):
    """Whether Counter skips its check of each side, as at the end of a file with no line end."""

    predicted: bool = False
    gold: bool = False


def counter_tally(pair: Comparison, dialect: Dialect, unchecked: Unchecked) -> Tally:
    """Returns the counts that the official Counter gives one document.

    Counter replaces an ill-formed meaning, gold or not, by one clause that matches nothing.
    """
    ours, theirs = to_clauses(pair.prediction.meaning), to_clauses(pair.reference.meaning)
    bad = not ours.clauses or bool((pair.fault or pair.has_own_roles) and not unchecked.predicted)
    checks_gold = dialect is not Dialect.GMB and not unchecked.gold
    bad_gold = not theirs.clauses or bool(checks_gold and first_fault(pair.reference, dialect))
    predicted, gold = _counted_clauses(ours, dialect), _counted_clauses(theirs, dialect)
    if bad or bad_gold:
        return Tally(
            0, 1 if bad else len(predicted), 1 if bad_gold else len(gold), 0, bad, bad_gold
        )
    matchable = [fact for fact in predicted if len(fact[1]) < 3 or len(set(fact[1])) == 3]
    same = matchable == pair.predicted and gold == pair.gold
    _, matched, bound = pair.matching if same else match(matchable, either_way(gold))
    return Tally(matched, len(predicted), len(gold), bound - matched)


def _counted_clauses(meaning: Clauses, dialect: Dialect) -> list[Fact]:
    """Returns the facts that the official Counter sees in a meaning."""
    facts = list(map(clause_fact, meaning.clauses))
    seen: set[tuple[str, ...]] = set()
    # A `REF` is redundant if any other clause of its box has the referent, even a copy of it.
    redundant: set[tuple[str, ...]] = set()
    for label, variables in facts:
        if label != REF:
            redundant.update([(variables[0], name) for name in variables[1:]])
        elif variables in seen:
            redundant.add(variables)
        else:
            seen.add(variables)
    kept = [fact for fact in dict.fromkeys(facts) if fact[0] != REF or fact[1] not in redundant]
    return _misread(kept, dialect, {clause.box for clause in meaning.clauses})


def _misread(facts: list[Fact], dialect: Dialect, boxes: set[str]) -> list[Fact]:
    """Takes constants for variables, and boxes for referents, where Counter does."""
    early = dialect in (Dialect.PMB2, Dialect.GMB)
    met: set[str] = set()
    mistyped: set[str] = set()
    result = []
    for label, variables in facts:
        symbol = label[1]
        if len(variables) == 1 and len(label) == 4 and (symbol.isupper() or is_sense(label[2])):
            label, variables = (*label[:3], None), (*variables, str(label[3]))
        elif early and symbol in ("SY1", "SY2") and label[2] is None:
            label, variables = (None, symbol, variables[1], label[3]), variables[::2]
        elif boxes.intersection(variables[1:]) and not _takes_boxes(symbol, dialect, early):
            mistyped |= boxes.intersection(variables[1:]) - met
        met.update(variables)
        result.append((label, variables))
    if not mistyped:
        return result
    return [((*k, *(i for i, v in enumerate(vs) if v in mistyped)), vs) for k, vs in result]


def _takes_boxes(symbol: str, dialect: Dialect, early: bool) -> bool:
    """Tells whether the official Counter knows that `symbol` has boxes for arguments."""
    return symbol in _BOX_SYMBOLS if early else SIGNATURES[dialect].get(symbol) in ("b", "r", "bb")


def rounded(totals: Totals) -> Totals:
    """Returns the figures as Counter prints them.

    It rounds precision and recall to four decimals before it computes F1.
    """
    precision, recall = round(totals.precision, 4), round(totals.recall, 4)
    f1 = round(2 * precision * recall / (precision + recall or 1), 4)
    bound = max(f1, totals.f1_upper_bound) if totals.unproved else f1
    return dataclasses.replace(
        totals, f1=f1, precision=precision, recall=recall, f1_upper_bound=bound
    )


def smatch_tally(pair: Comparison) -> Tally:
    """Returns the counts that the official Smatch script gives one document.

    A document with an ill-formed graph has no counts. If gold is ill-formed, the prediction is not
    looked at.
    """
    ours, theirs = _as_read(pair.prediction.meaning), _as_read(pair.reference.meaning)
    if not theirs.clauses or first_fault(pair.reference, Dialect.SBN):
        return Tally(0, 0, 0, ill_formed_gold=True)
    if not ours.clauses or pair.fault or pair.has_own_roles:
        return Tally(0, 0, 0, ill_formed=True)
    predicted, gold = _reached_triples(ours), _reached_triples(theirs)
    _, matched, bound = match(_copies(predicted, gold, 1), _copies(gold, predicted, -1))
    return Tally(matched, predicted.total(), gold.total(), bound - matched)


def _as_read(meaning: Meaning) -> Clauses:
    """Returns a graph as the official script reads it, or no clauses if that is ill-formed.

    The script takes every signed number for an index.
    """
    ours = to_clauses(meaning)
    if ours.official is None:
        return ours
    return Clauses() if sbn_faults(ours.official) else ours.official


def _copies(facts: _Triples, others: _Triples, way: int) -> list[Fact]:
    """Returns `facts` with labels under which a repeated triple matches as in the official script.

    There each copy matches every copy in `others`, so each pair of copies gets a label of its own.
    `way` is 1 for the prediction and -1 for gold, so that both spell that label alike.
    """
    most = {label: copies for (label, _), copies in reversed(others.most_common())}
    return [
        ((*label, *(own, other)[::way]), variables)
        for (label, variables), copies in facts.items()
        for own in range(copies)
        for other in range(most.get(label, 0))
    ]


def _reached_triples(meaning: Clauses) -> _Triples:
    """Returns the triples that the official script finds by walking a graph from its first root.

    A node that has edges carries its depth in its label.
    """
    labels, edges = to_graph(meaning)
    outgoing: dict[str, dict[object, Edge]] = collections.defaultdict(dict)
    for place, edge in enumerate(edges):
        if not is_constant(edge.target):
            outgoing[edge.source][edge.target] = edge  # A later one replaces an earlier one.
        elif len(edge.clause.arguments) == 2:
            outgoing[edge.source][place] = edge
    pointed_at = {edge.target for edge in edges}
    boxes = meaning.boxes or box_names(meaning)
    pending = [(next(box for box in boxes if box not in pointed_at), 1)]
    reached = set()
    facts: list[Fact] = []
    while pending:
        node, depth = pending.pop()
        if node in reached:
            continue
        reached.add(node)
        facts.append(((labels.get(node, BOX).lower(), depth if outgoing[node] else 0), (node,)))
        for edge in reversed(outgoing[node].values()):
            if not is_constant(edge.target):
                facts.append(relation_fact(edge))
                pending.append((edge.target, depth + 1))
            elif edge.label not in SBN_INVERSE_ROLES and edge.target.count('"') % 2 == 0:
                word = unquoted(edge.target).split(" ")[0].rstrip("_").lower()
                facts.append(((None, edge.label, word), (node,)))
    return collections.Counter(facts)
