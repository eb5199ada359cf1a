"""Anchored SBN: the notation of the meaning bank, in which each node and box names its word.

    # 7 Tom didn't buy it.
    Tom male.n.02 Name "Tom"
    n't NEGATION
      buy buy.v.01 Agent @Tom Time past@did Theme @it
      it entity.n.01

`docs/guidelines.md` has the rules. A word may also be given by its offsets, as `[4:7]`, which
is how labels are stored without their texts.
"""

import collections
import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Entry, Note
from drsparse.formats.pmb.sbn_syntax import split_concept
from drsparse.logic.clausal.clauses import Clause, Clauses, Dialect, quoted
from drsparse.logic.clausal.signatures import SBN_BOX_RELATIONS
from drsparse.logic.sbn.anchors import DISCOURSE, Span, conjoined
from drsparse.text.tokens import read_words
from drsparse.text.words import straighten

_TENSES = {"past": "TPR", "present": "EQU", "future": "TSU"}
TOKEN = re.compile(r'"[^"]*"\S*|\S+')
_NAME = re.compile(r"(?P<word>.+?)(?:#(?P<count>\d+))?")
_OFFSETS = re.compile(r"\[(\d+):(\d+)\]")
_FURTHER = re.compile(r"(?<=.)/[2-9]$")


class Label(NamedTuple):
    """The annotation of one passage, as it stands in a file of anchored SBN.

    `heading` is its first line without the `#`, and `line` is the number of that line.
    """

    heading: str
    lines: list[str]
    line: int


def split_labels(content: str) -> Iterator[Label]:
    """Yields the annotation of each passage in the text of a file."""
    label = None
    for number, line in enumerate(content.splitlines(), 1):
        if line.startswith("# "):
            if label:
                yield label
            label = Label(line[2:].strip(), [], number)
        elif label and line.strip():
            label.lines.append(line.rstrip())
    if label:
        yield label


@dataclasses.dataclass(eq=False)
class _Box:
    relation: str = ""  # Empty for the first box, and for one that a role holds.
    outer: "_Box | None" = None
    span: Span | None = None
    nodes: "list[_Node]" = dataclasses.field(default_factory=list)


@dataclasses.dataclass(eq=False)
class _Node:
    concept: str
    span: Span
    roles: "list[tuple[str, str | _Node | _Box, Span]]" = dataclasses.field(default_factory=list)


class Anchors:
    """Finds the span of a text that a word in its annotation, such as `cat#2`, stands for."""

    def __init__(self, text: str) -> None:
        self._text, words = text, read_words(text)
        self._starts, self._ends = {w.start for w in words}, {w.end for w in words}

    def occurrences(self, word: str) -> list[Span]:
        """Returns where `word` stands as whole words or, if it never does, inside one."""
        if word.isalnum():  # Compiling a pattern for every word would be slow.
            spans, at = [], -1
            while (at := self._text.find(word, at + 1)) >= 0:
                spans.append((at, at + len(word)))
        else:
            pattern = re.sub("['’]", "['’]", re.escape(word)).replace("_", r"(?:\s+|_)")
            spans = [found.span(1) for found in re.finditer(f"(?=({pattern}))", self._text)]
        starting = [span for span in spans if span[0] in self._starts]
        return [span for span in starting if span[1] in self._ends] or starting or spans

    def find(self, name: str, near: Span | None = None) -> Span:
        """Returns the span of the word that `name` stands for, and raises if the text lacks it.

        `cat#2` is the second occurrence. A bare word is the first, or the closest to `near` if that
        is given.
        """
        if _FURTHER.search(name) and not self.occurrences(name):
            name = name[:-2]
        if offsets := _OFFSETS.fullmatch(name):
            return int(offsets[1]), int(offsets[2])
        word, count = _NAME.fullmatch(name).groups()  # type: ignore[union-attr]
        spans = self.occurrences(word)
        if len(spans) < int(count or 1):
            raise DrsparseError(f"the text has {word!r} {len(spans)} times, so {name} is no word")
        if near and not count:  # An auxiliary or determiner comes before its word.
            return min(spans, key=lambda span: max(near[0] - span[0], 4 * (span[0] - near[0])))
        return spans[int(count or 1) - 1]


def read_label(text: str, lines: Sequence[str]) -> Entry:
    """Returns the meaning that the `lines` of an annotation give `text`, with each clause's span.

    >>> print(read_label("It rains.", ["rains rain.v.01 Time present"]).to("sbn"))
    rain.v.01 Time +1 time.n.08 EQU now
    """
    reader = _Reader(text)
    for line in lines:
        try:
            reader.read(line)
        except DrsparseError as error:
            raise DrsparseError(f"{error.cause}, in `{line.strip()}`") from None
    clauses, notes, boxes = _clauses(reader.finish(), reader.named)
    return Entry(Clauses(conjoined(clauses), Dialect.SBN, boxes=boxes), text=text, notes=notes)


