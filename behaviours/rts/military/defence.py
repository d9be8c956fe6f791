"""The defence of the player's bases."""

from math import dist
from typing import Literal

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.military.army import Army
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

Post = Literal["base", "ramp", "choke"]

_BEHIND_CHOKE_TILES = 4
_SAME_RAID_PX = 12 * TILE_PX
_OVERKILL = 3  # a small raid draws this many times its strength, and no more


class Defence(RtsBehaviour):
    """Keeps the army at its post, fills bunkers, and sends soldiers against intruders."""

    def start(self) -> None:
        self.post: Post = "base"
        self._bunker_kinds = [name for name, kind in self.player.rules.units.items() if kind.holds]

    def place(self) -> Point:
        """Return where the post is."""
        terrain = self.peer(MapAnalysis)
        if self.post == "base":
            return terrain.approach_to(terrain.front(finished=False))
        return terrain.behind_choke(0 if self.post == "ramp" else 1, _BEHIND_CHOKE_TILES)

    def defend(self, units: list[Unit]) -> None:
        """Send each unit into a bunker, against an intruder, or to the post."""
        units, army = self.answer_intruders(self._man_bunkers(units)), self.peer(Army)
        # Those left in an enemy's base would go on fighting there, so they leave without fighting.
        strays = within(units, self.peer(OpponentModel).buildings, _SAME_RAID_PX)
        post = self.place()
        army.send(strays, post, fighting=False)
        army.send([unit for unit in units if unit not in strays] if strays else units, post)

    def answer_intruders(self, units: list[Unit]) -> list[Unit]:
        """Send enough against each group of intruders, deepest first, and return those who are not needed."""
        opponent = self.peer(OpponentModel)
        strengths, intruders = opponent.strengths, opponent.intruders
        if self.post == "ramp":
            kinds, in_main = self.player.rules.units, self.peer(MapAnalysis).in_main
            intruders = [one for one in intruders if in_main(one.position) or kinds[one.kind].flies]
        while intruders and units:
            place = intruders[0].position
            raid = [one for one in intruders if dist(one.position, place) <= _SAME_RAID_PX]
            intruders = [one for one in intruders if dist(one.position, place) > _SAME_RAID_PX]
            needed, sent = max(_OVERKILL * sum(map(strengths.of, raid)), 1), dict[Point, list[Unit]]()
            targets = {
                kind: next((one.position for one in raid if strengths.can_hit(kind, one)), None)
                for kind in {unit.kind for unit in units}
            }
            rest = []
            for unit in sorted(units, key=lambda unit: dist((unit.x, unit.y), place)):
                if needed > 0 and (target := targets[unit.kind]):
                    sent.setdefault(target, []).append(unit)
                    needed -= strengths.of_kind[unit.kind]
                else:
                    rest.append(unit)
            for target, group in sent.items():
                self.peer(Army).send(group, target)
            units = rest
        return units

    def _man_bunkers(self, units: list[Unit]) -> list[Unit]:
        """Fill the bunkers, and return those who stay outside."""
        player, kinds = self.player, self.player.rules.units
        if not any(map(player.finished, self._bunker_kinds)):
            return units
        bunkers = [one for one in player.units(*self._bunker_kinds) if one.completed]
        outside = [unit for unit in units if unit.shelter is None and unit.order != "enter"]
        for bunker in bunkers:
            coming = len([unit for unit in units if unit.shelter == bunker.id or unit.target == bunker.id])
            if coming >= kinds[bunker.kind].holds:
                continue
            able = [unit for unit in outside if kinds[unit.kind].infantry and kinds[unit.kind].air_weapon]
            able.sort(key=lambda unit: dist(unit.position, bunker.position))
            garrison = able[: kinds[bunker.kind].holds - coming]
            if garrison and player.enter(garrison, bunker):
                outside = [unit for unit in outside if unit not in garrison]
        return outside
