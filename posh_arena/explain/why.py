"""`Why`, which explains a recorded match for one agent, or for all of a player's units."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter, itemgetter

from msgspec.structs import replace

from posh_arena.explain import results, setbacks
from posh_arena.explain.clauses import ClauseFinder
from posh_arena.explain.history import AgentHistory
from posh_arena.explain.index import Places, PlanTicks, TickIndex, count_ticks, span_of
from posh_arena.explain.names import find_calls, find_element
from posh_arena.explain.outline import Member
from posh_arena.explain.paths import FIRED, TickPath
from posh_arena.explain.results import Cause, CauseShare, ClauseRecord, ElementCount, Explanation
from posh_arena.explain.tick_trace import trace_tick
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.values import Reading

_ENDINGS = "succeeded", "failed", "running"


class _Totals:
    """What every element's explanation needs, worked out once for the ticks so far."""

    def __init__(self, index: TickIndex) -> None:
        self.version = index.version
        self.members: dict[str, Member] = {}  # of the latest plan that had each
        for ticks in reversed(index.by_plan()):
            self.members |= {
                name: one for name, one in ticks.outline.members.items() if name not in self.members
            }
        self.fired: defaultdict[str, list[TickPath]] = defaultdict(list)
        for path in index.paths():
            for member in path.fired:
                self.fired[member.name].append(path)
        runs = (run for history in index.histories().values() for run in history.runs)
        self.halted = Counter(name for run in runs if run.result == "halted" for name in run.members)
        self.hold_ups = setbacks.hold_ups(index)


