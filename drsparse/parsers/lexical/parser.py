"""The lexical parser: tags windows of text, links their nodes, and fills the slots."""

import concurrent.futures
import dataclasses
import functools
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np

from drsparse.errors import DrsparseError
from drsparse.formats.entry import Sentence
from drsparse.garbage import rare_collection
from drsparse.logic.clausal.clauses import Dialect
from drsparse.logic.sbn.anchors import conjoined
from drsparse.parsers import directory
from drsparse.parsers.lexical import anaphora, clf, documents, sbn, search, storage
from drsparse.parsers.lexical.confidence import Calibration
from drsparse.parsers.lexical.filling import fill_slots
from drsparse.parsers.lexical.graph import Edge, Graph
from drsparse.parsers.lexical.model import Lexical, Links
from drsparse.parsers.lexical.nodes import NodeBuilder
from drsparse.parsers.lexical.packing import ROWS, run_packed
from drsparse.parsers.lexical.sources import encode
from drsparse.parsers.parser import Parse, Parser
from drsparse.text.tokens import read_words
from drsparse.text.words import Word

_CHUNK = 8 * ROWS * documents.WINDOW - 64  # Pieces to read at once: a batch for each of 8 devices.


class _Window(NamedTuple):
    """Words that are read together. They are `is_cut` if they start or end in mid-sentence."""

    words: list[Word]
    is_cut: bool


class _ParsedWindow(NamedTuple):
    """A window's graph, its confidence, its dropped words, and each word's mention vector."""

    graph: Graph
    confidence: float
    dropped: list[Word]
    mentions: np.ndarray


