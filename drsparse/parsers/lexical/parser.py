"""The lexical parser: tags windows of text, links their nodes, and fills the slots."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from drsparse.errors import DrsparseError
from drsparse.logic.clauses import Dialect
from drsparse.models.lexical import filler_scores
from drsparse.parsers import directory
from drsparse.parsers.lexical import clf, documents, sbn, search, storage
from drsparse.parsers.lexical.fillers import find_slot
from drsparse.parsers.lexical.graph import Graph, Kind, Node
from drsparse.parsers.lexical.inventory import JOINED, fill, slots
from drsparse.parsers.lexical.model import Lexical, Links, Tags
from drsparse.parsers.lexical.packing import run_packed
from drsparse.parsers.parser import Parse, Parser
from drsparse.text.words import Word

_PIECES_AT_ONCE = 12_000  # Bounds the memory, however long a document is.


class LexicalParser(Parser):
    """A model with weights. `params` can be replaced without compiling anything again."""

    def __init__(self, model: Lexical, config: search.LinkConfig, params: Any = None) -> None:
        self.model, self.config, self.params = model, config, params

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
        words, split = documents.read_words(text), self.model.pieces.split
        runs = documents.windows(text, words, lambda word: len(split(word.text)))
        return [words[run.start : run.stop] for run in runs]

    def _graphs(self, groups: Sequence[list[list[Word]]]) -> Iterator[Graph]:
        pending: list[list[Word]] = []
        size = 0
        for window in itertools.chain.from_iterable(groups):
            pending.append(window)
            if (size := size + len(window) + 3) > _PIECES_AT_ONCE:
                yield from self._read(pending)
                pending, size = [], 0
        if pending:
            yield from self._read(pending)

    def _read(self, windows: Sequence[list[Word]]) -> list[Graph]:
        model, inventory = self.model, self.model.inventory
        tags, firsts, starts = self._tag(windows)
        choices = [array.tolist() for array in tags[1:]]
        graphs, items, places, words = [], [], [], []
        for window, own, start in zip(windows, firsts, starts, strict=True):
            graph, ids = self._nodes(window, *([array[at] for at in own] for array in choices))
            graphs.append(graph)
            items += ids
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

    def _tag(self, windows: Sequence[list[Word]]) -> tuple[Tags, list[list[int]], list[int]]:
        """Returns the tags of all pieces, and where each window's words and each window start."""
        sources = list(map(self.model.source, windows))
        sizes = [len(source.ids) for source in sources]
        *starts, total = itertools.accumulate(sizes, initial=0)
        firsts = [[start + at for at in s.firsts] for s, start in zip(sources, starts, strict=True)]
        is_word = np.zeros(total, np.int32)
        is_word[list(itertools.chain.from_iterable(firsts))] = 1
        features = {
            "vectors": self.model.pieces.vectors([piece for s in sources for piece in s.ids]),
            "clues": np.array([clues for s in sources for clues in s.clues], np.int32),
            "is_word": is_word,
        }
        tag = functools.partial(self.model.tag, self.params)
        return run_packed(tag, "encoder", sizes, features), firsts, starts

    def _nodes(
        self,
        words: list[Word],
        templates: list[int],
        confidences: list[float],
        referring: list[int],
        chances: list[float],
    ) -> tuple[Graph, list[int]]:
        """A meaning needs a referent, so if no word has picked one, the likeliest word does."""
        inventory = self.model.inventory
        items = inventory.items
        if not any(
            items[i].kind is Kind.REFERENT for t in templates for i in inventory.templates[t]
        ):
            best = chances.index(max(chances))
            templates[best], confidences[best] = referring[best], chances[best]
        nodes, joined = inventory.preamble, set()
        ids = [self.model.index.items[node.item] for node in nodes]
        is_open = False  # Whether the latest phrase has a slot, which more words can help to fill.
        for word, template in enumerate(templates):
            if template == JOINED and is_open:
                joined.add(word)
                continue
            if template == JOINED and words[word].text.isalnum():
                template, confidences[word] = referring[word], chances[word]
            ids += (own := inventory.templates[template])
            nodes += [Node(items[item], 0, word, confidences[word]) for item in own]
            is_open = any(slots(items[item]) for item in own)
        return Graph(words, nodes, [], frozenset(joined)), ids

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
                    values.append(options.values[best])
                if values:
                    graph.nodes[index] = Node(fill(item, values), 0, word, confidence)
                place += 1


def load(folder: Path, beams: int | None) -> LexicalParser:
    if beams is not None:
        raise DrsparseError("is a lexical model, which has no beams to set", path=folder)
    return LexicalParser(*storage.read(folder), jax.device_put(directory.read_weights(folder)))
