"""`Why`, which explains a recorded match for one agent, or for all of a player's units."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from posh.diagnostics import did_you_mean
from posh.plan.model import Condition, Drive, conditions_of
from posh_arena.explain import results
from posh_arena.explain.index import TickIndex, TickPath
from posh_arena.explain.outline import Cause, clause_text, outline_of
from posh_arena.explain.results import CauseShare, ClauseRecord, ElementCount, Explanation, TimedReading
from posh_arena.explain.tick_trace import clause_of, trace_tick
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.values import Described, Reading

_HUGE = 2**1000
_MAX_SUGGESTIONS = 4
_Sample = tuple[float, Any, int]  # when, what, and by which agent


class Why:
    """Answers questions about a player of a recording, and keeps up with one that is still growing.

    `player` counts from 0. Where each unit has an agent, it sums over them all, unless `agent` is one unit's
    id. An `element` is a drive's label or `competence/label`, and is matched by name across hot swaps. Times
    are game seconds. A name that no plan had raises RecordingError, as does an unknown unit after the end.
    """

    def __init__(self, recording: Recording, player: int = 0, agent: int | None = None) -> None:
        if not isinstance(recording, Recording):
            raise TypeError(f"Why needs what read_recording returns, not {recording!r}")
        recording.validate_player(player)
        if agent is not None and recording.ended:
            recording.refuse_stranger(player, agent)
        self._recording, self._player, self._agent = recording, player, agent
        self._index = TickIndex(recording, player, agent)

    def overview(self) -> results.Overview:
        """Return every drive and element with its count, and every action that was called, with failures."""
        paths = list(self._index.paths())
        idle = sum(len(path.times) for path in paths if Cause("fired") not in path.causes.values())
        elements, actions = tuple(map(self._count, self._names())), tuple(self._index.actions())
        return results.Overview(_ticks(paths), idle, elements, actions)

    def explain(self, element: str) -> Explanation:
        """Return how often an element fired over the whole match, and what stopped it the other times."""
        name = self.find(element)
        by_cause: defaultdict[Cause, list[TickPath]] = defaultdict(list)
        for path in self._index.paths():
            if name in path.causes:
                by_cause[path.causes[name]].append(path)
        total = sum(map(_ticks, by_cause.values()))
        shares = [
            CauseShare(cause, _ticks(paths), _ticks(paths) / total, *_span(paths))
            for cause, paths in by_cause.items()
        ]
        shares.sort(key=lambda one: -one.ticks)
        count = self._count(name)
        obstacle = None if count.fired else self._obstacle(name, shares)
        passing = self._missed_readings(obstacle) if obstacle else ()
        missed = min(passing, key=lambda one: one.seconds, default=None)
        return Explanation(count, total, tuple(shares), self._clauses(name), obstacle, missed)

    def at(self, seconds: float, element: str | None = None) -> results.TickTrace:
        """Return the trace of the last tick at or before a time.

        Among several units it picks one that raised, or else one in which `element` fired or came closest,
        or else the lowest id.
        """
        agent = self._unit_to_show(seconds, element) if self._sums_units else self._agent or 0
        number = max(bisect_right(self._recording.tick_times(self._player, agent), seconds) - 1, 0)
        return replace(self._trace(number, agent), unit=agent if self._sums_units else None)

    def telling_moment(self, element: str, second: int) -> float:
        """Return when an element fired or came closest within one second, or else that second's start."""
        nearest = (one.closest.seconds for one in reversed(self._clauses(self.find(element))) if one.closest)
        return next((one for one in (*self.firings(element), *nearest) if int(one) == second), second)

    def tick(self, number: int) -> results.TickTrace:
        """Return the trace of a tick, counted from 0. Raises RecordingError in a sum over units."""
        if self._sums_units:
            raise RecordingError("each unit counts its own ticks, so name one: Why(recording, player, agent)")
        return self._trace(number, self._agent or 0)

    def firings(self, element: str) -> list[float]:
        """Return the times at which a drive fired or an element was chosen, in order."""
        return sorted(seconds for path in self._fired(self.find(element)) for seconds in path.times)

    def failures(self, action: str) -> list[float]:
        """Return the times at which an action failed, in order."""
        return [seconds for seconds, value in self._series("acted", action) if not value]

    def series(self, sense: str) -> list[tuple[float, Reading]]:
        """Return (time, value) for each reading of a sense. A tick that did not read it has none."""
        return self._series("sensed", sense)

    def find(self, element: str) -> str:
        """Return an element's full name, given that or a label that is unique. Raises RecordingError."""
        names = self._names()
        if element in names:
            return element
        labels: defaultdict[str, list[str]] = defaultdict(list)
        for name in names:
            labels[name.rpartition("/")[2]].append(name)
        found = labels.get(element) or [name for name in names if name.startswith(f"{element}/")]
        if len(found) == 1 and element in labels:
            return found[0]
        if found:
            what = "could be several elements" if element in labels else "is a competence"
            raise RecordingError(f"'{element}' {what}; name one of {', '.join(found)}")
        longer = [f"'{label}'" for label in labels if element and element in label][:_MAX_SUGGESTIONS]
        hint = did_you_mean(element, [*names, *labels]) or (longer and f"did you mean {' or '.join(longer)}?")
        plan = self._recording.header.players[self._player].name
        raise RecordingError(
            f"{plan} has no drive or element called '{element}'" + (f"; {hint}" if hint else "")
        )

    @property
    def _sums_units(self) -> bool:
        return self._agent is None and self._recording.has_units(self._player)

    def _trace(self, number: int, agent: int) -> results.TickTrace:
        decision = self._recording.decision(number, self._player, agent)
        with self._recording.reading():
            return trace_tick(decision, outline_of(decision.plan))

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
            fired = (pair for path in self._fired(name) for pair in zip(path.times, path.agents, strict=True))
            nearest = (one.closest for one in reversed(self._clauses(name)) if one.closest)
            notable += sorted(unit for then, unit in fired if then == when)
            notable += [one.unit for one in nearest if one.seconds == when and one.unit is not None]
        return (notable or there)[0]

    def _names(self) -> dict[str, None]:
        return {name: None for ticks in reversed(self._index.by_plan()) for name in ticks.outline.members}

    def _fired(self, name: str) -> list[TickPath]:
        fired = Cause("fired")
        return [path for path in self._index.paths() if path.causes.get(name) == fired]

    def _count(self, name: str) -> ElementCount:
        by_plan = reversed(self._index.by_plan())
        member = next(ticks.outline.members[name] for ticks in by_plan if name in ticks.outline.members)
        paths = self._fired(name)
        first, last = _span(paths) if paths else (None, None)
        kind = "drive" if isinstance(member, Drive) else "element"
        units = len(set[int]().union(*(path.agents for path in paths))) if self._sums_units else None
        return ElementCount(name, kind, member.span.line, _ticks(paths), first, last, units)  # type: ignore[arg-type]

    def _series(self, kind: str, name: str) -> list[tuple[float, Reading]]:
        found: list[tuple[float, Reading]] = []
        by_plan = self._index.by_plan()
        used = {one for ticks in by_plan for one in ticks.primitives(kind).values()}
        if by_plan and name not in used:
            plan, hint = self._recording.header.players[self._player].name, did_you_mean(name, used)
            what = "action" if kind == "acted" else "sense"
            raise RecordingError(f"{plan} uses no {what} called '{name}'" + (f"; {hint}" if hint else ""))
        for ticks in by_plan:
            for path, place in ticks.places(ticks.sites_of(kind, name)):
                found += zip(path.times, map(itemgetter(place), path.values), strict=True)
        return sorted(found, key=itemgetter(0))

    def _clauses(self, name: str) -> tuple[ClauseRecord, ...]:
        """Return the records of the latest plan's clauses, in order, and then of earlier plans' others."""
        nodes: dict[str, Condition] = {}
        read: Counter[str] = Counter()
        failed: defaultdict[str, list[_Sample]] = defaultdict(list)
        for ticks in reversed(self._index.by_plan()):
            member = ticks.outline.members.get(name)
            clauses = {
                clause_text(one): one for one in reversed(conditions_of(member.trigger if member else None))
            }
            for text, clause in reversed(clauses.items()):
                nodes.setdefault(text, clause)
                wanted = {site for site, (_, node) in enumerate(ticks.decoder.sites) if node is clause}
                for path, place in ticks.places(wanted):
                    read[text] += len(path.times)
                    if path.causes[name] == Cause("blocked", text):
                        failed[text] += _reads(path, place)
        return tuple(self._record(name, node, read[text], failed[text]) for text, node in nodes.items())

    def _record(self, element: str, node: Condition, read: int, failed: list[_Sample]) -> ClauseRecord:
        failed.sort(key=itemgetter(0))
        closest, last = (
            one and TimedReading(one[0], one[1], one[2] if self._sums_units else None)
            for one in (_closest(node, failed), failed[-1] if failed else None)
        )
        return ClauseRecord(element, clause_of(node), read, read - len(failed), closest, last)

    def _obstacle(self, name: str, shares: list[CauseShare]) -> ClauseRecord | None:
        # Clauses are read in order, so the furthest that was reached is the one that never held.
        if clauses := [one for one in self._clauses(name) if one.read]:
            return next((one for one in clauses if not one.held), None)
        if any(not one.cause.via or one.cause.status == "elsewhere" for one in shares):
            return None
        for above in dict.fromkeys(one.cause.via for one in shares if one.cause.status == "blocked"):
            if not self._fired(above) and (found := self._obstacle(above, [])):
                return found
        return None

    def _missed_readings(self, obstacle: ClauseRecord) -> Iterator[results.MissedReading]:
        """Yield the passing values that other elements read while this one was outranked."""
        for ticks in self._index.by_plan():
            member = ticks.outline.members.get(obstacle.element)
            clauses = {clause_text(one): one for one in conditions_of(member.trigger if member else None)}
            if (clause := clauses.get(obstacle.clause.text)) is None:
                continue
            for path, place in ticks.places(ticks.sites_of("sensed", obstacle.clause.sense)):
                if (cause := path.causes[obstacle.element]).status != "outranked":
                    continue
                reads = (one for one in _reads(path, place) if not isinstance(one[1], Described))
                if first := min(
                    (one for one in reads if clause.holds(one[1])), key=itemgetter(0), default=None
                ):
                    yield results.MissedReading(
                        first[0], first[1], cause.by, first[2] if self._sums_units else None
                    )


def _ticks(paths: list[TickPath]) -> int:
    return sum(len(path.times) for path in paths)


def _span(paths: list[TickPath]) -> tuple[float, float]:
    return min(path.first for path in paths), max(path.last for path in paths)


def _reads(path: TickPath, place: int) -> Iterator[_Sample]:
    return zip(path.times, map(itemgetter(place), path.values), path.agents, strict=True)


def _closest(node: Condition, failed: list[_Sample]) -> _Sample | None:
    clause = clause_of(node)
    needs: Any = clause.needs
    if not _is_number(needs) or clause.predicate == "!=":
        return None
    # Against a large enough threshold, all differences round to the same.
    sign = {">": -1, ">=": -1, "<": 1, "<=": 1}.get(node.symbol)
    numbers = (one for one in failed if _is_number(one[1]))
    return min(numbers, key=lambda one: sign * one[1] if sign else abs(one[1] - needs), default=None)


def _is_number(value: object) -> bool:
    if isinstance(value, float):
        return not math.isnan(value)
    return type(value) is int and abs(value) < _HUGE
