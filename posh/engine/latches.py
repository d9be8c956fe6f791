"""Tells an agent's latches when they are interrupted, and puts a latched drive first among its equals."""

from collections.abc import Mapping

from posh.engine.drives import DriveState, Log
from posh.engine.runtime import Runtime
from posh.library.latch import Latch, LatchedBehaviour
from posh.plan.traversal import calls_in, conditions_of


class LatchTracker:
    """Tracks which drives hold an agent's latches.

    A `Latch` is held by the drive that last activated it. A `LatchedBehaviour`, as in jyPOSH, holds any drive
    whose trigger reads one of its senses, from the drive's first firing until another drive fires.
    """

    def __init__(self, latches: list[Latch]) -> None:
        self._seen = {latch: latch.activations for latch in latches}
        self._holders: dict[Latch, int] = {}  # the number of the drive that last activated each
        self._last_latched: int | None = None

    def fire(self, runtime: Runtime, drive: DriveState, log: Log, now: float) -> None:
        """Fire a drive, and update the latches. No timer is touched."""
        states, last = runtime.drives.states, self._last_latched
        self._last_latched = drive.number if drive.number in runtime.program.latched else None
        # A lower or equal drive fires only when the holder is not ready, which interrupts nothing.
        if last is not None and drive.priority < states[last].priority:
            self._interrupt(runtime, states[last], now)
            runtime.drives.name_caller(drive.priority)
        runtime.fire(drive, log)
        for latch, seen in self._seen.items():
            if latch.activations != seen:
                self._seen[latch], self._holders[latch] = latch.activations, drive.number
            elif latch in self._holders and drive.priority < states[self._holders[latch]].priority:
                latch.interrupt()
        self._holders = {latch: number for latch, number in self._holders.items() if latch.active}
        self._favour(runtime)

    def move(self, runtime: Runtime, numbers: Mapping[int, int]) -> None:
        """Follow a change of plan. `numbers` gives the new number of each drive that is unchanged."""
        self._holders = {latch: numbers[old] for latch, old in self._holders.items() if old in numbers}
        self._last_latched = None if self._last_latched is None else numbers.get(self._last_latched)
        self._favour(runtime)

    def _favour(self, runtime: Runtime) -> None:
        runtime.favour(
            [*self._holders.values(), *([] if self._last_latched is None else [self._last_latched])]
        )

    def _interrupt(self, runtime: Runtime, drive: DriveState, now: float) -> None:
        """Signal to the behaviours behind a drive's trigger, unless the drive has ended by itself."""
        runtime.drives.name_caller(drive.priority)
        if not runtime.is_ready(drive.number, now):
            return
        for sense in calls_in(conditions_of(runtime.program.collection.drives[drive.number].trigger)):
            if isinstance(owner := runtime.drives.binder.owner("sense", sense.text), LatchedBehaviour):
                owner.signal_interrupt()
