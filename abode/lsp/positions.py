"""Converts between offsets in a text and the protocol's lines and columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from lsprotocol import types

from posh.source import LINE_END


class Positions:
    """The positions in one text. `width` counts a string in the client's units, which are usually UTF-16's.

    pygls's own conversion also ends a line at a form feed or U+2028, which the protocol does not.
    """

    def __init__(self, text: str, width: Callable[[str], int]) -> None:
        self._text, self._width = text, width
        breaks = list(LINE_END.finditer(text))
        self._starts = [0, *(one.end() for one in breaks)]
        self._ends = [*(one.start() for one in breaks), len(text)]

    def offset_of(self, position: types.Position) -> int:
        """The offset of a position. One past the end of its line, or of the text, is at that end."""
        if position.line >= len(self._starts):
            return len(self._text)
        start, end = self._starts[position.line], self._ends[position.line]
        offset: int = start + bisect_left(
            range(start, end), position.character, key=lambda at: self._width(self._text[start:at])
        )
        return offset

    def range_of(self, start: int, end: int) -> types.Range:
        """The range of `text[start:end]`."""
        return types.Range(self._position_of(start), self._position_of(end))

    def range_on(self, line: int, column: int, length: int) -> types.Range:
        """The range of a diagnostic, whose line and column count from 1."""
        line = min(line, len(self._starts)) - 1
        start = self._starts[line] + column - 1 + (line == 0 and self._text.startswith("\ufeff"))
        return self.range_of(min(start, self._ends[line]), min(start + length, self._ends[line]))

    def _position_of(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        return types.Position(line, self._width(self._text[self._starts[line] : offset]))
