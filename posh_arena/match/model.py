"""A match as a value: the same one gives the same result in any process."""

from typing import Any

from msgspec import Struct, field

from posh.library.loading.sources import SourceBundle
from posh.world import Setup


class LoadedContender(Struct, frozen=True):
    name: str
    file: str  # only for messages
    text: str
    libraries: tuple[SourceBundle, ...] = ()


class _Timed(Struct, frozen=True, kw_only=True, tag_field="do"):
    """It takes effect just before the first tick at or after `seconds`.

    Where each unit has an agent, `agent` is the id of the unit that a Call is for. The others ignore it.
    """

    seconds: float = 0.0
    player: int = 0
    agent: int = 0


class Swap(_Timed, frozen=True, tag="swap"):
    """Run another plan, in all of the player's agents. If it has errors, the old one goes on."""

    text: str
    file: str = "<plan>"  # only for messages


class Call(_Timed, frozen=True, tag="call"):
    """Call an action by its name, whether or not the plan uses it."""

    action: str


class Order(_Timed, frozen=True, tag="order"):
    """Give the world one of its own manual orders."""

    order: dict[str, Any]


Intervention = Swap | Call | Order


class Applied(Struct, frozen=True):
    """An intervention, timed as it really happened, and how it went."""

    intervention: Intervention
    worked: bool
    reason: str = ""


class Match(Struct, frozen=True):
    world: str
    setup: Setup
    limit_seconds: float
    contenders: tuple[LoadedContender, ...] = field(name="entrants")  # its key in stored results
    world_code: SourceBundle | None = None  # of a world that is not installed
    interventions: tuple[Intervention, ...] = ()
