"""Draws the first metric of a sweep's trials."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from drsparse.training.sweeps.results import Row, metrics

MAX_TRIALS = 60  # More labels than this could not be read.


def draw(rows: Sequence[Row], splits: Sequence[str]) -> Figure:
    """Returns a panel for each split, with each trial's seeds, mean and deviation on a line."""
    metric, heading = next(iter(metrics(rows).items()))
    means = [own.mean if (own := row.spread(splits[0], metric)) else -1 for row in rows]
    shown = sorted(range(len(rows)), key=means.__getitem__)
    best = [rows[index] for index in sorted(shown[-MAX_TRIALS:])]
    labels = list(map(_label, best))
    width = 1 + 0.08 * max(map(len, labels)) + 3.5 * len(splits)
    figure = Figure(figsize=(width, 1.4 + 0.32 * len(best)), dpi=150, layout="constrained")
    [panels] = figure.subplots(1, len(splits), sharex=True, sharey=True, squeeze=False)
    for panel, split in zip(panels, splits, strict=True):
        for place, row in enumerate(best):
            if spread := row.spread(split, metric):
                values = row.values(split, metric)
                panel.plot(values, [place] * len(values), "|", color="0.45", markersize=11)
                panel.errorbar(spread.mean, place, xerr=spread.deviation, fmt="o", color="C0")
        panel.set_xlabel(f"{split} {heading}", parse_math=False)
        panel.locator_params(axis="x", nbins=5)
        panel.grid(color="0.92")
        panel.tick_params(left=False)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(best)), labels, parse_math=False)
    panels[0].set_ylim(len(best) - 0.5, -0.5)
    title = "Mean ± standard deviation; a tick for each seed"
    cut = f"\nThe best {len(best)} of {len(rows)} trials" * (len(best) < len(rows))
    figure.suptitle(title + cut, fontsize="medium")
    return figure


def _label(row: Row) -> str:
    text, done = " ".join(row.trial.label.split()), row.count_in("done")
    text = text if len(text) <= 100 else f"{text[:50]}…{text[-49:]}"
    return text if done == len(row.runs) else f"{text} ({done}/{len(row.runs)} runs)"
