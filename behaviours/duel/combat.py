"""Primitives for attacking and retreating."""

from math import dist

from behaviours.duel.base import DuelBehaviour
from posh import action, sense
from sim.duel.body import Equipment
from sim.duel.geometry import Point, along, towards
from sim.duel.rules import ROCKET_SPEED, WEAPONS, WeaponName

_UNDER_FIRE_MS = 700
_MAX_LEAD = 0.4  # seconds for which the enemy is taken to run straight on
_UNSEEN = "the enemy is not in sight"
_POWER = {"blaster": 1.0, "shotgun": 1.7, "rocket_launcher": 2.0, "railgun": 2.2}


class Fighting(DuelBehaviour):
    """The fighter's own state, and what it does face to face."""

    def start(self) -> None:
        self._side = self.memory.random.choice((1, -1))
        self._refuge: Point | None = None
        self._refuge_ms = 0

    @sense
    def health(self) -> int:
        """From 1 to 100."""
        return self.player.health

    @sense
    def armour(self) -> int:
        """From 0 to 100. It takes half of all damage while it lasts."""
        return self.player.armour

    @sense
    def weapon(self) -> WeaponName:
        """The weapon in hand."""
        return self.player.weapon

    @sense
    def weapon_quality(self) -> int:
        """Of its best weapon: 1 for the blaster, 2 the shotgun, 3 the rocket launcher and 4 the railgun."""
        return WEAPONS[self.player.kit.best_weapon].quality

    @sense
    def lead(self) -> int:
        """Its kills, less the enemy's."""
        return self.player.kills - self.player.deaths

    @sense
    def enemy_visible(self) -> bool:
        """The enemy has been in sight for the reaction time."""
        return self.player.enemy is not None

    @sense
    def under_fire(self) -> bool:
        """It has just felt a hit."""
        hit = self.memory.hit
        return hit is not None and self.player.now_ms - hit.ms <= _UNDER_FIRE_MS + self.player.reaction_ms

    @sense
    def odds(self) -> float:
        """Its health, armour and weapon against what it believes the enemy has. 1 is even."""
        return round(_strength(self.player.kit) / _strength(self.memory.enemy_kit), 2)

    @action
    def choose_weapon(self) -> bool:
        """Take in hand the weapon that does most harm at the enemy's distance."""
        if not (contact := self.memory.contact):
            return self.refuse("it does not know where the enemy is")
        distance = dist(self.player.at, contact.at)
        weapons: list[WeaponName] = ["blaster", *self.player.kit.ammo]
        return self.player.wield(max(weapons, key=lambda one: _damage_rate(one, distance)))

    @action
    def shoot(self) -> bool:
        """Turn to the enemy, and fire if the weapon is loaded and can reach. It aims a rocket ahead."""
        if not (enemy := self.player.enemy):
            return self.refuse(_UNSEEN)
        if dist(self.player.at, enemy.at) >= WEAPONS[self.player.weapon].reach:
            self.player.look_at(enemy.at)
            return self.refuse("the enemy is out of range")
        if self.player.weapon == "rocket_launcher":
            flight = dist(self.player.at, enemy.at) / ROCKET_SPEED
            return self.player.fire(along(enemy.at, enemy.velocity, min(flight, _MAX_LEAD)))
        return self.player.fire(enemy.at)

    @action
    def circle_strafe(self) -> bool:
        """Run sideways round the enemy, closing or backing to the best distance for the weapon."""
        player = self.player
        if not (enemy := player.enemy):
            return self.refuse(_UNSEEN)
        excess = dist(player.at, enemy.at) - WEAPONS[player.weapon].best_distance
        room = player.level.room_at(player.at)
        if not room:
            return player.go_to(enemy.at)
        ahead = towards(player.at, enemy.at)
        closer = along(player.at, ahead, min(max(excess, -0.6), 0.6))
        for side in self._side, -self._side:
            place = along(closer, (-ahead[1], ahead[0]), side)
            inside = room.nearest(place)
            if dist(inside, player.at) > 0.5 and player.level.clear(inside, enemy.at):
                self._side = side
                return player.go_to(inside)
        return player.go_to(enemy.at) if excess > 0 else player.stop()

    @action
    def charge(self) -> bool:
        """Run straight at the enemy."""
        enemy = self.player.enemy
        return self.player.go_to(enemy.at) if enemy else self.refuse(_UNSEEN)

    @action
    def face_enemy(self) -> bool:
        """Turn to where the enemy was last seen or heard."""
        contact = self.memory.contact
        return self.player.look_at(contact.at) if contact else self.refuse("it knows of no enemy")

    @action
    def run_away(self) -> bool:
        """Make for a room that it can reach well before the enemy, and if it can, one with an item."""
        player, contact = self.player, self.memory.contact
        if not contact:
            return self.refuse("it knows of no enemy")
        if not self._refuge or player.now_ms - self._refuge_ms > 1000:
            level, due_ms = player.level, self.memory.due_ms
            scores = {}
            for item in level.items:
                mine, theirs = level.distance(player.at, item.at), level.distance(contact.at, item.at)
                there = due_ms[item] <= player.now_ms
                scores[item.at] = 2 * (theirs - mine) + 6 * there + min(theirs, 15) - mine / 4
            self._refuge, self._refuge_ms = max(scores, key=scores.__getitem__), player.now_ms
        return player.go_to(self._refuge)


def _strength(kit: Equipment) -> float:
    return (kit.health + min(kit.armour, kit.health)) * _POWER[kit.best_weapon]


def _damage_rate(name: str, distance: float) -> float:
    """Return a weapon's damage in a millisecond. A distant target has time to dodge a rocket."""
    weapon = WEAPONS[name]
    chance = max(0.1, 1 - distance / 12) if name == "rocket_launcher" else weapon.dodged_accuracy
    return weapon.damage_at(distance) * chance / weapon.reload_ms
