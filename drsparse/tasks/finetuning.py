"""Fine-tuning in one call: from a file of examples to a model that stands alone."""

import os
import tempfile
from pathlib import Path
from typing import Any, TypeAlias

from drsparse.corpora.corpus import Corpus, prepare
from drsparse.corpora.own import Own
from drsparse.parsers import directory
from drsparse.tasks.configuration import configure
from drsparse.training.config import records

_Path: TypeAlias = str | os.PathLike[str]
_WORDS_PER_STEP = 300
_EPOCHS = 10
_FEWEST_STEPS = 50
_EVALUATIONS = 4


def finetune(
    train: _Path,
    output: _Path,
    *,
    dev: _Path | None = None,
    model: _Path | None = None,
    steps: int | None = None,
) -> dict[str, Any]:
    """Writes the adapted model to `output`, and returns its scores on `dev`, or else on `train`.

    Args:
        train: A file of texts with their SBN or clauses.
        output: A new or empty folder.
        dev: Such a file too. The weights that score best on it are kept.
        model: The lexical model to start from, if not the bundled one.
        steps: How long to train, if not for about ten passes over the examples.
    """
    directory.require_empty(output)
    start = directory.find(model or directory.BUNDLED)
    with tempfile.TemporaryDirectory(prefix="drsparse-") as scratch:
        prepare(Own(data_dir=scratch, source=train, dev=dev))
        if steps is None:
            examples = Corpus("own", scratch).split("train", ["text"])
            words = sum(len(example["text"].split()) for example in examples)
            steps = max(_FEWEST_STEPS, _EPOCHS * words // _WORDS_PER_STEP)
        settings = {
            "MODEL_DIR": (run := str(Path(scratch, "run"))),
            "FromModel.model_dir": str(start),
            "TRAIN_STEPS": steps,
            "CHECKPOINT_PERIOD": steps,
            "EVAL_PERIOD": -(-steps // _EVALUATIONS) if dev else steps,
            "Trainer.eval_split": "dev" if dev else "train",
        }
        bindings = [f"{name}={value!r}" for name, value in settings.items()]
        facts = configure(["runs/finetune.gin"], bindings, data_dir=scratch).train(records())
        directory.export(run, output)
    return facts
