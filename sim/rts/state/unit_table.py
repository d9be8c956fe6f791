"""The table of all units, buildings and resources, each in a numbered slot."""

import heapq

import numpy as np

from sim.rts.geometry import Point, Slices, Tile, area_of, top_left_of
from sim.rts.kernel.layout import HP, NEUTRAL, NOBODY, PX, SLOT_MASK, SLOTS, TILE, UNIT
from sim.rts.rules.forms import other_forms
from sim.rts.rules.model import Kind, Rules
from sim.rts.state.records import FieldViews, offset_of, unit_struct

_SIZE = UNIT.itemsize
_BLANK = bytes(_SIZE)
_ORDER_START = offset_of("order")
_ORDER = unit_struct("order style goal_x goal_y target slack", _ORDER_START)
assert "x" not in _ORDER.format, "the fields of an order must be adjacent, since packing clears any gap"


class UnitTable(FieldViews):
    """The unit records. Each field of `layout.UNIT` is an attribute, indexed by slot: `units.hp[slot]`."""

    __slots__ = (
        "_forms",
        "_free_slots",
        "_last_id",
        "_numbers",
        "_rules",
        "_top",
        "bytes",
        "kind_names",
        "kinds",
    )

    def __init__(self, rules: Rules, top: memoryview) -> None:
        """`top` is the field of the game's record that tells the kernels how many slots have been used."""
        super().__init__(np.zeros(SLOTS, UNIT))
        self.records["id"] = NOBODY
        self.bytes = self.records.view(np.uint8).data
        self.kinds = list(rules.units.values())  # by a kind's number
        self.kind_names = [kind.mode_of or name for name, kind in rules.units.items()]
        self._numbers = {name: number for number, name in enumerate(rules.units)}
        self._forms = list(other_forms(rules).values())
        self._rules = rules
        self._top = top
        self._free_slots: list[int] = []
        self._last_id = list(range(-SLOTS, 0))

    def slot_of(self, unit_id: int) -> int | None:
        """The slot of a unit, or None if it no longer exists."""
        slot = unit_id & SLOT_MASK
        return slot if unit_id >= 0 and self.id[slot] == unit_id else None

    def name_of(self, slot: int) -> str:
        """The name of a unit's kind. A deployed unit goes by the name of its mobile form."""
        return self.kind_names[self.kind[slot]]

    def kind_of(self, slot: int) -> Kind:
        return self.kinds[self.kind[slot]]

    def position_of(self, slot: int) -> Point:
        return self.x[slot] // PX, self.y[slot] // PX

    def goal_of(self, slot: int) -> Point:
        return self.goal_x[slot] // PX, self.goal_y[slot] // PX

    def other_form(self, slot: int) -> str | None:
        """The kind that a unit becomes by sieging, burrowing or lifting off, or by undoing that."""
        return self._forms[self.kind[slot]]

    def top_left_of(self, slot: int) -> Tile:
        """The top left tile of a building or a resource."""
        return top_left_of(self.position_of(slot), self.kind_of(slot).tiles)

    def footprint_of(self, slot: int) -> Slices:
        """The tiles that a building or a resource takes up."""
        return area_of(self.top_left_of(slot), self.kind_of(slot).tiles)

    def living(self) -> list[int]:
        """The slots that are in use."""
        return np.flatnonzero(self.records["id"][: self._top[0]] != NOBODY).tolist()

    def standing_on(self, tile: Tile, size: tuple[int, int]) -> list[int]:
        """The slots of the ground units whose centres are in an area."""
        units = self.records[: self._top[0]]
        columns, rows = units["x"] // TILE - tile[0], units["y"] // TILE - tile[1]
        within = (
            (units["id"] != NOBODY) & (columns >= 0) & (columns < size[0]) & (rows >= 0) & (rows < size[1])
        )
        slots = np.flatnonzero(within & (units["shelter"] == NOBODY)).tolist()
        return [slot for slot in slots if not (self.kind_of(slot).flies or any(self.kind_of(slot).tiles))]

    def referring_to(self, slot: int, field: str) -> list[int]:
        """The slots of the units that have a unit's id as their `shelter`, or in some other field."""
        units = self.records[: self._top[0]]
        return np.flatnonzero((units[field] == self.id[slot]) & (units["id"] != NOBODY)).tolist()

    def allocate(self, name: str, owner: int, point: Point, *, complete: bool) -> int:
        """Fills the lowest free slot with a new unit at full health, and returns the slot."""
        if self._free_slots:
            slot = heapq.heappop(self._free_slots)
        else:
            slot = self._top[0]
            self._top[0] += 1
        cell = self.cell[slot]  # the spatial grid has yet to clear the cell of the slot's last unit
        self.bytes[slot * _SIZE : (slot + 1) * _SIZE] = _BLANK
        self._last_id[slot] = (self._last_id[slot] + SLOTS) % 2**31
        self.id[slot], self.cell[slot] = self._last_id[slot], cell
        self.kind[slot], self.owner[slot], self.complete[slot] = self._numbers[name], owner, complete
        self.x[slot], self.y[slot] = point[0] * PX, point[1] * PX
        kind = self.kind_of(slot)
        self.hp[slot], self.shields[slot] = kind.hp * HP, kind.shields * HP
        self.energy[slot] = min(self._rules.combat.start_energy, kind.energy) * HP
        if kind.munition and not self._rules.units[kind.munition].made_by:
            self.ammo[slot] = kind.ammo  # mines come with their layer
        self.shelter[slot] = self.patient[slot] = self.struck_by[slot] = self.parent[slot] = NOBODY
        self.target[slot] = self.unreachable[slot] = self.striking[slot] = self.depot[slot] = NOBODY
        self.seen_by[slot] = 0 if owner == NEUTRAL else 1 << owner
        return slot

    def release(self, slot: int) -> None:
        """Empties a slot, so that it can be used again."""
        self.id[slot] = NOBODY
        heapq.heappush(self._free_slots, slot)

    def set_kind(self, slot: int, name: str) -> None:
        """Makes a unit a finished one of a kind, keeping its id and the damage that it has taken."""
        before = self.kind_of(slot)
        self.kind[slot], self.complete[slot] = self._numbers[name], 1
        if gain := self.kind_of(slot).hp - before.hp:
            self.hp[slot] = max(self.hp[slot] + gain * HP, HP)
        self.shields[slot] += max(self.kind_of(slot).shields - before.shields, 0) * HP
        if not self.kind_of(slot).energy:
            self.energy[slot] = 0

    def set_position(self, slot: int, point: Point) -> None:
        """Moves a unit at once, with the munitions inside it, and drops its waypoint."""
        for one in slot, *(self.referring_to(slot, "shelter") if self.ammo[slot] else ()):
            self.x[one], self.y[one], self.way_steps[one] = point[0] * PX, point[1] * PX, 0

    def write_order(
        self, slot: int, order: int, target: int, style: int, goal: Point | None, slack_px: int
    ) -> None:
        """Writes the fields of an order. `GameState.set_order` also ends what the old order involved."""
        if goal is None:
            self.order[slot], self.style[slot], self.target[slot] = order, style, target
        else:
            start, x, y = slot * _SIZE + _ORDER_START, goal[0] * PX, goal[1] * PX
            _ORDER.pack_into(self.bytes, start, order, style, x, y, target, slack_px * PX)
        self.inside[slot] = self.way_steps[slot] = self.lingering[slot] = 0
