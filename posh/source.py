"""Source text and positions in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass

LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Span:
    """The stretch `text[start:end]`, with the line and column of its start, both counted from 1."""

    start: int
    end: int
    line: int
    column: int


class Source:
    """A text and its file's name. Turns offsets into lines and columns."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        first = 1 if text.startswith("\ufeff") else 0
        self._starts = [first, *(match.end() for match in LINE_END.finditer(text))]

    def span(self, start: int, end: int) -> Span:
        """The span of `text[start:end]`."""
        line = bisect_right(self._starts, start) or 1
        return Span(start, end, line, max(start - self._starts[line - 1], 0) + 1)

    def line(self, number: int) -> str:
        """The text of a line, counted from 1, without its line end."""
        end = self._starts[number] if number < len(self._starts) else len(self.text)
        return self.text[self._starts[number - 1] : end].rstrip("\r\n")
