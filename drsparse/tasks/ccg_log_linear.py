"""Trains the parts of a CCG parser that need no neural network, and a parser of them alone."""

import os
from collections.abc import Sequence

from drsparse.ccg.estimation import Objective
from drsparse.ccg.grammar import Grammar, rederive
from drsparse.ccg.log_linear import LogLinearTagger
from drsparse.ccg.model import ParsingModel
from drsparse.ccg.search import ChartParser
from drsparse.ccg.tagging import Supertagger
from drsparse.corpora import treebank
from drsparse.corpora.corpus import Corpus
from drsparse.files import new_folder
from drsparse.parsers import directory
from drsparse.parsers.ccg import storage
from drsparse.parsers.ccg.parser import CcgParser

_COUNTS_WEIGHT = 0.5  # The counted model covers the steps that no training chart had.


def learn_chart(sentences: Sequence[treebank.Sentence], tagger: Supertagger | None) -> ChartParser:
    """Returns a chart parser with the grammar and the model of the sentences' derivations.

    The model penalises rare steps. If there is a `tagger` to fill training charts, a lexicalised
    model is trained and added to it. Sentences without derivations give the default parser.
    """
    trees = [rederive(sentence.derivation) for sentence in sentences if sentence.derivation]
    if not trees:
        return ChartParser()
    grammar, model = Grammar.learn(trees), ParsingModel()
    if tagger:
        taggings = tagger.tag([[leaf.word for leaf in tree.leaves()] for tree in trees])
        model = Objective(list(zip(taggings, trees, strict=True)), grammar).fit()
    return ChartParser(grammar, model.plus(ParsingModel.count(trees), _COUNTS_WEIGHT))


def train(corpus: Corpus, folder: str | os.PathLike[str]) -> CcgParser:
    """Trains a log-linear CCG parser, writes it to a new model directory, and returns it."""
    with new_folder(folder, last=directory.WEIGHTS) as partial:
        sentences = treebank.sentences(corpus, "train")
        tagger = LogLinearTagger.train([sentence.leaves for sentence in sentences])
        chart = learn_chart(sentences, tagger)
        storage.write(partial, storage.Parts(chart, log_linear=tagger))
        directory.write_weights(partial, {}, {"corpus": corpus.name})
    return CcgParser(tagger, chart)
