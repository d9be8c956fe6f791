"""The gather minigame: workers mine as much as they can, among rocks and wanderers."""

from random import Random

import numpy as np
from msgspec import Struct

from sim.rts.geometry import FRAME_MS, STEP_FRAMES, STEP_MS, TILE_PX, Tile, area_of, centre_of
from sim.rts.kernel.layout import GATHER, IDLE, NEUTRAL, REPAIR, RETURNING, SLOT_MASK, STAY, TILE, WAITING
from sim.rts.maps.masks import fitting
from sim.rts.maps.model import DEPOT_TILES, PATCH_TILES, Base, Mask
from sim.rts.minigames.base import Minigame, SeenUnit, UnitView
from sim.rts.minigames.settings import BASE, WANDERER, WORKER, GatherSettings, MinigameConfig
from sim.rts.minigames.terrain import CLEARING, map_of, nearest_tiles, open_ground, random_tile

GATHERERS, WANDERERS = 0, 1  # the wanderers are the second player, so that workers must go round them
_WANDER_TILES = 6
_WANDER_FRAMES = 16 * STEP_FRAMES  # between looks for wanderers that have stopped


class MineralPatch(Struct, frozen=True):
    """A mineral patch, with its place in tiles."""

    id: int
    x: float
    y: float
    trip_seconds: float  # there and back with one load, if nothing is in the way and nobody else is mining


