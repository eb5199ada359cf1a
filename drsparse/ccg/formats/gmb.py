"""Boxer's XML for derivations, as the GMB's `en.der.xml`, with a term on every node."""

import itertools
from collections.abc import Iterator

from lxml import etree

from drsparse.ccg.categories import BACKWARD, FORWARD, MAX_LENGTH, Atom, Category, parse_category
from drsparse.ccg.composition import annotate
from drsparse.ccg.derivations import LEXICAL, Derivation
from drsparse.ccg.formats.records import Builder, Record
from drsparse.errors import DrsparseError
from drsparse.formats.boxer.boxer_xml import HEAD, TAIL, parse_text
from drsparse.formats.boxer.gmb_xml import Element, attribute, element_error, read_term
from drsparse.formats.boxer.gmb_xml_writer import TermWriter
from drsparse.formats.boxer.xml_text import FIRST_WORD, Words

__all__ = ["HEAD", "TAIL"]

NODES = ("lex", "unaryrule", "binaryrule")  # By their numbers of children.
_SLASHES = {"forward": FORWARD, "backward": BACKWARD}


def read(text: str) -> Iterator[Record]:
    """Yields a record for each `der` element."""
    holders = list(parse_text(text).iter("der"))
    if not holders:
        raise DrsparseError("holds no <der> element")
    for number, holder in enumerate(holders, 1):
        yield Record(holder.get("id") or str(number), read_derivation(holder))


def read_derivation(holder: Element) -> Derivation | None:
    """Returns the derivation in a `der`, unless it is of a failed parse."""
    roots = list(holder.iterchildren(*NODES))
    if len(roots) > 1:
        raise element_error(roots[1], "follows a derivation, where only one belongs")
    return _read(roots[0], Builder()) if roots else None


def _read(element: Element, builder: Builder) -> Derivation | None:
    category, meaning = element.find("cat/*"), element.find("sem/*")
    if category is None:
        raise element_error(element, "lacks its <cat>")
    rule = LEXICAL if element.tag == "lex" else attribute(element, "type")
    tags = tuple((attribute(tag, "type"), tag.text or "") for tag in element.iterchildren("tag"))
    try:
        term = None if meaning is None else read_term(meaning)
        word, label = element.findtext("token", "").strip(), parse_category(category_text(category))
        builder.open(Derivation(rule, label, (), word, tags, term))
        for child in element.iterchildren(*NODES):
            _read(child, builder)
        return builder.close()
    except DrsparseError as error:
        raise error.at(line=element_error(element, "").line) from None


def category_text(element: Element, depth: int = 0) -> str:
    """Returns the category that an element of a `cat` holds, as it is written out."""
    if element.tag == "atomic":
        feature = element.get("feature")
        return (element.text or "").strip() + (f"[{feature}]" if feature else "")
    if element.tag not in _SLASHES or len(element) != 2 or 4 * depth > MAX_LENGTH:
        raise element_error(element, "is not a CCG category")
    text = _SLASHES[element.tag].join(category_text(part, depth + 1) for part in element)
    return f"({text})" if depth else text


def format_record(record: Record) -> str:
    """Returns a record as one `der` element."""
    try:
        holder = etree.Element("der", id=record.id)
        if record.derivation:
            _add(holder, annotate(record.derivation), itertools.count(FIRST_WORD))
    except ValueError:
        raise DrsparseError(f"XML cannot hold the control character in {record.id}") from None
    return etree.tostring(holder, encoding="unicode", pretty_print=True).rstrip()


def _add(parent: Element, node: Derivation, numbers: Iterator[int]) -> None:
    element = etree.SubElement(parent, NODES[len(node.children)])
    if node.children:
        element.set("type", node.rule)
    else:
        element.set("id", str(next(numbers)))
        etree.SubElement(element, "token").text = node.word
    for name, value in node.tags:
        etree.SubElement(element, "tag", type=name).text = value
    _add_category(etree.SubElement(element, "cat"), node.category)
    if node.term:
        TermWriter((), Words(None), early=True).add(etree.SubElement(element, "sem"), node.term)
    for child in node.children:
        _add(element, child, numbers)


def _add_category(parent: Element, category: Category) -> None:
    if isinstance(category, Atom):
        feature = {"feature": category.feature} if category.feature else {}
        etree.SubElement(parent, "atomic", feature).text = category.name
        return
    element = etree.SubElement(parent, "forward" if category.slash == FORWARD else "backward")
    _add_category(element, category.result)
    _add_category(element, category.argument)
