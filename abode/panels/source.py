"""The Source perspective: the plan's text, highlighted, with its problems underlined."""

from html import escape

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from abode.document.document import Document
from abode.document.text_offsets import ShownText, difference, selection_in, utf16_length
from abode.panels.highlighter import Highlighter
from abode.style import widgets
from abode.style.theme import LIGHT, Theme, font, width_of
from posh.diagnostics import Diagnostic
from posh.source import Span

_MAX_FOUND = 2000


class _Gutter(QWidget):
    """The line numbers, coloured where a line has a problem."""

    def __init__(self, view: "SourceView") -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), view.theme["canvas"])
            block = view.firstVisibleBlock()
            while block.isValid():
                place = view.blockBoundingGeometry(block).translated(view.contentOffset()).toRect()
                if place.top() > event.rect().bottom():
                    break
                severity = view.problem_lines.get(block.blockNumber() + 1)
                painter.setPen(view.theme[severity or "wire"])
                painter.setFont(font("code_bold" if severity else "code"))
                area = QRect(0, place.top(), self.width() - 8, place.height())
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()


class SourceView(QPlainTextEdit):
    """A text editor for a document. Each keystroke goes to the document, which keeps the undo history."""

    cursor_moved = Signal(int)  # the user moved the cursor to this offset in the document's text

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.theme = LIGHT
        self.problem_lines: dict[int, str] = {}
        self._document = document
        self._shown = ShownText("")
        self._updating = False
        self._marked: Span | None = None
        self._search_text = ""
        self._underlined: list[tuple[QTextCursor, Diagnostic]] = []
        self._gutter = _Gutter(self)
        self._highlighter = Highlighter(self.document())
        widgets.as_code(self)
        self.setAccessibleName("Source")
        self.setUndoRedoEnabled(False)
        self.setTabStopDistance(width_of("  ", "code"))
        self.setViewportMargins(48, 0, 0, 0)
        self.textChanged.connect(self._on_text_changed)
        self.cursorPositionChanged.connect(self._on_cursor_moved)
        self.updateRequest.connect(self._gutter.update)
        document.text_changed.connect(self._sync_text)
        document.checked.connect(self._update_highlights)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self._highlighter.set_theme(theme)
        self._update_highlights()

    def mark(self, span: Span | None, *, move_cursor: bool) -> None:
        """Shade the selected node's text and, if asked, move the cursor there."""
        self._marked = span
        if span and move_cursor and self.isVisible():
            self._move_to(self._cursor_over(span.start, span.start))
        self._update_highlights()

    def go_to(self, line: int, column: int) -> None:
        self._move_to(self._cursor_at(line, column, 0))
        self.setFocus()

    def search(self, text: str, step: int) -> tuple[int, int]:
        """Shade every match and select one. Returns its number, and how many there are."""
        self._search_text = text
        self._update_highlights()
        found = self._matches()
        if not found:
            return 0, 0
        here = self.textCursor().selectionStart()
        before = sum(match.selectionStart() < here + (step > 0) for match in found)
        index = (before - (step < 0)) % len(found)
        self._move_to(found[index])
        return index + 1, len(found)

    def _matches(self) -> list[QTextCursor]:
        found, cursor = list[QTextCursor](), QTextCursor(self.document())
        while self._search_text and len(found) < _MAX_FOUND:
            cursor = self.document().find(self._search_text, cursor)
            if cursor.isNull():
                break
            found.append(cursor)
        return found

    def _move_to(self, cursor: QTextCursor) -> None:
        self._updating = True
        off_screen = not self.viewport().rect().contains(self.cursorRect(cursor))
        self.setTextCursor(cursor)
        if off_screen:
            self.centerCursor()
        self._updating = False

    def _sync_text(self) -> None:
        """Catch up with the document. While hidden it lags, so that diagram edits do not pay for it."""
        if not self.isVisible() or self._shown.text == self._document.text:
            return
        old, self._shown = self._shown.shown, ShownText(self._document.text)
        start, end, new = difference(old, self._shown.shown)
        self._updating = True
        cursor = selection_in(self.document(), utf16_length(old[:start]), utf16_length(old[:end]))
        cursor.insertText(new)
        if not old or self.hasFocus():
            self.setTextCursor(cursor if old else QTextCursor(self.document()))
        self._updating = False

    def _on_text_changed(self) -> None:
        if self._updating:
            return
        # toPlainText would turn every no-break space in the file into a space.
        shown = self.document().toRawText().replace("\u2029", "\n")
        if shown != self._shown.shown:
            self._shown = ShownText(self._shown.text_showing(shown))
            self._document.type_text(self._shown.text)

    def _on_cursor_moved(self) -> None:
        if not self._updating and self.hasFocus():
            self.cursor_moved.emit(self._shown.offset_of(self.textCursor().position()))

    def _cursor_over(self, start: int, end: int) -> QTextCursor:
        return selection_in(self.document(), self._shown.position_of(start), self._shown.position_of(end))

    def _cursor_at(self, line: int, column: int, length: int) -> QTextCursor:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        text = block.text()
        start = max(min(column - 1, len(text) - min(length, 1)), 0)
        first, last = (block.position() + utf16_length(text[:at]) for at in (start, start + length))
        return selection_in(self.document(), first, last)

    def _update_highlights(self) -> None:
        if not self.isVisible():
            return
        layers: list[tuple[QTextCursor, QTextCharFormat]] = []
        if self._marked and self._document.is_current:
            layers.append((self._cursor_over(self._marked.start, self._marked.end), self._shade("tint")))
        layers += [(match, self._shade("found")) for match in self._matches()]
        own = (problem for problem in self._document.problems if not problem.used)
        problems = sorted(own, key=lambda problem: problem.severity == "error")
        self._underlined = [(self._cursor_at(one.line, one.column, one.length), one) for one in problems]
        self.problem_lines = {problem.line: problem.severity for problem in problems}
        for cursor, problem in self._underlined:
            wave = self._shade(f"{problem.severity}_tint")
            wave.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            wave.setUnderlineColor(self.theme[problem.severity])
            wave.setProperty(QTextFormat.Property.FullWidthSelection, not cursor.hasSelection())
            layers.append((cursor, wave))
        selections = [QTextEdit.ExtraSelection() for _ in layers]
        for selection, (cursor, look) in zip(selections, layers, strict=True):
            selection.cursor, selection.format = cursor, look
        self.setExtraSelections(selections)
        self._gutter.update()

    def _shade(self, role: str) -> QTextCharFormat:
        made = QTextCharFormat()
        made.setBackground(self.theme[role])
        return made

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo) or event.text() in widgets.WINDOW_KEYS:
                event.ignore()  # leave these keys to the window's shortcuts
                return True
        if event.type() == QEvent.Type.Show:
            self._sync_text()
            self.mark(self._marked, move_cursor=True)
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        QToolTip.showText(event.globalPos(), self._problems_at(event.pos()), self)
        return True

    def _problems_at(self, point: QPoint) -> str:
        at = self.cursorForPosition(point).position()
        here = [one for span, one in self._underlined if span.selectionStart() <= at <= span.selectionEnd()]
        return "".join(f"<p>{escape(one.message)}<br>{escape(one.fix or '')}</p>" for one in here)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in widgets.ENTER:
            super().keyPressEvent(event)
            return
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        cursor.insertText("\n" + before[: len(before) - len(before.lstrip(" \t"))])
        self.ensureCursorVisible()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        for action in menu.actions():
            if action.objectName() in ("edit-undo", "edit-redo"):
                menu.removeAction(action)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.setGeometry(0, 0, self.viewportMargins().left(), self.height())
