"""The building sites at which a job has failed."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from sim.rts.geometry import TILE_PX, Point, Tile, centre_of

if TYPE_CHECKING:
    from sim.rts.player import Player

_FIRST_SECONDS = 60  # for which a place is avoided; each further failure there makes it four times as long
_PAUSE_SECONDS = 15  # with no worker sent to any new base, for each earlier death on such a trip
_MAX_PAUSE_SECONDS = 60
_SAME_PLACE_PX = 2 * TILE_PX


class SiteMemory:
    """Remembers where a building could not be started, or its worker died, so that others are tried."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._failures: list[tuple[Point, float]] = []  # each with the time until which it is avoided
        self._lost_expanding = 0
        self.no_expansion_until = 0.0

    def note_failure(self, kind: str, tile: Tile) -> None:
        """Avoid a site for a while."""
        place = centre_of(tile, self._player.rules.units[kind].tiles)
        before = sum(dist(place, other) < _SAME_PLACE_PX for other, _ in self._failures)
        self._failures.append((place, self._player.seconds + _FIRST_SECONDS * 4 ** min(before, 2)))

    def note_loss(self, kind: str, tile: Tile) -> None:
        """Avoid a site whose worker has died. After one that was to be a new base, wait before any other."""
        player = self._player
        if not player.rules.units[kind].refinery:  # which has no other site to go to
            self.note_failure(kind, tile)
        if player.rules.units[kind].depot and any(base.site == tile for base in player.map.bases):
            pause = min(_PAUSE_SECONDS * self._lost_expanding, _MAX_PAUSE_SECONDS)
            self._lost_expanding += 1
            self.no_expansion_until = player.seconds + pause

    def note_siege(self) -> None:
        """Send no worker to a new base for a while, since enemy soldiers stand in the way."""
        self.no_expansion_until = self._player.seconds + _PAUSE_SECONDS

    def avoided(self) -> list[Point]:
        """Return the middle of each site that is to be avoided now."""
        return [place for place, until in self._failures if until > self._player.seconds]
