"""A search as a value: all that its result depends on, checked before anything is played."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, TypedDict

from posh import Plan
from posh.diagnostics import Diagnostic
from posh.world import SetupError
from posh_arena.libraries import PathLike, load_libraries
from posh_arena.match.build import read_plan
from posh_arena.match.config import ContenderLike, PlanLike
from posh_arena.tournament.fingerprint import fingerprint
from posh_arena.tournament.schedule import (
    DEFAULT_MATCHES,
    MAX_MATCHES,
    Schedule,
    make_schedule,
    world_of,
)
from posh_arena.tuning.fitness import FitnessCallable, FitnessFunction, load_fitness
from posh_arena.tuning.selection import Bounds, select_tunables
from posh_arena.tuning.space import SearchSpace
from posh_arena.tuning.tunables import Tunable, find_tunables

TuningMeasure = Literal["win_rate", "score", "fitness"]
_GENERATIONS = 20
_MATCHES = 4
_LEAST_POPULATION = 8


class TuneOptions(TypedDict, total=False):
    """None is the same as leaving one out."""

    only: str | Iterable[str]
    bounds: Bounds | None
    fitness: FitnessCallable | PathLike | None
    generations: int | None
    population: int | None
    spread: float | None
    matches: int | None
    test_matches: int | None
    world: PathLike | None
    maps: PathLike | Iterable[PathLike]
    seed: int | None
    limit_seconds: float | None
    libraries: PathLike | Iterable[PathLike]
    rules: PathLike | None
    race: str | None


@dataclass(frozen=True)
class TuningTask:
    """`schedule` is of the plan as it is, and its `matches` are what each candidate plays an opponent."""

    schedule: Schedule
    space: SearchSpace
    fitness: FitnessFunction
    generations: int
    population: int
    spread: float
    test_matches: int

    @property
    def measure(self) -> TuningMeasure:
        return "fitness" if self.fitness.function else "score" if self.schedule.solo else "win_rate"

    def fingerprint(self) -> dict[str, str]:
        """More generations or a longer test go on from what is there, so they are no part of it."""
        parts = {
            "what is tuned, or its bounds": [
                (tunable.name, tunable.low, tunable.high) for tunable in self.space.tunables
            ],
            "the fitness function": self.fitness.identity,
            "the population": self.population,
            "the spread": self.spread,
            "the number of matches": self.schedule.matches,
        }
        digests = {words: sha256(ascii(part).encode()).hexdigest()[:16] for words, part in parts.items()}
        return fingerprint(self.schedule) | digests


def build_task(
    plan: PlanLike, vs: ContenderLike | Iterable[ContenderLike], options: TuneOptions
) -> tuple[TuningTask, list[Diagnostic]]:
    """The task, and the warnings about its plans. Raises SetupError or PlanError."""
    plan, schedule, tunables, warnings = _survey(plan, vs, options)
    space = SearchSpace(plan, _chosen(tunables, options))
    if not (size := len(space.start)):
        advice = f"; name one to tune it, such as --only {tunables[0].name}" if tunables else ""
        raise SetupError(f"'{plan.file}' has no threshold, period or parameter to tune{advice}")
    generations = _count(options.get("generations"), "generations", _GENERATIONS, 1, 100_000)
    usual = max(_LEAST_POPULATION, 4 + int(3 * math.log(size)))
    population = _count(options.get("population"), "candidates in a generation", usual, 4, 10_000)
    test_matches = _count(options.get("test_matches"), "test matches", DEFAULT_MATCHES, 1, MAX_MATCHES)
    # The more numbers move at once, the less each may, or every candidate is a wreck.
    spread = 0.3 / size**0.25 if (given := options.get("spread")) is None else given
    if not 0 < spread <= 0.5:
        raise SetupError("the spread must be above 0 and at most 0.5")
    fitness = load_fitness(options.get("fitness"))
    return TuningTask(schedule, space, fitness, generations, population, spread, test_matches), warnings


def list_tunables(
    plan: PlanLike, vs: ContenderLike | Iterable[ContenderLike], options: TuneOptions
) -> tuple[list[Tunable], list[Tunable]]:
    """What would be tuned, and what else could be."""
    tunables = _survey(plan, vs, options)[2]
    chosen = _chosen(tunables, options)
    names = {tunable.name for tunable in chosen}
    return chosen, [tunable for tunable in tunables if tunable.name not in names]


def _survey(
    plan: PlanLike, vs: ContenderLike | Iterable[ContenderLike], options: TuneOptions
) -> tuple[Plan, Schedule, list[Tunable], list[Diagnostic]]:
    plan = read_plan(plan)
    schedule, warnings = make_schedule(
        plan,
        vs,
        world=options.get("world"),
        maps=options.get("maps", ()),
        matches=_count(options.get("matches"), "matches", _MATCHES, 1, 10_000),
        seed=options.get("seed"),
        limit_seconds=options.get("limit_seconds"),
        libraries=options.get("libraries", ()),
        rules=options.get("rules"),
        race=options.get("race"),
    )
    venue = schedule.venues[0]
    layers = load_libraries(world_of(venue), schedule.sides[0].entrant.libraries, venue.setup.rules)
    return plan, schedule, find_tunables(plan, layers.catalogue), warnings


def _chosen(tunables: list[Tunable], options: TuneOptions) -> list[Tunable]:
    only = options.get("only") or ()
    return select_tunables(tunables, [only] if isinstance(only, str) else only, options.get("bounds") or {})


def _count(given: int | None, what: str, usual: int, least: int, most: int) -> int:
    if given is not None and not (isinstance(given, int) and least <= given <= most):
        raise SetupError(f"the number of {what} must be from {least} to {most:,}")
    return usual if given is None else given
