"""The middle of a page: the diagram and the source, with one selection between them."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from abode.canvas.accessibility import AccessibleDiagram
from abode.canvas.inline_editor import InlineEditor
from abode.canvas.key_navigation import KeyNavigation
from abode.canvas.mouse import MouseHandler
from abode.canvas.view import DiagramCanvas
from abode.diagram.index import owner_of
from abode.diagram.perspectives import Drawing
from abode.diagram.problems import offset_of
from abode.document.versions import Versions
from abode.editing.drops import LibraryName
from abode.editing.editor import Editor
from abode.editing.fields import Field
from abode.panels.bars import FindBar
from abode.panels.source import SourceView
from abode.style import widgets
from posh.diagnostics import Diagnostic
from posh.plan.edits import Address, address_at

Perspective = Drawing | Literal["source"]


class PlanViews(QSplitter):
    """Shows a plan as a diagram, as source or as both, and takes the user to places in it."""

    about_to_switch = Signal()
    switched = Signal()
    problem_elsewhere = Signal(object)  # the user wants to see a problem that is in a used file

    def __init__(self, editor: Editor, versions: Versions) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.perspective: Perspective = "logic"
        self.source_beside = False
        self._editor = editor
        self._state = state = editor.view_state
        self._following_source = False
        self.canvas = DiagramCanvas(state, versions)
        self._accessible = AccessibleDiagram(self.canvas)
        self.mouse = MouseHandler(self.canvas, editor)
        self.inline_editor = InlineEditor(self.canvas, editor)
        self.source = SourceView(state.document)
        self.find_bar = FindBar()
        self._keys = KeyNavigation(self.canvas)
        widgets.fill_splitter(self, (self.canvas, 600, True), (self.source, 400, True))
        editor.input_requested.connect(self._begin_input)
        state.selection_changed.connect(self._mark_source)
        self.source.cursor_moved.connect(self._follow_source)
        self.find_bar.searched.connect(self._search)
        self.find_bar.closed.connect(self.take_focus)

    @property
    def shows_diagram(self) -> bool:
        return self.perspective != "source"

    def set_perspective(self, perspective: Perspective, *, beside: bool | None = None) -> None:
        """Switch perspective. `beside` says whether the source shows beside a diagram, if that changes."""
        self.about_to_switch.emit()
        self.perspective = perspective
        self.source_beside = self.source_beside if beside is None else beside
        self.canvas.setVisible(self.shows_diagram)
        self.source.setVisible(not self.shows_diagram or self.source_beside)
        if perspective != "source":
            self.canvas.set_drawing(perspective)
        self.take_focus()
        self.switched.emit()

    def show_first_perspective(self) -> None:
        """Show the Logic perspective, or the source if it has errors."""
        self.set_perspective("source" if self._state.document.broken else "logic")

    def take_focus(self) -> None:
        (self.canvas if self.shows_diagram else self.source).setFocus()

    def insert_name(self, name: LibraryName) -> None:
        """Use a name from the library in the selected item, or type it into the source."""
        self.take_focus()
        if self.shows_diagram:
            self._editor.insert_name(name.text, is_sense=name.is_sense)
        else:
            self.source.insertPlainText(name.text)

    def go_to(self, address: Address) -> None:
        self._state.reveal(address)
        self.take_focus()

    def go_to_problem(self, problem: Diagnostic) -> None:
        """Select the item that a problem is about, or show its place in the source if it has none."""
        if problem.used:
            self.problem_elsewhere.emit(problem)
            return
        plan = self._state.document.current_plan()
        address = address_at(plan, offset_of(plan, problem.line, problem.column)) if plan else None
        if address:
            self.go_to(address)
        elif not self.source.isVisible():
            self.set_perspective(self.perspective, beside=True)
        if address is None or not self.shows_diagram:
            self.source.go_to(problem.line, problem.column)

    def _begin_input(self, fields: Sequence[Field], undo_group: object) -> None:
        if not self.shows_diagram:
            self.set_perspective(self.canvas.drawing, beside=True)
        self.inline_editor.begin(fields, undo_group)

    def _mark_source(self) -> None:
        item = self._state.item
        move_cursor = not self.source.hasFocus() and not self._following_source
        self.source.mark(item.node.span if item and not self._state.file else None, move_cursor=move_cursor)

    def _follow_source(self, offset: int) -> None:
        document = self._state.document
        address = address_at(document.plan, offset) if document.plan and document.is_current else None
        if address and owner_of(address) != self._state.address:
            self._following_source = True
            self._state.reveal(owner_of(address))
            self._following_source = False

    def _search(self, text: str, step: int) -> None:
        self.canvas.search_text = text
        self.canvas.refresh()
        if self.shows_diagram and text:
            found, here = self._state.search(text), self._state.address
            total = len(found)
            number = (found.index(here) + step) % total + 1 if here in found else min(total, 1)
            if found:
                self._state.reveal(found[number - 1])
        else:
            number, total = self.source.search(text, step)
        self.find_bar.count.setText(f"{number} of {total}" if total else "No match" if text else "")
