"""The tokens of one meaning in sequence box notation, whatever the layout of its file.

    cat.n.01 Name "Miep" NEGATION <1 sleep.v.01 Agent -1

A concept brings in a referent of the current box, and the roles after it point at other concepts
(`-1`), at boxes (`>1`) or at constants. A box relation opens the next box. What is accepted here
is what the official scorer accepts, but that unknown roles and cycles are left to `check`, and
that a signed number is a number where it cannot be an index.
"""

import collections
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.logic.clausal.clauses import (
    Clause,
    Clauses,
    Dialect,
    concept_name,
    is_concept,
    is_constant,
    one_token,
    quoted,
    unquoted,
)
from drsparse.logic.clausal.signatures import SBN_BOX_RELATIONS, SBN_SENSE, SIGNATURES

UNLINKED = "CONTINUATION <0"
_concept = re.compile(rf"(.+)\.({SBN_SENSE})").match
_index = re.compile(r"([-+<>])([0-9]{1,18})").match
_is_symbol = re.compile(r"[A-Z][\w-]*").fullmatch
_is_bare = re.compile(r"now|speaker|hearer|[?+-]|[0-9][0-9.,:/-]*|[a-z]{3,6}day").fullmatch
_is_signed_number = re.compile(r"[-+][0-9]+(?:[.,/][0-9]+)*").fullmatch
# The roles and operators that may have a number for their target.
NUMERIC_ROLES = frozenset(
    {"EQU", "NEQ", "APX", "LES", "LEQ", "MOR", "TOP", "BOT"}
    | {"Quantity", "Value", "Order", "YearOfCentury", "Decade"}
)
_is_vague_year = re.compile(r"[0-9]+X+").fullmatch
_SORTS = {"n": "x", "v": "e", "a": "s", "r": "s", "x": "x"}


class Concept(NamedTuple):
    """The parts of a token such as `cat.n.01`.

    Attributes:
        sense: In quotes, as a clause has it: `"n.01"`.
        sort: The letter that its referent's name starts with: `x`, `e`, `s` or `t`.
    """

    lemma: str
    sense: str
    sort: str


@functools.lru_cache(maxsize=1 << 16)
def split_concept(token: str) -> Concept | None:
    """Returns the parts of a concept, or `None` if the token is not a concept.

    The official scorer lets anything follow the sense. Such a token is its own lemma.
    """
    if not (found := "." in token and _concept(token)):
        return None
    lemma = found[1] if found.end() == len(token) else token
    return Concept(lemma, quoted(found[2]), "t" if token == "time.n.08" else _SORTS[found[2][0]])


def is_index(token: str) -> bool:
    """Tells whether a token starts as an index does, such as `-1` or `<2`."""
    return bool(_index(token))


def parse_sbn(text: str) -> Clauses:
    """Reads one meaning of SBN. An error points at the token that does not fit.

    >>> print(*parse_sbn("NEGATION <1 rain.v.01").clauses, sep="; ")
    b1 NEGATION b2; b2 REF e1; b2 rain "v.01" e1
    """
    parser = Parser(text.split())
    try:
        clauses = parser.clauses()
        return Clauses(clauses, Dialect.SBN, boxes=parser.boxes, official=parser.official())
    except DrsparseError as error:
        raise parser.located(error, text, 0) from None


