"""What a search found, and what that gains on seeds that it never saw."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from posh import Plan, parse_plan
from posh_arena.tournament.comparison import Verdict, verdict_of
from posh_arena.tournament.statistics import Interval, difference_interval
from posh_arena.tuning.fitness import MatchFitness
from posh_arena.tuning.space import Values
from posh_arena.tuning.task import TuningMeasure, TuningTask


class TunedValue(Struct, frozen=True):
    name: str
    line: int | None  # in the old plan; None for a parameter that it did not set
    before: float | list[float]
    after: float | list[float]


class TuningResult(Struct, frozen=True):
    """The figures are of the test, less any pair of matches with a fault. `interval` is of the `gain`."""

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

    def as_dict(self) -> dict[str, Any]:
        """The object that `posh tune --json` prints."""
        fields = {name: value for name, value in msgspec.structs.asdict(self).items() if name != "plan"}
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(fields))
        return plain


def tuning_result(
    task: TuningTask, values: Values, before: list[MatchFitness], after: list[MatchFitness]
) -> TuningResult:
    """The marks are of the first matches of the task's schedule."""
    changes = tuple(
        TunedValue(tunable.name, tunable.line, tunable.shown(tunable.values), tunable.shown(own))
        for tunable, own in task.space.changes(values)
    )
    sound, by_seed = [], defaultdict(list)
    for number, (old, new) in enumerate(zip(before, after, strict=True), 1):
        if not (old.fault or new.fault):
            sound.append((old.worth, new.worth))
            by_seed[task.schedule.slot(number).seed].append(new.worth - old.worth)
    is_rate = task.measure == "win_rate"
    interval = difference_interval(list(by_seed.values()), least_step=float(is_rate))
    if sound and not changes:
        interval = 0.0, 0.0
    elif sound and is_rate:
        low, high = interval or (-1.0, 1.0)
        interval = max(low, -1.0), min(high, 1.0)
    original = task.space.plan
    return TuningResult(
        plan=replace(parse_plan(task.space.text(values), original.file), encoding=original.encoding),
        measure=task.measure,
        before=fmean(old for old, _ in sound) if sound else None,
        after=fmean(new for _, new in sound) if sound else None,
        gain=fmean(new - old for old, new in sound) if sound else None,
        interval=interval,
        verdict=verdict_of(interval),
        changes=changes,
        matches=len(before),
        faults_before=sum(bool(mark.fault) for mark in before),
        faults_after=sum(bool(mark.fault) for mark in after),
    )


class TuningListener(NamedTuple):
    say: Callable[[str], None]
    progress: Callable[[int, int], None]  # the matches done, and their total, which grows when scouts go out
    fault: Callable[[str, str], None]  # the message and the trace, of the first few
