"""The game's arrays, and the one place where units come, change and go."""

import heapq
import struct
from collections.abc import Callable, Sequence
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from sim.rts.geometry import FRAME_MS, STEP_FRAMES, TILE_PX, Point, Tile, area_of, centre_of, tile_of
from sim.rts.kernel import layout
from sim.rts.kernel.layout import FREE, HP, NEUTRAL, NOBODY, PX, SLOT_MASK, SLOTS, TILE, WALL
from sim.rts.maps.model import GameMap
from sim.rts.rules.model import Kind, Rules
from sim.rts.rules.naming import NameTable
from sim.rts.state import tables
from sim.rts.state.player_state import PlayerState
from sim.rts.state.unit_views import ORDER_NAMES as ORDER_NAMES
from sim.rts.state.unit_views import Descriptions
from sim.rts.unit import Unit

_BLANK = bytes(layout.UNIT.itemsize)
_ORDER_OFFSET = 4 * (layout.UNIT.names or ()).index("order")
_write_order = struct.Struct("6i").pack_into  # from `order` to `slack` in one go


class GameEvent(Struct, frozen=True):
    frame: int
    player: int
    what: str  # completed or lost
    name: str


class Spell(Struct, frozen=True):
    """A scan or a storm. It is kept only to be drawn."""

    player: int
    name: str
    at: Point
    radius_px: int
    until: int  # the frame


class Columns:
    """An array of records, a field at a time. A memoryview is read three times as fast as a numpy array."""

    def __init__(self, records: tables.Records) -> None:
        for name in records.dtype.names or ():
            setattr(self, name, memoryview(records[name].data))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> memoryview: ...