class Why:
    """Answers questions about a player of a recording, and keeps up with one that is still growing.

    `player` counts from 0. Where each unit has an agent, it sums over them all, unless `agent` is one unit's
    id. An `element` is a drive's label, `competence/label` or `competence(arguments)/label`, and is matched
    by name across hot swaps. Times are game seconds. A name that no plan had raises RecordingError, as does
    an unknown unit after the end.
    """

    def __init__(self, recording: Recording, player: int = 0, agent: int | None = None) -> None:
        if not isinstance(recording, Recording):
            raise TypeError(f"Why needs what read_recording returns, not {recording!r}")
        recording.validate_player(player)
        if agent is not None and recording.ended:
            recording.refuse_stranger(player, agent)
        self._recording, self._player, self._agent = recording, player, agent
        self._index = TickIndex(recording, player, agent)
        self._cached_totals: _Totals | None = None
        self._clauses = ClauseFinder(self._index, lambda: self._sums_units)

    def __repr__(self) -> str:
        unit = "" if self._agent is None else f"unit {self._agent} of "
        return (
            f"<Why for {unit}{self._recording.header.players[self._player].name} in {self._recording.name}>"
        )

    def overview(self) -> results.Overview:
        """Return the counts of every drive, element and action, and the drives that held others back."""
        paths, totals = list(self._index.paths()), self._totals
        idle = count_ticks([path for path in paths if not path.fired])
        elements, actions = tuple(map(self._count, totals.members)), setbacks.action_records(self._index)
        return results.Overview(count_ticks(paths), idle, elements, actions, totals.hold_ups)

    def explain(self, element: str) -> Explanation:
        """Return how often an element fired over the whole match, and what stopped it the other times."""
        name = self.find(element)
        by_cause: defaultdict[Cause, list[TickPath]] = defaultdict(list)
        for path in self._index.paths():
            if name in path.causes:
                by_cause[path.causes[name]].append(path)
        total = sum(map(count_ticks, by_cause.values()))
        shares = [
            CauseShare(cause, count_ticks(paths), count_ticks(paths) / total, *span_of(paths))
            for cause, paths in by_cause.items()
        ]
        shares.sort(key=lambda one: -one.ticks)
        count, clauses = self._count(name), self._clauses.records(name)
        obstacle = None if count.fired else self._obstacle(clauses, shares)
        missed = self._clauses.missed(obstacle) if obstacle else None
        outranked = {
            (one.cause.by, one.cause.via or name) for one in shares if one.cause.status == "outranked"
        }
        holders = (
            one
            for one in self._totals.hold_ups
            for by, drive in outranked
            if by == one.drive and drive in one.below
        )
        return Explanation(count, total, tuple(shares), clauses, obstacle, missed, next(holders, None))

    def at(self, seconds: float, element: str | None = None) -> results.TickTrace:
        """Return the trace of the last tick at or before a time.

        Among several ticks at that time, or several units, it picks one in which `element` fired or came
        closest. Among units, one that raised comes first, and the lowest id last.
        """
        agent = self._unit_to_show(seconds, element) if self._sums_units else self._agent or 0
        times = self._recording.tick_times(self._player, agent)
        number = max(bisect_right(times, seconds) - 1, 0)
        if element is not None and len(numbers := _same_time(times, number)) > 1:
            number = self._telling_tick(self.find(element), self.history(agent), numbers)
        return replace(self._trace(number, agent), unit=agent if self._sums_units else None)

    def telling_moment(self, element: str, second: int) -> float:
        """Return when an element fired or came closest within one second, or else that second's start."""
        nearest = (one.seconds for one in self._nearest_misses(self.find(element)))
        return next((one for one in (*self.firings(element), *nearest) if int(one) == second), second)

    def tick(self, number: int) -> results.TickTrace:
        """Return the trace of a tick, counted from 0. Raises RecordingError in a sum over units."""
        if self._sums_units:
            raise RecordingError("each unit counts its own ticks, so name one: Why(recording, player, agent)")
        return self._trace(number, self._agent or 0)

    def firings(self, element: str) -> list[float]:
        """Return the times at which a drive fired or an element was chosen, in order."""
        return sorted(seconds for path in self._totals.fired[self.find(element)] for seconds in path.times)

    def failures(self, action: str) -> list[float]:
        """Return the times at which an action failed, in order. A bare name stands for all its calls."""
        places = self._places(attrgetter("actions"), "action", action, several=True)
        failed = (path for path, place in places if place == path.action and path.result == "failed")
        return sorted(seconds for path in failed for seconds in path.times)

    def series(self, sense: str) -> list[tuple[float, Reading]]:
        """Return (time, value) for each reading of a sense, such as `count(drone)`. A tick may have none."""
        found: list[tuple[float, Reading]] = []
        for path, place in self._places(attrgetter("senses"), "sense", sense, several=False):
            found += zip(path.times, map(itemgetter(place), path.values), strict=True)
        return sorted(found, key=itemgetter(0))

    def find(self, element: str) -> str:
        """Return an element's full name, given that or as much of it as is unique. Raises RecordingError."""
        return find_element(element, self._totals.members, self._plan_name)

    def history(self, agent: int) -> AgentHistory:
        """Return the ticks so far of one of the agents that it answers for, for a viewer's own index."""
        return self._index.histories()[agent]

    @property
    def _plan_name(self) -> str:
        return self._recording.header.players[self._player].name

    @property
    def _sums_units(self) -> bool:
        return self._agent is None and self._recording.has_units(self._player)

    @property
    def _totals(self) -> _Totals:
        if self._cached_totals is None or self._cached_totals.version != self._index.version:
            self._cached_totals = _Totals(self._index)
        return self._cached_totals

    def _trace(self, number: int, agent: int) -> results.TickTrace:
        decision = self._recording.decision(number, self._player, agent)
        same_time = _same_time(self._recording.tick_times(self._player, agent), number)
        with self._recording.reading():
            return trace_tick(decision, self.history(agent), same_time)

    def _telling_tick(self, name: str, history: AgentHistory, numbers: range) -> int:
        """Return the first of these ticks in which an element fired or else came closest, or the last."""
        paths, nearest = history.paths, [one.value for one in self._nearest_misses(name)][:1]
        fired = (number for number in numbers if paths[number].causes.get(name) == FIRED)
        closest = (
            number
            for number in numbers
            for place, read in paths[number].reads.items()
            if read.member and read.member.name == name and not read.passed
            if history.values[number][place] in nearest
        )
        return next(chain(fired, closest), numbers[-1])

    def _unit_to_show(self, seconds: float, element: str | None) -> int:
        recording, player = self._recording, self._player
        ticks = {unit: recording.tick_times(player, unit) for unit in recording.units(player)}
        seconds = max(seconds, min(times[0] for times in ticks.values()))
        numbers = {
            unit: bisect_right(times, seconds) - 1 for unit, times in ticks.items() if times[0] <= seconds
        }
        when = max(ticks[unit][number] for unit, number in numbers.items())
        there = [unit for unit, number in numbers.items() if ticks[unit][number] == when]
        notable = [unit for unit in there if recording.decision(numbers[unit], player, unit).outcome is None]
        if element is not None:
            name = self.find(element)
            fired = (
                pair
                for path in self._totals.fired[name]
                for pair in zip(path.times, path.agents, strict=True)
            )
            nearest = self._nearest_misses(name)
            notable += sorted(unit for then, unit in fired if then == when)
            notable += [one.unit for one in nearest if one.seconds == when and one.unit is not None]
        return (notable or there)[0]

    def _nearest_misses(self, name: str) -> list[results.TimedReading]:
        """Return the nearest miss of each test of an element's trigger, from the last test to the first."""
        tests = [test for clause in self._clauses.records(name) for test in clause.branches or (clause,)]
        return [one.closest for one in reversed(tests) if one.closest]

    def _count(self, name: str) -> ElementCount:
        totals = self._totals
        node, paths = totals.members[name].node, totals.fired[name]
        first, last = span_of(paths) if paths else (None, None)
        ended = [count_ticks([path for path in paths if path.result == one]) for one in _ENDINGS]
        return ElementCount(
            *(name, node.noun, node.span.line, count_ticks(paths), first, last),
            succeeded=ended[0],
            failed=ended[1],
            running=ended[2],
            halted=totals.halted[name],
            unit_count=len(set[int]().union(*(path.agents for path in paths))) if self._sums_units else None,
            file=node.span.file or None,
        )

    def _places(
        self, calls_in: Callable[[PlanTicks], dict[str, Places]], what: str, name: str, *, several: bool
    ) -> Places:
        """Return the places of the calls that a name stands for, in all the plans."""
        by_plan = [calls_in(ticks) for ticks in self._index.by_plan()]
        known = dict.fromkeys(call for calls in by_plan for call in calls)
        wanted = (
            find_calls(name, known, f"{self._plan_name} uses no {what}", several=several) if by_plan else []
        )
        return [place for calls in by_plan for call in wanted for place in calls.get(call, ())]

    def _obstacle(self, clauses: Iterable[ClauseRecord], shares: list[CauseShare]) -> ClauseRecord | None:
        # Clauses are read in order, so the furthest that was reached is the one that never held.
        if read := [one for one in clauses if one.read]:
            return next((one for one in read if not one.held), None)
        if any(not one.cause.via or one.cause.status == "elsewhere" for one in shares):
            return None
        for above in dict.fromkeys(one.cause.via for one in shares if one.cause.status == "blocked"):
            if not self._totals.fired[above] and (found := self._obstacle(self._clauses.records(above), [])):
                return found
        return None


def _same_time(times: Sequence[float], number: int) -> range:
    """Return the numbers of the ticks that have the same time as one."""
    return range(bisect_left(times, times[number]), bisect_right(times, times[number])) if times else range(0)
