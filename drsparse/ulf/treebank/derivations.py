"""Cuts a sentence and its ULF into the smallest rules that derive the two together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import LimitError
from drsparse.text.words import split_words
from drsparse.ulf.alignment import align, spans
from drsparse.ulf.checking import UNKNOWN, Typed, restore_shifters, typed
from drsparse.ulf.composition import NAMES
from drsparse.ulf.macros import is_inverted
from drsparse.ulf.trees import TENSES, Path, Ulf, atoms, parts, put, rewrite, suffix

MAX_WORDS = 250  # In a text to learn from. Aligning it takes their square.
TOP = "TOP"
WORD = "="  # Starts a terminal.
SLOT = "#"  # Starts the place of a non-terminal in a template, which its number follows.
_WH = ("who", "what", "which", "where", "when", "why", "how", "whose", "whom")
_CLOSED = ("of", "to", "if", "not", "?", "!", ".?", "be", "perf", "prog", "do", "there", "=")


class Rule(NamedTuple):
    """A label, what it spans in the order of the words, and its ULF.

    Silent operators are part of the template, whose slots may come in any order. With no
    `items`, the rule hands over to the lexicon.
    """

    label: str
    items: tuple[str, ...] = ()
    template: Ulf = SLOT


class Step(NamedTuple):
    """One use of a rule, with the words and the ULF that it derives."""

    rule: Rule
    children: tuple["Step", ...]
    words: tuple[str, ...]
    ulf: Ulf

    def walk(self) -> Iterator["Step"]:
        yield self
        for child in self.children:
            yield from child.walk()


def words_of(text: str) -> list[str]:
    """Returns a text's words, without the commas and last full stop that a ULF never shows."""
    words = split_words(text)
    kept = [word for word in words if word != ","]
    return (kept[:-1] if kept[-1:] == ["."] else kept) or words


def fill(template: Ulf, values: Sequence[Ulf]) -> Ulf:
    return rewrite(template, lambda node: values[int(str(node)[1:])] if node[0] == SLOT else node)


def derive(text: str, ulf: Ulf) -> Step | None:
    """Returns the derivation of a pair, unless its ULF is ill-typed or none of it is heard."""
    tree, words = typed(restore_shifters(ulf)), words_of(text)
    if len(words) > MAX_WORDS:
        raise LimitError(f"{text[:30]!r}... has over {MAX_WORDS} words; give single sentences")
    links = align(words, tree.ulf)
    if tree.kind == UNKNOWN or not links or any(atom[0] == SLOT for atom in atoms(ulf)):
        return None
    heard = spans(links)

    def step(node: Typed, path: Path, above: str) -> Step:
        start, end = heard[path]
        label = _label(node, words[start].lower())
        label += "'" * (label == above)
        is_inflected = len(node.children) == 2 and node.ulf[0] in (*TENSES, "plur")
        if not node.children or (is_inflected and not node.children[1].children):
            return Step(Rule(label + "."), (), tuple(words[start:end]), node.ulf)
        return cut(label, node, path, list(_frontier(node, path, heard)), start, end)

    def cut(
        label: str, node: Typed, path: Path, below: list[tuple[Path, Typed]], start: int, end: int
    ) -> Step:
        items, children, template, place = list[str](), list[Step](), node.ulf, start
        for inner, child in sorted(below, key=lambda pair: heard[pair[0]]):
            items += [WORD + word.lower() for word in words[place : heard[inner][0]]]
            template = put(template, inner[len(path) :], f"{SLOT}{len(children)}")
            children.append(step(child, inner, label if heard[inner] == (start, end) else ""))
            items.append(children[-1].rule.label)
            place = heard[inner][1]
        items += [WORD + word.lower() for word in words[place:end]]
        rule = Rule(label, tuple(items), template)
        return Step(rule, tuple(children), tuple(words[start:end]), node.ulf)

    return cut(TOP, tree, (), [((), tree)], 0, len(words))


def _frontier(
    node: Typed, path: Path, heard: dict[Path, tuple[int, int]]
) -> Iterator[tuple[Path, Typed]]:
    """Yields the highest subtrees that have an unbroken stretch of words to themselves."""
    for index, child in enumerate(node.children):
        if (inner := (*path, index)) in heard and child.kind in NAMES:
            yield inner, child
        else:
            yield from _frontier(child, inner, heard)


def _label(node: Typed, word: str) -> str:
    """Refines a class by what its context depends on: its gaps, its form and its first word."""
    inside = atoms(node.ulf)
    first = next((a for a in inside if a not in (*TENSES, "adv-a", "adv-e", "adv-s")), inside[0])
    stem, marks = parts(first).stem, [node.kind]
    if word in _WH and node.kind not in ("St", "S"):
        marks.append("wh")
    elif node.kind == "T":
        marks += [first] * (first in ("to", "ka", "that", "tht", "ans-to", "there.pro"))
    elif node.kind == "St":
        marks += ["inverted"] * is_inverted(node) + ["?"] * ("?" in node.ulf)
    elif stem in _CLOSED and node.kind != "S":
        marks.append(stem)
    elif suffix(first) == "ps":
        marks.append("ps")
    if node.kind == "V":
        marks.append("ing" if word.endswith("ing") else "base" if word == stem else "ed")
    return "-".join(marks) + "".join(f"/{gap}" for gap in sorted(set(_gaps(node))))


def _gaps(node: Typed) -> Iterator[str]:
    """Yields the class of each hole that is filled further up, and each free relativiser."""
    if node.ulf in ("*h", "*p"):
        yield node.kind
    elif suffix(node.ulf) == "rel":
        yield "rel"
    head = node.ulf[0]
    for index, child in enumerate(node.children):
        for gap in _gaps(child):
            filled = gap != "rel" and (head, index) in (("sub", 2), ("rep", 1))
            if not (filled or (gap == "rel" and head in ("n+preds", "np+preds", "n+post"))):
                yield gap
