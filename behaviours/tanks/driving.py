"""Primitives for a tank that acts alone."""

from math import dist, hypot

from behaviours.tanks.base import FAR, TankBehaviour, middle_of, nearest
from posh import action, sense

_ROCK = "#"  # as in the maps' module, which would load numpy
_BACK_TILES = 3
_THREAT_TILES = 2  # beyond its range


class Driving(TankBehaviour):
    """What one tank sees, and the moves that it makes without its squad."""

    @sense
    def health_percent(self) -> float:
        """Its hit points, against a new tank's."""
        return 100 * self.player.hp / self.player.full_hp

    @sense
    def enemy_tiles(self) -> float:
        """From its edge to that of the nearest enemy tank, or 999. A standard gun reaches 7."""
        return self.player.enemy_tiles

    @sense
    def enemy_behind_rock(self) -> bool:
        """There is rock between it and the nearest enemy tank, so the drive there may be long."""
        player, (x, y) = self.player, self.player.place
        if not (enemies := player.enemies_within(player.enemy_tiles)):
            return False
        dx, dy, rows = enemies[0].x - x, enemies[0].y - y, player.map.terrain
        steps = int(hypot(dx, dy)) + 1
        return any(rows[int(y + dy * n / steps)][int(x + dx * n / steps)] == _ROCK for n in range(1, steps))

    @sense
    def enemy_base_tiles(self) -> float:
        """From it to the middle of the nearest enemy base, or 999."""
        base = nearest(self.player.enemy_bases(), self.player.place)
        return FAR if base is None else dist(self.player.place, base.place)

    @sense
    def tank_count(self) -> int:
        """How many tanks its side has."""
        return len(self.player.friends())

    @sense
    def enemy_tank_count(self) -> int:
        """How many tanks the enemy has."""
        return len(self.player.enemies())

    @sense
    def base_count(self) -> int:
        """How many bases its side has."""
        return len(self.player.bases())

    @sense
    def enemy_base_count(self) -> int:
        """How many bases the enemy has."""
        return len(self.player.enemy_bases())

    @action
    def attack_move_to_base(self) -> bool:
        """Drive to the nearest enemy base, fighting whatever it meets as the simulator sees fit."""
        base = nearest(self.player.enemy_bases(), self.player.place)
        return self.player.attack_move(base.place) if base else self.refuse("the enemy has no bases")

    @action
    def attack_base(self) -> bool:
        """Fire on the nearest enemy base, driving up to it if need be."""
        base = nearest(self.player.enemy_bases(), self.player.place)
        return self.player.attack(base.id) if base else self.refuse("the enemy has no bases")

    @action
    def close_in(self) -> bool:
        """Drive towards the nearest enemy tank, without stopping to fire."""
        enemies = self.player.enemies_within(self.player.enemy_tiles)
        return self.player.move(enemies[0].place) if enemies else self.refuse("the enemy has no tanks")

    @action
    def fall_back(self) -> bool:
        """Drive a few tiles away from the enemy tanks that are in range, or nearly."""
        player, (x, y) = self.player, self.player.place
        if not (threats := player.enemies_within(player.range_tiles + _THREAT_TILES)):
            return self.refuse("no enemy tank is near")
        from_x, from_y = middle_of(threats)
        scale = _BACK_TILES / (hypot(x - from_x, y - from_y) or 1)
        return player.move((x + (x - from_x) * scale, y + (y - from_y) * scale))
