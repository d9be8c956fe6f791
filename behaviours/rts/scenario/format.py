"""The format of a scenario file."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from posh.timefmt import parse_time
from sim.config import FileError

MAX_GROUPS = 500  # of units, and of orders, for each player
MAX_COUNT = 1000  # units and buildings for each player, in all
MAX_AMOUNT = 1_000_000_000
MAX_SECONDS = 24 * 60 * 60
SCATTER_PX = 40

Time = str | int  # "4:30", or seconds
Where = str | tuple[float, float]  # a place's name, or tiles
_Name = Annotated[str, Meta(min_length=1)]
_Amount = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]

# For each order, the keys that it needs and the others that it may have. All may have `time`.
ORDER_KEYS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "attack_move": (("at",), ("kind", "count", "skirmish")),
    "move": (("at",), ("kind", "count")),
    "hold": ((), ("at", "kind", "count", "skirmish")),
    "attack": (("target",), ("kind", "count")),
    "stop": ((), ("kind", "count")),
    "enter": (("target",), ("kind", "count")),
    "unload": ((), ("at", "kind", "count")),
    "lay_mine": ((), ("at", "kind", "count")),
    "lift": (("kind",), ("count",)),
    "land": (("kind", "at"), ("count",)),
    "cancel": ((), ("kind", "upgrade", "count")),
    "deploy": ((), ("kind", "count")),
    "undeploy": ((), ("kind", "count")),
    "use": (("ability",), ("at", "target", "kind", "count")),
    "gather": ((), ("kind", "count", "target")),
    "release": ((), ("kind", "count")),
    "build": (("kind",), ("at", "count")),
    "train": (("kind",), ("count",)),
    "research": (("upgrade",), ()),
}
PRODUCTION = "build", "train", "research"


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of a scenario file. An unknown key in it is an error."""


class Group(_Table, frozen=True):
    """Some units or finished buildings of one kind. With no `time`, they are there from the start."""

    kind: str
    count: Annotated[int, Meta(ge=0, le=MAX_COUNT)] = 1
    at: Where = "main"
    time: Time | None = None
    hp: Annotated[int, Meta(ge=1)] | None = None
    shields: _Amount | None = None
    energy: _Amount | None = None
    scatter: Annotated[float, Meta(ge=0, le=1024)] = SCATTER_PX


class Order(_Table, frozen=True):
    """An order. `kind` is who gets it or, for `build` and `train`, what is made."""

    do: str
    time: Time | None = None
    kind: str | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_COUNT)] | None = None
    at: Where | None = None
    target: str | None = None
    ability: str | None = None
    upgrade: str | None = None
    skirmish: bool = False

    def given(self) -> dict[str, Any]:
        """Return the keys other than `do` and `time` that have a value, with their values."""
        values = {key: getattr(self, key) for key in self.__struct_fields__[2:]}
        return {key: value for key, value in values.items() if value is not None and value is not False}


class Side(_Table, frozen=True):
    """What one player has and does."""

    race: str | None = None
    plan: _Name | None = None
    start: bool = True
    start_location: Annotated[int, Meta(ge=1)] | None = None
    minerals: _Amount | None = None
    gas: _Amount | None = None
    upgrades: Annotated[tuple[str, ...], Meta(max_length=MAX_GROUPS)] = ()
    units: Annotated[tuple[Group, ...], Meta(max_length=MAX_GROUPS)] = ()
    orders: Annotated[tuple[Order, ...], Meta(max_length=MAX_GROUPS)] = ()


class Scenario(_Table, frozen=True):
    """A scenario file. `clock` is the game time at which it starts."""

    version: Literal[1]
    players: tuple[Side, ...]
    map: _Name | None = None
    clock: Time = 0
    limit: Time | None = None

    def seconds(self, time: Time | None) -> int:
        """Return one of its times in seconds, where None is the start. Raises ValueError if it is no time."""
        return parse_time(str(self.clock if time is None else time))

    @property
    def has_fixed_starts(self) -> bool:
        """Whether the seed has no say in the starts, because one is chosen or some place is in tiles."""
        places: list[Where | None] = [group.at for side in self.players for group in side.units]
        places += [order.at for side in self.players for order in side.orders]
        return any(isinstance(at, tuple) for at in places) or any(
            side.start_location for side in self.players
        )

    def start_indexes(self, file: str, count: int) -> list[int]:
        """Return each side's place among a map's starts, or none if the seed draws them. Raises FileError."""
        chosen = [side.start_location for side in self.players]
        for number, location in enumerate(chosen):
            if location and (location > count or location in chosen[:number]):
                cause = (
                    f"the map has only {count} starts" if location > count else "both sides have this start"
                )
                raise FileError(file, (f"players[{number}].start_location", cause))
        free = (one for one in range(1, count + 1) if one not in chosen)
        return [(one or next(free)) - 1 for one in chosen] if self.has_fixed_starts else []
