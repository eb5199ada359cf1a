"""Encodes a term as the token ids that a decoder writes, and decodes such ids again."""

import collections
import dataclasses
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.logic.drs_grammar import DRS_GRAMMAR
from drsparse.logic.syntax.cursor import Cursor, is_variable
from drsparse.logic.syntax.grammar import (
    CLOSE,
    CLOSE_LIST,
    OPEN_LIST,
    ConstantClass,
    Declare,
    Grammar,
    Leaf,
    Move,
    Type,
)
from drsparse.logic.terms import Term
from drsparse.logic.tokens import assemble, from_tokens, to_tokens
from drsparse.logic.typer import type_tokens
from drsparse.logic.wellformed import tokens_fault
from drsparse.parsers.seq2seq.fragments import HOLE, Fragments, Token, Tracer, learn_runs
from drsparse.parsers.seq2seq.late_referents import declare_first, declare_late, late_grammar
from drsparse.parsers.seq2seq.source import Source, SourceReader
from drsparse.settings import Count, Positive, Settings
from drsparse.text.vocabulary import Vocabulary

_FRAGMENT_SAMPLE = 10_000  # The most terms that fragments are learned from.


@dataclasses.dataclass(frozen=True)
class CodecConfig(Settings):
    """How a term is written for the decoder.

    Attributes:
        skip_forced: Whether to leave out `)` and `[`, which the grammar always forces.
        relative_variables: Whether `x+` declares an entity and `x-2` is the last but one that
            is accessible, in place of `x1`, `x2` and so on.
        copy: Whether a constant may point to a word of the text, or to its lemma.
        split_softmax: Whether each slot's softmax covers only the tokens of its own type.
        max_variables: How many variables of one sort can be told apart.
        fragments: How many frequent runs of tokens to learn, each to be written in one step.
        late_referents: Whether a box declares each referent just before its first condition. That
            needs relative variables, and a grammar with boxes.
    """

    skip_forced: bool = True
    relative_variables: bool = True
    copy: bool = True
    split_softmax: bool = True
    max_variables: Positive = 64
    fragments: Count = 0
    late_referents: bool = False

    def written_grammar(self, grammar: Grammar) -> Grammar:
        """Returns the grammar that the decoder follows, given that of the terms."""
        is_late = self.late_referents and self.relative_variables
        has_boxes = any(rule.operator == "drs" for rule in grammar.productions)
        return late_grammar(grammar) if is_late and has_boxes else grammar

    def written_tokens(self, tokens: Sequence[str], grammar: Grammar) -> Sequence[str]:
        """Returns a term's tokens as `written_grammar` has them."""
        if self.written_grammar(grammar) is grammar:
            return tokens
        return to_tokens(declare_late(from_tokens(tokens, grammar)))


@dataclasses.dataclass(frozen=True)
class Inventory:
    """What a codec has learned from its training data.

    Attributes:
        symbols: The id of each operator, bracket and variable.
        constants: The id of each constant of a closed class.
        members: The ids that each class of constant is written with.
        lemmas: Each word's lemma.
        fragments: The ids of the tokens in each fragment, with -1 for a hole.
    """

    symbols: dict[str, int]
    constants: dict[str, int]
    members: dict[str, list[int]]
    lemmas: dict[str, str]
    fragments: dict[int, list[int]] = dataclasses.field(default_factory=dict)


class Target(NamedTuple):
    """A term as the decoder writes it: each id with its type and class, and its grammar state."""

    ids: list[int]
    types: list[Type]
    classes: list[ConstantClass | None]
    states: list[int]


def variable_symbols(sort: str, config: CodecConfig) -> list[str]:
    """Returns a sort's symbols: the one that declares, if any does, then those numbered from 1."""
    mark = "-" if config.relative_variables else ""
    return [f"{sort}+", *(f"{sort}{mark}{n}" for n in range(1, config.max_variables + 1))]


