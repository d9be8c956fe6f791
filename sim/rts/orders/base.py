"""What every order checks."""

from collections.abc import Iterable

from sim.rts.geometry import TILE_PX, Point
from sim.rts.kernel.layout import SLOT_MASK
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems.production import Production
from sim.rts.unit import Unit

Who = Unit | int  # a unit, or its id
Group = Who | Iterable[Who]


def id_of(who: Who) -> int:
    return who.id if isinstance(who, Unit) else who


class Orders:
    """Every order returns whether it was accepted. If not, nothing changes, and `refusal` says why."""

    def __init__(self, state: GameState, production: Production, side: PlayerState) -> None:
        self._state = state
        self._production = production
        self._side = side
        self.refusal = ""

    def _own(self, units: Group) -> list[int]:
        """The slots of a group, or none, with a refusal, unless all are the player's own and alive."""
        living, owner, slots = self._state.unit.id, self._state.unit.owner, {}
        for who in units if hasattr(units, "__iter__") else (units,):
            unit_id = who.id if isinstance(who, Unit) else who
            slot = unit_id & SLOT_MASK
            if unit_id < 0 or living[slot] != unit_id or owner[slot] != self._side.number:
                self._refuse(f"unit {unit_id} is not one of the player's living units")
                return []
            slots[slot] = True
        if not slots:
            self._refuse("there are no units to order")
        return list(slots)

    def _own_one(self, who: Who) -> int | None:
        return next(iter(self._own(who)), None)

    def _in_sight(self, who: Who) -> int | None:
        slot = self._state.slot_of(id_of(who))
        return slot if slot is not None and self._state.unit.seen_by[slot] >> self._side.number & 1 else None

    def _on_map(self, point: Point) -> Point | None:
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
