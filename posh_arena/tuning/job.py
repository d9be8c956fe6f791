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
from posh_arena.tuning.fitness import Fitness, Function, fitness_from
from posh_arena.tuning.selection import Bounds, choose
from posh_arena.tuning.space import Space
from posh_arena.tuning.tunables import Knob, knobs_of

Measure = Literal["win_rate", "score", "fitness"]
_GENERATIONS = 20
_MATCHES = 4
_LEAST_POPULATION = 8


class TuneOptions(TypedDict, total=False):
    """None is the same as leaving one out."""

    only: str | Iterable[str]
    bounds: Bounds | None
    fitness: Function | PathLike | None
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
class Job:
    """`schedule` is of the plan as it is, and its `matches` are what each candidate plays an opponent."""

    schedule: Schedule
    space: Space
    fitness: Fitness
    generations: int
    population: int
    spread: float
    test_matches: int

    @property
    def measure(self) -> Measure:
        return "fitness" if self.fitness.function else "score" if self.schedule.solo else "win_rate"

    def fingerprint(self) -> dict[str, str]:
        """More generations or a longer test go on from what is there, so they are no part of it."""
        parts = {
            "what is tuned, or its bounds": [(knob.name, knob.low, knob.high) for knob in self.space.knobs],
            "the fitness function": self.fitness.identity,
            "the population": self.population,
            "the spread": self.spread,
            "the number of matches": self.schedule.matches,
        }
        digests = {words: sha256(ascii(part).encode()).hexdigest()[:16] for words, part in parts.items()}
        return fingerprint(self.schedule) | digests


def make_job(
    plan: PlanLike, vs: ContenderLike | Iterable[ContenderLike], wishes: TuneOptions
) -> tuple[Job, list[Diagnostic]]:
    """The job, and the warnings about its plans. Raises SetupError or PlanError."""
    plan, schedule, knobs, warnings = _survey(plan, vs, wishes)
    space = Space(plan, _chosen(knobs, wishes))
    if not (size := len(space.start)):
        advice = f"; name one to tune it, such as --only {knobs[0].name}" if knobs else ""
        raise SetupError(f"'{plan.file}' has no threshold, period or parameter to tune{advice}")
    generations = _count(wishes.get("generations"), "generations", _GENERATIONS, 1, 100_000)
    usual = max(_LEAST_POPULATION, 4 + int(3 * math.log(size)))
    population = _count(wishes.get("population"), "candidates in a generation", usual, 4, 10_000)
    test_matches = _count(wishes.get("test_matches"), "test matches", DEFAULT_MATCHES, 1, MAX_MATCHES)
    # The more numbers move at once, the less each may, or every candidate is a wreck.
    spread = 0.3 / size**0.25 if (given := wishes.get("spread")) is None else given
    if not 0 < spread <= 0.5:
        raise SetupError("the spread must be above 0 and at most 0.5")
    fitness = fitness_from(wishes.get("fitness"))
    return Job(schedule, space, fitness, generations, population, spread, test_matches), warnings


def list_knobs(
    plan: PlanLike, vs: ContenderLike | Iterable[ContenderLike], wishes: TuneOptions
) -> tuple[list[Knob], list[Knob]]:
    """What would be tuned, and what else could be."""
    knobs = _survey(plan, vs, wishes)[2]
    chosen = _chosen(knobs, wishes)
    names = {knob.name for knob in chosen}
    return chosen, [knob for knob in knobs if knob.name not in names]


def _survey(
    plan: PlanLike, vs: ContenderLike | Iterable[ContenderLike], wishes: TuneOptions
) -> tuple[Plan, Schedule, list[Knob], list[Diagnostic]]:
    plan = read_plan(plan)
    schedule, warnings = make_schedule(
        plan,
        vs,
        world=wishes.get("world"),
        maps=wishes.get("maps", ()),
        matches=_count(wishes.get("matches"), "matches", _MATCHES, 1, 10_000),
        seed=wishes.get("seed"),
        limit_seconds=wishes.get("limit_seconds"),
        libraries=wishes.get("libraries", ()),
        rules=wishes.get("rules"),
        race=wishes.get("race"),
    )
    venue = schedule.venues[0]
    layers = load_libraries(world_of(venue), schedule.sides[0].entrant.libraries, venue.setup.rules)
    return plan, schedule, knobs_of(plan, layers.catalogue), warnings


def _chosen(knobs: list[Knob], wishes: TuneOptions) -> list[Knob]:
    only = wishes.get("only") or ()
    return choose(knobs, [only] if isinstance(only, str) else only, wishes.get("bounds") or {})


def _count(given: int | None, what: str, usual: int, least: int, most: int) -> int:
    if given is not None and not (isinstance(given, int) and least <= given <= most):
        raise SetupError(f"the number of {what} must be from {least} to {most:,}")
    return usual if given is None else given
