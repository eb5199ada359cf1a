"""Rewrites the words of a label as offsets, so that it can be stored without its text, and back."""

import collections
import re
from collections.abc import Callable, Iterator, Sequence

from drsparse.formats.pmb.anchored import TOKEN, Anchors, Span, node_key


def to_offsets(text: str, lines: Sequence[str]) -> list[str]:
    """Returns a label's lines with each word given by its offsets, as `[4:7]`."""
    return list(_renamed(text, lines, lambda span: f"[{span[0]}:{span[1]}]"))


def to_words(text: str, lines: Sequence[str]) -> list[str]:
    """Returns a label's lines with each word spelt out, unless only offsets can identify it."""
    anchors = Anchors(text)

    def name(span: Span) -> str:
        word = text[slice(*span)].replace(" ", "_")
        found = anchors.occurrences(word)
        if span not in found or re.search(r'["@#]', word):
            return f"[{span[0]}:{span[1]}]"
        return word + f"#{found.index(span) + 1}" * (len(found) > 1)

    return list(_renamed(text, lines, name))


def _renamed(text: str, lines: Sequence[str], name: Callable[[Span], str]) -> Iterator[str]:
    """Yields a label's lines with each reference to a word replaced by the `name` of its span."""
    anchors, rows = Anchors(text), [TOKEN.findall(line) for line in lines]
    names, counts = {}, collections.Counter[Span]()
    for own, *rest in rows:
        if rest and not rest[0].isupper():
            counts[span := anchors.find(own)] += 1
            names[node_key(own)] = name(span) + f"/{counts[span]}" * (counts[span] > 1)
    for line, (own, *rest) in zip(lines, rows, strict=True):
        if not rest:
            yield line
            continue
        span = anchors.find(own)
        tokens = [name(span) if rest[0].isupper() else names[node_key(own)]]
        for token in rest:
            value, _, word = token.rpartition("@") if token[-1] != '"' else ("", "", "")
            if token[0] == "@":
                token = "@" + names[node_key(token[1:])]
            elif value:
                token = f"{value}@{name(anchors.find(word, span))}"
            tokens.append(token)
        yield line[: len(line) - len(line.lstrip())] + " ".join(tokens)
