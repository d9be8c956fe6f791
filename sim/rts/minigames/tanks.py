"""The tanks minigame: two players' tanks fight until one player has no base."""

from math import dist, hypot
from random import Random

import numpy as np
from numpy.typing import NDArray

from sim.rts.geometry import FRAME_MS, STEP_FRAMES, TILE_PX, Tile, area_of, centre_of
from sim.rts.kernel.layout import ATTACK, HP, PLAYERS, TILE
from sim.rts.maps.model import DEPOT_TILES, Base
from sim.rts.minigames.base import Minigame, Place, SeenUnit, UnitView
from sim.rts.minigames.settings import BASE, TANK, MinigameConfig, TanksSettings
from sim.rts.minigames.terrain import CLEARING, map_of, nearest_tiles, open_ground
from sim.rts.rules.model import SIZES, Rules

_HOME_SHARE = 0.35  # of the field's width, in which a player's bases stand
_BASE_GAPS = range(16, 5, -2)  # tiles, tried in turn
_TRIES = 200
NO_ENEMY_TILES = 999.0  # tiles: the distance to the nearest enemy when there is none


class TanksGame(Minigame):
    """A game of the tanks minigame. Its field is the same when turned half way round."""

    def __init__(self, config: MinigameConfig[TanksSettings], seed: int) -> None:
        """Raises FileError if the field cannot hold all that the settings ask for."""
        settings, random = config.settings, Random(f"tanks {seed}")
        width, height = settings.width_tiles, settings.height_tiles

        def rotated(tile: Tile, size: tuple[int, int]) -> Tile:
            return width - tile[0] - size[0], height - tile[1] - size[1]

        west = _base_sites(config, random)
        east = [rotated(site, DEPOT_TILES) for site in west]
        ground = open_ground(settings, random, west + east, mirrored=True)
        game_map = map_of(ground, [Base(sites[0], (), start=True) for sites in (west, east)])
        super().__init__(game_map, seed, config.rules)
        ground[:, width // 2 :] = False
        for site in west:
            ground[area_of(site, DEPOT_TILES)] = False
        posts: list[Tile] = []
        for number in range(settings.tanks):
            x, y = centre_of(west[number % len(west)], DEPOT_TILES)
            if not (tiles := nearest_tiles(ground, x / TILE_PX, y / TILE_PX, 1)):
                raise config.no_room_error("tanks")
            posts += tiles
            ground[tiles[0][::-1]] = False
        for player in self.state.players:
            is_west = player.start.site == west[0]
            for site in west if is_west else east:
                self.place(player.number, BASE, site)
            for post in posts:
                self.spawn(player.number, TANK, centre_of(post if is_west else rotated(post, (1, 1))))
        self.refresh_vision()
        self.shot_damage = _shot_damage(config.rules)
        self.wasted_shots = [0] * PLAYERS
        """For each player, the shots at tanks that other shots of the same step had already destroyed."""
        self._box = np.array(config.rules.units[TANK].box_px) / TILE_PX
        self._gaps: list[tuple[NDArray[np.float64], dict[int, tuple[int, float]]]] = []

    def step(self) -> None:
        super().step()
        self._gaps = []

    def destroy(self, slot: int) -> None:
        units = self.state.units
        if self.state.units.name_of(slot) == TANK:
            self.wasted_shots[1 - units.owner[slot]] += int(max(-units.hp[slot], 0) / HP / self.shot_damage)
        super().destroy(slot)

    def gaps(self, player: int) -> tuple[NDArray[np.float64], dict[int, tuple[int, float]]]:
        """The tiles from the edge of each of a player's tanks to each enemy tank's, made once a step.

        Also returns, by each tank's slot, its row of that table and the smallest gap in the row.
        """
        if not self._gaps:
            units, slots = (
                self.state.units.records,
                [list(player.slots[TANK]) for player in self.state.players],
            )
            across, down = (
                np.maximum(abs(at[slots[0]][:, None] - at[slots[1]]) / TILE - size, 0)
                for at, size in zip((units["x"], units["y"]), self._box, strict=True)
            )
            gaps = np.sqrt(across * across + down * down)
            for table, own in zip((gaps, gaps.T), slots, strict=True):
                least = table.min(axis=1, initial=NO_ENEMY_TILES).tolist()
                self._gaps.append((table, dict(zip(own, enumerate(least), strict=True))))
        return self._gaps[player]


def _shot_damage(rules: Rules) -> float:
    weapon, kind = rules.weapons[rules.units[TANK].ground_weapon or ""], rules.units[TANK]
    percent = rules.combat.damage_types[weapon.damage_type][SIZES.index(kind.size)]
    return weapon.hits * max((weapon.damage - kind.armour) * percent / 100, 0.5)


def _base_sites(config: MinigameConfig[TanksSettings], random: Random) -> list[Tile]:
    """The sites of the western player's bases, as far apart as there is room for."""
    settings, edge = config.settings, CLEARING + 1
    right, bottom = int(settings.width_tiles * _HOME_SHARE) - 2, settings.height_tiles - edge - DEPOT_TILES[1]
    for gap in _BASE_GAPS:
        sites: list[Tile] = []
        for _ in range(_TRIES):
            site = random.randint(edge, right), random.randint(edge, bottom)
            if all(dist(site, other) >= gap for other in sites):
                sites.append(site)
                if len(sites) == settings.bases:
                    return sites
    raise config.no_room_error("bases")


class Tank(UnitView):
    """One tank's view and orders in the tanks minigame."""

    _game: TanksGame

    def __init__(self, game: TanksGame, unit_id: int) -> None:
        super().__init__(game, unit_id)
        kind = self.rules.units[TANK]
        self.full_hp = kind.hp
        self._box = [side / TILE_PX for side in kind.box_px]
        self.size_tiles = max(self._box)
        self.range_tiles = self.rules.weapons[kind.ground_weapon or ""].range_px / TILE_PX
        self.shot_damage = game.shot_damage
        """What one shot takes from a tank."""

    @property
    def hp(self) -> float:
        return self._units.hp[self._slot] / HP

    @property
    def reload_seconds(self) -> float:
        """The time until it can fire, or 0 if it can fire in this step."""
        frames = self._units.cooldown[self._slot]
        return (frames - 1) // STEP_FRAMES * STEP_FRAMES * FRAME_MS / 1000 if frames > 0 else 0.0

    @property
    def enemy_tiles(self) -> float:
        """The distance from its edge to that of the nearest enemy tank, or 999 if either is gone."""
        row = self._game.gaps(self._owner)[1].get(self._slot)  # a dead tank's halt handlers may ask
        return row[1] if row else NO_ENEMY_TILES

    def enemies_within(self, tiles: float) -> list[SeenUnit]:
        """The enemy's tanks within a distance, edge to edge, nearest first."""
        table, rows = self._game.gaps(self._owner)
        if self._slot not in rows:
            return []
        gaps, enemies = table[rows[self._slot][0]], self.enemies()
        return [enemies[at] for at in gaps.argsort(kind="stable")[: np.count_nonzero(gaps <= tiles)].tolist()]

    def in_range(self, enemy_id: int) -> bool:
        """Whether an enemy tank is still there, and its gun can reach it."""
        slot, units = self._units.slot_of(enemy_id), self._units
        if slot is None:
            return False
        across = abs(units.x[slot] - units.x[self._slot]) / TILE - self._box[0]
        down = abs(units.y[slot] - units.y[self._slot]) / TILE - self._box[1]
        return hypot(max(across, 0), max(down, 0)) <= self.range_tiles

    def enemy_hp(self, enemy_id: int) -> float:
        """An enemy's hit points, or 0 once it is destroyed."""
        slot = self._units.slot_of(enemy_id)
        return 0 if slot is None else self._units.hp[slot] / HP

    def friends(self) -> tuple[SeenUnit, ...]:
        """Its player's tanks, itself among them."""
        return self._game.sightings(self._owner, TANK)

    def enemies(self) -> tuple[SeenUnit, ...]:
        return self._game.sightings(1 - self._owner, TANK)

    def bases(self) -> tuple[SeenUnit, ...]:
        return self._game.sightings(self._owner, BASE)

    def enemy_bases(self) -> tuple[SeenUnit, ...]:
        return self._game.sightings(1 - self._owner, BASE)

    def attack(self, enemy_id: int) -> bool:
        """Fires on a tank or a base until it is destroyed, following it if need be."""
        if not self._is_free():
            return False
        already = self._units.order[self._slot] == ATTACK and self.target == enemy_id
        return already or self._player.attack(self.id, enemy_id)

    def attack_move(self, to: Place) -> bool:
        """Goes to a place, fighting whatever it meets on the way."""
        return self._is_free() and self._player.attack_move(self.id, self._point(to))
