"""A meaning as the short run of words and symbols that the encoder reads.

It is kept as near to English as it can be, so that T5 has little to learn. A role stands before
its target as a preposition would, and a hint on it says how many concepts away its source is:

    female.n.02 Name "Mary" wrap.v.01 Agent -1 Time +1 Theme +2 time.n.08 TPR now towel.n.01

    Agent(+1) Mary wrap(v) past(-1) Theme(-2) towel(n)

Sense numbers are left out, since they do not change the word.
"""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.formats.pmb.sbn_syntax import format_rows
from drsparse.generation.mentions import Mention, name_mention, value_mention
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, is_constant, unquoted
from drsparse.logic.clausal.signatures import SIGNATURES

_TENSES = {"TPR": "past", "EQU": "present", "TSU": "future"}
_WORDS = {"male.n.02": "He", "female.n.02": "She", "entity.n.01": "it", "mr.n.01": "Mr"}
_DEICTICS = {"speaker": "I", "hearer": "you"}
_PEOPLE = ("male.n.02", "female.n.02", "person.n.01")
# These concepts are left out of a prompt when they have a name or a value.
_NAMED_BY_CONSTANT = (*_PEOPLE, "quantity.n.01", "time.n.08")
_ORIGINS = ("Source", "Location", "PartOf")
# Each symbol, with the words whose embeddings it starts from.
SYMBOLS = {name: name.lower() for name in sorted(SIGNATURES[Dialect.SBN])} | {
    "past": "was",
    "present": "is",
    "future": "will",
    "ALTERNATION": "or",
    "CONDITION": "if",
    "CONJUNCTION": "and",
    "CONSEQUENCE": "then",
    "CONTRAST": "but",
    "EXPLANATION": "because",
    "NECESSITY": "must",
    "NEGATION": "not",
    "POSSIBILITY": "can",
}

_FURTHEST = 6
_HINTS = ["", *"nvarx", "named", "constant", *range(-_FURTHEST, _FURTHEST + 1)]
HINTS = len(_HINTS)


class Symbol(NamedTuple):
    """A role, tense or discourse relation, which has an embedding of its own."""

    name: str


class Item(NamedTuple):
    """One part of a prompt: some words, a symbol or a mention.

    Attributes:
        hint: The index of an embedding that is added to its pieces. It gives a word's part of
            speech, or how many concepts or boxes away the other end of a symbol is.
    """

    content: str | Symbol | Mention
    hint: int


def _item(content: str | Symbol | Mention, hint: str | int) -> Item:
    near = max(-_FURTHEST, min(hint, _FURTHEST)) if isinstance(hint, int) else hint
    return Item(content, _HINTS.index(near))


class _Edge(NamedTuple):
    """A role, seen from its target."""

    role: str
    offset: int
    is_from_noun: bool


def prompt(meaning: Clauses) -> list[Item]:
    """Returns the prompt of a meaning that has SBN's shape."""
    rows = list(format_rows(meaning))
    concepts = [row for row in rows if row.head]
    places = {row.clauses[0].arguments[1]: place for place, row in enumerate(concepts)}
    boxes = {box: place for place, box in enumerate(meaning.boxes)}
    incoming = collections.defaultdict(list)
    for place, (head, _, (_, *roles)) in enumerate(concepts):
        for _, role, (_, target) in roles:
            if target in places:
                incoming[target].append(_Edge(role, place - places[target], ".n." in head))
    items: list[Item] = []
    for head, _, clauses in rows:
        if head:
            items += _concept(head, clauses, incoming[clauses[0].arguments[1]])
        elif not clauses:
            items.append(_item(Symbol("CONTINUATION"), 0))
        for box, symbol, (*_, target) in clauses:
            if target in boxes:
                items.append(_item(Symbol(symbol), boxes[target] - boxes[box]))
            elif not head:
                items += _item(Symbol(symbol), ""), _item(unquoted(target), "constant")
    return items


def tense(clause: Clause) -> str | None:
    """Returns `past`, `present` or `future` if the clause compares a time with the present."""
    return _TENSES.get(clause.symbol) if clause.arguments[1:] == ('"now"',) else None


def _concept(head: str, clauses: Sequence[Clause], edges: Sequence[_Edge]) -> Iterator[Item]:
    """Yields the items of one concept: the roles that lead to it, its word, and its constants."""
    (_, lemma, (sense, _)), *roles = clauses
    values = [(r.symbol, unquoted(r.arguments[1])) for r in roles if is_constant(r.arguments[1])]
    tenses = [(role.symbol, "now") for role in roles if head == "time.n.08" and tense(role)]
    times = [edge for edge in edges if tenses and edge.role == "Time"]
    yield from (_item(Symbol(edge.role), edge.offset) for edge in edges if edge not in times)
    for role, _ in tenses:
        yield _item(Symbol(_TENSES[role]), times[0].offset if times else "")
    is_said = any(value not in ("?", "+", "-") for _, value in values)
    is_said |= head == "person.n.01" and any(role.symbol == "Role" for role in roles)
    if not (head in _NAMED_BY_CONSTANT and is_said):
        is_named = any(role == "Name" and value != "?" for role, value in values)
        word = _WORDS.get(head, lemma.replace("_", " "))
        yield _item(word, "named" if is_named else unquoted(sense)[0])
    is_origin = head not in _PEOPLE and any(e.is_from_noun and e.role in _ORIGINS for e in edges)
    for role, value in (value for value in values if value not in tenses):
        yield from _constant(role, value, head in _PEOPLE, is_origin)


def _constant(role: str, value: str, is_person: bool, is_origin: bool) -> Iterator[Item]:
    """Yields the items of a role whose target is a constant."""
    content: str | Mention
    if (role, value) == ("Sub", "speaker"):
        role, content = "EQU", "we"
    elif role != "Name":
        content = value_mention(role, value) or _DEICTICS.get(value, value)
    elif value == "?" or not value.strip() or (is_origin and value.islower()):
        content = value  # The PMB writes `Polish cheese` with the name "poland".
    else:
        content = name_mention(value, is_person)
    if role != "EQU" and (role != "Name" or value == "?"):
        yield _item(Symbol(role), "")
    yield _item(content, "constant")
