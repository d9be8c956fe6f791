"""The senses and actions for MicroRTS. Where the RTS has one of the same name, it means the same."""

from collections.abc import Iterable
from typing import Literal

from behaviours.microrts.production import Make
from behaviours.microrts.side import Side
from behaviours.microrts.squads import ARMY, THREAT_STEPS, Squad
from behaviours.microrts.tactics import strength
from behaviours.microrts.terrain import Place
from posh import Caller, RunningAction, action, sense
from posh.world.behaviour import WorldBehaviour
from sim.microrts.player import MicroRtsPlayer, steps
from sim.microrts.rules import CYCLE_MS, KINDS, WORKER
from sim.microrts.state import Unit

Item = Literal["worker", "light", "heavy", "ranged", "barracks", "base"]
Fighter = Literal["worker", "light", "heavy", "ranged"]

_MAX_ADVANTAGE = 999


class MicroRtsBehaviour(WorldBehaviour):
    """The base class of the primitives for MicroRTS.

    The world makes each one, with the side's view and commands as `player`. A unit that a behaviour has
    commanded in a cycle is left alone by the library in that cycle.
    """

    world_name = "microrts"
    player: MicroRtsPlayer

    def __init__(self, player: MicroRtsPlayer, side: Side) -> None:
        self._side = side
        super().__init__(player)


class Economy(MicroRtsBehaviour):
    """Mining, training and building."""

    def start(self) -> None:
        self._caller = Caller()

    @sense
    def count(self, item: Item) -> int:
        """How many there are, with those ordered or under way."""
        return self._side.production.count(KINDS[item])

    @sense
    def finished(self, item: Item) -> int:
        """How many are finished."""
        return len(self.player.own(KINDS[item]))

    @sense
    def resources(self) -> int:
        """Resources in the bank, less those promised to orders or kept by a `make` above. Can be < 0."""
        return self._side.production.spare(self._caller.priority)

    @sense
    def can_afford(self, item: Item) -> bool:
        """There are the resources for one, beside what is promised, or kept by the drives above."""
        return self.resources() >= KINDS[item].cost

    @sense
    def resources_left(self) -> int:
        """What is left in the fields that are no nearer to an enemy's base than to one of ours."""
        return sum(one.resources for one in self._side.mining.fields)

    @sense
    def miner_count(self) -> int:
        """How many workers are mining."""
        return len(self._side.mining.miners)

    @sense
    def miners_wanted(self) -> int:
        """How many workers should be mining: the last `mining_workers`, or 0 with no base or no field."""
        return self._side.mining.wanted if self._side.mining.fields else 0

    @sense
    def field_distance(self) -> int:
        """The moves from a base of ours to the nearest field, on open ground. With either lacking, 0."""
        mining = self._side.mining
        return min(
            (steps(base.square, one.square) for base in mining.bases for one in mining.fields), default=0
        )

    @action(concurrent=True)
    def make(self, item: Item, n: int = 1) -> RunningAction:
        """Order `n` of a unit or building, and first its maker if there is none.

        It waits for what it needs, and meanwhile keeps its price from the drives below. It fails if the
        price is lacking and nobody is mining. A barracks goes near a base, and a base near a field with none.
        """
        return Make(self._side.production, KINDS[item], n)

    @action
    def mining_workers(self, n: int) -> bool:
        """From now on, keep `n` workers mining. At first it is 2. All other workers are in the army."""
        if n < 0:
            return self.refuse("the number of mining workers cannot be negative")
        self._side.mining.wanted = n
        self._side.update()
        return True


