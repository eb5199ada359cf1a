import csv
import io

import pytest

from drsparse.training.sweeps import plot, tables
from drsparse.training.sweeps.folder import Folder
from drsparse.training.sweeps.plan import Trial
from drsparse.training.sweeps.results import METRICS, Row, Run
from drsparse.training.sweeps.spec import Evaluation


def row(name, *f1s):
    scores = [{("dev", metric): f1 for metric in METRICS} if f1 else {} for f1 in f1s]
    return Row(Trial(name, {}, {}), [Run(0, None, each, None) for each in scores])


@pytest.mark.parametrize(
    ("name", "in_csv", "in_markdown"),
    [
        ("=1+1", "'=1+1", "=1+1"),
        ("@Optimizer()", "'@Optimizer()", "@Optimizer()"),
        ("-copy", "'-copy", "-copy"),
        ("-1e-3", "-1e-3", "-1e-3"),
        ('a|b, "c"\nd', 'a|b, "c"\nd', r'a\|b, "c" d'),
        ("<b>*x* _y_ sum_all", "<b>*x* _y_ sum_all", r"\<b>\*x\* \_y\_ sum_all"),
        (r"$\oops$", r"$\oops$", r"\$\\oops\$"),
    ],
)
def test_a_name_stays_text(tmp_path, name, in_csv, in_markdown):
    rows, stream = [row(name, 50.0)], io.StringIO()
    tables.write_summary(rows, Evaluation(), stream)
    [line] = csv.DictReader(io.StringIO(stream.getvalue()))
    assert (line["trial"], line["dev_f1_mean"], line["dev_f1_deviation"]) == (in_csv, "50.0", "")
    text = tables.markdown(rows, Evaluation(), Folder(tmp_path))
    assert text.splitlines()[2].startswith(f"| {in_markdown} ")


def test_the_plot_shows_each_seed_the_mean_and_the_deviation():
    figure = plot.draw([row(r"$\oops$", 10.0, 20.0, 30.0), row("late", None)], ["dev"])
    figure.draw_without_rendering()
    [panel] = figure.axes
    [(mean, _, [bar])] = panel.containers
    assert list(panel.lines[0].get_xdata()) == [10, 20, 30]
    assert list(mean.get_xdata()) == [20]
    assert bar.get_segments()[0].tolist() == [[10, 0], [30, 0]]
    assert [text.get_text() for text in panel.get_yticklabels()] == [r"$\oops$", "late (0/1 runs)"]


def test_a_plot_of_too_many_trials_keeps_the_best_and_says_so(monkeypatch):
    monkeypatch.setattr(plot, "MAX_TRIALS", 2)
    figure = plot.draw([row("a", 3.0), row("b", None), row("c", 1.0), row("d", 2.0)], ["dev"])
    assert [text.get_text() for text in figure.axes[0].get_yticklabels()] == ["a", "d"]
    assert "The best 2 of 4 trials" in figure.get_suptitle()
