"""One tab: a document with its perspectives and panels."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from abode.canvas.inline_editor import InPlace
from abode.canvas.key_navigation import Walker
from abode.canvas.mouse import Pointer
from abode.canvas.view import Canvas
from abode.diagram.folds import Folds
from abode.diagram.index import owner_of
from abode.diagram.perspectives import Drawing
from abode.diagram.problems import offset_of
from abode.document.autosave import Keeper, Origin
from abode.document.document import Document
from abode.document.view_state import ViewState
from abode.editing.drops import Name
from abode.editing.editor import Editor
from abode.editing.fields import Field
from abode.panels.bars import FindBar, Notice
from abode.panels.inspector import Inspector
from abode.panels.library import LibraryPanel
from abode.panels.problems import Findings
from abode.panels.source import SourceView
from abode.settings import SettingsStore
from abode.style import widgets
from abode.style.theme import Theme
from posh.diagnostics import Diagnostic
from posh.plan.edits import Address, address_at, new_plan
from posh_arena.registry import DEFAULT_WORLD

Perspective = Drawing | Literal["source"]
Mode = Literal["design", "debug", "compare"]


def _split(orientation: Qt.Orientation, parts: Sequence[tuple[QWidget, int, bool]]) -> QSplitter:
    """Each part has a size to start with, and may take up slack."""
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for index, (widget, _, stretches) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(stretches))
    splitter.setSizes([size for _, size, _ in parts])
    return splitter


class Page(QWidget):
    changed = Signal()  # anything that the window's menus, tabs or title show
    said = Signal(str)
    themed = Signal()
    released = Signal()

    def __init__(self, origin: Origin, store: SettingsStore) -> None:
        super().__init__()
        self.perspective: Perspective = "logic"
        self.mode: Mode = "design"
        self.source_beside = False
        self.document = document = Document(origin.text, self)
        self.keeper = Keeper(document, origin, store)
        folds = store.folds_of(origin.path) if origin.path else None
        self.session = session = ViewState(document, Folds.restored(folds) if folds else Folds())
        self.editor = Editor(session)
        self.canvas = Canvas(session)
        self.pointer = Pointer(self.canvas, self.editor)
        self.in_place = InPlace(self.canvas, self.editor)
        self.source = SourceView(document)
        self.library = LibraryPanel(session)
        self.inspector = Inspector(self.editor)
        self.findings = Findings(session)
        self.find_bar = FindBar()
        self.notice, self.disk_notice, self.view_notice = Notice(), Notice(), Notice()
        self.panels: dict[str, QWidget] = {
            "library": self.library,
            "inspector": self.inspector,
            "problems": self.findings,
        }
        self._store = store
        self._guests: dict[QWidget, Mode] = {}
        self._following_source = False
        self._walker = Walker(self.canvas)
        self._arrange()
        self._connect()
        self.set_perspective("source" if document.broken else "logic")
        document.check()

    def _arrange(self) -> None:
        across, middle = Qt.Orientation.Horizontal, QWidget()
        self._views = _split(across, [(self.canvas, 600, True), (self.source, 400, True)])
        bars = self.notice, self.disk_notice, self.view_notice, self.find_bar
        self._middle = widgets.column(middle, *bars)
        self._middle.addWidget(self._views, 1)
        self._sides = _split(
            across, [(self.library, 264, False), (middle, 600, True), (self.inspector, 260, False)]
        )
        self._floors = _split(Qt.Orientation.Vertical, [(self._sides, 400, True), (self.findings, 96, False)])
        widgets.column(self, self._floors)

    def house(self, notice: QWidget, head: QWidget, sides: Mapping[Mode, QWidget], foot: QWidget) -> None:
        """Take in the debugger's widgets, which are made only once they are wanted."""
        self._guests = {widget: mode for mode, widget in sides.items()} | {foot: "debug"}
        for widget in self._guests:
            (self._floors if widget is foot else self._sides).addWidget(widget)
        self._middle.insertWidget(0, notice)
        self._middle.insertWidget(self._middle.count() - 1, head)
        self._guests[head] = "debug"
        for widget in self._guests:
            widget.hide()

    def set_mode(self, mode: Mode) -> None:
        """Outside design, the panels make way, though their keys still bring them back."""
        if mode == self.mode:
            return
        self.commit()
        self.mode = mode
        for name, panel in self.panels.items():
            panel.setVisible(mode == "design" and name not in self._store.settings.hidden_panels)
        for widget, its_mode in self._guests.items():
            widget.setVisible(mode == its_mode)
        width, height = self.window().width(), self.window().height() - 100
        side = {"design": 524, "debug": width * 36 // 100, "compare": width * 45 // 100}[mode]
        foot = height * 22 // 100 if mode == "debug" else 96
        self._sides.setSizes([264, width - side, 260, side, side])
        self._floors.setSizes([height - foot, 96, foot])
        self.session.set_lit(mode == "debug")
        self.focus_view()
        self.changed.emit()

    def _connect(self) -> None:
        session, library = self.session, self.library
        for signal in (
            self.keeper.changed,
            session.selection_changed,
            session.libraries.changed,
            self.canvas.moved,
        ):
            signal.connect(self.changed)
        self.keeper.changed.connect(self._show_disk_state)
        self.keeper.said.connect(self.said)
        self.keeper.warned.connect(self.notice.tell)
        self.editor.refused.connect(self.said)
        self.editor.asking.connect(self._ask)
        session.rows_changed.connect(self._show_view_state)
        session.selection_changed.connect(self._mark_source)
        session.folds_changed.connect(self.remember_folds)
        self.source.pointed_at.connect(self._follow_source)
        self.pointer.uses_wanted.connect(self.show_uses)
        self.inspector.done.connect(self.focus_view)
        library.dragged.connect(self._drag_from_library)
        library.dropped.connect(self._drop_from_library)
        library.chosen.connect(self._use)
        library.uses_wanted.connect(self.show_uses)
        library.dismissed.connect(self.focus_view)
        self.findings.problem_chosen.connect(self._go_to_problem)
        self.findings.use_chosen.connect(self._go_to)
        self.find_bar.sought.connect(self._seek)
        self.find_bar.closed.connect(self.focus_view)

    def set_theme(self, theme: Theme) -> None:
        self.canvas.theme = theme
        self.canvas.refresh()
        for part in self.source, self.library, self.findings:
            part.set_theme(theme)
        self.themed.emit()

    def set_perspective(self, perspective: Perspective, *, beside: bool | None = None) -> None:
        self.commit()
        self.perspective = perspective
        self.source_beside = self.source_beside if beside is None else beside
        self.canvas.setVisible(perspective != "source")
        self.source.setVisible(perspective == "source" or self.source_beside)
        if perspective != "source":
            self.canvas.set_drawing(perspective)
        self._show_view_state()
        self.focus_view()
        self.changed.emit()

    def focus_view(self) -> None:
        (self.source if self.perspective == "source" else self.canvas).setFocus()

    def commit(self) -> bool:
        """Put whatever is half typed into the document. False if some of it is refused."""
        return all([self.in_place.finish(), self.inspector.commit()])

    def remember_folds(self) -> None:
        if self.keeper.path:
            self._store.save_folds(self.keeper.path, self.session.folds.state())

    def show_uses(self, name: str) -> None:
        self.findings.show()
        self.findings.show_uses(name)

    def release(self) -> None:
        self.released.emit()
        self.in_place.end()
        self.session.libraries.stop()
        self.keeper.release()

    def is_at(self, path: Path) -> bool:
        return self.keeper.path is not None and self.keeper.path.resolve() == path.resolve()

    def _ask(self, wanted: Sequence[Field], run: object, text: str) -> None:
        if self.perspective == "source":
            self.set_perspective(self.canvas.drawing, beside=True)
        self.in_place.begin(wanted, run, text)

    def _use(self, name: Name) -> None:
        if self.perspective == "source":
            self.source.insertPlainText(name.text)
        self.focus_view()
        if self.perspective != "source":
            self.editor.use(name.text, is_sense=name.is_sense)

    def _drag_from_library(self, name: Name, point: QPoint) -> None:
        self.pointer.drag(name, self.canvas.viewport().mapFromGlobal(point))

    def _drop_from_library(self, cancelled: bool) -> None:
        self.pointer.let_go(cancelled=cancelled)

    def _mark_source(self) -> None:
        item = self.session.item
        self.source.mark(
            item.node.span if item else None, go=not self.source.hasFocus() and not self._following_source
        )

    def _follow_source(self, offset: int) -> None:
        plan = self.document.plan
        address = address_at(plan, offset) if plan and self.document.is_current else None
        if address and owner_of(address) != self.session.address:
            self._following_source = True
            self.session.reveal(owner_of(address))
            self._following_source = False

    def _go_to(self, address: Address) -> None:
        self.session.reveal(address)
        self.focus_view()

    def _go_to_problem(self, problem: Diagnostic) -> None:
        plan = self.document.settle()
        address = address_at(plan, offset_of(plan, problem.line, problem.column)) if plan else None
        if address:
            self._go_to(address)
        elif not self.source.isVisible():
            self.set_perspective(self.perspective, beside=True)
        if address is None or self.perspective == "source":
            self.source.go_to(problem.line, problem.column)

    def _seek(self, text: str, step: int) -> None:
        self.canvas.sought = text
        self.canvas.refresh()
        if self.perspective == "source" or not text:
            number, total = self.source.seek(text, step)
        else:
            found, here = self.session.matches(text), self.session.address
            total = len(found)
            number = (found.index(here) + step) % total + 1 if here in found else min(total, 1)
            if found:
                self.session.reveal(found[number - 1])
        self.find_bar.count.setText(f"{number} of {total}" if total else "No match" if text else "")

    def _show_view_state(self) -> None:
        focus, plan = self.session.focus, self.document.plan
        if not self.document.text.strip():
            self.view_notice.say("There is nothing here yet.", ("&Start a plan", self._start_plan))
        elif self.document.broken and plan and self.perspective != "source":
            words = "The source has errors. This is the last diagram that could be read."
            self.view_notice.say(words, ("Go to the e&rror", self.findings.go_to_next_problem))
        elif focus and self.perspective != "source":
            back = ("Show the whole plan (Esc)", lambda: self.session.set_focus(None))
            self.view_notice.say(f"Showing only the {focus.kind} {focus.name}.", back)
        else:
            self.view_notice.say("")

    def _start_plan(self) -> None:
        self.document.replace_text("new plan", new_plan(DEFAULT_WORLD).text)
        self.set_perspective("logic")

    def _show_disk_state(self) -> None:
        keeper = self.keeper
        if keeper.conflict:
            words = f"{keeper.title} has changed on disk, and you have unsaved edits here."
            self.disk_notice.say(
                words, ("Load &theirs", keeper.take_theirs), ("Keep &mine", keeper.keep_mine)
            )
        else:
            self.disk_notice.say(
                f"{keeper.title} can no longer be read from disk. Save to put it back." * keeper.missing
            )