class _Reader:
    """Reads the lines of an annotation into boxes and nodes. `named` has each node by its word."""

    def __init__(self, text: str) -> None:
        self._anchors = Anchors(text)
        self._sentences = [_Box()]
        self._boxes = list(self._sentences)
        self._open = list(self._sentences)
        self.named: dict[str, _Node] = {}

    def read(self, line: str) -> None:
        if line == "--":
            self._open = [_Box("CONTINUATION", self._sentences[-1])]
            self._sentences += self._open
            self._boxes += self._open
            return
        depth, odd = divmod(len(line) - len(line.lstrip(" ")), 2)
        if odd or depth >= len(self._open):
            raise DrsparseError("the line is indented, but not by two spaces below a box")
        del self._open[depth + 1 :]
        name, *tokens = TOKEN.findall(line)
        span = self._anchors.find(name)
        if len(tokens) == 1 and tokens[0] in SBN_BOX_RELATIONS:
            self._enter(_Box(tokens[0], self._open[-1], span))
        elif not tokens or not split_concept(tokens[0]):
            raise DrsparseError("a word needs a concept or a box relation after it")
        elif node_key(name) in self.named:
            raise DrsparseError(f"{name} names two nodes; add #2 or /2")
        else:
            self.named[node_key(name)] = node = self._add(tokens[0], span)
            self._read_roles(node, tokens[1:])

    def _enter(self, box: _Box) -> _Box:
        self._boxes.append(box)
        self._open.append(box)
        return box

    def _add(self, concept: str, span: Span) -> _Node:
        self._open[-1].nodes.append(node := _Node(concept, span))
        return node

    def _read_roles(self, node: _Node, tokens: list[str]) -> None:
        held = tokens.pop()[:-1] if tokens and tokens[-1].endswith(":") else None
        if len(tokens) % 2:
            raise DrsparseError("each role needs one target")
        for role, token in zip(tokens[::2], tokens[1::2], strict=True):
            target: str | _Node
            if token[0] == "@":
                node.roles.append((role, token, node.span))
                continue
            value, _, word = token.rpartition("@") if token[-1] != '"' else ("", "", "")
            span = self._anchors.find(word, node.span) if value else node.span
            value = value or token
            if value in _TENSES:
                target = self._add("time.n.08", span)
                target.roles.append((_TENSES[value], quoted("now"), span))
            elif value[0] != '"' and split_concept(value):
                target = self._add(value, span)
            elif re.fullmatch(r"[-+<>]\d+", value):
                raise DrsparseError(f"{value} looks like an index; use @word, or quote a number")
            else:
                target = quoted(value[1:-1] if value[0] == value[-1] in "\"'" else value)
            node.roles.append((role, target, span if isinstance(target, str) else node.span))
        if held:
            node.roles.append((held, self._enter(_Box(span=node.span)), node.span))

    def finish(self) -> list[_Box]:
        """Returns the boxes, and raises if one is empty.

        If a sentence holds nothing but one box that a discourse relation opens, the two are merged.
        """
        held = [t for b in self._boxes for n in b.nodes for _, t, _ in n.roles]
        for box in self._boxes:
            inner = [other for other in self._boxes if other.outer is box]
            if not box.nodes and not inner:
                raise DrsparseError(f"a {box.relation or 'held' * (box in held)} box is empty")
        for box in self._sentences:
            inner = [b for b in self._boxes if b.outer is box and b not in self._sentences]
            if not box.nodes and len(inner) == 1 and inner[0].relation in DISCOURSE:
                self._boxes.remove(only := inner[0])
                box.nodes = only.nodes
                if box.outer:
                    box.relation, box.span = only.relation, only.span
                for other in self._boxes:
                    other.outer = box if other.outer is only else other.outer
        return self._boxes


def node_key(name: str) -> str:
    """Returns a node's name in a standard form: without `#1`, and with straight apostrophes."""
    return straighten(re.sub(r"#1(?!\d)", "", name))


def _clauses(
    boxes: list[_Box], named: dict[str, _Node]
) -> tuple[tuple[Clause, ...], tuple[Note, ...], tuple[str, ...]]:
    """Returns the clauses of the boxes, a note for each clause, and the names of the boxes."""
    names: dict[_Box | _Node, str] = {box: f"b{number}" for number, box in enumerate(boxes, 1)}
    counts = collections.Counter[str]()
    concepts = {}
    for box in boxes:
        box.nodes.sort(key=lambda node: node.span[0])
        for node in box.nodes:
            lemma, sense, sort = split_concept(node.concept)  # type: ignore[misc]
            counts[sort] += 1
            names[node], concepts[node] = f"{sort}{counts[sort]}", (lemma, sense)

    def argument(target: str | _Node | _Box) -> str:
        if not isinstance(target, str):
            return names[target]
        if target[0] == "@" and node_key(target[1:]) not in named:
            raise DrsparseError(f"no node is named {target[1:]}")
        return names[named[node_key(target[1:])]] if target[0] == "@" else target

    written: list[tuple[Clause, Span | None]] = []
    for box in boxes:
        if box.outer:
            written.append((Clause(names[box.outer], box.relation, (names[box],)), box.span))
        for node in box.nodes:
            name, (lemma, sense) = names[node], concepts[node]
            written.append((Clause(names[box], "REF", (name,)), node.span))
            written.append((Clause(names[box], lemma, (sense, name)), node.span))
            for role, target, span in node.roles:
                written.append((Clause(names[box], role, (name, argument(target))), span))
    notes = tuple(Note((span,) if span else ()) for _, span in written)
    return tuple(clause for clause, _ in written), notes, tuple(names[box] for box in boxes)
