"""The inline editor, for typing a field on the diagram itself."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QFrame

from abode.canvas.view import DiagramCanvas
from abode.diagram.index import owner_of
from abode.editing.editor import Editor
from abode.editing.field_box import FieldBox
from abode.editing.fields import FIELDS, Field
from abode.style import widgets
from abode.style.theme import width_of
from posh.plan.edits import COLLECTION

_OWN_EVENTS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick, QEvent.Type.KeyPress)


class InlineEditor(QFrame):
    """A field box that floats over the selected card. Enter and Tab lead on to further fields."""

    def __init__(self, canvas: DiagramCanvas, editor: Editor) -> None:
        super().__init__(canvas.viewport())
        self.setObjectName("completions")
        self.box: FieldBox | None = None
        self._canvas = canvas
        self._editor = editor
        self._rest: Sequence[Field] = ()
        self._writing = False
        self._layout = widgets.column(self, margins=(5, 5))
        self.hide()
        editor.view_state.selection_changed.connect(self._on_selection_changed)
        canvas.moved.connect(self._place)

    def begin(self, wanted: Sequence[Field], undo_group: object = None) -> None:
        """Start editing the first of some fields of the selected item. Enter leads to the rest."""
        self.end()
        state = self._editor.view_state
        if not wanted or state.document.current_plan() is None:
            return
        field, self._rest = wanted[0], wanted[1:]
        address = state.address or COLLECTION
        self.box = box = FieldBox(self._editor, field)
        box.undo_group = undo_group
        # Until a new drive has its trigger, it would be reported as shadowing all those below it.
        state.document.hold_checks(undo_group is not None)
        box.load(address if field.part == "clause" else owner_of(address))
        if self._rest:
            box.caption.setText(f"{field.caption}  ·  Enter for “{self._rest[0].caption}”")
        elif field.multiline:
            box.caption.setText(f"{field.caption}  ·  Shift+Enter for a new line")
        self._layout.addWidget(box)
        self._canvas.show_selection()
        self.show()
        box.show()
        if field.start:
            box.input.setPlainText(field.start)
        awaits_arguments = field.start.endswith("()")
        box.input.place_cursor(len(box.input.text) - awaits_arguments)
        if not (field.start and field.completes) and field.part not in ("trigger", "note"):
            box.input.selectAll()
        box.input.entered.connect(self._on_entered)
        box.input.escaped.connect(self.end)
        box.input.left.connect(self.finish)
        box.input.textChanged.connect(self._place)
        self._place()
        box.input.setFocus()
        if awaits_arguments:
            box.input.suggest()

    def finish(self) -> bool:
        """Commit what was typed, and close. If it is not valid, stay open and return False."""
        if self._writing or self.box is None:
            return True
        self._writing = True
        try:
            accepted = self.box.commit()
        finally:
            self._writing = False
        if accepted:
            self.end()
        return accepted

    def end(self) -> None:
        """Close, discarding what was typed."""
        box, self.box = self.box, None
        if box:
            if box.input.hasFocus():
                self._canvas.setFocus(Qt.FocusReason.OtherFocusReason)
            box.hide()
            self._layout.removeWidget(box)
            box.deleteLater()
            self._editor.view_state.document.set_draft(box, None)
            self._editor.view_state.document.hold_checks(False)
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        elif event.type() in _OWN_EVENTS:
            return True  # keep them from the diagram behind
        return super().event(event)

    def _on_entered(self, step: int) -> None:
        box, rest = self.box, self._rest
        if box is None or box.address is None or not self.finish():
            return
        now, cycle = self._editor.view_state.address, FIELDS[box.address.kind]
        if now is None or owner_of(now).kind != owner_of(box.address).kind:
            return  # the edit made something else, and that is now selected
        if rest and step >= 0:
            self.begin(rest, box.undo_group)
        elif step and box.field in cycle and 0 <= (index := cycle.index(box.field) + step) < len(cycle):
            self.begin([cycle[index]], box.undo_group)

    def _on_selection_changed(self) -> None:
        address = self._editor.view_state.address or COLLECTION
        if self.box and not self._writing and self.box.address not in (address, owner_of(address)):
            self.end()

    def _place(self) -> None:
        if self.box is None:
            return
        field, area = self.box.field, self._canvas.viewport().rect().adjusted(4, 4, -4, -4)
        spot = self._canvas.rect_of(field.part) or QRect(area.center().x() - 150, 60, 0, 0)
        wanted = max(width_of(self.box.input.text, "code"), width_of(self.box.caption.text(), "small")) + 60
        least = 420 if field.part in ("trigger", "note") else 260
        width = min(max(int(wanted), spot.width(), least), 720, area.width())
        height = max(self.heightForWidth(width), self.sizeHint().height()) + 2
        # The text lies over what it replaces, with the caption above.
        x, y = spot.left() - 10, spot.top() - self.box.caption.sizeHint().height() - 13
        x, y = max(area.left(), min(x, area.right() - width)), max(area.top(), min(y, area.bottom() - height))
        self.setGeometry(x, y, width, height)
