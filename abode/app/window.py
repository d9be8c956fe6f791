"""The main window: a tab for each open plan, or the welcome view."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget, QTabBar, QTextBrowser, QWidget

from abode import dialogs
from abode.app.menus import Menus
from abode.debugger.controller import DebugController
from abode.document.autosave import Origin, claim_orphans
from abode.page import file_actions
from abode.page.page import Page
from abode.panels.bars import Notice
from abode.panels.welcome import Welcome
from abode.settings import Appearance, SettingsStore
from abode.style import widgets
from abode.style.stylesheet import dress, theme_for
from posh import PlanError
from posh.plan import edits
from posh_arena.recording.format import is_recording
from posh_arena.registry import DEFAULT_WORLD, world_names

_MESSAGE_MS = 10_000
_WALKING = {
    "Up, Down, Home, End": "Select a row; with Shift, a run of rows",
    "Right, Left, Space": "Expand or collapse; with Shift, all beneath",
    "], [": "Select the next or the previous test of a trigger",
    "Tab, Shift+Tab": "While typing, go to the next or the previous field",
    "Ctrl+Space": "While typing, list every name",
    "Space, Left, Right, Page Up, Page Down": "On the timeline, pause, step, or move ten seconds",
    "Esc": "Give up typing, dragging, a focus or the selection",
}


def first_size(remembered: tuple[int, int] | None, screen: QSize) -> QSize:
    """Enough for a long ladder, if the screen allows. The window's frame needs some of it too."""
    return QSize(*(remembered or (1920, 1020))).boundedTo(screen - QSize(8, 36))


