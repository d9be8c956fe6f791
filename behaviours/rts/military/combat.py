"""Primitives that set the army's stance, and that tell how its fights are going."""

from math import dist
from typing import Literal, NamedTuple

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.military.attack import Attack
from behaviours.rts.military.defence import Defence, Post
from behaviours.rts.military.scouting import OVERLORD_SCOUTS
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
    """The odds in the army's present fight."""

    odds: int = _NO_FIGHT
    committed: bool = False  # much of the army is in it, not just a straggler


class Combat(RtsBehaviour):
    """The army's stance, and the odds that it faces."""

    def start(self) -> None:
        self._stance: Stance = "defending"
        self._retreat_ends = 0.0
        self._fight = _Fight()
        # The arguments of `_evaluate_fight` at the last update. It is run only if a sense asks.
        self._pending_fight: tuple[list[Unit], float, list[Unit]] | None = None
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
        return self._current_fight().odds

    @sense
    def losing_fight(self) -> bool:
        """Much of the army is in a fight, and `fight_odds` is under 70."""
        fight = self._current_fight()
        return fight.committed and fight.odds < _LOSING_ODDS

    @sense
    def army_advantage(self) -> int:
        """The army's strength as a percentage of all the enemy's known soldiers and defences, up to 999."""
        if self._advantage is None:
            opponent = self.peer(OpponentModel)
            known = [*(one for one, _ in opponent.soldiers.values()), *opponent.defences]
            self._advantage = opponent.strengths.odds(self.peer(Army).soldiers(), known)
        return self._advantage

    @action
    def attack(self) -> bool:
        """Send the army, and all who join it, to raze the enemy. Fails if the enemy's start is not known."""
        if self._stance == "attacking":
            return self.refuse("the army is already attacking")
        if self.peer(EnemyStart).base is None:
            return self.refuse("the enemy's base has not been found")
        self._set_stance("attacking")
        return True

    @action
    def defend(self) -> bool:
        """Wait by the defences of the most exposed base. An attacking army first runs for home."""
        return self._set_post("base")

    @action
    def hold_ramp(self) -> bool:
        """Wait at the top of the main's ramp, and answer only enemies who get into the main."""
        return self._set_post("ramp")

    @action
    def rally(self) -> bool:
        """Gather at the choke point that leads out of the natural, ready to move out."""
        return self._set_post("choke")

    @action
    def retreat(self) -> bool:
        """Break off, and run for the army's post for some seconds without fighting. Then defend."""
        if self._stance == "retreating":
            return self.refuse("the army is already retreating")
        self._retreat_ends = self._counters.seconds + _RETREAT_SECONDS
        self._set_stance("retreating")
        return True

    def update(self) -> None:
        if self._stance == "retreating" and self._counters.seconds >= self._retreat_ends:
            self._stance = "defending"
        army, defence = self.peer(Army), self.peer(Defence)
        units = army.not_detached(army.soldiers())
        since, defences = self._counters.seconds - _FRESH_SECONDS, self.peer(OpponentModel).own_defences
        self._advantage, self._pending_fight = None, (units, since, defences)
        army.resting = self._stance != "attacking"
        self._bring_detectors()
        if not units:
            return
        if self._stance == "defending":
            defence.defend(units)
        elif self._stance == "retreating":
            post = defence.place()
            home = [unit for unit in units if dist(unit.position, post) < _CONTACT_PX]
            away = [unit for unit in units if dist(unit.position, post) >= _CONTACT_PX]
            army.send(away, post, fighting=False)
            defence.defend(home)
        elif units := self._without_home_defenders(units):
            self.peer(Attack).advance(units)

    def _bring_detectors(self) -> None:
        """Against cloak, send one spare overlord to the post and two after the army."""
        has_spare = self._counters.finished["overlord"] > OVERLORD_SCOUTS
        if has_spare and self.peer(OpponentModel).enemy_has_cloak():
            army, post = self.peer(Army), self.peer(Defence).place()
            spare = army.oldest_not_detached("overlord", OVERLORD_SCOUTS + 3)[OVERLORD_SCOUTS:]
            army.send(spare[:1], post, fighting=False)
            army.send(spare[1:], self.peer(Attack).centre or post, fighting=False)

    def _without_home_defenders(self, units: list[Unit]) -> list[Unit]:
        """Send the attackers who are still near home against any intruders, and return the rest."""
        opponent = self.peer(OpponentModel)
        fighters = [one for one in opponent.intruders if self.player.rules.units[one.kind].role == "unit"]
        if not any(opponent.strengths.of_kind[one.kind] for one in fighters):
            return units
        near = within(units, fighters, _AT_HOME_PX)
        busy = {unit.id for unit in near} - {unit.id for unit in self.peer(Defence).answer_intruders(near)}
        return [unit for unit in units if unit.id not in busy]

    def _current_fight(self) -> _Fight:
        if self._pending_fight:
            self._fight, self._pending_fight = self._evaluate_fight(*self._pending_fight), None
        return self._fight

    def _evaluate_fight(self, units: list[Unit], since: float, defences: list[Unit]) -> _Fight:
        opponent = self.peer(OpponentModel)
        nearby = [one for one, seen in opponent.soldiers.values() if seen >= since] + opponent.defences
        met = within(nearby, units, _CONTACT_PX)
        if not met:
            return _Fight()
        ours = within(units, met, _SUPPORT_PX)
        theirs = within(nearby, met, _CONTACT_PX / 2)
        helping = within(defences, met, _CONTACT_PX)
        return _Fight(opponent.strengths.odds(ours + helping, theirs), 3 * len(ours) >= len(units))

    def _set_post(self, post: Post) -> bool:
        self.peer(Defence).post = post
        return self.retreat() if self._stance == "attacking" else True

    def _set_stance(self, stance: Stance) -> None:
        self._stance = stance
        self.peer(Attack).halt()
        self.update()
