"""`TuningResult`: what a search found, and what that gains on seeds that it never saw."""

import os
from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import Any

import msgspec
from msgspec import Struct

from posh import Plan, parse_plan
from posh.plan.edits import EditError, rebase_uses
from posh.world import SetupError
from posh_arena.result import json_object
from posh_arena.tournament.comparison import Verdict, verdict_of
from posh_arena.tournament.statistics import Interval, difference_interval
from posh_arena.tuning.fitness import MatchFitness, counted_values
from posh_arena.tuning.space import Values
from posh_arena.tuning.task import TuningMeasure, TuningTask


class TunedValue(Struct, frozen=True):
    """A tunable that the search changed."""

    name: str
    line: int | None  # in the old plan; None if it did not set the number
    before: float | list[float]
    after: float | list[float]


class TuningResult(Struct, frozen=True):
    """The tuned plan, its changes, and how it did against the untuned one on unseen seeds.

    A plan's own fault is its loss, and a pair with the world's is left out. `interval` is that of the `gain`.
    """

    plan: Plan
    measure: TuningMeasure
    before: float | None
    after: float | None
    gain: float | None
    interval: Interval | None
    verdict: Verdict
    changes: tuple[TunedValue, ...]
    matches: int  # that each plan played in the test
    faults_before: int
    faults_after: int

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tuned plan to `path`, with the paths of its uses changed to count from there.

        Raises OSError if it cannot be written, and SetupError if the plan could not use its files from there.
        """
        relocated(self.plan, path).save(path)

    def as_dict(self) -> dict[str, Any]:
        """Return the object that `posh tune --json` prints."""
        fields = {name: value for name, value in msgspec.structs.asdict(self).items() if name != "plan"}
        return json_object(fields)


def relocated(plan: Plan, path: str | os.PathLike[str]) -> Plan:
    """Return the plan as it must be to use the same files from `path`. Raises SetupError if it cannot."""
    try:
        return rebase_uses(plan, path).plan
    except EditError as error:
        raise SetupError(f"cannot write '{os.fspath(path)}': {error}") from None


def tuning_result(
    task: TuningTask, values: Values, before: list[MatchFitness], after: list[MatchFitness]
) -> TuningResult:
    """Return the result for `values`, from both plans' fitness in the schedule's first matches."""
    changes = tuple(
        TunedValue(tunable.name, tunable.line, tunable.as_value(tunable.values), tunable.as_value(own))
        for tunable, own in task.space.changes(values)
    )
    valid, by_seed = [], defaultdict(list)
    of_rates = task.measure == "win_rate"
    for number, (old, new) in enumerate(
        zip(*counted_values([before, after], of_rates=of_rates), strict=True), 1
    ):
        if old is not None and new is not None:
            valid.append((old, new))
            by_seed[task.schedule.fixture(number).seed].append((new, old))
    interval = difference_interval(list(by_seed.values()), of_rates=of_rates)
    if valid and not changes:
        interval = 0.0, 0.0
    original = task.space.plan
    tuned = parse_plan(task.space.text(values), original.file, original.used_texts)
    return TuningResult(
        plan=replace(tuned, encoding=original.encoding),
        measure=task.measure,
        before=fmean(old for old, _ in valid) if valid else None,
        after=fmean(new for _, new in valid) if valid else None,
        gain=fmean(new - old for old, new in valid) if valid else None,
        interval=interval,
        verdict=verdict_of(interval),
        changes=changes,
        matches=len(before),
        faults_before=sum(bool(one.fault) for one in before),
        faults_after=sum(bool(one.fault) for one in after),
    )
