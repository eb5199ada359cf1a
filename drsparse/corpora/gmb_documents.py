"""Turns the files of one GMB document into examples."""

import contextlib
import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from drsparse.ccg.formats.gmb import NODES, category_text
from drsparse.corpora.builder import Example
from drsparse.errors import DrsparseError
from drsparse.files import decode, split_lines
from drsparse.formats.boxer.gmb_xml import (
    Element,
    attribute,
    element_error,
    parse_xml,
    read_anchors,
    read_term,
)
from drsparse.formats.term import format_term

Files = Mapping[str, bytes]

SENTENCE_FILES = ("en.raw", "en.tok.off", "en.der.xml")
DOCUMENT_FILES = (*SENTENCE_FILES, "en.drs.xml")
NODE_FIELDS = ("rule", "category", "word", "lemma", "pos", "entity", "term")
_TOKENS_PER_SENTENCE = 1000  # A token's id is this times its sentence, plus its position.
_ALIGNMENT = re.compile(rb"<indexlist>.*?</indexlist>")


class _Token(NamedTuple):
    start: int
    end: int
    id: int
    word: str


def read_sentences(name: str, files: Files) -> list[Example | None]:
    """Returns an example for each sentence, or `None` where the corpus has no parse of it."""
    raw, tokens = _text(files)
    examples: list[Example | None] = []
    with _reading(files, "en.der.xml") as root:
        for derivation in root.iterfind("der"):
            number = _integer(derivation, "id")
            own = [token for token in tokens if token.id // _TOKENS_PER_SENTENCE == number]
            if not own:
                raise element_error(derivation, f"is of sentence {number}, which en.tok.off lacks")
            meaning = derivation.find("*/sem/*")
            if meaning is None:
                examples.append(None)
                continue
            example = _example(f"{name}/{number}", raw, own, meaning, derivation)
            examples.append({**example, "derivation": list(map(_node, derivation.iter(*NODES)))})
    return examples


def read_document(name: str, files: Files) -> list[Example | None]:
    """Returns the one example of a whole document."""
    raw, tokens = _text(files)
    with _reading(files, "en.der.xml") as derivations, _reading(files, "en.drs.xml") as root:
        parts = root.findall("xdrs/*")
        if not parts:
            raise element_error(root, "holds no <xdrs>")
        return [_example(name, raw, tokens, parts[-1], derivations)]


def _example(name: str, raw: str, tokens: list[_Token], meaning: Element, tree: Element) -> Example:
    lemmas = {leaf.get("id"): _tags(leaf).get("lemma", "") for leaf in tree.iter("lex")}
    anchors = read_anchors(meaning)
    return {
        "id": name,
        "text": " ".join(raw[tokens[0].start : tokens[-1].end].split()),
        "token_ids": [token.id for token in tokens],
        "tokens": [token.word for token in tokens],
        "lemmas": [lemmas.get(str(token.id), "") for token in tokens],
        "term": format_term(read_term(meaning)),
        "alignment": [" ".join(map(str, anchor.tokens)) for anchor in anchors],
        "pointers": [anchor.pointer or "" for anchor in anchors],
    }


@contextlib.contextmanager
def _reading(files: Files, name: str) -> Iterator[Element]:
    """Gives the root of an XML file, and adds the file's name to any error within the block."""
    try:
        yield parse_xml(files[name])
    except DrsparseError as error:
        raise error.at(path=name) from None


def _text(files: Files) -> tuple[str, list[_Token]]:
    """Returns a document's raw text and its tokens, and raises unless their offsets fit it."""
    raw = decode(files["en.raw"], "en.raw")
    tokens = []
    for number, line in enumerate(split_lines(decode(files["en.tok.off"], "en.tok.off")), 1):
        match line.strip().split(maxsplit=3):
            case [start, end, index, word] if (start + end + index).isdecimal():
                tokens.append(_Token(int(start), int(end), int(index), word))
                if not _are_alike(found := raw[int(start) : int(end)], word):
                    cause = f"puts {word!r} where en.raw has {found!r}"
                    raise DrsparseError(cause, path="en.tok.off", line=number)
            case [_, *_]:
                cause = "expected a start, an end, an id and a token"
                raise DrsparseError(cause, path="en.tok.off", line=number)
    if not tokens or tokens[-1].end > len(raw):
        raise DrsparseError("its offsets do not fit en.raw", path="en.tok.off")
    return raw, tokens


def _are_alike(text: str, token: str) -> bool:
    """Whether two spellings differ only in spaces and punctuation, which a tokeniser respells."""
    return text == token or [*filter(str.isalnum, text)] == [*filter(str.isalnum, token)]


def _node(node: Element) -> Example:
    """Returns the stored fields of one node of a derivation. Only a leaf has a word and a term."""
    leaf, tags = node.tag == "lex", _tags(node)
    category, meaning = node.find("cat/*"), node.find("sem/*")
    if category is None or meaning is None:
        raise element_error(node, "lacks its <cat> or its <sem>")
    return {
        "rule": "lex" if leaf else attribute(node, "type"),
        "children": NODES.index(node.tag),
        "category": category_text(category),
        "token_id": _integer(node, "id") if leaf else 0,
        "word": node.findtext("token", "") if leaf else "",
        "lemma": tags.get("lemma", ""),
        "pos": tags.get("pos", ""),
        "entity": tags.get("ne") or tags.get("namex", ""),
        "term": _lexical_term(meaning) if leaf else "",
    }


def _lexical_term(meaning: Element) -> str:
    """Returns a word's term as text. Most words recur, so each distinct term is read only once."""
    try:
        return _term_of_xml(_ALIGNMENT.sub(b"", etree.tostring(meaning, with_tail=False)))
    except DrsparseError:
        return format_term(read_term(meaning))  # Now the error has its line in the file.


@functools.lru_cache(maxsize=1 << 15)
def _term_of_xml(content: bytes) -> str:
    return format_term(read_term(parse_xml(content)))


def _tags(node: Element) -> dict[str | None, str]:
    """Returns the first tag of each type that a node has."""
    return {tag.get("type"): tag.text or "" for tag in node.iterchildren("tag", reversed=True)}


def _integer(element: Element, name: str) -> int:
    value = attribute(element, name).removeprefix("i")
    if not value.isdecimal():
        raise element_error(element, f"has {value!r} as its {name}; expected a number")
    return int(value)
