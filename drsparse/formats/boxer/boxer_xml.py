"""Files of Boxer's XML: the documents and derivations of the GMB, and the documents of the PMB.

A term is written in the dialect of GMB 2.2.0, and clauses of the PMB in the PMB's.
"""

import re
from collections.abc import Iterator

from lxml import etree

from drsparse.errors import DrsparseError
from drsparse.formats.boxer import pmb_xml
from drsparse.formats.boxer.boxer_terms import QUOTED_ATOM, anchored_notes, atom_text
from drsparse.formats.boxer.gmb_xml import (
    Element,
    drop_repeated_referents,
    element_error,
    parse_xml,
    read_anchors,
    read_term,
)
from drsparse.formats.boxer.gmb_xml_writer import TermWriter
from drsparse.formats.boxer.xml_text import XML_ID, Words, read_words
from drsparse.formats.entry import Entry
from drsparse.formats.structure import as_clauses, as_term, clause_losses, term_losses
from drsparse.logic.clausal.clauses import Clauses, Dialect, Meaning
from drsparse.logic.clausal.signatures import detect_dialect
from drsparse.logic.flattening import to_clauses
from drsparse.logic.nesting import to_term
from drsparse.logic.referents.variables import renumber
from drsparse.logic.tokens import from_tokens, to_tokens

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<xdrs-output version="drsparse">\n'
TAIL = "</xdrs-output>\n"

_TERMS = ("lam", "drs", "sdrs", "merge", "alfa", "app", "var")
_WORDS = ("words", "postags", "netags", "taggedtokens")
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_is_quoted = re.compile(QUOTED_ATOM).fullmatch


def parse_text(text: str) -> Element:
    """Returns the root element of a file of Boxer's XML, given its decoded text."""
    # The text is decoded already, so what the declaration says of its encoding is out of date.
    # Boxer's comments hold the sentence, and so may hold `--`, which XML forbids there.
    for pattern in (_DECLARATION, _COMMENT):
        text = pattern.sub(lambda match: "\n" * match[0].count("\n"), text)
    root = parse_xml(text.encode())
    for entity in root.iter(etree.Entity):
        cause = f"the entity {entity} is not read; write out its text"
        raise DrsparseError(cause, line=entity.sourceline)  # type: ignore[arg-type]
    if _is_quoted(root.get("version", "")):
        _unquote(root)
    return root


def _unquote(root: Element) -> None:
    """Removes the Prolog quotes that Boxer puts around tags and categories since SWI-Prolog 7."""
    for element in root.iter("tag", "atomic", "token"):
        is_written_plain = element.tag == "token" and not element.xpath("parent::lex")
        if not is_written_plain and _is_quoted(element.text or ""):
            element.text = atom_text(element.text or "")
    for element in root.iter("xdrs"):
        if _is_quoted(identifier := element.get(XML_ID, "")):
            element.set(XML_ID, atom_text(identifier))


def read(text: str) -> Iterator[Entry]:
    """Yields the meaning of each `xdrs`, the term at the root of each `der`, or each bare term."""
    if not _DECLARATION.sub("", text).strip():
        return
    root = parse_text(text)
    for holder in [root] if root.tag in ("xdrs", "der", *_TERMS) else root:
        line: int = holder.sourceline  # type: ignore[assignment]
        try:
            yield _entry(holder, line)
        except DrsparseError as error:
            yield Entry(line=line, fault=error.at(line=line))


def _entry(holder: Element, line: int) -> Entry:
    if holder.tag not in ("xdrs", "der", *_TERMS):
        raise element_error(holder, "is not a meaning; expected <xdrs>, <der> or a term")
    text, spans = read_words(holder)
    identifier = holder.get("document")
    if holder.tag == "xdrs" and pmb_xml.is_pmb(holder):
        clauses, notes = pmb_xml.read_clauses(holder)
        return Entry(clauses, line, text, None, identifier, notes)
    if holder.find("taggedtokens") is not None:  # GMB 1.0.0 gives every document the same id.
        identifier = identifier or re.sub(r"^xdrs(?=\d+$)", "", holder.get(XML_ID, "")) or None
    if holder.tag == "der":
        terms = holder.findall("*/sem/*")
        if not terms and holder.find("lexlist") is None:  # That is a failed parse.
            raise element_error(holder, "has no <sem> at its root")
    else:
        terms = [c for c in holder if c.tag not in _WORDS] if holder.tag == "xdrs" else [holder]
    if len(terms) > 1:
        raise element_error(terms[1], "follows a meaning, where only one belongs")
    if not terms:
        return Entry(Clauses(), line, text, None, identifier)
    drop_repeated_referents(terms[0])
    term, labels = read_term(terms[0]), (box.get("label") for box in terms[0].iter("drs"))
    notes = anchored_notes(labels, read_anchors(terms[0]), spans)
    return Entry(term, line, text, None, identifier, notes)


def format_entry(entry: Entry, *, early: bool = False) -> str:
    """Returns one `xdrs`. A term gets the dialect of GMB 1.0.0 if `early`."""
    try:
        document = _document(entry, early)
    except ValueError:
        raise DrsparseError("XML cannot hold the control character in this entry") from None
    return etree.tostring(document, encoding="unicode", pretty_print=True).rstrip()


def _document(entry: Entry, early: bool) -> Element:
    document = etree.Element("xdrs", {"document": entry.id} if entry.id else {})
    words = Words(entry.text)
    (words.add_plain if early else words.add_tagged)(document)
    if entry.meaning == Clauses():
        return document
    if not (dialect := _pmb_dialect(entry.meaning)):
        entry = as_term(entry)
        TermWriter(entry.notes, words, early=early).add(document, to_term(entry.meaning))
    elif early:
        raise DrsparseError("the XML of GMB 1.0.0 cannot hold the PMB's meanings; use --to xml")
    else:
        entry = as_clauses(entry)
        document.set("dialect", dialect)
        pmb_xml.ClauseWriter(to_clauses(entry.meaning), entry.notes, dialect).add(document)
    return document


def _pmb_dialect(meaning: Meaning) -> Dialect | None:
    """Returns which of the PMB's dialects a meaning is in, or `None` if the GMB's XML holds it."""
    stated = meaning.dialect if isinstance(meaning, Clauses) else None
    if stated not in (None, Dialect.GMB):
        return stated
    try:
        from_tokens(to_tokens(to_term(meaning)))
    except DrsparseError:
        return detect_dialect([to_clauses(meaning).clauses])
    return None


def entry_losses(entry: Entry) -> Iterator[str]:
    """Yields what XML cannot keep of an entry's notes."""
    if not _pmb_dialect(entry.meaning):
        if not entry.text and any(note.spans for note in entry.notes):
            yield "alignments with the text"
    elif any(len(note.spans) > 1 for note in entry.notes):
        yield "any span of a clause but the first"


def losses(meaning: Meaning) -> Iterator[str]:
    """Yields what XML cannot keep of a meaning."""
    if _pmb_dialect(meaning):
        yield from clause_losses(meaning)
    elif meaning != Clauses():
        yield from term_losses(meaning)
        if read_term(_document(Entry(meaning), False)[-1]) != renumber(to_term(meaning)):
            yield "the difference between role and rel, or the spelling of a sense"
