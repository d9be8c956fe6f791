"""The automatic sieging of tanks and burrowing of lurkers."""

from itertools import repeat
from math import dist

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point

_SETTLED_PX = 5 * TILE_PX  # a unit this near to its goal is where it should be
_WARNING_PX = 5 * TILE_PX  # beyond its range, at which a unit deploys for an enemy who is coming
_CLOSING_PX = 12
_LONG_RANGE_PX = 10 * TILE_PX  # an attacker with less closes in before it deploys
_CLOSE_IN_SHARE = 0.7  # of its range
_SHORT_WARNING_PX = TILE_PX
_QUIET_LOOK_SECONDS = 1  # between looks while no enemy is near
_LINGER_SECONDS = 3  # deployed with nothing to shoot, before packing up


class Deployment(RtsBehaviour):
    """Deploys the units that fight best, or only, when deployed."""

    update_steps = 4

    def start(self) -> None:
        rules = self.player.rules
        race = rules.race_of(self.player.race.worker)
        own = {name: kind for name, kind in rules.units.items() if kind.race == race}
        self._deployers = [name for name, kind in own.items() if kind.deploys_as and not kind.mode_of]
        self._reaches = {name: self._reach(name) for name in self._deployers}
        self._furthest = max(map(max, self._reaches.values()), default=0)
        self._places: dict[int, Point] = {}  # of the enemies nearby, at the last call
        self._next_look = 0.0
        self._had_target_at: dict[int, float] = {}

    def update(self) -> None:
        """Deploy units with an enemy in range or coming, or at their post. Undeploy those that must move."""
        now = self._counters.seconds
        if (now < self._next_look and not self._places) or not any(
            map(self.player.finished, self._deployers)
        ):
            return
        self._next_look = now + _QUIET_LOOK_SECONDS
        player, army, kinds = self.player, self.peer(Army), self.player.rules.units
        by_hand = army.detached - army.auto_deploy
        units = [one for one in player.units(*self._deployers) if one.id not in by_hand]
        near = within(self.peer(OpponentModel).visible, units, self._furthest + _WARNING_PX)
        targets = [one for one in near if not (kinds[one.kind].flies or one.lifted)]
        before, self._places = self._places, {one.id: (one.x, one.y) for one in targets}
        places = list(self._places.values())
        moves = [
            (before[one.id], (one.x, one.y))
            for one in targets
            if one.id in before and kinds[one.kind].role == "unit"
        ]
        for unit in units:
            min_px, max_px = self._reaches[unit.kind]
            here, alert_px = (unit.x, unit.y), max_px + _WARNING_PX
            if max_px < _LONG_RANGE_PX and unit.order == "attack_move" and not unit.deployed:
                # From the edge of its range it would reach only the enemy's front rank.
                max_px, alert_px = int(_CLOSE_IN_SHARE * max_px), max_px + _SHORT_WARNING_PX
            gaps = list(map(dist, places, repeat(here)))
            is_alert = bool(gaps) and min(gaps) < alert_px
            ranges = [px for px in gaps if px <= max_px or px < min_px] if is_alert else []
            post = army.posts.get(unit.id, here)
            settled = post is not None and dist(here, post) < _SETTLED_PX
            is_charged = is_alert and not ranges and _is_closing(moves, here, alert_px)
            if is_charged or (ranges and max(ranges) >= min_px):
                self._had_target_at[unit.id] = now
                wanted = unit.deployed or unit.order != "move"
            elif ranges:
                wanted = False
            elif unit.deployed:
                lately = now <= self._had_target_at.get(unit.id, 0) + _LINGER_SECONDS
                firing = unit.target is not None
                wanted = settled or lately or firing
            else:
                wanted = settled and unit.order == "idle"
            if wanted != unit.deployed:
                (player.deploy if wanted else player.undeploy)(unit)
                army.invalidate_soldiers()

    def _reach(self, kind: str) -> tuple[int, int]:
        """Return the least and the most distance between centres at which a deployed kind surely hits."""
        rules = self.player.rules
        weapon = rules.weapons.get(rules.units[rules.units[kind].deploys_as or kind].ground_weapon or "")
        if weapon is None:
            return 0, 0
        return weapon.least_range_px and weapon.least_range_px + 3 * TILE_PX, weapon.range_px + TILE_PX // 2


def _is_closing(moves: list[tuple[Point, Point]], here: Point, pixels: int) -> bool:
    """Return whether any move, from one place to another, ends clearly nearer here and within some pixels."""
    return any(
        (px := dist(here, place)) < pixels and px < dist(here, was) - _CLOSING_PX for was, place in moves
    )
