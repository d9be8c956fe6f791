"""Senses that predict how the army's fights would go."""

from collections.abc import Callable, Iterable
from math import inf

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.contact import contact_of
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.prediction.predictor import MAX_SIDE, FightPredictor
from behaviours.rts.terrain.spatial import within
from posh import sense
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_KEPT_SECONDS = 2
_DETECTOR_PX = 10 * TILE_PX
_UNOPPOSED = 100


class Predictions(RtsBehaviour):
    """Predictions for plans. Each takes milliseconds, so it is made only when asked for, and then kept."""

    def start(self) -> None:
        self._kept: dict[str, tuple[float, int]] = {}  # until when, and the margin

    @sense
    def predicted_fight_margin(self) -> int:
        """How the army's present fight would go: from -100, a rout, to 100, a win with no loss.

        100 with no fight.
        """
        return self._margin("fight", self._present_fight)

    @sense
    def predicted_army_margin(self) -> int:
        """The same as `predicted_fight_margin`, for the army and all known enemy soldiers in the open."""
        return self._margin("army", self._pitched_battle)

    def _margin(self, name: str, predict: Callable[[], int]) -> int:
        until, margin = self._kept.get(name, (-inf, 0))
        if self._counters.seconds >= until:
            margin = predict()
            self._kept[name] = self._counters.seconds + _KEPT_SECONDS, margin
        return margin

    def _present_fight(self) -> int:
        opponent = self.peer(OpponentModel)
        if not (contact := contact_of(self.peer(Army).soldiers(), opponent)):
            return _UNOPPOSED
        ours, theirs = [*contact.soldiers, *contact.defences], list(contact.theirs)
        for side, known in (ours, self.player.units()), (theirs, opponent.visible):
            side += within(self._detectors(known), side, _DETECTOR_PX)
        return self.peer(FightPredictor).predict(ours[:MAX_SIDE], theirs[:MAX_SIDE]).margin

    def _pitched_battle(self) -> int:
        opponent = self.peer(OpponentModel)
        if not opponent.soldiers:
            return _UNOPPOSED
        ours = [*self.peer(Army).soldiers(), *self._detectors(self.player.units())[:1]]
        theirs = [*(one for one, _ in opponent.soldiers.values()), *self._detectors(opponent.visible)[:1]]
        return self.peer(FightPredictor).predict(ours[:MAX_SIDE], theirs[:MAX_SIDE], lined_up=True).margin

    def _detectors(self, units: Iterable[Unit]) -> list[Unit]:
        """Return those of the units that detect and can move."""
        kinds = self.player.rules.units
        return [one for one in units if kinds[one.kind].detects and kinds[one.kind].speed]
