"""Orders that are given by hand, in the debugger."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from behaviours.microrts.terrain import Terrain
from posh.world import SetupError
from sim.microrts.player import MicroRtsPlayer, within
from sim.microrts.state import Unit

_FORMS = "{'do': 'move', 'units': IDS, 'at': [x, y]}, 'attack' with a 'target', 'stop' or 'release'"
_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _Order(Struct, frozen=True, forbid_unknown_fields=True):
    do: Literal["move", "attack", "stop", "release"]
    units: tuple[int, ...]
    at: tuple[_Coordinate, _Coordinate] | None = None
    target: int | None = None


class ManualOrders:
    """Keeps units from the plan until they have done as they were told, or are released."""

    def __init__(self, player: MicroRtsPlayer, terrain: Terrain) -> None:
        self._player, self._terrain = player, terrain
        self.orders: dict[int, _Order] = {}  # by the unit's id

    def give(self, given: Mapping[str, Any]) -> bool:
        """Take an order, and return whether it was accepted. Raise SetupError if it is malformed."""
        try:
            order = msgspec.convert(given, _Order)
        except msgspec.ValidationError as error:
            raise SetupError(f"an order is {_FORMS} ({error})") from None
        if (order.do == "move") != bool(order.at) or (order.do == "attack") != (order.target is not None):
            raise SetupError(f"an order is {_FORMS}")
        player = self._player
        units = [one for one in order.units if one in player.units and player.units[one].kind.move_cycles]
        if not units:
            player.refusal = "none of those is a unit of this player that can move"
        elif order.at and not player.is_ground((int(order.at[0] // 1), int(order.at[1] // 1))):
            player.refusal = "that place is in a wall, or off the map"
        elif order.do == "attack" and all(one.id != order.target for one in player.enemies):
            player.refusal = "only an enemy can be attacked"
        else:
            self.orders |= dict.fromkeys(units, order)
            return True
        return False

    def command(self, unit: Unit) -> None:
        """Give a free unit the next action of its order. If that is over, the unit stays free."""
        player, order, step = self._player, self.orders[unit.id], None
        if order.at:
            goal = int(order.at[0]), int(order.at[1])
            is_taken = goal in player.at and within(2, goal, unit.square)
            step = None if is_taken else self._terrain.step_towards(unit, [goal])
        elif enemy := next((one for one in player.enemies if one.id == order.target), None):
            if within(unit.kind.reach, unit.square, enemy.square):
                player.attack(unit, enemy)
                return
            step = self._terrain.step_towards(unit, [enemy.square], unit.kind.reach)
        if step and player.is_open(step):
            player.move(unit, step)
        elif step or order.do == "stop":
            player.wait(unit)
        else:
            del self.orders[unit.id]
