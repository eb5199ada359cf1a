import pytest

from drsparse.errors import DrsparseError
from drsparse.training.sweeps.spec import merged, read_sweep, with_flags

TEXT = """seeds = [4]
[train]
gin.CodecConfig.copy = false
gin."encoder/StackConfig".layers = 2
gin."Optimizer.rate_scales" = {encoder = 0.5}
gin.TASK_FEATURE_LENGTHS = {inputs = 8, targets = 16}
grid.Optimizer.learning_rate = [1e-3, 0.01]
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "s.toml").write_bytes(text.encode())
        return read_sweep(tmp_path / "s.toml")

    return read_text


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_keys_and_values_are_read_as_gin_writes_them(read, text):
    train = read(text).train
    assert train.gin == {
        "CodecConfig.copy": "False",
        "encoder/StackConfig.layers": "2",
        "Optimizer.rate_scales": "{'encoder': 0.5}",
        "TASK_FEATURE_LENGTHS": "{'inputs': 8, 'targets': 16}",
    }
    assert train.grid == {"Optimizer.learning_rate": ["0.001", "0.01"]}


def test_a_trials_value_takes_the_place_of_a_common_axis(read):
    sweep = read("train.grid = {A = [1, 2], B = [3]}\n[[trials]]\ngin.A = 5")
    both = merged(sweep.train, sweep.trials[0])
    assert (both.gin, both.grid) == ({"A": "5"}, {"B": ["3"]})


def test_flags_replace_the_seeds_and_an_axis(read):
    sweep = with_flags(read(TEXT), [], ["Optimizer.learning_rate=1", "A=[1, 2],[]"], "7, 8")
    assert sweep.seeds == [7, 8]
    assert sweep.train.grid == {"Optimizer.learning_rate": ["1"], "A": ["[1, 2]", "[]"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nseeds = [0, 1", "cannot read this TOML"),
        ("seeds = [0]\nx = True", "line 2"),
        ("seed = [0]", "unknown key 'seed'; did you mean 'seeds'?"),
        ("seeds = 3", "seeds: expected array, got int"),
        ("[[trials]]\nnam = 'a'", "trials[0]: unknown key 'nam'; did you mean 'name'?"),
        ("[train]\nTRAIN_STEPS = 3", "choose from gin_files, gin, grid, needs"),
        ("[stages.a]\ncomand = 'train'", "did you mean 'command'?"),
        ("[stages.a]\ncommand = 'distill'", "cannot be 'distill'; choose train or distil"),
        ("[stages.train]", "rename stages.train"),
        ("[train]\ngrid.A = 3", "train: grid.A must be a list"),
        ("[train]\ngrid.A = []", "grid.A must be a list of one value or more"),
        ("[train]\ngrid.A = [1, 1]", "grid.A has 1 twice"),
        ("[train]\ngrid.A = [1]\ngin.A = 2", "A is set twice"),
        ("[eval]\nsplits = ['../dev']", "eval.splits[0]: a name may have only letters"),
    ],
)
def test_a_bad_file_gets_its_key_and_cause(read, text, message):
    with pytest.raises(DrsparseError, match=r"s\.toml: ") as caught:
        read(text)
    assert message in str(caught.value)
