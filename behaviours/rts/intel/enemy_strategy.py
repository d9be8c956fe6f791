"""Senses that infer what the enemy is up to, from what the opponent model has seen."""

from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.places import Place
from posh import sense
from sim.rts.geometry import FRAME_MS, TILE_PX
from sim.rts.unit import Unit

_RUSH_BUILDINGS = ("barracks", "gateway")
_TECH_BUILDINGS = {"academy", "forge", "photon_cannon", "cybernetics_core"}  # beside those that cost gas

# A pool at nine drones starts at about 1:08, is finished at 1:58, and its zerglings hatch at 2:17.
_EARLY_POOL_BEGUN_BY = 62
_EARLY_ZERGLINGS_HATCHED_BY, _EARLY_ZERGLINGS_AT_HOME_BY = 132, 155
_RUSH_BUILDINGS_BEGUN_BY = 100
_FIRST_BUILDINGS_SEEN_BY = 130
_RUSH_SEEN_BY, _MASSING_SEEN_BY = 270, 480
_PROXY_WORKERS = 11  # with more at home, the money has gone into a second base instead
_HOME_PX = 45 * TILE_PX

_ENEMY_HOMES: tuple[Place, ...] = ("enemy_main", "enemy_ramp", "enemy_natural")
_OUTSIDE_PX = 22 * TILE_PX
_ATTACK_SUPPLY, _ATTACK_SECONDS = 3, 40


class EnemyStrategy(RtsBehaviour):
    """What the enemy seems to be doing. These are guesses, and are only as good as the scouting."""

    def start(self) -> None:
        self._opponent, self._starts = self.peer(OpponentModel), self.peer(EnemyStart)
        self._kinds = kinds = self.player.rules.units
        self._tech_signs = _TECH_BUILDINGS | {name for name, one in kinds.items() if one.gas or one.refinery}
        self._rush_buildings: set[int] = set()
        self._early_pool = self._rushing = self._proxy = False
        self._attack_until = 0.0

    def update(self) -> None:
        now = self._counters.seconds
        if self._opponent.visible and now < _RUSH_SEEN_BY:
            self._read_opening(now)
        if self._opponent.fighters and now >= self._attack_until - _ATTACK_SECONDS / 2 and self._is_out():
            self._attack_until = now + _ATTACK_SECONDS

    @sense
    def enemy_early_pool(self) -> bool:
        """The enemy's spawning pool or zerglings were seen so soon that it was started before nine drones."""
        return self._early_pool

    @sense
    def enemy_rushing(self) -> bool:
        """An early pool or a proxy was seen, two barracks or gateways begun by 1:40, or an army by 4:30.

        A bunker near home by 4:30 counts too.
        """
        return self._early_pool or self._rushing or self._proxy

    @sense
    def enemy_proxying(self) -> bool:
        """An enemy with one base and no defences has barracks or gateways far from home, or seems to.

        From 2:10, it seems to if its base or its soldiers have been seen, but few workers, and no barracks,
        gateway or forge.
        """
        opponent = self._opponent
        if opponent.is_enemy_zerg() or opponent.defences or (bases := opponent.enemy_base_count()) > 1:
            return False
        if self._proxy or self._counters.seconds < _FIRST_BUILDINGS_SEEN_BY:
            return self._proxy
        return bool(
            (bases or opponent.soldiers)
            and not opponent.has_seen((*_RUSH_BUILDINGS, "forge"))
            and opponent.enemy_count("scv") + opponent.enemy_count("probe") <= _PROXY_WORKERS
        )

    @sense
    def enemy_massing(self) -> bool:
        """A Terran or Protoss seems to spend all on marines or zealots: it has one base, and no gas or forge.

        It must also have two barracks or gateways, or be rushing. It is false after 8:00.
        """
        opponent = self._opponent
        if self._counters.seconds > _MASSING_SEEN_BY or opponent.is_enemy_zerg():
            return False
        if opponent.enemy_base_count() > 1 or opponent.has_seen(self._tech_signs):
            return False
        makers = sum(map(opponent.enemy_count, _RUSH_BUILDINGS))
        return makers > 1 or self.enemy_rushing() or self.enemy_proxying()

    @sense
    def enemy_attacking(self) -> bool:
        """Three supply of enemy soldiers were seen far outside their bases, in the last half minute or so."""
        return self._counters.seconds < self._attack_until

    def _is_out(self) -> bool:
        """Return whether enough of the enemy's soldiers are in sight, and far from its bases."""
        kinds, opponent = self._kinds, self._opponent
        soldiers = [one for one in opponent.fighters if one.id in opponent.soldiers]
        if self._supply(soldiers) < _ATTACK_SUPPLY:
            return False
        homes = list(map(self._starts.point_of, _ENEMY_HOMES))
        homes += [(one.x, one.y) for one in opponent.buildings if kinds[one.kind].depot]
        for home in homes:
            soldiers = [one for one in soldiers if dist(home, (one.x, one.y)) > _OUTSIDE_PX]
        return self._supply(soldiers) >= _ATTACK_SUPPLY

    def _read_opening(self, now: float) -> None:
        home, starts = self.player.start.centre, self._starts.candidates
        for one in self._opponent.visible:
            if one.kind == "spawning_pool":
                self._early_pool |= self._begun_at(one, now) < _EARLY_POOL_BEGUN_BY
            elif one.kind in _RUSH_BUILDINGS:
                if self._begun_at(one, now) < _RUSH_BUILDINGS_BEGUN_BY:
                    self._rush_buildings.add(one.id)
                far = min(_HOME_PX, dist(one.position, self.player.map.centre))
                self._proxy |= all(dist(one.position, start.centre) > far for start in starts)
            elif one.kind == "bunker":
                self._rushing |= dist(one.position, home) < _HOME_PX
            elif one.kind == "zergling":
                walked = min(dist(one.position, start.centre) for start in starts)
                hatched_by = now - walked / self._kinds[one.kind].speed * FRAME_MS / 1000
                at_home = dist(one.position, home) < _HOME_PX and now < _EARLY_ZERGLINGS_AT_HOME_BY
                self._early_pool |= at_home or hatched_by < _EARLY_ZERGLINGS_HATCHED_BY
        known = (one for one, _ in self._opponent.soldiers.values())
        coming = [one for one in known if dist(one.position, home) < 2 * _HOME_PX]
        self._rushing |= len(self._rush_buildings) > 1 or self._supply(coming) >= 4

    def _begun_at(self, building: Unit, now: float) -> float:
        """Return the latest time at which a building was started. Its health grows evenly from a tenth."""
        kind = self._kinds[building.kind]
        grown = 1 if building.completed else (building.hp / kind.hp - 0.1) / 0.9
        return now - grown * (kind.frames + kind.delay_frames) * FRAME_MS / 1000

    def _supply(self, units: list[Unit]) -> float:
        return sum([self._kinds[one.kind].supply for one in units])
