"""Fine-tuning in one call: from a file of examples to a model that stands alone."""

import os
from typing import Any, TypeAlias

from drsparse.corpora.corpus import Corpus, prepare
from drsparse.corpora.own import Own
from drsparse.files import require_empty
from drsparse.parsers import directory
from drsparse.parsers.parser import load
from drsparse.scratch import scratch_folder
from drsparse.tasks.configuration import configure
from drsparse.tasks.evaluation import metrics, predict
from drsparse.tasks.export import export
from drsparse.tasks.lexical.starts import FromModel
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
    with scratch_folder() as folder:
        scratch = str(folder)
        prepare(
            Own(data_dir=scratch, source=train, dev=dev, reading=reading, well_formed_only=True)
        )
        texts = [example["text"] for example in Corpus("own", scratch).split("train", ["text"])]
        words = sum(len(text.split()) for text in texts)
        steps = max(_FEWEST_STEPS, _EPOCHS * words // _WORDS_PER_STEP) if steps is None else steps
        language = directory.read_header(start).language and sole_language(texts)
        general = Corpus(_GENERAL, scratch) if FromModel(str(start)).has_word_heads else None
        settings: dict[str, Any] = {
            "MODEL_DIR": (run := str(folder / "run")),
            "FromModel.model_dir": str(start),
            "TRAIN_STEPS": steps,
            "CHECKPOINT_PERIOD": steps,
            "EVAL_PERIOD": -(-steps // _EVALUATIONS) if dev else steps,
            "Trainer.eval_split": "dev" if dev else "train",
        }
        if general and replay:
            theirs = sum(
                len(example["text"].split()) for example in general.split("train", ["text"])
            )
            # However few the user's examples are, they take their share of each batch.
            own = _OWN_SHARE / (1 - _OWN_SHARE) * theirs / words
            mixture = {"own/pairs": max(own, 1), _GENERAL: max(1 / own, 1)}
            settings |= {"LexicalTask.mixture": mixture, "LexicalTask.replayed": (_GENERAL,)}
        bindings = [f"{name}={value!r}" for name, value in settings.items()]
        facts = configure(["runs/finetune.gin"], bindings, data_dir=scratch).train(records())
        export(run, output, language=language)
        if general:
            entries = general.entries("dev")
            for name, path in (("general_f1_before", start), ("general_f1_after", output)):
                facts[name] = metrics(*predict(load(path), entries))["f1"]
    return facts
