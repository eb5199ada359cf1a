"""Preparing corpora, training, scoring and planning, with the demo's small network.

The texts are those of GMB 1.0.0 and of the PMB's German gold set. Distilling needs MiniLM, which is
fetched from the Hugging Face hub unless it is in the cache. `train` and `eval` keep what they
compile in ~/.cache/drsparse, so delete that folder to time their first use.
"""

import itertools
import shutil
import zipfile
from pathlib import Path

from benchmarks.timing.case import Case, Job, lines_file, own_examples, without

_DEMO = ("--gin_file=runs/demo.gin", "--gin.MODEL_DIR=run")
_STORED_MODEL = Path(__file__).parents[2] / "tests" / "stored" / "run-2"
_FILES_IN_A_DOCUMENT = 6


def _gmb(data: Path, documents: int) -> Job:
    """Puts the first documents of the release in the training split of a zip file."""
    from drsparse.corpora.archive import read_files

    if not (source := Path(f"gmb-{documents}.zip")).exists():
        files = read_files(data / "gmb" / "gmb-1.0.0.tar.xz", lambda path: "/data/" in path)
        with zipfile.ZipFile(source, "w") as archive:
            for path, content in itertools.islice(files, documents * _FILES_IN_A_DOCUMENT):
                *_, part, document, name = path.split("/")
                archive.writestr(f"p20/d{part[1:]}{document[1:]}/{name}", content)
    return ["data", "gmb/sentence", "--source", source, "--data-dir", without(source.stem)]


def _corpus(data: Path, documents: int) -> str:
    """Returns the flag for a prepared corpus."""
    from drsparse.cli.main import main

    if not Path(f"gmb-{documents}").exists():
        main(list(map(str, _gmb(data, documents))))  # type: ignore[arg-type]
    return f"--tfds_data_dir=gmb-{documents}"


def _own(data: Path, size: int) -> Job:
    return ["data", "own", "--source", own_examples(data, size), "--data-dir", without("own")]


def _train(data: Path, steps: int) -> Job:
    without("run")
    return ["train", *_DEMO, f"--gin.TRAIN_STEPS={steps}", f"--tfds_data_dir={without('demo')}"]


def _eval(data: Path, documents: int) -> Job:
    corpus = ["--corpus=gmb/sentence", "--split=train", _corpus(data, documents)]
    return ["eval", "--model", _STORED_MODEL, *corpus]


def _distil(data: Path, documents: int) -> Job:
    flags = ["--gin_file=runs/distil_a.gin", f"--gin.MODEL_DIR={without('vectors')}"]
    encoder = "--gin.ENCODER=sentence-transformers/all-MiniLM-L6-v2"
    return ["distil", *flags, encoder, _corpus(data, documents)]


def _export(data: Path, megabytes: int) -> Job:
    import numpy as np

    from drsparse.parsers import directory

    folder = shutil.copytree(_STORED_MODEL / "model", without("large"))
    matrices = np.random.default_rng(0).random((megabytes, 512, 512), np.float32)
    directory.write_weights(folder, {f"{n}/kernel": each for n, each in enumerate(matrices)}, {})
    return ["export", folder, "-o", without("exported"), "--int8"]


def _grid(trials: int) -> list[str]:
    steps = ",".join(str(100 + trial) for trial in range(trials))
    return [_DEMO[0], f"--grid=TRAIN_STEPS={steps}", "--tfds_data_dir=demo", "--dry-run"]


def _sweep(data: Path, trials: int) -> Job:
    return ["sweep", *_grid(trials), "-o", "sweep"]


def _launch(data: Path, trials: int) -> Job:
    place = ["--name=n", "--project=p", "--zone=z", "--accelerator-type=v3-8"]
    return ["tpu", "launch", *place, *_grid(trials), "-o", "gs://bucket/sweep"]


def _configure(data: Path, size: int) -> Job:
    from drsparse.tasks.configuration import configure

    lines = ["include 'runs/demo.gin'", *(f"MODEL_DIR = 'run-{n}'" for n in range(size))]
    file = lines_file("mine.gin", lines)
    return lambda: configure([str(file)])


CASES = [
    Case("drsparse data gmb/sentence", "documents", 1, 10, _gmb),
    Case("drsparse data own", "examples", 10, 1000, _own),
    Case("drsparse train (the demo)", "steps", 1, 100, _train),
    Case("drsparse eval (a tiny model)", "documents", 1, 10, _eval),
    Case("drsparse distil (MiniLM)", "documents", 1, 10, _distil),
    Case("drsparse export --int8", "megabytes", 1, 20, _export),
    Case("drsparse sweep --dry-run", "trials", 1, 20, _sweep),
    Case("drsparse tpu launch --dry-run", "trials", 1, 20, _launch),
    Case("drsparse.tasks.configuration.configure", "bindings", 1, 1000, _configure),
]
