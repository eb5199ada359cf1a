"""Fine-tuning in one call: from a file of examples to a model that stands alone."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import drsparse
from drsparse.corpora.corpus import Corpus, prepare
from drsparse.corpora.own import Own
from drsparse.files import require_empty
from drsparse.formats import Entry
from drsparse.garbage import rare_collection
from drsparse.parsers import directory
from drsparse.parsers.parser import load
from drsparse.scratch import scratch_folder
from drsparse.tasks.configuration import configure
from drsparse.tasks.evaluation import predict
from drsparse.tasks.export import export
from drsparse.tasks.lexical.initialisers import FromModel
from drsparse.text.documents import Reading
from drsparse.text.language import sole_language
from drsparse.training.config import records

_Path: TypeAlias = str | os.PathLike[str]
_WORDS_PER_STEP = 200
_EPOCHS = 10
_FEWEST_STEPS = 50
_EVALUATIONS = 4
_GENERAL = "bank/constructions"
_OWN_SHARE = 1 / 3
_TEXTS_AT_ONCE = 30


def finetune(
    train: _Path,
    output: _Path,
    *,
    dev: _Path | None = None,
    model: _Path | None = None,
    steps: int | None = None,
    reading: Reading | None = None,
    replay: bool = True,
) -> dict[str, Any]:
    """Writes the adapted model to `output`, and returns its scores on `dev`, or else on `train`.

    Beside them are its scores before and after on general English that it was not trained on.

    Args:
        train: A file of texts with their SBN or clauses.
        output: A new or empty folder.
        dev: Such a file too. The weights that score best on it are kept.
        model: The lexical model to start from, if not the bundled one.
        steps: How long to train, if not for about ten passes over the examples.
        reading: The files' layout and columns, where they do not show them.
        replay: Whether the bundled model's own examples are mixed in, so that it does not forget.
    """
    require_empty(output)
    start = directory.find(model or directory.BUNDLED)
    with scratch_folder() as folder, rare_collection():
        scratch, run = str(folder), str(folder / "run")
        prepare(
            Own(data_dir=scratch, source=train, dev=dev, reading=reading, well_formed_only=True)
        )
        texts = _training_texts(Corpus("own", scratch))
        words = _count_words(texts)
        steps = max(_FEWEST_STEPS, _EPOCHS * words // _WORDS_PER_STEP) if steps is None else steps
        language = directory.read_header(start).language and sole_language(texts)
        general = Corpus(_GENERAL, scratch) if FromModel(str(start)).has_word_heads else None
        settings: dict[str, Any] = {
            "MODEL_DIR": run,
            "FromModel.model_dir": str(start),
            "TRAIN_STEPS": steps,
            "CHECKPOINT_PERIOD": steps,
            "EVAL_PERIOD": -(-steps // _EVALUATIONS) if dev else steps,
            "Trainer.eval_split": "dev" if dev else "train",
        }
        if general and replay:
            settings |= _replay_settings(general, words)
        bindings = [f"{name}={value!r}" for name, value in settings.items()]
        facts = configure(["runs/finetune.gin"], bindings, data_dir=scratch).train(records())
        export(run, output, language=language)
        if general:
            entries = general.entries("dev")
            for name, path in (("general_f1_before", start), ("general_f1_after", output)):
                facts[name] = _f1(path, entries)
    return facts


def _training_texts(corpus: Corpus) -> list[str]:
    return [example["text"] for example in corpus.split("train", ["text"])]


def _count_words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def _replay_settings(general: Corpus, words: int) -> dict[str, Any]:
    """Returns the bindings that mix `general` in with the user's examples, which have `words`.

    However few those are, they take their share of each batch.
    """
    repeats = _OWN_SHARE / (1 - _OWN_SHARE) * _count_words(_training_texts(general)) / words
    mixture = {"own/pairs": max(repeats, 1), _GENERAL: max(1 / repeats, 1)}
    return {"LexicalTask.mixture": mixture, "LexicalTask.replayed": (_GENERAL,)}


def _f1(model: _Path, entries: Sequence[Entry]) -> float:
    """Returns a model's F1 on a few hundred short texts.

    They are parsed in small groups, which all go through the network in one shape. Compiling the
    shape for bulk as well would take longer than it saves.
    """
    parser, count = load(model), -(-len(entries) // _TEXTS_AT_ONCE)
    groups = [entries[first::count] for first in range(count)]
    predicted = [parse.meaning for group in groups for parse in predict(parser, group)[0]]
    return drsparse.score(predicted, [entry.meaning for group in groups for entry in group]).f1
