"""Squads: who is in each, and where its units go."""

from dataclasses import dataclass, field

from behaviours.microrts.mining import Mining
from behaviours.microrts.tactics import Tactics, strength
from behaviours.microrts.terrain import Place, Terrain
from sim.microrts.maps import Square
from sim.microrts.player import MicroRtsPlayer, steps
from sim.microrts.rules import Kind
from sim.microrts.state import Doing, Unit

ARMY = "army"
THREAT_STEPS = 7  # from a place
_GUARD_STEPS = 5  # from its post or our buildings, within which a squad that holds goes out to an enemy
_MEETING_STEPS = 6  # within which a unit that is sent turns to an enemy
_DETOUR_STEPS = 3  # that a unit goes out of its way to meet a fighter before a building
_ODDS = 1.3  # with less than these, the head of a column waits for the rest
_MAIN_POST = 3  # the moves from the main, towards the enemy, at which it is held
_POST_STEPS = 8  # the farthest that a unit stands from its squad's post


@dataclass
class Squad:
    """A squad's standing orders."""

    place: Place = "main"
    is_sent: bool = False
    wanted: dict[Kind, int] = field(default_factory=dict)
    members: list[int] = field(default_factory=list)


class Squads:
    """Fills the squads, and moves their units. The army has all who can fight and have no other work."""

    def __init__(self, player: MicroRtsPlayer, terrain: Terrain, tactics: Tactics, mining: Mining) -> None:
        self._player, self._terrain, self._tactics, self._mining = player, terrain, tactics, mining
        self.by_name = {ARMY: Squad()}
        self._stands: dict[Place, list[Square]] = {}
        self._layout: list[int] = []

    def update(self) -> None:
        """Fill each squad, in the order in which they were named."""
        player, miners = self._player, self._mining.miners
        spare = {one.id: one for one in player.units.values() if one.kind.damage and one.id not in miners}
        squads = [squad for name, squad in self.by_name.items() if name != ARMY]
        earlier = [[spare[one] for one in squad.members if one in spare] for squad in squads]
        for squad in squads:
            squad.members = []
        for squad, members in zip(squads, earlier, strict=True):
            self._fill(squad, members, spare)
        for squad in squads:
            self._fill(squad, list(spare.values()), spare)
        self.by_name[ARMY].members = list(spare)
        if (layout := [one.id for one in player.at.values() if not one.kind.move_cycles]) != self._layout:
            self._layout, self._stands = layout, {}

    def command(self, unit: Unit, squad: Squad) -> None:
        """Give a free member of a squad its next action."""
        target, tactics = self._target(unit, squad), self._tactics
        if target is None:
            tactics.act(unit, self._step_to_stand(unit, squad), eager=False)
        elif squad.is_sent and self._should_wait(unit, squad, target):
            tactics.act(unit, None, eager=False)
        else:
            step = self._terrain.step_towards(unit, [target.next_square], unit.kind.reach)
            tactics.act(unit, step, eager=squad.is_sent or unit.hp > 1)

    def _target(self, unit: Unit, squad: Squad) -> Unit | None:
        """Return the enemy that a unit should go for, of those that its squad's order allows."""
        enemies = [one for one in self._player.enemies if self._tactics.hp_left(one) > 0]
        if not squad.is_sent:
            guarded = [self._post(squad.place)]
            if squad.place in ("main", "front"):
                guarded += [one.square for one in self._player.units.values() if not one.kind.move_cycles]
            enemies = [
                one for one in enemies if any(steps(one.next_square, at) <= _GUARD_STEPS for at in guarded)
            ]
        elif squad.place != "enemy_main":
            enemies = [one for one in enemies if steps(one.square, unit.square) <= _MEETING_STEPS]
        enemies.sort(
            key=lambda one: steps(one.next_square, unit.square) + _DETOUR_STEPS * (not one.kind.damage)
        )
        reachable = (
            one for one in enemies if self._terrain.can_reach(unit.square, one.square, unit.kind.reach)
        )
        return next(reachable, None)

    def _should_wait(self, unit: Unit, squad: Squad, target: Unit) -> bool:
        """Return whether a unit is about to meet its match, while more of its squad are on their way."""
        gap = steps(unit.square, target.square)
        if (
            not target.kind.damage
            or gap > _MEETING_STEPS
            or (target.kind.reach > unit.kind.reach and gap <= 4)
        ):
            return False
        friends = [self._player.units[one] for one in squad.members]
        here = [one for one in friends if steps(one.square, target.square) <= gap + 2]
        there = [one for one in self._player.enemies if steps(one.square, target.square) <= _GUARD_STEPS]
        is_followed = any(one.doing is Doing.MOVING and one not in here for one in friends)
        return is_followed and strength(here) < _ODDS * strength(there)

    def _fill(self, squad: Squad, candidates: list[Unit], spare: dict[int, Unit]) -> None:
        for kind, n in squad.wanted.items():
            lacking = n - sum(self._player.units[one].kind is kind for one in squad.members)
            for unit in [one for one in candidates if one.kind is kind][:lacking]:
                squad.members.append(spare.pop(unit.id).id)

    def _post(self, place: Place) -> Square:
        way = self._terrain.way
        return way[min(_MAIN_POST, len(way) // 3)] if place == "main" else self._terrain.place(place)

    def _step_to_stand(self, unit: Unit, squad: Squad) -> Square | None:
        """Return a unit's next square on its way to a free stand near its squad's post, if it has none."""
        player = self._player
        stands = self._stands_at(squad.place)
        crowd = sum(len(one.members) for one in self.by_name.values() if one.place == squad.place)
        if unit.square in stands[: crowd + 1]:
            return None
        free = (one for one in stands if one == unit.square or player.is_open(one))
        stand = next((one for one in free if self._terrain.can_reach(unit.square, one, 0)), None)
        return self._terrain.step_towards(unit, [stand]) if stand else None

    def _stands_at(self, place: Place) -> list[Square]:
        """Return where units may wait, nearest first: with room between them, and in nobody's way."""
        if place not in self._stands:
            player, terrain, post = self._player, self._terrain, self._post(place)
            fixed = [square for square, one in player.at.items() if not one.kind.move_cycles]
            self._stands[place] = [
                square
                for square in terrain.distances([post], _POST_STEPS)
                if steps(square, post) % 2 == 0
                and square not in self._mining.lanes
                and len(terrain.beside(square)) > 2
                and all(steps(square, one) > 1 for one in fixed)
            ]
        return self._stands[place]
