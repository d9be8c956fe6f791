"""Tells an agent's latches when they are interrupted, and puts a latched drive first among its equals."""

from posh.engine.runtime import DriveState, Runtime
from posh.library.latch import Latch


class LatchTracker:
    """Tracks which drive holds each of an agent's latches."""

    def __init__(self, latches: list[Latch]) -> None:
        self._seen = {latch: latch.activations for latch in latches}
        self._holders: dict[Latch, int] = {}  # the number of the drive that last activated each
        self._runtime: Runtime | None = None
        self._ranks: list[int] = []

    def on_fired(self, runtime: Runtime, drive: DriveState) -> None:
        """Update the latches after a drive has fired. No sense is called, and no timer is touched."""
        if runtime is not self._runtime:
            groups = runtime.program.collection.groups
            self._ranks = [rank for rank, group in enumerate(groups) for _ in group.members]
            self._runtime, self._holders = runtime, {}
        fired = next(number for number, state in enumerate(runtime.drives) if state is drive)
        for latch, seen in self._seen.items():
            if latch.activations != seen:
                self._seen[latch], self._holders[latch] = latch.activations, fired
            # A lower or equal drive fires only when the holder is not ready, which interrupts nothing.
            elif latch in self._holders and self._ranks[fired] < self._ranks[self._holders[latch]]:
                latch.interrupt()
        self._holders = {latch: number for latch, number in self._holders.items() if latch.active}
        runtime.favour(self._holders.values())
