"""`Match` and its parts: plain values that give the same result in any process."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from posh import Plan
from posh.library.loading.sources import SourceBundle
from posh.world import InputFile, Setup, World
from posh_arena.match.plan_cache import parse_cached
from posh_arena.registry import installed_world, load_world


class LoadedContender(Struct, frozen=True):
    """A contender with the texts of its plan, used files and libraries, so that it plays with no file."""

    name: str
    file: str  # only for messages
    text: str
    libraries: tuple[SourceBundle, ...] = ()
    race: str | None = None
    used: dict[str, str] = {}  # as `Plan.used_texts`
    planless: bool = False  # a scenario or the world plays it, and `text` does nothing
    opponent: str | None = None  # which of the world's own opponents it is

    def plan(self) -> Plan:
        """Return its plan, without reading any file. Raises PlanError."""
        return parse_cached(self.text, self.file, self.used)


class _Timed(Struct, frozen=True, kw_only=True, tag_field="do"):
    """The base class of interventions, which take effect just before the first tick at or after `seconds`.

    Where each unit has an agent, `agent` is the id of the unit that a Call is for. The others ignore it.
    """

    seconds: float = 0.0
    player: int = 0
    agent: int = 0


class Swap(_Timed, frozen=True, tag="swap"):
    """An intervention that hot swaps a player's plan. If the new one has errors, the old one goes on."""

    text: str
    file: str = "<plan>"  # only for messages
    used: dict[str, str] = {}  # as `Plan.used_texts`

    def plan(self) -> Plan:
        """Return the new plan, without reading any file. Raises PlanError."""
        return parse_cached(self.text, self.file, self.used)


class Call(_Timed, frozen=True, tag="call"):
    """An intervention that calls an action by its name, whether or not the plan uses it."""

    action: str


class Order(_Timed, frozen=True, tag="order"):
    """An intervention that gives the world one of its own manual orders."""

    order: dict[str, Any]


Intervention = Swap | Call | Order


class Applied(Struct, frozen=True):
    """An intervention, timed as it really happened, and how it went."""

    intervention: Intervention
    worked: bool
    reason: str = ""


class Match(Struct, frozen=True):
    """Everything that a match's result depends on, with the contents of the user's files."""

    world: str
    setup: Setup
    limit_seconds: float
    contenders: tuple[LoadedContender, ...]
    world_code: SourceBundle | None = None  # of a world that is not installed
    interventions: tuple[Intervention, ...] = ()
    reviewed: tuple[int, ...] = ()  # the players whose loss a pool's worker reviews; it changes no result


def setup_for(
    contenders: Sequence[LoadedContender],
    seed: int,
    map: str | InputFile | None,
    rules: InputFile | None,
    scenario: InputFile | None,
) -> Setup:
    """Return the set-up of a match between these contenders, in order."""
    planless = tuple(player for player, one in enumerate(contenders) if one.planless)
    races, opponents = tuple(one.race for one in contenders), tuple(one.opponent for one in contenders)
    return Setup(seed, map, rules, races, scenario, planless, opponents if any(opponents) else ())


def world_of(match: Match) -> type[World]:
    """Return a match's world class. A world's file is run afresh. Raises SetupError if it cannot load."""
    return load_world(match.world_code) if match.world_code else installed_world(match.world)
