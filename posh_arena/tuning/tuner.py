"""Runs a task in three stages, each on seeds of its own: the search, a final among its best, and a test."""

import math
from collections.abc import Sequence
from statistics import median

from posh.world import SetupError
from posh_arena.tournament.execution import validate_maps
from posh_arena.tournament.report.tables import counted, number, percent
from posh_arena.tournament.schedule import MAX_MATCHES
from posh_arena.tuning.evaluation import Evaluator, MatchRange
from posh_arena.tuning.fitness import CandidateFitness, MatchFitness, candidate_fitness
from posh_arena.tuning.journal import TuningJournal
from posh_arena.tuning.result import TuningListener, TuningResult, tuning_result
from posh_arena.tuning.search import CmaSearch
from posh_arena.tuning.space import Point, Values
from posh_arena.tuning.task import TuningTask
from posh_arena.workers.pool import Pool

_LATEST, _HIGHEST = 2, 2  # of the generations' winners, those that reach the final
_FINALISTS = 2 + _LATEST + _HIGHEST  # with the plan as it was, and the centre of the search
_FINAL_LENGTH = 4  # in generations' matches
_FAULTS_TOLD = 5


class Tuner:
    def __init__(
        self, task: TuningTask, pool: Pool, journal: TuningJournal, listener: TuningListener
    ) -> None:
        self._task, self._journal, self._listener = task, journal, listener
        self._trials = Evaluator(task, pool, journal, self._note)
        self._matches, self._opponents = task.schedule.matches, len(task.schedule.pairings)
        self._faults = 0
        rounds = 1 + task.generations * task.population + _FINALISTS * _FINAL_LENGTH
        self._done, self._total = 0, (rounds * self._matches + 2 * task.test_matches) * self._opponents

    def run(self) -> TuningResult:
        task, say = self._task, self._listener.say
        if self._journal.resumed:
            say(f"Resuming, with the {self._journal.resumed:,} matches in {self._journal.file}.")
        validate_maps(task.schedule, say)
        best = self._final(self._search())
        if self._faults:
            faults = counted(self._faults, "match", "matches")
            say(f"{faults} ended in a fault. Candidates that fault rank last.")
        say("Testing on seeds that the search never saw.")
        # These are the seeds of `posh compare` and `posh tournament`, which therefore stay fair tests too.
        test = MatchRange(task.schedule.seed, 0, task.test_matches)
        return tuning_result(task, best, *self._trials.play([task.space.original, best], test))

    def _search(self) -> list[Values]:
        """The finalists."""
        task, space = self._task, self._task.space
        search = CmaSearch(space.start, space.steps, task.population, task.spread, task.schedule.seed)
        winners: list[tuple[CandidateFitness, Point]] = []
        for generation in range(task.generations):
            # New seeds for each generation, so that luck on a few cannot be bred for.
            round = MatchRange(
                task.schedule.seed + 2 * MAX_MATCHES, generation * self._matches, self._matches
            )
            points = search.ask()
            merits = self._merits(points, round) if generation else self._first_merits(points, round)
            search.tell(merits)
            winner = _best(merits, points)
            best = self._shown(winner[0].worth)
            news = f"best {best}, median {self._shown(median(merit.worth for merit in merits))}"
            if self._is_plateau(merits):
                scouts = search.scouts()
                self._total += len(scouts) * self._matches * self._opponents
                scout = _best(self._merits(scouts, round), scouts)
                news = f"all alike at {best}, and no scout did better"
                if scout[0][:2] > winner[0][:2]:
                    news = f"all alike at {best}, so moving to a scout at {self._shown(scout[0].worth)}"
                    winner = scout
                    search.restart(scout[1])
            winners.append(winner)
            self._listener.say(f"Generation {generation + 1} of {task.generations}: {news}.")
        highest = sorted(winners[:-_LATEST], reverse=True)[:_HIGHEST]
        return [
            space.values(one)
            for one in (search.centre, *(point for _, point in winners[-_LATEST:] + highest))
        ]

    def _merits(self, points: Sequence[Point], round: MatchRange) -> list[CandidateFitness]:
        return [*map(candidate_fitness, self._trials.play([*map(self._task.space.values, points)], round))]

    def _first_merits(self, points: Sequence[Point], round: MatchRange) -> list[CandidateFitness]:
        """The plan as it is plays too, since a mistake that spoils every match had better show now."""
        space = self._task.space
        own, *others = played = self._trials.play([space.original, *map(space.values, points)], round)
        if all(mark.fault for marks in played for mark in marks):
            self._journal.discard()
            raise SetupError(
                f"every match so far ended in a fault, so there is nothing to go by: {own[0].fault}"
            )
        self._listener.say(f"The plan as it is: {self._shown(candidate_fitness(own).worth)}.")
        return [*map(candidate_fitness, others)]

    def _is_plateau(self, merits: list[CandidateFitness]) -> bool:
        """Whether no candidate is better than another, though one could be. Faults are no slope."""
        best = max(merits)
        level = all(merit.worth == best.worth for merit in merits if merit.soundness == best.soundness)
        shared = sum(merit.soundness == best.soundness for merit in merits) > 1
        return level and shared and not (self._task.measure == "win_rate" and best[:2] == (0, 1))

    def _final(self, finalists: list[Values]) -> Values:
        """The plan stays as it is unless it is beaten: a better margin alone is no reason to change it."""
        original, length = self._task.space.original, _FINAL_LENGTH * self._matches
        self._listener.say("Choosing among the best, on new seeds.")
        self._total -= (_FINALISTS - 1 - len(finalists)) * length * self._opponents
        played = self._trials.play(
            [original, *finalists], MatchRange(self._task.schedule.seed + MAX_MATCHES, 0, length)
        )
        own, *merits = map(candidate_fitness, played)
        merit, best = _best(merits, finalists)
        return best if merit[:2] > own[:2] else original

    def _note(self, mark: MatchFitness, candidates: int) -> None:
        self._done += candidates
        self._listener.progress(self._done, self._total)
        self._faults += bool(mark.fault)
        if mark.fault and self._faults <= _FAULTS_TOLD:
            self._listener.fault(mark.fault, mark.trace)

    def _shown(self, worth: float) -> str:
        if worth == -math.inf:
            return "a fault"
        return percent(worth) if self._task.measure == "win_rate" else number(worth)


def _best(
    merits: Sequence[CandidateFitness], candidates: Sequence[tuple[float, ...]]
) -> tuple[CandidateFitness, tuple[float, ...]]:
    """Of equals, the first."""
    return max(zip(merits, candidates, strict=True), key=lambda pair: pair[0])
