"""The widgets for typing one field, with wrapping, name completion and an error message."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QListWidget, QPlainTextEdit, QWidget

from abode.document.text_offsets import index_at, selection_in, utf16_length
from abode.editing.completion import Completion, complete
from abode.editing.editor import Editor, as_sentence
from abode.editing.fields import Field
from abode.style import widgets
from abode.style.keys import COMPLETE, sequences
from abode.style.theme import width_of
from abode.style.widgets import ENTER
from posh.plan.edits import Address, EditError
from posh.plan.model import Plan

_VISIBLE_SUGGESTIONS = 7
_MAX_LINES = 12


class SuggestionPopup(QFrame):
    """The completion list. It floats in the window, and never takes the focus from the field."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("completions")
        self.list = widgets.as_code(QListWidget())
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._detail = widgets.label(name="hint", wraps=True)
        self._detail.setMargin(4)
        self.completion = Completion(0, 0, [], False)
        widgets.column(self, self.list, self._detail, margins=(3, 3))
        self.list.currentRowChanged.connect(self._describe)

    def show_completion(self, completion: Completion, field: QWidget) -> None:
        """Show suggestions below a field, or above it if there is no room."""
        self.completion = completion
        self.list.clear()
        self.list.addItems([one.text for one in completion.suggestions])
        self.show()
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * min(self.list.count(), _VISIBLE_SUGGESTIONS))
        widest = max(width_of(one.text, "code") for one in completion.suggestions)
        self.setFixedWidth(max(min(field.width(), 420), int(widest) + 36))
        self.list.setCurrentRow(0 if completion.confident else -1)
        self._describe(0)
        window, corner = self.window(), field.mapTo(self.window(), QPoint(0, field.height() + 2))
        fits_below = corner.y() + self.height() + 40 <= window.height()
        y = corner.y() if fits_below else corner.y() - field.height() - self.height() - 4
        self.move(max(0, min(corner.x(), window.width() - self.width() - 4)), y)
        self.raise_()

    def _describe(self, row: int) -> None:
        if 0 <= row < len(self.completion.suggestions):
            self._detail.setText(self.completion.suggestions[row].detail)
            self.setFixedHeight(self.list.height() + self._detail.heightForWidth(self.width() - 8) + 8)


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
        before = self.text
        super().keyPressEvent(event)
        if self.text != before:
            self._suggest(asked=False)
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
            self.hide_suggestions()

    def _handle(self, event: QKeyEvent) -> bool:
        key, modifiers = event.key(), event.modifiers()
        offered = self.suggestions.list if self.suggestions and self.suggestions.isVisible() else None
        if QKeySequence(event.keyCombination()) in sequences(COMPLETE):
            self._suggest(asked=True)
        elif offered is not None and key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            row = offered.currentRow() + 1 if key == Qt.Key.Key_Down else max(offered.currentRow(), 0) - 1
            offered.setCurrentRow(row % offered.count())
        elif offered is not None and key in (*ENTER, Qt.Key.Key_Tab) and offered.currentRow() >= 0:
            self._accept()
            if key in ENTER and self._field.completes == "targets":  # the field holds only one name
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

    def _suggest(self, *, asked: bool) -> None:
        completes, state = self._field.completes, self._editor.view_state
        cursor = index_at(self.text, self.textCursor().position())
        completion = complete(state, completes, self.text, cursor, asked=asked) if completes else None
        if completion is None:
            self.hide_suggestions()
            return
        if self.suggestions is None:
            self.suggestions = SuggestionPopup(self.window())
            self.suggestions.list.itemClicked.connect(self._accept)
        self.suggestions.show_completion(completion, self)

    def _accept(self) -> None:
        if self.suggestions:
            start, end, offered, _ = self.suggestions.completion
            cursor = selection_in(self.document(), *(utf16_length(self.text[:at]) for at in (start, end)))
            cursor.insertText(offered[self.suggestions.list.currentRow()].text)
            self.setTextCursor(cursor)
            self.hide_suggestions()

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
    """A field's caption, text area and error. It writes to the item that it loaded, not the selection."""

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
        widgets.column(self, self.caption, self.input, self.error_label, spacing=3)
        self.error_label.hide()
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
        self.address, self._loaded = address, self.input.text
        self._clear_error()
        self._update_draft()

    def commit(self) -> bool:
        """Write the text into the plan. If it is not valid, show why, keep it and return False."""
        if not self.is_pending or self.address is None:
            return True
        loaded, self._loaded = self._loaded, self.input.text
        try:
            self._editor.write(self.field, self.address, self.input.text, self.undo_group)
        except EditError as error:
            self._loaded = loaded
            self._show_error(as_sentence(error))
            self._editor.refused.emit(f"“{self.field.caption}” was not changed. {as_sentence(error)}")
            if error.column:
                indent = len(self.input.text) - len(self.input.text.lstrip())
                self.input.place_cursor(indent + error.column - 1)
            return False
        finally:
            self._update_draft()
        return True

    def _update_draft(self) -> None:
        field, address, text = self.field, self.address, self.input.text

        def draft(plan: Plan) -> Plan:
            # Half of a note is worth recovering. Half of a name or a number would be a wrong plan.
            return field.write(plan, address, text).plan if field.multiline and address else plan

        self._editor.view_state.document.set_draft(self, draft if self.is_pending else None)

    def _clear_error(self) -> None:
        if self.error_label.text():
            self._show_error("")

    def _show_error(self, why: str) -> None:
        self.error_label.setText(why)
        self.error_label.setVisible(bool(why))
        self.input.setProperty("refused", bool(why))
        self.input.style().polish(self.input)
