"""The army's stance, which the plan sets, and how its fights are going."""

from collections.abc import Callable
from functools import partial
from math import dist
from typing import Literal, NamedTuple

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import Dossier
from behaviours.rts.intel.scouting import OVERLORD_SCOUTS, Intelligence
from behaviours.rts.military.army import Army
from behaviours.rts.military.attack import March
from behaviours.rts.military.defence import Guard, Post
from behaviours.rts.terrain.spatial import within
from posh import action, sense
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

Stance = Literal["defending", "attacking", "retreating"]

_RETREAT_SECONDS = 12.6
_CONTACT_PX = 10 * TILE_PX
_SUPPORT_PX = 16 * TILE_PX
_FRESH_SECONDS = 6  # an enemy seen this lately is taken to be still there
_LOSING_ODDS = 70
_AT_HOME_PX = 45 * TILE_PX
_NO_FIGHT = 999


class _Fight(NamedTuple):
    odds: int = _NO_FIGHT
    committed: bool = False  # much of the army is in it, not just a straggler


class Combat(RtsBehaviour):
    """The army's stance, and the odds that it faces."""

    def start(self) -> None:
        self._stance: Stance = "defending"
        self._retreat_ends = 0.0
        self._fight = _Fight()
        self._judge: Callable[[], _Fight] | None = None  # of the last update, until a sense wants it
        self._advantage: int | None = None

    @sense
    def force_size(self) -> int:
        """The doubled supply of the army: a zergling is 1, a marine 2, a zealot 4. Eggs do not count."""
        return int(2 * self._counters.army_supply)

    @sense
    def shown_force_size(self) -> float:
        """The supply of the army, as on screen: a zergling is 0.5, a marine 1, a zealot 2."""
        return self._counters.army_supply

    @sense
    def is_attacking(self) -> bool:
        """The army has been told to attack. Only the plan ends that: losses and time do not."""
        return self._stance == "attacking"

    @sense
    def is_retreating(self) -> bool:
        """The army is running for home, and will not stop to fight."""
        return self._stance == "retreating"

    @sense
    def fight_odds(self) -> int:
        """The army's strength as a percentage of the enemy's, where they are in contact.

        999 with no fight.
        """
        return self._judged().odds

    @sense
    def losing_fight(self) -> bool:
        """Much of the army is in a fight, and `fight_odds` is under 70."""
        fight = self._judged()
        return fight.committed and fight.odds < _LOSING_ODDS

    @sense
    def army_advantage(self) -> int:
        """The army's strength as a percentage of all the enemy's known soldiers and defences, up to 999."""
        if self._advantage is None:
            dossier = self.peer(Dossier)
            known = [*(one for one, _ in dossier.soldiers.values()), *dossier.defences]
            self._advantage = dossier.strengths.odds(self.peer(Army).soldiers(), known)
        return self._advantage

    @action
    def attack(self) -> bool:
        """Send the army, and all who join it, to raze the enemy. Fails if the enemy's start is not known."""
        if self._stance == "attacking":
            return self.refuse("the army is already attacking")
        if self.peer(Intelligence).enemy_start is None:
            return self.refuse("the enemy's base has not been found")
        self._take_stance("attacking")
        return True

    @action
    def defend(self) -> bool:
        """Wait by the defences of the most exposed base. An attacking army first runs for home."""
        return self._take_post("base")

    @action
    def hold_ramp(self) -> bool:
        """Wait at the top of the main's ramp, and answer only enemies who get into the main."""
        return self._take_post("ramp")

    @action
    def rally(self) -> bool:
        """Gather at the choke point that leads out of the natural, ready to move out."""
        return self._take_post("choke")

    @action
    def retreat(self) -> bool:
        """Break off, and run for the army's post for some seconds without fighting. Then defend."""
        if self._stance == "retreating":
            return self.refuse("the army is already retreating")
        self._retreat_ends = self._counters.seconds + _RETREAT_SECONDS
        self._take_stance("retreating")
        return True

    def update(self) -> None:
        if self._stance == "retreating" and self._counters.seconds >= self._retreat_ends:
            self._stance = "defending"
        army, guard = self.peer(Army), self.peer(Guard)
        units = army.at_hand(army.soldiers())
        self._note_fight(units)
        army.resting = self._stance != "attacking"
        self._bring_detectors()
        if not units:
            return
        if self._stance == "defending":
            guard.defend(units)
        elif self._stance == "retreating":
            post = guard.place()
            home = [unit for unit in units if dist(unit.position, post) < _CONTACT_PX]
            army.send(
                [unit for unit in units if dist(unit.position, post) >= _CONTACT_PX], post, fighting=False
            )
            guard.defend(home)
        elif units := self._less_home_guard(units):
            self.peer(March).advance(units)

    def _bring_detectors(self) -> None:
        """Against cloak, one spare overlord watches the post and two follow the army, as observers do."""
        if self._counters.finished["overlord"] > OVERLORD_SCOUTS and self.peer(Dossier).enemy_has_cloak():
            army, post = self.peer(Army), self.peer(Guard).place()
            spare = army.first_at_hand("overlord", OVERLORD_SCOUTS + 3)[OVERLORD_SCOUTS:]
            army.send(spare[:1], post, fighting=False)
            army.send(spare[1:], self.peer(March).centre or post, fighting=False)

    def _less_home_guard(self, units: list[Unit]) -> list[Unit]:
        """Even in an attack, those who are still near home deal with intruders first."""
        dossier = self.peer(Dossier)
        fighters = [one for one in dossier.intruders if self.player.rules.units[one.kind].role == "unit"]
        if not any(dossier.strengths.of_kind[one.kind] for one in fighters):
            return units
        near = within(units, fighters, _AT_HOME_PX)
        busy = {unit.id for unit in near} - {unit.id for unit in self.peer(Guard).answer_intruders(near)}
        return [unit for unit in units if unit.id not in busy]

    def _note_fight(self, units: list[Unit]) -> None:
        since, defences = self._counters.seconds - _FRESH_SECONDS, self.peer(Dossier).own_defences
        self._advantage, self._judge = None, partial(self._judge_fight, units, since, defences)

    def _judged(self) -> _Fight:
        if self._judge:
            self._fight, self._judge = self._judge(), None
        return self._fight

    def _judge_fight(self, units: list[Unit], since: float, defences: list[Unit]) -> _Fight:
        dossier = self.peer(Dossier)
        about = [one for one, seen in dossier.soldiers.values() if seen >= since] + dossier.defences
        met = within(about, units, _CONTACT_PX)
        if not met:
            return _Fight()
        ours = within(units, met, _SUPPORT_PX)
        theirs = within(about, met, _CONTACT_PX / 2)
        helping = within(defences, met, _CONTACT_PX)
        return _Fight(dossier.strengths.odds(ours + helping, theirs), 3 * len(ours) >= len(units))

    def _take_post(self, post: Post) -> bool:
        self.peer(Guard).post = post
        return self.retreat() if self._stance == "attacking" else True

    def _take_stance(self, stance: Stance) -> None:
        self._stance = stance
        self.peer(March).halt()
        self.update()