class Army(MicroRtsBehaviour):
    """Squads. `army` is every unit that can fight, and neither mines nor is in another squad."""

    @sense
    def squad_size(self, squad: str) -> int:
        """How many units a squad has."""
        return len(self._side.squads.by_name.get(squad, Squad()).members)

    @sense
    def force_size(self) -> int:
        """The price of all our finished soldiers: light, heavy and ranged units."""
        return _price(one for one in self.player.units.values() if one.kind is not WORKER)

    @sense
    def army_advantage(self) -> int:
        """Our fighters' strength as a percentage of the enemy's, up to 999. Workers count on both sides."""
        ours, theirs = strength(self.player.units.values()), strength(self.player.enemies)
        return min(round(100 * ours / theirs), _MAX_ADVANTAGE) if theirs else _MAX_ADVANTAGE

    @sense
    def is_attacking(self) -> bool:
        """The army has been sent against the enemy. Only the plan ends that: losses and time do not."""
        army = self._side.squads.by_name[ARMY]
        return army.is_sent and army.place.startswith("enemy_")

    @action
    def assign(self, squad: str, kind: Fighter, n: int) -> bool:
        """Keep `n` units of a kind in a squad, refilling it from the army. 0 gives them back.

        Squads are filled in the order in which they were first named. A new one holds the main.
        """
        if squad == ARMY:
            return self.refuse("the army has every unit that is in no other squad, so name another")
        if n < 0:
            return self.refuse("the number of units cannot be negative")
        self._side.squads.by_name.setdefault(squad, Squad()).wanted[KINDS[kind]] = n
        self._side.squads.update()
        return True

    @action
    def send(self, squad: str, place: Place) -> bool:
        """Send a squad, and all who join it, to fight its way to a place and destroy what is there.

        From `enemy_main` it goes on to every other enemy. Elsewhere it stays.
        """
        return self._order(squad, place, is_sent=True)

    @action
    def hold(self, squad: str, place: Place) -> bool:
        """Have a squad wait at a place and defend it. At `main` or `front` it also defends our buildings."""
        return self._order(squad, place, is_sent=False)

    @action
    def defend(self) -> bool:
        """Have the army hold the main, as it does at the start."""
        return self.hold(ARMY, "main")

    def _order(self, name: str, place: Place, *, is_sent: bool) -> bool:
        squad = self._side.squads.by_name.setdefault(name, Squad())
        squad.place, squad.is_sent = place, is_sent
        return True


class Intelligence(MicroRtsBehaviour):
    """The enemy, the map and the clock. Nothing is hidden in this game."""

    @sense
    def enemy_count(self, kind: Item) -> int:
        """How many of a kind the enemy has, with those that it is making."""
        return sum(KINDS[kind] in (one.kind, one.product) for one in self.player.enemies)

    @sense
    def enemy_force_size(self) -> int:
        """The price of all the enemy's finished soldiers."""
        return _price(one for one in self.player.enemies if one.kind is not WORKER)

    @sense
    def threat_at(self, place: Place) -> int:
        """The price of the enemy's fighters within 7 moves of a place. At its own, workers do not count."""
        square, is_theirs = self._side.terrain.place(place), place.startswith("enemy_")
        near = (one for one in self.player.enemies if steps(one.square, square) <= THREAT_STEPS)
        return _price(one for one in near if not (is_theirs and one.kind is WORKER))

    @sense
    def enemy_distance(self) -> int:
        """The moves from our main to the enemy's. A worker makes one a second."""
        return len(self._side.terrain.way) - 1

    @sense
    def can_reach_enemy(self) -> bool:
        """There is a way on foot from our main to the enemy's, which walls or resources may block."""
        terrain = self._side.terrain
        return any(terrain.can_reach(one, terrain.enemy_main, 1) for one in terrain.beside(terrain.main))

    @sense
    def game_seconds(self) -> float:
        """The game time, in seconds of 10 cycles each."""
        return self.player.cycle * CYCLE_MS / 1000

    @sense
    def game_minutes(self) -> float:
        """The game time, in minutes."""
        return self.game_seconds() / 60

    @sense
    def game_over(self) -> bool:
        """The match has ended."""
        return not (self.player.units and self.player.enemies)


def _price(units: Iterable[Unit]) -> int:
    return sum(one.kind.cost for one in units if one.kind.damage)
