import hashlib
import zipfile

import pytest
import tensorflow_datasets as tfds

from drsparse.cli.main import main
from drsparse.corpora.corpus import Corpus
from drsparse.errors import DrsparseError
from drsparse.tasks.configuration import configure

CLAUSES = '%%% ø Rain .\nb1 REF x1 % Rain [0...4]\nb1 rain "n.01" x1 % Rain [0...4]\n\n'
FILES = {
    "exp_data_2.2.0/gold/train.txt": CLAUSES,
    "exp_data_2.2.0/gold/train.txt.raw": "Rain.\n",
    "pmb-5.1.0/split/nl/train/gold.sbn": "p00/d0001\nRegen.\nrain.n.01\n\n",
    "pmb-5.1.0/seq2seq/nl/train/gold.sbn": "Regen.\train.n.01\n",
    "pmb-5.1.0/seq2seq/nl/test/standard.sbn": "Sneeuw.\tsnow.n.01\nOeps.\toops.n.01 Agent -5\n",
}


def prepared(tmp_path, files):
    with zipfile.ZipFile(tmp_path / "pmb.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return main(["data", "pmb", "--source", str(tmp_path / "pmb.zip"), "--data-dir", str(tmp_path)])


def test_an_archive_gives_the_configs_that_it_holds(tmp_path, capsys):
    assert prepared(tmp_path, FILES) == 0
    assert "1 broken documents" in capsys.readouterr().out
    assert {path.name for path in (tmp_path / "pmb").iterdir()} == {
        "2.2.0_en_gold",
        "5.1.0_nl_gold",
    }
    [clauses] = Corpus("pmb/2.2.0_en_gold", str(tmp_path)).entries("train")
    assert (clauses.text, clauses.notes[0].spans) == ("Rain.", ((0, 4),))
    [record] = tfds.data_source("pmb/5.1.0_nl_gold", data_dir=tmp_path, split="train")
    assert (record["id"][-9:], record["meaning"]) == (b"p00/d0001", b"rain.n.01")


def test_gold_without_a_training_set_is_prepared_whatever_its_folders_are_called(tmp_path):
    folder = "pmb_exp_data_3.0.0/copy-2027.01.02/it/gold"
    files = {"train.txt": "", "train.txt.raw": "", "dev.txt": CLAUSES, "dev.txt.raw": "Rain.\n"}
    assert prepared(tmp_path, {f"{folder}/{name}": text for name, text in files.items()}) == 0
    assert Corpus("pmb/3.0.0_it_gold", str(tmp_path)).splits == ["dev"]


def test_the_hash_that_runs_are_keyed_on_never_changes(tmp_path):
    prepared(tmp_path, FILES)
    digest = Corpus("pmb/5.1.0_nl_gold", str(tmp_path)).digest("train")
    assert digest == hashlib.sha256(b"Regen.\train.n.01\n").hexdigest()


def test_releases_are_never_mixed(tmp_path):
    prepared(tmp_path, FILES)
    bindings = [f"MODEL_DIR={tmp_path}/run", "Trainer.eval_split='train'"]
    bindings += ["LexicalTask.mixture={'pmb/5.1.0_nl_gold': 1}"]
    with pytest.raises(DrsparseError, match=r"releases 2\.2\.0 and 5\.1\.0"):
        configure(["runs/pmb2_clauses.gin"], bindings, data_dir=str(tmp_path)).train()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"readme.txt": ""}, "expected files such as en/train/gold.sbn"),
        ({"pmb-5.0.0/en/train/gold.sbn": "Rain.\train.n.01\n"}, "releases 2.2.0, 3.0.0, 4.0.0, 5"),
        ({"en/train/gold.sbn": "Oops.\toops.n.01 Agent -5\n"}, "no document of the train split"),
        ({"gold/train.txt": CLAUSES}, "has no .raw file"),
        ({"gold/train.txt": CLAUSES, "gold/train.txt.raw": "A\nB\n"}, "2 lines of text for 1"),
    ],
)
def test_a_source_that_lacks_something_says_what(tmp_path, capsys, files, message):
    assert prepared(tmp_path, files) == 2
    assert message in capsys.readouterr().err


def test_the_real_release_has_its_published_sizes(corpora, tmp_path, capsys):
    source = str(corpora / "pmb/5.1.0")
    assert main(["data", "pmb/5.1.0_it_gold", "--source", source, "--data-dir", str(tmp_path)]) == 0
    assert "576 dev, 776 train; 0 broken" in capsys.readouterr().out
