"""The Markdown pages of the project, and the parts that the tests look at."""

import collections
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data/README.md"])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class Block(NamedTuple):
    """A fenced block. One that opens with `title="NAME"` is a file that later ones may use."""

    language: str
    title: str | None
    text: str
    line: int


def _tokens(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def _inline(page: Path, *kinds: str) -> list[Token]:
    return [part for token in _tokens(page) for part in token.children or () if part.type in kinds]


def blocks(page: Path) -> Iterator[Block]:
    for token in _tokens(page):
        if token.type == "fence":
            language, title = re.fullmatch(r'(\S*)(?: title="(.+)")?', token.info).groups()
            yield Block(language, title, token.content, token.map[0] + 1)


def code_spans(page: Path) -> list[str]:
    return [token.content for token in _inline(page, "code_inline")]


def links(page: Path) -> list[str]:
    return [t.attrGet("href") or t.attrGet("src") for t in _inline(page, "link_open", "image")]


def anchors(page: Path) -> set[str]:
    """Returns the name that GitHub gives each heading."""
    tokens = _tokens(page)
    names = collections.Counter(
        re.sub(r"[^\w -]", "", tokens[index + 1].content).lower().replace(" ", "-")
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    )
    return {f"{name}-{n}" if n else name for name, count in names.items() for n in range(count)}
