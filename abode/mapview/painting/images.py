"""Turns terrain into arrays, and arrays into images and outlines."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainterPath, QPixmap, QPolygonF

from abode.mapview.model.fog import Mask

Letters = NDArray[np.uint32]


def size_of(terrain: Sequence[str]) -> tuple[int, int]:
    """Return the terrain's width and height in tiles, each at least 1."""
    return max(max(map(len, terrain), default=0), 1), max(len(terrain), 1)


def letters_of(terrain: Sequence[str]) -> Letters:
    """Return each tile's code point, as [row, column]. Short rows are filled with spaces."""
    width, height = size_of(terrain)
    text = "".join(row.ljust(width) for row in terrain) or " "
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(height, width)


def where(letters: Letters, wanted: str) -> Mask:
    """Return a mask of the tiles that have one of the wanted letters."""
    found: Mask = np.logical_or.reduce([letters == ord(letter) for letter in wanted])
    return found


def image_of(argb: NDArray[np.uint32]) -> QImage:
    """Return an image of premultiplied ARGB colours, given as [row, column]."""
    height, width = argb.shape
    data = argb.astype(np.uint32).tobytes()
    return QImage(data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()


def blank(width: float, height: float, ratio: float = 1.0) -> QPixmap:
    """Return a transparent pixmap of a logical size and a device pixel ratio."""
    made = QPixmap(max(round(width * ratio), 1), max(round(height * ratio), 1))
    made.setDevicePixelRatio(ratio)
    made.fill("transparent")
    return made


def loops_around(mask: Mask, smoothing: int, rough: float = 0.0) -> list[QPolygonF]:
    """Return the outlines of the true tiles, smoothed so many times and then roughened by `rough` tiles."""
    padded = np.pad(mask, 1)
    onward: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for beside, (x0, y0), (x1, y1) in (
        (padded[:-2, 1:-1], (0, 0), (1, 0)),
        (padded[1:-1, 2:], (1, 0), (1, 1)),
        (padded[2:, 1:-1], (1, 1), (0, 1)),
        (padded[1:-1, :-2], (0, 1), (0, 0)),
    ):
        for y, x in np.argwhere(mask & ~beside).tolist():
            onward.setdefault((x + x0, y + y0), []).append((x + x1, y + y1))
    loops = []
    for corner in onward:
        corners = []
        while onward[corner]:
            corners.append(corner)
            corner = onward[corner].pop()
        if corners:
            points = np.array(corners, np.float64)
            for _ in range(smoothing):
                points = (points + np.roll(points, 1, axis=0)) / 2
            # By place and not at random, so that an edge keeps still while another part of it changes.
            points += rough * np.sin(points @ [[12.9, 39.3], [78.2, 11.1]])
            loops.append(QPolygonF([QPointF(x, y) for x, y in points.tolist()]))
    return loops


def path_around(mask: Mask, smoothing: int, rough: float = 0.0) -> QPainterPath:
    """Return the outlines of `loops_around` as one path."""
    path = QPainterPath()
    for loop in loops_around(mask, smoothing, rough):
        path.addPolygon(loop)
        path.closeSubpath()
    return path
