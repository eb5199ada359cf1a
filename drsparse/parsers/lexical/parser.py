"""The lexical parser: tags windows of text, links their nodes, and fills the slots."""

import concurrent.futures
import functools
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from drsparse.errors import DrsparseError
from drsparse.garbage import rare_collection
from drsparse.logic.clauses import Dialect
from drsparse.models.lexical import filler_scores
from drsparse.parsers import directory
from drsparse.parsers.lexical import clf, documents, sbn, search, storage
from drsparse.parsers.lexical.fillers import find_slot
from drsparse.parsers.lexical.graph import Graph, Node
from drsparse.parsers.lexical.inventory import fill, slots
from drsparse.parsers.lexical.model import Lexical, Links
from drsparse.parsers.lexical.nodes import unfold
from drsparse.parsers.lexical.packing import ROWS, run_packed
from drsparse.parsers.lexical.sources import encode
from drsparse.parsers.parser import Parse, Parser
from drsparse.text.words import Word

_LOAD = 3 * ROWS * documents.WINDOW - 24  # Pieces to read at once: three batches, nearly full.


class LexicalParser(Parser):
    """A model with weights. `params` can be replaced without compiling anything again."""

    def __init__(self, model: Lexical, config: search.LinkConfig, params: Any = None) -> None:
        self.model, self.config, self.params = model, config, params

    @rare_collection()
    def _parse(self, texts: Sequence[str]) -> list[Parse]:
        groups = list(map(self._windows, texts))
        graphs = self._graphs(groups)
        inventory, parses = self.model.inventory, []
        for text, group in zip(texts, groups, strict=True):
            graph = documents.join(list(itertools.islice(graphs, len(group))), inventory)
            is_sbn = inventory.dialect is Dialect.SBN
            meaning, notes = sbn.write(graph) if is_sbn else clf.write(graph, inventory.dialect)
            parses.append(Parse(text, meaning, notes=notes))
        return parses

    def _windows(self, text: str) -> list[list[Word]]:
        words = documents.read_words(text)
        runs = documents.windows(text, words, self.model.pieces.count)
        return [words[run.start : run.stop] for run in runs]

    def _graphs(self, groups: Sequence[list[list[Word]]]) -> Iterator[Graph]:
        """Two threads take turns, so that one runs Python while the other waits for the network."""
        loads, size = [list[list[Word]]()], 0
        for window in itertools.chain.from_iterable(groups):
            pieces = 2 + sum(map(self.model.pieces.count, window))
            if (size := size + pieces) > _LOAD:
                loads.append([])
                size = pieces
            loads[-1].append(window)
        if len(loads) == 1:
            return iter(self._read(loads[0]) if loads[0] else ())
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            return itertools.chain.from_iterable(list(pool.map(self._read, loads)))

    def _read(self, windows: Sequence[list[Word]]) -> list[Graph]:
        model, inventory = self.model, self.model.inventory
        tag = functools.partial(model.tag, self.params)
        tags, firsts, starts = encode(tag, list(map(model.source, windows)), model.pieces)
        choices = [array.tolist() for array in tags[1:]]
        graphs, items, places, words = [], [], [], []
        for window, own, start in zip(windows, firsts, starts, strict=True):
            picks, chances = ([each[at] for at in own] for each in choices)
            graphs.append(graph := unfold(window, picks, chances, inventory))
            items += [model.index.items[node.item] for node in graph.nodes]
            places += [own[node.word] if node.word >= 0 else start for node in graph.nodes]
            words += [node.word + 1 for node in graph.nodes]
        sizes = [len(graph.nodes) for graph in graphs]
        features = {"items": np.array(items, np.int32), "words": np.array(words, np.int32)}
        features["states"] = tags.states[places]
        links = run_packed(functools.partial(model.link, self.params), "node", sizes, features)
        self._fill(graphs, items, links.queries)
        lists = [*(array.tolist() for array in links[:-1]), links.queries]
        starts = list(itertools.accumulate(sizes, initial=0))
        rows = (Links(*(each[a:b] for each in lists)) for a, b in itertools.pairwise(starts))
        return [
            search.link(*pair, inventory, self.config) for pair in zip(graphs, rows, strict=True)
        ]

    def _fill(self, graphs: Sequence[Graph], items: list[int], queries: np.ndarray) -> None:
        fillers, table = self.model.fillers, np.asarray(self.params["linker"]["clues"]["embedding"])
        place = 0
        for graph in graphs:
            filled = {node.word for node in graph.nodes}
            gist = self.model.pieces.gist([word.text.lower() for word in graph.words])
            for index, (item, _, word, confidence) in enumerate(graph.nodes):
                values = []
                for name in slots(item):
                    options = fillers.candidates(find_slot(graph, filled, word, items[place], name))
                    best = 0
                    if len(options.values) > 1:
                        glosses = fillers.glosses(options.synsets)
                        scores = filler_scores(
                            queries[place], table, options.clues, glosses, glosses @ gist
                        )
                        best = int(scores.argmax())
                        confidence /= float(np.exp(scores - scores[best]).sum())
                    values.append(options.values[best] if options.values else "")
                if values:
                    graph.nodes[index] = Node(fill(item, values), 0, word, confidence)
                place += 1


def load(folder: Path, beams: int | None) -> LexicalParser:
    if beams is not None:
        raise DrsparseError("is a lexical model, which has no beams to set", path=folder)
    return LexicalParser(*storage.read(folder), jax.device_put(directory.read_weights(folder)))
