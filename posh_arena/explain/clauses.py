"""`ClauseFinder`: how an element's trigger fared over a whole match, and what it never got past."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from posh_arena.explain.guards import Branch, Clause
from posh_arena.explain.index import PlanTicks, TickIndex
from posh_arena.explain.paths import TickPath
from posh_arena.explain.results import Cause, ClauseRecord, ClauseValue, MissedReading, TimedReading
from posh_arena.recording.values import Described

_WHEN = attrgetter("seconds")
_HUGE = 2**1000
_SIGNS = {">": -1, ">=": -1, "<": 1, "<=": 1}


class _Sample(NamedTuple):
    """A reading, with that of any sense on its right."""

    seconds: float
    value: Any
    agent: int
    other: Any = None


class ClauseFinder:
    """Answers for the clauses of an index's elements. If `names_units()`, a reading says whose it was."""

    def __init__(self, index: TickIndex, names_units: Callable[[], bool]) -> None:
        self._index, self._names_units = index, names_units
        self._firsts: dict[tuple[PlanTicks, str], dict[TickPath, list[_Sample]]] = {}
        self._version = -1

    def records(self, element: str) -> tuple[ClauseRecord, ...]:
        """Return the records of the latest plan's clauses, in order, and then of earlier plans' others."""
        versions: defaultdict[str, dict[PlanTicks, Clause]] = defaultdict(dict)
        for ticks in reversed(self._index.by_plan()):
            if member := ticks.outline.members.get(element):
                for clause in member.trigger.clauses:
                    versions[clause.text].setdefault(ticks, clause)
        return tuple(self._clause_record(element, found) for found in versions.values())

    def missed(self, obstacle: ClauseRecord) -> MissedReading | None:
        """Return the first passing value that another element read while this one was outranked."""
        return min(self._missed_readings(obstacle), key=_WHEN, default=None)

    def _clause_record(self, element: str, versions: dict[PlanTicks, Clause]) -> ClauseRecord:
        latest = next(iter(versions.values()))
        branches = tuple(
            self._branch_record(element, {ticks: clause.branches[at] for ticks, clause in versions.items()})
            for at in range(len(latest.branches))
        )
        if len(branches) == 1:
            return branches[0]
        paths = [path for ticks, clause in versions.items() for path, _ in ticks.branches[clause.branches[0]]]
        failed = sum(
            len(path.times) for path in paths if path.causes[element] == Cause("blocked", latest.text)
        )
        return ClauseRecord(
            element, latest.value, branches[0].read, branches[0].read - failed, None, None, branches
        )

    def _branch_record(self, element: str, versions: dict[PlanTicks, Branch]) -> ClauseRecord:
        read = held = 0
        firsts, lasts = list[_Sample](), list[_Sample]()  # of the failed readings
        for ticks, branch in versions.items():
            for path, place in ticks.branches[branch]:
                read += len(path.times)
                if path.reads[place].passed is not False:
                    held += len(path.times)
                    continue
                other = path.reads[place].other
                firsts += (_sample(path, tick, place, other) for tick in path.distinct_ticks())
                lasts.append(_sample(path, path.last_tick, place, other))
        value = next(iter(versions.values())).value
        closest, last = (
            one and TimedReading(one.seconds, one.value, self._unit(one), one.other)
            for one in (
                _closest(value, sorted(firsts, key=_WHEN)),
                max(reversed(lasts), key=_WHEN, default=None),
            )
        )
        return ClauseRecord(element, value, read, held, closest, last)

    def _missed_readings(self, obstacle: ClauseRecord) -> Iterator[MissedReading]:
        if obstacle.branches or obstacle.clause.other:  # no one reading would have passed it
            return
        for ticks in self._index.by_plan():
            member = ticks.outline.members.get(obstacle.element)
            branches = member.trigger.branches.values() if member else ()
            if not (branch := next((one for one in branches if one.value == obstacle.clause), None)):
                continue
            for path, samples in self._first_readings(ticks, obstacle.clause.sense).items():
                if (cause := path.causes[obstacle.element]).status != "outranked":
                    continue
                if first := next((one for one in samples if branch.passes(one.value)), None):
                    yield MissedReading(first.seconds, first.value, cause.by, self._unit(first))

    def _first_readings(self, ticks: PlanTicks, sense: str) -> dict[TickPath, list[_Sample]]:
        """Return the first reading of each of a sense's values on each path, which many elements share."""
        if self._version != self._index.version:
            self._firsts, self._version = {}, self._index.version
        if (ticks, sense) not in self._firsts:
            firsts: defaultdict[TickPath, dict[Any, _Sample]] = defaultdict(dict)
            for path, place in ticks.senses.get(sense, ()):
                known = firsts[path]
                for sample in (_sample(path, tick, place) for tick in path.distinct_ticks()):
                    if sample.value not in known or sample.seconds < known[sample.value].seconds:
                        known[sample.value] = sample
            self._firsts[ticks, sense] = {
                path: sorted(
                    (one for one in known.values() if not isinstance(one.value, Described)),
                    key=_WHEN,
                )
                for path, known in firsts.items()
            }
        return self._firsts[ticks, sense]

    def _unit(self, sample: _Sample) -> int | None:
        return sample.agent if self._names_units() else None


def _sample(path: TickPath, tick: int, place: int, other: int | None = None) -> _Sample:
    values = path.values[tick]
    return _Sample(
        path.times[tick], values[place], path.agents[tick], None if other is None else values[other]
    )


def _closest(clause: ClauseValue, failed: list[_Sample]) -> _Sample | None:
    """Return the failed number that came nearest to passing. There is none for a test of being unequal."""
    needs: Any = clause.needs
    if clause.predicate in (None, "==" if clause.negated else "!=") or not (
        clause.other or _is_number(needs)
    ):
        return None
    sign = _SIGNS.get(clause.predicate or "", 0) * (-1 if clause.negated else 1)

    def distance(one: _Sample) -> Any:
        if clause.other:
            return abs(one.value - one.other)
        # Against a large enough threshold, all differences round to the same.
        return sign * one.value if sign else abs(one.value - needs)

    numbers = (one for one in failed if _is_number(one.value) and (not clause.other or _is_number(one.other)))
    return min(numbers, key=distance, default=None)


def _is_number(value: object) -> bool:
    if isinstance(value, float):
        return not math.isnan(value)
    return type(value) is int and abs(value) < _HUGE
