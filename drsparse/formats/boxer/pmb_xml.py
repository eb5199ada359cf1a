"""The PMB's XML. Each item is labelled with its box, so each element is one clause.

The corpus's files do not say which box presupposes which, or what release they are from. Those
that we write do, in `presupposes` elements and a `dialect` attribute. A relation between boxes
that the corpus has no element for is a `link`.
"""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from drsparse.formats.boxer.gmb_xml import Element, attribute, element_error
from drsparse.formats.boxer.xml_text import read_span
from drsparse.formats.entry import Note
from drsparse.logic.boxes.outline import Kind, Outline, inner_boxes
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    declared_referents,
    is_constant,
    quoted,
    spelling_fault,
    unquoted,
)
from drsparse.logic.nesting import too_deep
from drsparse.logic.pmb_grammar import PRESUPPOSITION, relation_predicate
from drsparse.logic.syntax.cursor import MAX_DEPTH

_EARLY = {"not": "NOT", "pos": "POS", "nec": "NEC", "imp": "IMP", "or": "DIS", "duplex": "DUP"}
_LATE = _EARLY | {"not": "NEGATION", "pos": "POSSIBILITY", "nec": "NECESSITY"}
_ELEMENTS = {
    *("taggedtokens", "tagtoken", "tags", "tag", "tokens", "token", "indexlist", "index"),
    *("drs", "domain", "dr", "conds", "cond", "presupposes"),
    *("sdrs", "constituents", "constituent", "sub", "relations", "drel"),
}
_looks_like_referent = re.compile(r"[xetsp][0-9]+").fullmatch
_add = etree.SubElement


def is_pmb(document: Element) -> bool:
    """Tells whether an `xdrs` element is of the PMB. One of the GMB has no synsets."""
    return bool(document.xpath("@dialect | .//pred[@synset] | .//comp | .//dr[@from]"))


def read_clauses(document: Element) -> tuple[Clauses, tuple[Note, ...]]:
    """Returns the clauses of an `xdrs`, and the span of each."""
    stated = document.get("dialect")
    if stated not in (None, *Dialect):
        raise element_error(document, f"has the unknown dialect {stated!r}")
    dialect = Dialect(stated or Dialect.PMB4)
    reader = _Reader(document, _EARLY if dialect is Dialect.PMB2 else _LATE)
    found = list(reader.clauses())
    for clause, element in found:
        if not all((clause.box, clause.symbol, *clause.arguments)):
            raise element_error(element, "has an empty attribute")
        if fault := spelling_fault(clause):
            raise element_error(element, f"is no clause: {fault}")
    if not stated:  # The release's clauses have no TSU, and do tie presuppositions to a box.
        found = [(_without_tsu(clause), element) for clause, element in found]
        found += _presuppositions(document, found)
    spans = [read_span(element, element.get("from"), element.get("to")) for _, element in found]
    lines = tuple(element.sourceline or 0 for _, element in found)
    notes = tuple(Note((span,) if span else ()) for span in spans) if any(spans) else ()
    return Clauses(tuple(clause for clause, _ in found), dialect, lines), notes  # type: ignore[arg-type]


def _without_tsu(clause: Clause) -> Clause:
    return Clause(clause.box, "TPR", clause.arguments[::-1]) if clause.symbol == "TSU" else clause


def _presuppositions(
    document: Element, found: list[tuple[Clause, Element]]
) -> list[tuple[Clause, Element]]:
    """Returns the `PRESUPPOSITION` clauses that the corpus's XML leaves implicit.

    A label that has no box element is a presupposition. It is tied to another such label that uses
    its referent, or else to the box in which its first item stands.
    """
    boxes = {box.get("label") for box in document.iter("drs", "sdrs", "constituent")}
    homes = {c.arguments[0]: c.box for c, _ in found if c.symbol == "REF"}
    users = {
        homes.get(name): clause.box
        for clause, _ in reversed(found)
        for name in clause.arguments
        if clause.box not in boxes and homes.get(name) != clause.box
    }
    first = {clause.box: element for clause, element in reversed(found) if clause.box not in boxes}
    links = []
    for label, element in reversed(first.items()):
        host = users.get(label) or attribute(next(element.iterancestors("drs"), element), "label")
        links.append((Clause(label, "PRESUPPOSITION", (host,)), element))
    return links


