"""A recording's ticks, sorted by the way that each went through its plan."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from posh.plan.model import Condition, Name
from posh_arena.explain.outline import Cause, Outline
from posh_arena.explain.results import ActionRecord, Failure
from posh_arena.explain.tick_trace import clause_of
from posh_arena.recording import Recording
from posh_arena.recording.decisions import Script
from posh_arena.recording.format import Ticks

_NUMBERS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_KEPT_LOGS = 4096


@dataclass(slots=True)
class Path:
    """All the ticks that went one way through a plan. There are few ways, so each is judged only once.

    The three lists have an item for each tick. With several agents, they are not in order of time.
    """

    marks: tuple[int, ...]
    causes: dict[str, Cause]
    last_action: str | None  # if one ended the tick, as a failed action does
    first: float = inf
    last: float = -inf
    times: list[float] = field(default_factory=list)
    agents: list[int] = field(default_factory=list)
    values: list[list[Any]] = field(default_factory=list)


class Era:
    """The ticks of one plan."""

    def __init__(self, script: Script) -> None:
        self.script, self.outline = script, Outline(script.plan)
        self.paths: dict[tuple[tuple[int, ...], bool], Path] = {}
        self.actions = {
            mark: node.text for mark, (kind, node) in enumerate(script.marks) if kind == "acted"
            if isinstance(node, Name)
        }  # fmt: skip
        self._known: dict[bytes, tuple[Path, list[Any]]] = {}

    def read(self, log: Any, raised: bool) -> tuple[Path, list[Any]]:
        """Most ticks are just like a recent one, and share its values."""
        data = bytes(log)
        if not raised and (known := self._known.get(data)):
            return known
        marks, values = self.script.read(log)
        found = self.paths.get((marks, raised)) or self._opened(marks, raised), values
        if len(self._known) >= _KEPT_LOGS:
            self._known.clear()
        if not raised:
            self._known[data] = found
        return found

    def marks_of(self, kind: str, primitive: str) -> set[int]:
        return {mark for mark, name in self.primitives(kind).items() if name == primitive}

    def primitives(self, kind: str) -> dict[int, str]:
        """By their marks."""
        return {
            mark: clause_of(node).sense
            for mark, (happened, node) in enumerate(self.script.marks)
            if happened == kind and isinstance(node, Condition | Name)
        }

    def places(self, wanted: set[int]) -> Iterator[tuple[Path, int]]:
        """Where some of the plan's marks are, in the paths that have them."""
        for path in self.paths.values():
            yield from ((path, place) for place, mark in enumerate(path.marks) if mark in wanted)

    def _opened(self, marks: tuple[int, ...], raised: bool) -> Path:
        causes = self.outline.causes([self.script.marks[mark] for mark in marks], raised=raised)
        named = {name: causes[member] for member, name in self.outline.names.items()}
        self.paths[marks, raised] = Path(marks, named, self.actions.get(marks[-1]) if marks else None)
        return self.paths[marks, raised]


@dataclass(slots=True)
class _Tally:
    count: int = 0
    first: float = inf
    last: float = -inf


class Index:
    """Of one agent, or with None of all a player's. It reads nothing until it is asked, and nothing twice."""

    def __init__(self, recording: Recording, player: int, agent: int | None) -> None:
        self._recording, self._player, self._agent = recording, player, agent
        self._eras: dict[int, Era] = {}
        self._runs = 0
        self._failures: defaultdict[tuple[str, str], _Tally] = defaultdict(_Tally)  # by action and reason

    def eras(self) -> list[Era]:
        """The one that ran last comes last."""
        recording, player, agent = self._recording, self._player, self._agent
        runs: Sequence[Ticks] = (
            recording.runs_of(player) if agent is None else recording.ticks_of(player, agent).runs
        )
        with recording.reading():
            for run in runs[self._runs :]:
                self._read(run)
                self._runs += 1
        return list(self._eras.values())

    def paths(self) -> Iterator[Path]:
        return (path for era in self.eras() for path in era.paths.values())

    def actions(self) -> list[ActionRecord]:
        """Each that was called, those that failed most first."""
        calls: Counter[str] = Counter()
        for era in self.eras():
            for path, place in era.places(set(era.actions)):
                calls[era.actions[path.marks[place]]] += len(path.times)
        shapes: defaultdict[str, dict[str, Failure]] = defaultdict(dict)
        for (action, reason), one in self._failures.items():
            known, shape = shapes[action], _NUMBERS.sub("0", reason)
            other = known.get(shape) or Failure(reason, 0, one.first, one.last)
            latest = reason if one.last >= other.last else other.reason
            first, last = min(one.first, other.first), max(one.last, other.last)
            known[shape] = Failure(latest, other.count + one.count, first, last)
        found = []
        for name, count in calls.items():
            reasons = sorted(shapes[name].values(), key=lambda one: -one.count)
            found.append(ActionRecord(name, count, sum(one.count for one in reasons), tuple(reasons)))
        return sorted(found, key=lambda one: (-one.failed, -one.calls))

    def _read(self, run: Ticks) -> None:
        era = self._eras.pop(run.plan, None) or Era(self._recording.script(run.plan))
        self._eras[run.plan] = era
        cut_off = len(run.logs) - 1 if run.raised else -1
        for place, (ms, log) in enumerate(zip(run.times_ms, run.logs, strict=True)):
            path, values = era.read(log, place == cut_off)
            seconds = ms / 1000
            path.times.append(seconds)
            path.agents.append(run.agent)
            path.values.append(values)
            _widen(path, seconds)
            if path.last_action and not values[-1]:
                tally = self._failures[path.last_action, run.reasons.get(place, "")]
                tally.count += 1
                _widen(tally, seconds)


def _widen(span: Path | _Tally, seconds: float) -> None:
    if seconds < span.first:
        span.first = seconds
    if seconds > span.last:
        span.last = seconds
