"""The Source perspective: the plan's text, highlighted, with its problems underlined."""

import re
from html import escape

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from abode.document.document import Document
from abode.document.text_offsets import ShownText, difference, units
from abode.style import widgets
from abode.style.theme import LIGHT, Theme, font, width_of
from posh.diagnostics import Diagnostic
from posh.source import Span

_TOKEN = re.compile(
    r'(?P<comment>[;#].*)|(?P<action_ink>"[^"]*"?)|(?P<wire>[()])'
    r"|(?<=\()(?:(?P<competence>C)|(?P<pattern>AP)|(?P<warning>S?R?DC)"
    r"|(?P<soft>documentation|elements|drives|goal|trigger))(?![^\s()])"
    r'|(?P<accent>[-+]?\.?\d[^\s()";#]*|[<>=!]+(?![^\s()]))|[^\s()";#]+',
    re.IGNORECASE,
)
_IN_STRING = 1
_MAX_FOUND = 2000
_MAX_LINE = 20_000  # the rest of a longer line stays plain


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._formats: dict[str, QTextCharFormat] = {}

    def set_theme(self, theme: Theme) -> None:
        for role in _TOKEN.groupindex:
            self._formats[role] = made = QTextCharFormat()
            made.setForeground(theme["soft" if role == "wire" else role])
            if role in ("competence", "pattern", "warning"):
                made.setFontWeight(QFont.Weight.Bold)
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        carried = int(self.previousBlockState() == _IN_STRING)
        line, state = '"' * carried + text, 0
        plain = line.isascii() or units(line) == len(line)
        for token in _TOKEN.finditer(line, 0, _MAX_LINE):
            if token.lastgroup in self._formats:
                start, end = token.span() if plain else (units(line[:at]) for at in token.span())
                start = max(start - carried, 0)
                self.setFormat(start, end - carried - start, self._formats[token.lastgroup])
            state = int(token.lastgroup == "action_ink" and token[0].count('"') == 1)
        self.setCurrentBlockState(state)


class _Gutter(QWidget):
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
                severity = view.faulty_lines.get(block.blockNumber() + 1)
                painter.setPen(view.theme[severity or "wire"])
                painter.setFont(font("code_bold" if severity else "code"))
                area = QRect(0, place.top(), self.width() - 8, place.height())
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()


class SourceView(QPlainTextEdit):
    """It has no undo of its own. Each keystroke goes to the document, and changes only what it touches."""

    cursor_moved = Signal(int)  # the user moved the cursor to this offset in the document's text

    def __init__(self, plan: Document) -> None:
        super().__init__()
        self.theme = LIGHT
        self.faulty_lines: dict[int, str] = {}
        self._plan = plan
        self._mirror = ShownText("")
        self._quiet = False
        self._marked: Span | None = None
        self._search_text = ""
        self._underlined: list[tuple[QTextCursor, Diagnostic]] = []
        self._gutter = _Gutter(self)
        self._highlighter = _Highlighter(self.document())
        widgets.as_code(self)
        self.setAccessibleName("Source")
        self.setUndoRedoEnabled(False)
        self.setTabStopDistance(width_of("  ", "code"))
        self.setViewportMargins(48, 0, 0, 0)
        self.textChanged.connect(self._typed)
        self.cursorPositionChanged.connect(self._on_cursor_moved)
        self.updateRequest.connect(self._gutter.update)
        plan.text_changed.connect(self._follow)
        plan.checked.connect(self._decorate)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self._highlighter.set_theme(theme)
        self._decorate()

    def mark(self, span: Span | None, *, move_cursor: bool) -> None:
        """Shade the selected node's text and, if asked, take the cursor there."""
        self._marked = span
        if span and move_cursor and self.isVisible():
            self._move_to(self._cursor_over(span.start, span.start))
        self._decorate()

    def go_to(self, line: int, column: int) -> None:
        self._move_to(self._cursor_at(line, column, 0))
        self.setFocus()

    def search(self, text: str, step: int) -> tuple[int, int]:
        """Shade every match and select one: its number, and how many there are."""
        self._search_text = text
        self._decorate()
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
        self._quiet = True
        off_screen = not self.viewport().rect().contains(self.cursorRect(cursor))
        self.setTextCursor(cursor)
        if off_screen:
            self.centerCursor()
        self._quiet = False

    def _follow(self) -> None:
        """Catch up with the document. While hidden it lags, so that diagram edits do not pay for it."""
        if not self.isVisible() or self._mirror.text == self._plan.text:
            return
        old, self._mirror = self._mirror.shown, ShownText(self._plan.text)
        start, end, new = difference(old, self._mirror.shown)
        self._quiet = True
        cursor = QTextCursor(self.document())
        cursor.setPosition(units(old[:start]))
        cursor.setPosition(units(old[:end]), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(new)
        if not old or self.hasFocus():
            self.setTextCursor(cursor if old else QTextCursor(self.document()))
        self._quiet = False

    def _typed(self) -> None:
        if self._quiet:
            return
        # toPlainText would turn every no-break space in the file into a space.
        shown = self.document().toRawText().replace("\u2029", "\n")
        if shown != self._mirror.shown:
            self._mirror = ShownText(self._mirror.text_showing(shown))
            self._plan.type_text(self._mirror.text)

    def _on_cursor_moved(self) -> None:
        if not self._quiet and self.hasFocus():
            self.cursor_moved.emit(self._mirror.offset_of(self.textCursor().position()))

    def _cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(self._mirror.position_of(start), last))
        cursor.setPosition(min(self._mirror.position_of(end), last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _cursor_at(self, line: int, column: int, length: int) -> QTextCursor:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        text, cursor = block.text(), QTextCursor(block)
        start = max(min(column - 1, len(text) - min(length, 1)), 0)
        cursor.setPosition(block.position() + units(text[:start]))
        cursor.setPosition(block.position() + units(text[: start + length]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _decorate(self) -> None:
        if not self.isVisible():
            return
        layers: list[tuple[QTextCursor, QTextCharFormat]] = []
        if self._marked and self._plan.is_current:
            layers.append((self._cursor_over(self._marked.start, self._marked.end), self._shade("tint")))
        layers += [(match, self._shade("found")) for match in self._matches()]
        problems = sorted(self._plan.problems, key=lambda problem: problem.severity == "error")
        self._underlined = [(self._cursor_at(one.line, one.column, one.length), one) for one in problems]
        self.faulty_lines = {problem.line: problem.severity for problem in problems}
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
            if (
                event.matches(keys.Undo)
                or event.matches(keys.Redo)
                or event.text() in ("\x0b", "\x04", "\x05")
            ):
                event.ignore()  # they are the window's
                return True
        if event.type() == QEvent.Type.Show:
            self._follow()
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
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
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
