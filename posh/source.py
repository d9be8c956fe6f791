"""Source text and positions in it."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Span:
    """The stretch `text[start:end]`, with the line and column of its start, both counted from 1.

    `file` is empty in a plan's own text, and is the file's key in one that the plan uses.
    """

    start: int
    end: int
    line: int
    column: int
    file: str = ""


class Source:
    """A text and its file's name. Turns offsets into lines and columns.

    A file that a plan uses has a `key`, which its spans carry. The plan's own source knows those as `used`.
    """

    def __init__(self, text: str, file: str, key: str = "", used: Iterable["Source"] = ()) -> None:
        self.text = text
        self.file = file
        self.key = key
        self._used = {source.key: source for source in used}
        first = 1 if text.startswith("\ufeff") else 0
        self._starts = [first, *(match.end() for match in LINE_END.finditer(text))]

    def span(self, start: int, end: int) -> Span:
        """The span of `text[start:end]`."""
        line = bisect_right(self._starts, start) or 1
        return Span(start, end, line, max(start - self._starts[line - 1], 0) + 1, self.key)

    def of(self, span: Span) -> "Source":
        """The source that a span is in: this one, or one that it uses."""
        return self._used.get(span.file, self)

    def excerpt(self, span: Span) -> str:
        """The text of a span, whichever file it is in."""
        return self.of(span).text[span.start : span.end]

    def cite(self, span: Span, seen_from: Span) -> str:
        """A span's place for a message about `seen_from`: "line 3", or "line 3 of FILE" in another file."""
        return f"line {span.line}" + ("" if span.file == seen_from.file else f" of {self.of(span).file}")

    def line(self, number: int) -> str:
        """The text of a line, counted from 1, without its line end."""
        end = self._starts[number] if number < len(self._starts) else len(self.text)
        return self.text[self._starts[number - 1] : end].rstrip("\r\n")
