"""The ground of the worlds that have walls: the maze, and the duel's rooms."""

from bisect import bisect_right

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from abode.mapview.model.interpolation import Moment, pieces_of
from abode.mapview.painting.images import letters_of, path_around, size_of, where
from abode.mapview.painting.palette import livery, pen, shade
from abode.mapview.terrain.plain import Scenery
from posh.world import Snapshot
from posh_arena.recording import Recording

WALL, SPAWN = "#", "S"
_DETAIL_PX = 4  # smaller tiles are plain colours, as a large maze's outline is slow to find
_TRAIL_FRAMES, _TRAIL_SHADES = 160, 8


class Rooms(Scenery):
    def paint_ground(self, painter: QPainter, shot: Snapshot, shown: QRectF, hidden_from: int | None) -> None:
        self.paint_tiles(painter, shot, shown, {**self.colours, SPAWN: self.colours.get(".", "")})
        if painter.transform().m11() < _DETAIL_PX:
            return
        whole = QRectF(0, 0, *size_of(shot.terrain))
        part = (shown.adjusted(-2, -2, 2, 2) & whole).toAlignedRect()
        letters = letters_of(shot.terrain)[part.top() : part.bottom() + 1, part.left() : part.right() + 1]
        walls, pads = (
            path_around(where(letters, one), 0).translated(part.topLeft()) for one in (WALL, SPAWN)
        )
        painter.setClipRect(whole)
        colour = shade(self.colours[WALL])
        painter.fillPath(walls.translated(0.15, 0.3), shade("black", 0.35))
        painter.fillPath(walls, colour)
        painter.strokePath(walls, pen(colour.lighter(135 if colour.lightness() > 70 else 560), 0.1))
        painter.strokePath(pads, pen(shade(self.colours.get(SPAWN, "")).lighter(130), 0.12))


class Maze(Rooms):
    def __init__(self, recording: Recording) -> None:
        super().__init__(recording.header.colours)
        self._recording = recording
        self._trail: dict[int, list[QPointF]] = {}  # by frame

    def arranged(self, moment: Moment) -> Moment:
        """The trail is read here and not while painting, since damaged frames raise."""
        times, kept = self._recording.frame_times, self._trail
        last = bisect_right(times, moment.seconds)
        self._trail = {
            number: kept.get(number) or _places(self._recording.snapshot_at(times[number])[1])
            for number in range(max(last - _TRAIL_FRAMES, 0), last)
        }
        return moment

    def paint_cover(self, painter: QPainter, moment: Moment, hidden_from: int | None) -> None:
        """Where the vehicle has lately been."""
        places = [place for some in self._trail.values() for place in some]
        places += (QPointF(one.x, one.y) for one in moment.pieces.values() if one.owner == 0)
        lines, each = list(map(QLineF, places, places[1:]))[::-1], _TRAIL_FRAMES // _TRAIL_SHADES
        for age in range(0, len(lines), each):
            path = QPainterPath(lines[age].p2())
            for line in lines[age : age + each]:
                path.lineTo(line.p1())
            painter.strokePath(path, pen(livery(0).bright, 0.22, 0.4 * (1 - age / _TRAIL_FRAMES)))


def _places(shot: Snapshot) -> list[QPointF]:
    return [QPointF(one.x, one.y) for one in pieces_of(shot).values() if one.owner == 0]
