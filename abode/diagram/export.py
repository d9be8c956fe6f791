"""Exports diagrams as SVG, PDF and PNG files. It needs no display."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from abode.diagram.paint import Overlay, paint_scene
from abode.diagram.perspectives import Drawing, colours, lay_out
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Scene
from abode.style.theme import LIGHT, Theme, font
from posh.fileio import write_atomically

_PNG_SCALE = 2.0
_MAX_PNG_SIDE = 32_000  # Qt paints no further
_MAX_PNG_PIXELS = 120_000_000
_MAX_PAGE_POINTS = 14_400  # the most that PDF readers accept
_POINTS_PER_PIXEL = 0.75


class ExportError(Exception):
    """A diagram could not be exported. The message says why."""


def export(drawing: Drawing, roots: Sequence[DiagramRow], path: Path, title: str) -> None:
    """Draw rows into a file, in the format that its suffix names. Raises ExportError."""
    write = _FORMATS.get(path.suffix.lower())
    if write is None:
        raise ExportError(f"cannot tell a format from '{path.name}'; end the name in .svg, .pdf or .png")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(lay_out(drawing, roots), colours(drawing, LIGHT), buffer, title)
    try:
        write_atomically(path, bytes(buffer.data().data()))
    except OSError as error:
        raise ExportError(f"cannot write '{path}': {error.strerror}") from None


def _paint(device: QPaintDevice, scene: Scene, theme: Theme, scale: float = 1) -> None:
    whole = QRectF(0, 0, scene.width, scene.height)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(whole.adjusted(0, 0, 1, 1), theme["canvas"])
        paint_scene(painter, scene, theme, whole, Overlay())


def _size(scene: Scene, scale: float = 1) -> QSize:
    return QSize(math.ceil(scene.width * scale), math.ceil(scene.height * scale))


def _svg(scene: Scene, theme: Theme, buffer: QBuffer, title: str) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(_size(scene))
    generator.setViewBox(QRectF(0, 0, scene.width, scene.height))
    generator.setTitle("".join(filter(str.isprintable, title)))
    generator.setDescription("A POSH plan")
    _paint(generator, scene, theme)
    # Qt names one font. A reader who lacks it should get one of the same kind, not a serif.
    drawing = bytes(buffer.data().data()).decode()
    for family, generic in (font("code").family(), "monospace"), (font("text").family(), "sans-serif"):
        drawing = drawing.replace(f'font-family="{family}"', f"font-family=\"'{family}', {generic}\"")
    buffer.close()
    buffer.setData(drawing.encode())


def _pdf(scene: Scene, theme: Theme, buffer: QBuffer, title: str) -> None:
    scale = min(1.0, _MAX_PAGE_POINTS / _POINTS_PER_PIXEL / max(scene.width, scene.height))
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator("ABODE")
    size = QSizeF(_size(scene, scale * _POINTS_PER_PIXEL))
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    _paint(writer, scene, theme, scale)


def _png(scene: Scene, theme: Theme, buffer: QBuffer, title: str) -> None:
    by_area = math.sqrt(_MAX_PNG_PIXELS / (scene.width * scene.height))
    scale = min(_PNG_SCALE, _MAX_PNG_SIDE / max(scene.width, scene.height), by_area)
    if scale < 0.6:
        raise ExportError("the diagram is too large to be legible as a PNG; fold some of it, or use .svg")
    image = QImage(_size(scene, scale), QImage.Format.Format_RGB32)
    image.fill(theme["canvas"])
    _paint(image, scene, theme, scale)
    image.setText("Title", title)
    QImageWriter(buffer, b"png").write(image)


_FORMATS: dict[str, Callable[[Scene, Theme, QBuffer, str], None]] = {".svg": _svg, ".pdf": _pdf, ".png": _png}
