"""`Ledger`: each player's figures, key events and symptoms, from watching a game cycle by cycle."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from posh.timefmt import format_time
from posh.world import Event, Symptom
from sim.microrts.player import steps
from sim.microrts.rules import BARRACKS, BASE, CYCLE_MS, RESOURCE, WORKER, Kind
from sim.microrts.state import Doing, State, Unit

_FIGHT_GAP_SECONDS = 8  # with no death, after which a fight is over
_LEAST_LOSS = 3  # in resources, more than the enemy's, for a fight to be reported
_LEAST_SECONDS = 15  # for which a fault in the economy must last
_HOARD = 8
_HOME_STEPS = 8
_TRIP_SECONDS = 5  # in which a miner brings one resource


class _Death(NamedTuple):
    seconds: float
    unit: Unit
    at_home: bool


class Ledger:
    """Keeps the accounts of both players."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._gathered, self._made = [0, 0], (Counter[Kind](), Counter[Kind]())
        self._deaths: list[_Death] = []
        self._hoarding: tuple[list[float], ...] = [], []  # the whole seconds at which each player was
        self._not_mining: tuple[list[float], ...] = [], []
        self._last_mined = [0.0, 0.0]
        # A home stays one when its base has fallen.
        self._homes = {(one.owner, one.square) for one in state.units.values() if one.kind is BASE}

    def watch(self, state: State) -> Iterator[Event]:
        """Take in the next cycle, and yield its key events."""
        before, self._state, seconds = self._state.units, state, state.cycle * CYCLE_MS / 1000
        for unit in before.values():
            if unit.doing is Doing.RETURNING and unit.ready == state.cycle and unit.owner is not None:
                self._gathered[unit.owner] += unit.resources
                self._last_mined[unit.owner] = seconds
        if before.keys() != state.units.keys():
            for unit in state.units.values():
                if unit.id not in before and unit.owner is not None:
                    self._made[unit.owner][unit.kind] += 1
                    if unit.kind is BASE:
                        self._homes.add((unit.owner, unit.square))
                    if unit.kind is not WORKER and self._made[unit.owner][unit.kind] == 1:
                        mark = "unit" if unit.kind.move_cycles else "building"
                        yield _event(seconds, unit, f"finishes its first {_noun(unit.kind)}", mark)
            for unit in before.values():
                if unit.id not in state.units and unit.owner is not None:
                    homes = (square for owner, square in self._homes if owner == unit.owner)
                    at_home = any(steps(square, unit.square) <= _HOME_STEPS for square in homes)
                    self._deaths.append(_Death(seconds, unit, at_home))
                    if not unit.kind.move_cycles:
                        yield _event(seconds, unit, f"loses a {unit.kind.name}", "loss")
        if seconds.is_integer():
            self._check_economies(seconds)

    def figures(self, player: int) -> dict[str, float]:
        """Return a player's figures. All but the number of workers are in resources."""
        units = self._units(player)
        return {
            "resources": self._state.resources[player],
            "gathered": self._gathered[player],
            "workers": sum(one.kind is WORKER for one in units),
            "army": sum(one.kind.cost for one in units if one.kind.damage and one.kind is not WORKER),
            "destroyed": _losses(self._deaths, 1 - player),
            "lost": _losses(self._deaths, player),
        }

    def score(self, player: int) -> int:
        """Return the price of what a player has, and of what it has destroyed."""
        return sum(one.kind.cost for one in self._units(player)) + _losses(self._deaths, 1 - player)

    def made(self, player: int) -> dict[str, int]:
        """Return how many of each kind a player has finished."""
        return {kind.name: count for kind, count in self._made[player].items()}

    def symptoms(self, player: int) -> Iterator[Symptom]:
        """Yield what went wrong for a player. Costs are in resources."""
        for start, end in _spells(self._hoarding[player]):
            message = f"{_during(start, end)}, {_HOARD} resources or more lay unspent."
            advice = "Make more, or build another barracks."
            yield Symptom(
                "unspent-minerals", start, end, message, _HOARD, ("make",), (), advice, "unspent resources"
            )
        for start, end in _spells(self._not_mining[player]):
            message = f"{_during(start, end)}, no resources came in, though there was a base and a field."
            needs, advice = ("mining_workers", "make(worker)"), "Keep two or three workers mining."
            yield Symptom(
                "few-workers", start, end, message, (end - start) / _TRIP_SECONDS, needs, (), advice
            )
        for fight in self._fights():
            lost, destroyed = _losses(fight, player), _losses(fight, 1 - player)
            if lost - destroyed >= _LEAST_LOSS:
                yield _lost_fight(fight, player, lost, destroyed)

    def _units(self, player: int) -> list[Unit]:
        return [one for one in self._state.units.values() if one.owner == player]

    def _check_economies(self, seconds: float) -> None:
        fields = [one for one in self._state.units.values() if one.kind is RESOURCE]
        for player in 0, 1:
            units = self._units(player)
            spare = self._state.resources[player] - sum(one.product.cost for one in units if one.product)
            if spare >= _HOARD and any(one.kind in (BASE, BARRACKS, WORKER) for one in units):
                self._hoarding[player].append(seconds)
            bases = [one for one in units if one.kind is BASE]
            could_mine = any(
                steps(base.square, one.square) <= _HOME_STEPS for base in bases for one in fields
            )
            if could_mine and seconds - self._last_mined[player] > _TRIP_SECONDS:
                self._not_mining[player].append(seconds)

    def _fights(self) -> list[list[_Death]]:
        fights: list[list[_Death]] = []
        for death in self._deaths:
            if not fights or death.seconds - fights[-1][-1].seconds > _FIGHT_GAP_SECONDS:
                fights.append([])
            fights[-1].append(death)
        return fights


