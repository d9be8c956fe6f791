"""`Tuner`: runs a tuning task, from the search to the test of its result."""

import math
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from posh.world import SetupError
from posh_arena.tournament.config import MAX_MATCHES
from posh_arena.tournament.loading import validate_maps
from posh_arena.tournament.report.tables import counted, number, percent
from posh_arena.tuning.evaluation import Evaluator, MatchRange
from posh_arena.tuning.fitness import CandidateFitness, MatchFitness, candidate_fitnesses
from posh_arena.tuning.journal import TuningJournal
from posh_arena.tuning.result import TuningResult, tuning_result
from posh_arena.tuning.search import CmaSearch
from posh_arena.tuning.space import Point, Values
from posh_arena.tuning.task import FINAL_LENGTH, FINALISTS, HIGHEST, LATEST, TuningTask, planned_matches
from posh_arena.workers.base import Pool

_MAX_FAULTS_SHOWN = 5


class TuningListener(NamedTuple):
    """The callbacks by which a `Tuner` reports its progress."""

    notify: Callable[[str], None]
    progress: Callable[[int, int], None]  # the matches done, and their total, which grows on a plateau
    fault: Callable[[str, str], None]  # the message and the trace, of the first few


class Tuner:
    """Runs a task in three stages, each on its own seeds: the search, a final among its best, and a test."""

    def __init__(
        self, task: TuningTask, pool: Pool, journal: TuningJournal, listener: TuningListener
    ) -> None:
        self._task, self._pool, self._journal, self._listener = task, pool, journal, listener
        self._evaluator = Evaluator(task, pool, journal, self._on_match)
        self._matches, self._opponents = task.schedule.matches, len(task.schedule.pairings)
        self._faults = 0
        planned = planned_matches(task.generations, task.population, self._matches, task.test_matches)
        self._done, self._total = 0, planned * self._opponents

    def run(self) -> TuningResult:
        """Return the result. Raises SetupError if every match of the first generation ends in a fault."""
        task, notify = self._task, self._listener.notify
        if self._journal.resumed:
            notify(f"Resuming, with the {self._journal.resumed:,} matches in {self._journal.file}.")
        validate_maps(task.schedule, self._pool)
        best = self._final(self._search())
        if self._faults:
            faults = counted(self._faults, "match", "matches")
            notify(f"{faults} ended in a fault. Candidates that fault rank last.")
        notify("Testing on seeds that the search never saw.")
        # These are the seeds of `posh compare` and `posh tournament`, which therefore stay fair tests too.
        test = MatchRange(task.schedule.seed, 0, task.test_matches)
        return tuning_result(task, best, *self._evaluator.evaluate([task.space.original, best], test))

    def _search(self) -> list[Values]:
        """Run every generation, and return the finalists."""
        task, space = self._task, self._task.space
        search = CmaSearch(space.start, space.steps, task.population, task.spread, task.schedule.seed)
        winners: list[tuple[CandidateFitness, Point]] = []
        for generation in range(task.generations):
            # New seeds for each generation, so that luck on a few cannot be selected for.
            matches = MatchRange(
                task.schedule.seed + 2 * MAX_MATCHES, generation * self._matches, self._matches
            )
            points = search.ask()
            fitnesses = (
                self._evaluate(points, matches) if generation else self._evaluate_first(points, matches)
            )
            search.tell(fitnesses)
            winner = _best(fitnesses, points)
            best = self._format(winner[0].value)
            summary = f"best {best}, median {self._format(median(fitness.value for fitness in fitnesses))}"
            if self._is_plateau(fitnesses):
                samples = search.random_samples()
                self._total += len(samples) * self._matches * self._opponents
                sample = _best(self._evaluate(samples, matches), samples)
                summary = f"all equal at {best}, and no random sample did better"
                if sample[0][:2] > winner[0][:2]:
                    better = self._format(sample[0].value)
                    summary = f"all equal at {best}, so moving to a random sample at {better}"
                    winner = sample
                    search.restart(sample[1])
            winners.append(winner)
            self._listener.notify(f"Generation {generation + 1} of {task.generations}: {summary}.")
        highest = sorted(winners[:-LATEST], reverse=True)[:HIGHEST]
        return [
            space.values(one) for one in (search.centre, *(point for _, point in winners[-LATEST:] + highest))
        ]

    def _evaluate(self, points: Sequence[Point], matches: MatchRange) -> list[CandidateFitness]:
        played = self._evaluator.evaluate([*map(self._task.space.values, points)], matches)
        return self._fitnesses(played)

    def _evaluate_first(self, points: Sequence[Point], matches: MatchRange) -> list[CandidateFitness]:
        """Evaluate the first generation and the untuned plan. Stop now if every match faults."""
        space = self._task.space
        played = self._evaluator.evaluate([space.original, *map(space.values, points)], matches)
        if all(match.fault for candidate in played for match in candidate):
            self._journal.discard()
            raise SetupError(
                f"every match so far ended in a fault, so there is nothing to go by: {played[0][0].fault}"
            )
        own, *others = self._fitnesses(played)
        self._listener.notify(f"The plan as it is: {self._format(own.value)}.")
        return others

    def _fitnesses(self, played: list[list[MatchFitness]]) -> list[CandidateFitness]:
        return candidate_fitnesses(played, of_rates=self._task.measure == "win_rate")

    def _is_plateau(self, fitnesses: list[CandidateFitness]) -> bool:
        """Return whether no candidate is better than another, apart from faults, though one could be."""
        best = max(fitnesses)
        reliable = [one for one in fitnesses if one.reliability == best.reliability]
        level = len(reliable) > 1 and all(one.value == best.value for one in reliable)
        return level and not (self._task.measure == "win_rate" and best[:2] == (0, 1))

    def _final(self, finalists: list[Values]) -> Values:
        """Return the best finalist if it beats the untuned plan. A better margin alone is not enough."""
        original, length = self._task.space.original, FINAL_LENGTH * self._matches
        self._listener.notify("Choosing among the best, on new seeds.")
        self._total -= (FINALISTS - 1 - len(finalists)) * length * self._opponents
        played = self._evaluator.evaluate(
            [original, *finalists], MatchRange(self._task.schedule.seed + MAX_MATCHES, 0, length)
        )
        own, *fitnesses = self._fitnesses(played)
        fitness, best = _best(fitnesses, finalists)
        return best if fitness[:2] > own[:2] else original

    def _on_match(self, match: MatchFitness, candidates: int) -> None:
        self._done += candidates
        self._listener.progress(self._done, self._total)
        self._faults += bool(match.fault)
        if match.fault and self._faults <= _MAX_FAULTS_SHOWN:
            self._listener.fault(match.fault, match.trace)

    def _format(self, value: float) -> str:
        if value == -math.inf:
            return "a fault"
        return percent(value) if self._task.measure == "win_rate" else number(value)


def _best(
    fitnesses: Sequence[CandidateFitness], candidates: Sequence[tuple[float, ...]]
) -> tuple[CandidateFitness, tuple[float, ...]]:
    """Return the highest fitness and its candidate: the first, if several are equal."""
    return max(zip(fitnesses, candidates, strict=True), key=lambda pair: pair[0])
