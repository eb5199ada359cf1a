"""Gathers the scores of a sweep's trials, as percentages."""

import statistics
from typing import NamedTuple

from drsparse.training.sweeps.folder import Folder
from drsparse.training.sweeps.plan import Job, Plan, Trial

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
    trial: Trial
    runs: list[Run]

    def values(self, split: str, metric: str) -> list[float]:
        return [run.scores[split, metric] for run in self.runs if run.scores]

    def spread(self, split: str, metric: str) -> Spread | None:
        if not (values := self.values(split, metric)):
            return None
        return Spread(statistics.fmean(values), statistics.stdev(values) if values[1:] else None)

    def count_in(self, state: str) -> int:
        return sum(run.state == state for run in self.runs)


def gather(plan: Plan, folder: Folder) -> list[Row]:
    return [
        Row(trial, [_run(seed, jobs, folder) for seed, jobs in trial.runs.items()])
        for trial in plan.trials
    ]


def _run(seed: int | None, jobs: dict[str, Job], folder: Folder) -> Run:
    [model] = next(iter(jobs.values())).needs.values()
    outcomes = {job: folder.outcome(job) for last in jobs.values() for job in last.with_needs()}
    scores: dict[tuple[str, str], float] = {}
    for split, job in jobs.items():
        if not ((outcome := outcomes[job]) and (result := outcome.result)):
            failed = (job for job, outcome in outcomes.items() if outcome and outcome.failure)
            return Run(seed, model, {}, next(failed, None))
        shares = result | {"ill_formed": result["ill_formed"] / (result["documents"] or 1)}
        scores |= {(split, metric): 100 * shares[metric] for metric in METRICS}
    return Run(seed, model, scores, None)
