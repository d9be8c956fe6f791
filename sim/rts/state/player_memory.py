"""What a player remembers under the fog of war: resources and enemy buildings, as last seen."""

import numpy as np
from numpy.typing import NDArray

from sim.rts.geometry import TILE_PX, Slices, area_of, top_left_of
from sim.rts.kernel.queries import sees_any
from sim.rts.rules.model import Rules
from sim.rts.state.tile_layers import TileLayers
from sim.rts.state.unit_table import UnitTable
from sim.rts.unit import Unit


class PlayerMemory:
    """One player's memory. A thing that is removed out of sight stays in it until its place is seen."""

    def __init__(self, player: int, rules: Rules, units: UnitTable, tiles: TileLayers) -> None:
        self.remembered: dict[int, Unit] = {}  # resources and enemy buildings, by id
        self.enemy_buildings: dict[int, Unit] = {}  # those of them that have an owner
        self.known_occupied = np.zeros(tiles.ground.shape, bool)  # by them, or by the player's own buildings
        self.seen_to_die: list[int] = []  # the ids of enemies
        self._player, self._rules, self._units = player, rules, units
        self._ground, self._sight = tiles.ground, tiles.sight[player]
        self._widest_px = max(max(kind.tiles) for kind in units.kinds) * TILE_PX
        self._ghosts: dict[int, Slices] = {}  # the footprints of remembered things that no longer exist
        self._ghost_tiles: NDArray[np.intp] | None = None  # all their tiles, once they have been needed

    def remember(self, thing: Unit) -> None:
        """Records a resource or an enemy building as it is now."""
        if left := self._ghosts.pop(thing.id, None):  # it lifted off unseen, and has landed
            self._ghost_tiles = None
            self._forget(thing.id, left)
        self.remembered[thing.id] = thing
        if thing.owner is not None:
            self.enemy_buildings[thing.id] = thing
        self.known_occupied[self._footprint(thing)] = True

    def on_removed(self, slot: int, footprint: Slices) -> None:
        """Forgets a building or a resource that is being removed in sight, or else keeps it as a ghost."""
        thing_id = self._units.id[slot]
        if self._units.seen_by[slot] >> self._player & 1:
            self._forget(thing_id, footprint)
        elif thing_id in self.remembered and thing_id not in self._ghosts:
            self._ghosts[thing_id], self._ghost_tiles = footprint, None

    def forget_seen_ghosts(self, frame: int) -> None:
        """Forgets the things that no longer exist, and whose places are now in sight."""
        if not self._ghosts:
            return
        if self._ghost_tiles is None:
            covered = np.zeros_like(self.known_occupied)
            for area in self._ghosts.values():
                covered[area] = True
            self._ghost_tiles = np.flatnonzero(covered)
        if not sees_any(self._sight, self._ghost_tiles, frame):
            return
        self._ghost_tiles = None
        for ghost, area in list(self._ghosts.items()):
            if np.count_nonzero(self._sight[area] > frame):
                del self._ghosts[ghost]
                self._forget(ghost, area)

    def _forget(self, thing_id: int, area: Slices) -> None:
        self.remembered.pop(thing_id, None)
        self.enemy_buildings.pop(thing_id, None)
        self.known_occupied[area] = False
        # Other remembered things, and the player's own buildings, may overlap that area.
        rows, columns = area
        x, y = (columns.start + columns.stop) * TILE_PX // 2, (rows.start + rows.stop) * TILE_PX // 2
        for other in self.remembered.values():
            if abs(other.x - x) < self._widest_px and abs(other.y - y) < self._widest_px:
                self.known_occupied[self._footprint(other)] = True
        for slot in set(self._ground[area].ravel().tolist()):
            if slot >= 0 and self._units.owner[slot] == self._player:
                self.known_occupied[self._units.footprint_of(slot)] = True

    def _footprint(self, thing: Unit) -> Slices:
        size = self._rules.units[thing.kind].tiles
        return area_of(top_left_of(thing.position, size), size)
