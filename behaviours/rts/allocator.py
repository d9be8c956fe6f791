"""The allocator, which records who commands each of a player's units."""

from collections.abc import Iterable

from behaviours.rts.base import RtsBehaviour
from sim.rts.unit import Unit, Units

ARMY = "army"
"""The squad of every soldier that is in no other."""


class DefaultOwner(RtsBehaviour):
    """A behaviour that commands the units that nobody has claimed."""

    def start(self) -> None:
        self._allocator = self.peer(Allocator)
        self._allocator.default_owners.append(type(self))

    def take_up(self, units: list[Unit]) -> None:
        """Take command of its own share of some units that were given back."""
        raise NotImplementedError


class Allocator(RtsBehaviour):
    """Gives each unit one owner, so that two behaviours never order it about at once.

    A worker is the economy's and a soldier is its squad's, until a behaviour claims it.
    """

    update_steps = 1

    def start(self) -> None:
        # These are `Economy.claimed` and `Army.detached`, so a user may change them at any time.
        self.claimed_workers: set[int] = set()
        self.claimed_soldiers: set[int] = set()
        self.squad_of: dict[int, str] = {}
        """The squad of each unit that is not in the army."""
        # These hold classes, since a cycle of behaviours would keep a finished game in memory.
        self.default_owners: list[type[DefaultOwner]] = []
        self._claimants: dict[int, type[RtsBehaviour]] = {}
        self._workers_before: set[int] = set()
        self._soldiers_before: set[int] = set()

    def claim(self, units: Unit | Iterable[Unit], owner: RtsBehaviour, *, force: bool = False) -> Units:
        """Take units for `owner`, which is usually `self`, and return those that it now has.

        The economy and the squads give theirs up. A unit that another behaviour has claimed is left out,
        unless it is taken by `force`.
        """
        self.update()
        taken = Units()
        for unit in [units] if isinstance(units, Unit) else units:
            is_worker = self.player.rules.units[unit.kind].role == "worker"
            claimed = self.claimed_workers if is_worker else self.claimed_soldiers
            is_free = force or unit.id not in claimed or self._claimants.get(unit.id) is type(owner)
            if is_free and unit.owner == self.player.number:
                claimed.add(unit.id)
                self._claimants[unit.id] = type(owner)
                taken.append(unit)
        self.update()
        return taken

    def release(self, units: Unit | Iterable[Unit | int]) -> None:
        """Give back units, or their ids. A worker goes to mine at once, and a soldier joins its squad."""
        ids = {
            one if isinstance(one, int) else one.id for one in ([units] if isinstance(units, Unit) else units)
        }
        self.claimed_workers -= ids
        self.claimed_soldiers -= ids
        self.update()

    def claimed_by(self, owner: RtsBehaviour) -> Units:
        """Return the living units that a behaviour has claimed, as they are now, in the order of claiming."""
        self.update()
        units = Units()
        for unit_id in [unit_id for unit_id, kind in self._claimants.items() if kind is type(owner)]:
            if unit := self.player.unit(unit_id):
                units.append(unit)
            else:
                self.claimed_workers.discard(unit_id)
                self.claimed_soldiers.discard(unit_id)
        return units

    def available(self, *kinds: str) -> Units:
        """Return the finished units of some kinds that are the economy's or the army's."""
        return Units(
            unit
            for unit in self.player.units(*kinds)
            if unit.completed and not (self.is_claimed(unit) or unit.id in self.squad_of)
        )

    def oldest_available(self, kind: str, count: int) -> list[Unit]:
        """Return the first `count` of `available(kind)`, without the cost of listing the rest."""
        taken, squad_of = self.claimed_soldiers, self.squad_of
        oldest = self.player.oldest(kind, count + len(taken) + len(squad_of))
        return [unit for unit in oldest if unit.id not in taken and unit.id not in squad_of][:count]

    def is_claimed(self, unit: Unit) -> bool:
        """Return whether any behaviour has claimed a unit."""
        return unit.id in self.claimed_workers or unit.id in self.claimed_soldiers

    def update(self) -> None:
        """Have the units that were given back since the last call taken up."""
        if self.claimed_workers == self._workers_before and self.claimed_soldiers == self._soldiers_before:
            return
        released = (self._workers_before - self.claimed_workers) | (
            self._soldiers_before - self.claimed_soldiers
        )
        self._workers_before, self._soldiers_before = set(self.claimed_workers), set(self.claimed_soldiers)
        for unit_id in released:
            self._claimants.pop(unit_id, None)
        if units := [unit for unit in map(self.player.unit, sorted(released)) if unit]:
            for kind in self.default_owners:
                self.peer(kind).take_up(units)
