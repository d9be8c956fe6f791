"""The main window: the menus, the tool bar, the workspace and the status bar."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QWidget

from abode.app import tutorial
from abode.app.menus import Menus
from abode.debugger.controller import DebugController
from abode.page.page import Page
from abode.page.workspace import Workspace
from abode.settings import Appearance, SettingsStore
from abode.style import widgets
from abode.style.stylesheet import apply_theme, theme_for

_MESSAGE_MS = 10_000


def initial_size(remembered: tuple[int, int] | None, screen: QSize) -> QSize:
    """The remembered size, or a large default, reduced to fit the screen with the window's frame."""
    return QSize(*(remembered or (1920, 1020))).boundedTo(screen - QSize(8, 36))


class Window(QMainWindow):
    """The editor's window. `world` and `libraries` serve every plan that is opened in it."""

    def __init__(self, store: SettingsStore, world: str | None = None, libraries: Sequence[str] = ()) -> None:
        super().__init__()
        self.store = store
        self.workspace = workspace = Workspace(store, world, libraries)
        self.menus = Menus(self, workspace)
        self.debugging = DebugController(workspace, self.menus.match_menu)
        self.menus.context_actions += self.debugging.context_actions
        start_tutorial = partial(tutorial.start, self.debugging)
        widgets.add_action(self.menus.help_menu, "&Tutorial", start_tutorial)
        workspace.welcome.tutorial.clicked.connect(lambda: start_tutorial())
        self._zoom = widgets.label(name="hint")
        self._bar, body = widgets.panel(QWidget(), "bar"), QWidget()
        parts = self.debugging.modes, workspace.tabs, None, self.menus.tools, self.debugging.buttons
        widgets.row(self._bar, *parts, margins=(10, 5), spacing=12)
        widgets.column(body, self._bar).addWidget(workspace, 1)
        self.setCentralWidget(body)
        self.statusBar().addPermanentWidget(self._zoom)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        workspace.changed.connect(self._refresh)
        workspace.notified.connect(self._show_status)
        workspace.page_added.connect(self._on_page_added)
        workspace.recording_chosen.connect(self.debugging.open_recording)
        self.menus.appearance_chosen.connect(self.set_appearance)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.resize(initial_size(store.settings.size, self.screen().availableSize()))
        self._apply_theme()

    def start(self) -> None:
        """Show the window, with any work that a crash left behind."""
        self.show()
        self.workspace.restore_autosaves()
        for page in self.workspace.pages:
            if page.autosave.scenario:
                self.workspace.show_page(page)
                self.debugging.set_mode("sandbox")

    def set_appearance(self, appearance: Appearance) -> None:
        self.store.settings.appearance = appearance
        self.store.save_settings()
        self._apply_theme()

    def _show_status(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def _on_page_added(self, page: Page) -> None:
        page.document.text_changed.connect(self.statusBar().clearMessage)

    def _refresh(self) -> None:
        page = self.workspace.page
        self._bar.setVisible(bool(self.workspace.pages))
        mark = " •" if page and page.file.modified else ""
        title = f"{page.file.title}{mark} - ABODE" if page else "ABODE"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # alone, it is Qt's placeholder
        self._zoom.setText(
            f"{page.canvas.zoom:.0%}  "
            if page and page.views.shows_diagram and page.mode != "sandbox"
            else ""
        )
        self.menus.refresh()
        self.debugging.refresh()

    def _apply_theme(self) -> None:
        theme = theme_for(self.store.settings.appearance)
        apply_theme(self, theme)
        for page in self.workspace.pages:
            page.set_theme(theme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.workspace.open(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(map(self.workspace.confirm_close, self.workspace.pages)):
            event.ignore()
            return
        for page in self.workspace.pages:
            page.release()
        self.store.settings.size = (self.width(), self.height())
        self.store.save_settings()
