"""The make-up of each player's army, in a strip along one edge of the map."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Literal

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from abode.mapview.model.interpolation import InterpolatedFrame
from abode.mapview.overlays import paint_portrait
from abode.mapview.painting import palette
from abode.mapview.painting.sprites import name_of
from abode.mapview.readouts import paint_player_badge, tooltip_of, write
from posh.world import Look
from posh.world.view import Trait

Army = Sequence[tuple[Look, int]]
Shape = Literal["row", "column", "wide column"]

_NARROW_PX, _WIDE_PX = 58, 160  # a column without the kinds' names, and with them
_ROW_PX = 28
_UNLIMITED_PX = 2**24 - 1  # Qt's largest size
_TOP, _ROW, _ICON = 32, 26, 24


def soldier_kinds(traits: Mapping[str, tuple[Trait, ...]]) -> list[str]:
    """Return the kinds that a world declares as mobile and not as workers, in its own order."""
    return [kind for kind, has in traits.items() if "mobile" in has and not {"worker", "lifted"} & {*has}]


def army_of(frame: InterpolatedFrame, player: int, kinds: Sequence[str]) -> Army:
    """Return how many of each of some kinds a player has in a frame, counting passengers."""
    own = [one.look for one in chain(frame.entities.values(), frame.riders) if one.owner == player]
    counts, looks = Counter(look.kind for look in own), {look.kind: look for look in own}
    return [(looks[kind], counts[kind]) for kind in kinds if kind in counts]


def shape_for(width: int, height: int) -> Shape:
    """Return the shape of strip that suits the room which a square map and both strips share."""
    if width - height > 2 * _WIDE_PX:
        return "wide column"
    return "row" if height - 2 * _ROW_PX > width - 2 * _NARROW_PX else "column"


class ArmyStrip(QWidget):
    """One player's army: a picture and a count for each kind, and its name if there is room."""

    def __init__(self, player: int) -> None:
        super().__init__()
        self.player = player
        self.army: Army = ()
        self.setAccessibleName(f"The army of player {player + 1}")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.set_shape("column")

    def set_shape(self, shape: Shape) -> None:
        self._shape = shape
        width = {"row": 0, "column": _NARROW_PX, "wide column": _WIDE_PX}[shape]
        self.setMinimumSize(width, 0 if width else _ROW_PX)
        self.setMaximumSize(width or _UNLIMITED_PX, _UNLIMITED_PX if width else _ROW_PX)

    def show_army(self, army: Army) -> None:
        if army != self.army:
            self.army = army
            self.setAccessibleDescription(", ".join(self._lines()))
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip_of([self.accessibleName(), *self._lines()]), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.BACKGROUND)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            is_row, is_wide = self._shape == "row", self._shape == "wide column"
            paint_player_badge(painter, QPointF(4 + _ICON / 2, _ROW_PX / 2 if is_row else 18), self.player)
            if is_wide:
                write(painter, QRectF(_ICON + 8, 8, 100, 20), "army", "small", palette.SOFT)
            length, most = (self.width(), _NARROW_PX) if is_row else (self.height(), _ROW)
            pitch = min(most, (length - _TOP) / max(len(self.army), 1))
            for number, (look, count) in enumerate(self.army):
                at = _TOP + number * pitch
                left, top, height = (at, 2, _ICON) if is_row else (4, at, pitch)
                paint_portrait(painter, QRectF(left, top, _ICON, min(_ICON, height)), look, self.player)
                write(painter, QRectF(left + _ICON + 3, top, 28, height), str(count), "name", palette.INK)
                if is_wide:
                    name = QRectF(_NARROW_PX, top, _WIDE_PX - _NARROW_PX - 2, height)
                    write(painter, name, name_of(look.kind), "small", palette.SOFT)

    def _lines(self) -> list[str]:
        return [f"{count} × {name_of(look.kind)}" for look, count in self.army]
