"""Reads the DRSs of `nltk.sem.drt`, with the precedence that NLTK's own parser has."""

import itertools
import re
import urllib.parse
from collections.abc import Mapping, Sequence

from drsparse.errors import DrsparseError
from drsparse.formats.term import checked, located, within_depth
from drsparse.logic.clausal.clauses import unquoted
from drsparse.logic.drs_grammar import LAMBDA_SORT, REFERENT_SORTS
from drsparse.logic.nesting import basic_condition, literal
from drsparse.logic.pmb_grammar import relation_predicate
from drsparse.logic.reduction import reduce
from drsparse.logic.referents.variables import renumber
from drsparse.logic.substitution import variables_of
from drsparse.logic.terms import (
    Drs,
    Lam,
    Literal,
    Term,
    Variable,
    app,
    map_children,
    merge,
    merge_all,
)

NO_SENSE = "x.00"  # For a predicate that was written without one.
OF_BOXES = {"nec": "NEC", "pos": "POS", "dup": "DUP"}
INFIXES = {"merge": "+", "imp": "->", "or": "|"}
MARKS = r"\-\\.(),!&^|>=<+\[\]:"
CONCEPT = re.compile(r"(?s)(.+)_([a-z])_([0-9]+)")

_is_nltk_variable = re.compile(r"[A-Za-z][0-9]*").fullmatch
_TOKEN = re.compile(rf"<[-=]>|[-=]>|[=!]=|[^\s{MARKS}]+|\S")
_SYNONYMS = {"not": "-", "!": "-", "or": "|", "implies": "->", "=>": "->", "==": "="}


def parse_nltk(text: str) -> Term:
    """Reads a DRS or λ-DRS whose predicates have one or two arguments. Applied λs are reduced."""
    reader = _Reader(text)
    with within_depth():
        term = _as_box(reader.expression())
        reader.expect("")
        term = reduce(term) if reader.has_redex else term
        if reader.constants:
            term = _Constants(reader.constants, term).restored(term)
        return reduce(checked(term)) if reader.has_redex else renumber(checked(term))


def _predication(name: str, arguments: Sequence[Term]) -> Literal:
    """Returns the condition for NLTK's predicate `name` with one or two arguments."""
    if len(arguments) > 2:
        raise DrsparseError(
            f"{name} has {len(arguments)} arguments, and a condition has at most two"
        )
    if len(arguments) == 1:
        concept = CONCEPT.fullmatch(name)
        word, sense = (concept[1], f"{concept[2]}.{concept[3]}") if concept else (name, NO_SENSE)
        return literal("pred", arguments[0], word, sense)
    first, second = arguments
    if not name[0].isupper():
        return literal(relation_predicate(name), first, second, name)
    return basic_condition(name, first, second)


class _Constants:
    """Puts constants back in place of the variables that `_Reader` used for them.

    A constant becomes an individual, or a predicate if it is applied to something.
    """

    def __init__(self, constants: Mapping[str, Variable], term: Term) -> None:
        self._names: dict[Term, str] = {variable: name for name, variable in constants.items()}
        self._indices = itertools.count(max((v.index for v in variables_of(term)), default=0) + 1)

    def restored(self, term: Term) -> Term:
        match term:
            case Variable() if term in self._names:
                return literal("const", self._names[term])
            case Literal("app"):
                return self._application(term)
            case Literal("role", (first, second, name)) if str(name)[0].isupper():
                return basic_condition(str(name), self.restored(first), self.restored(second))
        return map_children(self.restored, term)

    def _application(self, term: Term) -> Term:
        arguments: list[Term] = []
        while isinstance(term, Literal) and term.predicate == "app":
            term, argument = term.arguments
            arguments.insert(0, self.restored(argument))
        if term in self._names:
            return _as_box(_predication(self._names[term], arguments))
        # `P(john)` has no term of its own, so it is `P` of a referent that is John.
        equalities = []
        for argument in arguments:
            if isinstance(argument, Literal) and argument.predicate == "const":
                name = Variable("x", next(self._indices))
                equalities.append(Drs((name,), (literal("eq", name, argument),)))
                argument = name
            term = app(term, argument)
        return merge_all([*equalities, term])


def _is_condition(term: Term) -> bool:
    return isinstance(term, Literal) and term.predicate not in ("app", "merge", "const")


def _as_box(term: Term) -> Term:
    """Puts a lone condition into a box, and returns any other term as it is."""
    return Drs((), (term,)) if isinstance(term, Literal) and _is_condition(term) else term