def _event(seconds: float, unit: Unit, text: str, mark: str) -> Event:
    x, y = unit.square
    return Event(seconds, unit.owner or 0, text, mark, unit.kind.name, (x + 0.5, y + 0.5))


def _lost_fight(fight: list[_Death], player: int, lost: int, destroyed: int) -> Symptom:
    own = [one for one in fight if one.unit.owner == player]
    start, end = fight[0].seconds, fight[-1].seconds
    at_home = 2 * _losses([one for one in own if one.at_home], player) > lost
    x, y = next(one.unit.square for one in own if one.at_home == at_home)
    kinds = ", ".join(f"{n} {name}" for name, n in Counter(one.unit.kind.name for one in own).items())
    where = "at home" if at_home else "away from home"
    return Symptom(
        *("lost-fight", start, end),
        f"{_during(start, end)}, a fight {where} cost {lost} resources ({kinds}), and the enemy {destroyed}.",
        lost - destroyed,
        needs=("make(light)", "make(heavy)", "make(ranged)") if at_home else (),
        follows=() if at_home else ("send",),
        advice="Have more fighters by then." if at_home else "Attack later, with more.",
        during=((max(start - 30, 0), start),),
        at=(x + 0.5, y + 0.5),
        premature=not at_home,
    )


def _losses(deaths: list[_Death], player: int) -> int:
    return sum(one.unit.kind.cost for one in deaths if one.unit.owner == player)


def _spells(seconds: list[float]) -> list[tuple[float, float]]:
    """Return the long runs of consecutive seconds."""
    runs: list[tuple[float, float]] = []
    for one in seconds:
        runs.append((runs.pop()[0] if runs and one - runs[-1][1] <= 1 else one, one))
    return [(start, end) for start, end in runs if end - start >= _LEAST_SECONDS]


def _during(start: float, end: float) -> str:
    first, last = format_time(start), format_time(end)
    return f"At {first}" if first == last else f"From {first} to {last}"


def _noun(kind: Kind) -> str:
    return f"{kind.name} unit" if kind.move_cycles else kind.name
