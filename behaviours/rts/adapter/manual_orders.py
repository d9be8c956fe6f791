"""Manual orders in the RTS. They are given through the player's view, so they can do no more than a plan."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from posh.world import SetupError
from sim.rts.geometry import TILE_PX, Point

if TYPE_CHECKING:
    from sim.rts.player import Player

_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
_OrderKind = Literal[
    "move", "attack_move", "attack", "gather", "repair", "enter", "stop", "deploy", "undeploy",
    "use", "build", "train", "research", "cancel", "unload", "lay_mine", "lift", "land",
]  # fmt: skip


class _ManualOrder(Struct, forbid_unknown_fields=True):
    """A manual order as it is written. Places are in tiles, as in a frame."""

    do: _OrderKind
    units: tuple[int, ...] = ()
    at: tuple[_Coordinate, _Coordinate] | None = None
    target: int | None = None
    name: str | None = None

    def require(self, field: str) -> Any:
        """Return a field's value. Raise SetupError if the order lacks it."""
        if getattr(self, field) in (None, ()):
            raise SetupError(f"the order '{self.do}' needs '{field}'")
        return getattr(self, field)

    def point(self) -> Point:
        """Return `at` in pixels."""
        x, y = self.require("at")
        return round(x * TILE_PX), round(y * TILE_PX)


def give_order(player: Player, data: Mapping[str, Any]) -> bool:
    """Give a manual order, and return whether it was accepted. Raise SetupError if it is malformed."""
    try:
        order = msgspec.convert(data, _ManualOrder)
    except msgspec.ValidationError as error:
        raise SetupError(f"the order is malformed: {error}") from None
    give = getattr(player, order.do)
    match order.do:
        case "move" | "attack_move":
            return bool(give(order.units, order.point()))
        case "attack" | "gather" | "repair" | "enter":
            return bool(give(order.units, order.require("target")))
        case "use":
            return player.use(order.units, order.require("name"), order.at and order.point())
        case "build":
            x, y = order.require("at")
            return player.build(order.require("units")[0], order.require("name"), (int(x // 1), int(y // 1)))
        case "unload" | "lay_mine":
            return bool(give(order.units, order.at and order.point()))
        case "cancel":
            return player.cancel(order.name or order.require("units")[0])
        case "land":
            return sum(_land(player, building, order.at) for building in order.require("units")) > 0
        case "train" | "research":
            return bool(give(order.require("name"), *order.units[:1]))
    return bool(give(order.units))


def _land(player: Player, building: int, at: tuple[float, float] | None) -> bool:
    """Land a building with its top left at a place, or else on the tiles that are most nearly under it."""
    if at is None and (found := player.unit(building)):
        width, height = player.rules.units[found.kind].tiles
        at = found.x / TILE_PX - width / 2 + 0.5, found.y / TILE_PX - height / 2 + 0.5
    x, y = at or (0, 0)
    return player.land(building, (int(x // 1), int(y // 1)))
