"""The inspector panel, which edits the selected item's fields."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QScrollArea, QWidget

from abode.diagram.index import file_title, owner_of, target_of
from abode.editing import fields
from abode.editing.editor import Editor, describe_problem
from abode.editing.field_box import FieldBox
from abode.language.vocabulary import describe
from abode.style import widgets
from posh.library.primitive import Kind
from posh.plan import edits
from posh.plan.edits import COLLECTION, Item
from posh.plan.model import Collection, Expression

_KINDS = {
    "RDC": "Real time (RDC)",
    "SRDC": "Real time, strict (SRDC)",
    "DC": "Counts ticks (DC)",
    "SDC": "Counts ticks, strict (SDC)",
}


class _ComboBox(QComboBox):
    """A combo box that ignores the mouse wheel."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not edit the plan


class Inspector(QScrollArea):
    """Shows the selected item's fields and problems, or with nothing selected the plan's own."""

    done = Signal()  # the focus should go back to the diagram
    stub_requested = Signal(str, str)  # a name and its kind
    file_requested = Signal()  # the used file of the selection should open

    def __init__(self, editor: Editor) -> None:
        super().__init__(widgetResizable=True)
        self._editor = editor
        self._state = state = editor.view_state
        self.heading = widgets.label(name="heading")
        self.about = widgets.label(name="hint", wraps=True)
        self.problems = widgets.label(name="error", wraps=True)
        self.kind = _ComboBox()
        widgets.set_properties(self.kind, accessibleName="Clock", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.stub_button = widgets.button("", self.request_stub)
        self.open_button = widgets.button("", self.file_requested.emit, tip="F12")
        self.once = QCheckBox("Once: stop when it has finished")
        self._clock = QWidget()
        widgets.column(self._clock, widgets.label("Clock", "hint"), self.kind, spacing=3)
        for kind, words in _KINDS.items():
            self.kind.addItem(words, kind)
        self.boxes = {field: FieldBox(editor, field) for field in (*fields.OF_ITEMS, *fields.DOCUMENTATION)}
        body = widgets.panel(QWidget())
        boxes, first_of_plan = list(self.boxes.values()), -len(fields.DOCUMENTATION)
        parts = [self.heading, self.open_button, *boxes[:first_of_plan], self._clock, *boxes[first_of_plan:]]
        parts.insert(parts.index(self.boxes[fields.PERIOD]) + 1, self.once)
        details = self.about, self.problems, self.stub_button
        widgets.column(body, *parts, *details, None, margins=(12, 14), spacing=10)
        self.setWidget(body)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for box in boxes:
            box.input.left.connect(box.commit)
            box.input.entered.connect(partial(self._on_entered, box))
            box.input.escaped.connect(partial(self._on_escaped, box))
        self.kind.activated.connect(self._set_kind)
        self.once.clicked.connect(self._toggle_once)
        state.selection_changed.connect(self._show)
        state.marks_changed.connect(self._show_details)
        self._show()

    def commit(self) -> bool:
        """Write every field's typing into the plan. Returns False if any of it is not valid."""
        return all([box.commit() for box in self.boxes.values()])  # noqa: C419 (every box must commit)

    def take_focus(self) -> None:
        self.show()
        if first := next((box for box in self.boxes.values() if not box.isHidden()), None):
            first.input.setFocus()

    def missing_primitive(self) -> tuple[str, Kind] | None:
        """The name and kind of the first primitive in the selection that no library has."""
        state, item = self._state, self._state.item
        known = state.libraries.by_name.keys() | state.index.definitions.keys()
        for number, call in enumerate(state.index.calls_of(item) if item else ()):
            acts = number == 0 and item and target_of(item) and not isinstance(item.node, Expression)
            if call.text not in known:
                return call.text, "action" if acts else "sense"
        return None

    def _show(self) -> None:
        state = self._state
        address = owner_of(state.address or COLLECTION)
        item = state.locate(address)
        wanted = fields.FIELDS[address.kind] if item else ()
        wanted += fields.DOCUMENTATION if item and address == COLLECTION else ()
        for field, box in self.boxes.items():
            if field in wanted and not (box.is_pending and box.address == address):
                box.load(address)
            elif field not in wanted and box.is_pending and box.address:
                box.load(box.address)
            box.setVisible(field in wanted)
            box.setEnabled(not (state.document.broken or state.file))
        self.once.setVisible(bool(item) and address.kind == "drive")
        self.once.setEnabled(not state.document.broken)
        self.once.setChecked(bool(state.row and state.row.once))
        file = state.file or (state.row.name if state.row and state.row.kind == "use" else "")
        self.open_button.setText(widgets.escape_mnemonics(f"Open {file_title(file)} to edit"))
        self.open_button.setVisible(bool(file))
        self._clock.setVisible(bool(item) and address == COLLECTION)
        self._clock.setEnabled(not state.document.broken)
        if item and isinstance(item.node, Collection):
            self.kind.setCurrentIndex(self.kind.findData(item.node.kind.text))
        self.heading.setText(self._title(item).upper())
        self._show_details()

    def _title(self, item: Item | None) -> str:
        row = self._state.row
        if item is None or item.kind == "collection" or row is None:
            return "Plan" if item else ""
        rank = f"priority {row.rank}{', shared' if row.tied else ''}" if row.rank else ""
        return " · ".join(filter(None, [item.kind, rank, row.usage, "muted" if item.muted else ""]))

    def _show_details(self) -> None:
        state, item = self._state, self._state.item
        name = target_of(item) if item and not state.index.leads_to(item) else ""
        entry = state.libraries.by_name.get(name)
        about = [f"{entry.name}{entry.signature}: {describe(entry)}" if entry else ""]
        problems = state.marks.about(owner_of(state.address)) if state.address else []
        messages = [describe_problem(problem) for problem in problems[:5]]
        for label, lines in (self.about, about), (self.problems, messages):
            label.setText("\n\n".join(filter(None, lines)))
            label.setVisible(bool(label.text()))
        missing = self.missing_primitive() if problems else None
        self.stub_button.setVisible(missing is not None)
        self.stub_button.setText(f"Write the missing {missing[1]}…" if missing else "")

    def request_stub(self) -> None:
        if missing := self.missing_primitive():
            self.stub_requested.emit(*missing)

    def _on_entered(self, box: FieldBox, step: int) -> None:
        if box.commit():
            if step:
                self.focusNextPrevChild(step > 0)
            else:
                self.done.emit()

    def _on_escaped(self, box: FieldBox) -> None:
        if box.address:
            box.load(box.address)
        self.done.emit()

    def _toggle_once(self) -> None:
        self._state.select(self._state.row)  # the drive, and not a test of it
        self._editor.toggle_once()

    def _set_kind(self) -> None:
        change = partial(edits.set_kind, kind=self.kind.currentData())
        self._editor.attempt("change of clock", lambda plan: replace(change(plan), selected=None))
        self._show()
