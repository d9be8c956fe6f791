"""Working out which start location is the enemy's."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.terrain.places import Place, Places
from sim.rts.geometry import Point

if TYPE_CHECKING:
    from sim.rts.maps.model import Base


class EnemyStart(RtsBehaviour):
    """The start locations that may be the enemy's, nearest first. Scouting narrows them down."""

    def start(self) -> None:
        home = self.player.start
        others = [base for base in self.player.map.starts if base != home]
        self.candidates = sorted(others, key=lambda base: dist(base.centre, home.centre))
        self._seen_a_building = False

    @property
    def base(self) -> Base | None:
        """Where the enemy started, once that is known by sight or by elimination."""
        return self.candidates[0] if len(self.candidates) == 1 else None

    @property
    def likeliest(self) -> Base:
        """Where the enemy started or, until that is known, the nearest start that it may have."""
        return self.candidates[0]

    def point_of(self, place: Place) -> Point:
        """Return a named place, with the enemy at its likeliest start."""
        return self.peer(Places).point(place, self.likeliest)

    def narrow_down(self) -> None:
        """Rule out the starts that are seen to be empty, or all but the nearest to an enemy building."""
        if self._seen_a_building:
            return
        if buildings := self.player.enemy_buildings():
            self._seen_a_building = True
            self.candidates = [min(self.candidates, key=lambda one: dist(one.centre, buildings[0].position))]
        elif unseen := [base for base in self.candidates if not self.player.sees(base.centre)]:
            self.candidates = unseen
