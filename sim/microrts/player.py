"""`MicroRtsPlayer`: what one side sees of a game, and the commands that it gives."""

from collections import Counter

from msgspec.structs import replace

from sim.microrts.maps import GameMap, Square
from sim.microrts.rules import BASE, RESOURCE, WORKER, Kind
from sim.microrts.state import DIRECTIONS, Command, Doing, State, Unit, duration


def steps(one: Square, other: Square) -> int:
    """Return the moves between two squares on open ground."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def within(reach: int, one: Square, other: Square) -> bool:
    """Return whether a weapon on one square reaches another."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 <= reach * reach


class MicroRtsPlayer:
    """One side's view, which has no fog, and its commands. Units are new objects at each cycle, so keep ids.

    A command is for a unit of `units` that is `free`, and returns whether it was accepted. If it was not,
    `refusal` says why.
    """

    def __init__(self, number: int, game_map: GameMap, state: State) -> None:
        self.number, self.map = number, game_map
        self.refusal = ""
        self.see(state)

    def see(self, state: State) -> None:
        """Take in the next cycle."""
        self.cycle, self._commands = state.cycle, list[Command]()
        everything = state.units.values()
        # Commands change these, and the other side must not see that until the cycle is played.
        self.units = {one.id: replace(one) for one in everything if one.owner == self.number}
        self.enemies = [one for one in everything if one.owner == 1 - self.number]
        self.fields = [one for one in everything if one.kind is RESOURCE]
        self.at = {one.square: self.units.get(one.id, one) for one in everything}
        self.reserved = {
            one.target: one for one in everything if one.target and (one.product or one.doing is Doing.MOVING)
        }
        """The squares that units are moving to, or making something on."""
        self.making = Counter(one.product for one in self.units.values() if one.product)
        self.resources = state.resources[self.number] - sum(kind.cost * n for kind, n in self.making.items())
        """What can be spent. The game itself charges for a unit only when it is finished."""

    def take_commands(self) -> tuple[Command, ...]:
        """Return this cycle's commands, for the game."""
        return tuple(self._commands)

    def own(self, kind: Kind) -> list[Unit]:
        """Return our finished units of one kind."""
        return [one for one in self.units.values() if one.kind is kind]

    def free(self, unit: Unit) -> bool:
        """Return whether a unit can take a command in this cycle."""
        return unit.ready <= self.cycle

    def is_ground(self, square: Square) -> bool:
        """Return whether a square is on the map, and no wall."""
        x, y = square
        return 0 <= x < self.map.width and 0 <= y < self.map.height and square not in self.map.walls

    def is_open(self, square: Square) -> bool:
        """Return whether a unit can move to a square, or be made on it."""
        return square not in self.at and square not in self.reserved and self.is_ground(square)

    def open_beside(self, square: Square) -> list[Square]:
        """Return the open squares next to one."""
        return [one for dx, dy in DIRECTIONS if self.is_open(one := (square[0] + dx, square[1] + dy))]

    def wait(self, unit: Unit) -> bool:
        """Keep a unit still for this cycle."""
        if accepted := self._can_command(unit):
            unit.ready = self.cycle + 1
        return accepted

    def move(self, unit: Unit, square: Square) -> bool:
        """Move a unit to the next square."""
        if not unit.kind.move_cycles:
            return self._refuse(f"a {unit.kind.name} cannot move")
        return self._can_enter(unit, square) and self._give(unit, Doing.MOVING, square)

    def attack(self, unit: Unit, enemy: Unit) -> bool:
        """Strike at an enemy's square. The blow misses if the enemy has left by the time that it lands."""
        if enemy.owner != 1 - self.number or self.at.get(enemy.square) is not enemy:
            return self._refuse("the target is not one of this cycle's enemies")
        if not within(unit.kind.reach, unit.square, enemy.square):
            return self._refuse("the target is out of reach")
        return self._give(unit, Doing.ATTACKING, enemy.square)

    def harvest(self, worker: Unit, field: Unit) -> bool:
        """Take one resource from the field next to a worker."""
        if worker.kind is not WORKER or worker.resources:
            return self._refuse("only a worker that carries nothing can harvest")
        if field.kind is not RESOURCE or steps(worker.square, field.square) != 1:
            return self._refuse("the worker is not next to that resource")
        return self._give(worker, Doing.HARVESTING, field.square)

    def deliver(self, worker: Unit, base: Unit) -> bool:
        """Give what a worker carries to the base next to it."""
        if worker.kind is not WORKER or not worker.resources:
            return self._refuse("only a worker that carries a resource can deliver it")
        if base.kind is not BASE or base.owner != self.number or steps(worker.square, base.square) != 1:
            return self._refuse("the worker is not next to that base of ours")
        return self._give(worker, Doing.RETURNING, base.square)

    def produce(self, maker: Unit, kind: Kind, square: Square) -> bool:
        """Make a unit or a building on the square next to its maker."""
        if kind.maker != maker.kind.name:
            return self._refuse(f"a {maker.kind.name} cannot make a {kind.name}")
        if kind.cost > self.resources:
            return self._refuse(f"a {kind.name} costs {kind.cost}, and there is only {self.resources}")
        return self._can_enter(maker, square) and self._give(maker, Doing.MAKING, square, kind)

    def _can_enter(self, unit: Unit, square: Square) -> bool:
        if steps(unit.square, square) != 1:
            return self._refuse(f"{square} is not next to the {unit.kind.name}")
        return self.is_open(square) or self._refuse(f"{square} is not open")

    def _can_command(self, unit: Unit) -> bool:
        if self.units.get(unit.id) is not unit:
            return self._refuse("that is not one of our units in this cycle")
        return self.free(unit) or self._refuse(f"the {unit.kind.name} is busy")

    def _give(self, unit: Unit, doing: Doing, target: Square, product: Kind | None = None) -> bool:
        if not self._can_command(unit):
            return False
        unit.doing, unit.target, unit.product = doing, target, product
        unit.ready = self.cycle + duration(unit.kind, doing, product)
        if product or doing is Doing.MOVING:
            self.reserved[target] = unit
        if product:
            self.making[product] += 1
            self.resources -= product.cost
        self._commands.append(Command(unit.id, doing, target, product))
        return True

    def _refuse(self, reason: str) -> bool:
        self.refusal = reason
        return False
