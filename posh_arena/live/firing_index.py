"""An index of one agent's firings and readings, for views that are painted too often to ask `Why`."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from posh.plan.model import Condition, Drive, Element, Name
from posh_arena.explain.outline import outline_of
from posh_arena.explain.tick_trace import clause_of
from posh_arena.recording import Recording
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


class FiringIndex:
    """The times at which one agent `fired` each element, and what it `read` of each sense."""

    def __init__(self, recording: Recording, player: int, agent: int) -> None:
        self.fired: defaultdict[str, list[float]] = defaultdict(list)
        self.read: defaultdict[str, Series] = defaultdict(Series)
        self._recording, self._key = recording, (player, agent)
        self._batches_read = self._ticks_read = 0
        self._targets: dict[int, list[Series | list[float] | None]] = {}

    def catch_up(self) -> None:
        """Take in the ticks that the recording has gained since the last call."""
        ticks = self._recording.ticks_of(*self._key)
        batches, moments = ticks.batches, ticks.moments
        with self._recording.reading():
            for batch in batches[self._batches_read :]:
                decoder, targets = self._recording.decoder(batch.plan), self._targets_of(batch.plan)
                for log in batch.logs:
                    seconds = moments[self._ticks_read]
                    self._ticks_read += 1
                    for site, value in zip(*decoder.read(log), strict=True):
                        if isinstance(target := targets[site], Series):
                            target.add(seconds, value)
                        elif target is not None:
                            target.append(seconds)
        self._batches_read = len(batches)

    def _targets_of(self, plan: int) -> list[Series | list[float] | None]:
        if plan not in self._targets:
            decoder = self._recording.decoder(plan)
            names = outline_of(decoder.plan).names
            targets = self._targets[plan] = []
            for kind, node in decoder.sites:
                if kind == "sensed" and isinstance(node, Condition | Name):
                    targets.append(self.read[clause_of(node).sense])
                elif kind in ("fired", "chosen") and isinstance(node, Drive | Element):
                    targets.append(self.fired[names[node]])
                else:
                    targets.append(None)
        return self._targets[plan]
