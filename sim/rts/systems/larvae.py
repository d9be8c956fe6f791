"""Larvae, which each hatchery spawns at a steady rate up to a limit."""

from sim.rts.rules.model import LarvaRules
from sim.rts.state.game_state import GameState
from sim.rts.state.timers import TimerKind

_SPACING_PX = 26


class _Hatchery:
    """One hatchery and its larvae. Its timer stands still while it has all that it can hold."""

    def __init__(self, slot: int, rules: LarvaRules) -> None:
        self.slot = slot
        self.rules = rules
        self.places: list[int | None] = [None] * rules.most  # the slot of the larva at each
        self.timer_running = False


class LarvaSystem:
    """Spawns larvae, and tracks which hatchery each belongs to."""

    def __init__(self, state: GameState) -> None:
        self._state = state
        self._hatcheries: dict[int, _Hatchery] = {}  # by slot
        self._by_larva: dict[int, _Hatchery] = {}

    def add_hatchery(self, slot: int, frame: int, *, full: bool = False) -> None:
        """Starts a finished hatchery off with one larva, or with all that it can hold."""
        rules = self._state.rules.races[self._state.units.kind_of(slot).race or ""].larvae
        if rules and slot not in self._hatcheries:
            hatchery = self._hatcheries[slot] = _Hatchery(slot, rules)
            for _ in range(rules.most if full else 1):
                self._add_larva(hatchery)
            self._start_timer(hatchery, frame)

    def count_with(self, larva: int) -> int:
        """How many larvae a larva's hatchery has, or 0 for the slot of anything else."""
        hatchery = self._by_larva.get(larva)
        return len(hatchery.places) - hatchery.places.count(None) if hatchery else 0

    def release(self, slot: int) -> None:
        """Frees the place of a larva that is morphing or dying, or removes a dying hatchery's larvae."""
        if hatchery := self._by_larva.pop(slot, None):
            hatchery.places[hatchery.places.index(slot)] = None
            self._start_timer(hatchery, self._state.frame)
        elif hatchery := self._hatcheries.pop(slot, None):
            for larva in hatchery.places:
                if larva is not None:
                    del self._by_larva[larva]
                    self._state.remove(larva)

    def spawn(self, hatchery_id: int, frame: int) -> None:
        """Gives a hatchery the larva that is due, if the hatchery still exists."""
        if (slot := self._state.units.slot_of(hatchery_id)) is not None:
            hatchery = self._hatcheries[slot]
            hatchery.timer_running = False
            self._add_larva(hatchery)
            self._start_timer(hatchery, frame)

    def _start_timer(self, hatchery: _Hatchery, frame: int) -> None:
        if not hatchery.timer_running and None in hatchery.places:
            hatchery.timer_running = True
            hatchery_id = self._state.units.id[hatchery.slot]
            self._state.timers.add(frame + hatchery.rules.frames, TimerKind.SPAWN_LARVA, hatchery_id)

    def _add_larva(self, hatchery: _Hatchery) -> None:
        state, place = self._state, hatchery.places.index(None)
        owner = state.owner_of(hatchery.slot)
        if owner.room < 1:
            return  # its timer starts again
        point = state.exit_point(hatchery.slot, (place % 5 - 1) * _SPACING_PX)
        larva = hatchery.places[place] = state.add_unit(hatchery.rules.kind, owner.number, point)
        self._by_larva[larva] = hatchery
