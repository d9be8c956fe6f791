"""The widgets for typing one field, with wrapping, name completion and an error message."""

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from abode.diagram.layouts.parts import VARIABLE
from abode.document.text_offsets import index_at, selection_in, utf16_length
from abode.editing.editor import Editor, as_sentence
from abode.editing.fields import Field
from abode.editing.suggestion_popup import SuggestionPopup
from abode.language.completion import complete
from abode.style import widgets
from abode.style.keys import COMPLETE, sequences
from abode.style.widgets import ENTER
from posh.plan.edits import Address, EditError, variables_at
from posh.plan.model import Plan

_MAX_LINES = 12


class FieldText(QPlainTextEdit):
    """The text area of a field, which grows with its text and completes names."""

    entered = Signal(int)  # by Enter (0), Tab (1) or Shift+Tab (-1)
    escaped = Signal()
    left = Signal()

    def __init__(self, editor: Editor, field: Field) -> None:
        super().__init__()
        self.suggestions: SuggestionPopup | None = None
        self._editor = editor
        self._field = field
        self.address: Address | None = None  # of the item that it is for
        self.setProperty("field", True)
        if field.completes:
            widgets.as_code(self)
        self.setAccessibleName(field.caption)
        self.setPlaceholderText(field.placeholder)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    @property
    def text(self) -> str:
        return self.document().toRawText().replace("\u2029", "\n")

    def place_cursor(self, index: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(utf16_length(self.text[:index]))
        self.setTextCursor(cursor)

    def hide_suggestions(self) -> None:
        if self.suggestions:
            self.suggestions.hide()
            self.suggestions.deleteLater()
        self.suggestions = None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys, history = QKeySequence.StandardKey, self.document()
            no_undo = event.matches(keys.Undo) and not history.isUndoAvailable()
            no_redo = event.matches(keys.Redo) and not history.isRedoAvailable()
            if no_undo or no_redo or event.text() in widgets.WINDOW_KEYS:
                event.ignore()  # leave these keys to the window's shortcuts
                return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._handle(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before, cursor = self.text, self.textCursor()
        closed = before.count("(") <= before.count(")") and not cursor.hasSelection()
        if event.text() == ")" == self.document().characterAt(cursor.position()) and closed:
            self.moveCursor(QTextCursor.MoveOperation.Right)  # completion has put that bracket in
            self.hide_suggestions()
            return
        super().keyPressEvent(event)
        if self.text != before:
            self.suggest()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
            self.hide_suggestions()

    def _handle(self, event: QKeyEvent) -> bool:
        key, modifiers = event.key(), event.modifiers()
        offered = self.suggestions.list if self.suggestions and self.suggestions.list.isVisible() else None
        if QKeySequence(event.keyCombination()) in sequences(COMPLETE):
            self.suggest(asked=True)
        elif offered is not None and key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            row = offered.currentRow() + 1 if key == Qt.Key.Key_Down else max(offered.currentRow(), 0) - 1
            offered.setCurrentRow(row % offered.count())
        elif offered is not None and key in (*ENTER, Qt.Key.Key_Tab) and offered.currentRow() >= 0:
            self._accept()
            if key in ENTER and self._field.completes == "targets" and "(" not in self.text:  # it is complete
                self.entered.emit(0)
        elif offered is not None and key == Qt.Key.Key_Escape:
            self.hide_suggestions()
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif key in ENTER and self._field.multiline and modifiers & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif key in (*ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.hide_suggestions()
            self.entered.emit(0 if key in ENTER else 1 if key == Qt.Key.Key_Tab else -1)
        else:
            return False
        return True

    def suggest(self, *, asked: bool = False) -> None:
        """Show what fits at the cursor, and if the user `asked`, even before a letter is typed."""
        completes, state = self._field.completes, self._editor.view_state
        cursor = index_at(self.text, self.textCursor().position())
        completion = (
            complete(state.vocabulary, completes, self.address, self.text, cursor, asked=asked)
            if completes
            else None
        )
        if completion is None:
            self.hide_suggestions()
            return
        if self.suggestions is None:
            self.suggestions = SuggestionPopup(self.window())
            self.suggestions.list.itemClicked.connect(self._accept)
        self.suggestions.show_completion(completion, self)

    def _accept(self) -> None:
        if self.suggestions:
            start, end, offered, *_ = self.suggestions.completion
            chosen = offered[self.suggestions.list.currentRow()].text
            cursor = selection_in(self.document(), *(utf16_length(self.text[:at]) for at in (start, end)))
            cursor.insertText(chosen)
            self.setTextCursor(cursor)
            self.hide_suggestions()
            name = chosen.removesuffix("()")
            if name != chosen and self._editor.view_state.vocabulary.signature_of(name).parameters:
                self.moveCursor(QTextCursor.MoveOperation.Left)
                self.suggest()
            elif chosen.endswith("="):
                self.suggest()

    def _fit(self) -> None:
        lines = max(round(self.document().size().height()), 3 if self._field.multiline else 1)
        bar, tall = Qt.ScrollBarPolicy, lines > _MAX_LINES
        self.setVerticalScrollBarPolicy(bar.ScrollBarAsNeeded if tall else bar.ScrollBarAlwaysOff)
        self.setFixedHeight(min(lines, _MAX_LINES) * (self.fontMetrics().lineSpacing() + 1) + 15)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(source.text() if self._field.multiline else " ".join(source.text().splitlines()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hide_suggestions()
        super().hideEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.hide_suggestions()
            self.left.emit()


class FieldBox(QWidget):
    """A field's caption, text area and error. It writes to the item that it loaded, not the selection.

    If its text has a `$name` that the plan lacks, it asks for a value and adds that constant too.
    """

    def __init__(self, editor: Editor, field: Field) -> None:
        super().__init__()
        self.field = field
        self.address: Address | None = None
        self.undo_group: object = None
        self.caption = widgets.label(field.caption, "hint")
        self.input = FieldText(editor, field)
        self.error_label = widgets.label(name="error", wraps=True)
        self._editor = editor
        self._loaded = ""
        self.new_value = widgets.as_code(QLineEdit())
        self._asked_for = ""  # the constant that `new_value` is for
        self._constants: dict[str, str] = {}
        widgets.column(self, self.caption, self.input, self.error_label, self.new_value, spacing=3)
        self.error_label.hide()
        self.new_value.hide()
        self.new_value.returnPressed.connect(self._on_value_entered)
        self.input.textChanged.connect(self._clear_error)
        self.input.textChanged.connect(self._update_draft)

    @property
    def is_pending(self) -> bool:
        """Whether it holds typing that is not in the plan yet."""
        return self.input.text != self._loaded

    def load(self, address: Address) -> None:
        """Show the field of the item at `address`, discarding any typing."""
        item = self._editor.view_state.locate(address)
        text = self.field.read(self._editor.view_state.index, item) if item else ""
        if (address, text) != (self.address, self.input.text):
            self._loaded = text
            self.input.setPlainText(text)
            self.input.moveCursor(QTextCursor.MoveOperation.End)
        self.input.document().clearUndoRedoStacks()
        self.address = self.input.address = address
        self._loaded, self._constants = self.input.text, {}
        self._clear_error()
        self._update_draft()

    def commit(self) -> bool:
        """Write the text into the plan. If it is not valid, show why, keep it and return False."""
        if not self.is_pending or self.address is None:
            return True
        loaded, self._loaded = self._loaded, self.input.text
        unknown = self._unknown_constants(self.address)
        constants = {name: value for name, value in self._constants.items() if name in unknown}
        try:
            self._editor.write(self.field, self.address, self.input.text, self.undo_group, constants)
            self._clear_error()
        except EditError as error:
            self._loaded = loaded
            self._show_error(as_sentence(error))
            self._editor.refused.emit(f"“{self.field.caption}” was not changed. {as_sentence(error)}")
            if error.column:
                indent = len(self.input.text) - len(self.input.text.lstrip())
                self.input.place_cursor(indent + error.column - 1)
            if unknown:
                self._ask_for(next((name for name in unknown if name not in constants), unknown[-1]))
            return False
        finally:
            self._update_draft()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:  # from `new_value`
            self.input.setFocus()
            self.input.escaped.emit()

    def _unknown_constants(self, address: Address) -> list[str]:
        plan = self._editor.view_state.document.plan
        if not (plan and self.field.completes and "$" in self.input.text):
            return []
        known = {"", *variables_at(plan, address)}
        return [name for name in VARIABLE.findall(self.input.text) if name not in known]

    def _ask_for(self, name: str) -> None:
        if name != self._asked_for:
            self._asked_for = name
            self.new_value.clear()
        self.new_value.setPlaceholderText(f"Type a value to add {name}")
        self.new_value.setAccessibleName(f"Value of the new constant {name}")
        self.new_value.show()
        if self.input.hasFocus():
            self.new_value.setFocus()

    def _on_value_entered(self) -> None:
        if value := self.new_value.text().strip():
            self._constants[self._asked_for] = value
        self.input.setFocus()
        if value:
            self.input.entered.emit(0)

    def _update_draft(self) -> None:
        field, address, text = self.field, self.address, self.input.text

        def draft(plan: Plan) -> Plan:
            # Half of a note is worth recovering. Half of a name or a number would be a wrong plan.
            return field.write(plan, address, text).plan if field.multiline and address else plan

        self._editor.view_state.document.set_draft(self, draft if self.is_pending else None)

    def _clear_error(self) -> None:
        if self.error_label.text():
            self._show_error("")
            self.new_value.hide()

    def _show_error(self, why: str) -> None:
        self.error_label.setText(why)
        self.error_label.setVisible(bool(why))
        self.input.setProperty("refused", bool(why))
        self.input.style().polish(self.input)
