"""The log-linear model of derivations. Each feature is local to one step, so a chart can pack."""

import collections
import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from drsparse.ccg import rules
from drsparse.ccg.chart import ROOT, Scorer
from drsparse.ccg.derivations import LEXICAL, Derivation
from drsparse.ccg.grammar import Sign, Step, local_tree

_DISTANCES = (0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6)  # Each distance's bucket; 6 for any longer.
_USUAL = 10  # A binary step seen this often in training is not penalised for being rare.


def features(words: Sequence[str], step: Step, heads: tuple[int, ...]) -> list[str]:
    """Returns a step's features: its local tree, alone and with head words and their distance."""
    name, first = step.name, words[heads[0]]
    if len(heads) == 1:
        return [name, f"{name} < {first}"]
    second = words[heads[1]]
    distance = _DISTANCES[min(heads[1] - heads[0], len(_DISTANCES) - 1)]
    return [
        name,
        f"{name} < {first}",
        f"{name} > {second}",
        f"{name} = {first} {second}",
        f"{name} @ {distance}",
        f"{name} > {second} @ {distance}",
    ]


def steps(derivation: Derivation) -> Iterator[tuple[Step, tuple[int, ...]]]:
    """Yields each step of a derivation with its head words' positions, as a chart scores it."""
    heads: list[int] = []
    words = len(derivation.leaves())
    for node in reversed(list(derivation.nodes())):
        inputs = [child.category for child in node.children]
        if not inputs:
            heads.append(words := words - 1)
        own = tuple(heads.pop() for _ in range(len(inputs) or 1))
        head = rules.head_child(node.rule, *inputs) if len(inputs) == 2 else 0
        heads.append(own[head])
        name = local_tree(node.rule, *inputs, node.category)
        yield Step(node.rule, Sign(node.category), name, head), own
    yield Step(ROOT, Sign(derivation.category), local_tree(ROOT, derivation.category)), (heads[0],)


@dataclasses.dataclass(frozen=True)
class ParsingModel:
    """Scores a derivation as the sum of the weights of its steps' features.

    Attributes:
        lexicalised: Whether the features include head words. If not, they are local trees only.
    """

    weights: dict[str, float] = dataclasses.field(default_factory=dict)
    lexicalised: bool = False

    @classmethod
    def count(cls, derivations: Iterable[Derivation]) -> Self:
        """Returns an unlexicalised model that penalises the steps which are rare in a treebank.

        It needs no training, and suffices beside a supertagger that scores brackets.
        """
        counts = collections.Counter(step.name for tree in derivations for step, _ in steps(tree))
        totals = collections.Counter[str]()
        for name, count in counts.items():
            totals[name.split()[-1]] += count * (not name.startswith(ROOT))
        weights = {}
        for name, count in counts.items():
            rule, first, *_ = name.split()
            if rule in (rules.RAISE, rules.CHANGE):
                weights[name] = math.log(count / totals[first])
            elif rule != LEXICAL:
                weights[name] = math.log1p(_USUAL * (count if rule == ROOT else min(count, _USUAL)))
        return cls(weights)

    def plus(self, other: "ParsingModel", scale: float) -> "ParsingModel":
        """Returns a model whose weights are this one's plus `scale` times the other's."""
        both = {name: self.weights.get(name, 0) + scale * w for name, w in other.weights.items()}
        return ParsingModel(self.weights | both, self.lexicalised or other.lexicalised)

    def scorer(self, words: Sequence[str], scale: float = 1.0) -> Scorer:
        """Returns the function with which a chart scores the steps over one sentence."""
        weight, lower = self.weights.get, [word.lower() for word in words]
        if not self.lexicalised:
            return lambda step, heads: scale * weight(step.name, 0.0)
        known: dict[tuple[str, tuple[int, ...]], float] = {}

        def score(step: Step, heads: tuple[int, ...]) -> float:
            if (key := (step.name, heads)) not in known:
                known[key] = scale * sum(filter(None, map(weight, features(lower, step, heads))))
            return known[key]

        return score
