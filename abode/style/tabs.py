"""`Tabs`, a row of flat tabs above their pages."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from abode.style import widgets


class Tabs(QWidget):
    """Shows one of some pages. The row of tabs is hidden while there is only one to choose from."""

    switched = Signal()

    def __init__(self, name: str, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        widgets.set_properties(self.bar, objectName="panel_tabs", accessibleName=name)
        self._stack = QStackedWidget()
        self._layout = widgets.column(self, self.bar, spacing=8)
        self._layout.addWidget(self._stack, 1)
        for title, page in pages.items():
            self.add_page(title, page)
        self.bar.currentChanged.connect(self._stack.setCurrentIndex)
        self._stack.currentChanged.connect(self.switched)

    @property
    def page(self) -> QWidget | None:
        return self._stack.currentWidget()

    def add_page(self, title: str, page: QWidget) -> None:
        self._stack.addWidget(page)
        self.bar.addTab(title)

    def insert_between(self, widget: QWidget) -> None:
        """Put a widget that all the pages share between them and their tabs."""
        self._layout.insertWidget(1, widget)

    def show_page(self, page: QWidget) -> None:
        self.set_page_visible(page, True)
        self.bar.setCurrentIndex(self._stack.indexOf(page))

    def set_page_visible(self, page: QWidget, visible: bool, title: str = "") -> None:
        """Show or hide a page's tab, and give it any new title."""
        bar, index = self.bar, self._stack.indexOf(page)
        if not visible and page is self.page:
            bar.setCurrentIndex(0)
        if title and title != bar.tabText(index):
            bar.setTabText(index, title)
        widgets.set_tab_visible(bar, index, visible)
        bar.setVisible(sum(map(bar.isTabVisible, range(bar.count()))) > 1)
