"""Reads the released files of each annotated corpus into documents."""

import collections
import csv
import json
import re
from collections.abc import Iterator

import conllu
import lxml.html

from drsparse.corpora.annotated.documents import Choice, Document, Sense, Span, Token, detokenise

_SYNSET_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}  # As a sense key starts.
_BRACKET = re.compile(r"\((?P<opens>\d+)[^()|]*(?P<at_once>\))?|(?P<closes>\d+)\)")


class _Mentions:
    """Collects coreference chains from the brackets that CoNLL files put on words."""

    def __init__(self) -> None:
        self._open: dict[str, list[int]] = collections.defaultdict(list)
        self._chains: dict[str, list[Span]] = collections.defaultdict(list)

    def read(self, brackets: str, start: int, end: int) -> None:
        for found in _BRACKET.finditer(brackets):
            entity = found["opens"] or found["closes"]
            if found["opens"]:
                self._open[entity].append(start)
            if (found["closes"] or found["at_once"]) and self._open[entity]:
                self._chains[entity].append((self._open[entity].pop(), end))

    def chains(self) -> list[list[Span]]:
        return [sorted(chain) for chain in self._chains.values()]


def read_conllu(content: str) -> Iterator[Document]:
    """Reads Universal Dependencies, with coreference where the last column has it, as in GUM."""
    for block in filter(str.strip, re.split(r"(?m)^(?=# newdoc\b)", content)):
        sentences = conllu.parse(block)
        document, mentions = Document(sentences[0].metadata.get("newdoc id", ""), ""), _Mentions()
        for sentence in sentences:
            is_new = any(key.split()[0] == "newpar" for key in sentence.metadata)
            place = document.append(sentence.metadata["text"], "\n\n" if is_new else " ")
            before = len(document.tokens) - 1
            for word in (word for word in sentence if isinstance(word["id"], int)):
                start = document.text.find(word["form"], place, place + len(word["form"]) + 2)
                start, place = (start, start + len(word["form"])) if start >= 0 else (place, place)
                edges = word["deps"] or [(word["deprel"], word["head"])]
                heads = [(before + at, label) for label, at in edges if isinstance(at, int) and at]
                document.tokens.append(Token(start, place, word["upos"], heads))
                mentions.read((word["misc"] or {}).get("Entity") or "", start, place)
        document.chains = mentions.chains()
        yield document


def read_litbank(content: str) -> Iterator[Document]:
    """Reads coreference in the layout of CoNLL 2012."""
    for name, body in re.findall(r"(?s)#begin document \((.*?)\).*?\n(.*?)#end document", content):
        document, mentions = Document(name, ""), _Mentions()
        for block in filter(str.strip, body.split("\n\n")):
            rows = [line.split("\t") for line in block.strip("\n").split("\n")]
            text, spans = detokenise(row[3] for row in rows)
            offset = document.append(text)
            for row, (start, end) in zip(rows, spans, strict=True):
                mentions.read(row[-1], offset + start, offset + end)
        document.chains = mentions.chains()
        yield document


def read_gap(content: str) -> Iterator[Document]:
    """Reads GAP's table, in which each row is a passage with a pronoun and two names."""
    rows = filter(str.strip, content.split("\n"))
    for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
        pronoun, *names = (_gap_span(row, column) for column in ("Pronoun", "A", "B"))
        answers = [row[f"{column}-coref"].upper() == "TRUE" for column in "AB"]
        choice = Choice(pronoun, list(zip(names, answers, strict=True)))
        yield Document(row["ID"], row["Text"], choices=[choice])


def _gap_span(row: dict[str, str], column: str) -> Span:
    start = int(row[f"{column}-offset"])
    if not row[column] or not row["Text"].startswith(row[column], start):
        raise ValueError(f"the text of {row['ID']} lacks its {column} at {start}")
    return start, start + len(row[column])


def read_sense_lines(content: str) -> Iterator[Document]:
    """Reads JSON Lines that each have a `document`, a sentence's `text`, and its `senses`."""
    documents: dict[str, Document] = {}
    for record in map(json.loads, filter(str.strip, content.split("\n"))):
        document = documents.setdefault(record["document"], Document(record["document"], ""))
        offset = document.append(record["text"])
        document.senses += [
            Sense(offset + start, offset + end, concept) for start, end, concept in record["senses"]
        ]
    yield from documents.values()


def read_semcor(content: str) -> Iterator[Document]:
    """Reads a tagged file of SemCor 3.0, in its own SGML or in NLTK's XML. Names are left out."""
    for context in lxml.html.fromstring(content.encode()).iter("context"):
        document = Document(context.get("filename", ""), "")
        for sentence in context.iter("s"):
            words = list(sentence.iter("wf", "punc"))
            text, spans = detokenise((word.text or "").replace("_", " ") for word in words)
            offset = document.append(text)
            for word, (start, end) in zip(words, spans, strict=True):
                number, kind = word.get("wnsn", "0").partition(";")[0], word.get("lexsn", "")[:1]
                if (
                    kind in _SYNSET_TYPES
                    and number.isdigit()
                    and int(number)
                    and not word.get("pn")
                ):
                    concept = f"{word.get('lemma')}.{_SYNSET_TYPES[kind]}.{int(number):02}"
                    document.senses.append(Sense(offset + start, offset + end, concept))
        yield document
