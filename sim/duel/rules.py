"""The duel's constants and weapons, and the rules that a user's file can change."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from sim.config import convert, read_tables

STEP_MS = 100
SPEED = 5.0  # tiles a second
FULL = 100  # of health, and of armour
REFILL = 50  # what a health or an armour item gives
ROCKET_SPEED = 15.0
BLAST = 3.0  # a rocket's damage falls to nothing at this distance

WeaponName = Literal["blaster", "shotgun", "rocket_launcher", "railgun"]
ItemKind = Literal["shotgun", "rocket_launcher", "railgun", "armour", "health"]


class DuelWeapon(NamedTuple):
    """A weapon's statistics. Distances are in tiles."""

    quality: int
    damage: int
    reload_ms: int
    reach: float
    best_distance: float
    accuracy: float  # against a target that is not dodging
    dodged_accuracy: float  # against one that sees the shooter, and crosses the line of fire at full speed
    ammo: int  # in one item; 0 is endless
    spreads: bool = False  # its damage falls evenly to nothing at its reach

    def damage_at(self, distance: float) -> float:
        """The damage of a hit at a distance."""
        if distance >= self.reach:
            return 0.0
        return self.damage * (1 - distance / self.reach) if self.spreads else self.damage


WEAPONS: dict[str, DuelWeapon] = {
    "blaster": DuelWeapon(1, 14, 400, 20, 4, 0.9, 0.65, 0),
    "shotgun": DuelWeapon(2, 70, 900, 11, 2, 0.95, 0.85, 12, spreads=True),
    "rocket_launcher": DuelWeapon(3, 90, 1000, 30, 4, 1, 1, 10),
    "railgun": DuelWeapon(4, 100, 1500, 99, 8, 0.85, 0.5, 8),
}

_Reaction = Annotated[int, Meta(ge=0, le=5000)]
_Range = Annotated[float, Meta(ge=0, le=200)]


class DuelRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of a duel's rules file, with their defaults."""

    version: Literal[1] = 1
    kills: Annotated[int, Meta(ge=1, le=1000)] = 10
    reaction_ms: _Reaction = 300
    second_reaction_ms: _Reaction | None = None  # of the second player, if it differs
    respawn_seconds: Annotated[float, Meta(ge=1, le=3600)] = 30
    field_of_view: Annotated[float, Meta(ge=20, le=360)] = 110
    footstep_range: _Range = 8
    noise_range: _Range = 30  # of a shot, a pick-up or a new life

    @property
    def respawn_ms(self) -> int:
        return round(self.respawn_seconds * 1000)

    def reaction_of(self, player: int) -> int:
        """A player's reaction time, in milliseconds."""
        second = self.second_reaction_ms
        return second if player == 1 and second is not None else self.reaction_ms


def read_rules(file: str, data: bytes) -> DuelRules:
    """The rules in a file's contents. Raises FileError for a mistake in it."""
    return convert(file, read_tables(file, data), DuelRules)
