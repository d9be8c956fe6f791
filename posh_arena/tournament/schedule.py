"""A tournament as a value, from which any of its matches follows by number."""

from collections.abc import Iterable
from itertools import combinations, count, product
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from plans import shipped
from posh import PlanError, parse_plan
from posh.diagnostics import Diagnostic
from posh.world import InputFile, SetupError
from posh_arena.libraries import PathLike, paths_of
from posh_arena.match.build import arrange, as_opponent, build_match
from posh_arena.match.config import DEFAULT_SEED, Contender, ContenderLike, MatchConfig, as_contenders
from posh_arena.match.model import LoadedContender, Match
from posh_arena.match.model import world_of as world_of

DEFAULT_MATCHES = 50
MAX_MATCHES = 1_000_000
_MAX_SEED = 2**62  # SQLite's integers end at 2**63


class Side(Struct, frozen=True):
    entrant: LoadedContender
    race: str | None


class Fixture(NamedTuple):
    """Where a match stands in its tournament. `plan` and `opponent` are indices of the schedule's `sides`."""

    plan: int
    opponent: int | None
    venue: int
    seed: int
    side: int  # the player that `plan` is


class Schedule(Struct, frozen=True):
    """Numbers go round the pairings, so asking for more `matches` renumbers none."""

    venues: tuple[Match, ...]  # one for each map, with no contenders yet
    sides: tuple[Side, ...]  # the plans under test, then their opponents
    tested: int
    pairings: tuple[tuple[int, int | None], ...]
    matches: int  # for each pairing
    seed: int

    @property
    def total(self) -> int:
        return self.matches * len(self.pairings)

    @property
    def solo(self) -> bool:
        return self.pairings[0][1] is None

    @property
    def unplayed_maps(self) -> list[str]:
        seeds = self.matches if self.solo else (self.matches + 1) // 2
        return list(map(self.map_name, range(seeds, len(self.venues))))

    def name(self, side: int) -> str:
        return self.sides[side].entrant.name

    def map_name(self, venue: int) -> str:
        """Empty for the world's usual map."""
        place = self.venues[venue].setup.map
        return place.file if isinstance(place, InputFile) else place or ""

    def slot(self, number: int) -> Fixture:
        turn, pairing = divmod(number - 1, len(self.pairings))
        deal, side = divmod(turn, 1 if self.solo else 2)
        return Fixture(*self.pairings[pairing], deal % len(self.venues), self.seed + deal, side)

    def match(self, number: int) -> Match:
        if not 1 <= number <= self.total:
            raise SetupError(f"there is no match {number}; the numbers go from 1 to {self.total}")
        slot = self.slot(number)
        sides = [self.sides[at] for at in (slot.plan, slot.opponent) if at is not None]
        if slot.side:
            sides.reverse()
        venue = self.venues[slot.venue]
        setup = replace(venue.setup, seed=slot.seed, races=tuple(side.race for side in sides))
        return replace(venue, setup=setup, contenders=tuple(side.entrant for side in sides))