class Parser:
    """Turns tokens into clauses. `origins` then gives the token that each clause starts at."""

    def __init__(self, tokens: Sequence[str], *, signed_numbers: bool = True) -> None:
        self._takes_signed_numbers = signed_numbers
        self._has_signed_number = False
        self.position = 0
        self.origins: list[int] = []
        self._tokens = tokens
        self._concepts = list(map(split_concept, tokens))
        counts = dict.fromkeys("xets", 0)
        self._referents = []
        for sort in [concept.sort for concept in self._concepts if concept]:
            counts[sort] += 1
            self._referents.append(f"{sort}{counts[sort]}")
        opened = sum(
            token in SBN_BOX_RELATIONS and is_index(after)
            for token, after in itertools.pairwise(tokens)
        )
        self.boxes = tuple([f"b{number}" for number in range(1, opened + 2)])
        self._box = 0
        self._latest = -1

    def clauses(self) -> tuple[Clause, ...]:
        """Reads all the tokens. If it raises, `position` is at the token that does not fit."""
        clauses: list[Clause] = []
        tokens, box, home = self._tokens, self.boxes[0], ""
        while (start := self.position) < len(tokens):
            if concept := self._concepts[start]:
                self._latest += 1
                name, home = self._referents[self._latest], box
                clauses.append(Clause(box, "REF", (name,)))
                clauses.append(Clause(box, concept.lemma, (concept.sense, name)))
                self.origins += start, start
            elif tokens[start] in SBN_BOX_RELATIONS:
                if relation := self._relation(tokens[start]):
                    clauses.append(relation)
                    self.origins.append(start)
                box = self.boxes[self._box]
            elif not home and tokens[start] not in SIGNATURES[Dialect.SBN]:
                advice = "; put a tab between a text and its meaning" * any(self._concepts)
                raise DrsparseError(f"{tokens[start]!r} is no concept or box relation{advice}")
            elif not _is_symbol(tokens[start]):
                raise DrsparseError(f"{tokens[start]!r} is no concept, role or box relation")
            elif not home:
                raise DrsparseError(f"{tokens[start]} comes before any concept")
            else:
                clauses.append(Clause(home, tokens[start], (name, self._target(tokens[start]))))
                self.origins.append(start)
            self.position += 1
        return tuple(clauses)

    def official(self) -> Clauses | None:
        """Returns what the official scorer makes of the tokens that were read, if that differs."""
        if not self._has_signed_number:
            return None
        try:
            clauses = Parser(self._tokens, signed_numbers=False).clauses()
        except DrsparseError:
            clauses = ()
        return Clauses(clauses, Dialect.SBN, boxes=self.boxes)

    def located(self, error: DrsparseError, line: str, first: int) -> DrsparseError:
        """Points `error` at the current token, given the line whose first token is `first`."""
        token = list(re.finditer(r"\S+", line))[self.position - first]
        return DrsparseError(
            error.cause, column=token.start() + 1, source=line, width=len(token[0])
        )

    def _next(self, complaint: str) -> str:
        """Moves to the next token and returns it as a target, or raises with `complaint`.

        A concept or a box relation is never taken as a target, not even inside a name.
        """
        at = self.position + 1
        if at == len(self._tokens) or self._concepts[at] or self._tokens[at] in SBN_BOX_RELATIONS:
            raise DrsparseError(complaint)
        self.position = at
        return self._tokens[at]

    def _relation(self, symbol: str) -> Clause | None:
        """Reads a box relation's index and opens the next box. Index 0 gives no clause."""
        token = self._next(f"{symbol} needs the index of a box, such as <1")
        if not (index := _index(token)):  # The official scorer passes over both tokens.
            return Clause(self.boxes[self._box], symbol, (quoted(token.strip('"')),))
        self._box += 1
        if not (offset := int(index[2])):
            return None
        source = max(0, self._box - offset) if index[1] in "<-" else self._box + offset
        return Clause(_pick(self.boxes, source, token, "box"), symbol, (self.boxes[self._box],))

    def _is_number(self, role: str, token: str) -> bool:
        return (
            self._takes_signed_numbers and role in NUMERIC_ROLES and bool(_is_signed_number(token))
        )

    def _target(self, role: str) -> str:
        """Reads the target of `role`, and returns it as a referent, a box or a constant."""
        token = self._next(f"{role} has no target")
        if index := _index(token):
            offset = -int(index[2]) if index[1] in "<-" else int(index[2])
            if index[1] in "<>":
                return _pick(self.boxes, self._box + offset, token, "box")
            place = self._latest + offset
            could_be_index = index.end() == len(token) and 0 <= place < len(self._referents)
            if not could_be_index and self._is_number(role, token):
                self._has_signed_number = True
                return quoted(token)
            return _pick(self._referents, place, token, "concept")
        if token[0] != '"':
            return quoted(token[1:-1] if len(token) > 2 and token[0] == token[-1] == "'" else token)
        words = [token]
        while words[-1][-1] != '"':
            words.append(self._next("the name has no closing quote"))
        return " ".join(words) if token != '"' else quoted(token)


