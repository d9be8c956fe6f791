"""`TuningTask`: all that a search's result depends on, checked before anything is played."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from posh import Plan
from posh.diagnostics import Diagnostic
from posh.world import SetupError
from posh_arena.libraries import PathLike, load_libraries
from posh_arena.match.build import WarningHandler, resolve_plan
from posh_arena.match.model import world_of
from posh_arena.tournament.config import MAX_MATCHES, TournamentConfig
from posh_arena.tournament.loading import for_worker
from posh_arena.tournament.schedule import DEFAULT_MATCHES, Schedule, build_schedule
from posh_arena.tournament.storage.database import Fingerprint
from posh_arena.tournament.storage.fingerprint import digests_of, fingerprint
from posh_arena.tuning.fitness import FitnessCallable, FitnessFunction, load_fitness
from posh_arena.tuning.selection import Bounds, select_tunables
from posh_arena.tuning.space import SearchSpace
from posh_arena.tuning.tunables import Tunable, find_tunables
from posh_arena.workers.base import Pool
from posh_arena.workers.code_digests import imports_digest

TuningMeasure = Literal["win_rate", "score", "fitness"]
_DEFAULT_GENERATIONS = 20
DEFAULT_CANDIDATE_MATCHES = 4
_MIN_DEFAULT_POPULATION = 8
LATEST, HIGHEST = 2, 2  # of the generations' winners, those that reach the final
FINALISTS = 2 + LATEST + HIGHEST  # with the plan as it was, and the centre of the search
FINAL_LENGTH = 4  # in generations' matches


class SearchOptions(TypedDict, total=False):
    """The keyword options that shape a search. None is the same as leaving one out."""

    only: str | Iterable[str]
    bounds: Bounds | None
    fitness: FitnessCallable | PathLike | None
    generations: int | None
    population: int | None
    spread: float | None
    test_matches: int | None


@dataclass(frozen=True)
class TuningTask:
    """A search to be run: its matches, its space, its fitness function and its sizes.

    `schedule` is of the untuned plan, and its `matches` are what each candidate plays against an opponent.
    """

    schedule: Schedule
    space: SearchSpace
    fitness: FitnessFunction
    generations: int
    population: int
    spread: float
    test_matches: int

    @property
    def measure(self) -> TuningMeasure:
        """What the search maximises."""
        return "fitness" if self.fitness.function else "score" if self.schedule.solo else "win_rate"

    def fingerprint(self, pool: Pool) -> Fingerprint:
        """Return what must stay the same to resume. More generations or a longer test may be asked for."""
        parts: dict[str, object] = {
            "what is tuned, or its bounds": [(one.name, one.low, one.high) for one in self.space.tunables],
            "the fitness function": self.fitness.identity,
            "a module that the fitness function imports": imports_digest(filter(None, [self.fitness.code])),
            "the population": self.population,
            "the spread": self.spread,
            "the number of matches": self.schedule.matches,
        }
        return pool.call(fingerprint, self.schedule) | digests_of(parts)


def build_task(
    config: TournamentConfig, options: SearchOptions, pool: Pool, report: WarningHandler
) -> TuningTask:
    """Return the task of tuning `config`'s one plan, and pass the warnings about the plans to `report`.

    Raises SetupError or PlanError.
    """
    plan, schedule, tunables, warnings = pool.call(_load, for_worker(config))
    report(warnings)
    space = SearchSpace(plan, _selected(tunables, options))
    if not (size := len(space.start)):
        advice = f"; name one to tune it, such as --only {tunables[0].name}" if tunables else ""
        raise SetupError(f"'{plan.file}' has no number to tune{advice}")
    generations = _validated_count(
        options.get("generations"), "generations", _DEFAULT_GENERATIONS, 1, 100_000
    )
    default = default_population(size)
    population = _validated_count(options.get("population"), "candidates in a generation", default, 4, 10_000)
    test_matches = _validated_count(
        options.get("test_matches"), "test matches", DEFAULT_MATCHES, 1, MAX_MATCHES
    )
    # The more numbers move at once, the less each may, or every candidate plays badly.
    spread = 0.3 / size**0.25 if (given := options.get("spread")) is None else given
    if not 0 < spread <= 0.5:
        raise SetupError("the spread must be above 0 and at most 0.5")
    fitness = load_fitness(options.get("fitness"))
    return TuningTask(schedule, space, fitness, generations, population, spread, test_matches)


def default_population(size: int) -> int:
    """Return how many candidates a generation has by default, in a search of `size` numbers."""
    return max(_MIN_DEFAULT_POPULATION, 4 + int(3 * math.log(size)))


def planned_matches(generations: int, population: int, matches: int, test_matches: int) -> int:
    """Return how many matches a search plays against each opponent, unless it meets a plateau."""
    return (1 + generations * population + FINALISTS * FINAL_LENGTH) * matches + 2 * test_matches


def list_tunables(config: TournamentConfig, options: SearchOptions) -> tuple[list[Tunable], list[Tunable]]:
    """Return what would be tuned, and what else could be. Raises SetupError or PlanError."""
    _, _, tunables, _ = _load(config)
    selected = _selected(tunables, options)
    names = {one.name for one in selected}
    return selected, [one for one in tunables if one.name not in names]


def _load(config: TournamentConfig) -> tuple[Plan, Schedule, list[Tunable], list[Diagnostic]]:
    warnings: list[Diagnostic] = []
    plan = resolve_plan(config.plans[0].plan)
    matches = _validated_count(config.matches, "matches", DEFAULT_CANDIDATE_MATCHES, 1, 10_000)
    contender = replace(config.plans[0], plan=plan)
    schedule = build_schedule(replace(config, plans=(contender,), matches=matches), warnings.extend)
    loaded = load_libraries(world_of(schedule.match(1)), schedule.contenders[0].libraries, schedule.rules)
    return plan, schedule, find_tunables(plan, loaded.catalogue), warnings


def _selected(tunables: list[Tunable], options: SearchOptions) -> list[Tunable]:
    only = options.get("only") or ()
    return select_tunables(tunables, [only] if isinstance(only, str) else only, options.get("bounds") or {})


def _validated_count(given: int | None, what: str, default: int, minimum: int, maximum: int) -> int:
    if given is not None and not (isinstance(given, int) and minimum <= given <= maximum):
        raise SetupError(f"the number of {what} must be from {minimum} to {maximum:,}")
    return default if given is None else given
