"""Ties tabs together: opens the files that a plan uses, and passes edits there back to the plans."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from abode.diagram.index import file_of, file_title, within_file
from abode.document.file import FileContents
from abode.page.page import Page
from posh.diagnostics import Diagnostic
from posh.plan.edits import Address
from posh.plan.used_files import SHIPPED_FOLDER, key_of


def file_at_selection(page: Page) -> tuple[str, Address | None]:
    """The key of the used file that the selection is in, calls into or names, and the item there."""
    state = page.view_state
    if state.row and state.row.kind == "use":
        return key_of(state.row.item.node), None
    called = state.row.target.definition if state.row and state.row.target else None
    address = state.address if state.file or called is None else called.address
    return file_of(address), address and within_file(address)


class UsedTabs:
    """Opens used files for the pages of a workspace, which lends it its ways to add, open and show a page."""

    def __init__(
        self,
        pages: list[Page],
        add: Callable[[FileContents], Page],
        open_file: Callable[[Path], Page | None],
        show: Callable[[Page], None],
    ) -> None:
        self._pages, self._add, self._open_file, self._show = pages, add, open_file, show
        self._copies: dict[tuple[Page, str], Page] = {}

    def attach(self, page: Page) -> None:
        """Connect a new page with the others."""
        page.find_page = self.page_at
        page.document.used.unsaved = self._unsaved_text
        page.document.used.refresh()
        page.document.plan_changed.connect(self.refresh)
        page.file.synced.connect(self.refresh)
        page.file_requested.connect(partial(self._open_selected, page))
        page.views.problem_elsewhere.connect(partial(self._open_problem, page))

    def page_at(self, path: Path) -> Page | None:
        """The page that has a file open, if one has."""
        return next((page for page in self._pages if page.file.is_at(path)), None)

    def refresh(self) -> None:
        """Bring every plan up to date with the files that it uses."""
        for page in self._pages:
            page.document.used.refresh()

    def _unsaved_text(self, path: Path) -> str | None:
        page = self.page_at(path)
        return page.document.plan.text if page and page.file.modified and page.document.plan else None

    def _open_selected(self, page: Page) -> None:
        key, address = file_at_selection(page)
        if key and (tab := self._open(page, key)) and address:
            tab.views.go_to(address)

    def _open_problem(self, page: Page, problem: Diagnostic) -> None:
        if tab := self._open(page, problem.used):
            tab.views.go_to_problem(replace(problem, used=""))

    def _open(self, page: Page, key: str) -> Page | None:
        known, path = list(self._pages), page.document.used.path_of(key)
        if (tab := self._copies.get((page, key))) and tab in known:
            self._show(tab)
        elif key in page.document.used.stand_ins:
            tab = self._copies[page, key] = self._open_stand_in(page, key)
        elif path.is_relative_to(SHIPPED_FOLDER) and path.is_file():
            tab = self._copies[page, key] = self._add(FileContents(FileContents.read(path).text, path.name))
            tab.notice.notify("This is a copy of a shipped file. To change it, save it and use your own.")
        else:
            tab = self._open_file(path)
        if tab and tab not in known:
            tab.view_state.libraries.copy_from(page.view_state.libraries)
            tab.document.check()
        return tab

    def _open_stand_in(self, page: Page, key: str) -> Page:
        """Open a recording's text of a used file. It is on no disk, so its edits go straight to the plan."""
        used, folder = page.document.used, posixpath.dirname(key) or "."
        theirs = {
            one if ":" in one else posixpath.relpath(one, folder): text
            for one, text in used.stand_ins.items()
        }
        tab = self._add(FileContents(used.stand_ins[key], file_title(key), used=theirs))

        def pass_back() -> None:
            if tab.document.plan and page in self._pages:
                used.stand_ins[key] = tab.document.plan.text
                used.refresh()

        tab.document.plan_changed.connect(pass_back)
        return tab
