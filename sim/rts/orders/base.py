"""The checks that all of a player's orders share."""

from collections.abc import Iterable

from sim.rts.geometry import NOT_PIXELS, TILE_PX, Point, TilePosition
from sim.rts.kernel.layout import RIDE, SLOT_MASK
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems.game_systems import GameSystems
from sim.rts.unit import Unit

UnitRef = Unit | int  # a unit, or its id
UnitGroup = UnitRef | Iterable[UnitRef]


def id_of(unit: UnitRef) -> int:
    """The id of a unit that is given either as a `Unit` or as its id."""
    return unit.id if isinstance(unit, Unit) else unit


class BaseOrders:
    """The base of the orders. Each returns whether it was accepted; if not, `refusal` says why."""

    def __init__(self, state: GameState, systems: GameSystems, player: PlayerState) -> None:
        self._state = state
        self._systems = systems
        self._own_state = player
        self.refusal = ""

    def _own_slots(self, units: UnitGroup, *, riders: bool = False) -> list[int]:
        """The slots of a group. Unless all are the player's own and alive, it refuses and returns none.

        Munitions are left out, and so, without `riders`, are units in transports.
        """
        table, slots, problem = self._state.units, {}, "there are no units to order"
        living, owner, order, kind, kinds = table.id, table.owner, table.order, table.kind, table.kinds
        for unit in units if hasattr(units, "__iter__") else (units,):
            unit_id = unit.id if isinstance(unit, Unit) else unit
            slot = unit_id & SLOT_MASK
            if unit_id < 0 or living[slot] != unit_id or owner[slot] != self._own_state.number:
                self._refuse(f"unit {unit_id} is not one of the player's living units")
                return []
            if kinds[kind[slot]].role == "munition":
                problem = f"the {table.name_of(slot)} takes no orders"
            elif order[slot] == RIDE and not riders:
                problem = f"the {table.name_of(slot)} is in a transport"
            else:
                slots[slot] = True
        if not slots:
            self._refuse(problem)
        return list(slots)

    def _own_slot(self, unit: UnitRef) -> int | None:
        return next(iter(self._own_slots(unit)), None)

    def _visible_slot(self, unit: UnitRef) -> int | None:
        units = self._state.units
        slot = units.slot_of(id_of(unit))
        return slot if slot is not None and units.seen_by[slot] >> self._own_state.number & 1 else None

    def _on_map(self, point: Point) -> Point | None:
        if type(point) is TilePosition:
            self._refuse(NOT_PIXELS.format(point))
            return None
        if (
            0 <= point[0] < self._state.map.width * TILE_PX
            and 0 <= point[1] < self._state.map.height * TILE_PX
        ):
            return int(point[0]), int(point[1])
        self._refuse("the place is off the map")
        return None

    def _refuse(self, reason: str) -> bool:
        self.refusal = reason
        return False
