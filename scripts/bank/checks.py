"""Checks a label of the meaning bank. A fault must be mended; a doubt is only worth a look."""

import collections
import re
from collections.abc import Iterator, Sequence

from drsparse.corpora.annotated.documents import Document, Span, Token
from drsparse.formats import Entry
from drsparse.logic.checks.checking import failures
from drsparse.logic.clausal.clauses import Clauses, Dialect, unquoted
from drsparse.logic.sbn.anchors import AnchoredMeaning, overlap
from drsparse.parsers.lexical import spelling
from drsparse.parsers.lexical.inventory import MAX_ITEMS
from drsparse.text import wordnet
from drsparse.text.function_words import FUNCTION_WORDS, NEGATORS
from drsparse.text.tokens import read_words
from drsparse.text.words import lookup_form

_GENERAL = {
    *("entity.n.01", "person.n.01", "male.n.02", "female.n.02", "time.n.08", "time.n.01"),
    *("quantity.n.01", "location.n.01", "reason.n.01", "manner.n.01", "day.n.03", "old.a.01"),
    *("more.r.01", "most.r.01", "year.n.01"),
}
_ARGUMENTS = ("nsubj", "obj", "iobj")
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")


class LabelledText(AnchoredMeaning):
    """A label's meaning, with its text."""

    def __init__(self, entry: Entry) -> None:
        assert isinstance(entry.meaning, Clauses)
        super().__init__(entry.meaning, (note.spans for note in entry.notes))
        self.meaning, self.text = entry.meaning, entry.text or ""
        self.words = read_words(self.text)
        self.names = {
            arguments[0]: unquoted(arguments[1])
            for _, symbol, arguments in self.meaning.clauses
            if symbol == "Name" and arguments[1] != '"?"'
        }

    def word(self, name: str) -> str:
        return self.text[slice(*self.spans[name])]

    def at(self, span: Span) -> set[str]:
        """Returns the referents whose words overlap a span."""
        return {name for name in self.concepts if overlap(span, self.reach(name))}

    def reach(self, name: str) -> Span:
        """Returns a node's span, with the rest of its name or compound."""
        start, end = self.spans[name]
        spelt = self.names.get(name) or self.concepts[name].rsplit(".", 2)[0]
        parts = [part[:3] for part in re.findall(r"[^\W_]+", spelt)[1:]]
        rest = re.compile("".join(rf"\W+{re.escape(part)}\w*" for part in parts), re.IGNORECASE)
        first = re.compile(r"\w*").match(self.text, start).end()  # type: ignore[union-attr]
        found = rest.match(self.text, first)
        return start, max(end, found.end() if found else end)


def treebank_words(document: Document, start: int, end: int) -> list[Token]:
    """Returns a passage's words in its treebank, with their spans and heads counted in it."""
    inside = [
        at for at, word in enumerate(document.tokens) if start <= word.start and word.end <= end
    ]

    def offset(character: int) -> int:
        return len(re.sub(r"\s+", " ", document.text[start:character]))

    return [
        Token(
            offset(first),
            offset(last),
            tag,
            [(at - inside[0], name) for at, name in heads if at in inside],
        )
        for first, last, tag, heads in map(document.tokens.__getitem__, inside)
    ]


def faults(label: LabelledText) -> Iterator[str]:
    """Yields what is surely wrong with a label."""
    yield from map(str, failures(label.meaning, Dialect.SBN))
    for concept in label.concepts.values():
        lemma, pos, _ = concept.rsplit(".", 2)
        if not wordnet.find_sense(concept) and (count := len(wordnet.senses(lemma, pos))):
            yield f"{concept} does not exist; WordNet has {count} senses"
    for source, role, target in label.roles:
        outside = label.scopes(label.homes[target]).keys() - label.scopes(label.homes[source])
        if outside and role != "ANA":
            yield f"{label.word(source)} {role} @{label.word(target)} points into a box"
    for span, count in collections.Counter(label.spans.values()).items():
        if count > MAX_ITEMS:
            yield f"{label.text[slice(*span)]} brings over {MAX_ITEMS} nodes and boxes"


def doubts(label: LabelledText, tokens: Sequence[Token]) -> Iterator[str]:
    """Yields what may be wrong, given the passage's words in a treebank, if it is in one."""
    if dropped := list(_dropped(label)):
        yield f"no node for: {', '.join(dropped)}"
    yield from _unspelt(label)
    linked = {name for source, _, target in label.roles for name in (source, target)}
    holders = {c.arguments[0] for c in label.meaning.clauses if c.symbol == "Proposition"}
    if linked and (alone := sorted(label.concepts.keys() - linked - holders)):
        yield f"linked to nothing: {', '.join(map(label.word, alone))}"
    if missing := list(_unlinked_arguments(label, tokens)):
        yield f"the treebank also links: {', '.join(missing)}"


def _dropped(label: LabelledText) -> Iterator[str]:
    """Yields each content word and negator that no node covers."""
    spans = [*label.covered, *map(label.reach, label.concepts)]
    parts = {part for c in label.concepts.values() for part in c.rsplit(".", 2)[0].split("_")[1:]}
    for text, *span in label.words:
        lower = lookup_form(text)
        matters = lower in NEGATORS or (text[0].isalnum() and lower not in FUNCTION_WORDS)
        if matters and lower not in parts and not any(overlap(tuple(span), s) for s in spans):
            yield text


def _unspelt(label: LabelledText) -> Iterator[str]:
    """Yields a message for each name or concept that its word does not spell."""
    for name, concept in label.concepts.items():
        start = label.spans[name][0]
        words = [word for word in label.words if word.end > start][:12]
        lemma, pos, _ = concept.rsplit(".", 2)
        if name in label.names:
            if not spelling.spelt_by(words, "Name", label.names[name])[0] and (
                not label.names[name].islower()
            ):
                yield f'the name "{label.names[name]}" does not start at {label.word(name)}'
        elif concept not in _GENERAL and words[0].text[0].isalpha() and len(words[0].text) > 3:
            if not spelling.spelt_by(words, pos, concept)[0]:
                yield f"{label.word(name)} does not spell {concept}"
            elif not wordnet.senses(lemma, pos) and (
                others := [p for p in wordnet.PARTS_OF_SPEECH if wordnet.senses(lemma, p)]
            ):
                yield f"WordNet has {lemma} only as .{others[0]}."


def _unlinked_arguments(label: LabelledText, tokens: Sequence[Token]) -> Iterator[str]:
    """Yields each subject or object in the treebank that the label does not link to its verb."""
    for start, end, tag, heads in tokens:
        for at, relation in heads:
            head = tokens[at]
            if relation.split(":")[0] in _ARGUMENTS and tag in _NOMINAL and head.tag == "VERB":
                own, theirs = label.at((start, end)), label.at((head.start, head.end))
                if own and theirs and not label.are_linked(own, theirs):
                    yield f"{label.text[start:end]} to {label.text[head.start : head.end]}"
