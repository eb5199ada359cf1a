"""The grammar's non-terminals: semantic classes, refined by what their contexts depend on."""

from collections.abc import Container, Iterator

from drsparse.ulf.checking import Typed
from drsparse.ulf.macros import is_inverted
from drsparse.ulf.trees import TENSES, Path, atoms, parts, suffix, walk

ADVERBIAL = "adverbial"  # Marks an adverbial with no preposition, as *next week* or *so far*.
HOST = "host"  # Marks a pronoun that is modified, as in *something strange*.
_PARTICIPLE = "ed"
_ADVERB_MAKERS = ("adv-a", "adv-e", "adv-f", "adv-s")
_WH = ("who", "what", "which", "where", "when", "why", "how", "whose", "whom")
_CLOSED = ("of", "to", "if", "not", "?", "!", ".?", "be", "perf", "prog", "do", "there", "=")
_INDIVIDUALS = ("to", "ka", "that", "tht", "whether", "ans-to", "there.pro", "it-extra.pro")
_WOULD = (("past", "will.aux-s"), ("pres", "would.aux-s"))
_UTTERANCES = ("pu", "multi-sent")
_INTERJECTIONS = ("x", "yn", "gr")
_BE = {
    word: forms.split("/")[0]
    for forms in ("be", "been", "being", "is/am/are/'s/'m/'re", "was/were")
    for word in forms.split("/")
}


def context_marks(tree: Typed, aligned: Container[Path]) -> dict[Path, str]:
    """Returns a mark for each subtree whose context admits only some phrases of its class.

    For example, the verb after a perfect is marked as a participle.

    Args:
        tree: A whole ULF.
        aligned: The paths of the subtrees that are aligned with some words.
    """
    marks: dict[Path, str] = {}
    unspoken = [path for path, node in tree.walk() if node.ulf == "you.pro" and path not in aligned]
    for path, node in tree.walk():
        lacks_subject = node.kind == "St" and any(you[: len(path)] == path for you in unspoken)
        if lacks_subject and "!" not in atoms(node.ulf):
            marks[path] = "imperative"
        for index, child in enumerate(node.children):
            if mark := _child_mark(node, marks.get(path), child, (*path, index, 0) in aligned):
                marks[*path, index] = mark
    return marks


def _child_mark(
    parent: Typed, mark: str | None, child: Typed, starts_with_word: bool
) -> str | None:
    """Returns the mark that a child gets from its parent, which itself has `mark`."""
    head = parent.ulf[0]
    if head == "np+preds" and child is parent.children[1] and suffix(child.ulf) == "pro":
        return HOST
    is_bare = child.kind == "A" or (child.ulf[0] in ("during.p", "=") and not starts_with_word)
    if head in _ADVERB_MAKERS and is_bare:
        return ADVERBIAL
    if mark == ADVERBIAL and child.kind in ("T", "N", "A") and head != "mod-n":
        return ADVERBIAL
    is_perfect = head == "perf" or head[1:] == ("perf",)
    is_head = mark == _PARTICIPLE and child is parent.children[0]
    return _PARTICIPLE if child.kind == "V" and (is_perfect or is_head) else None


def label_of(node: Typed, word: str, mark: str = "") -> str:
    """Returns the label of a subtree whose first word is `word`, with its context's `mark`.

    >>> from drsparse.ulf.checking import typed
    >>> label_of(typed((("pasv", "see.v"), "today.adv-e")), "been")
    'V-pasv-been'
    """
    marks = [node.kind, *_head_marks(node, word), *["cf"] * _is_counterfactual(node)]
    if mark == _PARTICIPLE:  # *Come* and *put* look like base forms.
        marks = [mark if old == "base" else old for old in marks]
    else:
        marks.append(mark)
    return "-".join(filter(None, marks)) + "".join(f"/{gap}" for gap in sorted(set(_gaps(node))))


def _head_marks(node: Typed, word: str) -> list[str]:
    """Returns the refinements of a label that follow from the phrase's first atom and word."""
    inside = atoms(node.ulf)
    first = next((a for a in inside if a not in (*TENSES, *_ADVERB_MAKERS)), inside[0])
    stem, tag, _ = parts(first)
    if node.kind in ("S", "St"):
        return _sentence_marks(node, word) if node.kind == "St" else []
    if tag == "ps":
        return ["if" if stem == "if" else "ps"]
    if node.kind == "T" and first in _INDIVIDUALS:
        return [first]
    if first == '|"|' and any(child.kind == "St" for child in node.children):
        return ["speech"]
    if word in _WH:
        return ["wh"]
    if node.kind == "V":
        if first == "pasv":
            return [first, _BE.get(word, "ed")]
        form = "ing" if word.endswith("ing") else "base" if word == stem else "ed"
        return [*[stem] * (stem in _CLOSED and stem != "do"), "base" if word == "have" else form]
    if stem in _CLOSED and node.kind != "T" and first != "do.v":
        return [stem]
    if node.kind == "Vt" and tag.startswith("aux"):
        return ["aux"]
    if node.kind == "F" and (first == "voc" or tag in _INTERJECTIONS):
        return ["voc" if first == "voc" else "x"]
    return ["relational"] * (node.kind == "N" and not node.children and stem.endswith("-of"))


def _sentence_marks(node: Typed, word: str) -> list[str]:
    """Returns a tensed sentence's mood, or whether it starts with a wh-word and is inverted."""
    if mood := [str(item) for item in node.ulf if item in ("?", ".?", "!", *_UTTERANCES)]:
        return mood[:1]
    clauses = [child for child in node.children if child.kind == "St"]
    inverted = is_inverted(node) or any("inverted" in _sentence_marks(c, "") for c in clauses)
    is_wh = word in _WH and suffix(atoms(node.ulf)[0]) != "ps"
    return ["wh"] * is_wh + ["inverted"] * inverted


def _is_counterfactual(node: Typed) -> bool:
    """Whether a phrase is subjunctive or has *would*, and *if* or *wish* can govern that."""
    if node.kind == "St":
        governs = not _sentence_marks(node, "") and not any(_gaps(node))
    else:
        first = atoms(node.ulf)[0]
        governs = node.kind in ("Vt", "AUXt") or first in ("tht", "that") or suffix(first) == "ps"
    tensed = (part for _, part in walk(node.ulf) if part[0] in TENSES)
    finite = next(tensed, ("",)) if governs else ("",)
    return finite[0] == "cf" or finite in _WOULD


def _gaps(node: Typed) -> Iterator[str]:
    """Yields the class of each hole that is filled further up, and each free relativiser."""
    if node.ulf in ("*h", "*p"):
        yield node.kind
    elif node.ulf == "*qt" or suffix(node.ulf) == "rel":
        yield "qt" if node.ulf == "*qt" else "rel"
    head = node.ulf[0]
    for index, child in enumerate(node.children):
        for gap in _gaps(child):
            if gap == "rel":
                is_filled = head in ("n+preds", "np+preds", "n+post")
            elif gap == "qt":
                is_filled = head == '|"|'
            else:
                is_filled = (head, index) in (("sub", 2), ("rep", 1))
            if not is_filled:
                yield gap
