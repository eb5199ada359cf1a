"""Reads the DRS behind `parse --to fol` into a graph, with the words that it came from."""

from collections.abc import Iterator

from drsparse.formats.entry import Note
from drsparse.inference.lexicon import ENGLISH, Concept
from drsparse.inference.translation.graph import EXACT, NOT, Box, Fact, Node
from drsparse.logic.classical import to_classical
from drsparse.logic.clausal.clauses import Clause, Clauses, is_concept, is_constant, unquoted
from drsparse.logic.first_order import boxes_of
from drsparse.logic.flattening import basic_clause
from drsparse.logic.terms import Term
from drsparse.parsers.parser import Parse
from drsparse.text import tokens, wordnet
from drsparse.text.words import lookup_form, sentence_ends

_TAG = '"n.00"'  # No word has this sense.
_CLEAR = 0.9  # The parser is less sure than this of a pronoun with two good antecedents.


class Text:
    """The graph of a parse, with the words of its text. A parse without spans has no words.

    Attributes:
        words: The words in lower case. A word's position in this list is called its place.
        sentences: For each word, the number of its sentence.
        taken: The places of the words that the graph accounts for.
        top: The outermost box.
        presupposed: For each definite, a box outside `top` with a copy of its description.
    """

    def __init__(self, parse: Parse) -> None:
        spans = {span for note in parse.notes for span in note.spans}
        found = tokens.read_words(parse.text) if spans else []
        ends = [s.start for s in parse.sentences[1:]] or sentence_ends(parse.text, found)
        self._places = {at: place for place, w in enumerate(found) for at in range(w.start, w.end)}
        self.words = [lookup_form(word.text) for word in found]
        self.sentences = [sum(end <= word.start for end in ends) for word in found]
        self.taken = {self._places.get(at) for span in spans for at in range(*span)}
        self.top, self.presupposed = Box(), dict[Node, Box]()
        self._context, self._nodes = frozenset(self.words), dict[str, Node]()
        self._notes, meaning = parse.notes, parse.meaning
        if isinstance(meaning, Clauses) and parse.notes:
            meaning = Clauses(tuple(self._tagged(meaning)), meaning.dialect)
        self._read(to_classical(meaning), self.top)

    def at(self, place: int) -> str:
        """Returns the word at a place, or `""` if that is outside the text."""
        return self.words[place] if 0 <= place < len(self.words) else ""

    def facts(self, *labels: str) -> Iterator[Fact]:
        """Yields all the facts, or those with one of `labels`.

        The caller may edit the graph meanwhile: a fact that it removes is skipped, and one that it
        adds is not yielded.
        """
        found = [fact for box in (self.top, *self.presupposed.values()) for fact in box.walk()]
        return (f for f in found if f.label in (labels or [f.label]) and f in f.box.items)

    def nodes(self, parts_of_speech: str) -> Iterator[Node]:
        """Yields the referents that have these parts of speech, in the text's order.

        For example, `va` asks for verbs and adjectives. The caller may edit the graph meanwhile.
        """
        found = [n for n in self.facts("") if isinstance(n, Node) and n.pos in [*parts_of_speech]]
        return (node for node in sorted(found, key=lambda n: n.place) if node in node.box.items)

    def _place(self, note: Note) -> int:
        return self._places.get(note.spans[0][0], -1) if note.spans else -1

    def _tagged(self, meaning: Clauses) -> Iterator[Clause]:
        """Yields a meaning's clauses, with a dummy concept added to each referent and modal.

        `to_classical` renames referents and boxes. The dummy, `tag7` say, survives that, and gives
        the index of the note that has the word's span.
        """
        named = {clause.arguments[0] for clause in meaning.clauses if clause.symbol == "Name"}
        for at, (clause, note) in enumerate(zip(meaning.clauses, self._notes, strict=True)):
            first, last = clause.arguments[0], clause.arguments[-1]
            if clause.symbol != "ANA" or first in named or self._can_refer(note):
                yield clause
            if is_concept(clause):
                yield Clause(clause.box, f"tag{at}", (_TAG, last))
            elif clause.symbol in ("POSSIBILITY", "NECESSITY"):
                yield Clause(last, "REF", (f"x{10_000 + at}",))
                yield Clause(last, f"tag{at}", (_TAG, f"x{10_000 + at}"))

    def _can_refer(self, note: Note) -> bool:
        """Tells whether to keep the antecedent that the parser gave the word of a note.

        It is not kept for an unclear pronoun, nor for an indefinite (Heim, 1982).
        """
        before = (self.at(self._place(note) - step) for step in range(5))
        mark = next((w for w in before if w in ENGLISH["determiner"] | ENGLISH["anaphor"]), "")
        is_unclear = mark in ENGLISH["personal_pronoun"] and (note.confidence or 1) < _CLEAR
        return not note.spans or (mark in ENGLISH["anaphor"] and not is_unclear)

    def _node(self, name: str) -> Node:
        if name not in self._nodes and not is_constant(name):
            self._nodes[name] = Node(self.top)
        return self._nodes.get(name) or Node(constant=name)

    def _read(self, term: Term, box: Box) -> None:
        """Adds the referents and conditions of a DRS to a box, with `or` and `imp` as negations."""
        box.take(self._node(str(name)) for drs in boxes_of(term) for name in drs.referents)
        for condition in (condition for drs in boxes_of(term) for condition in drs.conditions):
            match condition.predicate, condition.arguments:
                case "not" | "pos" | "nec" as kind, (inner,):
                    self._read(inner, Box(box, kind=kind))
                case "or", alternatives:
                    none = Box(box, kind=NOT)
                    for inner in alternatives:
                        self._read(inner, Box(none, kind=NOT))
                case "imp", (antecedent, consequent):
                    self._read(antecedent, exception := Box(box, kind=NOT))
                    self._read(consequent, Box(exception, kind=NOT))
                case "prop", (name, inner):
                    if holders := (node := self._node(str(name))).sources():
                        node.remove()
                    self._read(inner, Box(box, "Proposition", ([*holders, node][0],), EXACT))
                case "dup", _:
                    self._read(condition, Box(box, "Question", (Node(box),), EXACT))
                case "pred", _:
                    self._describe(box, *basic_clause(condition))
                case _:
                    label, *names = basic_clause(condition)
                    Fact(box, label, tuple(map(self._node, names)))

    def _describe(self, box: Box, lemma: str, sense: str, name: str) -> None:
        """Gives a referent its concept, or its word if the concept is a dummy from `_tagged`."""
        node, (pos, _, number) = self._node(name), unquoted(sense).partition(".")
        concept = Concept(lemma.replace("~", "_"), pos, number, context=self._context)
        if sense == _TAG and self._notes:
            self._anchor(node, self._notes[int(lemma.removeprefix("tag"))])
        elif node.lemma or node.box is not box:
            Fact(box, concept, (node,))
        else:
            node.concept = concept

    def _anchor(self, node: Node, note: Note) -> None:
        """Gives a referent the word and place of a note's span, or a modal's box its word."""
        place, parts = self._place(note), node.lemma.split("_")
        if not node.lemma:  # The tag of a modal, which may be on the `n't` of `can't`.
            word = self.at(place - (self.at(place) in ("not", "n't")))
            node.box.label = ENGLISH["same_modal"].get(word, word)
            node.remove()
        elif word := self.at(place):
            node.word, node.place, node.sentence = word, place, self.sentences[place]
            node.concept = node.concept._replace(confidence=note.confidence or 1)
            singulars = wordnet.stems(self.at(place + len(parts) - 1), "n")[1:]
            node.is_plural = word == "people" or parts[-1] in singulars
            node.is_participle = word != parts[0] and not word.endswith("s")
