"""Gathers the scores of a sweep's trials, a parser's as percentages."""

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from drsparse.training.sweeps.folder import Folder
from drsparse.training.sweeps.plan import Job, Plan, Trial

# A parser's. Any other task's scores are shown as it gives them.
METRICS = {"f1": "F1", "precision": "P", "recall": "R", "ill_formed": "ill-formed %"}


class Spread(NamedTuple):
    """A mean over seeds, and the sample standard deviation, which one seed does not have."""

    mean: float
    deviation: float | None


class Run(NamedTuple):
    """One seed of a trial.

    Attributes:
        scores: Under each split and metric, once all the splits are scored.
        failed: The job that held it up, if one did.
    """

    seed: int | None
    model: Job
    scores: dict[tuple[str, str], float]
    failed: Job | None

    @property
    def state(self) -> str:
        return "done" if self.scores else "failed" if self.failed else "waiting"


class Row(NamedTuple):
    """A trial, with its run for each seed."""

    trial: Trial
    runs: list[Run]

    def values(self, split: str, metric: str) -> list[float]:
        """Returns a score of each run that has finished."""
        return [run.scores[split, metric] for run in self.runs if (split, metric) in run.scores]

    def spread(self, split: str, metric: str) -> Spread | None:
        """Returns the mean and the deviation of a score, unless no run has finished."""
        if not (values := self.values(split, metric)):
            return None
        return Spread(statistics.fmean(values), statistics.stdev(values) if values[1:] else None)

    def count_in(self, state: str) -> int:
        return sum(run.state == state for run in self.runs)


def gather(plan: Plan, folder: Folder) -> list[Row]:
    """Reads from the folder the scores that each trial has so far."""
    return [
        Row(trial, [_run(seed, jobs, folder) for seed, jobs in trial.runs.items()])
        for trial in plan.trials
    ]


def metrics(rows: Sequence[Row]) -> dict[str, str]:
    """Returns the name and the heading of each of the runs' metrics, the deciding one first."""
    names = dict.fromkeys(name for row in rows for run in row.runs for _, name in run.scores)
    return {name: METRICS.get(name, name) for name in names or METRICS}


def _run(seed: int | None, jobs: dict[str, Job], folder: Folder) -> Run:
    model = next(iter(jobs.values())).needs["--model"]
    outcomes = {job: folder.outcome(job) for last in jobs.values() for job in last.with_needs()}
    scores: dict[tuple[str, str], float] = {}
    for split, job in jobs.items():
        if not ((outcome := outcomes[job]) and (result := outcome.result)):
            failed = (job for job, outcome in outcomes.items() if outcome and outcome.failure)
            return Run(seed, model, {}, next(failed, None))
        scores |= {(split, name): score for name, score in _scores(result).items()}
    return Run(seed, model, scores, None)


def _scores(result: dict[str, Any]) -> dict[str, float]:
    if not result.keys() >= {*METRICS, "documents"}:
        return {name: x for name, x in result.items() if isinstance(x, int | float)}
    shares = result | {"ill_formed": result["ill_formed"] / (result["documents"] or 1)}
    return {name: 100 * shares[name] for name in METRICS}
