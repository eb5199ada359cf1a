"""Scores against what people annotated for other purposes, so even right DRSs would not get 100."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from drsparse.corpora.annotated.documents import Document, Span, Token
from drsparse.logic.clausal.clauses import Clauses
from drsparse.logic.sbn.anchors import GROUPING, AnchoredMeaning, overlap
from drsparse.parsers.parser import Parser

Counts = dict[str, list[bool]]

_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM"}
_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "NUM"}
_ARGUMENTS = {"nsubj", "obj", "iobj"}
_MODIFIERS = {"obl", "nmod", "amod", "nummod", "compound", "appos"}


class Parsed(AnchoredMeaning):
    def at(self, span: Span) -> set[str]:
        """Leaves out tenses and times, which would link every verb to its auxiliary's words."""
        return {name for name in super().at(span) if not self.concepts[name].startswith("time.")}


def parse_all(parser: Parser, texts: Iterable[str]) -> Iterator[Parsed]:
    for parse in parser.stream(texts):
        assert isinstance(parse.meaning, Clauses)
        yield Parsed(parse.meaning, (note.spans for note in parse.notes))


def _sentences(
    parser: Parser, documents: Sequence[Document]
) -> Iterator[tuple[Document, Span, Parsed]]:
    places = [(document, span) for document in documents for span in document.sentences]
    meanings = parse_all(parser, (document.text[slice(*span)] for document, span in places))
    return ((*place, meaning) for place, meaning in zip(places, meanings, strict=True))


def links(parser: Parser, documents: Sequence[Document]) -> Counts:
    """Compares who does what to whom with a treebank's enhanced dependencies."""
    counts: Counts = collections.defaultdict(list)
    for document, (start, end), meaning in _sentences(parser, documents):
        words = {
            at: token._replace(start=token.start - start, end=token.end - start)
            for at, token in enumerate(document.tokens)
            if start <= token.start < end
        }
        if all(word.end > word.start for word in words.values()):
            _count_links(words, meaning, counts)
    return counts


def _count_links(words: dict[int, Token], meaning: Parsed, counts: Counts) -> None:
    referents = {at: meaning.at((word.start, word.end)) for at, word in words.items()}
    neighbours = collections.defaultdict(set)
    for at, (start, end, tag, heads) in words.items():
        if tag in _CONTENT:
            counts["words kept"].append(any(overlap((start, end), own) for own in meaning.covered))
        for head, name in heads:
            neighbours[at].add(head)
            neighbours[head].add(at)
            if words[head].tag in _CONTENT:
                found, relation = (
                    meaning.are_linked(referents[at], referents[head]),
                    name.split(":")[0],
                )
                if relation in _ARGUMENTS and tag in _NOMINAL:
                    counts["arguments found"].append(found)
                elif relation in _MODIFIERS and tag in {*_NOMINAL, "ADJ"}:
                    counts["modifiers found"].append(found)
    for source, label, target in meaning.roles:
        first, second = ({at for at in words if name in referents[at]} for name in (source, target))
        if label not in GROUPING and first and second and first.isdisjoint(second):
            reach = set().union(*(neighbours[at] for at in first))
            reach = reach.union(*(neighbours[at] for at in reach if not referents[at]))
            counts["roles that the tree supports"].append(bool(reach & second))


def pronouns(parser: Parser, documents: Sequence[Document]) -> float:
    """Returns GAP's F1, in which each of two names either is the antecedent or is not."""
    right = claimed = true = 0
    for document, meaning in zip(
        documents, parse_all(parser, (d.text for d in documents)), strict=True
    ):
        for pronoun, names in document.choices:
            chain = meaning.same_as(meaning.at(pronoun))
            for span, holds in names:
                says = bool(chain & meaning.at(span))
                right, claimed, true = right + (says and holds), claimed + says, true + holds
    return 2 * right / (claimed + true)


def senses(parser: Parser, documents: Sequence[Document]) -> Counts:
    """Senses count where the parser has the annotated lemma and part of speech."""
    counts: Counts = collections.defaultdict(list)
    for document, (start, end), meaning in _sentences(parser, documents):
        for first, last, concept in (own for own in document.senses if start <= own[0] < end):
            found = meaning.at((first - start, last - start))
            own = [
                c
                for name, c in meaning.concepts.items()
                if name in found and c[:-2] == concept[:-2]
            ]
            counts["lemma found"].append(bool(own))
            if own:
                counts["sense right"].append(own[0] == concept)
                counts["first sense right"].append(concept.endswith("01"))
    return counts