class Codec:
    """Encodes texts and terms in one vocabulary. An id from `size` upwards is a pointer.

    Attributes:
        term_grammar: The grammar of the terms that go in and come out.
        grammar: The grammar that the decoder follows.
    """

    def __init__(
        self,
        config: CodecConfig,
        vocabulary: Vocabulary,
        inventory: Inventory,
        grammar: Grammar = DRS_GRAMMAR,
    ) -> None:
        self.config, self.vocabulary = config, vocabulary
        self.inventory, self.term_grammar = inventory, grammar
        self.grammar = grammar = config.written_grammar(grammar)
        self.source = SourceReader(vocabulary, inventory.lemmas, grammar.constant_classes)
        self._symbols = {index: text for text, index in inventory.symbols.items()}
        self._constants = {index: text for text, index in inventory.constants.items()}
        self._special = {*self._symbols, *self._constants, *inventory.fragments}
        self.size = max(len(vocabulary.pieces) - 1, *self._special) + 1
        self._tracer = Tracer(grammar, self._symbols, inventory.members, config.skip_forced)
        self.fragments = Fragments(inventory.fragments, self._tracer)
        self._spell = functools.lru_cache(maxsize=1 << 16)(vocabulary.spell)

    def is_piece(self, index: int) -> bool:
        """Whether an id is a piece of a spelt constant."""
        is_special = index in self._special or index == self.vocabulary.end_id
        return not is_special and 0 < index < self.size

    def name(self, index: int) -> str:
        """Returns a name for an id, by which the same token can be found in another codec."""
        if index in self._symbols:
            return f"symbol {self._symbols[index]}"
        if index in self._constants:
            return f"constant {self._constants[index]}"
        if run := self.fragments.runs.get(index):
            return f"fragment {[part != HOLE and self.name(part) for part in run]}"
        return f"piece {self.vocabulary.pieces[index]}"

    def can_write(self, tokens: Sequence[str]) -> bool:
        """Whether a term is well-formed, and there are symbols enough for its variables."""
        if tokens_fault(tokens, self.term_grammar):
            return False
        high = {t for t in set(tokens) if is_variable(t) and int(t[1:]) > self.config.max_variables}
        if not high:
            return True
        typed = zip(tokens, type_tokens(tokens, self.term_grammar).classes, strict=True)
        return all(constant or token not in high for token, constant in typed)

    def encode(self, tokens: Sequence[str], source: Source) -> Target:
        """Encodes the tokens of a well-formed term, whose variables are numbered in order."""
        end = Token([self.vocabulary.end_id], HOLE, Type.LF, None, self.grammar.states[1].index)
        written = [*self.fragments.shorten(list(self._encode_tokens(tokens, source))), end]
        target = Target([], [], [], [])
        for token, following in zip(written, [*written[1:], end], strict=True):
            target.ids.extend(token.ids)
            target.types.extend([token.type] * len(token.ids))
            target.classes.extend([token.constant] * len(token.ids))
            # Whether a constant goes on is decided along with the token that would follow it.
            target.states.extend([token.state, *[following.state] * (len(token.ids) - 1)])
        return target

    def with_fragments(self, examples: Iterable[tuple[str, Sequence[str]]]) -> "Codec":
        """Returns a codec that has the fragments of texts' terms, with ids after all the others."""
        terms = [
            list(self._encode_tokens(tokens, self.source(text)))
            for text, tokens in examples
            if self.can_write(tokens)
        ]
        runs = learn_runs(terms, self._tracer, self.config.fragments)
        fragments = dict(enumerate(map(list, runs), self.size))
        inventory = dataclasses.replace(self.inventory, fragments=fragments)
        return Codec(self.config, self.vocabulary, inventory, self.term_grammar)

    def _encode_tokens(self, tokens: Sequence[str], source: Source) -> Iterator[Token]:
        """Yields the tokens that the decoder must write, before fragments join them."""
        tokens = self.config.written_tokens(tokens, self.term_grammar)
        cursor, copier = Cursor(self.grammar), _Copier(source, self.grammar)
        for token, kind, constant in zip(tokens, *type_tokens(tokens, self.grammar), strict=True):
            state = cursor.state
            if constant:
                ids = self._encode_constant(token, constant, copier)
            elif token not in state.moves:
                ids = [self._encode_variable(token, cursor)]
            else:
                is_skipped = self.config.skip_forced and state.forced
                ids = [] if is_skipped else [self.inventory.symbols[token]]
            if ids:
                in_run = ids[0] if len(ids) == 1 and ids[0] < self.size else HOLE
                yield Token(ids, in_run, kind, constant, state.index)
            cursor.advance(token)

    def _encode_constant(self, text: str, kind: ConstantClass, copier: "_Copier") -> list[int]:
        """Returns a pointer to the text if possible, or else a closed-class id, or word pieces."""
        pointer = copier.find(text, kind) if self.config.copy and kind.copied else None
        if pointer is not None:
            return [self.size + pointer]
        if (
            kind.name in self.inventory.members
            and not kind.open
            and text in self.inventory.constants
        ):
            return [self.inventory.constants[text]]
        return self._spell(text)

    def _encode_variable(self, name: str, cursor: Cursor) -> int:
        """Returns the id of a variable's symbol, which may count back from the latest one."""
        symbol, move = name, cursor.state.leaf_move
        if self.config.relative_variables and move and isinstance(move.leaf, Declare):
            symbol = f"{name[0]}+"
        elif self.config.relative_variables:
            symbol = f"{name[0]}-{_latest_first(cursor, name[0]).index(name) + 1}"
        return self.inventory.symbols[symbol]

    def decode(self, ids: Sequence[int], source: Source) -> Term:
        """Returns the term that `ids` spell up to the end token. Raises if they spell none."""
        cursor = Cursor(self.grammar)
        declared: collections.Counter[str] = collections.Counter()
        moves: list[tuple[str, Move]] = []
        for token, is_constant in self._tokens(ids, source):
            leaf = cursor.state.leaf_move.leaf if cursor.state.leaf_move else None
            if is_constant != isinstance(leaf, ConstantClass):
                raise cursor.unexpected(token)
            if leaf and not is_constant and token[-1] not in "([])":
                token = self._decode_variable(token, leaf, cursor, declared)
            moves.append((token, cursor.advance(token)))
            while self.config.skip_forced and (forced := cursor.state.forced):
                moves.append((forced, cursor.advance(forced)))
        cursor.finish()
        term = assemble(moves)
        return term if self.grammar is self.term_grammar else declare_first(term)

    def _tokens(self, ids: Sequence[int], source: Source) -> Iterator[tuple[str, bool]]:
        """Yields each token of a term, and whether it is a constant."""
        groups: list[list[int]] = []
        for index in itertools.takewhile(lambda index: index != self.vocabulary.end_id, ids):
            spelling = groups and self.is_piece(groups[-1][0]) and self.is_piece(index)
            if spelling and self.vocabulary.continues(index):
                groups[-1].append(index)
            else:
                groups.append([index])
        for group in self.fragments.expand(groups):
            first = group[0]
            if first in self._symbols:
                yield self._symbols[first], False
            elif first - self.size in source.forms:
                yield source.forms[first - self.size], True
            elif first in self._constants:
                yield self._constants[first], True
            elif self.is_piece(first):
                yield self.vocabulary.read(group), True
            else:
                raise DrsparseError("the term holds padding, or points to no word")

    def _decode_variable(
        self, symbol: str, leaf: Leaf, cursor: Cursor, declared: collections.Counter[str]
    ) -> str:
        """Returns the variable that a symbol stands for. `declared` counts those of each sort."""
        sort, mark = symbol[0], symbol[1]
        if isinstance(leaf, Declare):
            declared[sort] += 1
            # Past the last numbered symbol, that one stands for any new variable.
            if mark == "+" or symbol == f"{sort}{self.config.max_variables}":
                return f"{sort}{declared[sort]}"
        elif mark == "-" and (names := _latest_first(cursor, sort)[int(symbol[2:]) - 1 :]):
            return names[0]
        return symbol


