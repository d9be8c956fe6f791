"""The layout of a page: which panels surround the plan in each mode, and how large they are."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from abode.style import widgets

Mode = Literal["design", "debug", "compare"]

_LIBRARY_WIDTH, _INSPECTOR_WIDTH, _PROBLEMS_HEIGHT, _TABLE_HEIGHT = 264, 260, 96, 190


class Panes(QSplitter):
    """The splitters of a page. `panels` are the library, the inspector and the problems, by name."""

    def __init__(self, bars: Sequence[QWidget], views: QWidget, panels: Mapping[str, QWidget]) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.panels = panels
        self._debug_widgets: dict[QWidget, Mode] = {}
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
        self, notice: QWidget, header: QWidget, sides: Mapping[Mode, QWidget], footer: QWidget
    ) -> None:
        """Add the debugger's widgets: two above the plan, one beside it for each mode, and one below."""
        for widget in sides.values():
            self._columns.addWidget(widget)
        self.addWidget(footer)
        self._middle.insertWidget(0, notice)
        self._middle.insertWidget(self._middle.count() - 1, header)
        self._debug_widgets = {widget: mode for mode, widget in sides.items()}
        self._debug_widgets[header] = self._debug_widgets[footer] = "debug"
        for widget in self._debug_widgets:
            widget.hide()

    def arrange(self, mode: Mode, hidden_panels: Collection[str]) -> None:
        """Show and size the widgets of a mode. The panels show only in design, until their keys are used."""
        for name, panel in self.panels.items():
            panel.setVisible(mode == "design" and name not in hidden_panels)
        for widget, its_mode in self._debug_widgets.items():
            widget.setVisible(mode == its_mode)
        width, height = self.window().width(), self.window().height() - 100
        both_panels = _LIBRARY_WIDTH + _INSPECTOR_WIDTH
        side = {"design": both_panels, "debug": width * 36 // 100, "compare": width * 45 // 100}[mode]
        footer = height * 22 // 100 if mode == "debug" else _PROBLEMS_HEIGHT
        self._columns.setSizes([_LIBRARY_WIDTH, width - side, _INSPECTOR_WIDTH, side, side])
        self.setSizes([height - footer, _PROBLEMS_HEIGHT, footer])