class GatherGame(Minigame):
    """A game of the gather minigame."""

    def __init__(self, config: MinigameConfig[GatherSettings], seed: int) -> None:
        """Raises FileError if the field cannot hold all that the settings ask for."""
        settings, self._random = config.settings, Random(f"gather {seed}")
        x, y = (
            self._random.randrange(n // 4, 3 * n // 4) for n in (settings.width_tiles, settings.height_tiles)
        )
        site = x - 2, y - 1
        ground = open_ground(settings, self._random, [site])
        tiles = _patch_tiles(config, self._random, ground, site)
        home = Base(site, tiles, start=True, mineral_amount=settings.patch_minerals)
        super().__init__(map_of(ground, [home, Base(site, (), start=True)]), seed, config.rules)
        self.place(GATHERERS, BASE, site)
        self._add_units(config, site)
        self.refresh_vision()
        self.patches = self._measure_patches(site)
        """The patches that have minerals left, by id."""
        self.patches_at_start = len(self.patches)
        self._ground_version = self.state.game.ground_version[0]
        units = self.state.units.records[: self.state.game.top[0]]
        self._orders, self._intents, self._worker_phases = units["order"], units["intent"], units["phase"]
        self._ready_at = units["ready_at"]
        self.queueing_seconds = 0.0
        """The time that all the workers together have waited for their turn at a patch."""

    def step(self) -> None:
        state = self.state
        if state.frame % _WANDER_FRAMES == 0:
            self._wander()
        super().step()
        waiting = (self._worker_phases == WAITING) & (self._orders == GATHER) & (self._ready_at > state.frame)
        self.queueing_seconds += int(np.count_nonzero(waiting)) * STEP_MS / 1000
        if state.game.ground_version[0] != self._ground_version:
            self._ground_version = state.game.ground_version[0]
            self.patches = {
                one: patch for one, patch in self.patches.items() if state.units.slot_of(one) is not None
            }

    @property
    def gathered(self) -> int:
        """The minerals delivered to the base so far."""
        return self.state.bank.minerals_gathered[GATHERERS]

    @property
    def minerals_left(self) -> int:
        """The minerals still in the patches."""
        return sum(self.state.units.amount[one & SLOT_MASK] for one in self.patches)

    @property
    def all_gathered(self) -> bool:
        """Whether every mineral has been delivered."""
        load = self.state.units.load
        return not self.patches and not any(
            load[slot] for slot in self.state.players[GATHERERS].slots[WORKER]
        )

    def _move(self) -> None:
        """Moves gatherers as if they were repairers, so that they collide, which in the RTS they do not."""
        walking = (self._orders == GATHER) & (self._intents != STAY)
        self._orders[walking] = REPAIR
        super()._move()
        self._orders[walking] = GATHER

    def _wander(self) -> None:
        state, reach = self.state, _WANDER_TILES
        for slot in self.state.players[WANDERERS].slots[WANDERER]:
            if state.units.order[slot] == IDLE:
                x, y = (
                    at // TILE_PX + self._random.randint(-reach, reach)
                    for at in state.units.position_of(slot)
                )
                if 0 <= x < state.map.width and 0 <= y < state.map.height and state.map.walkable[y, x]:
                    self.players[WANDERERS].move(state.units.id[slot], centre_of((x, y)))

    def _add_units(self, config: MinigameConfig[GatherSettings], site: Tile) -> None:
        free = self.players[GATHERERS].open_ground()
        middle = (at / TILE_PX for at in centre_of(site, DEPOT_TILES))
        tiles = nearest_tiles(free, next(middle), next(middle), config.settings.workers)
        if len(tiles) < config.settings.workers:
            raise config.no_room_error("workers")
        for x, y in tiles:
            self.spawn(GATHERERS, WORKER, centre_of((x, y)))
            free[y, x] = False
        for _ in range(config.settings.wanderers):
            if (tile := random_tile(free, self._random)) is None:
                raise config.no_room_error("wanderers")
            self.spawn(WANDERERS, WANDERER, centre_of(tile))
            free[tile[::-1]] = False

    def _measure_patches(self, site: Tile) -> dict[int, MineralPatch]:
        state, economy = self.state, self.state.rules.economy
        rows, columns = area_of(site, DEPOT_TILES)
        depot_tiles = [
            (x, y) for x in range(columns.start, columns.stop) for y in range(rows.start, rows.stop)
        ]
        walks = np.min([self.walks(door) for door in depot_tiles], axis=0)
        frames_a_tile = TILE_PX / state.rules.units[WORKER].speed
        patches = {}
        for slot in state.units.living():
            if state.units.owner[slot] == NEUTRAL:
                # A worker stops at the edge of each, which saves it nearly two tiles.
                tiles = max(float(walks[state.units.footprint_of(slot)].min()) - 1.7, 0)
                frames = 2 * (tiles * frames_a_tile + economy.mining_turn_frames) + economy.mining_frames
                one, x, y = state.units.id[slot], state.units.x[slot] / TILE, state.units.y[slot] / TILE
                patches[one] = MineralPatch(one, x, y, frames * FRAME_MS / 1000)
        return patches


def _patch_tiles(
    config: MinigameConfig[GatherSettings], random: Random, ground: Mask, site: Tile
) -> tuple[Tile, ...]:
    """The top left tiles of the patches. Each has open ground all round, so that it cuts nothing off."""
    free, tiles = ground.copy(), []
    free[area_of(site, DEPOT_TILES, CLEARING)] = False
    for _ in range(config.settings.fields):
        middle = random_tile(free, random) or site
        for _ in range(config.settings.patches_per_field):
            room = fitting(free, (PATCH_TILES[0] + 2, PATCH_TILES[1] + 2))
            if not (corners := nearest_tiles(room, *middle, 3)):
                raise config.no_room_error("fields")
            x, y = random.choice(corners)
            tiles.append((x + 1, y + 1))
            free[area_of(tiles[-1], PATCH_TILES)] = False
    return tuple(tiles)


class Worker(UnitView):
    """One worker's view and orders in the gather minigame."""

    _game: GatherGame

    @property
    def load(self) -> int:
        """The minerals that it is carrying."""
        return self._units.load[self._slot]

    @property
    def speed_share(self) -> float:
        """How much of its full stride it made in the last step. It is 1 if it did not mean to move."""
        units, slot = self._units, self._slot
        if units.intent[slot] == STAY:
            return 1.0
        stride = self.rules.units[WORKER].speed * STEP_FRAMES * TILE / TILE_PX
        return float((units.vx[slot] ** 2 + units.vy[slot] ** 2) ** 0.5 / stride)

    @property
    def base(self) -> SeenUnit:
        return self._game.sightings(GATHERERS, BASE)[0]

    @property
    def patch_count(self) -> int:
        return len(self._game.patches)

    def patches(self) -> list[MineralPatch]:
        """The patches that have minerals left."""
        return list(self._game.patches.values())

    def patch(self, patch_id: int | None) -> MineralPatch | None:
        """The patch with an id, or None once it is mined out."""
        return None if patch_id is None else self._game.patches.get(patch_id)

    def minerals_in(self, patch_id: int) -> int:
        """The minerals left in a patch."""
        slot = self._units.slot_of(patch_id)
        return 0 if slot is None else self._units.amount[slot]

    def workers(self) -> tuple[SeenUnit, ...]:
        return self._game.sightings(GATHERERS, WORKER)

    def wanderers(self) -> tuple[SeenUnit, ...]:
        return self._game.sightings(WANDERERS, WANDERER)

    def gather(self, patch_id: int) -> bool:
        """Takes any load to the base, and then goes to and fro between the base and a patch."""
        return self._is_free() and self._player.gather(self.id, patch_id)

    def deliver(self) -> bool:
        """Takes its load to the base, without choosing a patch."""
        if not self.load:
            return self.refuse("it is carrying nothing")
        if not self._is_free():
            return False
        if self._units.order[self._slot] != GATHER:
            self._state.set_order(self._slot, GATHER)
            self._units.phase[self._slot] = RETURNING
        return True
