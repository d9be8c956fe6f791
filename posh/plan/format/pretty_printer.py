"""A pretty printer: lays out nested lists, with the comments among them, as lines."""

from dataclasses import dataclass, field
from typing import Literal

WIDTH = 110
_INDENT = 2


@dataclass(slots=True)
class Word:
    """A word or a string, which is never broken."""

    text: str
    start: int  # in the source, which decides where comments fall
    breaks: bool = False  # whether it starts a line, if its list takes several


@dataclass(slots=True)
class CommentLine:
    """A comment. A blank line beside one is kept, since it tells what the comment is about."""

    text: str
    start: int
    trailing: bool = False
    blank_before: bool = False
    blank_after: bool = False


@dataclass(slots=True)
class Brackets:
    """A list, which stays on one line if it can, unless its style is `block`. Otherwise:

    - `block`: the items that break are indented, and the closing bracket has its own line;
    - `hang`: the same, but the bracket closes the last line;
    - `column`: an item to a line, each under the first;
    - `fill`: as many items to a line as fit.
    """

    style: Literal["block", "hang", "column", "fill"]
    items: list["LayoutItem"]
    start: int
    end: int
    breaks: bool = False
    spaced: bool = field(default=False, kw_only=True)  # a blank line between its lists
    opening: str = field(default="(", kw_only=True)  # or more, as in `make(` and `(or `
    is_close: bool = field(default=False, kw_only=True)  # no blank line parts it from a neighbour that is too


LayoutItem = Word | CommentLine | Brackets


def lay_out(root: Brackets) -> list[str]:
    """The lines of a list, no wider than WIDTH where that is possible."""
    printer = _Printer()
    printer.write(root, tail=0)
    return printer.lines


def _flat(item: LayoutItem) -> str | None:
    """The item on one line, if it may be."""
    if isinstance(item, Word):
        return item.text
    if isinstance(item, CommentLine) or item.style == "block":
        return None
    parts = []
    for inner in item.items:
        if (part := _flat(inner)) is None:
            return None
        parts.append(part)
    return f"{item.opening}{' '.join(parts)})"


class _Printer:
    """Writes items as lines, and breaks the lists that do not fit."""

    def __init__(self) -> None:
        self.lines = [""]

    def write(self, item: Word | Brackets, tail: int) -> None:
        """Write an item, leaving room for `tail` closing brackets after it."""
        flat = _flat(item)
        if flat is not None and (isinstance(item, Word) or not item.items or self._fits(flat, tail)):
            self.lines[-1] += flat
        elif isinstance(item, Brackets):
            self._write_broken(item, tail)

    def _fits(self, text: str, tail: int) -> bool:
        return len(self.lines[-1]) + len(text) + tail <= WIDTH

    def _start_line(self, indent: int, blank: bool = False) -> None:
        if blank:
            self.lines.append("")
        self.lines.append(" " * indent)

    def _write_broken(self, brackets: Brackets, tail: int) -> None:
        style, margin = brackets.style, len(self.lines[-1])
        indent = margin + (_INDENT if style in ("block", "hang") else len(brackets.opening))
        starts_with_comment = brackets.items and isinstance(brackets.items[0], CommentLine)
        self.lines[-1] += brackets.opening.rstrip() if starts_with_comment else brackets.opening
        previous: LayoutItem | None = None
        gap_due = was_close = False
        for item in brackets.items:
            closers = tail + 1 if item is brackets.items[-1] and style != "block" else 0
            after_comment = isinstance(previous, CommentLine)
            if isinstance(item, CommentLine) and item.trailing and not after_comment:
                self.lines[-1] += f" {item.text}"
                previous = item
                continue
            is_close = isinstance(item, Brackets) and item.is_close
            gap_due = gap_due and not (was_close and is_close)
            asked = isinstance(previous, CommentLine) and previous.blank_after
            asked = asked or (isinstance(item, CommentLine) and item.blank_before and previous is not None)
            if (
                after_comment
                or isinstance(item, CommentLine)
                or self._breaks(brackets, item, previous, closers)
            ):
                self._start_line(indent, blank=gap_due or (asked and style == "block"))
            elif previous is not None:
                self.lines[-1] += " "
            if isinstance(item, CommentLine):
                self.lines[-1] += item.text
            else:
                self.write(item, closers)
            previous, gap_due = item, brackets.spaced and isinstance(item, Brackets)
            was_close = is_close
        if style == "block" or isinstance(previous, CommentLine):
            self._start_line(margin)
        self.lines[-1] += ")"

    def _breaks(
        self, brackets: Brackets, item: Word | Brackets, previous: LayoutItem | None, tail: int
    ) -> bool:
        if brackets.style in ("block", "hang"):
            return item.breaks
        if previous is None:
            return False
        flat = _flat(item)
        return brackets.style == "column" or flat is None or not self._fits(f" {flat}", tail)
