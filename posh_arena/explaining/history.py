"""An agent's whole match, indexed for questions."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import merge
from typing import Any

from posh.plan.diagnostics import did_you_mean
from posh.plan.model import Condition, Drive, Name, conditions_of
from posh_arena.explaining import findings
from posh_arena.explaining.findings import ClauseRecord, ElementCount, Explanation, Failure, Moment, Share
from posh_arena.explaining.outline import Cause, Outline, clause_text
from posh_arena.explaining.story import clause_of, story_of
from posh_arena.recording import Recording, RecordingError
from posh_arena.recording.decisions import Script
from posh_arena.recording.format import Ticks
from posh_arena.recording.values import Described, Reading

_NUMBERS = re.compile(r"[0-9]+(?:\.[0-9]+)?")


@dataclass(slots=True)
class _Path:
    """All the ticks that went one way through a plan. There are few ways, so each is judged only once."""

    marks: tuple[int, ...]
    causes: dict[str, Cause]
    times: list[float] = field(default_factory=list)
    values: list[list[Any]] = field(default_factory=list)


class _Era:
    """The ticks of one of the agent's plans."""

    def __init__(self, script: Script) -> None:
        self.script, self.outline = script, Outline(script.plan)
        self.paths: dict[tuple[tuple[int, ...], bool], _Path] = {}

    def path(self, marks: tuple[int, ...], raised: bool) -> _Path:
        if (marks, raised) not in self.paths:
            causes = self.outline.causes([self.script.marks[mark] for mark in marks], raised=raised)
            named = {name: causes[member] for member, name in self.outline.names.items()}
            self.paths[marks, raised] = _Path(marks, named)
        return self.paths[marks, raised]

    def marks_of(self, kind: str, primitive: str) -> set[int]:
        return {
            mark
            for mark, (happened, node) in enumerate(self.script.marks)
            if happened == kind and isinstance(node, Condition | Name) and clause_of(node).sense == primitive
        }

    def readings(self, wanted: set[int]) -> Iterator[tuple[_Path, list[Any]]]:
        """What was read at some of the plan's marks."""
        for path in self.paths.values():
            for place, mark in enumerate(path.marks):
                if mark in wanted:
                    yield path, [values[place] for values in path.values]


