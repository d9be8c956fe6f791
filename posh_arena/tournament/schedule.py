"""`Schedule`: a tournament as a value, from which any of its matches follows by number."""

import dataclasses
from itertools import combinations, count, product
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from posh.library.loading.sources import SourceBundle
from posh.plan.used_files import shipped_plans
from posh.world import InputFile, SetupError
from posh_arena.match.build import MatchBuilder, WarningHandler, build_match
from posh_arena.match.model import LoadedContender, Match, setup_for
from posh_arena.tournament.config import MAX_MATCHES, TournamentConfig

DEFAULT_MATCHES = 50
_MAX_SEED = 2**62  # SQLite's integers end at 2**63
Pairing = tuple[int, int | None]  # a plan and its opponent, as indices of a schedule's contenders


class ScheduledMap(Struct, frozen=True):
    """One of a tournament's maps, with its time limit, which a world may choose by the map."""

    map: str | InputFile | None
    limit_seconds: float

    @property
    def name(self) -> str:
        """The map's name or file. It is empty for the world's default map."""
        return self.map.file if isinstance(self.map, InputFile) else self.map or ""


class Fixture(NamedTuple):
    """One match's place in a schedule. `plan`, `opponent` and `map` index its contenders and maps."""

    plan: int
    opponent: int | None
    map: int
    seed: int
    player: int  # the one that `plan` is


class Schedule(Struct, frozen=True):
    """All of a tournament's matches. Numbers go round the pairings, so more `matches` renumber none."""

    world: str
    world_code: SourceBundle | None
    rules: InputFile | None
    maps: tuple[ScheduledMap, ...]
    contenders: tuple[LoadedContender, ...]  # the plans under test, then their opponents
    tested: int  # how many of them are under test
    pairings: tuple[Pairing, ...]
    matches: int  # for each pairing
    seed: int
    scenario: InputFile | None = None
    player: int = 0  # the side of the scenario that the plans under test take

    @property
    def total(self) -> int:
        """The number of matches in all."""
        return self.matches * len(self.pairings)

    @property
    def solo(self) -> bool:
        """Whether the world has one player."""
        return self.pairings[0][1] is None

    @property
    def swaps_sides(self) -> bool:
        """Whether each seed is played from both sides. A scenario's are unlike, so plans keep theirs."""
        return not (self.solo or self.scenario)

    @property
    def unplayed_maps(self) -> list[str]:
        """The names of the maps that there are too few seeds to reach."""
        seeds = (self.matches + 1) // 2 if self.swaps_sides else self.matches
        return [one.name for one in self.maps[seeds:]]

    def name(self, contender: int) -> str:
        """Return the name of the contender at an index."""
        return self.contenders[contender].name

    def fixture(self, number: int) -> Fixture:
        """Return who plays a match, where and on which seed. Numbers start at 1."""
        repeat, pairing = divmod(number - 1, len(self.pairings))
        offset, player = divmod(repeat, 2) if self.swaps_sides else (repeat, self.player)
        return Fixture(*self.pairings[pairing], offset % len(self.maps), self.seed + offset, player)

    def match(self, number: int) -> Match:
        """Return a match by its number. Raises SetupError if there is none."""
        if not 1 <= number <= self.total:
            raise SetupError(f"there is no match {number}; the numbers go from 1 to {self.total}")
        fixture = self.fixture(number)
        contenders = [self.contenders[at] for at in (fixture.plan, fixture.opponent) if at is not None]
        if fixture.player:
            contenders.reverse()
        place = self.maps[fixture.map]
        setup = setup_for(contenders, fixture.seed, place.map, self.rules, self.scenario)
        return Match(self.world, setup, place.limit_seconds, tuple(contenders), self.world_code)


def build_schedule(
    config: TournamentConfig, report: WarningHandler | None = None, *, round_robin: bool = True
) -> Schedule:
    """Return the schedule that `config` asks for, and pass the warnings about its plans to `report`.

    With no opponents, the plans play each other. A lone plan, or any if `round_robin` is false, meets the
    world's default opponent, or else the last plan. In a scenario they take its first side, and meet its
    second. With a `base` match they take its player's place, and meet its opponent if none is named.
    Raises SetupError or PlanError.
    """
    matches, seed = DEFAULT_MATCHES if config.matches is None else config.matches, config.match.seed
    if not config.plans and config.match.scenario is None:
        raise SetupError("name at least one plan")
    if not (isinstance(matches, Integral) and 1 <= matches <= MAX_MATCHES):
        raise SetupError(f"the number of matches must be from 1 to {MAX_MATCHES:,}")
    if seed is not None and not (isinstance(seed, Integral) and 0 <= seed <= _MAX_SEED):
        raise SetupError(f"the seed must be from 0 to {_MAX_SEED}")

    builder = MatchBuilder(config.match, next(iter(config.plans), None))
    builder.validate_opponent(bool(config.opponents))
    inherited, race = [], None
    if config.match.base:
        inherited = list(build_match(dataclasses.replace(config.match, plan=None, vs=None)).contenders)
        race = inherited.pop(config.match.player).race
    tested = [builder.load_contender(one, race) for one in (builder.first, *config.plans[1:])]
    opponents = [builder.load_opponent(one) for one in config.opponents]
    if not (round_robin and tested[1:] and not builder.scenario):
        opponents = opponents or inherited
    solo = builder.world.players == 1
    if not (solo or opponents or (round_robin and len(tested) > 1 and not builder.scenario)):
        opponent = builder.default_opponent()
        opponents.append(
            opponent or (builder.mirror(tested[-1]) if config.match.vs_libraries else tested[-1])
        )
    if config.match.vs_libraries and not opponents:
        raise SetupError("--vs-library is for opponents, so name one with --vs")
    builder.report_diagnostics(report)

    contenders = _with_distinct_names(tested + opponents, len(tested))
    ours, theirs = range(len(tested)), [None] if solo else range(len(tested), len(contenders))
    pairings: list[Pairing] = list(product(ours, theirs) if theirs else combinations(ours, 2))
    first_pair = [contenders[at] for at in pairings[0] if at is not None]
    on_each_map = [builder.match(first_pair, place) for place in config.maps or [None]]
    first = on_each_map[0]
    return Schedule(
        world=first.world,
        world_code=first.world_code,
        rules=first.setup.rules,
        maps=tuple(ScheduledMap(one.setup.map, one.limit_seconds) for one in on_each_map),
        contenders=tuple(contenders),
        tested=len(tested),
        pairings=tuple(pairings),
        matches=matches,
        seed=first.setup.seed,
        scenario=first.setup.scenario,
        player=config.match.player if first.setup.scenario else 0,
    )


def _with_distinct_names(contenders: list[LoadedContender], tested: int) -> list[LoadedContender]:
    """`old/rush.lap` and `new/rush.lap` get their folders. A plan that is also an opponent keeps its name."""
    named: list[LoadedContender] = []
    for at, contender in enumerate(contenders):
        name, file = contender.name, Path(contender.file)
        clashes = any(one.name == name and one.file != contender.file for one in contenders)
        if clashes and name == file.stem and file not in shipped_plans().values():
            name = Path(file.parent.name, name).as_posix()
        if at >= tested and contender in contenders[:tested] and contender not in contenders[tested:at]:
            name = named[contenders.index(contender)].name
        elif name in (taken := {one.name for one in named}):
            name = next(f"{name} ({copy})" for copy in count(2) if f"{name} ({copy})" not in taken)
        named.append(replace(contender, name=name))
    return named