def _latest_first(cursor: Cursor, sort: str) -> list[str]:
    """Returns the accessible variables of a sort, the last declared first."""
    return [name for name in reversed(cursor.accessible) if name[0] == sort]


class _Copier:
    """Picks the word that each constant of one term is copied from."""

    def __init__(self, source: Source, grammar: Grammar) -> None:
        self._source, self._classes = source, grammar.constant_classes
        self._pointers = collections.defaultdict(list)
        for pointer, text in source.forms.items():
            self._pointers[text].append(pointer)
        self._used: set[int] = set()
        self._last = 0

    def find(self, text: str, kind: ConstantClass) -> int | None:
        """Returns the pointer to a word that gives this constant, if there is one.

        It prefers a word that is not yet used, and then the nearest to the last one copied.
        """
        pointers = [
            pointer
            for pointer in self._pointers.get(text, ())
            if self._source.can_copy(pointer, self._classes.index(kind))
            and (kind.open or pointer not in self._used)
        ]
        if not pointers:
            return None
        self._last = min(pointers, key=lambda p: (p in self._used, abs(p - self._last)))
        self._used.add(self._last)
        return self._last


def fit_codec(
    config: CodecConfig,
    vocabulary: Vocabulary,
    lemmas: dict[str, str],
    examples: Iterable[tuple[str, Sequence[str]]],
    grammar: Grammar = DRS_GRAMMAR,
) -> Codec:
    """Learns a codec from texts, each with the tokens of its term.

    Symbols and closed-class constants take the vocabulary's unused slots, then ids past its end.
    """
    examples = list(examples)
    read = SourceReader(vocabulary, lemmas, grammar.constant_classes)
    written: dict[ConstantClass, set[str]] = {kind: set() for kind in grammar.constant_classes}
    for text, tokens in examples:
        copier, cursor = _Copier(read(text), grammar), Cursor(grammar)
        for token, kind in zip(tokens, type_tokens(tokens, grammar).classes, strict=True):
            slot = cursor.advance(token).leaf
            if kind and isinstance(slot, ConstantClass):
                copied = config.copy and kind.open and copier.find(token, kind) is not None
                # Every class keeps a member, so that it can be written whatever the text is.
                if not (copied and written[slot]):
                    written[slot].add(token)
    names = [
        CLOSE,
        OPEN_LIST,
        CLOSE_LIST,
        *(r.opener for r in config.written_grammar(grammar).productions),
    ]
    for sort in grammar.sorts:
        names += variable_symbols(sort, config)[not config.relative_variables :]
    slots = itertools.chain(vocabulary.spare_ids, itertools.count(len(vocabulary.pieces)))
    symbols = {name: next(slots) for name in dict.fromkeys(names)}
    closed = {text for kind, texts in written.items() if not kind.open for text in texts}
    constants = {text: next(slots) for text in sorted(closed)}
    members = {
        kind.name: sorted(
            {
                i
                for text in texts
                for i in (vocabulary.spell(text) if kind.open else [constants[text]])
            }
        )
        for kind, texts in written.items()
    }
    codec = Codec(config, vocabulary, Inventory(symbols, constants, members, lemmas), grammar)
    if not config.fragments:
        return codec
    return codec.with_fragments(examples[:: 1 + len(examples) // _FRAGMENT_SAMPLE])
