"""The "rooms" and "maze" terrain styles, which have walls."""

from bisect import bisect_right

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from abode.mapview.model.interpolation import InterpolatedFrame, entities_of
from abode.mapview.painting.images import letters_of, path_around, size_of, where
from abode.mapview.painting.palette import owner_colours, pen, qcolour
from abode.mapview.terrain.plain import TerrainPainter
from posh.world import Snapshot
from posh_arena.recording import Recording

WALL, SPAWN = "#", "S"
_DETAIL_PX = 4  # smaller tiles are plain colours, as a large maze's outline is slow to find
_TRAIL_FRAMES, _TRAIL_SHADES = 160, 8


class RoomsPainter(TerrainPainter):
    """Paints floors, raised walls and spawn pads."""

    def paint_ground(self, painter: QPainter, snapshot: Snapshot, shown: QRectF) -> None:
        self.paint_tiles(painter, snapshot, shown, {SPAWN: self.colours["."]})
        if painter.transform().m11() < _DETAIL_PX:
            return
        whole = QRectF(0, 0, *size_of(snapshot.terrain))
        part = (shown.adjusted(-2, -2, 2, 2) & whole).toAlignedRect()
        letters = letters_of(snapshot.terrain)[part.top() : part.bottom() + 1, part.left() : part.right() + 1]
        walls, pads = (
            path_around(where(letters, one), 0).translated(part.topLeft()) for one in (WALL, SPAWN)
        )
        painter.setClipRect(whole)
        colour = qcolour(self.colours[WALL])
        painter.fillPath(walls.translated(0.15, 0.3), qcolour("black", 0.35))
        painter.fillPath(walls, colour)
        painter.strokePath(walls, pen(colour.lighter(135 if colour.lightness() > 70 else 560), 0.1))
        painter.strokePath(pads, pen(qcolour(self.colours[SPAWN]).lighter(130), 0.12))


class MazePainter(RoomsPainter):
    """Paints walls, and the trail of the first player's vehicle."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self._trail: dict[int, list[QPointF]] = {}  # by frame

    def arrange(self, frame: InterpolatedFrame) -> InterpolatedFrame:
        """Update the trail, and return the frame unchanged."""
        # The trail is read here and not while painting, since a damaged frame raises.
        times, kept = self.recording.frame_times, self._trail
        last = bisect_right(times, frame.seconds)
        self._trail = {
            number: kept.get(number) or _places(self.recording.snapshot_at(times[number])[1])
            for number in range(max(last - _TRAIL_FRAMES, 0), last)
        }
        return frame

    def paint_cover(self, painter: QPainter, frame: InterpolatedFrame) -> None:
        """Paint the trail, which fades with age."""
        places = [place for some in self._trail.values() for place in some]
        places += (QPointF(one.x, one.y) for one in frame.entities.values() if one.owner == 0)
        lines, each = list(map(QLineF, places, places[1:]))[::-1], _TRAIL_FRAMES // _TRAIL_SHADES
        for age in range(0, len(lines), each):
            path = QPainterPath(lines[age].p2())
            for line in lines[age : age + each]:
                path.lineTo(line.p1())
            painter.strokePath(path, pen(owner_colours(0).bright, 0.22, 0.4 * (1 - age / _TRAIL_FRAMES)))


def _places(snapshot: Snapshot) -> list[QPointF]:
    return [QPointF(one.x, one.y) for one in entities_of(snapshot).values() if one.owner == 0]
