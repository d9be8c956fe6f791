"""`FightCamera`, which keeps a camera on the largest fight, and on the whole map while there is none."""

from math import exp, hypot, inf

import numpy as np
from PySide6.QtCore import QPointF

from abode.mapview.model.camera import Camera
from abode.mapview.model.interpolation import InterpolatedFrame
from posh.world import NONE

CLOSE_UP_TILES = 32
_FIGHT_TILES = 11  # the radius of one fight
_LULL_SECONDS = 8  # of game time, for which a fight with no shots is still watched
_HOLD_SECONDS = 1.5  # of real time between two cuts, so that a fast playback does not flicker
_EASE_SECONDS = 0.35
_LOYALTY = 2.0  # another fight must be this many times larger to take the camera away
_SLACK_TILES = 4  # by which a fight may drift before the camera moves


def largest_fight(frame: InterpolatedFrame, watched: QPointF | None = None) -> QPointF | None:
    """Return the middle of the largest fight in a frame, or None. One at `watched` counts for more."""
    places = [
        complex(one.x + victim.x, one.y + victim.y) / 2
        for one in frame.entities.values()
        if (victim := frame.entities.get(one.target)) and victim.owner not in (one.owner, NONE)
    ]
    places += [complex(one.x, one.y) for one in frame.destroyed]
    if not places:
        return None
    shots = np.array(places)
    near = np.abs(shots[:, None] - shots) < _FIGHT_TILES
    sizes = near.sum(axis=1).astype(float)
    if watched is not None:
        sizes[np.abs(shots - complex(watched.x(), watched.y())) < _FIGHT_TILES] *= _LOYALTY
    middle = shots[near[sizes.argmax()]].mean()
    return QPointF(middle.real, middle.imag)


class FightCamera:
    """Moves a camera: it glides after a fight that drifts, and cuts to one that is elsewhere."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._watched: QPointF | None = None
        self._place = QPointF()
        self._last_shot = -inf  # in game seconds
        self._last_cut = self._last_update = -inf  # in real seconds

    def update(self, frame: InterpolatedFrame, now: float) -> bool:
        """Aim the camera at a frame. `now` is the real time. Returns whether it has further to move."""
        elapsed, self._last_update = now - self._last_update, now
        fight, watched = largest_fight(frame, self._watched), self._watched
        if fight is not None and watched is not None and _distance(fight, watched) < 2 * _FIGHT_TILES:
            self._last_shot = frame.seconds
            self._watched = fight if _distance(fight, watched) > _SLACK_TILES else watched
        elif fight is not None or (watched is not None and not self._in_lull(frame.seconds)):
            if now - self._last_cut < _HOLD_SECONDS:
                return True
            self._cut_to(fight, frame.seconds, now)
        if self._watched is None:
            return False
        self._place += (self._watched - self._place) * (1 - exp(-min(elapsed, 0.1) / _EASE_SECONDS))
        self._camera.look_at(self._place)
        return _distance(self._watched, self._place) > 0.1

    def _in_lull(self, seconds: float) -> bool:
        return abs(seconds - self._last_shot) < _LULL_SECONDS

    def _cut_to(self, fight: QPointF | None, seconds: float, now: float) -> None:
        camera = self._camera
        if fight is None:
            camera.zoom = 1.0
        else:
            self._place = QPointF(fight)
            if self._watched is None:  # otherwise the user may have chosen a zoom
                camera.zoom = max(camera.ground.height() / CLOSE_UP_TILES, camera.zoom)
        self._watched, self._last_shot, self._last_cut = fight, seconds, now


def _distance(one: QPointF, other: QPointF) -> float:
    return hypot(one.x() - other.x(), one.y() - other.y())
