"""`Loans`, by which an ability takes a unit from its squad or its script for a while."""

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.military.army import Army
from sim.rts.unit import Unit


class Loans(RtsBehaviour):
    """The units that are away using an ability. A unit that a user's behaviour has claimed is never lent."""

    def start(self) -> None:
        self.borrowers: dict[int, RtsBehaviour] = {}
        """Who has each unit that is lent, by its id."""

    def is_free(self, unit: Unit) -> bool:
        """Return whether an ability may give a unit orders."""
        scripted = unit.id in self.peer(Army).auto_deploy
        return unit.id not in self.borrowers and (scripted or not self.peer(Allocator).is_claimed(unit))

    def borrow(self, unit: Unit, borrower: RtsBehaviour) -> None:
        """Take a unit that is free."""
        self.borrowers[unit.id] = borrower
        self.peer(Allocator).claim(unit, self)  # a scripted one stays claimed as it was

    def give_back(self, unit: Unit) -> None:
        """Return a unit to its work."""
        del self.borrowers[unit.id]
        allocator = self.peer(Allocator)
        allocator.release([one for one in allocator.claimed_by(self) if one.id == unit.id])

    def lent_to(self, borrower: RtsBehaviour) -> list[Unit]:
        """Return the living units that a behaviour has borrowed."""
        units = []
        for unit_id in [unit_id for unit_id, one in self.borrowers.items() if one is borrower]:
            if unit := self.player.unit(unit_id):
                units.append(unit)
            else:
                del self.borrowers[unit_id]
        return units
