"""Primitives that form squads and give them orders."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import ceil
from typing import TypeVar

from behaviours.rts.allocator import ARMY, DefaultOwner
from behaviours.rts.military.army import Army
from behaviours.rts.military.detection import Detection
from behaviours.rts.military.tactics.attack import Advance
from behaviours.rts.military.tactics.base import Tactic, nearest_first
from behaviours.rts.military.tactics.defence import Hold
from behaviours.rts.military.tactics.drop import Drop
from behaviours.rts.military.tactics.harassment import Harass
from behaviours.rts.military.tactics.reconnaissance import Scout
from behaviours.rts.primitives.names import UnitKind
from behaviours.rts.terrain.places import Place
from posh import action, sense
from sim.rts.unit import Unit, Units

_HOME_PLACES = (None, "main", "ramp", "natural", "choke", "third")
_Tactic = TypeVar("_Tactic", bound=Tactic)


@dataclass(slots=True)
class Squad:
    """A named group of units: what it is to do, how many of each kind it should have, and those it has."""

    tactic: Tactic
    quotas: dict[str, int] = field(default_factory=dict)
    borrowed: dict[str, int] = field(default_factory=dict)  # the quota of transports for a drop
    units: list[Unit] = field(default_factory=list)


class Squads(DefaultOwner):
    """Squads. Any word names one, and `army` is every soldier that is in no other."""

    def start(self) -> None:
        super().start()
        self._army = self.peer(Army)
        self._squads: dict[str, Squad] = {}
        self._roster = -1  # at the last update that filled the squads
        self.squad(ARMY)

    @sense
    def squad_size(self, squad: str) -> int:
        """How many units a squad has. One other than the army is refilled within a second of a loss."""
        squad_of = self._allocator.squad_of
        if squad not in squad_of.values():
            return self._army.size_without(self._army.detached | squad_of.keys()) if squad == ARMY else 0
        detached = self._army.detached
        members = [one for one, name in squad_of.items() if name == squad and one not in detached]
        return len(self.player.in_sight(members))

    @action
    def assign(self, squad: str, kind: UnitKind, n: int) -> bool:
        """Keep `n` units of a kind in a squad, refilling it from the army or the workers. 0 gives them back.

        Squads are filled in the order in which they were first named. A new one waits at the army's post.
        """
        rules = self.player.rules
        if squad == ARMY:
            return self.refuse("the army is every soldier that is in no other squad, so none can be assigned")
        if rules.units[kind].role not in ("unit", "worker"):
            return self.refuse(f"the {kind} is not a unit that can be in a squad")
        if rules.race_of(kind) != rules.race_of(self.player.race.worker):
            return self.refuse(f"the {kind} is not a {self.player.race_name} unit")
        if n < 0:
            return self.refuse(f"a squad cannot have {n} units")
        if self.squad(squad).quotas.get(kind) != n:
            self.squad(squad).quotas[kind] = n
            self.command()
        return True

    @action
    def send(self, squad: str, place: Place) -> bool:
        """Send a squad, and all who join it, to fight its way to a place and destroy what is there.

        From `enemy_main` it goes on to every other enemy building. Elsewhere it stays.
        """
        return self.order(squad, Advance, place)

    @action
    def hold(self, squad: str, place: Place) -> bool:
        """Have a squad wait at a place and defend it. One that was attacking first runs for home.

        At a place of its own side the army also answers intruders at any base, or at `ramp` in the main.
        """
        return self.order(squad, Hold, place)

    @action
    def harass(self, squad: str, place: Place) -> bool:
        """Send a squad after the workers at a place. It flees from stronger defenders, and comes back."""
        return self.order(squad, Harass, place)

    @action
    def scout_with(self, squad: str, place: Place) -> bool:
        """Have a squad run past any enemies to a place, and watch it without fighting. It circles a base."""
        return self.order(squad, Scout, place)

    @action
    def drop(self, squad: str, place: Place) -> bool:
        """Fly a squad to a place in transports, round known defences. At an enemy base it hunts the workers.

        A squad with no transports assigned takes as many from the army as it needs. Fails if there are none.
        """
        player, kinds, group = self.player, self.player.rules.units, self.squad(squad)
        carriers = [name for name in kinds if kinds[name].carries and player.finished(name)]
        carriers = [name for name in carriers if player.capacity(name)]
        units = self.members(squad)
        if not units.of_kind(*carriers):
            free = next((name for name in carriers if self._allocator.available(name)), None)
            if free is None or squad == ARMY:
                return self.refuse("there is no transport to carry the squad")
            places = sum(kinds[unit.kind].places for unit in units)
            group.borrowed = {free: max(ceil(places / player.capacity(free)), 1)}
        return self.order(squad, Drop, place)

    def squad(self, name: str) -> Squad:
        """Return the squad with a name, which is formed if need be."""
        if name not in self._squads:
            self._squads[name] = Squad(self._tactic(name, Hold, None))
        return self._squads[name]

    def members(self, squad: str) -> Units:
        """Return the units of a squad, as they are now. A name that was never used has none."""
        self._fill()
        return Units(self._squads[squad].units if squad in self._squads else ())

    def order(self, name: str, kind: type[Tactic], place: Place | None) -> bool:
        """Give a squad a tactic, unless it has that one already, and return True."""
        squad = self.squad(name)
        before = squad.tactic
        if type(before) is kind and before.place == place:
            return True
        squad.tactic = tactic = self._tactic(name, kind, place)
        if kind is not Drop:
            squad.borrowed = {}
        if isinstance(tactic, Hold) and place in _HOME_PLACES:
            if isinstance(before, Hold):
                tactic.retreat_ends = before.retreat_ends
            elif before.place not in _HOME_PLACES[1:]:
                tactic.retreat()
        elif isinstance(tactic, Advance) and isinstance(before, Hold) and before.place in _HOME_PLACES:
            tactic.home.place = before.place
        self.command()
        return True

    def retreat(self, name: str) -> bool:
        """Have a squad run for its post at home, and return True."""
        squad = self.squad(name)
        before = squad.tactic
        home = before.home if isinstance(before, Advance) else before
        place = home.place if isinstance(home, Hold) and home.place in _HOME_PLACES else None
        squad.tactic = hold = self._tactic(name, Hold, place)
        squad.borrowed = {}
        hold.retreat()
        self.command()
        return True

    def update(self) -> None:
        active = [squad.tactic for name, squad in self._squads.items() if squad.units or name == ARMY]
        if self._roster != self._counters.roster or not all(map(Tactic.is_at_rest, active)):
            self._roster = self._counters.roster
            self.command(resting_too=False)

    def command(self, *, resting_too: bool = True) -> None:
        """Fill the squads, and give their units orders."""
        self._fill()
        detection = self.peer(Detection)
        for name, squad in self._squads.items():
            if not resting_too and squad.tactic.is_at_rest():
                continue
            units = detection.less_detectors(squad.units, squad.tactic) if name == ARMY else squad.units
            if units := detection.less_ambushed(units, squad.tactic):
                squad.tactic.command(units)

    def take_up(self, units: list[Unit]) -> None:
        """Have the soldiers who were given back do what their squads are doing."""
        if any(self.player.rules.units[unit.kind].role == "unit" for unit in units):
            self._army.forget_orders(units)
            self.command()

    def _tactic(self, name: str, kind: type[_Tactic], place: Place | None) -> _Tactic:
        tactic = kind(self._army, place)
        if isinstance(tactic, Hold):
            tactic.guards_all_bases = name == ARMY and place in _HOME_PLACES
        elif isinstance(tactic, Advance):
            tactic.home.guards_all_bases = name == ARMY
        return tactic

    def _fill(self) -> None:
        """Bring each squad's units up to date, and make their numbers those of its quotas."""
        allocator, soldiers = self._allocator, self._army.not_detached(self._army.soldiers())
        if allocator.squad_of or any(
            any(one.quotas.values()) or one.borrowed for one in self._squads.values()
        ):
            before, squad_of = dict(allocator.squad_of), allocator.squad_of
            squad_of.clear()
            workers, recruited = allocator.claimed_by(self), []
            for name, squad in self._squads.items():
                squad.units = []
                for kind, quota in (squad.quotas | squad.borrowed).items():
                    squad.units += self._recruit(name, kind, quota, before, workers)
                before = {one: its for one, its in before.items() if its != name}  # the rest are free now
                squad_of.update(dict.fromkeys([unit.id for unit in squad.units], name))
                recruited += squad.units
            if drafted := [unit for unit in recruited if unit.kind == self.player.race.worker]:
                allocator.claim(drafted, self)
            if workers:
                allocator.release([worker for worker in workers if worker.id not in squad_of])
            soldiers = [unit for unit in soldiers if unit.id not in squad_of]
        self._squads[ARMY].units = soldiers

    def _recruit(self, name: str, kind: str, quota: int, before: dict[int, str], ours: Units) -> list[Unit]:
        """Return a squad's units of a kind: those that it had, and then the nearest that are free."""
        if not (quota and self._counters.finished[kind]):
            return []
        allocator = self._allocator
        had = filter(None, [self.player.unit(one) for one, squad in before.items() if squad == name])
        kept = Units(
            one for one in had if one.kind == kind and (one in ours or not allocator.is_claimed(one))
        )
        if len(kept) >= quota:
            return kept[:quota]
        free = [*ours.of_kind(kind), *allocator.available(kind)]
        fresh = [
            unit
            for unit in free
            if unit.id not in before
            and unit.id not in allocator.squad_of
            and unit.order not in ("build", "repair")
        ]
        return [*kept, *nearest_first(fresh, kept.centre or self.player.start.centre)][:quota]
