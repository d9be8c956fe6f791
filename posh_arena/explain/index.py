"""An index of a recording's ticks, grouped by the path that each took through its plan."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from posh.plan.model import Condition, Name
from posh.plan.notation import spell
from posh_arena.explain.guards import Branch
from posh_arena.explain.history import AgentHistory
from posh_arena.explain.outline import outline_of
from posh_arena.explain.paths import ACTING, Happened, Shape, TickPath, last_truth, shape_of
from posh_arena.explain.results import Result
from posh_arena.recording import Recording
from posh_arena.recording.decisions import LogDecoder
from posh_arena.recording.format import Ticks

_MAX_CACHED_LOGS = 4096

Places = list[tuple[TickPath, int]]  # paths, each with a place in it


class PlanTicks:
    """The ticks that ran under one plan, by their paths.

    `branches`, `senses` and `actions` have the places at which each was read or called. The last two have a
    key for every call that the plan can make, such as `count(drone)`.
    """

    def __init__(self, decoder: LogDecoder) -> None:
        self.decoder, self.outline = decoder, outline_of(decoder.plan)
        self.paths: dict[Hashable, TickPath] = {}
        self.branches: defaultdict[Branch, Places] = defaultdict(list)
        self.senses: dict[str, Places] = {}
        self.actions: dict[str, Places] = {}
        self._places: list[Places | None] = []  # by site
        for kind, node in decoder.sites:
            if kind in ("sensed", "compared") and isinstance(node, Condition | Name):
                sense = node.senses[-1 if kind == "compared" else 0] if isinstance(node, Condition) else node
                self._places.append(self.senses.setdefault(spell(sense), []))
            elif kind in ACTING and isinstance(node, Name):
                self._places.append(self.actions.setdefault(spell(node), []))
            else:
                self._places.append(None)
        self._shapes: dict[tuple[tuple[int, ...], bool], tuple[Happened, Shape]] = {}
        self._cache: dict[Hashable, tuple[TickPath, list[Any]]] = {}

    def read(self, log: Any, done: frozenset[str], raised: bool) -> tuple[TickPath, list[Any]]:
        """Return a tick's path and values. Most ticks are just like a recent one, and share its values."""
        key = bytes(log), done, raised
        if (known := self._cache.get(key)) is None:
            if len(self._cache) >= _MAX_CACHED_LOGS:
                self._cache.clear()
            sites, values = self.decoder.read(log)
            known = self._cache[key] = self._path(sites, values, done, raised), values
        return known

    def _path(
        self, sites: tuple[int, ...], values: list[Any], done: frozenset[str], raised: bool
    ) -> TickPath:
        if (known := self._shapes.get((sites, raised))) is None:
            happened: Happened = [self.decoder.sites[site] for site in sites]
            known = self._shapes[sites, raised] = happened, shape_of(happened, raised=raised)
        happened, (entries, last) = known
        truth = None if last is None else last_truth(happened, values, last)
        key = sites, raised, done, truth, *[values[place] for place in entries]
        if (path := self.paths.get(key)) is None:
            entered = {place: values[place] for place in entries}
            path = self.paths[key] = TickPath(self.outline, happened, entered, truth, done, raised)
            for place, read in path.reads.items():
                self.branches[read.branch].append((path, place))
            for place, site in enumerate(sites):
                if (places := self._places[site]) is not None:
                    places.append((path, place))
        return path


class Setback(NamedTuple):
    """A way in which a drive's firing did not succeed: it failed, went on running, or was halted.

    `subject` is the action, if `is_action`, and otherwise a pattern's test or a competence. `reason` is why
    it failed, what it waited for, or the cause of the halt.
    """

    result: Result
    drive: str
    subject: str
    is_action: bool
    reason: str


@dataclass(slots=True)
class Tally:
    """How often something happened, and the first and last times."""

    count: int = 0
    first: float = inf
    last: float = -inf


class TickIndex:
    """The ticks of one agent, or with None of all a player's. It reads them when asked, and only once."""

    def __init__(self, recording: Recording, player: int, agent: int | None) -> None:
        self._recording, self._player, self._agent = recording, player, agent
        self._by_plan: dict[int, PlanTicks] = {}
        self._histories: defaultdict[int, AgentHistory] = defaultdict(AgentHistory)
        self._setbacks: defaultdict[tuple[Result, str, str, bool, str], Tally] = defaultdict(Tally)
        self._batches_read = 0

    @property
    def version(self) -> int:
        """A number that changes whenever the recording gains ticks, by which to cache an answer."""
        self._catch_up()
        return self._batches_read

    def by_plan(self) -> list[PlanTicks]:
        """Return the ticks of each plan, with the plan that ran last at the end."""
        self._catch_up()
        return list(self._by_plan.values())

    def paths(self) -> Iterator[TickPath]:
        """Iterate over the paths of all the plans."""
        return (path for ticks in self.by_plan() for path in ticks.paths.values())

    def histories(self) -> defaultdict[int, AgentHistory]:
        """Return each agent's history, by its number."""
        self._catch_up()
        return self._histories

    def setbacks(self) -> dict[Setback, Tally]:
        """Return how often each setback came."""
        self._catch_up()
        return {Setback(*key): tally for key, tally in self._setbacks.items()}

    def _catch_up(self) -> None:
        recording, player, agent = self._recording, self._player, self._agent
        batches: Sequence[Ticks] = (
            recording.batches_of(player) if agent is None else recording.ticks_of(player, agent).batches
        )
        if self._batches_read < len(batches):
            with recording.reading():
                for batch in batches[self._batches_read :]:
                    self._read(batch)
                    self._batches_read += 1

    def _read(self, batch: Ticks) -> None:
        ticks = self._by_plan.pop(batch.plan, None) or PlanTicks(self._recording.decoder(batch.plan))
        self._by_plan[batch.plan] = ticks
        history = self._histories[batch.agent]
        history.change_plan(ticks.outline)
        cut_off = len(batch.logs) - 1 if batch.raised else -1
        for place, (ms, log) in enumerate(zip(batch.times_ms, batch.logs, strict=True)):
            path, values = ticks.read(log, history.done, place == cut_off)
            seconds = ms / 1000
            history.add(path, values, seconds)
            path.add(seconds, batch.agent, values)
            for halt in path.halts:
                self._count(
                    seconds, "halted", values[halt].drive, values[halt].action, True, values[halt].cause
                )
            if (result := path.result) in ("failed", "running") and result:
                acted = path.action is not None
                reason = (
                    str(values[path.action or 0]) if result == "running" else batch.reasons.get(place, "")
                )
                self._count(seconds, result, path.fired[0].name, path.subject, acted, reason)

    def _count(self, seconds: float, *setback: Any) -> None:
        tally = self._setbacks[setback]
        tally.count += 1
        tally.first, tally.last = min(tally.first, seconds), max(tally.last, seconds)


def count_ticks(paths: Sequence[TickPath]) -> int:
    """Return the number of ticks that took these paths."""
    return sum(len(path.times) for path in paths)


def span_of(paths: Sequence[TickPath]) -> tuple[float, float]:
    """Return the times of the first and the last tick that took these paths."""
    return min(path.first for path in paths), max(path.last for path in paths)