def _label(box: Element) -> str:
    """Returns the name of an element's box. An unlabelled `sdrs` takes its first segment's."""
    first = next(box.iter("constituent"), box) if box.get("label") is None else box
    return attribute(first, "label")


class _Reader:
    def __init__(self, document: Element, operators: dict[str, str]) -> None:
        self._document = document
        self._operators = operators
        self._declared = {referent.get("name") for referent in document.iter("dr")}

    def clauses(self) -> Iterator[tuple[Clause, Element]]:
        for element in self._document.iterdescendants():
            holder = next(element.iterancestors("sdrs"), self._document)
            if element.tag not in _ELEMENTS and not element.xpath("parent::cond"):
                raise element_error(element, "is not an element of the PMB's XML")
            if element.tag == "dr":
                yield Clause(_label(element), "REF", (attribute(element, "name"),)), element
            elif element.tag == "presupposes":
                boxes = (attribute(element, "host"),)
                yield Clause(_label(element), "PRESUPPOSITION", boxes), element
            elif element.tag == "constituent" and holder.get("label"):
                yield Clause(_label(holder), "DRS", (_label(element),)), element
            elif element.tag == "drel":
                symbol, first, second = (attribute(element, n) for n in ("sym", "arg1", "arg2"))
                box = holder.get("label")
                yield Clause(box or first, symbol, (first, second) if box else (second,)), element
            elif element.tag == "cond" and len(element) != 1:
                raise element_error(element, "must hold one condition")
            elif element.tag == "cond" and element[0].tag != "sdrs":
                symbol, *arguments = self._condition(element[0])
                yield Clause(_label(element), symbol, tuple(arguments)), element[0]

    def _argument(self, element: Element, name: str) -> str:
        value = attribute(element, name)
        as_it_stands = is_constant(value) or value in self._declared or _looks_like_referent(value)
        return value if as_it_stands else quoted(value)

    def _condition(self, element: Element) -> list[str]:
        boxes = [_label(box) for box in element.iterchildren("drs", "sdrs")]
        match element.tag, len(boxes):
            case "pred", 0:
                lemma, *sense = attribute(element, "synset").rsplit(".", 2)
                if len(sense) != 2:
                    raise element_error(element, "has no synset such as dog.n.01")
                return [lemma, quoted(".".join(sense)), self._argument(element, "arg")]
            case "named", 0:
                return [
                    "Name",
                    self._argument(element, "arg"),
                    quoted(attribute(element, "symbol")),
                ]
            case "rel" | "comp", 0:
                arguments = (self._argument(element, name) for name in ("arg1", "arg2"))
                return [attribute(element, "symbol"), *arguments]
            case "prop", 1:
                return [element.get("symbol", "PRP"), self._argument(element, "argument"), *boxes]
            case "link", 1:
                return [attribute(element, "symbol"), *boxes]
            case ("not" | "pos" | "nec", 1) | ("imp" | "or" | "duplex", 2):
                return [self._operators[element.tag], *boxes]
        raise element_error(element, "is not a condition of the PMB, or has the wrong children")


