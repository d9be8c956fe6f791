"""The set of open plans: opening, switching between and closing their pages."""

import os
from collections.abc import Sequence
from functools import partial
from html import escape
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from abode import dialogs
from abode.document.autosave import RECOVERED, recover_work
from abode.document.file import FileContents
from abode.page import file_actions
from abode.page.page import Page
from abode.page.used_tabs import UsedTabs
from abode.panels.bars import Notice
from abode.panels.welcome import WelcomeView
from abode.settings import SettingsStore
from abode.style import widgets
from abode.style.stylesheet import theme_for
from posh import PlanError
from posh.plan import edits
from posh_arena.recording.format import is_recording
from posh_arena.registry import DEFAULT_WORLD, world_names

_MAX_NOTES = 3


class Workspace(QWidget):
    """Holds a page for each open plan, and shows the current one or the welcome view.

    `world` and `libraries` are those that the user named at the start, and serve every plan. The window
    places `tabs` in its own tool bar.
    """

    changed = Signal()  # which page is current, or anything about it that the window shows
    notified = Signal(str)  # a message for the status bar
    page_added = Signal(object)
    recording_chosen = Signal(object)  # the path of a file to open that is a recording, and not a plan

    def __init__(self, store: SettingsStore, world: str | None = None, libraries: Sequence[str] = ()) -> None:
        super().__init__()
        self.store, self.world, self.libraries = store, world, libraries
        self.pages: list[Page] = []
        self._used_tabs = UsedTabs(self.pages, self.add, self.open, self.show_page)
        self.tabs = widgets.set_properties(
            QTabBar(), drawBase=False, expanding=False, movable=True, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.notice = Notice()
        self.welcome = WelcomeView()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        widgets.column(self, self.notice).addWidget(self._stack, 1)
        self.tabs.currentChanged.connect(self.show_current)
        self.tabs.tabMoved.connect(self._on_tab_moved)
        self.welcome.new.clicked.connect(self.new_plan)
        self.welcome.open.clicked.connect(self.ask_to_open)
        self.welcome.opening_typed.connect(self.open_opening)
        self.tabs.tabBarClicked.connect(self._on_tab_clicked)
        self.welcome.examples.chosen.connect(self.open_copy)
        self.welcome.recent.chosen.connect(self.open)

    @property
    def page(self) -> Page | None:
        """The current page, or None if the welcome view is showing."""
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, Page) else None

    @property
    def folder(self) -> Path:
        """The folder in which a file dialog should start."""
        return self.page.file.folder if self.page else Path.cwd()

    def restore_autosaves(self) -> None:
        """Open a page for each unsaved plan that a crash left behind."""
        for work in recover_work(self.store):
            page = self.add(work.original())
            page.autosave.restore(work)
            page.views.show_first_perspective()
            if page.file.modified:
                page.notice.notify(RECOVERED)

    def autosave_now(self) -> None:
        """Keep all unsaved work for the next start, with whatever is half typed."""
        for page in self.pages:
            page.autosave.write()

    def new_plan(self) -> Page:
        taken = {page.file.title for page in self.pages}
        titles = chain(["untitled.lap"], (f"untitled-{number}.lap" for number in count(2)))
        return self.add(FileContents(self._empty_plan(), next(one for one in titles if one not in taken)))

    def ask_to_open(self) -> None:
        for path in dialogs.files_to_open(self, "Open a plan", self.folder, dialogs.PLANS):
            self.open(path)

    def open(self, path: Path, *, or_create: bool = False) -> Page | None:
        """Show the page of a plan's file. Returns None for a recording, or after reporting a failure."""
        path = path.absolute()
        if page := self._used_tabs.page_at(path):
            self.show_page(page)
            return page
        if is_recording(path):
            self.recording_chosen.emit(path)
            return None
        try:
            if or_create and not os.path.lexists(path) and path.parent.is_dir():
                self.notified.emit(f"{path.name} is a new plan. Saving creates the file.")
                return self.add(FileContents(self._empty_plan(), path.name, path))
            contents = FileContents.read(path)
        except (PlanError, OSError) as error:
            why = error.diagnostics[0].message if isinstance(error, PlanError) else error.strerror or error
            self.notice.notify(f"Could not open {path}: {why}.")
            return None
        self.store.add_recent(self.store.settings.recent_plans, path)
        return self.add(contents)

    def open_copy(self, path: Path) -> Page:
        """Open a shipped plan with no path, so that saving cannot overwrite the installed file."""
        return self.add(FileContents(FileContents.read(path).text, path.name))

    def open_opening(self, text: str, title: str = "opening.lap") -> Page | None:
        """Open the plan of a typed opening. Returns None after showing its fault on the welcome view."""
        from behaviours.rts.openings.reader import read_opening  # the window need not wait for these
        from behaviours.rts.openings.writer import plan_of
        from sim.rts.rules import standard_rules

        try:
            opening = read_opening(text, "the opening", standard_rules())
        except PlanError as error:
            self.welcome.show_fault(error.diagnostics[0])
            return None
        page = self.add(FileContents(plan_of(opening, standard_rules()), title))
        page.file.mark_unsaved()
        notes = " ".join(f"Line {one.line}: {one.message}." for one in opening.notes[:_MAX_NOTES])
        page.notice.notify(
            f"This plan plays your opening, and then goes on by itself. F5 plays it. {notes}".strip()
        )
        return page

    def add(self, contents: FileContents) -> Page:
        """Create a page, and make it the current one."""
        page = Page(contents, self.store)
        if self.world or self.libraries:
            in_file = self.world is not None and self.world not in world_names()
            page.view_state.libraries.insisted = None if in_file else self.world
            page.view_state.libraries.use(self.libraries, self.world if in_file else None)
        page.set_theme(theme_for(self.store.settings.appearance))
        for name, panel in page.panes.panels.items():
            if name in self.store.settings.hidden_panels:
                panel.hide()
        page.changed.connect(self._refresh)
        page.notified.connect(self.notified)
        page.library.tree.currentItemChanged.connect(self._refresh)
        page.library.source_requested.connect(partial(file_actions.show_source_of, page))
        page.problems.file_chosen.connect(partial(file_actions.show_code, page))
        page.inspector.stub_requested.connect(partial(file_actions.write_missing_primitive, page))
        self._used_tabs.attach(page)
        self.page_added.emit(page)
        self.pages.append(page)
        self._stack.addWidget(page)
        close = widgets.button("×", partial(self.close_page, page), flat=True, tip="Close")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setTabButton(self.tabs.addTab(""), QTabBar.ButtonPosition.RightSide, close)
        self.show_page(page)
        return page

    def show_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self.pages.index(page))
        if self.page is not page:  # the welcome view is in front of it
            self.show_current()

    def show_welcome(self) -> None:
        """Show the welcome view, until a tab is clicked or a plan is opened."""
        if self.page:
            self.page.commit()
        self._stack.setCurrentWidget(self.welcome)
        self.welcome.refresh(self.store.settings.recent_plans)
        self.welcome.opening.setFocus()
        self._refresh()

    def show_current(self) -> None:
        """Show the page of the current tab, or the welcome view if there is none."""
        if self.page:
            self.page.commit()
        index = self.tabs.currentIndex()
        page = self.pages[index] if 0 <= index < len(self.pages) else None
        self._stack.setCurrentWidget(page or self.welcome)
        if page:
            page.views.take_focus()
        else:
            self.welcome.refresh(self.store.settings.recent_plans)
            self.welcome.setFocus()
        self._refresh()

    def cycle_tabs(self, by: int) -> None:
        if self.pages:
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % len(self.pages))

    def close_page(self, page: Page) -> None:
        """Close a page, unless it has unsaved work and the user cancels."""
        if self.confirm_close(page):
            page.release()
            index = self.pages.index(page)
            self.pages.remove(page)
            self._stack.removeWidget(page)
            self.tabs.removeTab(index)
            page.deleteLater()
            self._used_tabs.refresh()
            self.show_current()

    def confirm_close(self, page: Page) -> bool:
        """Show a page and offer to save any unsaved work. Returns False if the user cancels."""
        self.show_page(page)
        return file_actions.confirm_close(page) and (not page.scenario or page.scenario.confirm_close())

    def toggle_panel(self, name: str, page: Page) -> None:
        """Hide a panel on every page if it shows on this one, or else show it, and store the choice."""
        hide, settings = not page.panes.panels[name].isHidden(), self.store.settings
        others = [one for one in settings.hidden_panels if one != name]
        settings.hidden_panels = [*others, name] if hide else others
        self.store.save_settings()
        for each in self.pages:
            each.panes.panels[name].setHidden(hide)

    def _empty_plan(self) -> str:
        world = self.world or DEFAULT_WORLD
        return edits.new_plan(world if world in world_names() else None).text

    def _on_tab_clicked(self, index: int) -> None:
        if index >= 0 and self.page is None:  # the welcome view is in front
            self.show_current()

    def _on_tab_moved(self, old: int, new: int) -> None:
        self.pages.insert(new, self.pages.pop(old))
        self.show_current()

    def _refresh(self) -> None:
        for index, page in enumerate(self.pages):
            title = widgets.escape_mnemonics(page.file.title) + (" •" if page.file.modified else "")
            if self.tabs.tabText(index) != title:
                self.tabs.setTabText(index, title)
            self.tabs.setTabToolTip(index, f"<p>{escape(str(page.file.path or 'Not saved yet'))}</p>")
        self.changed.emit()
