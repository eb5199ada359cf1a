"""Writes a term as the elements that `gmb_xml.read_term` reads."""

import itertools
from collections.abc import Sequence

from lxml import etree

from drsparse.formats.boxer.gmb_xml import Element
from drsparse.formats.boxer.xml_text import FIRST_WORD, Words
from drsparse.formats.entry import Note
from drsparse.logic.clausal.clauses import unquoted
from drsparse.logic.flattening import BOX_OPERATORS, basic_clause
from drsparse.logic.terms import Constant, Drs, Lab, Lam, Literal, Sdrs, Term, Variable

_add = etree.SubElement


class TermWriter:
    """Writes one term, in the dialect of GMB 2.2.0 or, if `early`, of 1.0.0."""

    def __init__(self, notes: Sequence[Note], words: Words, *, early: bool) -> None:
        self._notes = itertools.chain(notes, itertools.repeat(Note()))
        self._labels = (f"b{number}" for number in itertools.count(1))
        self._words = words
        self._early = early

    def add(self, parent: Element, term: Term) -> None:
        """Adds the elements of `term` to `parent`."""
        match term:
            case Variable():
                _add(parent, "var").text = str(term)
            case Drs():
                self._box(parent, term)
            case Sdrs(segments, relations):
                discourse = _add(parent, "sdrs")
                self._add_all(_add(discourse, "constituents"), segments)
                group = _add(discourse, "relations")
                for relation in relations:
                    first, second, name = map(str, relation.arguments)
                    _add(group, "drel", arg1=first, arg2=second, sym=name)
            case Lab(label, body):
                self.add(_add(parent, "constituent", label=str(label)), body)
            case Literal("alfa", (kind, *boxes)):
                self._add_all(_add(parent, "alfa", type=str(kind)), boxes)
            case Lam(variable, body):
                self._add_all(_add(parent, "lam"), (variable, body))
            case Literal(operator, arguments):
                self._add_all(_add(parent, operator), arguments)

    def _add_all(self, parent: Element, terms: Sequence[Term]) -> None:
        for term in terms:
            self.add(parent, term)

    def _box(self, parent: Element, box: Drs) -> None:
        label = next(self._labels)

        def pointer(note: Note) -> dict[str, str]:
            return {} if self._early else {"label": note.pointer or label}

        element = _add(parent, "drs", {"type": "normal"} | pointer(Note()))
        domain = _add(element, "dom" if self._early else "domain")
        for referent, note in zip(box.referents, self._notes, strict=False):
            self._align(_add(domain, "dr", pointer(note), name=str(referent)), note)
        conditions = _add(element, "con" if self._early else "conds")
        for condition, note in zip(box.conditions, self._notes, strict=False):
            holder = conditions if self._early else _add(conditions, "cond", pointer(note))
            item = _add(holder, *self._condition(condition))
            self._align(item, note)
            self._inside(item, condition)

    def _align(self, item: Element, note: Note) -> None:
        """Adds to an item the ids of the words that its note's spans cover."""
        indices = _add(item, "indexlist")
        for word in self._words.covering(note.spans):
            _add(indices, "index", pos=str(word - FIRST_WORD + 1)).text = f"i{word}"

    def _condition(self, condition: Literal) -> tuple[str, dict[str, str]]:
        """Returns the tag and the attributes of a condition's element."""
        leaves = (a for a in condition.arguments if isinstance(a, Variable | Constant))
        match condition.predicate, list(map(str, leaves)):
            case "pred", [referent, word, sense]:
                kind, _, number = sense.partition(".")
                number = number.removeprefix("0") if len(number) == 2 else number
                return "pred", {"arg": referent, "symbol": word, "type": kind, "sense": number}
            case "named", [referent, name, kind]:
                kinds = {"type": kind} if self._early else {"class": kind, "type": "nam"}
                return "named", {"arg": referent, "symbol": name, **kinds}
            case "rel" | "role", [first, second, name]:
                return "rel", {"arg1": first, "arg2": second, "symbol": name, "sense": "0"}
            case "eq", [first, second]:
                return "eq", {"arg1": first, "arg2": second}
            case "card", [referent, number, kind]:
                return "card", {"arg": referent, "value": number, "type": kind}
            case "timex", [referent]:
                return "timex", {"arg": referent}
            case "prop", [referent, *_]:
                return "prop", {"argument": referent}
            case "dup", _:
                return ("whq", {}) if self._early else ("duplex", {"type": "whq"})
        return condition.predicate, {}

    def _inside(self, item: Element, condition: Literal) -> None:
        """Adds the boxes or the time that a condition holds to its element."""
        match condition.predicate, condition.arguments:
            case "timex", (_, Literal(kind)):
                _add(item, kind).text = unquoted(basic_clause(condition)[-1])
            case "prop", (_, box):
                self.add(item, box)
            case name, boxes if name in BOX_OPERATORS:
                self._add_all(item, boxes)
