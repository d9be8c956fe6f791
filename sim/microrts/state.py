"""A game at one cycle, as plain Python, read from the JSON that MicroRTS writes."""

from enum import IntEnum
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from sim.microrts.maps import Square
from sim.microrts.rules import ATTACK_CYCLES, BY_JAVA_NAME, HARVEST_CYCLES, Kind

DIRECTIONS = (0, -1), (1, 0), (0, 1), (-1, 0)  # in the order of the game's numbers


class Doing(IntEnum):
    """What a unit is doing, by the game's own numbers."""

    WAITING = 0
    MOVING = 1
    HARVESTING = 2
    RETURNING = 3
    MAKING = 4
    ATTACKING = 5


class Unit(Struct, gc=False):
    """A unit, building or resource at one cycle. An action has no effect until it ends, at cycle `ready`."""

    id: int
    kind: Kind
    owner: int | None
    square: Square
    hp: int
    resources: int = 0  # what a worker carries, or a resource has left
    doing: Doing = Doing.WAITING
    target: Square | None = None  # of what it is doing
    product: Kind | None = None
    ready: int = 0

    @property
    def next_square(self) -> Square:
        """Where it will be when it is ready."""
        return self.target if self.target and self.doing is Doing.MOVING else self.square


class Command(NamedTuple):
    """One of the game's actions, for one unit."""

    unit: int
    doing: Doing
    target: Square
    product: Kind | None = None


class State(Struct):
    """All that there is to see at one cycle. `resources` still include the price of what is being made."""

    cycle: int
    resources: tuple[int, ...]
    units: dict[int, Unit]


def duration(kind: Kind, doing: Doing, product: Kind | None = None) -> int:
    """Return the cycles that an action other than waiting takes."""
    if product:
        return product.make_cycles
    if doing is Doing.ATTACKING:
        return ATTACK_CYCLES
    return HARVEST_CYCLES if doing is Doing.HARVESTING else kind.move_cycles


class _JsonUnit(Struct, gc=False):
    type: str
    id: int = field(name="ID")
    player: int
    x: int
    y: int
    resources: int
    hitpoints: int


class _JsonAction(Struct, gc=False):
    type: Doing
    parameter: int = 0  # a direction, or the length of a wait
    x: int = 0
    y: int = 0
    product: str = field(default="", name="unitType")


class _JsonAssignment(Struct, gc=False):
    id: int = field(name="ID")
    time: int
    action: _JsonAction


class _JsonPlayer(Struct):
    resources: int


class _JsonBoard(Struct):
    players: list[_JsonPlayer]
    units: list[_JsonUnit]


class _JsonGame(Struct):
    time: int
    pgs: _JsonBoard
    actions: list[_JsonAssignment]


_DECODER = msgspec.json.Decoder(_JsonGame)


def read_state(text: str) -> State:
    """Return the state that the game's JSON describes."""
    game = _DECODER.decode(text)
    units = {
        one.id: Unit(
            one.id,
            BY_JAVA_NAME[one.type],
            None if one.player < 0 else one.player,
            (one.x, one.y),
            one.hitpoints,
            one.resources,
            ready=game.time,
        )
        for one in game.pgs.units
    }
    for assigned in game.actions:
        unit, action = units[assigned.id], assigned.action
        unit.doing, unit.product = action.type, BY_JAVA_NAME.get(action.product)
        if action.type is Doing.WAITING:
            unit.ready = max(assigned.time + action.parameter, game.time + 1)
            continue
        unit.ready = assigned.time + duration(unit.kind, unit.doing, unit.product)
        if action.type is Doing.ATTACKING:
            unit.target = action.x, action.y
        else:
            (x, y), (dx, dy) = unit.square, DIRECTIONS[action.parameter]
            unit.target = x + dx, y + dy
    return State(game.time, tuple(one.resources for one in game.pgs.players), units)
