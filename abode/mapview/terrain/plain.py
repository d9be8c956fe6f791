"""The ground of a world that the map knows nothing of: its tiles, in its own colours."""

from collections.abc import Hashable, Mapping
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from abode.mapview.model.fog import sight_of
from abode.mapview.model.interpolation import Moment
from abode.mapview.painting.images import Mask, image_of, letters_of
from abode.mapview.painting.palette import PLAIN, pen, shade
from posh.world import COLUMNS, NONE, Snapshot

_GRID_PX = 12  # smaller tiles get no lines


class Scenery:
    """Painters work in tiles. `hidden_from` is the player whose fog is shown, if anyone's is."""

    def __init__(self, colours: Mapping[str, str]) -> None:
        self.colours = colours

    def hides(self, shot: Snapshot) -> bool:
        """Whether a player sees less than everything."""
        return shot.sight is not None or bool((shot.rows[:, COLUMNS.index("seen_by")] != NONE).any())

    def sight(self, shot: Snapshot, player: int) -> Mask | None:
        return sight_of(shot, player)

    def arranged(self, moment: Moment) -> Moment:
        """With any pieces moved that would hide others."""
        return moment

    def key(self, shot: Snapshot, hidden_from: int | None) -> Hashable:
        """The ground is painted again only when this changes."""
        return shot.terrain

    def paint_ground(self, painter: QPainter, shot: Snapshot, shown: QRectF, hidden_from: int | None) -> None:
        self.paint_tiles(painter, shot, shown, self.colours)

    def paint_cover(self, painter: QPainter, moment: Moment, hidden_from: int | None) -> None:
        """What lies on the ground, and changes too often to be kept with it."""

    def paint_tiles(
        self, painter: QPainter, shot: Snapshot, shown: QRectF, colours: Mapping[str, str]
    ) -> None:
        letters = letters_of(shot.terrain)
        columns, rows = tiles_in(shown, letters.shape[1], letters.shape[0])
        if not (columns and rows):
            return
        letters = letters[rows.start : rows.stop, columns.start : columns.stop]
        argb = np.full(letters.shape, shade(PLAIN).rgb(), np.uint32)
        for letter, colour in colours.items():
            if len(letter) == 1:
                argb[letters == ord(letter)] = shade(colour).rgb()
        small = painter.transform().m11() < 1
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, small)
        painter.drawImage(QRectF(columns.start, rows.start, len(columns), len(rows)), image_of(argb))
        if painter.transform().m11() >= _GRID_PX:
            painter.setPen(pen("black", 0, 0.16))
            painter.drawLines([QLineF(x, rows.start, x, rows.stop) for x in columns])
            painter.drawLines([QLineF(columns.start, y, columns.stop, y) for y in rows])


def tiles_in(shown: QRectF, width: int, height: int) -> tuple[range, range]:
    """The columns and the rows."""
    return (
        range(max(floor(shown.left()), 0), min(ceil(shown.right()), width)),
        range(max(floor(shown.top()), 0), min(ceil(shown.bottom()), height)),
    )
