"""A player's view of the game: its own units, what is in sight, and what it remembers."""

from collections.abc import Callable, Iterable
from itertools import chain, islice
from math import sqrt
from random import Random

import numpy as np
from numpy.typing import NDArray

from sim.rts.geometry import (
    FRAME_MS,
    TILE_PX,
    Circles,
    Point,
    Position,
    Tile,
    TilePosition,
    in_pixels,
    in_tiles,
    tile_of,
    top_left_of,
)
from sim.rts.kernel.layout import HP, IDLE, NOBODY, PX, SLOT_MASK, SLOTS, WALL
from sim.rts.kernel.queries import find_enemies, measure_gaps
from sim.rts.maps.distances import DistanceField, walled_off
from sim.rts.maps.model import Base, GameMap, Mask
from sim.rts.orders.base import UnitRef, id_of
from sim.rts.orders.cargo import CargoOrders
from sim.rts.orders.economic import EconomicOrders
from sim.rts.orders.forms import FormOrders
from sim.rts.orders.military import MilitaryOrders
from sim.rts.rules.model import Price, Race, Rules
from sim.rts.state.counters import Counters
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PendingBuild, PlayerState
from sim.rts.state.unit_views import ORDER_NAMES
from sim.rts.systems import costs, placement
from sim.rts.systems.game_systems import GameSystems
from sim.rts.unit import AreaEffect, Unit, Units, UnitTuple


