"""The map's text displays: each player's score line, and the senses of blind mode."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from numbers import Real

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from abode.mapview.painting import palette
from abode.mapview.painting.palette import owner_colours, pen, qcolour, set_style, set_text_style
from abode.style.theme import Face, font, width_of

_ROW, _GAP = 22, 10
_CELL_WIDTH, _PITCH, _HEADING = 250, 28, 38
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft

Readings = list[tuple[str, str, str]]  # each is a value, its name and its colour


def format_value(value: object) -> str:
    """Return a sense's value or a figure as short text."""
    if isinstance(value, bool):
        return "✓ true" if value else "✕ false"
    if isinstance(value, Real):
        number = float(value)
        return f"{number:.3g}" if abs(number) < 1 else f"{number:,.2f}".rstrip("0").rstrip(".")
    return "nil" if value is None else " ".join(str(value).split())


def tooltip_of(lines: Iterable[str]) -> str:
    """Return a tooltip that shows the lines as they are, never as markup."""
    text = "<br>".join(map(escape, lines))
    return text and f"<p style='white-space: pre'>{text}</p>"


def readings_of(figures: Mapping[str, float]) -> Readings:
    """Return what a score line shows: money and supply if the world has them, or else every figure."""
    if not figures.keys() >= {"minerals", "gas", "supply_used", "supply_total"}:
        return [(format_value(value), name.replace("_", " "), palette.INK) for name, value in figures.items()]
    used, total = figures["supply_used"], figures["supply_total"]
    supply = f"{format_value(used)}/{format_value(total)}"
    others = [key for key in ("workers", "army_supply") if key in figures]
    return [
        (format_value(figures["minerals"]), "minerals", palette.MINERALS),
        (format_value(figures["gas"]), "gas", palette.GAS),
        (supply, "supply", palette.HURT if used >= total else palette.INK),
        *((format_value(figures[key]), key.removesuffix("_supply"), palette.INK) for key in others),
    ]


def paint_player_badge(painter: QPainter, centre: QPointF, player: int) -> None:
    """Paint a player's number on a disc of its colour."""
    colours = owner_colours(player)
    set_style(painter, pen(colours.outline, 1.2), qcolour(colours.body))
    painter.drawEllipse(centre, 7.5, 7.5)
    set_text_style(painter, "badge", colours.marks)
    painter.drawText(
        QRectF(centre.x() - 7, centre.y() - 8, 14, 16), Qt.AlignmentFlag.AlignCenter, str(player + 1)
    )


def write(painter: QPainter, box: QRectF, text: str, face: Face, colour: str) -> None:
    """Paint a line of text in a box, with an ellipsis if it is too long."""
    set_text_style(painter, face, colour)
    if width_of(text, face) > box.width():
        text = QFontMetricsF(font(face)).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, _LEFT, text)


class Scoreboard(QWidget):
    """A line of figures for each player, which is also the key to the players' colours."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[tuple[str, Readings]] = []
        self._widths: dict[str, float] = {}  # they only grow, so that the columns keep still
        self.setFixedHeight(0)

    def show_lines(self, lines: Sequence[tuple[str, Readings]]) -> None:
        """Show each player's name and readings."""
        if lines != self.lines:
            self.lines = lines
            self.setFixedHeight(len(lines) * _ROW + 8 if lines else 0)
            summaries = (
                f"{name}: {', '.join(f'{value} {what}' for value, what, _ in some)}" for name, some in lines
            )
            self.setToolTip(tooltip_of(summaries))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.BAR)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            longest = max((width_of(name, "name") for name, _ in self.lines), default=0)
            names = min(longest + 1, self.width() * 0.25)
            for _, readings in self.lines:
                for value, what, _ in readings:
                    self._widths[what] = max(self._widths.get(what, 0), width_of(value, "name") + 1)
            for player, (name, readings) in enumerate(self.lines):
                top = 4 + player * _ROW
                paint_player_badge(painter, QPointF(_GAP + 7, top + _ROW / 2), player)
                write(painter, QRectF(_GAP + 21, top, names, _ROW), name, "name", palette.INK)
                self._paint_readings(painter, readings, 2 * _GAP + 25 + names, top)

    def _paint_readings(self, painter: QPainter, readings: Readings, left: float, top: float) -> None:
        for value, what, colour in readings:
            left += self._widths[what]
            label = width_of(what, "small") + 1
            if left + label + 4 > self.width():
                return
            width = width_of(value, "name") + 1
            write(painter, QRectF(left - width, top, width, _ROW), value, "name", colour)
            write(painter, QRectF(left + 3, top, label, _ROW), what, "small", palette.SOFT)
            left += label + 3 + _GAP


class SenseTable(QWidget):
    """The value that each sense last returned. It grows as tall as it needs, so put it in a scroll area."""

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, str] = {}
        self._changed: set[str] = set()

    def show_values(self, values: Mapping[str, object]) -> None:
        """Show the values by name, and outline those that changed."""
        shown = {name: format_value(values[name]) for name in sorted(values)}
        if shown != self.values:
            self._changed = {name for name, value in shown.items() if self.values.get(name, value) != value}
            self.values = shown
            self._fit()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.BACKGROUND)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            heading = "What the senses last returned" if self.values else "The plan has read no sense yet."
            line = QRectF(_GAP, 0, self.width() - 2 * _GAP, _HEADING)
            write(painter, line, heading, "text", palette.SOFT)
            columns, rows = self._grid()
            width = (self.width() - _GAP - 4) / columns
            for number, (name, value) in enumerate(self.values.items()):
                column, row = divmod(number, rows)
                cell = QRectF(_GAP + column * width, _HEADING + row * _PITCH, width - 6, _PITCH - 4)
                edge = palette.SOFT if name in self._changed else palette.EDGE
                set_style(painter, pen(edge), qcolour(palette.CARD))
                painter.drawRoundedRect(cell, 5, 5)
                cell.adjust(8, 0, -8, 0)
                taken = min(width_of(value, "code_bold") + 1, cell.width() / 2)
                write(painter, cell.adjusted(0, 0, -taken - 6, 0), name, "code", palette.SOFT)
                colour = {"✓": palette.GOOD, "✕": palette.SOFT}.get(value[:1], palette.INK)
                write(painter, cell.adjusted(cell.width() - taken, 0, 0.5, 0), value, "code_bold", colour)

    def _grid(self) -> tuple[int, int]:
        columns = max(self.width() // _CELL_WIDTH, 1)
        return columns, -(-len(self.values) // columns)

    def _fit(self) -> None:
        self.setMinimumHeight(_HEADING + self._grid()[1] * _PITCH + _GAP)
