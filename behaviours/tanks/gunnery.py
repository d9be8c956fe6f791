"""Primitives for choosing a target and firing on it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from behaviours.tanks.base import TankBehaviour
from posh import action, sense
from sim.rts.geometry import STEP_MS

if TYPE_CHECKING:
    from sim.rts.minigames.base import SeenUnit

SHOT = "shot"


class Shot(NamedTuple):
    """A shot that a tank means to fire. Of two at one target, the one that sorts first takes precedence."""

    due_ms: int
    tank: int
    target: int


class Gunnery(TankBehaviour):
    """A tank's choice of target. Tanks announce their shots, so that none is wasted on a doomed enemy."""

    def start(self) -> None:
        self._called: dict[int, Shot] = {}  # by the other tanks
        self._shot: Shot | None = None

    def update(self) -> None:
        for message in self.radio.inbox:
            if message.subject == SHOT:
                self._called[message.sender] = message.data

    @sense
    def enemy_in_range(self) -> bool:
        """An enemy tank is within range of its gun."""
        return self.player.enemy_tiles <= self.player.range_tiles

    @sense
    def reload_seconds(self) -> float:
        """Until it can fire: 0 if it can now."""
        return self.player.reload_seconds

    @sense
    def has_target(self) -> bool:
        """It has picked a target for its next shot, which is still there and in range."""
        shot, player = self._shot, self.player
        return shot is not None and shot.due_ms >= self._now_ms() and player.in_range(shot.target)

    @sense
    def target_doomed(self) -> bool:
        """The shots that others have called, and will fire before its own, are enough for its target."""
        if (shot := self._shot) is None:
            return False
        before = self._shots_before(shot.due_ms)[shot.target]
        return self.player.enemy_hp(shot.target) <= before * self.player.shot_damage

    @action
    def pick_weakest(self) -> bool:
        """Pick the tank in range that the shots called so far will leave weakest, but not destroy."""
        player, due_ms = self.player, self._due_ms()
        if not (enemies := player.enemies_within(player.range_tiles)):
            return self.refuse("no enemy tank is in range")
        called, damage = self._shots_before(due_ms), player.shot_damage
        left = [(hp, one) for one in enemies if (hp := one.hp - called.get(one.id, 0) * damage) > 0]
        if not left:
            return self.refuse("enough shots are called for every tank in range")
        return self._pick(min(left, key=lambda pair: pair[0])[1])

    @action
    def pick_nearest(self) -> bool:
        """Pick the nearest tank in range, whatever has been called."""
        enemies = self.player.enemies_within(self.player.range_tiles)
        return self._pick(enemies[0]) if enemies else self.refuse("no enemy tank is in range")

    @action
    def call_shot(self) -> bool:
        """Tell its side what it has picked, and when it will fire."""
        if self._shot is None or not self.has_target():
            return self.refuse("it has picked no target")
        self.radio.send(SHOT, self._shot)
        return True

    @action
    def fire(self) -> bool:
        """Fire on what it has picked as soon as the gun is loaded, and go on until it has another order."""
        if self._shot is None or not self.has_target():
            return self.refuse("it has picked no target")
        return self.player.attack(self._shot.target)

    @action
    def hold_fire(self) -> bool:
        """Stand still, and do not fire in this step. A tank with no order fires at will."""
        return self.player.move(self.player.place)

    def _pick(self, enemy: SeenUnit) -> bool:
        self._shot = Shot(self._due_ms(), self.player.id, enemy.id)
        return True

    def _shots_before(self, due_ms: int) -> Counter[int]:
        now, rank = self._now_ms(), (due_ms, self.player.id)
        self._called = {tank: shot for tank, shot in self._called.items() if shot.due_ms >= now}
        return Counter([shot.target for shot in self._called.values() if shot < rank])

    def _now_ms(self) -> int:
        return round(self.player.seconds * 1000)

    def _due_ms(self) -> int:
        """Return when it can next fire: a step from now at the soonest, since a call takes that long."""
        return self._now_ms() + max(round(self.player.reload_seconds * 1000), STEP_MS)