class Why:
    """Answers questions about one agent of a recording, and keeps up with one that is still growing.

    Elements are matched by name across plan swaps. One that is unknown raises RecordingError.
    """

    def __init__(self, recording: Recording, player: int = 0, agent: int = 0) -> None:
        recording.ticks_of(player, agent)
        self._recording, self._key = recording, (player, agent)
        self._eras: dict[int, _Era] = {}  # the one that ran last comes last
        self._runs = 0
        self._calls: Counter[str] = Counter()
        self._failures: defaultdict[str, dict[str, Failure]] = defaultdict(dict)

    def overview(self) -> findings.Overview:
        """Every drive and element with its count, and every action that was called, with its failures."""
        paths = list(self._paths())
        idle = sum(len(path.times) for path in paths if Cause("fired") not in path.causes.values())
        actions = []
        for name, calls in self._calls.items():
            reasons = sorted(self._failures[name].values(), key=lambda one: -one.count)
            actions.append(
                findings.ActionRecord(name, calls, sum(one.count for one in reasons), tuple(reasons))
            )
        actions.sort(key=lambda one: (-one.failed, -one.calls))
        elements = tuple(map(self._count, self._names()))
        return findings.Overview(sum(len(path.times) for path in paths), idle, elements, tuple(actions))

    def explain(self, element: str) -> Explanation:
        """What became of an element over the whole match."""
        name = self.find(element)
        times: defaultdict[Cause, list[list[float]]] = defaultdict(list)
        for path in self._paths():
            if name in path.causes:
                times[path.causes[name]].append(path.times)
        total = sum(len(one) for runs in times.values() for one in runs)
        shares = [
            Share(cause, ticks, ticks / total, min(one[0] for one in runs), max(one[-1] for one in runs))
            for cause, runs in times.items()
            if (ticks := sum(map(len, runs)))
        ]
        shares.sort(key=lambda one: -one.ticks)
        count = self._count(name)
        obstacle = None if count.fired else self._obstacle(name, shares)
        missed = min(self._chances(obstacle) if obstacle else (), key=lambda one: one.seconds, default=None)
        return Explanation(count, total, tuple(shares), self._clauses(name), obstacle, missed)

    def at(self, seconds: float) -> findings.TickStory:
        """The last tick at or before a time."""
        return self.tick(max(bisect_right(self._recording.tick_times(*self._key), seconds) - 1, 0))

    def telling_moment(self, element: str, second: int) -> float:
        """When an element fired or came closest within one second, or else the start of that second."""
        nearest = (one.closest.seconds for one in reversed(self._clauses(self.find(element))) if one.closest)
        return next((one for one in (*self.firings(element), *nearest) if int(one) == second), second)

    def tick(self, number: int) -> findings.TickStory:
        """A tick's steps, and what became of every element in it."""
        decision = self._recording.decision(number, *self._key)
        run, _ = self._recording.ticks_of(*self._key).find(number)
        with self._recording.reading():
            era = self._eras.get(run.plan)
            return story_of(decision, era.outline if era else Outline(decision.plan))

    def firings(self, element: str) -> list[float]:
        """The times at which a drive fired or an element was chosen, in order."""
        name = self.find(element)
        return list(merge(*self._fired(name)))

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
        hint = did_you_mean(element, [*names, *labels])
        plan = self._recording.header.players[self._key[0]].name
        raise RecordingError(
            f"{plan} has no drive or element called '{element}'" + (f"; {hint}" if hint else "")
        )

    def _caught_up(self) -> list[_Era]:
        runs = self._recording.ticks_of(*self._key).runs
        with self._recording.reading():
            for run in runs[self._runs :]:
                self._read(run)
                self._runs += 1
        return list(self._eras.values())

    def _read(self, run: Ticks) -> None:
        era = self._eras.pop(run.plan, None) or _Era(self._recording.script(run.plan))
        self._eras[run.plan] = era
        script = era.script
        actions = {
            mark: node.text for mark, (kind, node) in enumerate(script.marks) if kind == "acted"
            if isinstance(node, Name)
        }  # fmt: skip
        for place, (ms, log) in enumerate(zip(run.times_ms, run.logs, strict=True)):
            marks, values = script.read(log)
            path = era.path(marks, run.raised and place == len(run.logs) - 1)
            path.times.append(ms / 1000)
            path.values.append(values)
            for mark in filter(actions.__contains__, marks):
                self._calls[actions[mark]] += 1
            # A failed action ends its tick.
            if marks and marks[-1] in actions and not values[-1]:
                self._note_failure(actions[marks[-1]], run.reasons.get(place, ""), ms / 1000)

    def _note_failure(self, action: str, reason: str, seconds: float) -> None:
        known, shape = self._failures[action], _NUMBERS.sub("0", reason)
        before = known.get(shape) or Failure(reason, 0, seconds, seconds)
        known[shape] = Failure(reason, before.count + 1, before.first, seconds)

    def _paths(self) -> Iterator[_Path]:
        return (path for era in self._caught_up() for path in era.paths.values())

    def _names(self) -> dict[str, None]:
        return {name: None for era in reversed(self._caught_up()) for name in era.outline.members}

    def _fired(self, name: str) -> list[list[float]]:
        fired = Cause("fired")
        return [path.times for path in self._paths() if path.causes.get(name) == fired]

    def _count(self, name: str) -> ElementCount:
        eras = reversed(self._caught_up())
        member = next(era.outline.members[name] for era in eras if name in era.outline.members)
        runs = self._fired(name)
        first, last = (
            min((one[0] for one in runs), default=None),
            max((one[-1] for one in runs), default=None),
        )
        kind = "drive" if isinstance(member, Drive) else "element"
        return ElementCount(name, kind, member.span.line, sum(map(len, runs)), first, last)  # type: ignore[arg-type]

    def _series(self, kind: str, name: str) -> list[tuple[float, Reading]]:
        found: list[tuple[float, Reading]] = []
        for era in self._caught_up():
            for path, values in era.readings(era.marks_of(kind, name)):
                found += zip(path.times, values, strict=True)
        return sorted(found, key=lambda one: one[0])

    def _clauses(self, name: str) -> tuple[ClauseRecord, ...]:
        """Those of the latest plan, in order, and then any that only earlier ones had."""
        nodes: dict[str, Condition] = {}
        read: Counter[str] = Counter()
        failed: defaultdict[str, list[tuple[float, Reading]]] = defaultdict(list)
        for era in reversed(self._caught_up()):
            member = era.outline.members.get(name)
            clauses = {
                clause_text(one): one for one in reversed(conditions_of(member.trigger if member else None))
            }
            for text, clause in reversed(clauses.items()):
                nodes.setdefault(text, clause)
                wanted = {mark for mark, (_, node) in enumerate(era.script.marks) if node is clause}
                for path, values in era.readings(wanted):
                    read[text] += len(values)
                    if path.causes[name] == Cause("blocked", text):
                        failed[text] += zip(path.times, values, strict=True)
        return tuple(_record(name, node, read[text], failed[text]) for text, node in nodes.items())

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

    def _chances(self, obstacle: ClauseRecord) -> Iterator[findings.Chance]:
        """An outranked element reads nothing, but those above it may have read the same sense."""
        for era in self._caught_up():
            member = era.outline.members.get(obstacle.element)
            clauses = {clause_text(one): one for one in conditions_of(member.trigger if member else None)}
            if (clause := clauses.get(obstacle.clause.text)) is None:
                continue
            for path, values in era.readings(era.marks_of("sensed", obstacle.clause.sense)):
                if (cause := path.causes[obstacle.element]).status == "outranked":
                    for seconds, value in zip(path.times, values, strict=True):
                        if not isinstance(value, Described) and clause.holds(value):
                            yield findings.Chance(seconds, value, cause.by)
                            break


def _record(element: str, node: Condition, read: int, failed: list[tuple[float, Reading]]) -> ClauseRecord:
    clause, closest = clause_of(node), None
    needs: Any = clause.needs
    failed.sort(key=lambda one: one[0])
    if _is_number(needs) and clause.predicate != "!=":
        numbers: list[tuple[float, Any]] = [one for one in failed if _is_number(one[1])]
        # Against a large enough threshold, all differences round to the same.
        sign = {">": -1, ">=": -1, "<": 1, "<=": 1}.get(node.symbol)
        closest = min(numbers, key=lambda one: sign * one[1] if sign else abs(one[1] - needs), default=None)
    last = Moment(*failed[-1]) if failed else None
    return ClauseRecord(element, clause, read, read - len(failed), closest and Moment(*closest), last)


def _is_number(value: object) -> bool:
    if isinstance(value, float):
        return not math.isnan(value)
    return type(value) is int and abs(value) < 2**1000
