"""Questions about the whole match of an agent, or of all a player's units."""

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
from posh_arena.explain.index import Index, Path
from posh_arena.explain.outline import Cause, Outline, clause_text
from posh_arena.explain.results import ClauseRecord, ElementCount, Explanation, Moment, Share
from posh_arena.explain.tick_trace import clause_of, trace_tick
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.values import Described, Reading

_HUGE = 2**1000
_MOST_SUGGESTED = 4
_Read = tuple[float, Any, int]  # when, what, and by which agent


class Why:
    """Answers questions about a player of a recording, and keeps up with one that is still growing.

    Where each unit has an agent, it sums over them all, unless `agent` is one unit's id. Elements are matched
    by name across plan swaps. A name that no plan had raises RecordingError, as does an unknown unit after
    the end.
    """

    def __init__(self, recording: Recording, player: int = 0, agent: int | None = None) -> None:
        if not isinstance(recording, Recording):
            raise TypeError(f"Why needs what read_recording returns, not {recording!r}")
        recording.runs_of(player)
        if agent is not None and recording.ended:
            recording.refuse_stranger(player, agent)
        self._recording, self._player, self._agent = recording, player, agent
        self._index = Index(recording, player, agent)
        self._outlines: dict[int, Outline] = {}

    def overview(self) -> results.Overview:
        """Every drive and element with its count, and every action that was called, with its failures."""
        paths = list(self._index.paths())
        idle = sum(len(path.times) for path in paths if Cause("fired") not in path.causes.values())
        elements, actions = tuple(map(self._count, self._names())), tuple(self._index.actions())
        return results.Overview(_ticks(paths), idle, elements, actions)

    def explain(self, element: str) -> Explanation:
        """What became of an element over the whole match."""
        name = self.find(element)
        ways: defaultdict[Cause, list[Path]] = defaultdict(list)
        for path in self._index.paths():
            if name in path.causes:
                ways[path.causes[name]].append(path)
        total = sum(map(_ticks, ways.values()))
        shares = [
            Share(cause, _ticks(paths), _ticks(paths) / total, *_span(paths)) for cause, paths in ways.items()
        ]
        shares.sort(key=lambda one: -one.ticks)
        count = self._count(name)
        obstacle = None if count.fired else self._obstacle(name, shares)
        missed = min(self._chances(obstacle) if obstacle else (), key=lambda one: one.seconds, default=None)
        return Explanation(count, total, tuple(shares), self._clauses(name), obstacle, missed)

    def at(self, seconds: float, element: str | None = None) -> results.TickTrace:
        """The last tick at or before a time.

        Of several units' it is one that raised, or else one in which `element` fired or came closest, or else
        that of the lowest id.
        """
        agent = self._chosen(seconds, element) if self._of_many else self._agent or 0
        number = max(bisect_right(self._recording.tick_times(self._player, agent), seconds) - 1, 0)
        return replace(self._story(number, agent), unit=agent if self._of_many else None)

    def telling_moment(self, element: str, second: int) -> float:
        """When an element fired or came closest within one second, or else the start of that second."""
        nearest = (one.closest.seconds for one in reversed(self._clauses(self.find(element))) if one.closest)
        return next((one for one in (*self.firings(element), *nearest) if int(one) == second), second)

    def tick(self, number: int) -> results.TickTrace:
        """A tick's steps, and what became of every element in it."""
        if self._of_many:
            raise RecordingError("each unit counts its own ticks, so name one: Why(recording, player, agent)")
        return self._story(number, self._agent or 0)

    def firings(self, element: str) -> list[float]:
        """The times at which a drive fired or an element was chosen, in order."""
        return sorted(seconds for path in self._fired(self.find(element)) for seconds in path.times)

    def failures(self, action: str) -> list[float]:
        """The times at which an action failed, in order."""
        return [seconds for seconds, value in self._series("acted", action) if not value]

    def series(self, sense: str) -> list[tuple[float, Reading]]:
        """Each reading of a sense, with its time. There is none for a tick that did not read it."""
        return self._series("sensed", sense)

    def find(self, element: str) -> str:
        """The full name of a drive or an element, for which its label will do if no other has it."""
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
        longer = [f"'{label}'" for label in labels if element and element in label][:_MOST_SUGGESTED]
        hint = did_you_mean(element, [*names, *labels]) or (longer and f"did you mean {' or '.join(longer)}?")
        plan = self._recording.header.players[self._player].name
        raise RecordingError(
            f"{plan} has no drive or element called '{element}'" + (f"; {hint}" if hint else "")
        )

    @property
    def _of_many(self) -> bool:
        return self._agent is None and self._recording.has_units(self._player)

    def _story(self, number: int, agent: int) -> results.TickTrace:
        decision = self._recording.decision(number, self._player, agent)
        run, _ = self._recording.ticks_of(self._player, agent).find(number)
        with self._recording.reading():
            if run.plan not in self._outlines:
                self._outlines[run.plan] = Outline(decision.plan)
            return trace_tick(decision, self._outlines[run.plan])

    def _chosen(self, seconds: float, element: str | None) -> int:
        recording, player = self._recording, self._player
        ticks = {unit: recording.tick_times(player, unit) for unit in recording.units(player)}
        seconds = max(seconds, min(times[0] for times in ticks.values()))
        numbers = {
            unit: bisect_right(times, seconds) - 1 for unit, times in ticks.items() if times[0] <= seconds
        }
        when = max(ticks[unit][number] for unit, number in numbers.items())
        there = [unit for unit, number in numbers.items() if ticks[unit][number] == when]
        telling = [unit for unit in there if recording.decision(numbers[unit], player, unit).outcome is None]
        if element is not None:
            name = self.find(element)
            fired = (pair for path in self._fired(name) for pair in zip(path.times, path.agents, strict=True))
            nearest = (one.closest for one in reversed(self._clauses(name)) if one.closest)
            telling += sorted(unit for then, unit in fired if then == when)
            telling += [one.unit for one in nearest if one.seconds == when and one.unit is not None]
        return (telling or there)[0]

    def _names(self) -> dict[str, None]:
        return {name: None for era in reversed(self._index.eras()) for name in era.outline.members}

    def _fired(self, name: str) -> list[Path]:
        fired = Cause("fired")
        return [path for path in self._index.paths() if path.causes.get(name) == fired]

    def _count(self, name: str) -> ElementCount:
        eras = reversed(self._index.eras())
        member = next(era.outline.members[name] for era in eras if name in era.outline.members)
        paths = self._fired(name)
        first, last = _span(paths) if paths else (None, None)
        kind = "drive" if isinstance(member, Drive) else "element"
        units = len(set[int]().union(*(path.agents for path in paths))) if self._of_many else None
        return ElementCount(name, kind, member.span.line, _ticks(paths), first, last, units)  # type: ignore[arg-type]

    def _series(self, kind: str, name: str) -> list[tuple[float, Reading]]:
        found: list[tuple[float, Reading]] = []
        eras = self._index.eras()
        if eras and name not in (used := {one for era in eras for one in era.primitives(kind).values()}):
            plan, hint = self._recording.header.players[self._player].name, did_you_mean(name, used)
            what = "action" if kind == "acted" else "sense"
            raise RecordingError(f"{plan} uses no {what} called '{name}'" + (f"; {hint}" if hint else ""))
        for era in eras:
            for path, place in era.places(era.marks_of(kind, name)):
                found += zip(path.times, map(itemgetter(place), path.values), strict=True)
        return sorted(found, key=itemgetter(0))

    def _clauses(self, name: str) -> tuple[ClauseRecord, ...]:
        """Those of the latest plan, in order, and then any that only earlier ones had."""
        nodes: dict[str, Condition] = {}
        read: Counter[str] = Counter()
        failed: defaultdict[str, list[_Read]] = defaultdict(list)
        for era in reversed(self._index.eras()):
            member = era.outline.members.get(name)
            clauses = {
                clause_text(one): one for one in reversed(conditions_of(member.trigger if member else None))
            }
            for text, clause in reversed(clauses.items()):
                nodes.setdefault(text, clause)
                wanted = {mark for mark, (_, node) in enumerate(era.script.marks) if node is clause}
                for path, place in era.places(wanted):
                    read[text] += len(path.times)
                    if path.causes[name] == Cause("blocked", text):
                        failed[text] += _reads(path, place)
        return tuple(self._record(name, node, read[text], failed[text]) for text, node in nodes.items())

    def _record(self, element: str, node: Condition, read: int, failed: list[_Read]) -> ClauseRecord:
        failed.sort(key=itemgetter(0))
        closest, last = (
            one and Moment(one[0], one[1], one[2] if self._of_many else None)
            for one in (_closest(node, failed), failed[-1] if failed else None)
        )
        return ClauseRecord(element, clause_of(node), read, read - len(failed), closest, last)

    def _obstacle(self, name: str, shares: list[Share]) -> ClauseRecord | None:
        # Clauses are read in order, so the furthest that was reached is the one that never gave way.
        if clauses := [one for one in self._clauses(name) if one.read]:
            return next((one for one in clauses if not one.held), None)
        if any(not one.cause.via or one.cause.status == "elsewhere" for one in shares):
            return None
        for above in dict.fromkeys(one.cause.via for one in shares if one.cause.status == "blocked"):
            if not self._fired(above) and (found := self._obstacle(above, [])):
                return found
        return None

    def _chances(self, obstacle: ClauseRecord) -> Iterator[results.Chance]:
        """An outranked element reads nothing, but those above it may have read the same sense."""
        for era in self._index.eras():
            member = era.outline.members.get(obstacle.element)
            clauses = {clause_text(one): one for one in conditions_of(member.trigger if member else None)}
            if (clause := clauses.get(obstacle.clause.text)) is None:
                continue
            for path, place in era.places(era.marks_of("sensed", obstacle.clause.sense)):
                if (cause := path.causes[obstacle.element]).status != "outranked":
                    continue
                reads = (one for one in _reads(path, place) if not isinstance(one[1], Described))
                if first := min(
                    (one for one in reads if clause.holds(one[1])), key=itemgetter(0), default=None
                ):
                    yield results.Chance(first[0], first[1], cause.by, first[2] if self._of_many else None)


def _ticks(paths: list[Path]) -> int:
    return sum(len(path.times) for path in paths)


def _span(paths: list[Path]) -> tuple[float, float]:
    return min(path.first for path in paths), max(path.last for path in paths)


def _reads(path: Path, place: int) -> Iterator[_Read]:
    return zip(path.times, map(itemgetter(place), path.values), path.agents, strict=True)


def _closest(node: Condition, failed: list[_Read]) -> _Read | None:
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
