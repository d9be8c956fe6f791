"""A read-only viewer for a primitive's Python source."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor, QTextFormat
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QTextEdit, QWidget

from abode.style import widgets
from abode.style.theme import Theme
from posh.fileio import decode


class CodeView(QDialog):
    """A dialog that shows a Python file at a line. Raises OSError or UnicodeError if it is unreadable."""

    def __init__(self, parent: QWidget, file: Path, line: int, theme: Theme) -> None:
        code, _ = decode(file.read_bytes())
        super().__init__(parent)
        self.setWindowTitle(f"{file.name}, line {line}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(code, readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        widgets.as_code(self.text)
        mark = QTextEdit.ExtraSelection()
        block = self.text.document().findBlockByNumber(min(line, self.text.blockCount()) - 1)
        mark.cursor = QTextCursor(block)
        mark.format.setBackground(theme["tint"])
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.text.setExtraSelections([mark])
        self.text.setTextCursor(mark.cursor)
        footer, place = QWidget(), f"{file}:{line}"
        copy = widgets.button("&Copy the location", lambda: QApplication.clipboard().setText(place))
        # The folder and not the file: on some systems, opening a .py file runs it.
        url = QUrl.fromLocalFile(file.absolute().parent)
        folder = widgets.button("Open its &folder", lambda: QDesktopServices.openUrl(url))
        widgets.row(footer, widgets.label(place, "hint"), None, copy, folder, margins=(10, 8))
        widgets.column(self, self.text, footer)
        self.resize(900, 560)
        self.show()
        self.text.verticalScrollBar().setValue(line - 4)
