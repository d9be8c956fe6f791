"""The layout of a page: which panels surround the plan in each mode, and how large they are."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from abode.style import widgets

Mode = Literal["design", "debug", "review", "compare", "sandbox"]
WATCHING: tuple[Mode, ...] = "debug", "review"  # the modes in which a match is shown

_LIBRARY_WIDTH, _INSPECTOR_WIDTH, _PROBLEMS_HEIGHT, _TABLE_HEIGHT = 264, 260, 96, 190
_SIDE_PERCENT = {"review": 27, "compare": 45}  # of the width, for each side
_STAGE_PERCENT = {"debug": 46, "review": 38}
_FOOTER_HEIGHTS = {"debug": (210, 0.26), "review": (176, 0.24)}  # the least, and the share of the height
_WHY_HEIGHT = 92, 0.14
_MIN_PLAN_SHARE = 0.25  # of the window's height, however many plots there are


class Panes(QSplitter):
    """The splitters of a page. `panels` are the library, the inspector and the problems, by name.

    The plan and its panels are on the left. On the right, at the full height, is the *stage* of a mode, such
    as the map.
    """

    def __init__(self, bars: Sequence[QWidget], views: QWidget, panels: Mapping[str, QWidget]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.panels = panels
        self._debug_widgets: dict[QWidget, Collection[Mode]] = {}
        self._sides: list[QWidget] = []
        self._stages: list[QWidget] = []
        self._footer_growth = 0
        middle = QWidget()
        self._middle = widgets.column(middle, *bars)
        self._middle.addWidget(views, 1)
        self._columns, self._rows = QSplitter(Qt.Orientation.Horizontal), QSplitter(Qt.Orientation.Vertical)
        widgets.fill_splitter(
            self._columns,
            (panels["library"], _LIBRARY_WIDTH, False),
            (middle, 600, True),
            (panels["inspector"], _INSPECTOR_WIDTH, False),
        )
        widgets.fill_splitter(
            self._rows, (self._columns, 400, True), (panels["problems"], _PROBLEMS_HEIGHT, False)
        )
        widgets.fill_splitter(self, (self._rows, 600, True))

    def make_room_below(self) -> None:
        """Make the bottom panel tall enough for a table."""
        above, below, *rest = self._rows.sizes()
        more = max(_TABLE_HEIGHT - below, 0)
        self._rows.setSizes([above - more, below + more, *rest])

    def grow_footer(self, pixels: int) -> None:
        """Give the debugger's footer some of the plan's height, or with a negative number give that back."""
        self._footer_growth += pixels
        above, *rest, footer = self._rows.sizes()
        spare = max(above - round(_MIN_PLAN_SHARE * self.window().height()), 0)
        more = max(min(pixels, spare), min(_FOOTER_HEIGHTS["debug"][0] - footer, 0))
        self._rows.setSizes([above - more, *rest, footer + more])

    def add_debug_widgets(
        self,
        notice: QWidget,
        header: QWidget,
        sides: Mapping[QWidget, Collection[Mode]],
        why: QWidget,
        footer: QWidget,
    ) -> None:
        """Add the debugger's widgets: two above the plan, some beside it in their modes, and two below."""
        self._sides = list(sides)
        for widget in sides:
            self._columns.addWidget(widget)
            self._columns.setStretchFactor(self._columns.count() - 1, 1)
        self._rows.addWidget(why)
        self._rows.addWidget(footer)
        self._middle.insertWidget(0, notice)
        self._middle.insertWidget(self._middle.count() - 1, header)
        self._debug_widgets = {**sides, header: WATCHING, why: ["debug"], footer: WATCHING}
        for widget in self._debug_widgets:
            widget.hide()

    def add_stage(self, stage: QWidget) -> None:
        """Add a widget to the right of everything else. It is hidden until `show_stage`."""
        self._stages.append(stage)
        self.addWidget(stage)
        self.setStretchFactor(self.count() - 1, 1)
        stage.hide()

    def show_stage(self, stage: QWidget | None, mode: Mode, *, alone: bool = False) -> None:
        """Show one of the stages, or none: beside the plan, or `alone` in the page."""
        for one in self._stages:
            one.setVisible(one is stage)
        self._rows.setVisible(not alone)
        width = self.window().width()
        right = width * _STAGE_PERCENT.get(mode, 100) // 100 if stage else 0
        self.setSizes([width - right, *[right] * (self.count() - 1)])
        side = width * _SIDE_PERCENT.get(mode, 0) // 100
        sides = [side if mode in self._debug_widgets[one] else 0 for one in self._sides]
        beside = _LIBRARY_WIDTH + _INSPECTOR_WIDTH if mode == "design" else sum(sides)
        self._columns.setSizes([_LIBRARY_WIDTH, width - right - beside, _INSPECTOR_WIDTH, *sides])

    def arrange(self, mode: Mode, hidden_panels: Collection[str]) -> None:
        """Show and size the widgets of a mode. The panels show only in design, until their keys are used."""
        for name, panel in self.panels.items():
            panel.setVisible(mode == "design" and name not in hidden_panels)
        for widget, modes in self._debug_widgets.items():
            widget.setVisible(mode in modes)
        height = self.window().height() - 100
        why, footer = (
            max(least, round(share * height))
            for least, share in (_WHY_HEIGHT, _FOOTER_HEIGHTS.get(mode, (_PROBLEMS_HEIGHT, 0)))
        )
        self._rows.setSizes([height - footer - why * (mode == "debug"), _PROBLEMS_HEIGHT, why, footer])
        if mode == "debug":
            growth, self._footer_growth = self._footer_growth, 0
            self.grow_footer(growth)