class GameState:
    def __init__(self, rules: Rules, game_map: GameMap, sides: Sequence[PlayerState], random: int) -> None:
        self.rules = rules
        self.map = game_map
        self.sides = sides
        self.frame = 0
        self.kind_names = [kind.mode_of or name for name, kind in rules.units.items()]
        self.kinds = list(rules.units.values())
        self.substitutes = NameTable(
            rules,
            (
                (name, [name, *(other for other, kind in rules.units.items() if name in kind.stands_in_for)])
                for name in [*rules.units, *rules.upgrades]
            ),
        )
        """Each kind, and those that stand in for it."""
        self._kind_numbers = {name: number for number, name in enumerate(rules.units)}
        self._widest_px = max(max(kind.tiles) for kind in self.kinds) * TILE_PX
        self._supplies = [  # in halves: used, provided, and used by an army
            (used := round(2 * kind.supply), round(2 * kind.supply_provided), used * (kind.role == "unit"))
            for kind in self.kinds
        ]

        self.stats = tables.stats_table(rules)
        self.weapons = tables.weapons_table(rules)
        self.games = tables.game_record(rules, self.stats, random)
        self.units = np.zeros(SLOTS, layout.UNIT)
        self.units["id"] = NOBODY
        self._bytes = self.units.view(np.uint8).data
        self.kernel_arrays = self.games, self.units, self.stats
        self.banks = np.zeros(layout.PLAYERS, layout.BANK)
        self.unit, self.game, self.bank = Columns(self.units), Columns(self.games), Columns(self.banks)
        for number, side in enumerate(sides):
            side.counters.minerals = self.bank.minerals[number : number + 1].toreadonly()
            side.counters.gas = self.bank.gas[number : number + 1].toreadonly()

        self.ground = np.where(game_map.walkable, FREE, WALL).astype(np.int16)
        self.high = game_map.high.astype(np.int32)
        self.sight = np.zeros((layout.PLAYERS, *self.ground.shape), np.int32)
        self.detection = np.zeros_like(self.sight)
        self.power = np.zeros_like(self.sight)  # how many of the player's pylons reach each tile
        self.creep = np.zeros(self.ground.shape, bool)
        self.near_resources = np.zeros(self.ground.shape, bool)

        self.making: dict[int, str] = {}  # by slot
        self.descriptions = Descriptions(rules, self.units, self.making)
        self.due: dict[int, int] = {}  # by slot, the frame in which a building that needs no worker is done
        self.log: list[GameEvent] = []
        self.spells: list[Spell] = []  # some may be over
        self._free_slots: list[int] = []
        self._last_id = list(range(-SLOTS, 0))
        self._timers: list[tuple[int, int, Callable[[int], None]]] = []
        self._timer_numbers = count()

    def at(self, frame: int, callback: Callable[[int], None]) -> None:
        """Call back in the step that holds `frame`, with that frame, so that timers can carry remainders."""
        heapq.heappush(self._timers, (frame, next(self._timer_numbers), callback))

    def advance(self) -> None:
        """Move the clock on by a step, and run the timers that are due."""
        self.frame = self.game.frame[0] = self.frame + STEP_FRAMES
        first, second = self.sides
        first.counters.seconds = second.counters.seconds = self.frame * FRAME_MS / 1000
        while self._timers and self._timers[0][0] <= self.frame:
            frame, _, callback = heapq.heappop(self._timers)
            callback(frame)

    def slot_of(self, unit_id: int) -> int | None:
        slot = unit_id & SLOT_MASK
        return slot if unit_id >= 0 and self.unit.id[slot] == unit_id else None

    def living(self) -> list[int]:
        return np.flatnonzero(self.units["id"][: self.game.top[0]] != NOBODY).tolist()

    def name_of(self, slot: int) -> str:
        return self.kind_names[self.unit.kind[slot]]

    def kind_of(self, slot: int) -> Kind:
        return self.kinds[self.unit.kind[slot]]

    def position_of(self, slot: int) -> Point:
        return self.unit.x[slot] // PX, self.unit.y[slot] // PX

    def tile_under(self, kind: Kind, centre: Point) -> Tile:
        """The top left tile of a building or resource."""
        return tile_of((centre[0] - kind.tiles[0] * TILE_PX // 2, centre[1] - kind.tiles[1] * TILE_PX // 2))

    def area_under(self, kind: Kind, centre: Point) -> tuple[slice, slice]:
        return area_of(self.tile_under(kind, centre), kind.tiles)

    def describe(self, slot: int, *, own: bool) -> Unit:
        if own and self.unit.owner[slot] != NEUTRAL:
            return self.descriptions.own((slot,))[0]
        return self.descriptions.shown((slot,))[0]

    def add_unit(self, name: str, owner: int, near: Point) -> int:
        """Add something that takes up no tiles, on open ground unless it flies."""
        point = near if self.rules.units[name].flies else self.nearest_open(near)
        return self._add(name, owner, point, complete=True)

    def add_fixed(self, name: str, owner: int, tile: Tile, *, complete: bool = True, amount: int = 0) -> int:
        """Add a building or a resource, moving aside whatever stands there."""
        kind = self.rules.units[name]
        slot = self._add(name, owner, centre_of(tile, kind.tiles), complete=complete)
        self.unit.amount[slot] = amount
        self._cover(area_of(tile, kind.tiles), slot)
        if owner == NEUTRAL:
            self.near_resources[area_of(tile, kind.tiles, self.rules.economy.depot_gap_tiles)] = True
        else:
            self.sides[owner].known_occupied[area_of(tile, kind.tiles)] = True
        for other in self.standing_on(tile, kind.tiles):
            self.put(other, self.nearest_open(self.position_of(other)))
        return slot

    def standing_on(self, tile: Tile, size: tuple[int, int]) -> list[int]:
        """The ground units whose centres are in an area."""
        units = self.units[: self.game.top[0]]
        columns, rows = units["x"] // TILE - tile[0], units["y"] // TILE - tile[1]
        within = (
            (units["id"] != NOBODY) & (columns >= 0) & (columns < size[0]) & (rows >= 0) & (rows < size[1])
        )
        slots = np.flatnonzero(within).tolist()
        return [slot for slot in slots if not (self.kind_of(slot).flies or any(self.kind_of(slot).tiles))]

    def nearest_open(self, point: Point, *, walls_only: bool = False) -> Point:
        """The point itself if its tile is open, else the middle of the nearest open tile."""
        column, row = tile_of(point)
        here = self.ground.item(row, column)
        if here == FREE or (walls_only and here != WALL):
            return point
        margin = 3
        while True:
            area = area_of((column, row), (1, 1), margin)
            rows, columns = np.nonzero(self.ground[area] != WALL if walls_only else self.ground[area] == FREE)
            if len(rows):
                xs = (columns + area[1].start) * TILE_PX + TILE_PX // 2
                ys = (rows + area[0].start) * TILE_PX + TILE_PX // 2
                right, down = self.inwards(point)
                best = np.lexsort((-right * xs, -down * ys, (xs - point[0]) ** 2 + (ys - point[1]) ** 2))[0]
                return int(xs[best]), int(ys[best])
            margin *= 2

    def change(self, slot: int, name: str) -> None:
        """Turn a thing into a finished one of another kind (or the same), keeping its id and its wounds."""
        before = self.kind_of(slot)
        self._count(slot, -1)
        self.unit.kind[slot], self.unit.complete[slot] = self._kind_numbers[name], 1
        if gain := self.kind_of(slot).hp - before.hp:
            self.unit.hp[slot] = max(self.unit.hp[slot] + gain * HP, HP)
        self.unit.shields[slot] += max(self.kind_of(slot).shields - before.shields, 0) * HP
        self._count(slot, +1)

    def set_order(
        self,
        slot: int,
        order: int = layout.IDLE,
        target: int = NOBODY,
        style: int = 0,
        goal: Point | None = None,
        slack_px: int = 0,
    ) -> None:
        """Replace whatever a unit is doing. One that is in a bunker comes out."""
        unit = self.unit
        if goal is None:
            unit.order[slot], unit.style[slot], unit.target[slot] = order, style, target
        else:
            start = slot * len(_BLANK) + _ORDER_OFFSET
            _write_order(self._bytes, start, order, style, goal[0] * PX, goal[1] * PX, target, slack_px * PX)
        unit.inside[slot] = unit.way_steps[slot] = unit.lingering[slot] = 0
        side = self.sides[unit.owner[slot]]
        if order == layout.IDLE:
            self.game.maybe_idle[0] |= 1 << side.number
        if side.errands.pop(slot, None):
            side.reckon()
        if unit.shelter[slot] != NOBODY:
            unit.shelter[slot] = NOBODY
            self.put(slot, self.nearest_open(self.position_of(slot)))

    def sheltered_by(self, bunker: int) -> list[int]:
        if not self.kind_of(bunker).holds:
            return []
        units = self.units[: self.game.top[0]]
        return np.flatnonzero((units["shelter"] == self.unit.id[bunker]) & (units["id"] != NOBODY)).tolist()

    def credit(self, side: PlayerState, name: str, frame: int) -> None:
        """Note that a unit, a building or an upgrade has been completed."""
        side.completed[name] = side.completed.get(name, 0) + 1
        side.first_completed.setdefault(name, frame)
        if name in self.rules.units:
            side.build_score += self.rules.units[name].build_score
        self.log.append(GameEvent(frame, side.number, "completed", name))

    def put(self, slot: int, point: Point) -> None:
        self.unit.x[slot], self.unit.y[slot], self.unit.way_steps[slot] = point[0] * PX, point[1] * PX, 0

    def inwards(self, point: Point) -> tuple[int, int]:
        """The signs of the way to the map's middle. Using them, not left or up, treats every start alike."""
        middle_x, middle_y = self.map.centre
        return (1 if point[0] < middle_x else -1), (1 if point[1] < middle_y else -1)

    def beside(self, slot: int, across_px: int = 0) -> Point:
        """A place just outside a building, on the side that faces the map's middle."""
        x, y = self.position_of(slot)
        right, down = self.inwards((x, y))
        x, y = x + right * across_px, y + down * (self.kind_of(slot).tiles[1] + 1) * TILE_PX // 2
        return min(max(x, 0), self.map.width * TILE_PX - 1), min(max(y, 0), self.map.height * TILE_PX - 1)

    def remove(self, slot: int) -> None:
        kind = self.kind_of(slot)
        self._count(slot, -1)
        if any(kind.tiles):
            area = self.area_under(kind, self.position_of(slot))
            self._cover(area, FREE)
            for side in self.sides:
                unit_id = self.unit.id[slot]
                if self.unit.seen_by[slot] >> side.number & 1:
                    self.forget(side, unit_id, area)
                elif unit_id in side.remembered:
                    side.gone_unseen[unit_id], side.gone_tiles = area, None
        self.unit.id[slot] = NOBODY
        heapq.heappush(self._free_slots, slot)

    def forget(self, side: PlayerState, thing_id: int, area: tuple[slice, slice]) -> None:
        """A player learns that a thing is gone. What it remembers of others may overlap that ground."""
        side.forget(thing_id)
        side.known_occupied[area] = False
        rows, columns = area
        x, y = (columns.start + columns.stop) * TILE_PX // 2, (rows.start + rows.stop) * TILE_PX // 2
        for other in side.remembered.values():
            if abs(other.position[0] - x) < self._widest_px and abs(other.position[1] - y) < self._widest_px:
                side.known_occupied[self.area_under(self.rules.units[other.kind], other.position)] = True
        for slot in set(self.ground[area].ravel().tolist()):
            if slot >= 0 and self.unit.owner[slot] == side.number:
                side.known_occupied[self.area_under(self.kind_of(slot), self.position_of(slot))] = True

    def _cover(self, area: tuple[slice, slice], occupant: int) -> None:
        game, (rows, columns) = self.game, area
        self.ground[area] = occupant
        game.ground_version[0] += 1
        left, right, top, bottom = columns.start, columns.stop, rows.start, rows.stop
        if game.changed_right[0]:
            left, right = min(left, game.changed_left[0]), max(right, game.changed_right[0])
            top, bottom = min(top, game.changed_top[0]), max(bottom, game.changed_bottom[0])
        game.changed_left[0], game.changed_right[0] = left, right
        game.changed_top[0], game.changed_bottom[0] = top, bottom

    def _add(self, name: str, owner: int, point: Point, *, complete: bool) -> int:
        if owner != NEUTRAL:
            self.sides[owner].check_room()
        if self._free_slots:
            slot = heapq.heappop(self._free_slots)
        else:
            slot = self.game.top[0]
            self.game.top[0] += 1
        unit = self.unit
        cell = unit.cell[slot]  # the grid has yet to empty the last tenant's cell
        self._bytes[slot * len(_BLANK) : (slot + 1) * len(_BLANK)] = _BLANK
        self._last_id[slot] = (self._last_id[slot] + SLOTS) % 2**31
        unit.id[slot], unit.cell[slot] = self._last_id[slot], cell
        unit.kind[slot], unit.owner[slot], unit.complete[slot] = self._kind_numbers[name], owner, complete
        unit.x[slot], unit.y[slot] = point[0] * PX, point[1] * PX
        kind = self.rules.units[name]
        unit.hp[slot], unit.shields[slot] = kind.hp * HP, kind.shields * HP
        unit.energy[slot] = min(self.rules.combat.start_energy, kind.energy) * HP
        unit.shelter[slot] = unit.patient[slot] = unit.struck_by[slot] = NOBODY
        unit.target[slot] = unit.shunned[slot] = unit.striking[slot] = unit.depot[slot] = NOBODY
        unit.seen_by[slot] = 0 if owner == NEUTRAL else 1 << owner
        self._count(slot, +1)
        return slot

    def _count(self, slot: int, sign: int) -> None:
        owner = self.unit.owner[slot]
        if owner == NEUTRAL:
            return
        number = self.unit.kind[slot]
        side, name, kind = self.sides[owner], self.kind_names[number], self.kinds[number]
        side.room -= sign
        if sign > 0:
            side.slots[name][slot] = None
        else:
            del side.slots[name][slot]
            if side.errands.pop(slot, None):
                side.reckon()
        if kind.role == "building":
            side.buildings += sign
            side.counters.layout += 1
            side.note_work()
            first, second = self.sides
            first.counters.game_over = second.counters.game_over = not (first.buildings and second.buildings)
        elif kind.role == "worker":
            self.game.maybe_idle[0] |= 1 << owner
        if self.unit.complete[slot]:
            used, provided, army = self._supplies[number]
            side.finished[name] += sign
            if not (used or provided):
                return
            side.supply_used += sign * used
            side.supply_provided += sign * provided
            side.army_supply += sign * army
        else:
            side.underway[name] += sign
        side.reckon()
