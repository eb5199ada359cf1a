"""A sweep's results as Markdown and as CSV."""

import csv
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from drsparse.training.sweeps.folder import Folder
from drsparse.training.sweeps.results import Row, Spread, metrics
from drsparse.training.sweeps.spec import Evaluation


def markdown(rows: Sequence[Row], evaluation: Evaluation, folder: Folder) -> str:
    """Returns a table of the trials' scores, and a list of the jobs that failed.

    The table has every metric of the last split, and the first metric of the others.
    """
    *others, last = evaluation.splits
    first, *_ = headings = metrics(rows)
    columns = [*((split, first) for split in others), *((last, metric) for metric in headings)]
    digits = 2 if "ill_formed" in headings else 4  # A parser's are percentages.
    header, *labels = _labels(rows)
    lines = [[*header, "runs", *(f"{split} {headings[metric]}" for split, metric in columns)]]
    for row, label in zip(rows, labels, strict=True):
        runs = f"{row.count_in('done')}/{len(row.runs)}"
        runs += f", {failures} failed" if (failures := row.count_in("failed")) else ""
        lines.append([*label, runs, *(_shown(row.spread(*column), digits) for column in columns)])
    protocol = "are left out" if evaluation.skip_ill_formed else "count as wrong"
    caption = "Mean ± standard deviation over seeds."
    caption += f" Ill-formed outputs {protocol}." * ("ill_formed" in headings)
    parts = [_aligned(lines, left=len(header) + 1), caption]
    failed = {run.failed.name: run.failed for row in rows for run in row.runs if run.failed}
    notes = [
        _escaped(
            f"{job.command} {job.label} failed with {outcome.failure} (log: {folder.log(job)})"
        )
        for job in failed.values()
        if (outcome := folder.outcome(job))
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(f"- {note}" for note in notes)])) + "\n"


def write_summary(rows: Sequence[Row], evaluation: Evaluation, stream: TextIO) -> None:
    """Writes a line of CSV for each trial, with every mean and deviation."""
    columns = list(itertools.product(evaluation.splits, metrics(rows)))
    header, *labels = _labels(rows)
    names = (f"{split}_{metric}_{part}" for split, metric in columns for part in Spread._fields)
    lines: list[list[object]] = [[*header, "done", "failed", "waiting", *names]]
    for row, label in zip(rows, labels, strict=True):
        figures = (x for column in columns for x in row.spread(*column) or (None, None))
        lines.append([*label, *map(row.count_in, ("done", "failed", "waiting")), *figures])
    _write_csv(lines, stream)


def write_runs(rows: Sequence[Row], evaluation: Evaluation, folder: Folder, stream: TextIO) -> None:
    """Writes a line of CSV for each seed of each trial."""
    columns = list(itertools.product(evaluation.splits, metrics(rows)))
    header, *labels = _labels(rows)
    lines: list[list[object]] = [
        [*header, "seed", "state", *map("_".join, columns), "model_dir", "failure_log"]
    ]
    for row, label in zip(rows, labels, strict=True):
        for run in row.runs:
            paths = (str(folder.model_dir(run.model)), run.failed and str(folder.log(run.failed)))
            lines.append([*label, run.seed, run.state, *map(run.scores.get, columns), *paths])
    _write_csv(lines, stream)


def _labels(rows: Sequence[Row]) -> list[list[str]]:
    """Returns the heads of the columns that tell trials apart, then each trial's cells."""
    trials = [row.trial for row in rows]
    axes = list(dict.fromkeys(axis for trial in trials for axis in trial.point))
    lines = [["trial", *axes], *([t.name, *(t.point.get(a, "") for a in axes)] for t in trials)]
    return lines if any(trial.name for trial in trials) else [line[1:] for line in lines]


def _shown(spread: Spread | None, digits: int) -> str:
    return " ± ".join(f"{figure:.{digits}f}" for figure in spread or () if figure is not None)


def _aligned(lines: Sequence[Sequence[str]], left: int) -> str:
    """Returns a Markdown table whose columns line up, the first `left` of them to the left."""
    columns = []
    for index, column in enumerate(zip(*lines, strict=True)):
        cells = list(map(_escaped, column))
        width = max(3, *map(len, cells))
        head, *body = (cell.ljust(width) if index < left else cell.rjust(width) for cell in cells)
        columns.append([head, "-" * (width - 1) + ("-" if index < left else ":"), *body])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _escaped(text: str) -> str:
    """Returns one line of Markdown that shows as `text`. Inside a word, `_` means nothing."""
    markup = r"[\\`*|<\[~$&]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(markup, r"\\\g<0>", " ".join(text.split()))


def _write_csv(lines: Iterable[Iterable[object]], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows(map(_cell, line) for line in lines)


def _cell(value: object) -> object:
    """Rounds a figure, and puts `'` before a text that a spreadsheet would run as a formula."""
    if isinstance(value, float):
        return round(value, 4)
    if isinstance(value, str) and re.match(r"\s*(?!-[\d.]+(e[-+]?\d+)?\Z)[-=+@]", value):
        return f"'{value}"
    return value
