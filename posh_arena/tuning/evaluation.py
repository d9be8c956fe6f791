"""Plays candidates on a pool, each on the same seeds and sides, and no match twice."""

from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from posh_arena.match.sharing import Sharing
from posh_arena.tournament.rows import row_of
from posh_arena.tournament.schedule import Schedule
from posh_arena.tournament.storage.database import ENGINE
from posh_arena.tuning.fitness import MatchFitness
from posh_arena.tuning.journal import TuningJournal
from posh_arena.tuning.space import Values
from posh_arena.tuning.task import TuningTask
from posh_arena.workers.base import Pool


class MatchRange(NamedTuple):
    """A run of matches in the tournament that starts at `seed`: `length` an opponent, after `skipped`."""

    seed: int
    skipped: int
    length: int


class Evaluator:
    """Finds candidates' fitness in matches, from the journal or else by playing them.

    `on_match` is told of each match, and for how many equal candidates it counts.
    """

    def __init__(
        self,
        task: TuningTask,
        pool: Pool,
        journal: TuningJournal,
        on_match: Callable[[MatchFitness, int], None],
    ) -> None:
        self._task, self._pool, self._journal, self._on_match = task, pool, journal, on_match
        self._sharing = Sharing(task.schedule)

    def evaluate(self, candidates: Sequence[Values], matches: MatchRange) -> list[list[MatchFitness]]:
        """Return each candidate's fitness in each match, in the order of the matches' numbers.

        With a journal of format 1, the first call plays them all. It raises SetupError if any has changed.
        """
        is_trial, unsaved = self._journal.is_format_1, []
        opponents = len(self._task.schedule.pairings)
        numbers = range(matches.skipped * opponents + 1, (matches.skipped + matches.length) * opponents + 1)
        fitnesses: dict[tuple[Values, int], MatchFitness] = {}
        due: list[tuple[Values, int, Schedule, str]] = []
        for values in dict.fromkeys(candidates):
            schedule = self._schedule(values, matches)
            digest = sha256(ascii(schedule.contenders[0].text).encode()).hexdigest()[:24]
            for number in numbers:
                key = f"{digest} {matches.seed} {number}"
                if not is_trial and (fitness := self._journal.get(key)):
                    fitnesses[values, number] = fitness
                    self._on_match(fitness, candidates.count(values))
                else:
                    due.append((values, number, schedule, key))
        with closing(self._pool.play(schedule.match(number) for _, number, schedule, _ in due)) as results:
            for index, result in results:
                values, number, schedule, key = due[index]
                fitness = self._task.fitness.evaluate(row_of(schedule, number, result), result)
                stored = replace(
                    fitness, fault=self._sharing.text(fitness.fault), trace=self._sharing.text(fitness.trace)
                )
                if is_trial:
                    unsaved.append((key, stored))
                else:
                    self._journal.add(key, stored)
                fitnesses[values, number] = fitness
                self._on_match(fitness, candidates.count(values))
        if is_trial:
            self._upgrade_journal(unsaved)
        return [[fitnesses[values, number] for number in numbers] for values in candidates]

    def _upgrade_journal(self, played: list[tuple[str, MatchFitness]]) -> None:
        for key, fitness in played:
            if (before := self._journal.get(key)) and not before.fault and before != fitness:
                raise self._journal.refusal([f"{ENGINE}, since a match goes differently"])
        self._journal.upgrade()
        for key, fitness in played:
            self._journal.add(key, fitness)

    def _schedule(self, values: Values, matches: MatchRange) -> Schedule:
        ours, *theirs = self._task.schedule.contenders
        contenders = replace(ours, text=self._task.space.text(values)), *theirs
        total = matches.skipped + matches.length
        return replace(self._task.schedule, contenders=contenders, seed=matches.seed, matches=total)
