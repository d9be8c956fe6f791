"""`Run`: one playing of a match, indexed so that a view can ask about any moment at every frame."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cache, partial
from math import inf, nextafter
from typing import NamedTuple

from posh_arena.explain.why import Why
from posh_arena.faults import Fault
from posh_arena.live.breakpoints import Breakpoint, first_hit
from posh_arena.live.firing_index import FiringIndex, Series
from posh_arena.live.protocol import BreakpointHit, Progress, SenseKey
from posh_arena.match.model import LoadedContender, Match, Swap
from posh_arena.recording import Recording
from posh_arena.recording.format import RecordedContender
from posh_arena.recording.values import Reading


class PlanTexts(NamedTuple):
    """A plan's text with those of the files that it uses, which together tell one version from another."""

    text: str
    used: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, holder: Swap | LoadedContender | RecordedContender) -> "PlanTexts":
        """Return the texts that a swap or a contender holds."""
        return cls(holder.text, tuple(sorted(holder.used.items())))


class Run:
    """One playing of a match in the debugger, live or from a recording.

    `match` is None for a recording until it is resumed. `earlier` is the run that it branched from. `player`
    is the one that the user's own plan played. `times` has the moment of each step in which any agent
    ticked (see `next_moment`). A question about a player is answered for one
    of its agents: the one in `chosen`, or else its first.
    """

    def __init__(
        self,
        recording: Recording,
        match: Match | None,
        title: str,
        earlier: "Run | None",
        player: int,
        chosen: Mapping[int, int],
    ) -> None:
        self.recording, self.match, self.title, self.earlier = recording, match, title, earlier
        self.player, self.players = player, range(len(recording.header.players))
        self.times: list[float] = []
        self.agents: list[list[int]] = []  # by player
        self.sampled: dict[SenseKey, Series] = {}
        self.samples = 0
        self.death: dict[int, Fault] = {}  # of its worker, for each player at fault
        self._chosen = chosen
        self._whys, self._firing_indexes = (
            cache(partial(Why, recording)),
            cache(lambda player, agent: FiringIndex()),
        )
        self._index()

    @property
    def over(self) -> bool:
        return self.recording.ended or bool(self.death)

    @property
    def start(self) -> float:
        """The first moment, which is after 0:00 if a scenario sets the clock."""
        return self.recording.start_seconds

    @property
    def end(self) -> float:
        """The last moment that has been played."""
        return max([self.recording.seconds, *self.times[-1:]])

    def add(self, progress: Progress) -> None:
        """Take in new records and samples from the worker."""
        for record in progress.records:
            self.recording.append(record)
        self._index()
        for sense, samples in progress.samples.items():
            series = self.sampled.setdefault(sense, Series())
            for seconds, value in samples:
                if not series.times or seconds > series.times[-1]:  # a new probe starts from the beginning
                    self.samples += 1
                    series.add(seconds, value)

    @property
    def planned(self) -> list[int]:
        """The players who are not the world's own opponents, and so have a plan to show."""
        return [player for player in self.players if not self.recording.header.setup.opponent(player)]

    def has_units(self, player: int) -> bool:
        """Return whether each of the player's units has an agent of its own."""
        return player in self.players and self.recording.has_units(player)

    def agent(self, player: int) -> int:
        """Return the number of the player's agent that is shown."""
        agents = self.agents[player] if player in self.players else []
        chosen = self._chosen.get(player)
        if chosen is not None and (chosen in agents or not self.over):  # it may be yet to come
            return chosen
        return next(iter(agents), 0)

    def ticks(self, player: int) -> Sequence[float]:
        """Return the moments of the shown agent's ticks."""
        return self.recording.ticks_of(player, self.agent(player)).moments

    def why(self, player: int) -> Why:
        """Return the explanations of the shown agent."""
        return self._whys(player, self.agent(player))

    def tally(self, player: int) -> FiringIndex:
        """Return the shown agent's firings and readings so far."""
        index = self._firing_indexes(player, self.agent(player))
        index.catch_up(self.why(player).history(self.agent(player)), self.ticks(player))
        return index

    def series(self, player: int, sense: str) -> Series:
        """Return a sense's readings: at every tick if it was probed, and otherwise where the plan read it."""
        probed = self.sampled.get((player, self.agent(player), sense))
        return probed or self.tally(player).read.get(sense) or Series()

    def fault(self, player: int) -> Fault | None:
        """Return the fault that stopped a player, if any did."""
        result = self.recording.result
        return result.players[player].fault if result else self.death.get(player)

    def culprit(self, player: int) -> int | None:
        """Return the agent whose tick was cut off by a fault, or None."""
        ticks = partial(self.recording.ticks_of, player)
        return next((agent for agent in self.agents[player] if ticks(agent).batches[-1].raised), None)

    def step_at(self, seconds: float) -> int:
        """Return the place in `times` of the last step at or before a time, or -1."""
        return bisect_right(self.times, seconds) - 1

    def tick_at(self, seconds: float, player: int) -> int:
        """Return the number of the agent's last tick at or before a time, or -1."""
        return bisect_right(self.ticks(player), seconds) - 1

    def steps_at_once(self, moment: float) -> range:
        """Return the places in `times` of all the steps at the game time of the step at a moment."""
        first = last = self.step_at(moment)
        while first > 0 and self.times[first] == nextafter(self.times[first - 1], inf):
            first -= 1
        while 0 <= last < len(self.times) - 1 and self.times[last + 1] == nextafter(self.times[last], inf):
            last += 1
        return range(max(first, 0), last + 1)

    def is_gone(self, seconds: float, player: int) -> bool:
        """Return whether the agent's unit had left by a time."""
        ticks = self.ticks(player)
        missed = self.step_at(seconds) - self.step_at(ticks[-1]) if ticks else 0
        # A fault cuts the last step short, so a unit that is still there may have missed it.
        return self.has_units(player) and missed > (self.over and seconds >= self.times[-1])

    def last_plan(self, player: int) -> PlanTexts:
        """Return the texts of the last plan that a player ran."""
        swaps = (one.intervention for one in reversed(self.recording.interventions) if one.worked)
        own = (one for one in swaps if isinstance(one, Swap) and one.player == player)
        return PlanTexts.of(next(own, None) or self.recording.header.players[player])

    def hit_within(
        self, breakpoints: Sequence[Breakpoint], after: float, until: float
    ) -> BreakpointHit | None:
        """Return the first hit of a breakpoint in the recorded ticks between two moments."""
        hits = []
        for player in {one.player for one in breakpoints} & {*self.players}:
            own, times = [one for one in breakpoints if one.player == player], self.ticks(player)
            for number in range(self.tick_at(after, player) + 1, self.tick_at(until, player) + 1):
                tick = self.recording.decision(number, player, self.agent(player))
                now = partial(self._reading, player, times[number])
                before = partial(self._reading, player, times[number - 1] if number else -1.0)
                if found := first_hit(own, tick.plan, tick.events, now, before):
                    hits.append(BreakpointHit(found, times[number]))
                    break
        return min(hits, key=lambda one: one.seconds, default=None)

    def _index(self) -> None:
        keys, last = self.recording.agents, self.times[-1] if self.times else -inf
        self.agents = [[agent for owner, agent in keys if owner == player] for player in self.players]
        ticks = (self.recording.ticks_of(*key).moments for key in keys)
        self.times += sorted(set().union(*(one[bisect_right(one, last) :] for one in ticks)))

    def _reading(self, player: int, seconds: float, sense: str) -> Reading:
        return self.series(player, sense).value_at(seconds)
