"""Prose that was wrapped to a width: how to tell it from a text a line, and how to join it up."""

import itertools
import re
from collections.abc import Iterator, Sequence

from drsparse.text.language import is_english_word

_QUOTED = re.compile(r"(?:\s*>)*")  # As in the reply to an e-mail.
_ends_sentence = re.compile(r"""[.!?…。](?:["'”’)\]_* ]|\[[\d ,]+\]){0,5}$""").search
_has_stop = re.compile(r"""[.!?…]["'”’)\]_*]{0,4}(?:\s|$)""").search
_starts_lower = re.compile(r"""["'“‘(_]?[a-zß-ÿ]""").match
_NEVER_LAST = frozenset("the an a and or but my your our their its than every whose".split())  # noqa: SIM905
_SAMPLE = 20_000  # Lines.
_FEWEST_WORDS, _WIDEST = 3, 160  # In a wrapped line: words, and characters.
_FULL = 0.7  # A wrapped line, with the next word, is at least this share of the next line.
# For each sign of wrapping, the share of line ends that must show it, and their number.
_ENOUGH = {"after a capital": (0.25, 1), "before a stop": (0.4, 4), "dangling": (0.06, 3)}


def find_cut(lines: Sequence[str]) -> int | None:
    """Returns the number of a line that ends in mid-sentence, if the lines are plainly wrapped.

    A line without a full stop proves nothing, nor does one without a capital. Many lines must end
    inside a sentence that a later line finishes, or after a word that cannot end a sentence.
    """
    bare = [_unquoted(line) for line in lines[:_SAMPLE]]
    cuts: dict[str, list[int]] = {sign: [] for sign in _ENOUGH}
    pending: list[int] = []  # The cuts of a sentence that has not ended yet.
    ends, has_capital = 0, False
    for number, (line, following) in enumerate(itertools.pairwise(bare), 1):
        ends += bool(line and following)
        if not _may_run_on(line, following):
            pending = []
            continue
        has_capital = (has_capital and bool(pending)) or not line.islower()
        pending.append(number)
        if _dangles(line):
            cuts["dangling"].append(number)
        if _has_stop(following):
            cuts["before a stop"] += pending
            cuts["after a capital"] += pending * has_capital
            pending = []
    signs = (
        sign for sign, (share, n) in _ENOUGH.items() if len(cuts[sign]) >= max(n, share * ends)
    )
    return next((cuts[sign][0] for sign in signs), None)


def _may_run_on(line: str, following: str) -> bool:
    """Tells whether a line may have been wrapped in mid-sentence, given the next."""
    if not following or len(line) > _WIDEST or len(following) > _WIDEST:
        return False
    if _ends_sentence(line[-20:]) or not (_starts_lower(following) or _dangles(line)):
        return False
    is_full = len(line) + 1 + len(following.split(maxsplit=1)[0]) >= _FULL * len(following)
    return is_full and len(line.split()) >= _FEWEST_WORDS


def _dangles(line: str) -> bool:
    """Tells whether a line ends in a word that cannot end a sentence, such as `the`."""
    return line.rpartition(" ")[2] in _NEVER_LAST


def paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yields each paragraph's first line, and its text on one line.

    A blank line ends a paragraph, and so does a change in the `>` marks of an e-mail. Where there
    are no blank lines, an indented line starts one.

    >>> list(paragraphs(["> Tom did not ap-", "> prove.", "A well-", "known cat."]))
    [(1, 'Tom did not approve.'), (3, 'A well-known cat.')]
    """
    bare = list(map(_unquoted, lines))
    by_indent = "\n\n" not in "\n".join(bare).strip()
    shapes = [(_marks(line).count(">"), len(line) - len(line.lstrip())) for line in lines]
    starts = [
        at
        for at, (depth, indent) in enumerate(shapes)
        if at == 0
        or not (bare[at] and bare[at - 1])
        or depth != shapes[at - 1][0]
        or (by_indent and indent > shapes[at - 1][1] and _ends_sentence(bare[at - 1]))
    ]
    for start, end in itertools.pairwise([*starts, len(lines)]):
        if bare[start]:
            pairs = itertools.pairwise(bare[start:end])
            yield start + 1, "".join(itertools.starmap(_with_its_end, pairs)) + bare[end - 1]


def _marks(line: str) -> str:
    return _QUOTED.match(line)[0]  # type: ignore[index]


def _unquoted(line: str) -> str:
    return (line.removeprefix(_marks(line)) if ">" in line else line).strip()


def _with_its_end(line: str, following: str) -> str:
    """Returns a line with what joins it to the next: a space, unless a word was hyphenated."""
    head, tail = re.search(r"([^\W\d_]+)[-\xad]$", line[-40:]), re.match(r"[^\W\d_]+", following)
    if not (head and tail) or tail[0] in ("and", "or"):
        return f"{line} "
    return line[:-1] if is_english_word((head[1] + tail[0]).lower()) else line
