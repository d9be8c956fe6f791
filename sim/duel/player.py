"""A player's view of the duel, and its orders."""

from math import isfinite

from sim.duel.body import Equipment, Fighter, Sighting, Sound
from sim.duel.geometry import Point
from sim.duel.level import Level, Pickup
from sim.duel.rules import DuelRules, WeaponName


class DuelPlayer:
    """One fighter's view and orders. An order returns whether it was accepted; if not, `refusal` says why."""

    def __init__(self, body: Fighter, level: Level, rules: DuelRules, reaction_ms: int) -> None:
        self._body = body
        self.level, self.rules, self.reaction_ms = level, rules, reaction_ms
        self.refusal = ""

    @property
    def now_ms(self) -> int:
        return self._body.now_ms

    @property
    def at(self) -> Point:
        return self._body.at

    @property
    def facing(self) -> Point:
        return self._body.facing

    @property
    def health(self) -> int:
        return self._body.kit.health

    @property
    def armour(self) -> int:
        return self._body.kit.armour

    @property
    def weapon(self) -> WeaponName:
        return self._body.kit.weapon

    @property
    def kit(self) -> Equipment:
        """A copy of its health, armour, weapon in hand and ammunition."""
        return self._body.kit.copy()

    @property
    def loaded(self) -> bool:
        """Whether its weapon is ready to fire."""
        return self._body.loaded_ms <= self._body.now_ms

    @property
    def kills(self) -> int:
        return self._body.kills

    @property
    def deaths(self) -> int:
        return self._body.deaths

    @property
    def enemy(self) -> Sighting | None:
        """The enemy, once it has been in sight for the reaction time."""
        return self._body.enemy

    @property
    def sounds(self) -> tuple[Sound, ...]:
        """The sounds noticed in the last step, which were made a reaction time before."""
        return self._body.sounds

    @property
    def item_here(self) -> bool:
        """Whether the item of the room that it is in is there."""
        return self._body.item_here

    @property
    def took(self) -> Pickup | None:
        """What it picked up in the last step."""
        return self._body.took

    @property
    def dealt(self) -> int:
        """The damage that it did in the last step."""
        return self._body.dealt

    def go_to(self, goal: Point) -> bool:
        """Runs to a place by the shortest way, until another order."""
        body = self._body
        if body.held:
            return self._refuse_held()
        if not (body.route and body.route[-1] == goal):
            if not self.level.is_open(goal):
                return self.refuse("that place is in a wall")
            body.route = self.level.route(body.at, (goal[0], goal[1]))
        return True

    def stop(self) -> bool:
        """Stops running."""
        if self._body.held:
            return self._refuse_held()
        self._body.route = []
        return True

    def look_at(self, at: Point) -> bool:
        """For this step, turns towards a place, and not the way that it is running."""
        if self._body.held:
            return self._refuse_held()
        if not (isfinite(at[0]) and isfinite(at[1])):
            return self.refuse("a place must be two finite numbers")
        self._body.look = at
        return True

    def fire(self, at: Point) -> bool:
        """Turns towards a place, and fires in this step if it then faces it."""
        if not self.look_at(at):
            return False
        self._body.firing = True
        return self.loaded or self.refuse("the weapon is reloading")

    def wield(self, weapon: WeaponName) -> bool:
        """Takes a weapon in hand, if it has ammunition for it."""
        if weapon != "blaster" and weapon not in self._body.kit.ammo:
            return self.refuse(f"it has no {weapon} with ammunition")
        self._body.kit.weapon = weapon
        return True

    def refuse(self, reason: str) -> bool:
        """Records why an order was refused, and returns False."""
        self.refusal = reason
        return False

    def _refuse_held(self) -> bool:
        return self.refuse("it is following a manual order")
