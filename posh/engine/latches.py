"""Tells an agent's latches when they are interrupted, and puts a latched drive first among its equals."""

from posh.engine.runtime import Runtime
from posh.engine.state import DriveState
from posh.library.latch import Latch


class Latching:
    def __init__(self, latches: list[Latch]) -> None:
        self._seen = {latch: latch._activations for latch in latches}
        self._holders: dict[Latch, int] = {}  # the number of the drive that last activated each
        self._machine: Runtime | None = None
        self._ranks: list[int] = []

    def after(self, machine: Runtime, drive: DriveState) -> None:
        """Take note of a drive that has fired. No sense is called, and no timer is touched."""
        if machine is not self._machine:
            groups = machine.program.collection.groups
            self._ranks = [rank for rank, group in enumerate(groups) for _ in group.members]
            self._machine, self._holders = machine, {}
        fired = next(number for number, state in enumerate(machine.drives) if state is drive)
        for latch, seen in self._seen.items():
            if latch._activations != seen:
                self._seen[latch], self._holders[latch] = latch._activations, fired
            # A lower or equal drive fires only when the holder is not ready, which interrupts nothing.
            elif latch in self._holders and self._ranks[fired] < self._ranks[self._holders[latch]]:
                latch.interrupt()
        self._holders = {latch: number for latch, number in self._holders.items() if latch.active}
        machine.favour(self._holders.values())
