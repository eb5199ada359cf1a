"""Cuts a sentence and its ULF into the smallest rules that derive the two together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drsparse.errors import LimitError
from drsparse.ulf.alignment import align, spans
from drsparse.ulf.checking import UNKNOWN, Typed, restore_shifters, typed
from drsparse.ulf.composition import NAMES
from drsparse.ulf.treebank.labels import context_marks, label_of
from drsparse.ulf.treebank.words import is_question_tag, words_of
from drsparse.ulf.trees import TENSES, Path, Ulf, atoms, put, rewrite

MAX_WORDS = 250  # In a text to learn from. Aligning it takes their square.
TOP = "TOP"
WORD = "="  # The prefix of a terminal, as in `=the`.
SLOT = "#"  # The prefix of a slot in a template: `#0` takes the ULF of the first non-terminal.
TAG = WORD + ".?"  # The terminal for any question tag.
# A word of these classes goes wherever a phrase does, so the two share their rules.
_SHARED = ("T", "F", "MV", "A", "DET")


class Rule(NamedTuple):
    """A synchronous rule, which derives some words and their ULF together.

    Attributes:
        label: The non-terminal on its left.
        items: Its terminals and non-terminals, in the order of the words. A rule with none takes
            its words and its ULF from the lexicon.
        template: Its ULF, with any silent operators, and a slot for each non-terminal in any order.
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


def fill(template: Ulf, values: Sequence[Ulf]) -> Ulf:
    """Returns a template with the nth of `values` in its slot `#n`."""
    return rewrite(template, lambda node: values[int(str(node)[1:])] if node[0] == SLOT else node)


def derive(text: str, ulf: Ulf) -> Step | None:
    """Returns the derivation of a sentence and its ULF.

    It returns `None` if the ULF is ill-typed, or if no word can be aligned with it.
    """
    tree, words = typed(restore_shifters(ulf)), words_of(text)
    if len(words) > MAX_WORDS:
        raise LimitError(f"{text[:30]!r}... has over {MAX_WORDS} words; give single sentences")
    links = align(words, tree.ulf)
    if tree.kind == UNKNOWN or not links or any(atom[0] == SLOT for atom in atoms(ulf)):
        return None
    aligned = spans(links)
    marks = context_marks(tree, aligned)

    def step(node: Typed, path: Path, above: str) -> Step:
        start, end = aligned[path]
        label = label_of(node, words[start].lower(), marks.get(path, ""))
        label += "'" * (label == above)
        if _is_leaf(node):
            label += "." * (node.kind not in _SHARED)
            return Step(Rule(label), (), tuple(words[start:end]), node.ulf)
        below = list(_frontier(node, path, aligned))
        if node.ulf[1:] == (".?",) and [inner for inner, _ in below[:1]] == [(*path, 0)]:
            clause = step(node.children[0], (*path, 0), "")
            if is_question_tag(words[start + len(clause.words) : end]):
                rule = Rule(label, (clause.rule.label, TAG), (f"{SLOT}0", ".?"))
                return Step(rule, (clause,), tuple(words[start:end]), node.ulf)
        return cut(label, node, path, below, start, end)

    def cut(
        label: str, node: Typed, path: Path, below: list[tuple[Path, Typed]], start: int, end: int
    ) -> Step:
        """Returns the step whose non-terminals are the subtrees `below`, and the rest terminals."""
        items, children, template, place = list[str](), list[Step](), node.ulf, start
        for inner, child in sorted(below, key=lambda pair: aligned[pair[0]]):
            items += [WORD + word.lower() for word in words[place : aligned[inner][0]]]
            template = put(template, inner[len(path) :], f"{SLOT}{len(children)}")
            children.append(step(child, inner, label if aligned[inner] == (start, end) else ""))
            items.append(children[-1].rule.label)
            place = aligned[inner][1]
        items += [WORD + word.lower() for word in words[place:end]]
        rule = Rule(label, tuple(items), template)
        return Step(rule, tuple(children), tuple(words[start:end]), node.ulf)

    return cut(TOP, tree, (), [((), tree)], 0, len(words))


def _is_leaf(node: Typed) -> bool:
    """Whether the lexicon gives a subtree whole: an atom, with any inflection, or an amount."""
    is_inflected = len(node.children) == 2 and node.ulf[0] in (*TENSES, "plur")
    return (
        not node.children or node.ulf[0] == "ds" or (is_inflected and not node.children[1].children)
    )


def _frontier(
    node: Typed, path: Path, aligned: dict[Path, tuple[int, int]]
) -> Iterator[tuple[Path, Typed]]:
    """Yields the highest subtrees that have an unbroken stretch of words to themselves."""
    for index, child in enumerate(node.children):
        if (inner := (*path, index)) in aligned and child.kind in NAMES:
            yield inner, child
        else:
            yield from _frontier(child, inner, aligned)