class LexicalParser(Parser):
    """Parses with a lexical model. `params` can be replaced without compiling anything again."""

    def __init__(
        self,
        model: Lexical,
        config: search.LinkConfig,
        calibration: Calibration,
        params: Any = None,
    ) -> None:
        self.model, self.config, self.calibration, self.params = model, config, calibration, params
        self._node_builder = NodeBuilder(
            model.inventory, keeps_content=bool(model.config.word_heads)
        )

    @rare_collection()
    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        groups = list(map(self._windows, texts))
        parsed = self._parse_windows([window.words for group in groups for window in group])
        return [
            self._finish(text, group, list(itertools.islice(parsed, len(group))))
            for text, group in zip(texts, groups, strict=True)
        ]

    def _windows(self, text: str) -> list[_Window]:
        words, count = read_words(text), self.model.pieces.count
        ends = documents.last_words(text, words)
        sizes = (documents.SENTENCE, 0) if self.model.config.word_heads else ()
        whole = {0, *ends}
        return [
            _Window(words[run.start : run.stop], not {run.start, run.stop} <= whole)
            for run in documents.windows_between(ends, words, count, *sizes)
        ]

    def _finish(self, text: str, windows: list[_Window], parsed: list[_ParsedWindow]) -> Parse:
        """Joins a text's parsed windows, resolves its anaphora, and writes its meaning."""
        graphs, inventory = [own.graph for own in parsed], self.model.inventory
        if self.model.config.word_heads:
            graph = documents.join_sentences(graphs, inventory)
            graph.edges.extend(self._anaphors(graph, parsed))
        else:
            graph = documents.join(graphs, inventory)
        is_sbn = inventory.dialect is Dialect.SBN
        meaning, notes = sbn.write(graph) if is_sbn else clf.write(graph, inventory.dialect)
        if self.model.config.word_heads:
            meaning = dataclasses.replace(meaning, clauses=conjoined(meaning.clauses))
        sentences = (
            Sentence(words[0].start, words[-1].end, float(f"{own.confidence:.4g}"), is_cut)
            for (words, is_cut), own in zip(windows, parsed, strict=True)
        )
        dropped = (word for own in parsed for word in own.dropped)
        return Parse(text, meaning, notes=notes, dropped=tuple(dropped), sentences=tuple(sentences))

    def _anaphors(self, graph: Graph, parsed: list[_ParsedWindow]) -> Iterator[Edge]:
        sizes = (len(own.graph.words) for own in parsed[:-1])
        edges = anaphora.resolve(
            graph,
            list(itertools.accumulate(sizes, initial=0)),
            np.concatenate([own.mentions for own in parsed]),
            np.asarray(self.params["heads"]["pairs"]["embedding"]),
            self.config.anaphora_threshold,
        )
        return (e._replace(confidence=self.calibration.edges(e.confidence)) for e in edges)

    def _parse_windows(self, windows: Sequence[list[Word]]) -> Iterator[_ParsedWindow]:
        """Parses windows in chunks, and yields them in order.

        Two threads take turns, so that one runs Python while the other waits for the network.
        """
        chunks, size = [list[list[Word]]()], 0
        for window in windows:
            pieces = 2 + sum(map(self.model.pieces.count, window))
            if (size := size + pieces) > _CHUNK:
                chunks.append([])
                size = pieces
            chunks[-1].append(window)
        if len(chunks) == 1:
            return iter(self._parse_chunk(chunks[0]) if chunks[0] else ())
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            return itertools.chain.from_iterable(list(pool.map(self._parse_chunk, chunks)))

    def _parse_chunk(self, windows: Sequence[list[Word]]) -> list[_ParsedWindow]:
        """Tags the windows' words, builds their nodes, and links and fills those."""
        model = self.model
        tag = functools.partial(model.tag.map, self.params)
        tags, firsts, starts = encode(tag, list(map(model.source, windows)), model.pieces)
        templates, probabilities = tags.templates.tolist(), tags.confidences.tolist()
        graphs, items, places, words = [], [], [], []
        for window, own, start in zip(windows, firsts, starts, strict=True):
            choices = ([each[at] for at in own] for each in (templates, probabilities))
            graphs.append(graph := self._node_builder.build(window, *choices))
            items += [model.index.items[node.item] for node in graph.nodes]
            places += [own[node.word] if node.word >= 0 else start for node in graph.nodes]
            words += [node.word + 1 for node in graph.nodes]
        sizes = [len(graph.nodes) for graph in graphs]
        features = {"items": np.array(items, np.int32), "words": np.array(words, np.int32)}
        features["states"] = tags.states[places]
        links = run_packed(functools.partial(model.link.map, self.params), "node", sizes, features)
        # The search is quicker on lists. The queries go into products, so they stay an array.
        lists = [array if array is links.queries else array.tolist() for array in links]
        parsed, start, table = [], 0, np.asarray(model.filler_table(self.params))
        for graph, own in zip(graphs, firsts, strict=True):
            rows = slice(start, start := start + len(graph.nodes))
            own_links = Links(*(each[rows] for each in lists))
            confidence = self.calibration.of_sentence([probabilities[at] for at in own], own_links)
            linked = self._complete(graph, own_links, table)
            dropped = list(self._node_builder.dropped(graph, linked))
            parsed.append(_ParsedWindow(linked, confidence, dropped, tags.mentions[own]))
        return parsed

    def _complete(self, graph: Graph, links: Links, table: np.ndarray) -> Graph:
        """Fills a window's slots, picks its parents and edges, and calibrates them."""
        templates, inventory = [node.confidence for node in graph.nodes], self.model.inventory
        graph = fill_slots(graph, self.model, links.queries, table)
        graph = self.calibration.of_facts(
            search.link(graph, links, inventory, self.config), templates
        )
        return search.pruned(graph) if inventory.dialect is Dialect.SBN else graph


def load(folder: Path, beams: int | None) -> LexicalParser:
    if beams is not None:
        raise DrsparseError("is a lexical model, which has no beams to set", path=folder)
    return LexicalParser(*storage.read(folder), jax.device_put(directory.read_weights(folder)))
