"""The lists under the diagram: the plan's problems, its constants, and the uses of a name."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from abode.diagram.index import file_of, file_title, owner_of
from abode.diagram.paint import paint_shapes, problem_icon
from abode.editing.editor import Editor, describe_problem
from abode.panels.constants import ConstantsPanel
from abode.style import widgets
from abode.style.theme import LIGHT, Theme
from posh.diagnostics import Diagnostic, Severity
from posh.plan.edits import Address, find_uses

_PROBLEMS, _USES, _DIFFERENCES, _CONSTANTS = range(4)


class ProblemsPanel(QWidget):
    """A panel with tabs for the plan's diagnostics, the uses of a name, and the constants."""

    problem_chosen = Signal(object)
    use_chosen = Signal(object)
    file_chosen = Signal(object, int)
    room_wanted = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        state = editor.view_state
        self.constants = ConstantsPanel(editor)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        widgets.set_properties(self.tabs, objectName="panel_tabs", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.problems, self.uses = widgets.PickList("Problems"), widgets.PickList("Uses")
        self.differences = widgets.PickList("Differences")
        self._state = state
        self._search_text = ""
        self._icons: dict[Severity, QIcon] = {}
        pages = QStackedWidget()
        pages.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        for page in self.problems, self.uses, self.differences:
            page.setTextElideMode(Qt.TextElideMode.ElideNone)
            pages.addWidget(widgets.set_properties(page, wordWrap=True, iconSize=QSize(16, 16)))
            self.tabs.addTab(page.accessibleName())
        pages.addWidget(self.constants)
        self.tabs.addTab("Constants")
        self.tabs.setTabVisible(_USES, False)
        self.tabs.setTabVisible(_DIFFERENCES, False)
        self.tabs.currentChanged.connect(lambda tab: self.room_wanted.emit() if tab == _CONSTANTS else None)
        self.constants.uses_requested.connect(self.show_uses)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        widgets.column(widgets.panel(self), self.tabs, pages, margins=(8, 4), spacing=2)
        self.setMinimumHeight(64)
        state.marks_changed.connect(self._fill)
        state.libraries.changed.connect(self._fill)
        self.set_theme(LIGHT)

    def set_theme(self, theme: Theme) -> None:
        for severity in ("error", "warning"):
            picture = QPixmap(48, 48)
            picture.setDevicePixelRatio(3)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_shapes(painter, problem_icon((8, 8), severity, solid=True), theme)
            self._icons[severity] = QIcon(picture)
            self._icons[severity].addPixmap(picture, QIcon.Mode.Selected)
        self._fill()

    def show_uses(self, name: str) -> None:
        """Show the panel with a list of the uses of a name, and give that list the focus."""
        self._search_text = name
        self.show()
        self._fill_uses()
        self.tabs.setTabVisible(_USES, True)
        self.tabs.setCurrentIndex(_USES)
        self.uses.setCurrentRow(0)
        self.uses.setFocus()

    def show_differences(self, listed: Sequence[tuple[Diagnostic, str, widgets.Callback]]) -> None:
        """Show where a converted plan differs from its original: each with its place, and a way there."""
        for difference, where, go in listed:
            self.differences.add(f"{describe_problem(difference, in_source=True)}   {where}", go)
        self.show()
        self.tabs.setTabText(_DIFFERENCES, f"Differences from yaPOSH  {len(listed)}")
        self.tabs.setTabVisible(_DIFFERENCES, True)
        self.tabs.setCurrentIndex(_DIFFERENCES)
        self.room_wanted.emit()

    def show_constants(self) -> None:
        """Show the panel with the table of constants, and give that the focus."""
        self.show()
        self.tabs.setCurrentIndex(_CONSTANTS)
        self.room_wanted.emit()
        self.constants.table.setFocus()

    def go_to_next_problem(self) -> None:
        self.tabs.setCurrentIndex(_PROBLEMS)
        self.problems.setCurrentRow((self.problems.currentRow() + 1) % self.problems.count())
        self.problems.pick()

    def _fill(self) -> None:
        libraries, document, listed = self._state.libraries, self._state.document, self.problems
        listed.clear()
        if libraries.failure:
            names = ", ".join(Path(name).name for name in (libraries.world_file, *libraries.files) if name)
            message = f"Could not load {names}, so names are not checked: {libraries.failure}"
            listed.add(message).setIcon(self._icons["error"])
        for problem in sorted(document.problems, key=lambda one: one.severity):
            self._add(problem, _line(problem.used, problem.line), partial(self.problem_chosen.emit, problem))
        for problem in libraries.inventory.warnings:
            file, line = Path(problem.file), problem.line
            self._add(problem, f"{file.name}, line {line}", partial(self.file_chosen.emit, file, line))
        self.tabs.setTabText(_PROBLEMS, f"Problems  {listed.count()}" if listed.count() else "Problems")
        constants = len(self._state.index.constants)
        self.tabs.setTabText(_CONSTANTS, f"Constants  {constants}" if constants else "Constants")
        if not listed.count():
            checked = libraries.world_name or libraries.world_file or libraries.files
            listed.add("None found." if checked else "None found. Pick a world to check the names too.")
        self._fill_uses()

    def _add(self, problem: Diagnostic, where: str, go: widgets.Callback) -> None:
        message = describe_problem(problem, in_source=self._state.document.broken)
        self.problems.add(f"{message}   {where}", go).setIcon(self._icons[problem.severity])

    def _fill_uses(self) -> None:
        plan = self._state.document.plan
        if not (plan and self._search_text):
            return
        uses = [(one.address, one.muted, one.span) for one in find_uses(plan, self._search_text)]
        borrowed = (one for one in self._state.index.users_of(self._search_text) if file_of(one.address))
        uses += [(one.address, False, one.node.span) for one in borrowed]
        self.uses.clear()
        self.tabs.setTabText(_USES, widgets.escape_mnemonics(f"Uses of {self._search_text}  {len(uses)}"))
        for address, muted, span in uses:
            words = f"{_place(address)}{', muted' if muted else ''}   {_line(file_of(address), span.line)}"
            self.uses.add(words, partial(self.use_chosen.emit, address))
        if not uses:
            self.uses.add("Nothing in this plan uses it.")


def _line(key: str, line: int) -> str:
    return f"{file_title(key)}, line {line}" if key else f"line {line}"


def _place(address: Address) -> str:
    owner = owner_of(address)
    if owner.kind == "step" and owner.parent:
        return f"A step of the pattern {owner.parent.name}"
    within = f" in {owner.parent.name}" if owner.kind == "element" and owner.parent else ""
    part = f"{address.parent.kind} of the " if address.kind == "clause" and address.parent else ""
    return f"The {part}{owner.kind} {owner.name}{within}".rstrip()
