"""The timeline's lanes, which show when each drive fired and what came of it, and their key."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from abode.debugger.model.tick_state import INKS
from abode.debugger.timeline.tracks import LANE_HEIGHT, NAMES_WIDTH, Track
from abode.diagram.paint import paint_shapes
from abode.diagram.scene import Label
from abode.style.theme import LIGHT, Theme, elided
from posh_arena.explain.results import Result
from posh_arena.live.firing_index import Lane

_KEY_WIDTH = 90  # of each of its columns


class _Mark(NamedTuple):
    """How a result is drawn: between which shares of a lane's height, how wide, and how closely."""

    top: float
    bottom: float
    width: int
    pitch: int


# They differ in shape as well as in colour, and failures never join up into a solid bar.
_MARKS: dict[Result, _Mark] = {
    "succeeded": _Mark(0, 1, 2, 2),
    "failed": _Mark(0.5, 1, 2, 4),
    "running": _Mark(0.25, 0.75, 2, 2),
    "halted": _Mark(-0.1, 0.5, 4, 5),
}


def _rect(mark: _Mark, x: float, width: float, top: float, height: float) -> QRectF:
    return QRectF(x, top + round(mark.top * height), width, round((mark.bottom - mark.top) * height))


class LaneTrack(Track):
    """A lane for each drive, with a mark for each result. An earlier run's firings are a thin row beneath."""

    names: Sequence[str] = ()
    lanes: Mapping[str, Lane] = {}
    fired_earlier: Mapping[str, Sequence[float]] | None = None
    chosen: str | None = None

    def draw(self, painter: QPainter, theme: Theme) -> None:
        played = min(max(self.scale.x(self.scale.edge) - NAMES_WIDTH, 0), self.scale.pixels)
        height = LANE_HEIGHT - (4 if self.fired_earlier is None else 7)
        for number, name in enumerate(self.names):
            top, chosen = number * LANE_HEIGHT, name == self.chosen
            if chosen:
                painter.fillRect(QRectF(0, top, self.width(), LANE_HEIGHT), theme["tint"])
            painter.fillRect(QRectF(NAMES_WIDTH, top + 2, played, LANE_HEIGHT - 4), theme["rule"])
            label, ink = elided(name, "small", NAMES_WIDTH - 18), "ink" if chosen else "soft"
            paint_shapes(painter, [Label(10, top + LANE_HEIGHT / 2, label, "small", ink)], theme)
            if lane := self.lanes.get(name):
                self._lane(painter, lane, top + 2, height)
            earlier = (self.fired_earlier or {}).get(name, ())
            self._marks(painter, earlier, _MARKS["succeeded"], "soft", top + height + 3, 2)

    def _lane(self, painter: QPainter, lane: Lane, top: int, height: int) -> None:
        right = NAMES_WIDTH + self.scale.pixels
        for start, end in {(int(self.scale.x(start)), int(self.scale.x(end))) for start, end in lane.runs}:
            if end >= NAMES_WIDTH and start <= right:
                left = max(start, NAMES_WIDTH)
                bar = _rect(_MARKS["running"], left, max(min(end, right) - left, 2), top, height)
                painter.fillRect(bar, self.theme[INKS["running"]])
        # A firing that only moved on to another definition, at the step pace, has no result.
        self._marks(painter, lane.ended.get(None, ()), _MARKS["succeeded"], "wire", top, height)
        for result in "succeeded", "failed", "halted":
            self._marks(painter, lane.ended.get(result, ()), _MARKS[result], INKS[result], top, height)

    def _marks(
        self, painter: QPainter, times: Sequence[float], mark: _Mark, ink: str, top: int, height: int
    ) -> None:
        if not times:
            return
        places = np.unique((self.scale.places(times) - NAMES_WIDTH) // mark.pitch * mark.pitch)
        places = places[(places >= 0) & (places <= self.scale.pixels)] + NAMES_WIDTH
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme[ink])
        painter.drawRects([_rect(mark, x, mark.width, top, height) for x in places.tolist()])


class LaneKey(QWidget):
    """The key to the lanes' marks, in two rows."""

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.setFixedHeight(2 * LANE_HEIGHT)

    def sizeHint(self) -> QSize:
        return QSize(2 * _KEY_WIDTH, 2 * LANE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for number, (result, mark) in enumerate(_MARKS.items()):
                x, top = number // 2 * _KEY_WIDTH, number % 2 * LANE_HEIGHT
                for offset in range(0, 11, mark.pitch) if result in ("failed", "running") else (5,):
                    painter.fillRect(
                        _rect(mark, x + offset, mark.width, top + 2, 10), self.theme[INKS[result]]
                    )
                paint_shapes(
                    painter, [Label(x + 17, top + LANE_HEIGHT / 2, result, "small", "soft")], self.theme
                )
