"""The "plain" terrain style, whose painter is the base of the others."""

from collections.abc import Hashable
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from abode.mapview.model.fog import Mask, sight_of
from abode.mapview.model.interpolation import InterpolatedFrame
from abode.mapview.painting.images import image_of, letters_of
from abode.mapview.painting.palette import pen, qcolour
from posh.world import COLUMNS, NONE, Snapshot
from posh_arena.recording import Recording
from posh_arena.recording.pictures.colours import WorldColours

_GRID_PX = 12  # smaller tiles get no lines


class TerrainPainter:
    """Paints each tile in its letter's colour. All its measures are in tiles."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.fog_player: int | None = None  # whose fog is shown
        self.colours = WorldColours(recording.header.colours)

    def has_fog(self, snapshot: Snapshot) -> bool:
        """Return whether a player sees less than everything."""
        return snapshot.sight is not None or bool((snapshot.rows[:, COLUMNS.index("seen_by")] != NONE).any())

    def sight(self, snapshot: Snapshot) -> Mask | None:
        """Return the tiles that `fog_player` sees, or None for all."""
        return None if self.fog_player is None else sight_of(snapshot, self.fog_player)

    def arrange(self, frame: InterpolatedFrame) -> InterpolatedFrame:
        """Return the frame as it is to be painted, with any entity moved that would hide another."""
        return frame

    def cache_key(self, snapshot: Snapshot) -> Hashable:
        """Return a value that changes whenever the ground must be painted again."""
        return snapshot.terrain

    def paint_ground(self, painter: QPainter, snapshot: Snapshot, shown: QRectF) -> None:
        """Paint the part of the ground that is `shown`. The picture is cached."""
        self.paint_tiles(painter, snapshot, shown, {})

    def paint_cover(self, painter: QPainter, frame: InterpolatedFrame) -> None:
        """Paint what lies on the ground and changes too often to be cached with it."""

    def paint_tiles(
        self, painter: QPainter, snapshot: Snapshot, shown: QRectF, changes: dict[str, str]
    ) -> None:
        """Paint the tiles that are `shown` in flat colours, with `changes` to the world's own."""
        letters = letters_of(snapshot.terrain)
        columns, rows = tiles_in(shown, letters.shape[1], letters.shape[0])
        if not (columns and rows):
            return
        letters = letters[rows.start : rows.stop, columns.start : columns.stop]
        argb = np.empty(letters.shape, np.uint32)
        for letter in map(chr, np.unique(letters).tolist()):
            argb[letters == ord(letter)] = qcolour(changes.get(letter) or self.colours[letter]).rgb()
        small = painter.transform().m11() < 1
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, small)
        painter.drawImage(QRectF(columns.start, rows.start, len(columns), len(rows)), image_of(argb))
        if painter.transform().m11() >= _GRID_PX:
            painter.setPen(pen("black", 0, 0.16))
            painter.drawLines([QLineF(x, rows.start, x, rows.stop) for x in columns])
            painter.drawLines([QLineF(columns.start, y, columns.stop, y) for y in rows])


def tiles_in(shown: QRectF, width: int, height: int) -> tuple[range, range]:
    """Return the columns and the rows that are in view."""
    columns = range(max(floor(shown.left()), 0), min(ceil(shown.right()), width))
    return columns, range(max(floor(shown.top()), 0), min(ceil(shown.bottom()), height))
