"""Converts between a file's text and Qt's, which has one kind of line end and counts in UTF-16."""

import re
from bisect import bisect_left

from PySide6.QtGui import QTextCursor, QTextDocument

# Qt would start a paragraph at each of these, so a substitute is shown and the text keeps them.
_SUBSTITUTES = str.maketrans({"\r": "\n", "\u2029": "\u00b6", "\ufdd0": "\ufffd", "\ufdd1": "\ufffd"})


def utf16_length(text: str) -> int:
    """The length in UTF-16 code units, which is how Qt counts positions."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def index_at(text: str, position: int) -> int:
    """The index in a text of one of Qt's positions."""
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * position]
    return len(before.decode("utf-16-le", "surrogatepass"))


def selection_in(document: QTextDocument, start: int, end: int) -> QTextCursor:
    """A cursor that selects between two of Qt's positions, or as far as the document goes."""
    cursor, last = QTextCursor(document), document.characterCount() - 1
    cursor.setPosition(min(start, last))
    cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def difference(old: str, new: str) -> tuple[int, int, str]:
    """The smallest change `start, end, text` such that `old[:start] + text + old[end:] == new`."""
    shorter = min(len(old), len(new))
    start = bisect_left(range(shorter), True, key=lambda n: old[: n + 1] != new[: n + 1])
    tail = bisect_left(range(shorter - start), True, key=lambda n: old[-n - 1 :] != new[-n - 1 :])
    return start, len(old) - tail, new[start : len(new) - tail]


class ShownText:
    """A document's `text` and the form in which Qt shows it, `shown`, with the mapping between them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.shown = text.replace("\r\n", "\n").translate(_SUBSTITUTES)
        self._pairs = [match.start() for match in re.finditer("\r\n", text)]
        self._shown_pairs = [start - index for index, start in enumerate(self._pairs)]

    def position_of(self, offset: int) -> int:
        """Qt's position for an offset in the text."""
        return utf16_length(self.shown[: offset - bisect_left(self._pairs, offset)])

    def offset_of(self, position: int) -> int:
        """The offset in the text for one of Qt's positions."""
        return self._offset(index_at(self.shown, position))

    def text_showing(self, shown: str) -> str:
        """The text, changed only where `shown` differs. New lines end as the first one does."""
        start, end, new = difference(self.shown, shown)
        first_end = re.search(r"\r\n?|\n", self.text)
        new = new.replace("\n", first_end[0] if first_end else "\n")
        return self.text[: self._offset(start)] + new + self.text[self._offset(end) :]

    def _offset(self, index: int) -> int:
        return index + bisect_left(self._shown_pairs, index)