class Player(MilitaryOrders, EconomicOrders, CargoOrders, FormOrders):
    """One player's view of the RTS, and its orders. It shows only what the player could know.

    Everything that it returns is a copy, or is the same for both players. Supply is as shown on screen. A
    look-up with a name that is not a kind or an upgrade raises KeyError, whose text gives the nearest name.
    """

    def __init__(self, state: GameState, systems: GameSystems, player: PlayerState, seed: int) -> None:
        super().__init__(state, systems, player)
        self.number: int = player.number
        self.rules: Rules = state.rules
        self.race: Race = state.rules.races[player.race]
        self.race_name: str = player.race
        self.random = Random(f"player {player.number} {seed}")
        """The only source of chance that keeps a match the same for its seed."""
        self.map: GameMap = state.map
        self.start: Base = player.start
        self.counters: Counters = player.counters
        # These two are called so often that a method would slow a match.
        self.finished: Callable[[str], int] = player.counters.finished.__getitem__
        """How many of a kind there are, or the level of an upgrade. A morphing building is its old kind."""
        self.underway: Callable[[str], int] = player.counters.underway.__getitem__
        """How many orders for a kind or an upgrade are paid for and not finished."""
        self._building_kinds = [
            name for name, kind in self.rules.units.items() if kind.role == "building" and not kind.mode_of
        ]
        self._is_building = np.array([kind.role == "building" for kind in state.units.kinds])
        self._found, self._squares = np.empty(SLOTS + 1, np.int32), np.empty(SLOTS, np.int32)
        self._slots_found = self._found.data
        self._find_enemies = find_enemies.bind(
            state.game.records, state.units.records, self.number, self._found
        )

    @property
    def seconds(self) -> float:
        """The game time, in seconds."""
        return self.counters.seconds

    @property
    def game_over(self) -> bool:
        """Whether either player has lost."""
        return self.counters.game_over

    @property
    def minerals(self) -> int:
        """The minerals in the bank."""
        return self.counters.minerals[0]

    @property
    def gas(self) -> int:
        """The gas in the bank."""
        return self.counters.gas[0]

    @property
    def supply_used(self) -> float:
        """The supply in use, including that of units in production."""
        return self.counters.supply_used

    @property
    def supply_total(self) -> float:
        """The supply that finished overlords, depots and pylons provide, up to the cap."""
        return self.counters.supply_total

    @property
    def supply_expected(self) -> float:
        """The total once the overlords, depots or pylons that have been ordered are finished."""
        return self.counters.supply_expected

    @property
    def army_supply(self) -> float:
        """The supply of finished units other than workers."""
        return self.counters.army_supply

    def errands(self) -> dict[int, PendingBuild]:
        """The buildings that workers are walking to start, by the worker's id."""
        return {self._state.units.id[slot]: build for slot, build in self._own_state.pending_builds.items()}

    def walking_to_build(self, kind: str) -> int:
        """How many workers are walking to start a building of a kind."""
        self.rules.units[kind]  # raises for an unknown name, which a count of 0 would hide
        return self.counters.walking_to_build.count(kind)

    def owed(self) -> tuple[int, int]:
        """The minerals and gas that the buildings in `errands` will cost."""
        return self.counters.owed_minerals, self.counters.owed_gas

    def lacks(self, name: str) -> str | None:
        """What stops the player making a kind or an upgrade (a building, money, supply, room), or None."""
        return costs.shortfall(self._state, self._own_state, name)

    def price(self, name: str) -> Price | None:
        """The price of a kind, or of an upgrade's next level, or None if it has no next level."""
        return costs.price_of(self.rules, self._own_state, name)

    def free(self, kind: str) -> int:
        """How many finished buildings of a kind, or that stand in for it, could start something at once."""
        free = self._own_state.free_makers
        if kind not in free:
            free[kind] = len(self._free_makers(self._state.substitutes[kind], None, 1))
        return free[kind]

    def buildings(self) -> UnitTuple:
        """The player's buildings, finished or not."""
        return UnitTuple(self.units(*self._building_kinds))

    def addon_of(self, building: UnitRef) -> Unit | None:
        """The add-on of one of the player's buildings, given as a `Unit` or an id, or None."""
        slot = self._state.units.slot_of(id_of(building))
        if slot is None or self._state.units.owner[slot] != self.number:
            return None
        addon = self._systems.construction.addon_of(slot)
        return None if addon is None else self._state.views.own((addon,))[0]

    def units(self, *kinds: str) -> Units:
        """The player's units and buildings of some kinds, or of all, finished or not."""
        slots = self._own_state.slots
        if len(kinds) == 1:
            return self._state.views.own(slots[kinds[0]])
        groups = filter(None, map(slots.__getitem__, kinds or slots))  # most kinds have none
        return self._state.views.own(chain.from_iterable(groups))

    def oldest(self, kind: str, count: int) -> Units:
        """The first `count` of `units(kind)`, without the cost of listing the rest."""
        return self._state.views.own(islice(self._own_state.slots[kind], count))

    def idle(self, *kinds: str) -> Units:
        """The player's units of some kinds, or of all, that have no order and are not fighting."""
        state, slots = self._state, self._own_state.slots
        if not state.game.maybe_idle[0] >> self.number & 1 and kinds == (self.race.worker,):
            return Units()  # the usual answer to what is asked several times a second
        order, target = state.units.order, state.units.target
        return state.views.own(
            slot
            for kind in kinds or slots
            for slot in slots[kind]
            if order[slot] == IDLE and target[slot] == NOBODY
        )

    def damaged(self, *kinds: str) -> Units:
        """The player's units of some kinds, or of all, that lack hit points, as unfinished buildings do."""
        slots, hp, hurt = self._own_state.slots, self._state.units.hp, []
        for kind in filter(slots.__getitem__, kinds or slots):
            full = self.rules.units[kind].hp * HP
            for slot in slots[kind]:
                if hp[slot] < full:
                    hurt.append(slot)
        return self._state.views.own(hurt)

    def targets(self, kind: str, order: str | None = None) -> list[int]:
        """The id of what each unit of a kind is fighting, gathering or repairing, for those that have one.

        With an `order`, only the units that have that order count.
        """
        target, slots = self._state.units.target, self._own_state.slots[kind]
        if order is not None:
            orders, wanted = self._state.units.order, ORDER_NAMES.index(order)
            return [one for slot in slots if orders[slot] == wanted and (one := target[slot]) != NOBODY]
        return [one for slot in slots if (one := target[slot]) != NOBODY]

    def cooldown(self, unit: UnitRef) -> float | None:
        """The seconds until a unit's weapon is ready, or None unless it is the player's own and alive."""
        slot = self._state.units.slot_of(id_of(unit))
        if slot is None or self._state.units.owner[slot] != self.number:
            return None
        return max(self._state.units.cooldown[slot], 0) * FRAME_MS / 1000

    def seconds_left(self, unit: UnitRef) -> float:
        """The seconds until one of the player's buildings is finished, or a maker's queue is empty."""
        state, slot = self._state, self._state.units.slot_of(id_of(unit))
        if slot is None or state.units.owner[slot] != self.number:
            return 0
        if state.units.complete[slot]:
            jobs = self._systems.jobs.by_maker.get(slot, ())
            frames = sum(job.frames_left if job.due is None else job.due - state.frame for job in jobs)
        else:
            frames = state.units.work_left[slot] or state.finish_frames.get(slot, 0) - state.frame
        return max(frames, 0) * FRAME_MS / 1000

    def in_sight(self, ids: Iterable[int]) -> list[int]:
        """Those of `ids` that exist, and are the player's own or in its sight."""
        living, seen_by, mine = self._state.units.id, self._state.units.seen_by, 1 << self.number
        return [one for one in ids if living[one & SLOT_MASK] == one >= 0 and seen_by[one & SLOT_MASK] & mine]

    def unit(self, unit_id: int) -> Unit | None:
        """The unit, building or resource with an id, or None unless it is the player's own or in sight."""
        unit_id = id_of(unit_id)
        state, units, slot = self._state, self._state.units, unit_id & SLOT_MASK
        if unit_id < 0 or units.id[slot] != unit_id or not units.seen_by[slot] >> self.number & 1:
            return None
        describe = state.views.own if units.owner[slot] == self.number else state.views.visible
        return describe((slot,))[0]

    def enemies(self) -> Units:
        """The enemy's units and buildings that are in sight."""
        count = self._find_enemies()
        return self._state.views.visible(self._slots_found[:count]) if count else Units()

    def enemies_near_buildings(self, pixels: int) -> dict[int, float]:
        """By its id, the distance of each enemy in sight that is within so many pixels of a building."""
        (games, units, _), ids, count = self._state.kernel_arrays, self._state.units.id, self._find_enemies()
        measure_gaps(games, units, self.number, self._is_building, self._found, count, self._squares)
        pairs = zip(self._slots_found[:count], self._squares.data[:count], strict=True)
        return {ids[slot]: sqrt(square) for slot, square in pairs if square <= pixels * pixels}

    def enemy_buildings(self) -> Units:
        """The enemy's buildings, each as last seen. One that died unseen stays until its place is seen."""
        known = self._own_state.memory.enemy_buildings
        seen = [one & SLOT_MASK for one in self.in_sight(known)]
        return Units((known | {one.id: one for one in self._state.views.visible(seen)}).values())

    def resources(self) -> Units:
        """Mineral patches and free geysers, each as last seen."""
        return self._neutral("minerals", "geyser")

    def obstacles(self) -> Units:
        """The rocks and critters that block the ground, each as last seen. They can be attacked."""
        return self._neutral("obstacle")

    def _neutral(self, *roles: str) -> Units:
        kinds, known = self.rules.units, self._own_state.memory.remembered.values()
        return Units(self.unit(one.id) or one for one in known if kinds[one.kind].role in roles)

    def seen_to_die(self, skip: int = 0) -> list[int]:
        """The ids of the enemies that died in sight, in order, less the first `skip`."""
        return self._own_state.memory.seen_to_die[skip:]

    def last_ambush(self) -> tuple[float, Position] | None:
        """The game time and the place of the last attack on the player by something undetected, or None."""
        bank, number = self._state.bank, self.number
        if not (frame := bank.ambushed_at[number]):
            return None
        return frame * FRAME_MS / 1000, Position(bank.ambush_x[number] // PX, bank.ambush_y[number] // PX)

    def area_effects(self) -> list[AreaEffect]:
        """The storms, swarms and the like that lie on the ground: the player's own, and those in sight."""
        effects, found = self._state.effects, []
        for number, owner, _, _, x, y, *_ in effects.on_the_ground():
            name, at = effects.names[number], Position(x // PX, y // PX)
            if owner == self.number or self.sees(at):
                found.append(AreaEffect(name, owner, at, self.rules.abilities[name].radius_px))
        return found

    def sees(self, point: Point) -> bool:
        """Whether a point, in pixels, is in the player's sight now."""
        x, y = in_pixels(point)
        column, row = x // TILE_PX, y // TILE_PX
        on_map = 0 <= column < self.map.width and 0 <= row < self.map.height
        return on_map and bool(self._state.tiles.sight.item(self.number, row, column) > self._state.frame)

    def last_seen(self) -> NDArray[np.float64]:
        """For each tile, as [row, column], the game time at which it was last in sight, or -1."""
        sight = self._state.tiles.sight[self.number]
        return np.where(sight > 0, np.minimum(sight, self._state.frame) * FRAME_MS / 1000, -1.0)

    def last_seen_at(self, point: Point) -> float:
        """The game time at which a point on the map was last in sight, or -1."""
        frame = self._state.tiles.sight.item(self.number, point[1] // TILE_PX, point[0] // TILE_PX)
        return min(frame, self._state.frame) * FRAME_MS / 1000 if frame else -1.0

    def walking_tiles(self, point: Point) -> NDArray[np.float64]:
        """For each tile, as [row, column], how far it is from a place on foot.

        Buildings are ignored, and the map's blockers count as walls. With no way, it is infinite.
        """
        return self.distance_field(point).tiles()

    def distance_field(self, goal: Point, avoid: Circles = ()) -> DistanceField:
        """The distances of `walking_tiles`, and the shortest ways, round any circles to `avoid`."""
        tiles, goal = self._state.tiles, (int(in_pixels(goal)[0]), int(goal[1]))
        if avoid:
            return DistanceField(walled_off(tiles.bare_ground, avoid), goal)
        return tiles.bare_field(goal, tile_of(tiles.nearest_open(goal, walls_only=True)))

    def ground_outside(self, circles: Circles) -> Mask:
        """The tiles, as [row, column], that are not walls, and whose middles are in none of some circles."""
        mask: Mask = walled_off(self._state.tiles.ground, circles) != WALL
        return mask

    def open_ground(self) -> Mask:
        """The tiles, as [row, column], that can be walked on, as far as is known."""
        return self.map.walkable & ~self._own_state.memory.known_occupied

    def tile_under(self, building: Unit) -> TilePosition:
        """The top left tile of a building or a resource."""
        return TilePosition(*top_left_of(building.position, self.rules.units[building.kind].tiles))

    def addon_site(self, parent: str, tile: Tile, addon: str) -> TilePosition:
        """The top left tile of an `addon`, for a building of kind `parent` with its top left on `tile`."""
        kinds = self.rules.units
        return TilePosition(*placement.addon_site(self._state, kinds[parent], in_tiles(tile), kinds[addon]))

    def sites_for(self, kind: str) -> Mask:
        """The top left tiles, as [row, column], of the legal sites for a building, as far as is known."""
        return placement.known_sites(self._state, self._own_state, self.rules.units[kind])

    def can_place(self, kind: str, tile: Tile) -> bool:
        """Whether a site, given by its top left tile, is legal as far as is known."""
        building = self.rules.units[kind]
        return placement.known_problem(self._state, self._own_state, building, in_tiles(tile)) is None
