"""The `Unit` value that a player is given."""

from msgspec import Struct

from sim.rts.geometry import Point


class Unit(Struct, frozen=True, gc=False):
    """A snapshot of a unit, a building or a resource. It does not change as the game goes on."""

    id: int
    kind: str
    owner: int | None  # None for a resource or an obstacle
    x: int  # of its centre, in pixels
    y: int
    hp: int
    completed: bool
    shields: int = 0
    deployed: bool = False  # sieged or burrowed
    amount: int = 0  # left in a resource, or under one of the player's own refineries
    # The rest is filled in only for the player's own units.
    order: str | None = None  # idle, move, attack_move, attack, build, gather, repair or enter
    target: int | None = None  # the id of what it is fighting, gathering or repairing
    carrying: str | None = None  # minerals or gas
    making: str | None = None  # the kind or the upgrade that it is working on
    energy: int = 0
    stimmed: bool = False
    cloaked: bool = False  # by its ability
    powered: bool = True
    shelter: int | None = None  # the id of the bunker that it is in
    effects: tuple[str, ...] = ()  # the abilities that it is under, which are also told of an enemy

    @property
    def position(self) -> Point:
        """Its centre, in pixels."""
        return self.x, self.y
