"""One playing of a match, indexed so that a view can ask about any moment at every frame."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from posh.plan.model import Condition, Drive, Element, Name
from posh_arena.explaining.history import Why
from posh_arena.explaining.story import clause_of
from posh_arena.faults import Fault
from posh_arena.live.breakpoints import Breakpoint, first_hit, outline_of
from posh_arena.live.messages import Hit, Progress, Sense
from posh_arena.match import Match, Swap
from posh_arena.recording import Recording
from posh_arena.recording.values import Reading


@dataclass(slots=True)
class Series:
    times: list[float] = field(default_factory=list)
    values: list[Reading] = field(default_factory=list)

    def at(self, seconds: float) -> tuple[float, Reading] | None:
        """The last reading at or before a time."""
        place = bisect_right(self.times, seconds) - 1
        return (self.times[place], self.values[place]) if place >= 0 else None


class Tally:
    """One player's firings by element, and readings by sense. `Why` is too slow to paint by."""

    def __init__(self, recording: Recording, player: int) -> None:
        self.fired: defaultdict[str, list[float]] = defaultdict(list)
        self.read: defaultdict[str, Series] = defaultdict(Series)
        self._recording, self._player = recording, player
        self._runs = 0
        self._targets: dict[int, list[Series | list[float] | None]] = {}

    def catch_up(self) -> None:
        runs = self._recording.ticks_of(self._player, 0).runs
        with self._recording.reading():
            for run in runs[self._runs :]:
                script, targets = self._recording.script(run.plan), self._targets_of(run.plan)
                for ms, log in zip(run.times_ms, run.logs, strict=True):
                    seconds = ms / 1000
                    for mark, value in zip(*script.read(log), strict=True):
                        if isinstance(target := targets[mark], Series):
                            target.times.append(seconds)
                            target.values.append(value)
                        elif target is not None:
                            target.append(seconds)
        self._runs = len(runs)

    def _targets_of(self, plan: int) -> list[Series | list[float] | None]:
        if plan not in self._targets:
            script = self._recording.script(plan)
            names = outline_of(script.plan).names
            targets = self._targets[plan] = []
            for kind, node in script.marks:
                if kind == "sensed" and isinstance(node, Condition | Name):
                    targets.append(self.read[clause_of(node).sense])
                elif kind in ("fired", "chosen") and isinstance(node, Drive | Element):
                    targets.append(self.fired[names[node]])
                else:
                    targets.append(None)
        return self._targets[plan]


class Run:
    """`match` is None for a recording until it is played on. `earlier` is the run that it parted from."""

    def __init__(
        self, recording: Recording, match: Match | None, title: str, earlier: "Run | None" = None
    ) -> None:
        self.recording, self.match, self.title, self.earlier = recording, match, title, earlier
        self.players = range(len(recording.header.players))
        self.whys = [Why(recording, player) for player in self.players]
        self.sampled: dict[Sense, Series] = {}
        self.samples = 0
        self.death: dict[int, Fault] = {}  # of its worker, by the players who are to blame
        self._tallies = [Tally(recording, player) for player in self.players]

    @property
    def over(self) -> bool:
        return self.recording.ended or bool(self.death)

    def add(self, progress: Progress) -> None:
        for record in progress.records:
            self.recording.append(record)
        for sense, samples in progress.samples.items():
            series = self.sampled.setdefault(sense, Series())
            for seconds, value in samples:
                if not series.times or seconds > series.times[-1]:  # a new probe starts from the beginning
                    self.samples += 1
                    series.times.append(seconds)
                    series.values.append(value)

    def tally(self, player: int) -> Tally:
        self._tallies[player].catch_up()
        return self._tallies[player]

    def series(self, player: int, sense: str) -> Series:
        """At every tick if it has been probed, and otherwise whenever the plan read it."""
        return self.sampled.get((player, sense)) or self.tally(player).read.get(sense) or Series()

    def fault(self, player: int) -> Fault | None:
        result = self.recording.result
        return result.players[player].fault if result else self.death.get(player)

    def tick_at(self, seconds: float, player: int = 0) -> int:
        """The number of the last tick at or before a time, or -1."""
        return bisect_right(self.recording.tick_times(player), seconds) - 1

    def last_text(self, player: int) -> str:
        """The plan that a player was left with."""
        swaps = (one.intervention for one in reversed(self.recording.interventions) if one.worked)
        texts = (one.text for one in swaps if isinstance(one, Swap) and one.player == player)
        return next(texts, self.recording.header.players[player].text)

    def hit_within(self, breakpoints: Sequence[Breakpoint], after: float, until: float) -> Hit | None:
        hits = []
        for player in {one.player for one in breakpoints} & {*self.players}:
            own, times = (
                [one for one in breakpoints if one.player == player],
                self.recording.tick_times(player),
            )
            for number in range(self.tick_at(after, player) + 1, self.tick_at(until, player) + 1):
                tick = self.recording.decision(number, player)
                now = partial(self._reading, player, tick.seconds)
                before = partial(self._reading, player, times[number - 1] if number else -1.0)
                if found := first_hit(own, tick.plan, tick.events, now, before):
                    hits.append(Hit(found, tick.seconds))
                    break
        return min(hits, key=lambda one: one.seconds, default=None)

    def _reading(self, player: int, seconds: float, sense: str) -> Reading:
        if found := self.series(player, sense).at(seconds):
            return found[1]
        raise KeyError(sense)
