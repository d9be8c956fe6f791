"""The workers who mine."""

from behaviours.microrts.tactics import Tactics
from behaviours.microrts.terrain import Terrain
from sim.microrts.maps import Square
from sim.microrts.player import MicroRtsPlayer, steps
from sim.microrts.rules import BASE, WORKER
from sim.microrts.state import Unit

_ALARM_STEPS = 3  # a miner stops work to meet an enemy who is this close
_NEAREST_FIELDS = 4  # that a miner chooses among


class Mining:
    """Keeps `wanted` workers mining, while there is a base and a field on our side of the map."""

    def __init__(self, player: MicroRtsPlayer, terrain: Terrain, tactics: Tactics) -> None:
        self._player, self._terrain, self._tactics = player, terrain, tactics
        self.wanted = 2
        self.miners: list[int] = []
        self.bases: list[Unit] = []
        self.fields: list[Unit] = []  # those that are no nearer to one of the enemy's bases than to ours
        self.lanes: set[Square] = set()  # the squares that miners walk on
        self._layout: list[int] = []

    def update(self) -> None:
        """Find the fields, and take miners on or let them go."""
        player = self._player
        self.bases = player.own(BASE)
        theirs = [one for one in player.enemies if one.kind is BASE]
        self.fields = [
            field
            for field in player.fields
            if self.bases
            and _nearest(field, self.bases)
            <= min((steps(field.square, one.square) for one in theirs), default=10**6)
        ]
        if (layout := [one.id for one in (*self.bases, *self.fields)]) != self._layout:
            self._layout, self.lanes = layout, self._find_lanes()
        self.miners = [
            one for one in self.miners if one in player.units and self._can_mine(player.units[one])
        ]
        if len(self.miners) > self.wanted:
            self.miners.sort(key=lambda one: self._remoteness(player.units[one]))
            del self.miners[self.wanted :]
        elif len(self.miners) < self.wanted and self.fields:
            spare = [one for one in player.own(WORKER) if one.id not in self.miners and self._can_mine(one)]
            spare.sort(key=self._remoteness)
            self.miners += [one.id for one in spare[: self.wanted - len(self.miners)]]

    def command(self, worker: Unit) -> None:
        """Give a free miner its next action."""
        player, tactics = self._player, self._tactics
        close = tactics.near(worker, _ALARM_STEPS + 1)
        if any(one.kind.damage and steps(one.next_square, worker.square) <= _ALARM_STEPS for one in close):
            raider = min(
                (one for one in close if one.kind.damage), key=lambda one: steps(one.square, worker.square)
            )
            tactics.act(worker, self._terrain.step_towards(worker, [raider.next_square], 1), eager=True)
            return
        places = self.bases if worker.resources else self.fields
        places = [one for one in places if self._terrain.can_reach(worker.square, one.square, 1)]
        places = sorted(places, key=lambda one: (steps(one.square, worker.square), -one.resources))[
            :_NEAREST_FIELDS
        ]
        if places and steps(places[0].square, worker.square) == 1:
            (player.deliver if worker.resources else player.harvest)(worker, places[0])
        elif step := self._terrain.step_towards(worker, [one.square for one in places], 1):
            if player.is_open(step):
                player.move(worker, step)
            elif not worker.resources:
                self._give_way(worker, step)

    def _give_way(self, worker: Unit, step: Square) -> None:
        """Step aside for a miner who is waiting to come out with its load."""
        other = self._player.at.get(step)
        if other and other.resources and other.id in self.miners and self._player.free(other):
            ways_out = self._player.open_beside(other.square)
            if not ways_out and (aside := self._player.open_beside(worker.square)):
                self._player.move(worker, max(aside, key=lambda one: _nearest_to(one, self.bases)))

    def _can_mine(self, worker: Unit) -> bool:
        places = self.bases if worker.resources else self.fields
        return any(self._terrain.can_reach(worker.square, one.square, 1) for one in places)

    def _remoteness(self, worker: Unit) -> int:
        return 0 if worker.resources else _nearest(worker, self.fields)

    def _find_lanes(self) -> set[Square]:
        lanes: set[Square] = set()
        for base in self.bases:
            from_base = self._terrain.distances([base.square], 8)
            for field in self.fields:
                if ends := [from_base[one] for one in self._terrain.beside(field.square) if one in from_base]:
                    from_field = self._terrain.distances([field.square], length := min(ends) + 1)
                    lanes |= {
                        one for one, n in from_field.items() if n + from_base.get(one, length) <= length
                    }
                    lanes.update(self._terrain.beside(field.square))
        return lanes


def _nearest(unit: Unit, others: list[Unit]) -> int:
    return _nearest_to(unit.square, others)


def _nearest_to(square: Square, others: list[Unit]) -> int:
    return min((steps(square, one.square) for one in others), default=0)
