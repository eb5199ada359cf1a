"""Reads one line of the notation: a body, a molecule, a syntagma or a rule."""

import json
import re
from typing import Any

from drsparse.errors import DrsparseError
from drsparse.json_text import load_json
from drsparse.lwfg.molecules import Molecule, Syntagma, Term, Triple, molecule
from drsparse.lwfg.rules import Equation, Place, Rule

_LETTERS = r"(?:\w|[^\x00-\xbf\s\u2000-\u2bff])+"  # With vowel signs, which `\w` leaves out.
NAME = re.compile(rf"(?>{_LETTERS})(?:['+-](?>{_LETTERS}))*")
_TERM = re.compile(rf"~?{NAME.pattern}")  # `~7` is how the text level writes a referent.
_PLACE = re.compile(rf"([0-9]{{1,4}})\.({NAME.pattern})")
_SPACE = re.compile(r"\s*")


class Scanner:
    """Reads one line from left to right. Its errors point at the position that it has reached."""

    def __init__(self, line: str, at: int = 0) -> None:
        self.line = line
        self.at = at
        self.variables: dict[str, int] = {}

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Passes over white space, and returns the match of a pattern there without taking it."""
        self.at = _SPACE.match(self.line, self.at).end()  # type: ignore[union-attr]
        return pattern.match(self.line, self.at)

    def take(self, expected: str, pattern: re.Pattern[str] = NAME) -> str:
        """Takes and returns what matches a pattern, or raises that `expected` was expected."""
        found = self.peek(pattern)
        if not found:
            raise self.expected(expected)
        self.at = found.end()
        return found[0]

    def names(self) -> tuple[str, ...]:
        """Takes any number of names, with or without commas between them."""
        names = []
        while self.peek(NAME):
            names.append(self.take("a name"))
            self.skip(",")
        return tuple(names)

    def skip(self, mark: str) -> bool:
        """Takes a mark if it comes next, and returns whether it did."""
        self.peek(_SPACE)
        found = self.line.startswith(mark, self.at)
        self.at += len(mark) * found
        return found

    def need(self, mark: str) -> None:
        """Takes a mark, or raises if it does not come next."""
        if not self.skip(mark):
            raise self.expected(repr(mark))

    def term(self, expected: str) -> Term:
        """Takes a constant, or a variable, which gets the same number throughout the line."""
        name = self.take(expected, _TERM)
        if name[0].isupper() or name[0] in "~_":
            key = f"_{self.at}" if name == "_" else name
            return self.variables.setdefault(key, len(self.variables))
        return name

    def finish(self, expected: str) -> None:
        """Raises unless only a comment is left. `expected` is what else could have come next."""
        if not self.skip("#") and self.at < len(self.line):
            raise self.expected(f"{expected} or the end of the line")

    def expected(self, what: str) -> DrsparseError:
        self.peek(_SPACE)
        rest = self.line[self.at :].split()
        return self.fault(f"expected {what}, found {repr(rest[0][:30]) if rest else 'nothing'}")

    def fault(self, cause: str) -> DrsparseError:
        return DrsparseError(cause, column=self.at + 1, source=self.line)


def read_syntagma(line: str) -> Syntagma:
    """Reads `words : category[head] : body`, or a JSON object with `words`, `head` and `body`.

    >>> print(read_syntagma("shy : adj[head=X, mod=H] : X.isa=shy, H.Slot=X"))
    shy : adj[head=A, mod=B] : A.isa=shy, B.C=A
    """
    if re.match(r'\s*\{\s*"', line):
        return _from_json(load_json(line))
    if re.match(r'\s*\[\s*(\{\s*"|$)', line):
        raise DrsparseError("this starts a JSON list; give one object on each line instead")
    words = re.match(r"(\s*\S.*?):(?=[^:]*:[^:#]*(#|$))", line)  # They may hold a colon too.
    if not words:
        raise Scanner(line).fault("expected 'words : category[attribute=value, ...] : body'")
    return Syntagma(" ".join(words[1].split()), _molecule(Scanner(line, words.end())))


def read_meaning(line: str) -> Molecule:
    """Reads a syntagma, a molecule or a bare body, which gets the category ''."""
    if line.count(":") > 1:
        return read_syntagma(line).molecule
    return _molecule(Scanner(line)) if ":" in line else molecule("", {}, _body(Scanner(line)))


def read_rule(line: str) -> Rule:
    """Reads `left -> right : equations # comment`.

    >>> print(read_rule("np → det n: 0.head=1.head=2.head, 0.nr=pl, 0.case=_"))
    np -> det n : 0.head = 1.head = 2.head, 0.nr = pl, 0.case = _
    """
    source, _, comment = line.partition("#")
    scanner = Scanner(source)
    left = scanner.take("a category")
    if not scanner.skip("→"):
        scanner.need("->")
    right = (scanner.take("a category"), *scanner.names())
    equations: list[Equation] = []
    while scanner.skip("," if equations else ":"):
        equations.append(_equation(scanner, len(right)))
    scanner.finish("','" if equations else "':'")
    return Rule(left, right, tuple(equations), comment.strip())


def _molecule(scanner: Scanner) -> Molecule:
    category = scanner.take("a category")
    head: dict[str, Term] = {}
    if scanner.skip("["):
        while not scanner.skip("]"):
            if head and not scanner.skip(","):
                raise scanner.expected("',' or ']'")
            if (found := scanner.peek(NAME)) and found[0] in head:
                raise scanner.fault(f"the head has {found[0]!r} twice")
            attribute = scanner.take("an attribute")
            scanner.need("=")
            head[attribute] = scanner.term("a constant or a variable")
    scanner.need(":")
    return molecule(category, head, _body(scanner))


def _body(scanner: Scanner) -> list[Triple]:
    body: list[Triple] = []
    while not body or scanner.skip(","):
        concept = scanner.term("a triple such as X.isa=owl")
        scanner.need(".")
        attribute = scanner.term("an attribute or a slot")
        scanner.need("=")
        body.append((concept, attribute, scanner.term("a value")))
    scanner.finish("','")
    return body


def _equation(scanner: Scanner, children: int) -> Equation:
    places: list[Place] = []
    while not places or scanner.skip("="):
        found = scanner.peek(_PLACE)
        if not found and not places:
            raise scanner.expected("a place such as 0.head")
        if not found:
            if (name := scanner.peek(NAME)) and name[0][0].isupper():
                raise scanner.fault("a constant starts in lower case; rules have no variables")
            constant = scanner.take("a place, a constant or '_'")
            return Equation(tuple(places), None if constant == "_" else constant)
        if int(found[1]) > children:
            raise scanner.fault(f"the rule has no child {found[1]}")
        places.append((int(found[1]), found[2]))
        scanner.at = found.end()
    if len(places) == 1:
        raise scanner.expected("'='")
    return Equation(tuple(places))


def _from_json(record: dict[str, Any]) -> Syntagma:
    fields = {key.lower(): value for key, value in record.items()}
    words, head, body = (fields.get(key) for key in ("words", "head", "body"))
    if not (isinstance(words, str) and words.strip() and isinstance(body, str)):
        raise DrsparseError('expected the strings "words" and "body", and the object "head"')
    if not (isinstance(head, dict) and "cat" in head):
        raise DrsparseError('expected "head" to be an object with "cat" in it')
    for name in (*head, *head.values()):
        if not (isinstance(name, str) and NAME.fullmatch(name)):
            raise DrsparseError(f"a head holds only names, and {json.dumps(name)} is not one")
    features = ", ".join(f"{key}={value}" for key, value in head.items() if key != "cat")
    try:
        read = _molecule(Scanner(f"{head['cat']}[{features}] : {body}"))
    except DrsparseError as error:  # Its column is not one of the file's.
        raise DrsparseError(f"in the body {body[:80]!r}: {error.cause}") from None
    return Syntagma(" ".join(words.split()), read)
