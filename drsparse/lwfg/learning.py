"""The learner: a rule for each representative example, generalised against a sublanguage."""

import contextlib
import dataclasses
import functools
import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError, LimitError, suggestion
from drsparse.lwfg import storage
from drsparse.lwfg.candidates import candidates
from drsparse.lwfg.chart import Compose, Item, Seed, compose, fill_chart
from drsparse.lwfg.grammar import Grammar, category_attributes, heights, unary_cycle
from drsparse.lwfg.molecules import Molecule, Syntagma
from drsparse.lwfg.ontology import Ontology
from drsparse.lwfg.parsing import spanning
from drsparse.lwfg.rules import Rule
from drsparse.lwfg.storage import File, Line, Phrase

SELECTED = ("vf",)  # A rule may demand a verb form of a child, as "to" demands the base form.


class _Test(NamedTuple):
    """A string that a grammar should parse: as `category`, and to `molecule` if there is one."""

    line: Line
    length: int
    seeds: list[Seed]
    category: str
    molecule: Molecule | None

    def chart(self, rules: Sequence[Rule], combine: Compose) -> list[Item]:
        try:
            return fill_chart(self.seeds, rules, combine)
        except DrsparseError as error:
            raise error.at(self.line.path, self.line.number) from None

    def passes(self, chart: list[Item]) -> bool:
        tops = spanning(chart, self.length, self.category)
        return any(self.molecule in (None, top.molecule) for top in tops)


def learn(
    lexicon: File | Sequence[Syntagma],
    examples: File | Sequence[Syntagma],
    sublanguage: File | Sequence[Phrase] = (),
    ontology: File | Ontology | None = None,
    selected: Collection[str] = SELECTED,
) -> Grammar:
    """Learns an LWFG from a few examples. Each input is a file, or what its reader returns.

    Args:
        lexicon: the words and their molecules.
        examples: for each rule the simplest syntagma that needs it, from simple to complex.
        sublanguage: strings and their categories. Rules are only as general as these need.
        ontology: checked while learning, and kept in the grammar. No rule depends on its roles.
        selected: the attributes of which a rule may demand one value from a child.
    """
    if isinstance(lexicon, str | os.PathLike):
        lexicon = storage.read_syntagmas(lexicon)
    if isinstance(examples, str | os.PathLike):
        examples = storage.read_syntagmas(examples)
    if isinstance(sublanguage, str | os.PathLike):
        sublanguage = storage.read_phrases(sublanguage)
    if isinstance(ontology, str | os.PathLike):
        ontology = storage.read_ontology(ontology)
    if not examples:
        raise DrsparseError("there are no examples to learn from")
    grammar = Grammar((), tuple(lexicon), ontology)
    categories = category_attributes([*lexicon, *examples])
    tests = [_test(grammar, categories, phrase) for phrase in sublanguage]
    combine = functools.lru_cache(1 << 16)(functools.partial(compose, ontology))

    options, rules, kept = [], list[Rule](), []
    for example in examples:
        line, goal = Line(example.text, example.path, example.line), example.molecule
        with line.blamed():
            so_far = dataclasses.replace(grammar, rules=tuple(rules))
            options.append(candidates(example, so_far, combine, selected))
        rules.append(_RuleSearch(tests, combine).best(options[-1], rules))
        kept.append(_test(grammar, categories, Phrase(goal.category, line, goal)))
    search = _RuleSearch(tests + kept, combine)
    rules = search.revised(options, rules)
    if search.failures(rules):
        with contextlib.suppress(LimitError):  # So many rules at once may be too ambiguous.
            rules = min(rules, search.descended(options) or rules, key=search.failures)
    return dataclasses.replace(grammar, rules=tuple(rules))


def _test(grammar: Grammar, categories: Collection[str], phrase: Phrase) -> _Test:
    category, line, molecule = phrase
    with line.blamed():
        if category not in categories:
            hint = suggestion(category, categories)
            raise DrsparseError(f"no example or lexical entry has the category {category!r}{hint}")
        words = grammar.words(line.text)
        if gap := grammar.lexical_gap(words):
            raise DrsparseError(gap)
    return _Test(line, len(words), grammar.look_up(words), category, molecule)


class _RuleSearch(NamedTuple):
    """Chooses one rule for each example, from its options, so that the most tests pass."""

    tests: list[_Test]
    combine: Compose

    def best(self, options: list[Rule], others: list[Rule], undecided: Sequence[Rule] = ()) -> Rule:
        """Returns the option with which the most tests pass, given the other rules.

        A tie goes to the most specific option: the one whose children have the fewest unary rules
        below them.
        """
        passed = {rule: 0 for rule in options if not unary_cycle([*others, rule])}
        context = [*others, *undecided]
        for test in self.tests if len(passed) > 1 else ():
            chart = test.chart(context, self.combine)
            if test.passes(chart):  # A rule only adds parses, so every option passes this one.
                continue
            for rule in passed:
                if _can_start(rule, chart):
                    passed[rule] += test.passes(test.chart([*context, rule], self.combine))
        height = heights(others)
        return min(
            passed,
            key=lambda rule: (-passed[rule], sum(height.get(child, 0) for child in rule.right)),
        )

    def revised(self, options: list[list[Rule]], rules: list[Rule]) -> list[Rule]:
        """Returns the rules after choosing each again, given all the others, until none changes.

        A generalisation may only pay off with rules that were learned after it.
        """
        rules, seen = list(rules), set()
        while tuple(rules) not in seen:
            seen.add(tuple(rules))
            for at, own in enumerate(options):
                rules[at] = self.best(own, rules[:at] + rules[at + 1 :])
        return rules

    def descended(self, options: list[list[Rule]]) -> list[Rule] | None:
        """Returns rules chosen in turn, with all the options for the later ones in the grammar.

        This finds generalisations that only pay off together, which one change at a time cannot. It
        returns `None` if the choices lead to a cycle of unary rules.
        """
        rules: list[Rule] = []
        for at, own in enumerate(options):
            if all(unary_cycle([*rules, rule]) for rule in own):
                return None
            rules.append(self.best(own, rules, [r for later in options[at + 1 :] for r in later]))
        return self.revised(options, rules)

    def failures(self, rules: list[Rule]) -> int:
        return sum(not test.passes(test.chart(rules, self.combine)) for test in self.tests)


def _can_start(rule: Rule, chart: list[Item]) -> bool:
    """Tells whether a rule's right side occurs anywhere in a chart that was filled without it."""
    ends = None
    for category in rule.right:
        ends = {
            item.end
            for item in chart
            if item.molecule.category == category and (ends is None or item.start in ends)
        }
        if not ends:
            return False
    return True
