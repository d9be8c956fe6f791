"""One tab of the editor: a document with its views and panels."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from abode.diagram.folds import Folds
from abode.document.autosave import Autosave
from abode.document.document import Document
from abode.document.file import DocumentFile, FileContents
from abode.document.history import History
from abode.document.versions import Versions
from abode.document.view_state import ViewState
from abode.editing.editor import Editor
from abode.page.notices import ChangeNotice, DiskNotice, VersionNotice, ViewNotice
from abode.page.panes import WATCHING, Mode, Panes
from abode.page.views import PlanViews
from abode.panels.bars import Notice
from abode.panels.inspector import Inspector
from abode.panels.library import LibraryPanel
from abode.panels.problems import ProblemsPanel
from abode.settings import SettingsStore
from abode.style import widgets
from abode.style.theme import Theme


class OpenScenario(Protocol):
    """The scenario in a page's sandbox, as the page's commands see it."""

    @property
    def history(self) -> History:
        """Its undo and redo stacks."""

    def undo(self) -> None:
        """Take back its last edit."""

    def redo(self) -> None:
        """Make an undone edit again."""

    def save(self, *, elsewhere: bool = False) -> bool:
        """Save it, and return whether that was done."""

    def confirm_close(self) -> bool:
        """Offer to save any unsaved work, and return whether it may be closed."""


class Page(QWidget):
    """One open plan. It creates the document, the views and the panels, and connects them."""

    changed = Signal()  # anything that the window's menus, tabs or title show
    notified = Signal(str)  # a message for the status bar
    theme_changed = Signal()
    released = Signal()
    conversion_requested = Signal()
    file_requested = Signal()  # the used file of the selection should open

    def __init__(self, contents: FileContents, store: SettingsStore) -> None:
        super().__init__()
        self.store = store
        self.mode: Mode = "design"
        self.scenario: OpenScenario | None = None
        file = contents.path or Path.cwd() / contents.title
        self.find_page: Callable[[Path], Page | None] = lambda path: None  # the tab that has a file open
        self.document = document = Document(contents.text, self, file, contents.used)
        self.file = DocumentFile(document, contents)
        self.autosave = Autosave(document, self.file, store)
        folds = store.folds_of(contents.path) if contents.path else None
        self.view_state = state = ViewState(document, Folds.restored(folds) if folds else Folds())
        self.versions = Versions(state, self.file)
        self.editor = Editor(state)
        self.library = LibraryPanel(state)
        self.inspector = Inspector(self.editor)
        self.problems = ProblemsPanel(self.editor)
        self.views = views = PlanViews(self.editor, self.versions)
        self.canvas = views.canvas
        self.notice = Notice()
        view_notice = ViewNotice(
            state, views, self.problems.go_to_next_problem, self.conversion_requested.emit
        )
        self.change_notice = ChangeNotice(document, self.file, self.versions)
        disk_notice = DiskNotice(self.file, self.versions)
        self.panes = Panes(
            [
                self.notice,
                disk_notice,
                self.change_notice,
                VersionNotice(document),
                view_notice,
                views.find_bar,
            ],
            views,
            {"library": self.library, "inspector": self.inspector, "problems": self.problems},
        )
        self._layout = widgets.column(self)
        self._layout.addWidget(self.panes, 1)
        self._connect()
        views.show_first_perspective()
        document.check()

    @property
    def edited(self) -> Document | OpenScenario:
        """What Undo and Redo act on: the plan, or in Sandbox mode the scenario."""
        return self.scenario if self.scenario and self.mode == "sandbox" else self.document

    def add_bar(self, bar: QWidget) -> None:
        """Add a bar across the top, which shows in every mode."""
        self._layout.insertWidget(0, bar)

    def set_mode(self, mode: Mode) -> None:
        if mode == self.mode:
            return
        self.commit()
        self.mode = mode
        self.panes.arrange(mode, self.store.settings.hidden_panels)
        self.view_state.set_debugging(mode in WATCHING)
        self.views.take_focus()
        self.changed.emit()

    def set_theme(self, theme: Theme) -> None:
        for part in self.canvas, self.views.source, self.library, self.problems:
            part.set_theme(theme)
        self.theme_changed.emit()

    def commit(self) -> bool:
        """Write whatever is half typed into the document. Returns False if some of it is invalid."""
        return all([self.views.inline_editor.finish(), self.inspector.commit()])

    def save_folds(self) -> None:
        if self.file.path:
            self.store.save_folds(self.file.path, self.view_state.folds.state())

    def release(self) -> None:
        """Stop all background work and delete the autosave file, as the page is closing."""
        self.released.emit()
        self.views.inline_editor.end()
        self.view_state.libraries.stop()
        self.file.stop_watching()
        self.autosave.discard()

    def _connect(self) -> None:
        state, views, library = self.view_state, self.views, self.library
        for signal in (
            self.file.changed,
            state.selection_changed,
            state.libraries.changed,
            self.canvas.moved,
            views.switched,
        ):
            signal.connect(self.changed)
        self.file.notified.connect(self.notified)
        self.editor.refused.connect(self.notified)
        self.editor.remarked.connect(self.notice.notify)
        self.autosave.failed.connect(self.notice.notify)
        state.folds_changed.connect(self.save_folds)
        views.about_to_switch.connect(self.commit)
        views.mouse.uses_requested.connect(self.problems.show_uses)
        views.mouse.file_requested.connect(self.file_requested)
        self.inspector.file_requested.connect(self.file_requested)
        self.problems.room_wanted.connect(self.panes.make_room_below)
        self.inspector.done.connect(views.take_focus)
        library.dragged.connect(views.mouse.drag_from_library)
        library.dropped.connect(views.mouse.end_drag)
        library.chosen.connect(views.insert_name)
        library.uses_requested.connect(self.problems.show_uses)
        library.dismissed.connect(views.take_focus)
        self.problems.problem_chosen.connect(views.go_to_problem)
        self.problems.use_chosen.connect(views.go_to)
