"""An index of a recording's ticks, grouped by the path that each took through its plan."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from posh.plan.model import Condition, Name
from posh_arena.explain.outline import Cause, Outline
from posh_arena.explain.results import ActionRecord, FailureReason
from posh_arena.explain.tick_trace import clause_of
from posh_arena.recording import Recording
from posh_arena.recording.decisions import LogDecoder
from posh_arena.recording.format import Ticks

_NUMBERS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_MAX_CACHED_LOGS = 4096


@dataclass(slots=True)
class TickPath:
    """All the ticks that took one path through a plan. There are few paths, so each is analysed only once.

    The three lists have an item for each tick. With several agents, they are not in order of time.
    """

    sites: tuple[int, ...]
    causes: dict[str, Cause]
    last_action: str | None  # if one ended the tick, as a failed action does
    first: float = inf
    last: float = -inf
    times: list[float] = field(default_factory=list)
    agents: list[int] = field(default_factory=list)
    values: list[list[Any]] = field(default_factory=list)


class PlanTicks:
    """The ticks that ran under one plan, by their paths."""

    def __init__(self, decoder: LogDecoder) -> None:
        self.decoder, self.outline = decoder, Outline(decoder.plan)
        self.paths: dict[tuple[tuple[int, ...], bool], TickPath] = {}
        self.actions = {
            site: node.text for site, (kind, node) in enumerate(decoder.sites) if kind == "acted"
            if isinstance(node, Name)
        }  # fmt: skip
        self._cache: dict[bytes, tuple[TickPath, list[Any]]] = {}

    def read(self, log: Any, raised: bool) -> tuple[TickPath, list[Any]]:
        """Return a tick's path and values. Most ticks are just like a recent one, and share its values."""
        data = bytes(log)
        if not raised and (known := self._cache.get(data)):
            return known
        sites, values = self.decoder.read(log)
        found = self.paths.get((sites, raised)) or self._add_path(sites, raised), values
        if len(self._cache) >= _MAX_CACHED_LOGS:
            self._cache.clear()
        if not raised:
            self._cache[data] = found
        return found

    def sites_of(self, kind: str, primitive: str) -> set[int]:
        """Return the sites at which a primitive is "sensed" or "acted", as `kind` says."""
        return {site for site, name in self.primitives(kind).items() if name == primitive}

    def primitives(self, kind: str) -> dict[int, str]:
        """Return the primitive's name for each site of this kind."""
        return {
            site: clause_of(node).sense
            for site, (happened, node) in enumerate(self.decoder.sites)
            if happened == kind and isinstance(node, Condition | Name)
        }

    def places(self, wanted: set[int]) -> Iterator[tuple[TickPath, int]]:
        """Yield each path that has one of these sites, with the site's place in it."""
        for path in self.paths.values():
            yield from ((path, place) for place, site in enumerate(path.sites) if site in wanted)

    def _add_path(self, sites: tuple[int, ...], raised: bool) -> TickPath:
        causes = self.outline.causes([self.decoder.sites[site] for site in sites], raised=raised)
        named = {name: causes[member] for member, name in self.outline.names.items()}
        self.paths[sites, raised] = TickPath(sites, named, self.actions.get(sites[-1]) if sites else None)
        return self.paths[sites, raised]


@dataclass(slots=True)
class _FailureCount:
    """How often an action failed for one reason, and the first and last times."""

    count: int = 0
    first: float = inf
    last: float = -inf


class TickIndex:
    """The ticks of one agent, or with None of all a player's. It reads them when asked, and only once."""

    def __init__(self, recording: Recording, player: int, agent: int | None) -> None:
        self._recording, self._player, self._agent = recording, player, agent
        self._by_plan: dict[int, PlanTicks] = {}
        self._batches_read = 0
        self._failures = defaultdict[tuple[str, str], _FailureCount](_FailureCount)  # by action and reason

    def by_plan(self) -> list[PlanTicks]:
        """Return the ticks of each plan, with the plan that ran last at the end."""
        recording, player, agent = self._recording, self._player, self._agent
        batches: Sequence[Ticks] = (
            recording.batches_of(player) if agent is None else recording.ticks_of(player, agent).batches
        )
        with recording.reading():
            for batch in batches[self._batches_read :]:
                self._read(batch)
                self._batches_read += 1
        return list(self._by_plan.values())

    def paths(self) -> Iterator[TickPath]:
        """Iterate over the paths of all the plans."""
        return (path for ticks in self.by_plan() for path in ticks.paths.values())

    def actions(self) -> list[ActionRecord]:
        """Return each action that was called, with those that failed most first."""
        calls: Counter[str] = Counter()
        for ticks in self.by_plan():
            for path, place in ticks.places(set(ticks.actions)):
                calls[ticks.actions[path.sites[place]]] += len(path.times)
        by_pattern: defaultdict[str, dict[str, FailureReason]] = defaultdict(dict)
        for (action, reason), one in self._failures.items():
            known, pattern = by_pattern[action], _NUMBERS.sub("0", reason)
            other = known.get(pattern) or FailureReason(reason, 0, one.first, one.last)
            latest = reason if one.last >= other.last else other.reason
            first, last = min(one.first, other.first), max(one.last, other.last)
            known[pattern] = FailureReason(latest, other.count + one.count, first, last)
        found = []
        for name, count in calls.items():
            reasons = sorted(by_pattern[name].values(), key=lambda one: -one.count)
            found.append(ActionRecord(name, count, sum(one.count for one in reasons), tuple(reasons)))
        return sorted(found, key=lambda one: (-one.failed, -one.calls))

    def _read(self, batch: Ticks) -> None:
        ticks = self._by_plan.pop(batch.plan, None) or PlanTicks(self._recording.decoder(batch.plan))
        self._by_plan[batch.plan] = ticks
        cut_off = len(batch.logs) - 1 if batch.raised else -1
        for place, (ms, log) in enumerate(zip(batch.times_ms, batch.logs, strict=True)):
            path, values = ticks.read(log, place == cut_off)
            seconds = ms / 1000
            path.times.append(seconds)
            path.agents.append(batch.agent)
            path.values.append(values)
            _widen(path, seconds)
            if path.last_action and not values[-1]:
                failures = self._failures[path.last_action, batch.reasons.get(place, "")]
                failures.count += 1
                _widen(failures, seconds)


def _widen(span: TickPath | _FailureCount, seconds: float) -> None:
    if seconds < span.first:
        span.first = seconds
    if seconds > span.last:
        span.last = seconds
