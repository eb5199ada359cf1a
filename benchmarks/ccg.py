"""Measures a CCG model on the dev split of the corpus that it learned from, or the GMB's own terms.

examples:
  python benchmarks/ccg.py --model runs/ccg --tfds_data_dir corpora
  python benchmarks/ccg.py --gmb gmb-1.0.0.tar.xz
"""

import argparse
import collections
import dataclasses
import json
import os
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from machine import announce_cpu

import drsparse
from drsparse.ccg import formats
from drsparse.ccg.composition import compose
from drsparse.ccg.derivations import Derivation, join_fragments
from drsparse.ccg.measures import parsing_scores, tagging_scores
from drsparse.corpora import treebank
from drsparse.corpora.archive import read_files
from drsparse.corpora.corpus import Corpus
from drsparse.logic.presupposition import resolve
from drsparse.logic.syntax.cursor import is_variable
from drsparse.logic.terms import Term
from drsparse.logic.tokens import to_tokens
from drsparse.logic.wellformed import term_fault
from drsparse.parsers import directory
from drsparse.parsers.ccg.parser import CcgParser
from drsparse.tasks.evaluation import metrics, predict

Figures = Iterator[dict[str, Any]]
_BETAS = (0.075, 0.03, 0.01, 0.007, 0.005, 0.001)


def without_sorts(term: Term) -> list[object]:
    """Returns a term's tokens with its variables as numbers, so that `x1` and `e1` can match."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(t, len(numbers)) if is_variable(t) else t for t in to_tokens(term)]


def recomposed(source: Path) -> Figures:
    """Counts the GMB's nodes whose stored term is what their words' terms compose to."""

    def count(kind: str, node: Derivation) -> None:
        counts[kind] += 1
        counts[f"same_{kind}"] += without_sorts(compose(node)) == without_sorts(node.term)

    counts = collections.Counter[str]()
    for path, content in read_files(source, lambda path: path.endswith("en.der.xml")):
        for tree in filter(
            None, (r.derivation for r in formats.read_string(content.decode(), path=path))
        ):
            count("sentences", tree)
            for node in tree.nodes():
                if len(node.children) == 2:
                    count("binary_nodes", node)
    yield dict(counts)


def accuracy(parser: CcgParser, corpus: Corpus) -> Figures:
    """Yields the scores of the supertags, the meanings and the dependencies on dev."""
    sentences = treebank.sentences(corpus, "dev")
    leaves = [sentence.leaves for sentence in sentences]
    yield tagging_scores(parser.tagger, leaves, _BETAS)
    if parser.tagger.lexicon.has_terms:
        parses, gold = predict(parser, corpus.entries("dev"))
        yield metrics(parses, gold)
        resolved = [dataclasses.replace(parse, meaning=resolve(parse.meaning)) for parse in parses]
        yield {"both_sides_resolved_f1": metrics(resolved, list(map(resolve, gold)))["f1"]}
        trees = [join_fragments(parse.derivations) for parse in parses]
        yield parsing_scores(trees, [s.derivation for s in sentences if s.derivation])


def timed(parser: CcgParser, texts: list[str]) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    parses = parser.parse(texts)
    seconds = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
    return {**seconds, "ill_formed": sum(bool(term_fault(p.meaning)) for p in parses)}


def speed(parser: CcgParser, corpus: Corpus) -> Figures:
    """Yields the times for the dev sentences, for very long sentences, and for one long document.

    Training sentences are parsed first to compile the code, so dev is new to every cache.
    """
    warm, texts = ([r["text"] for r in corpus.split(s, ["text"])] for s in ("train", "dev"))
    words = [word.strip(".!?") for text in texts for word in text.split()]
    parser.parse([*warm[:300], " ".join(warm[:20]).replace(".", "")])
    parser.parse(warm[0])
    figures = timed(parser, texts)
    cores = len(os.sched_getaffinity(0))
    yield {"cores": cores, "sentences_a_second": len(texts) / figures["seconds"], **figures}
    sentences = {
        "news run together": " ".join(words[:250]),
        "one noun": "dog " * 250,
        "attachments": "I saw" + " men with hats and" * 62,
        "commas": "Smith, " * 250,
    }
    for name, text in sentences.items():
        yield {"250_words": name, **timed(parser, [text])}
    yield {"peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}
    yield {"document_words": len(words), **timed(parser, [" ".join(texts)])}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    source = options.add_mutually_exclusive_group(required=True)
    source.add_argument("--model")
    source.add_argument("--gmb", type=Path, help="the archive or folder of a release")
    options.add_argument("--tfds_data_dir")
    arguments = options.parse_args()
    announce_cpu()
    if arguments.gmb:
        parts = [recomposed(arguments.gmb)]
    else:
        parser = drsparse.load(arguments.model)
        name = directory.read_facts(directory.find(arguments.model))["corpus"]
        corpus = Corpus(name, arguments.tfds_data_dir)
        parts = [speed(parser, corpus)] * parser.tagger.lexicon.has_terms
        parts.append(accuracy(parser, corpus))
    for part in parts:
        for figures in part:
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
