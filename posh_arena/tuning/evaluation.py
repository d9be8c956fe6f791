"""Plays candidates on a pool, each on the same seeds and sides, and none twice."""

from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from posh_arena.tournament.rows import row_of
from posh_arena.tournament.schedule import Schedule
from posh_arena.tuning.fitness import MatchFitness
from posh_arena.tuning.journal import TuningJournal
from posh_arena.tuning.space import Values
from posh_arena.tuning.task import TuningTask
from posh_arena.workers.pool import Pool


class MatchRange(NamedTuple):
    """Some matches of the tournament that starts at `seed`: `matches` for each opponent, after `skipped`."""

    seed: int
    skipped: int
    matches: int


class Evaluator:
    """`on_mark` is told of each match, and for how many candidates it counts."""

    def __init__(
        self,
        task: TuningTask,
        pool: Pool,
        journal: TuningJournal,
        on_mark: Callable[[MatchFitness, int], None],
    ) -> None:
        self._task, self._pool, self._journal, self._on_mark = task, pool, journal, on_mark

    def play(self, candidates: Sequence[Values], round: MatchRange) -> list[list[MatchFitness]]:
        """Each candidate's marks, in the order of the matches' numbers."""
        opponents = len(self._task.schedule.pairings)
        numbers = range(round.skipped * opponents + 1, (round.skipped + round.matches) * opponents + 1)
        marks: dict[tuple[Values, int], MatchFitness] = {}
        due: list[tuple[Values, int, Schedule, str]] = []
        for values in dict.fromkeys(candidates):
            schedule = self._schedule(values, round)
            digest = sha256(ascii(schedule.sides[0].entrant.text).encode()).hexdigest()[:24]
            for number in numbers:
                key = f"{digest} {round.seed} {number}"
                if mark := self._journal.get(key):
                    marks[values, number] = mark
                    self._on_mark(mark, candidates.count(values))
                else:
                    due.append((values, number, schedule, key))
        with closing(self._pool.play(schedule.match(number) for _, number, schedule, _ in due)) as results:
            for index, result in results:
                values, number, schedule, key = due[index]
                mark = self._task.fitness.mark(row_of(schedule, number, result), result)
                self._journal.add(key, mark)
                marks[values, number] = mark
                self._on_mark(mark, candidates.count(values))
        return [[marks[values, number] for number in numbers] for values in candidates]

    def _schedule(self, values: Values, round: MatchRange) -> Schedule:
        ours, *theirs = self._task.schedule.sides
        ours = replace(ours, entrant=replace(ours.entrant, text=self._task.space.text(values)))
        matches = round.skipped + round.matches
        return replace(self._task.schedule, sides=(ours, *theirs), seed=round.seed, matches=matches)