class ClauseWriter:
    """Writes clauses into an `xdrs`. Presupposed items stand in the box that presupposes them."""

    def __init__(self, meaning: Clauses, notes: Sequence[Note], dialect: Dialect) -> None:
        self._clauses = meaning.clauses
        self._notes = notes
        self._outline = Outline(meaning)
        operators = _EARLY if dialect is Dialect.PMB2 else _LATE
        self._tags = {symbol: tag for tag, symbol in operators.items()}
        self._declared = declared_referents(meaning)

    def add(self, document: Element) -> None:
        """Adds the elements of all the clauses to `document`."""
        self._discourse(document, self._outline.main, [], 0)
        for host, boxes in self._outline.presupposed.items():
            for box in (box for box, kind in boxes if kind == PRESUPPOSITION):
                _add(document, "presupposes", host=host, label=box)

    def _span(self, place: int) -> dict[str, str]:
        spans = self._notes[place].spans if self._notes else ()
        return dict(zip(("from", "to"), map(str, spans[0]), strict=True)) if spans else {}

    def _discourse(self, parent: Element, box: str, guests: list[str], depth: int) -> None:
        """Adds the element of a box, with those that continue it.

        The items of the boxes in `guests` are written inside it too.
        """
        if depth > MAX_DEPTH:
            raise too_deep()
        if not (links := self._outline.continuations(box)):
            self._segmented(parent, box, guests, depth)
            return
        discourse = _add(parent, "sdrs")
        segments, relations = _add(discourse, "constituents"), _add(discourse, "relations")
        self._segmented(_add(segments, "constituent", label=box), box, guests, depth + 1)
        for place in links:
            first, symbol, (second,) = self._clauses[place]
            self._segmented(_add(segments, "constituent", label=second), second, [], depth + 1)
            _add(relations, "drel", self._span(place), arg1=first, arg2=second, sym=symbol)

    def _segmented(self, parent: Element, box: str, guests: list[str], depth: int) -> None:
        """Adds a box as an `sdrs` if it has segments, and else as a `drs`."""
        if not (places := self._outline.parts(box).discourse):
            self._plain(parent, box, guests, depth)
            return
        discourse = _add(parent, "sdrs", label=box)
        segments, relations = _add(discourse, "constituents"), _add(discourse, "relations")
        guests = [*guests, box]
        for place in places:
            _, symbol, (first, *others) = self._clauses[place]
            if others:
                _add(relations, "drel", self._span(place), arg1=first, arg2=others[0], sym=symbol)
            elif self._outline.owns(first, place):
                segment = _add(segments, "constituent", label=first)
                self._discourse(segment, first, guests, depth + 1)
                guests = []
            else:
                _add(_add(segments, "constituent", label=first), "drs", label=first)
        # The rest is ill-formed: boxes that are related, but not named as segments.
        for place in places:
            for name in dict.fromkeys(self._clauses[place].arguments):
                if self._outline.kinds[place] is Kind.RELATION and self._outline.owns(name, place):
                    self._discourse(discourse, name, guests, depth + 1)
                    guests = []
        if guests:
            self._plain(discourse, box, guests[:-1], depth)

    def _plain(self, parent: Element, box: str, guests: list[str], depth: int) -> None:
        """Adds a `drs` with the items of `box`, of `guests`, and of what they presuppose."""
        element = _add(parent, "drs", label=box)
        domain, conditions = _add(element, "domain"), _add(element, "conds")
        members = [*guests, box]
        for member in members:
            for name, _ in self._outline.presupposed.get(member, ()):
                if self._outline.continuations(name) or self._outline.parts(name).discourse:
                    self._discourse(_add(conditions, "cond", label=name), name, [], depth + 1)
                else:
                    members.append(name)
            referents, own, _ = self._outline.parts(member)
            for place in referents:
                name = self._clauses[place].arguments[0]
                _add(domain, "dr", {"label": member, "name": name} | self._span(place))
            for place in own:
                self._condition(_add(conditions, "cond", label=member), place, depth + 2)

    def _condition(self, parent: Element, place: int, depth: int) -> None:
        clause, kind = self._clauses[place], self._outline.kinds[place]
        tag, attributes = self._element(clause, kind)
        element = _add(parent, tag, attributes | self._span(place))
        boxes = inner_boxes(clause, kind)
        for position, box in enumerate(boxes):
            if self._outline.owns(box, place) and box not in boxes[:position]:
                self._discourse(element, box, [], depth)
            else:
                _add(element, "drs", label=box)

    def _element(self, clause: Clause, kind: Kind) -> tuple[str, dict[str, str]]:
        """Returns the tag and the attributes of a clause's element."""
        _, symbol, arguments = clause
        first, second = self._argument(arguments[0]), self._argument(arguments[-1])
        if kind is Kind.CONCEPT:
            return "pred", {"arg": second, "symbol": symbol, "synset": f"{symbol}.{first}"}
        if kind is Kind.CONTENT:
            return "prop", {"argument": first} | ({} if symbol == "PRP" else {"symbol": symbol})
        if kind is not Kind.BASIC:
            known = symbol in self._tags and (kind is Kind.OPERATOR) == (symbol in _EARLY.values())
            return (self._tags[symbol], {}) if known else ("link", {"symbol": symbol})
        if symbol == "Name" and is_constant(arguments[1]):
            return "named", {"arg": first, "symbol": unquoted(arguments[1])}
        tag = "comp" if relation_predicate(symbol) == "comp" else "rel"
        return tag, {"symbol": symbol, "arg1": first, "arg2": second}

    def _argument(self, name: str) -> str:
        """Returns an argument without its quotes, unless it would then look like a referent."""
        bare = unquoted(name)
        ambiguous = bare in self._declared or _looks_like_referent(bare) or is_constant(bare)
        return bare if is_constant(name) and not ambiguous else name
