"""An index of one agent's firings and readings, for views that are painted too often to ask `Why`."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from posh_arena.explain.history import ActionRun, AgentHistory
from posh_arena.explain.paths import TickPath
from posh_arena.explain.results import Result
from posh_arena.recording.values import Reading


@dataclass(slots=True)
class Series:
    """The readings of one sense, with their moments."""

    times: list[float] = field(default_factory=list)
    values: list[Reading] = field(default_factory=list)

    def add(self, seconds: float, value: Reading) -> None:
        self.times.append(seconds)
        self.values.append(value)

    def at(self, seconds: float) -> tuple[float, Reading] | None:
        """Return the last reading at or before a time, with its own time."""
        place = bisect_right(self.times, seconds) - 1
        return (self.times[place], self.values[place]) if place >= 0 else None

    def value_at(self, seconds: float) -> Reading:
        """Return the last value at or before a time. Raises KeyError if there is none."""
        if found := self.at(seconds):
            return found[1]
        raise KeyError(seconds)


@dataclass(slots=True)
class Lane:
    """What one drive or element did over time, in moments.

    `ended` has its firings, and the ends of the actions that it led to, by their results. `runs` has the
    start and the end of each action that ran on; one that is still running ends at the last tick.
    """

    ended: defaultdict[Result | None, list[float]] = field(default_factory=lambda: defaultdict(list))
    runs: list[tuple[float, float]] = field(default_factory=list)


class FiringIndex:
    """The moments at which one agent `fired` each element, and what it `read` of each sense."""

    def __init__(self) -> None:
        self.fired: defaultdict[str, list[float]] = defaultdict(list)
        self.read: defaultdict[str, Series] = defaultdict(Series)
        self._ended: defaultdict[str, Lane] = defaultdict(Lane)
        self._runs: Sequence[ActionRun] = ()
        self._moments: Sequence[float] = ()
        self._ticks_read = 0
        self._targets: dict[TickPath, tuple[list[list[float]], list[tuple[int, Series]]]] = {}

    def catch_up(self, history: AgentHistory, moments: Sequence[float]) -> None:
        """Take in the ticks that the history has gained since the last call. `moments` has one for each."""
        self._runs, self._moments = history.runs, moments
        for number in range(self._ticks_read, len(history.paths)):
            path, values, moment = history.paths[number], history.values[number], moments[number]
            firings, readings = self._targets.get(path) or self._add_targets(path)
            for times in firings:
                times.append(moment)
            for place, series in readings:
                series.add(moment, values[place])
        self._ticks_read = len(history.paths)

    def lanes(self) -> dict[str, Lane]:
        """Return the lane of each drive and element that has fired."""
        lanes = {name: Lane(lane.ended.copy()) for name, lane in self._ended.items()}
        ends: defaultdict[tuple[str, Result], list[float]] = defaultdict(list)
        for run in self._runs:
            start, end = self._moments[run.first], self._moments[-1 if run.last is None else run.last]
            for name in run.members:
                lanes[name].runs.append((start, end))
                if run.result:
                    ends[name, run.result].append(end)
        for (name, result), times in ends.items():
            lanes[name].ended[result] = sorted({*lanes[name].ended[result], *times})
        return lanes

    def _add_targets(self, path: TickPath) -> tuple[list[list[float]], list[tuple[int, Series]]]:
        names = [member.name for member in path.fired]
        firings = [
            *(self.fired[name] for name in names),
            *(self._ended[name].ended[path.result] for name in names),
        ]
        readings = []
        for place, read in path.reads.items():
            readings.append((place, self.read[read.branch.value.sense]))
            if read.other is not None and read.branch.value.other:
                readings.append((read.other, self.read[read.branch.value.other]))
        self._targets[path] = firings, readings
        return firings, readings
