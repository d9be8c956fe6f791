"""Primitives for leading a squad: its goal, its formation, and which other squad it joins."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import dist, hypot
from typing import TYPE_CHECKING, Literal

from behaviours.tanks import formations
from behaviours.tanks.base import FAR, Place, TankBehaviour, middle_of, nearest
from behaviours.tanks.squad import MERGE, PLACES, SQUAD, Squad, SquadReport
from posh import action, sense

if TYPE_CHECKING:
    from sim.rts.minigames.base import SeenUnit

_ADVANCE_TILES = 4  # how far ahead of a squad its formation is laid out
_GROUP_TILES = 20  # enemies so near the nearest can join a fight before it is over
_DETOUR_TILES = 5
_MAX_ODDS = 1000
_FORMATIONS = {"column": formations.column, "line": formations.line, "wedge": formations.wedge}


class SquadLeader(TankBehaviour):
    """The decisions of a squad's leader. Any tank may use these, but a squad heeds only its leader."""

    def start(self) -> None:
        self._squad = self.peer(Squad)
        self._formation: formations.Formation = formations.column
        self._goal: Place | None = None
        self._advance_tiles = _ADVANCE_TILES
        self._facing = 1.0, 0.0

    @sense
    def squad_enemy_tiles(self) -> float:
        """From the middle of its squad to the nearest enemy tank, or 999."""
        enemy = self._nearest_enemy()
        return FAR if enemy is None else dist(self._middle(), enemy.place)

    @sense
    def odds_percent(self) -> int:
        """Its squad's hit points against those of the enemy's nearest group of tanks; at most 1000."""
        if (enemy := self._nearest_enemy()) is None:
            return _MAX_ODDS
        theirs = sum(one.hp for one in self.player.enemies() if dist(one.place, enemy.place) <= _GROUP_TILES)
        return min(round(100 * sum(one.hp for one in self._squad.members()) / theirs), _MAX_ODDS)

    @sense
    def other_squad_count(self) -> int:
        """How many other squads of its side it has heard of in the last 5 seconds."""
        return len(self._squad.other_squads())

    @sense
    def larger_squad_tiles(self) -> float:
        """From the middle of its squad to that of the nearest larger one that it has heard of, or 999."""
        larger = self._larger_squad()
        return FAR if larger is None else dist(self._middle(), larger.middle)

    @action
    def announce_squad(self) -> bool:
        """Tell the whole side who is in its squad, and where that is."""
        self.radio.send(SQUAD, self._report())
        return True

    @action
    def merge_squads(self) -> bool:
        """Tell its squad to join the nearest larger one, and do so itself."""
        if not self._squad.leads_squad():
            return self.refuse("it does not lead its squad")
        if (larger := self._larger_squad()) is None:
            return self.refuse("it has heard of no larger squad")
        self.radio.send(MERGE, larger, channel=self._squad.channel)
        self._squad.join(larger)
        return True

    @action
    def form(self, shape: Literal["column", "line", "wedge"]) -> bool:
        """Choose a formation. A column passes between rocks, and a line's guns come into range together."""
        self._formation = _FORMATIONS[shape]
        return True

    @action
    def form_column(self) -> bool:
        """Choose a narrow formation, which passes between rocks."""
        return self.form("column")

    @action
    def form_line(self) -> bool:
        """Choose a wide formation, whose guns all come into range together."""
        return self.form("line")

    @action
    def form_wedge(self) -> bool:
        """Choose a formation that widens behind one tank."""
        return self.form("wedge")

    @action
    def head_for(self, goal: Literal["enemy", "base", "meeting"]) -> bool:
        """Choose the squad's goal: the nearest enemy tank or base, or the middle of its side's squads."""
        if goal == "meeting":
            return self.head_for_meeting()
        return self.head_for_enemy() if goal == "enemy" else self.head_for_base()

    @action
    def head_for_enemy(self) -> bool:
        """Choose the enemy tank that is the shortest drive from the squad as its goal."""
        return self._head_for_nearest(self.player.enemies(), "the enemy has no tanks")

    @action
    def head_for_base(self) -> bool:
        """Choose the enemy base that is the shortest drive from the squad as its goal."""
        return self._head_for_nearest(self.player.enemy_bases(), "the enemy has no bases")

    @action
    def head_for_meeting(self) -> bool:
        """Choose the middle of all the squads that it has heard of, its own too, as the squad's goal."""
        if not (others := self._squad.other_squads()):
            return self.refuse("it has heard of no other squad")
        squads = [self._report(), *others]
        tanks = sum(len(one.members) for one in squads)
        x, y = (sum(one.middle[axis] * len(one.members) for one in squads) / tanks for axis in (0, 1))
        self._goal, self._advance_tiles = (x, y), _ADVANCE_TILES
        return True

    @action
    def hold_ground(self) -> bool:
        """Choose to form up where the squad is, facing the nearest enemy tank."""
        if not self.head_for_enemy():
            return False
        self._advance_tiles = 0
        return True

    @action
    def send_posts(self) -> bool:
        """Tell each of its squad its place in the chosen formation, a few tiles along the way to the goal."""
        if not self._squad.leads_squad():
            return self.refuse("it does not lead its squad")
        if self._goal is None:
            return self.refuse("the squad has no goal")
        members, middle = self._squad.members(), self._middle()
        x, y = self.player.way(middle, self._goal, 2 * _ADVANCE_TILES)
        if (length := hypot(x - middle[0], y - middle[1])) >= 2:  # at the goal, it faces as it did
            self._facing = (x - middle[0]) / length, (y - middle[1]) / length
        centre = self.player.way(middle, self._goal, self._advance_tiles) if self._advance_tiles else middle
        places = formations.posts(members, self._formation, centre, self._facing, self.player.size_tiles)
        places = {tank: self._on_this_side(centre, post) for tank, post in places.items()}
        self.radio.send(PLACES, places, channel=self._squad.channel)
        self._squad.assign_post(places[self.player.id])
        return True

    def _head_for_nearest(self, units: Sequence[SeenUnit], reason: str) -> bool:
        if not units:
            return self.refuse(reason)
        # In a straight line, a squad that went round a rock would find another goal nearer, and turn back.
        middle = self._middle()
        self._goal = min((one.place for one in units), key=partial(self.player.walk_tiles, middle))
        self._advance_tiles = _ADVANCE_TILES
        return True

    def _middle(self) -> Place:
        """Return where the squad is. If it is strung round a rock, that is the tank nearest the mean."""
        members = self._squad.members()
        mean = middle_of(members)
        tank = min((one.place for one in members), key=partial(dist, mean))
        return mean if dist(tank, mean) <= 1.5 * self.player.size_tiles else tank

    def _on_this_side(self, centre: Place, post: Place) -> Place:
        """Draw in a post that is beyond a wall, or its tank would go the long way round."""
        walk_tiles = self.player.walk_tiles
        while (away := dist(centre, post)) > 1 and walk_tiles(centre, post) > away + _DETOUR_TILES:
            post = (2 * post[0] + centre[0]) / 3, (2 * post[1] + centre[1]) / 3
        return post

    def _nearest_enemy(self) -> SeenUnit | None:
        return nearest(self.player.enemies(), self._middle())

    def _report(self) -> SquadReport:
        members = self._squad.members()
        return SquadReport(self._squad.channel, self._middle(), tuple(one.id for one in members))

    def _larger_squad(self) -> SquadReport | None:
        """Return the nearest larger squad. At equal sizes the channel's name decides, so they do not swap."""
        own = self._report()
        rank = len(own.members), own.channel
        larger = [one for one in self._squad.other_squads() if (len(one.members), one.channel) > rank]
        return min(larger, key=lambda one: dist(one.middle, own.middle), default=None)