def _pick(names: Sequence[str], place: int, token: str, kind: str) -> str:
    if not 0 <= place < len(names):
        side = "before the first" if place < 0 else "past the last"
        raise DrsparseError(f"{token} points {side} {kind}")
    return names[place]


class Row(NamedTuple):
    """A concept with its roles, or a box relation with its index, and the clauses that they are."""

    head: str
    rest: str
    clauses: list[Clause]


def format_rows(meaning: Clauses) -> Iterator[Row]:
    """Yields the rows of SBN for a meaning that `to_sbn` has shaped."""
    members = collections.defaultdict(list)
    roles = collections.defaultdict(list)
    openers = {}
    for clause in meaning.clauses:
        if is_concept(clause) or (len(clause.arguments) == 1 and is_constant(clause.arguments[0])):
            members[clause.box].append(clause)
        elif len(clause.arguments) == 2:
            roles[clause.arguments[0]].append(clause)
        elif clause.symbol != "REF":
            openers[clause.arguments[0]] = clause
    boxes = {box: number for number, box in enumerate(meaning.boxes)}
    concepts = (c for box in boxes for c in members[box] if is_concept(c))
    places = {clause.arguments[1]: number for number, clause in enumerate(concepts)}

    def target(role: Clause) -> str:
        source, name = role.arguments
        if name in places:
            return f"{places[name] - places[source]:+}"
        if name in boxes:
            return _box_index(boxes[name] - boxes[role.box])
        return _format_constant(unquoted(name), role.symbol)

    for box, number in boxes.items():
        if opener := openers.get(box):
            yield Row("", f"{opener.symbol} {_box_index(boxes[opener.box] - number)}", [opener])
        elif number:
            yield Row("", UNLINKED, [])
        for clause in members[box]:
            if is_concept(clause):
                own = roles[clause.arguments[1]]
                rest = " ".join(f"{role.symbol} {target(role)}" for role in own)
                yield Row(format_concept(clause), rest, [clause, *own])
            else:
                bare = unquoted(constant := clause.arguments[0])
                yield Row("", f"{clause.symbol} {constant if is_index(bare) else bare}", [clause])


def format_concept(clause: Clause) -> str:
    """Returns the token, such as `cat.n.01`, of a concept's clause."""
    lemma, sense = clause.symbol, clause.arguments[0]
    whole = split_concept(lemma)
    if whole and (whole.lemma, whole.sense) == (lemma, sense):
        return lemma
    if not split_concept(name := concept_name(lemma, sense)):
        raise DrsparseError(f"SBN has no part of speech for the concept {name}")
    return name


def _box_index(offset: int) -> str:
    return f">{offset}" if offset > 0 else f"<{-offset}"


def _format_constant(text: str, role: str) -> str:
    if _is_bare(text) and (role != "Name" or text == "?"):
        return text
    if _is_vague_year(text):
        return f"'{text}'"
    words = quoted(text).split()
    if any(word[-1] == '"' for word in words[:-1]) or SBN_BOX_RELATIONS.intersection(words):
        return one_token(quoted(text))  # As several tokens it would end too soon.
    if any(map(split_concept, words)):
        raise DrsparseError(f"SBN would read the constant {quoted(text)} as a concept")
    return " ".join(words)
