"""Acquires term definitions into a concept graph, and answers questions about them."""

import functools

from drsparse.errors import DrsparseError
from drsparse.lwfg.facts import Facts, facts
from drsparse.lwfg.grammar import Grammar
from drsparse.lwfg.graph import ConceptGraph, ancestors, build_graph
from drsparse.lwfg.molecules import Molecule, format_body, substitute
from drsparse.lwfg.parsing import parse
from drsparse.lwfg.questions import Answerer
from drsparse.lwfg.sentence_graph import sentence_graph
from drsparse.lwfg.storage import File, read_lines


class Terminology:
    """A knowledge base that is told sentences and answers questions, through a grammar.

    Attributes:
        text: The body of each asserted sentence, with a referent such as `~7` for each variable.
            Nothing is lost, so `generate` turns one back into sentences.
    """

    def __init__(self, grammar: Grammar, statement: str = "s", question: str = "q") -> None:
        """Starts an empty knowledge base.

        `statement` and `question` are the grammar's categories for those two kinds of sentence.
        """
        self.text: list[str] = []
        self._grammar = grammar
        self._statement, self._question = statement, question
        self._facts: list[Facts] = []
        self._parents: dict[str, set[str]] = {}
        self._referents = 0

    def tell(self, sentence: str) -> None:
        """Asserts a sentence, whose readings must all give the same graph."""
        readings = {
            facts(sentence_graph(one)): one for one in self._read(sentence, self._statement)
        }
        if len(readings) > 1:
            shown = "".join(f"\n    {format_body(one.body)}" for one in [*readings.values()][:2])
            raise DrsparseError(f"has {len(readings)} meanings; reword it. Two of them:{shown}")
        [(told, reading)] = readings.items()
        for concept, parent in told.kinds:
            if concept in ancestors(parent, self._parents):
                raise DrsparseError(f"{parent!r} is a kind of {concept!r} already")
        for concept, parent in told.kinds:
            self._parents.setdefault(concept, set()).add(parent)
        self._facts.append(told)
        self.text.append(self._with_referents(reading))
        for stale in ("graph", "_answerer"):
            vars(self).pop(stale, None)

    def read(self, path: File) -> None:
        """Asserts each line of a file."""
        for line in read_lines(path):
            with line.blamed():
                self.tell(line.text)

    def ask(self, question: str) -> list[str]:
        """Returns the words of the vertices that answer any reading of `question`, sorted."""
        readings = self._read(question, self._question)
        keys = {
            key for reading in readings for key in self._answerer.answers(sentence_graph(reading))
        }
        return sorted({self.graph.vertices[key].word for key in keys})

    @functools.cached_property
    def graph(self) -> ConceptGraph:
        """The concept graph of all that has been asserted."""
        return build_graph(self._facts)

    @functools.cached_property
    def _answerer(self) -> Answerer:
        return Answerer(self.graph)

    def _read(self, text: str, category: str) -> tuple[Molecule, ...]:
        result = parse(self._grammar, text, category)
        if result.fault:
            chunks = " ".join(f"[{chunk.text}]" for chunk in result.chunks)
            raise DrsparseError(f"no parse: {result.fault}\n    {chunks}".rstrip())
        return result.readings

    def _with_referents(self, reading: Molecule) -> str:
        variables = {term for triple in reading.body for term in triple if isinstance(term, int)}
        first, self._referents = self._referents + 1, self._referents + len(variables)
        return format_body(substitute(reading, {v: f"~{first + v}" for v in variables}).body)
