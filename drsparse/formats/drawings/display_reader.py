"""From the symbols and boxes of a drawing back to its term."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from drsparse.errors import DrsparseError
from drsparse.formats.drawings import display
from drsparse.formats.term import STRING, checked, unquote, within_depth
from drsparse.logic.drs_grammar import LABEL_SORT, SENSE
from drsparse.logic.pmb_grammar import relation_predicate
from drsparse.logic.syntax.cursor import is_variable
from drsparse.logic.terms import Constant, Drs, Lab, Lam, Literal, Sdrs, Term, Variable, app, merge

# A box is a border, its referents, a rule, its rows and an end. No word can spell these.
BOX, SEGMENTED_BOX, RULE, END = "┌", "╔", "├", "┘"

_NAMES = {BOX: "a box", SEGMENTED_BOX: "a box", RULE: "a rule", END: "the end of a box"}
_PREFIXES = {symbol: name for name, symbol in display.PREFIXES.items()}
_INFIXES = {symbol: name for name, symbol in display.INFIXES.items()}
_COMPARISONS = {symbol: name for name, symbol in display.COMPARISONS.items()}
_TOKEN = re.compile(rf"{STRING}|{display.WORD}|\S")
_CONCEPT = re.compile(rf"(?s)(.*)\.({SENSE.pattern})")
is_word = re.compile(rf"{STRING}|{display.WORD}").fullmatch
_Item = TypeVar("_Item")


class Token(NamedTuple):
    """A word, symbol or part of a border, and the line of the file that it is on."""

    text: str
    line: int


def tokens_of(text: str, line: int) -> Iterator[Token]:
    """Yields the tokens of text that stands between boxes, on the given line."""
    return (Token(token, line) for token in _TOKEN.findall(text))


def read_display(tokens: Iterable[Token]) -> Term:
    """Returns the term that `display` shows as these tokens."""
    with within_depth():
        reader = _Reader(list(tokens))
        term = reader.term()
        reader.expect("")
        return checked(term)


class _Reader:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = [*tokens, *[Token("", tokens[-1].line if tokens else 0)] * 2]
        self._place = 0

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[min(self._place + ahead, len(self._tokens) - 1)].text

    def _take(self) -> str:
        self._place += 1
        return self._peek(-1)

    def _skip(self, token: str) -> bool:
        return self._peek() == token and self._take() == token

    def _error(self, expected: str) -> DrsparseError:
        text, line = self._tokens[self._place]
        found = _NAMES.get(text, repr(text)) if text else "the end of the drawing"
        return DrsparseError(f"found {found}; expected {expected}", line=line)

    def expect(self, token: str) -> None:
        if not self._skip(token):
            raise self._error(_NAMES.get(token, repr(token)) if token else "the end of the drawing")

    def _until(self, end: str, item: Callable[[], _Item]) -> tuple[_Item, ...]:
        items = []
        while not self._skip(end):
            items.append(item())
        return tuple(items)

    def _variable(self, suffix: str = "") -> Variable:
        if not is_variable(self._peek().removesuffix(suffix)):
            raise self._error("a variable such as x1")
        name = Variable.named(self._take().removesuffix(suffix))
        return Variable(LABEL_SORT, name.index) if name.sort == display.BOX_SORT else name

    def _word(self) -> Constant:
        if not is_word(self._peek()):
            raise self._error("a word")
        word = self._take()
        return Constant(unquote(word) if word.startswith('"') else word)

    def _argument(self) -> Term:
        is_constant = self._peek().startswith('"')
        return Literal("const", (self._word(),)) if is_constant else self._variable()

    def term(self) -> Term:
        if self._skip(display.LAMBDA):
            return Lam(self._variable("."), self.term())
        if self._peek(1) == ":":
            return self._labelled()
        if self._skip("["):
            self.expect(display.ALFA)
            kind = self._word()
            self.expect("]")
            presupposed = self._operand()
            self.expect(display.MERGE)
            return Literal("alfa", (kind, presupposed, self.term()))
        left = self._operand()
        return merge(left, self.term()) if self._skip(display.MERGE) else left

    def _labelled(self) -> Lab:
        label = self._variable()
        self.expect(":")
        return Lab(label, self._operand())

    def _operand(self) -> Term:
        function = self._primary()
        return app(function, self._primary()) if self._skip("@") else function

    def _primary(self) -> Term:
        if self._skip("("):
            term = self.term()
            self.expect(")")
            return term
        if self._skip(BOX):
            return Drs(self._until(RULE, self._referent), self._until(END, self._condition))
        if self._skip(SEGMENTED_BOX):
            self._until(RULE, self._referent)  # The segments name their labels again.
            segments = []
            while self._peek() == "(" or self._peek(1) == ":":
                segments.append(self._segment())
            return Sdrs(tuple(segments), self._until(END, self._relation))
        if not is_variable(self._peek()):
            raise self._error("a box or a variable")
        return self._variable()

    def _referent(self) -> Variable:
        referent = self._variable()
        self._skip(",")
        return referent

    def _segment(self) -> Term:
        if self._skip("("):
            upper = self._segment()
            self.expect(")")
        else:
            upper = self._labelled()
        subordinates = self._skip(display.SUBORDINATES)
        return Literal("sub", (upper, self._segment())) if subordinates else upper

    def _relation(self) -> Literal:
        if self._peek(1) == "(":
            name = self._word()
            return Literal("rel", (*self._bracketed(2), name))
        first, name, second = self._variable(), self._word(), self._variable()
        return Literal("drel", (first, second, name))

    def _condition(self) -> Literal:
        first, second = self._peek(), self._peek(1)
        if first in _PREFIXES:
            return Literal(_PREFIXES[self._take()], (self._operand(),))
        if self._skip("["):
            name, holders = self._word(), self._until("]", self._argument)
            return Literal("content" if holders else "link", (*holders, self._operand(), name))
        if is_word(first) and second == "(":
            return self._basic()
        if is_word(first) and second == ":":
            labelled = self._labelled()
            return Literal("prop", (labelled.label, labelled.body))
        if second == display.EQUALS or second in _COMPARISONS:
            left, symbol, right = self._argument(), self._take(), self._argument()
            name_of = (Constant(_COMPARISONS[symbol]),) if symbol in _COMPARISONS else ()
            return Literal("comp" if name_of else "eq", (left, right, *name_of))
        if first not in ("(", BOX, SEGMENTED_BOX) and not is_variable(first):
            raise self._error("a condition")
        left = self._operand()
        if self._peek() not in _INFIXES:
            raise self._error(" or ".join(_INFIXES))
        return Literal(_INFIXES[self._take()], (left, self._operand()))

    def _basic(self) -> Literal:
        """Reads a condition of the form `name(...)`.

        Its number of arguments tells a short form, such as `dog.n.01(x1)`, from a long one.
        """
        line = self._tokens[self._place].line
        name = self._word()
        if self._peek(2) == ")":
            if not (concept := _CONCEPT.fullmatch(name.text)):
                raise DrsparseError(f"{name.text!r} has no sense, as dog.n.01 has", line=line)
            return Literal("pred", (*self._bracketed(1), *map(Constant, concept.groups())))
        if self._peek(4) == ")":
            return Literal(relation_predicate(name.text), (*self._bracketed(2), name))
        return Literal(name.text, self._bracketed(2 if name.text in ("role", "rel", "comp") else 1))

    def _bracketed(self, referents: int) -> tuple[Term, ...]:
        """Reads arguments in brackets: so many `referents`, then constants or a time."""
        self.expect("(")
        arguments: list[Term] = []
        while not arguments or self._skip(","):
            argument = self._argument() if len(arguments) < referents else self._word()
            if isinstance(argument, Constant) and self._peek() == "(":
                argument = Literal(argument.text, self._bracketed(0))
            arguments.append(argument)
        self.expect(")")
        return tuple(arguments)
