"""A fighter's state: its place, equipment, orders and percepts."""

from dataclasses import dataclass, field
from math import dist
from typing import Literal, NamedTuple

from sim.duel.geometry import Point, along, towards
from sim.duel.level import Level, Pickup
from sim.duel.rules import FULL, REFILL, SPEED, WEAPONS, ItemKind, WeaponName

_PICKUP_RANGE = 0.6  # how near an item must be to be picked up


class Sighting(NamedTuple):
    """The enemy, as it can be seen now."""

    at: Point
    facing: Point
    velocity: Point  # in tiles a second
    weapon: WeaponName


class Sound(NamedTuple):
    """A sound that the enemy made at the time `ms`, placed to the nearest tile. A hit counts as one."""

    kind: Literal["footsteps", "shot", "hit", "pick_up", "spawn"]
    ms: int
    at: Point


@dataclass(slots=True)
class Equipment:
    """A fighter's health, armour, weapon in hand and ammunition."""

    health: int = FULL
    armour: int = 0
    weapon: WeaponName = "blaster"
    ammo: dict[WeaponName, int] = field(default_factory=dict)  # of each other weapon that has any left

    def copy(self) -> "Equipment":
        return Equipment(self.health, self.armour, self.weapon, dict(self.ammo))

    @property
    def best_weapon(self) -> WeaponName:
        """The weapon of the highest quality that has ammunition."""
        return max(self.ammo, key=lambda name: WEAPONS[name].quality) if self.ammo else "blaster"

    def take(self, kind: ItemKind) -> None:
        """Applies an item. After a weapon, the best one is in hand."""
        if kind == "health":
            self.health = min(FULL, self.health + REFILL)
        elif kind == "armour":
            self.armour = min(FULL, self.armour + REFILL)
        else:
            self.ammo[kind] = WEAPONS[kind].ammo
            self.weapon = self.best_weapon

    def spend_shot(self) -> None:
        """Uses one round, and changes to the best weapon if that was the last."""
        if self.weapon in self.ammo:
            self.ammo[self.weapon] -= 1
            if not self.ammo[self.weapon]:
                del self.ammo[self.weapon]
                self.weapon = self.best_weapon

    def suffer(self, damage: int) -> None:
        """Takes damage. Armour absorbs half of it, while the armour lasts."""
        absorbed = min(self.armour, damage // 2)
        self.armour -= absorbed
        self.health -= damage - absorbed


@dataclass(slots=True)
class Fighter:
    """The state of one fighter. It holds nothing that the fighter's player may not know."""

    at: Point
    facing: Point
    kit: Equipment = field(default_factory=Equipment)
    now_ms: int = 0
    loaded_ms: int = 0
    kills: int = 0
    deaths: int = 0
    velocity: Point = (0.0, 0.0)

    # Orders. The route stands until it is changed, and the others last for one step.
    route: list[Point] = field(default_factory=list)
    look: Point | None = None
    firing: bool = False
    held: bool = False  # by a person's order, so that the plan's are refused

    # What the last step let it perceive.
    enemy: Sighting | None = None
    sounds: tuple[Sound, ...] = ()
    item_here: bool = False  # the item of the room that it is in is there
    took: Pickup | None = None
    dealt: int = 0  # the damage that it did

    def run(self, ms: int) -> None:
        """Moves along its route for a time."""
        start = at = self.at
        route, left = self.route, SPEED * ms / 1000
        while route:
            length = dist(at, route[0])
            if length > left:
                at = along(at, towards(at, route[0]), left)
                break
            at, left = route.pop(0), left - length
        self.at = at
        self.velocity = (at[0] - start[0]) * 1000 / ms, (at[1] - start[1]) * 1000 / ms

    def look_for_item(self, level: Level, due_ms: dict[Pickup, int]) -> None:
        """Picks up any item in reach. `due_ms` is when each item is back, which the caller must update."""
        room = level.room_at(self.at)
        item = level.item_in[room] if room else None
        self.item_here, self.took = item is not None and due_ms[item] <= self.now_ms, None
        if item and self.item_here and dist(self.at, item.at) <= _PICKUP_RANGE:
            self.kit.take(item.kind)
            self.item_here, self.took = False, item
