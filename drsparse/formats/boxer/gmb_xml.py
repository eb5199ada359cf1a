"""Boxer's XML for terms, as Boxer itself writes it and in the dialects of GMB 1.0.0 and 2.2.0."""

import re
from collections.abc import Iterable

from lxml import etree

from drsparse.errors import DrsparseError
from drsparse.formats.boxer.boxer_terms import QUANTITIES, Anchor, Variables
from drsparse.logic.nesting import too_deep
from drsparse.logic.pmb_grammar import relation_predicate
from drsparse.logic.syntax.cursor import MAX_DEPTH
from drsparse.logic.terms import Constant, Drs, Lab, Literal, Sdrs, Term, Variable, join

Element = etree._Element

_is_unbound = re.compile(r"_[GL]?[0-9]+").fullmatch  # What Boxer writes for a value that it lacks.
_BESIDE_THE_TERM = frozenset({"indexlist", "tokens", "taggedtokens"})
_PLAIN = {
    **{name: name for name in ("lam", "app", "merge", "sub", "not", "nec", "pos", "imp", "or")},
    "smerge": "merge",
    "whq": "dup",
    "duplex": "dup",
}


def parse_xml(content: bytes, path: object = None) -> Element:
    """Returns the root of a file, without loading the DTD or any entity that it names."""
    parser = etree.XMLParser(
        resolve_entities=False,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,
        collect_ids=False,  # The GMB's ids are numbers, which XML forbids.
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise DrsparseError(f"broken XML: {error.msg}", path=path, line=error.lineno) from None


def read_term(element: Element) -> Term:
    """Returns the term under `element`, with its variables renumbered."""
    _spell_out_quantifiers(element)
    term = _term(element, variables := Variables(), 0)
    try:
        return variables.numbered(term)
    except DrsparseError as error:
        raise error.at(line=_line(element)) from None


def _spell_out_quantifiers(element: Element) -> None:
    """Adds to the restrictor of *two*, *most* and the like a `card` that says which it is."""
    for duplex in list(element.iter("duplex")):
        boxes = [child for child in duplex if child.tag not in _BESIDE_THE_TERM]
        if (quantity := QUANTITIES.get(duplex.get("type", ""))) and boxes:
            boxes[0].addprevious(restrictor := etree.Element("merge"))
            restrictor.append(boxes[0])
            etree.SubElement(box := etree.SubElement(restrictor, "drs"), "dom")
            card = {"arg": attribute(duplex, "var"), "value": quantity, "type": "eq"}
            etree.SubElement(etree.SubElement(box, "con"), "card", card)
            del duplex.attrib["type"]


def drop_repeated_referents(element: Element) -> None:
    """Removes each referent that is declared a second time for the same box.

    In a projective DRS, a resolved anaphor declares its antecedent again.
    """
    declared = set()
    for referent in list(element.iter("dr")):
        key = _label(referent), referent.get("name")
        if key[0] and key in declared and (group := referent.getparent()) is not None:
            group.remove(referent)
        declared.add(key)


def _label(item: Element) -> str | None:
    """Returns the label of the box that an item points at, or `None` if it has no pointer.

    Outside projective DRSs, Boxer fills that attribute with `l`, or with a list of words.
    """
    label = item.get("label")
    return None if label is None or label == "l" or label.startswith("[") else label


def read_anchors(element: Element) -> tuple[Anchor, ...]:
    """Returns an anchor for each referent and condition under `element`, in the term's order."""
    anchors = []
    for item in element.iter():
        group = item.getparent()
        if group is None or group.tag not in ("dom", "domain", "con", "conds"):
            continue
        indices = item.iterfind("*/indexlist/index" if item.tag == "cond" else "indexlist/index")
        box, label = next(item.iterancestors("drs"), item), _label(item)
        listed = [] if label else item.get("label", "").strip("[]").split(",")
        tokens = filter(None, map(word_number, [index.text for index in indices] or listed))
        pointer = label if label != box.get("label") else None
        anchors.append(Anchor(tuple(tokens), pointer))
    return tuple(anchors)


def word_number(identifier: str | None) -> int | None:
    """Returns the number in a word's id, such as `i1001`."""
    found = re.fullmatch(r"\s*i?([0-9]{1,9})\s*", identifier or "")
    return int(found[1]) if found else None


def element_error(element: Element, cause: str) -> DrsparseError:
    """Returns an error that names an element and its line."""
    return DrsparseError(f"<{element.tag}> {cause}", line=_line(element))


def attribute(element: Element, name: str) -> str:
    """Returns an attribute of an element, and raises if it is missing."""
    value = element.get(name)
    if value is None:
        raise element_error(element, f"lacks its {name!r} attribute")
    return value


def _line(element: Element) -> int | None:
    line: int | None = element.sourceline  # type: ignore[assignment]
    return line


def _variable(element: Element, variables: Variables, name: str | None = None) -> Variable:
    """Returns the variable in an element's attribute `name`, or else in its text.

    Without `--instantiate`, Boxer writes `[]:` before each use of a referent.
    """
    text = attribute(element, name) if name else (element.text or "").strip()
    if not (variable := variables.get(text.removeprefix("[]:"))):
        raise element_error(element, f"has {text!r} where a variable such as x1 belongs")
    return variable


def _term(element: Element, variables: Variables, depth: int) -> Term:
    if depth > MAX_DEPTH:
        raise too_deep().at(line=_line(element))
    inner = [child for child in element if child.tag not in _BESIDE_THE_TERM]

    def terms(parent: Element | list[Element]) -> tuple[Term, ...]:
        return tuple([_term(child, variables, depth + 1) for child in parent])

    def literals(parent: Element) -> tuple[Literal, ...]:
        return terms(parent)  # type: ignore[return-value]  # The grammar checks them later.

    match element.tag, inner:
        case "var", []:
            return _variable(element, variables)
        case "drs", [domain, conditions]:
            _expect([domain], "dom", "domain")
            _expect(domain, "dr")
            _expect([conditions], "con", "conds")
            return Drs(
                tuple(_variable(item, variables, "name") for item in domain), literals(conditions)
            )
        case "cond", [condition]:
            return _term(condition, variables, depth)
        case "sdrs", [segments, relations]:
            _expect([segments], "constituents")
            _expect([relations], "relations")
            return Sdrs(terms(segments), literals(relations))
        case "constituent", [body]:
            return Lab(_variable(element, variables, "label"), _term(body, variables, depth + 1))
        case "alfa", _:
            return Literal("alfa", (Constant(attribute(element, "type")), *terms(inner)))
        case "prop", _:
            return Literal("prop", (_variable(element, variables, "argument"), *terms(inner)))
        case "timex", [time]:
            return Literal("timex", (_variable(element, variables, "arg"), _time(time)))
        case tag, _ if tag in _PLAIN and (tag != "lam" or len(inner) == 2):
            return join(_PLAIN[tag], terms(inner))
    basic = _basic(element, variables)
    if inner:
        raise element_error(inner[0], f"does not belong in <{element.tag}>")
    return basic


def _expect(elements: Iterable[Element], *tags: str) -> None:
    for element in elements:
        if element.tag not in tags:
            raise element_error(element, f"stands where <{'> or <'.join(tags)}> belongs")


def _basic(element: Element, variables: Variables) -> Literal:
    """Returns the condition of an element that holds no box."""

    def literal(predicate: str, slots: tuple[str, ...], *constants: str) -> Literal:
        names = [_variable(element, variables, slot) for slot in slots]
        return Literal(predicate, (*names, *map(Constant, constants)))

    def text(name: str) -> str:
        return attribute(element, name)

    def known(name: str, unknown: str) -> str:
        return unknown if _is_unbound(text(name)) else text(name)

    one, two = ("arg",), ("arg1", "arg2")
    match element.tag:
        case "pred":
            return literal("pred", one, text("symbol"), f"{text('type')}.{known('sense', '0'):0>2}")
        case "named":
            return literal("named", one, text("symbol"), element.get("class") or text("type"))
        case "rel":
            symbol = text("symbol")
            return literal("rel" if relation_predicate(symbol) == "rel" else "role", two, symbol)
        case "drel":
            return literal("rel", two, text("sym"))
        case "eq":
            return literal("eq", two)
        case "card":
            return literal("card", one, known("value", "?"), known("type", "eq"))
    raise element_error(element, "is not an element of a GMB term, or has the wrong children")


def _time(element: Element) -> Literal:
    text = (element.text or "").strip()
    if element.tag == "date" and (date := re.fullmatch(r"\+?(-?\w{4})(\w\w)(\w\w)", text)):
        return Literal("date", tuple(map(Constant, date.groups())))
    if element.tag in ("time", "unknown"):
        return Literal("time", (Constant(text or "unknown"),))
    raise element_error(element, f"holds {text!r}; expected a time, or a date such as +2003XXXX")
