"""Primitives that set the army's stance, and that tell how its fights are going."""

from typing import NamedTuple

from behaviours.rts.allocator import ARMY, Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.ambushes import Ambushes
from behaviours.rts.intel.contact import contact_of
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.military.squads import Squads
from behaviours.rts.military.tactics.attack import Advance
from behaviours.rts.military.tactics.base import without
from behaviours.rts.military.tactics.defence import Hold
from behaviours.rts.military.tactics.harassment import Harass
from posh import action, sense
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_NO_FIGHT = 999
_AMBUSH_SUPPORT_PX = 16 * TILE_PX
_RAIDERS = "harass_workers"  # the squad, which a plan is unlikely to name
_RAIDER_KINDS = ("mutalisk", "wraith", "dark_templar", "vulture")
_FALLBACK_RAIDER_KINDS = ("zergling", "zealot", "marine")  # used when there are none of those
_EVERY_ONE = 10_000


class _Fight(NamedTuple):
    """The odds in the army's present fight."""

    odds: int = _NO_FIGHT
    committed: bool = False  # much of the army is in it, not just a straggler


class Combat(RtsBehaviour):
    """The army's stance, and the odds that it faces. The stances are orders to the squad `army`."""

    def start(self) -> None:
        self._squads = self.peer(Squads)
        self._main = self._squads.squad(ARMY)
        self._raiders: Harass | None = None
        kinds, strength = self.player.rules.units, self.peer(OpponentModel).strengths.of_kind
        race = kinds[self.player.race.worker].race
        self._batches = [
            (name, kind.batch)
            for name, kind in kinds.items()
            if kind.race == race and kind.role in ("unit", "building") and strength[name]
        ]
        morphed = (name for name, _ in self._batches if kinds[name].how == "morph" and not kinds[name].speed)
        self._armed_as = {kinds[name].made_by or "": name for name in morphed if kinds[name].ground_weapon}
        # These are worked out only when a sense asks, and then kept until the next update.
        self._fight: _Fight | None = None
        self._advantage: int | None = None
        self._defence: int | None = None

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
        """The army has been sent against the enemy. Only the plan ends that: losses and time do not."""
        tactic = self._main.tactic
        return type(tactic) is not Hold and str(tactic.place).startswith("enemy_")

    @sense
    def is_retreating(self) -> bool:
        """The army is running for home, and will not stop to fight."""
        tactic = self._main.tactic
        return type(tactic) is Hold and self._counters.seconds < tactic.retreat_ends

    @sense
    def is_harassing(self) -> bool:
        """The raiders of `harass_workers` are out."""
        return self._raiders is not None

    @sense
    def fight_odds(self) -> int:
        """The army's strength as a percentage of the enemy's, where they are in contact.

        999 with no fight. An attacker that cannot be detected counts for about five zealots.
        """
        return self._current_fight().odds

    @sense
    def losing_fight(self, odds: int = 70) -> bool:
        """Much of the army is in a fight, and `fight_odds` is under `odds`."""
        fight = self._current_fight()
        return fight.committed and fight.odds < odds

    @sense
    def army_advantage(self) -> int:
        """The army's strength as a percentage of all the enemy's known soldiers and defences, up to 999."""
        if self._advantage is None:
            opponent = self.peer(OpponentModel)
            known = [*(one for one, _ in opponent.soldiers.values()), *opponent.defences]
            self._advantage = opponent.strengths.odds(self.peer(Army).last_listed, known)
        return self._advantage

    @sense
    def defence_advantage(self) -> int:
        """The strength of the army and defences, as a percentage of the enemy's known soldiers, up to 999.

        Those under way count too, and creep colonies as sunken ones, so it tells whether to make more.
        """
        if self._defence is None:
            opponent, underway = self.peer(OpponentModel), self._counters.underway
            coming = {name: underway[name] * batch for name, batch in self._batches if underway[name]}
            for base, armed in self._armed_as.items():
                coming[armed] = self._counters.finished[base] + underway[base]  # which has those being armed
            ours = [*self.peer(Army).last_listed, *self.player.units(*opponent.armed_buildings)]
            theirs = [one for one, _ in opponent.soldiers.values()]
            # To be hidden is no help against an army that walks past, to the workers.
            self._defence = opponent.strengths.odds(ours, theirs, coming, as_if_seen=True)
        return self._defence

    @action
    def attack(self) -> bool:
        """Send the army, and all who join it, to raze the enemy. Fails if the enemy's start is not known."""
        tactic = self._main.tactic
        if type(tactic) is Advance and tactic.place == "enemy_main":
            return self.refuse("the army is already attacking")
        if self.peer(EnemyStart).base is None:
            return self.refuse("the enemy's base has not been found")
        return self._squads.send(ARMY, "enemy_main")

    @action
    def defend(self) -> bool:
        """Wait by the defences of the most exposed base. An attacking army first runs for home."""
        return self._squads.order(ARMY, Hold, None)

    @action
    def hold_ramp(self) -> bool:
        """Wait at the top of the main's ramp, and answer only enemies who get into the main."""
        return self._squads.hold(ARMY, "ramp")

    @action
    def rally(self) -> bool:
        """Gather at the choke point that leads out of the natural, ready to move out."""
        return self._squads.hold(ARMY, "choke")

    @action
    def retreat(self) -> bool:
        """Break off, and run for the army's post for some seconds without fighting. Then defend."""
        if self.is_retreating():
            return self.refuse("the army is already retreating")
        return self._squads.retreat(ARMY)

    @action
    def harass_workers(self) -> bool:
        """Send all mutalisks, wraiths, dark templar and vultures, and any made later, after enemy workers.

        With none of those, zerglings, zealots or marines go. They fly from stronger defenders and try
        another base, until they are all dead, no base is left to try, or the plan calls `stop_harassing`.
        """
        if self._raiders:
            return self.refuse("raiders are already out")
        if self.peer(EnemyStart).base is None:
            return self.refuse("the enemy's base has not been found")
        available = self.peer(Allocator).available
        kinds = next((kinds for kinds in (_RAIDER_KINDS, _FALLBACK_RAIDER_KINDS) if available(*kinds)), ())
        if not kinds:
            return self.refuse("the army has no unit of a kind that raids")
        raiders = Harass(self.peer(Army), None)
        if not raiders.bases():
            return self.refuse("every base has been seen lately, and the enemy holds none")
        squad = self._squads.squad(_RAIDERS)
        squad.tactic = self._raiders = raiders
        squad.quotas = dict.fromkeys(kinds, _EVERY_ONE)
        self._squads.command()
        return True

    @action
    def stop_harassing(self) -> bool:
        """Have the raiders rejoin the army."""
        if not self._raiders:
            return self.refuse("no raiders are out")
        self._raiders, self._squads.squad(_RAIDERS).quotas = None, {}
        self._squads.command()
        return True

    def update(self) -> None:
        self._fight = self._advantage = self._defence = None
        if raiders := self._raiders:
            bases = raiders.known_bases() if self.is_attacking() else raiders.bases()  # the army searches too
            if not (bases and self._squads.squad(_RAIDERS).units):
                self.stop_harassing()

    def _current_fight(self) -> _Fight:
        if self._fight is None:
            self._fight = self._evaluate_fight()
        return self._fight

    def _evaluate_fight(self) -> _Fight:
        opponent, units = self.peer(OpponentModel), self._main.units
        ambushes, odds, soldiers = self.peer(Ambushes), _NO_FIGHT, list[Unit]()
        if contact := contact_of(units, opponent):
            odds = opponent.strengths.odds(contact.soldiers + contact.defences, contact.theirs)
            soldiers = contact.soldiers
        if hidden := ambushes.strength_against(units):
            soldiers = soldiers + without(ambushes.near(units, _AMBUSH_SUPPORT_PX), soldiers)
            ours = sum(map(opponent.strengths.of, soldiers))
            seen = 0 if odds == _NO_FIGHT else 100 * ours / max(odds, 1)
            odds = min(int(100 * ours / (seen + hidden)), odds)
        return _Fight(odds, 3 * len(soldiers) >= len(units) > 0)