class Window(QMainWindow):
    def __init__(self, store: SettingsStore, world: str | None = None, libraries: Sequence[str] = ()) -> None:
        """A world and libraries that the user named serve every plan that is opened."""
        super().__init__()
        self.store = store
        self.world, self.libraries = world, libraries
        self.pages: list[Page] = []
        self.tabs = widgets.set_properties(
            QTabBar(), drawBase=False, expanding=False, movable=True, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.notice = Notice()
        self.welcome = Welcome()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._zoom = widgets.label(name="hint")
        self.menus = Menus(self)
        self.debugging = DebugController(self)
        self._bar, body = widgets.panel(QWidget(), "bar"), QWidget()
        parts = self.tabs, None, self.menus.tools, self.debugging.buttons
        widgets.row(self._bar, self.debugging.modes, *parts, margins=(10, 5), spacing=12)
        widgets.column(body, self._bar, self.notice).addWidget(self._stack, 1)
        self.setCentralWidget(body)
        self.statusBar().addPermanentWidget(self._zoom)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        self.tabs.currentChanged.connect(self._show_current)
        self.tabs.tabMoved.connect(self._tab_moved)
        self.welcome.new.clicked.connect(self.new_plan)
        self.welcome.open.clicked.connect(self.ask_to_open)
        self.welcome.examples.chosen.connect(self.open_copy)
        self.welcome.recent.chosen.connect(self.open)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._dress)
        self.resize(first_size(store.settings.size, self.screen().availableSize()))
        self._dress()

    @property
    def page(self) -> Page | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, Page) else None

    def start(self) -> None:
        """Show the window, with whatever work a crash left behind."""
        self.show()
        for orphan in claim_orphans(self.store):
            found = orphan.recovery
            origin = Origin("", found.title, Path(found.path) if found.path else None, found.encoding)
            with suppress(PlanError, OSError):
                origin = Origin.read(origin.path) if origin.path else origin
            page = self.add(origin)
            page.keeper.adopt(orphan)
            page.set_perspective("source" if page.document.broken else "logic")
            page.notice.tell("This is unsaved work, recovered from an editor that did not close properly.")

    def greet(self) -> None:
        """Once the plans that were asked for are open, show the welcome view if there are none."""
        self._show_current()

    def new_plan(self) -> Page:
        taken = {page.keeper.title for page in self.pages}
        titles = (f"untitled{f'-{n}' * (n > 1)}.lap" for n in range(1, len(taken) + 2))
        return self.add(Origin(self._empty_plan(), next(t for t in titles if t not in taken)))

    def ask_to_open(self) -> None:
        for path in dialogs.files_to_open(
            self, "Open a plan", file_actions.folder_of(self.page), dialogs.PLANS
        ):
            self.open(path)

    def open(self, path: Path, *, or_create: bool = False) -> Page | None:
        path = path.absolute()
        if page := next((page for page in self.pages if page.is_at(path)), None):
            self.tabs.setCurrentIndex(self.pages.index(page))
            return page
        if is_recording(path):
            self.debugging.open_recording(path)
            return None
        try:
            if or_create and not path.exists() and path.parent.is_dir():
                self.say(f"{path.name} is a new plan. Saving makes the file.")
                return self.add(Origin(self._empty_plan(), path.name, path))
            origin = Origin.read(path)
        except (PlanError, OSError) as error:
            why = error.diagnostics[0].message if isinstance(error, PlanError) else error.strerror or error
            self.notice.tell(f"Could not open {path}: {why}.")
            return None
        self.store.note_recent(self.store.settings.recent_plans, path)
        return self.add(origin)

    def open_copy(self, path: Path) -> Page:
        """A shipped plan is part of the installation, so saving asks where the copy should go."""
        return self.add(Origin(Origin.read(path).text, path.name))

    def close_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self.pages.index(page))
        if file_actions.may_close(page, self.store):
            page.release()
            index = self.pages.index(page)
            self.pages.remove(page)
            self._stack.removeWidget(page)
            self.tabs.removeTab(index)
            page.deleteLater()
            self._show_current()

    def turn_page(self, by: int) -> None:
        if self.pages:
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % len(self.pages))

    def toggle_panel(self, name: str, page: Page) -> None:
        hide, settings = not page.panels[name].isHidden(), self.store.settings
        settings.hidden_panels = [one for one in settings.hidden_panels if one != name] + [name] * hide
        self.store.save_settings()
        for each in self.pages:
            each.panels[name].setHidden(hide)

    def set_appearance(self, appearance: Appearance) -> None:
        self.store.settings.appearance = appearance
        self.store.save_settings()
        self._dress()

    def say(self, words: str) -> None:
        self.statusBar().showMessage(words, _MESSAGE_MS)

    def show_keys(self) -> None:
        actions = [action for action in self.findChildren(QAction) if action.shortcuts()]
        keys = {", ".join(key.toString() for key in one.shortcuts()): one.iconText() for one in actions}
        rows = "".join(
            f"<tr><td><b>{escape(k)}</b></td><td>{escape(v)}</td></tr>" for k, v in (_WALKING | keys).items()
        )
        dialog, text = QDialog(self), QTextBrowser()
        dialog.setWindowTitle("Keys")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text.setHtml(f"<table cellpadding=4>{rows}</table>")
        widgets.column(dialog, text, margins=(10, 10))
        dialog.resize(620, 640)
        dialog.show()

    def add(self, origin: Origin) -> Page:
        page = Page(origin, self.store)
        if self.world or self.libraries:
            in_file = self.world is not None and self.world not in world_names()
            page.session.libraries.insisted = None if in_file else self.world
            page.session.libraries.use(self.libraries, self.world if in_file else None)
        page.set_theme(theme_for(self.store.settings.appearance))
        for name, panel in page.panels.items():
            if name in self.store.settings.hidden_panels:
                panel.hide()
        page.changed.connect(self._refresh)
        page.said.connect(self.say)
        page.document.text_changed.connect(self.statusBar().clearMessage)
        page.library.source_wanted.connect(partial(file_actions.show_source_of, page))
        page.library.tree.currentItemChanged.connect(self._refresh)
        page.findings.file_chosen.connect(partial(file_actions.show_code, page))
        page.inspector.skeleton_wanted.connect(partial(file_actions.write_missing, page, self.store))
        self.menus.attach(page)
        self.pages.append(page)
        self._stack.addWidget(page)
        index = self.tabs.addTab("")
        close = widgets.button("×", partial(self.close_page, page), flat=True, tip="Close")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        self.tabs.setCurrentIndex(index)
        return page

    def _empty_plan(self) -> str:
        world = self.world or DEFAULT_WORLD
        return edits.new_plan(world if world in world_names() else None).text

    def _tab_moved(self, old: int, new: int) -> None:
        self.pages.insert(new, self.pages.pop(old))
        self._show_current()

    def _show_current(self) -> None:
        if self.page:
            self.page.commit()
        index = self.tabs.currentIndex()
        page = self.pages[index] if 0 <= index < len(self.pages) else None
        self._stack.setCurrentWidget(page or self.welcome)
        self._bar.setVisible(page is not None)
        if page:
            page.focus_view()
        else:
            self.welcome.refresh(self.store.settings.recent_plans)
            self.welcome.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        for index, each in enumerate(self.pages):
            title = widgets.unmarked(each.keeper.title) + " •" * each.keeper.modified
            if self.tabs.tabText(index) != title:
                self.tabs.setTabText(index, title)
            self.tabs.setTabToolTip(index, f"<p>{escape(str(each.keeper.path or 'Not saved yet'))}</p>")
        page = self.page
        self.setWindowTitle(f"{page.keeper.title}{' •' * page.keeper.modified} - ABODE" if page else "ABODE")
        self._zoom.setText(f"{page.canvas.zoom:.0%}  " if page and page.perspective != "source" else "")
        self.menus.refresh()
        self.debugging.refresh()

    def _dress(self) -> None:
        theme = theme_for(self.store.settings.appearance)
        dress(self, theme)
        for page in self.pages:
            page.set_theme(theme)

    def changeEvent(self, event: QEvent) -> None:
        # Some file systems tell no watcher of a change.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            for page in self.pages:
                page.keeper.look_at_disk()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.open(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        for index, page in enumerate(self.pages):
            self.tabs.setCurrentIndex(index)
            if not file_actions.may_close(page, self.store):
                event.ignore()
                return
        for page in self.pages:
            page.release()
        self.store.settings.size = (self.width(), self.height())
        self.store.save_settings()
