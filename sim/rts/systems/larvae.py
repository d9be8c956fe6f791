"""Hatcheries' larvae."""

from functools import partial

from sim.rts.rules.model import Larvae
from sim.rts.state.game_state import GameState

_SPACING_PX = 26


class _Brood:
    """One hatchery's larvae. Its timer stands still while it has all that it can hold."""

    def __init__(self, hatchery: int, rules: Larvae) -> None:
        self.hatchery = hatchery
        self.rules = rules
        self.places: list[int | None] = [None] * rules.most  # the slot of the larva at each
        self.timer_running = False


class Broods:
    def __init__(self, state: GameState) -> None:
        self._state = state
        self._by_hatchery: dict[int, _Brood] = {}
        self._by_larva: dict[int, _Brood] = {}

    def start(self, hatchery: int, frame: int, *, full: bool = False) -> None:
        """A new hatchery has one larva at once."""
        rules = self._state.rules.races[self._state.kind_of(hatchery).race or ""].larvae
        if rules and hatchery not in self._by_hatchery:
            brood = self._by_hatchery[hatchery] = _Brood(hatchery, rules)
            for _ in range(rules.most if full else 1):
                self._add(brood)
            self._keep_breeding(brood, frame)

    def size_with(self, larva: int) -> int:
        brood = self._by_larva.get(larva)
        return len(brood.places) - brood.places.count(None) if brood else 0

    def let_go(self, slot: int) -> None:
        """A larva is about to morph or die, or a hatchery to die, taking its larvae with it."""
        if brood := self._by_larva.pop(slot, None):
            brood.places[brood.places.index(slot)] = None
            self._keep_breeding(brood, self._state.frame)
        elif brood := self._by_hatchery.pop(slot, None):
            for larva in brood.places:
                if larva is not None:
                    del self._by_larva[larva]
                    self._state.remove(larva)

    def _keep_breeding(self, brood: _Brood, frame: int) -> None:
        if not brood.timer_running and None in brood.places:
            brood.timer_running = True
            self._state.at(frame + brood.rules.frames, partial(self._due, brood))

    def _due(self, brood: _Brood, frame: int) -> None:
        if self._by_hatchery.get(brood.hatchery) is brood:
            brood.timer_running = False
            self._add(brood)
            self._keep_breeding(brood, frame)

    def _add(self, brood: _Brood) -> None:
        state, place = self._state, brood.places.index(None)
        if state.sides[state.unit.owner[brood.hatchery]].room < 1:
            return  # its timer goes round again
        spot = state.beside(brood.hatchery, (place % 5 - 1) * _SPACING_PX)
        larva = brood.places[place] = state.add_unit(brood.rules.kind, state.unit.owner[brood.hatchery], spot)
        self._by_larva[larva] = brood
