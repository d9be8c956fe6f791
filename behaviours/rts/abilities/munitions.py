"""The automatic building of scarabs and interceptors, and laying of mines."""

from collections.abc import Iterable
from itertools import repeat
from math import cos, dist, inf, sin, tau

from behaviours.rts.abilities.loans import Loans
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point, tile_of
from sim.rts.unit import Unit, Units

_QUARRY_PX = 8 * TILE_PX  # an enemy this near is likely to come over a mine
_TOO_LATE_PX = 3 * TILE_PX  # and one this near would shoot it before it is buried
_AT_FEET_PX = 3 * TILE_PX
_DASH_PX = 4 * TILE_PX  # the furthest that it goes under fire
_BLAST_PX = 4 * TILE_PX  # friends and buildings are kept this far from a mine
_SPACING_PX = 5 * TILE_PX // 2  # nearer than this, one mine's blast destroys the next
_FIELD_TILES = (6, 9, 12)  # how far ahead of a resting vulture it lays
_RINGS = [  # the places so far off, each as its distance in tiles and its offset in pixels
    (tiles, round(cos(tau * n / 24) * tiles * TILE_PX), round(sin(tau * n / 24) * tiles * TILE_PX))
    for tiles in _FIELD_TILES
    for n in range(24)
]
_FIELD_SECONDS = 6  # between looks for places


class Munitions(RtsBehaviour):
    """Keeps reavers and carriers armed, and has vultures lay mines, without the plan."""

    update_steps = 4

    def start(self) -> None:
        kinds = self.player.rules.units
        owners = {name: kind.munition for name, kind in kinds.items() if kind.munition and not kind.mode_of}
        self._builds = {name: munition for name, munition in owners.items() if kinds[munition].made_by}
        self._lays = {name: munition for name, munition in owners.items() if not kinds[munition].made_by}
        self._walkers = [name for name, kind in kinds.items() if kind.places and not kind.munition]
        self._prey = {name for name, kind in kinds.items() if kind.places and not kind.hovers}
        self._was_at: dict[int, Point] = {}  # of the layers in a fight, at the last update
        self._next_field = 0.0

    def update(self) -> None:
        player, finished = self.player, self._counters.finished
        for name, munition in self._builds.items():
            if finished[name] and not player.lacks(munition):
                self._arm(player.units(name), munition)
        for name, mine in self._lays.items():
            if finished[name] and all(map(player.finished, player.rules.units[mine].requires)):
                self._lay(name, mine)

    def _arm(self, units: list[Unit], munition: str) -> None:
        player = self.player
        most = player.most_ammo(units[0])
        short = [one for one in units if one.ammo < most]
        if sum([most - one.ammo for one in short]) > player.underway(munition):
            for unit in short:
                player.train(munition, unit)

    def _lay(self, kind: str, mine: str) -> None:
        player, loans, opponent = self.player, self.peer(Loans), self.peer(OpponentModel)
        away, self._was_at, was_at = loans.lent_to(self), {}, self._was_at
        for unit in away:
            goal = player.destination(unit) or unit.position
            caught = dist(unit.position, goal) > _DASH_PX and within([unit], opponent.visible, _QUARRY_PX)
            if unit.order != "lay" or (caught and player.stop(unit)):
                loans.give_back(unit)
        quarry = Units([one for one in opponent.visible if one.kind in self._prey])
        is_due = self._counters.seconds >= self._next_field
        if not (quarry or is_due):
            return
        layers = [one for one in player.units(kind) if one.ammo and not one.shelter]
        near = list(filter(loans.is_free, within(layers, quarry, _QUARRY_PX)))
        if not (near or is_due):
            return
        taken: list[Point] = [one.position for one in player.units(mine)]
        taken += [player.destination(one) or one.position for one in away]
        if near:
            self._was_at = {one.id: one.position for one in near}
            spots = {
                one: spot for one in near if (spot := self._spot_in_fight(one, quarry, was_at.get(one.id)))
            }
            friends = [(one.x, one.y) for one in player.units(*self._walkers)] if spots else []
            for unit, spot in spots.items():
                if _is_clear(spot, taken, _SPACING_PX) and _is_clear(spot, friends, _BLAST_PX):
                    if spot == unit.position:
                        player.lay_mine(unit)
                    elif player.lay_mine(unit, spot):
                        loans.borrow(unit, self)
                    taken.append(spot)
        else:
            self._next_field = self._counters.seconds + _FIELD_SECONDS
            resting = [one for one in layers if one.order == "idle" and one.target is None and one.ammo > 1]
            self._lay_field(list(filter(loans.is_free, resting)), taken)

    def _spot_in_fight(self, unit: Unit, quarry: Units, was_at: Point | None) -> Point | None:
        """Return where a mine would hurt the enemy more than its layer, if anywhere.

        That is in the path of a pursuer, or at the feet of a large unit that shoots.
        """
        enemy = quarry.nearest(unit)
        assert enemy is not None
        gap = dist(unit.position, enemy.position)
        if was_at and gap > _TOO_LATE_PX and gap - dist(was_at, enemy.position) > TILE_PX:
            return unit.position
        ranged = self.peer(OpponentModel).strengths.range_px[enemy.kind] > _AT_FEET_PX
        worth_a_dash = (
            ranged and self.player.rules.units[enemy.kind].size == "large" and unit.target is not None
        )
        if worth_a_dash and _AT_FEET_PX < gap <= _AT_FEET_PX + _DASH_PX:
            return enemy.position.towards(unit.position, _AT_FEET_PX)
        return None

    def _lay_field(self, layers: list[Unit], taken: list[Point]) -> None:
        """Send resting vultures to mine the way in to their post. Each keeps its last mine for a fight."""
        player = self.player
        buildings = [one.position for one in player.buildings()] if layers else []
        if not buildings:
            return
        enemy_start = self.peer(EnemyStart).likeliest
        to_enemy, open_ground = player.distance_field(enemy_start.centre).tiles_from, player.open_ground()
        keep_clear = buildings + [base.centre for base in player.map.bases]
        for unit in layers:
            here = to_enemy(unit.position)
            for tiles, right, down in _RINGS:
                column, row = tile_of(spot := (unit.x + right, unit.y + down))
                if (
                    0 <= column < player.map.width
                    and 0 <= row < player.map.height
                    and open_ground[row, column]
                    and here - 1.5 * tiles <= to_enemy(spot) <= here - 0.4 * tiles < inf
                    and _is_clear(spot, taken, _SPACING_PX)
                    and _is_clear(spot, keep_clear, _BLAST_PX)
                    and player.lay_mine(unit, spot)
                ):
                    self.peer(Loans).borrow(unit, self)
                    taken.append(spot)
                    break


def _is_clear(place: Point, others: Iterable[Point], pixels: int) -> bool:
    return min(map(dist, others, repeat(place)), default=inf) >= pixels