class _Reader:
    """A recursive-descent parser of NLTK's DRSs.

    A term cannot have a constant as the argument of `app`, so a free variable stands in for it
    until the term is reduced. `constants` has those variables by name.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = list(_TOKEN.finditer(text))
        self._tokens = [*(_SYNONYMS.get(match[0], match[0]) for match in self._matches), "", ""]
        self._place = 0
        self._variables: dict[str, Variable] = {}
        self.constants: dict[str, Variable] = {}
        self.has_redex = False

    def _skip(self, token: str) -> bool:
        found = self._tokens[self._place] == token
        self._place += found
        return found

    def _error(self, cause: str, back: int = 0) -> DrsparseError:
        place = self._place - back
        start = self._matches[place].start() if place < len(self._matches) else len(self._text)
        return located(DrsparseError(cause), self._text, start, len(self._tokens[place]) or 1)

    def _unexpected(self, expected: str) -> DrsparseError:
        token = self._tokens[self._place]
        return self._error(f"found {repr(token) if token else 'the end'}; expected {expected}")

    def expect(self, token: str) -> None:
        if not self._skip(token):
            raise self._unexpected(repr(token) if token else "the end")

    def _variable(self, declared_as: str | None = None) -> Variable:
        """Reads a variable. A declaration makes a new one, if the old one is of another kind."""
        name = self._tokens[self._place]
        if not _is_nltk_variable(name):
            raise self._unexpected("a variable such as x or e1")
        self._place += 1
        of_lambda = declared_as == "lam" or (name.isupper() and not declared_as)
        sort = LAMBDA_SORT if of_lambda else name[0] if name[0] in REFERENT_SORTS else "x"
        if name not in self._variables or (declared_as and self._variables[name].sort != sort):
            self._variables[name] = Variable(sort, self._place)
        return self._variables[name]

    def expression(self, level: int = 0) -> Term:
        """Reads operators that bind at least as tightly as the one at `level`."""
        levels = ["imp", "or", "merge"]
        left = self._comparison(self._application())
        while name := next((n for n in levels[level:] if self._skip(INFIXES[n])), None):
            # Merges group to the right, as in a reduced term. NLTK prints no brackets between them.
            right = self.expression(levels.index(name) + (name != "merge"))
            left = Literal(name, (_as_box(left), _as_box(right)))
        return left

    def _comparison(self, left: Term) -> Term:
        if self._skip("="):
            if self._skip("["):
                return self._any_antecedent(left)
            return Literal("eq", (left, self._application()))
        if self._skip("!="):
            return Literal("not", (_as_box(Literal("eq", (left, self._application()))),))
        if self._skip(":"):
            return Literal("prop", (left, _as_box(self._application())))
        return left

    def _any_antecedent(self, pronoun: Term) -> Term:
        """Reads the rest of `z = [x,y]`, which `resolve_anaphora` writes where it cannot choose."""
        condition = Literal("eq", (pronoun, self._variable()))
        while self._skip(","):
            other = Literal("eq", (pronoun, self._variable()))
            condition = Literal("or", (_as_box(condition), _as_box(other)))
        self.expect("]")
        return condition

    def _arguments(self, *, once: bool = False) -> list[Term]:
        arguments: list[Term] = []
        while not (once and arguments) and self._skip("("):
            arguments.append(self.expression())
            while self._skip(","):
                arguments.append(self.expression())
            self.expect(")")
        return arguments

    def _application(self) -> Term:
        if self._skip("-"):
            return Literal("not", (_as_box(self._application()),))
        return self._applied(self._primary(), self._arguments())

    def _primary(self, *, once: bool = False) -> Term:
        token, following = self._tokens[self._place : self._place + 2]
        if self._skip("\\"):
            return self._lambda()
        if token.upper() == "DRS" or (token, following) == ("(", "["):
            self._place += token != "("
            return self._box()
        if self._skip("("):
            term = self.expression()
            self.expect(")")
            return term
        if _is_nltk_variable(token):
            return self._variable()
        if not token or re.match(f"[{MARKS}]", token):
            raise self._unexpected("a box, a condition or a variable")
        return self._name(token, once)

    def _lambda(self) -> Term:
        if self._skip("."):
            return _as_box(self._body())
        name = self._tokens[self._place]
        outer = self._variables.pop(name, None)
        term = Lam(self._variable("lam"), self._lambda())
        self._variables.pop(name, None)
        self._variables |= {name: outer} if outer else {}
        return term

    def _body(self) -> Term:
        r"""Reads the body of a λ, which takes at most one bracket of arguments.

        A λ binds tighter than application, so in `\x.P(x)(y)` it is the λ that takes `y`.
        """
        if self._skip("-"):
            return Literal("not", (_as_box(self._body()),))
        is_variable = _is_nltk_variable(self._tokens[self._place])
        term = self._primary(once=True)
        arguments = self._arguments(once=True) if is_variable else []
        return self._comparison(self._applied(term, arguments))

    def _box(self) -> Term:
        self.expect("(")
        self.expect("[")
        referents, items = [], []
        while not self._skip("]"):
            referents.append(self._variable("drs"))
            self._skip(",")
        self._skip(",")
        self.expect("[")
        while not self._skip("]"):
            items.append(self.expression())
            self._skip(",")
        self.expect(")")
        conditions = [item for item in items if isinstance(item, Literal) and _is_condition(item)]
        term: Term = Drs(tuple(referents), tuple(conditions))
        for item in items:  # `P(x)` is a condition to NLTK, and a box to us.
            term = term if _is_condition(item) else merge(term, item)
        return term

    def _name(self, token: str, once: bool) -> Term:
        """Reads a word that is not a variable: a predicate with its arguments, or a constant."""
        start = self._place
        self._place += 1
        name, arguments = urllib.parse.unquote(token), self._arguments(once=once)
        operator = token.lower()  # NLTK reads `p:box`, but prints `prop(p, box)`.
        if OF_BOXES.get(operator) == token or (token, len(arguments)) == ("prop", 2):
            return Literal(operator, tuple(map(_as_box, arguments)))
        if not arguments:
            return literal("const", unquoted(name) if re.fullmatch('".*"', token) else name)
        try:
            return _predication(name, arguments)
        except DrsparseError as error:
            raise self._error(error.cause, self._place - start) from None

    def _applied(self, function: Term, arguments: list[Term]) -> Term:
        self.has_redex |= bool(arguments) and isinstance(function, Lam)
        for argument in arguments:
            if isinstance(argument, Literal) and argument.predicate == "const":
                stand_in = Variable(LAMBDA_SORT, len(self._tokens) + len(self.constants))
                argument = self.constants.setdefault(str(argument.arguments[0]), stand_in)
            function = app(function, _as_box(argument))
        return function