def make_schedule(
    plans: ContenderLike | Iterable[ContenderLike],
    vs: ContenderLike | Iterable[ContenderLike] = (),
    *,
    world: PathLike | None = None,
    maps: PathLike | Iterable[PathLike] = (),
    matches: int | None = None,
    seed: int | None = None,
    limit_seconds: float | None = None,
    libraries: PathLike | Iterable[PathLike] = (),
    rules: PathLike | None = None,
    race: str | None = None,
    round_robin: bool = True,
) -> tuple[Schedule, list[Diagnostic]]:
    """The schedule, and the warnings about its plans. Raises SetupError or PlanError.

    `libraries` and `race` serve `plans`. With no `vs`, they play each other. A lone plan, or any if
    `round_robin` is false, meets the world's usual opponent, or else the last of `plans`.
    """
    tested, others = as_contenders(plans), as_contenders(vs)
    matches, seed = DEFAULT_MATCHES if matches is None else matches, DEFAULT_SEED if seed is None else seed
    if not tested:
        raise SetupError("name at least one plan")
    if not (isinstance(matches, Integral) and 1 <= matches <= MAX_MATCHES):
        raise SetupError(f"the number of matches must be from 1 to {MAX_MATCHES:,}")
    if not (isinstance(seed, Integral) and 0 <= seed <= _MAX_SEED):
        raise SetupError(f"the seed must be from 0 to {_MAX_SEED}")
    shared = paths_of(libraries)

    def alone(one: Contender, under_test: bool, place: PathLike | None) -> tuple[Match, list[Diagnostic]]:
        return arrange(
            one,
            None,
            world=world,
            map=place,
            seed=seed,
            limit_seconds=limit_seconds,
            libraries=shared if under_test else (),
            rules=rules,
            race=race if under_test else None,
        )

    places: list[PathLike | None] = [*paths_of(maps)] or [None]
    venues = [alone(tested[0], True, place)[0] for place in places]
    world, solo = venues[0].world, len(venues[0].contenders) == 1
    if solo and others:
        raise SetupError(f"the world '{world}' has one player, so there is no opponent to name")

    sides, warnings = [], []
    for at, one in enumerate(tested + others):
        try:
            match, found = alone(one, at < len(tested), places[0])
        except PlanError as error:
            if at < len(tested) or not shared:
                raise
            raise PlanError(list(map(as_opponent, error.diagnostics))) from None
        sides.append(_side(match, 0))
        if at < len(tested) or Path(match.contenders[0].file) not in shipped().values():
            warnings += found
    if not (solo or others or (round_robin and len(tested) > 1)):
        sides.append(_side(venues[0], 1) if world_of(venues[0]).default_opponent else sides[-1])

    ours, theirs = range(len(tested)), range(len(tested), len(sides))
    pairings = product(ours, [None]) if solo else product(ours, theirs) if theirs else combinations(ours, 2)
    empty = tuple(replace(one, contenders=(), setup=replace(one.setup, races=())) for one in venues)
    schedule = Schedule(empty, _named_apart(sides, len(tested)), len(tested), tuple(pairings), matches, seed)
    return schedule, list(dict.fromkeys(warnings))


def build_edit_comparison(config: MatchConfig, saved: str, matches: int) -> Schedule:
    """Schedule `config`'s plan and its `saved` text against the same opponent, on `matches` matches each."""
    match = build_match(config)
    sides = [Side(*pair) for pair in zip(match.contenders, match.setup.races, strict=True)]
    ours = sides.pop(config.player)
    parse_plan(saved, f"the saved {Path(ours.entrant.file).name}")
    versions = [
        replace(ours, entrant=replace(ours.entrant, name=name, text=text))
        for name, text in (("edited", ours.entrant.text), ("saved", saved))
    ]
    venue = replace(match, contenders=(), setup=replace(match.setup, races=()))
    pairings = (0, 2 if sides else None), (1, 2 if sides else None)
    return Schedule((venue,), (*versions, *sides), 2, pairings, matches, match.setup.seed)


def _side(match: Match, player: int) -> Side:
    return Side(match.contenders[player], match.setup.races[player])


def _named_apart(sides: list[Side], tested: int) -> tuple[Side, ...]:
    """`old/rush.lap` and `new/rush.lap` get their folders. A plan that is also an opponent keeps its name."""
    named: list[Side] = []
    for at, side in enumerate(sides):
        entrant, file = side.entrant, Path(side.entrant.file)
        name = entrant.name
        if name == file.stem and any(
            one.entrant.name == name and one.entrant.file != entrant.file for one in sides
        ):
            name = name if file in shipped().values() else Path(file.parent.name, name).as_posix()
        twin = at >= tested and side in sides[:tested] and side not in sides[tested:at]
        if twin:
            name = named[sides.index(side)].entrant.name
        elif name in (taken := {one.entrant.name for one in named}):
            name = next(f"{name} ({copy})" for copy in count(2) if f"{name} ({copy})" not in taken)
        named.append(replace(side, entrant=replace(entrant, name=name)))
    return tuple(named)
