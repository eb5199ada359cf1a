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
from drsparse.parsers.lexical.nodes import Unfolder
from drsparse.parsers.lexical.packing import ROWS, run_packed
from drsparse.parsers.lexical.sources import encode
from drsparse.parsers.parser import Parse, Parser
from drsparse.text.tokens import read_words
from drsparse.text.words import Word

_LOAD = 8 * ROWS * documents.WINDOW - 64  # Pieces to read at once: a batch for each of 8 devices.


class _Window(NamedTuple):
    """Words that are read together, and whether a sentence goes on after them or began before."""

    words: list[Word]
    is_cut: bool


class _Reading(NamedTuple):
    """A window's graph, its confidence, its dropped words, and what anaphora needs of each word."""

    graph: Graph
    confidence: float
    dropped: list[Word]
    mentions: np.ndarray


class LexicalParser(Parser):
    """A model with weights. `params` can be replaced without compiling anything again."""

    def __init__(
        self,
        model: Lexical,
        config: search.LinkConfig,
        calibration: Calibration,
        params: Any = None,
    ) -> None:
        self.model, self.config, self.calibration, self.params = model, config, calibration, params
        self._unfolder = Unfolder(model.inventory, keeps_content=bool(model.config.word_heads))

    @rare_collection()
    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        groups = list(map(self._windows, texts))
        readings = self._readings([window.words for group in groups for window in group])
        return [
            self._finish(text, group, list(itertools.islice(readings, len(group))))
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

    def _finish(self, text: str, windows: list[_Window], readings: list[_Reading]) -> Parse:
        graphs, inventory = [reading.graph for reading in readings], self.model.inventory
        if self.model.config.word_heads:
            graph = documents.join_sentences(graphs, inventory)
            graph.edges.extend(self._anaphors(graph, readings))
        else:
            graph = documents.join(graphs, inventory)
        is_sbn = inventory.dialect is Dialect.SBN
        meaning, notes = sbn.write(graph) if is_sbn else clf.write(graph, inventory.dialect)
        if self.model.config.word_heads:
            meaning = dataclasses.replace(meaning, clauses=conjoined(meaning.clauses))
        sentences = (
            Sentence(words[0].start, words[-1].end, float(f"{reading.confidence:.4g}"), is_cut)
            for (words, is_cut), reading in zip(windows, readings, strict=True)
        )
        dropped = (word for reading in readings for word in reading.dropped)
        return Parse(text, meaning, notes=notes, dropped=tuple(dropped), sentences=tuple(sentences))

    def _anaphors(self, graph: Graph, readings: list[_Reading]) -> Iterator[Edge]:
        sizes = (len(reading.graph.words) for reading in readings[:-1])
        edges = anaphora.resolve(
            graph,
            list(itertools.accumulate(sizes, initial=0)),
            np.concatenate([reading.mentions for reading in readings]),
            np.asarray(self.params["heads"]["pairs"]["embedding"]),
            self.config.anaphora_threshold,
        )
        return (e._replace(confidence=self.calibration.edges(e.confidence)) for e in edges)

    def _readings(self, windows: Sequence[list[Word]]) -> Iterator[_Reading]:
        """Two threads take turns, so that one runs Python while the other waits for the network."""
        loads, size = [list[list[Word]]()], 0
        for window in windows:
            pieces = 2 + sum(map(self.model.pieces.count, window))
            if (size := size + pieces) > _LOAD:
                loads.append([])
                size = pieces
            loads[-1].append(window)
        if len(loads) == 1:
            return iter(self._read(loads[0]) if loads[0] else ())
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            return itertools.chain.from_iterable(list(pool.map(self._read, loads)))

    def _read(self, windows: Sequence[list[Word]]) -> list[_Reading]:
        model = self.model
        tag = functools.partial(model.tag.map, self.params)
        tags, firsts, starts = encode(tag, list(map(model.source, windows)), model.pieces)
        templates, chances = tags.templates.tolist(), tags.confidences.tolist()
        graphs, items, places, words = [], [], [], []
        for window, own, start in zip(windows, firsts, starts, strict=True):
            choices = ([each[at] for at in own] for each in (templates, chances))
            graphs.append(graph := self._unfolder.unfold(window, *choices))
            items += [model.index.items[node.item] for node in graph.nodes]
            places += [own[node.word] if node.word >= 0 else start for node in graph.nodes]
            words += [node.word + 1 for node in graph.nodes]
        sizes = [len(graph.nodes) for graph in graphs]
        features = {"items": np.array(items, np.int32), "words": np.array(words, np.int32)}
        features["states"] = tags.states[places]
        links = run_packed(functools.partial(model.link.map, self.params), "node", sizes, features)
        lists = [*(array.tolist() for array in links[:-1]), links.queries]
        readings, start, table = [], 0, np.asarray(model.filler_table(self.params))
        for graph, own in zip(graphs, firsts, strict=True):
            rows = slice(start, start := start + len(graph.nodes))
            own_links = Links(*(each[rows] for each in lists))
            sure = self.calibration.of_sentence([chances[at] for at in own], own_links)
            linked = self._complete(graph, own_links, table)
            dropped = list(self._unfolder.dropped(graph, linked))
            readings.append(_Reading(linked, sure, dropped, tags.mentions[own]))
        return readings

    def _complete(self, graph: Graph, links: Links, table: np.ndarray) -> Graph:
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
