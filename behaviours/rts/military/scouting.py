"""Primitives for the game's clock and for scouting, and the automatic guidance of scouts."""

from __future__ import annotations

from math import dist, inf
from typing import TYPE_CHECKING

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.macro.economy import Economy
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.places import PLACES, Place, Places
from posh import action, sense
from sim.rts.geometry import TILE_PX, Point, Position
from sim.rts.unit import Unit

if TYPE_CHECKING:
    from sim.rts.maps.model import Base

OVERLORD_SCOUTS = 2
_SPARE_OVERLORDS = 7  # with fewer, the loss of one stops all production
_HURT_HP = 185
_HOME_PX = 5 * TILE_PX
_LOOK_PX = 6 * TILE_PX
_LOOK_SECONDS = 35


class Intelligence(RtsBehaviour):
    """The game's clock, and scouting for the enemy."""

    def start(self) -> None:
        self._starts = self.peer(EnemyStart)
        self._roll = self.player.random.randint(1, 100)
        self._scout: int | None = None
        self._has_scouted = False
        self._scout_health = 0
        self._leave_at = inf
        self._goals: dict[int, Point] = {}  # where each scout was last sent

    @property
    def enemy_start(self) -> Base | None:
        """Where the enemy started, once that is known by sight or by elimination."""
        return self._starts.base

    def place(self, name: Place, enemy_start: Base | None = None) -> Position:
        """Return a named place, such as `ramp`. The enemy's are those of `enemy_start`, or the likeliest."""
        return Position(*self.peer(Places).point(_known(name), enemy_start or self._starts.likeliest))

    def base(self, name: Place, enemy_start: Base | None = None) -> Base | None:
        """Return the base at a named place, such as `enemy_natural`, or None if there is none."""
        return self.peer(Places).base(_known(name), enemy_start or self._starts.likeliest)

    def update(self) -> None:
        self._starts.narrow_down()
        if self._scout is not None:
            self._guide_scout(self._scout)
        self._guide_overlords()

    @sense
    def life(self) -> bool:
        """The match is running."""
        return not self._counters.game_over

    @sense
    def game_over(self) -> bool:
        """The match has ended."""
        return self._counters.game_over

    @sense
    def game_seconds(self) -> float:
        """The game time, in seconds."""
        return self._counters.seconds

    @sense
    def game_minutes(self) -> float:
        """The game time, in minutes."""
        return self._counters.seconds / 60

    @sense
    def opening_roll(self) -> int:
        """A number from 1 to 100, drawn once from the match's seed, for choosing an opening by chance."""
        return self._roll

    @sense
    def found_enemy_base(self) -> bool:
        """The enemy's start is known, by sight or by elimination. On a map with two starts it always is."""
        return len(self._starts.candidates) == 1

    @sense
    def scouting_drone(self) -> bool:
        """A worker has been sent to scout. It stays true after the worker comes home or dies."""
        return self._has_scouted

    @action
    def scout_drone(self) -> bool:
        """Send a worker to find the enemy's main. It looks round a while, or until hurt, and comes home."""
        if self._scout is not None and self.player.unit(self._scout):
            return self.refuse("a worker is already scouting")
        worker = self.peer(Economy).free_worker(self.player.map.centre)
        if worker is None:
            return self.refuse("there is no free worker")
        if not self._send(worker, self._next_start(worker)):
            return False
        self.peer(Allocator).claim(worker, self)
        self._scout, self._has_scouted = worker.id, True
        self._scout_health, self._leave_at = worker.hp + worker.shields, inf
        return True

    def _next_start(self, scout: Unit) -> Point:
        """Return the start for a worker to scout. The nearest is left to an overlord, or to inference."""
        starts = self._starts.candidates[1:] or self._starts.candidates
        return min((base.centre for base in starts), key=lambda at: dist(at, scout.position))

    def _guide_scout(self, scout_id: int) -> None:
        scout = self.player.unit(scout_id)
        start, now = self.enemy_start, self._counters.seconds
        if scout and start and dist(scout.position, start.centre) < _LOOK_PX:
            self._leave_at = min(self._leave_at, now + _LOOK_SECONDS)
        unhurt = scout and scout.hp + scout.shields >= self._scout_health
        if scout and now < self._leave_at and (start is None or unhurt):
            if start is None or self._leave_at == inf:
                self._send(scout, self._next_start(scout))
            else:  # back and forth, to see all of the base and what is begun meanwhile
                self._send(scout, self.peer(MapAnalysis).in_front_of(start, 7 if now % 8 < 4 else 1))
            return
        self.peer(Allocator).release(self.peer(Allocator).claimed_by(self))
        self._scout = None

    def _guide_overlords(self) -> None:
        """Send the oldest overlords to search the starts, and then to watch the nearer free bases."""
        player = self.player
        if not self._counters.finished["overlord"]:
            return
        home, starts = player.start.centre, self._starts.candidates
        too_risky = self._counters.finished["overlord"] < _SPARE_OVERLORDS and self._enemy_shoots_air()
        for rank, overlord in enumerate(self.peer(Allocator).oldest_available("overlord", OVERLORD_SCOUTS)):
            if overlord.hp < _HURT_HP or too_risky:
                if dist(overlord.position, home) > _HOME_PX:
                    self._send(overlord, home)
            elif not self.found_enemy_base():
                self._send(overlord, starts[rank].centre)
            elif overlord.order == "idle" or self._goals.get(overlord.id) == starts[0].centre:
                self._send(overlord, self._stalest_base(overlord))

    def _enemy_shoots_air(self) -> bool:
        opponent = self.peer(OpponentModel)
        soldiers = (one for one, _ in opponent.soldiers.values())
        return self.found_enemy_base() and any(opponent.strengths.hits_air[one.kind] for one in soldiers)

    def _stalest_base(self, overlord: Unit) -> Point:
        player = self.player
        home, enemy = player.start.centre, self._starts.likeliest.centre
        watched = {goal for scout, goal in self._goals.items() if scout != overlord.id and player.unit(scout)}
        places = [
            base.centre
            for base in self.peer(MapAnalysis).bases
            if base.centre not in watched and dist(base.centre, enemy) > 0.8 * dist(base.centre, home)
        ]
        return min(places, key=player.last_seen_at, default=home)

    def _send(self, scout: Unit, goal: Point) -> bool:
        if scout.order == "move" and self._goals.get(scout.id) == goal:
            return True
        self._goals[scout.id] = goal
        return self.player.move(scout, goal)


def _known(name: Place) -> Place:
    if name not in PLACES:
        raise ValueError(f"there is no place called {name!r}; the places are {', '.join(PLACES)}")
    return name
