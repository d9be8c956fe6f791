"""The commands that share things: a value as a constant, and a definition through a file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from abode import dialogs
from abode.diagram.index import DEFINITIONS, name_of
from abode.document.file import FileContents, SaveError, write_text
from abode.document.history import Companion
from abode.editing import fields
from abode.editing.editor import as_sentence
from abode.page.page import Page
from abode.style.widgets import add_action, escape_mnemonics
from posh import PlanError, parse_plan
from posh.plan import edits
from posh.plan.edits import Address, Edit, EditError, Item
from posh.plan.model import Condition, Plan, Step, Value
from posh.plan.traversal import operands_in, walk
from posh.plan.used_files import shipped_files


def literals_at_selection(page: Page) -> list[Value]:
    """The numbers in the selected row or test, or its other values if it has none."""
    state = page.view_state
    found = edits.literals_in(state.item) if state.item and not (state.file or state.item.muted) else ()
    return [one for one in found if type(one.value) in (int, float)] or list(found)


def make_constant(page: Page) -> None:
    """Ask which value of the selection, if it has several, and then for a name to give it."""
    plan, item = page.document.current_plan(), page.view_state.item
    if plan is None or item is None:
        return
    choices: list[tuple[str, partial[None]]] = []
    for literal in literals_at_selection(page):
        words = f"{edits.show_operand(literal)} in {_context(page, item, literal)}"
        choices.append((words, partial(_ask_for_name, page, plan, literal, equal_too=False)))
        if others := len(edits.equal_literals(plan, literal)):
            more = "1 place" if others == 1 else f"{others} places"
            choices.append(
                (
                    f"{words}, and in {more} like it",
                    partial(_ask_for_name, page, plan, literal, equal_too=True),
                )
            )
    if len(choices) == 1:
        choices[0][1]()
        return
    menu = QMenu(page)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for words, choose in choices:
        add_action(menu, escape_mnemonics(words), choose)
    menu.setActiveAction(menu.actions()[0])
    rect = page.canvas.rect_of("trigger") or page.canvas.rect()
    menu.popup(page.canvas.viewport().mapToGlobal(rect.bottomLeft()))


def _context(page: Page, item: Item, literal: Value) -> str:
    index = page.view_state.index
    tests = (one for one in walk(test for test, _ in index.tests_of(item)) if isinstance(one, Condition))
    steps: list[Step] = [*tests, *index.calls_of(item)]
    holding = (one for one in steps if literal in operands_in([one]))
    return next(map(index.clause_text, holding), name_of(item))


def _ask_for_name(page: Page, plan: Plan, literal: Value, *, equal_too: bool) -> None:
    def write(now: Plan, address: Address, name: str) -> Edit:
        if now.text != plan.text:
            raise EditError("the plan has changed meanwhile; choose the value again")
        return replace(edits.make_constant(plan, literal, name, equal_too=equal_too), selected=address)

    asked = fields.prompt(f"Name of the constant for {edits.show_operand(literal)}", "", write)
    page.editor.ask(asked.starting(f"${edits.suggest_constant_name(plan, literal).removeprefix('$')}"))


def use_file(page: Page) -> None:
    """Ask for a plan's file, and use its definitions and constants."""
    for path in dialogs.files_to_open(page, "Use a file", page.file.folder, dialogs.PLANS):
        shipped = {file: name for name, file in shipped_files().items()}
        use(page, shipped.get(path, path))


def use(page: Page, file: str | Path) -> None:
    """Use a shipped file by its name, or any file by its path."""
    try:
        page.editor.perform("use of a file", lambda plan: edits.add_use(plan, file))
    except EditError as error:
        page.notice.notify(f"Could not use {file}. {as_sentence(error)}")


def definition_at_selection(page: Page) -> Item | None:
    """The plan's own definition that is selected, or that the selected row calls."""
    row = page.view_state.row
    if row is None or (row.target.file if row.target else row.file) or row.silenced:
        return None
    return row.target.definition if row.target else row.item if row.kind in DEFINITIONS else None


def move_to_shared_file(page: Page) -> None:
    """Ask for a file, new or old, and move the selected definition there with all that it needs."""
    plan, item = page.document.current_plan(), definition_at_selection(page)
    if plan is None or item is None:
        return
    title, suggestion = f"Move {name_of(item)} to a shared file", page.file.folder / "shared.lap"
    if not (path := dialogs.file_to_write(page, title, suggestion, dialogs.PLANS, appends=True)):
        return
    try:
        if page.file.is_at(path):
            raise EditError("that is this plan's own file")
        shared = _SharedFile(page, path)
        before = None if shared.before is None else parse_plan(shared.before, str(path))
        move = edits.move_to_shared_file(plan, item.address, path, before)
        shared.change_to(move.shared.text)
    except (EditError, PlanError, SaveError, OSError) as error:
        why = f"it has errors: {error.diagnostics[0].message}" if isinstance(error, PlanError) else error
        page.notice.notify(f"Could not move {name_of(item)} to {path.name}. {as_sentence(why)}")
        return
    page.editor.attempt("move to a shared file", lambda _: move.edit, Companion(shared.undo, shared.redo))
    unsaved = " Its tab has other edits, so it is not saved yet." if shared.is_unsaved else ""
    page.notified.emit(f"Moved {', '.join(move.moved)} to {path.name}.{unsaved}")


class _SharedFile:
    """The file that a page moves a definition to, in its tab if it has one. `before` is None if it is new."""

    def __init__(self, page: Page, path: Path) -> None:
        self._page, self._path = page, path
        self.before = self._after = self._read()
        self._saved = page.file.saved_text

    @property
    def is_unsaved(self) -> bool:
        tab = self._page.find_page(self._path)
        return bool(tab and tab.file.modified)

    def change_to(self, text: str) -> None:
        """Give the file its new text. Raises SaveError."""
        self._write(text)
        self._after = text

    def undo(self) -> None:
        """Take the change back, unless the saved plan relies on it."""
        if self._page.file.saved_text == self._saved:
            self._swap(self._after, self.before)
        else:
            self._page.notified.emit(f"{self._path.name} keeps its copy, since the saved plan uses it.")

    def redo(self) -> None:
        self._swap(self.before, self._after)

    def _swap(self, old: str | None, new: str | None) -> None:
        try:
            if (now := self._read()) == old:
                self._write(new)
            elif now != new:
                self._page.notified.emit(f"{self._path.name} has been edited since, so it is left as it is.")
        except (PlanError, SaveError, OSError) as error:
            self._page.notice.notify(as_sentence(error))

    def _read(self) -> str | None:
        if tab := self._page.find_page(self._path):
            return tab.document.text
        return FileContents.read(self._path).text if self._path.exists() else None

    def _write(self, text: str | None) -> None:
        tab = self._page.find_page(self._path)
        if tab and text is not None:
            if not tab.file.modified:
                write_text(self._path, text, tab.file.encoding)
            tab.document.replace_text("move from another plan", text)
            tab.file.check_disk()
        elif text is not None:
            write_text(
                self._path, text, FileContents.read(self._path).encoding if self._path.exists() else "utf-8"
            )
        elif not tab:
            self._path.resolve().unlink()
