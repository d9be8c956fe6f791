"""The layout of a page: which panels surround the plan in each mode, and how large they are."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from abode.style import widgets

Mode = Literal["design", "debug", "review", "compare"]
WATCHING: tuple[Mode, ...] = "debug", "review"  # the modes in which a match is shown

_LIBRARY_WIDTH, _INSPECTOR_WIDTH, _PROBLEMS_HEIGHT, _TABLE_HEIGHT = 264, 260, 96, 190
_SIDE_PERCENT = {"design": 0, "debug": 36, "review": 28, "compare": 45}  # of the width, for each side
_FOOTER_PERCENT = {"debug": 22, "review": 27}


class Panes(QSplitter):
    """The splitters of a page. `panels` are the library, the inspector and the problems, by name."""

    def __init__(self, bars: Sequence[QWidget], views: QWidget, panels: Mapping[str, QWidget]) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.panels = panels
        self._debug_widgets: dict[QWidget, Collection[Mode]] = {}
        self._sides: list[QWidget] = []
        middle = QWidget()
        self._middle = widgets.column(middle, *bars)
        self._middle.addWidget(views, 1)
        self._columns = QSplitter(Qt.Orientation.Horizontal)
        widgets.fill_splitter(
            self._columns,
            (panels["library"], _LIBRARY_WIDTH, False),
            (middle, 600, True),
            (panels["inspector"], _INSPECTOR_WIDTH, False),
        )
        widgets.fill_splitter(self, (self._columns, 400, True), (panels["problems"], _PROBLEMS_HEIGHT, False))

    def make_room_below(self) -> None:
        """Make the bottom panel tall enough for a table."""
        above, below, *rest = self.sizes()
        more = max(_TABLE_HEIGHT - below, 0)
        self.setSizes([above - more, below + more, *rest])

    def add_debug_widgets(
        self, notice: QWidget, header: QWidget, sides: Mapping[QWidget, Collection[Mode]], footer: QWidget
    ) -> None:
        """Add the debugger's widgets: two above the plan, some beside it in their modes, and one below."""
        self._sides = list(sides)
        for widget in sides:
            self._columns.addWidget(widget)
        self.addWidget(footer)
        self._middle.insertWidget(0, notice)
        self._middle.insertWidget(self._middle.count() - 1, header)
        self._debug_widgets = {**sides, header: WATCHING, footer: WATCHING}
        for widget in self._debug_widgets:
            widget.hide()

    def arrange(self, mode: Mode, hidden_panels: Collection[str]) -> None:
        """Show and size the widgets of a mode. The panels show only in design, until their keys are used."""
        for name, panel in self.panels.items():
            panel.setVisible(mode == "design" and name not in hidden_panels)
        for widget, modes in self._debug_widgets.items():
            widget.setVisible(mode in modes)
        width, height = self.window().width(), self.window().height() - 100
        side = width * _SIDE_PERCENT[mode] // 100
        sides = [side if mode in self._debug_widgets[one] else 0 for one in self._sides]
        beside = sum(sides) or _LIBRARY_WIDTH + _INSPECTOR_WIDTH
        footer = height * _FOOTER_PERCENT.get(mode, 0) // 100 or _PROBLEMS_HEIGHT
        self._columns.setSizes([_LIBRARY_WIDTH, width - beside, _INSPECTOR_WIDTH, *sides])
        self.setSizes([height - footer, _PROBLEMS_HEIGHT, footer])
