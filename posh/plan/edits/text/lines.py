"""Helpers for a text's lines, tokens, indentation and line ends."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

BREAK = r"(?:\r\n|\r(?!\n)|\n)"
BLANK = r"[^\S\r\n]"
STRING = '"[^"]*"|[\u201c\u201e][^"\u201c\u201d\u201e]*["\u201c\u201d]'
COMMENT = r"[;#][^\r\n]*"

_TOKEN = re.compile(f'{STRING}|{COMMENT}|[()]|[^\\s()";#\u201c\u201d\u201e\ufeff\u200b\x1a]+')
_REST = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"^([ \t]*)\(", re.MULTILINE)


def tokens(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The brackets, words and strings in `text[start:end]`, without the comments."""
    return (token for token in _TOKEN.finditer(text, start, end) if token[0][0] not in ";#")


def comments_between(text: str, start: int, end: int) -> list[str]:
    """The comments in `text[start:end]`."""
    return [token[0] for token in _TOKEN.finditer(text, start, end) if token[0][0] in ";#"]


def form_end(text: str, start: int) -> int | None:
    """The offset just after the bracket that closes the one at `start`, or None if none does."""
    depth = 0
    for token in tokens(text, start, len(text)):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth <= 0:
            return token.end()
    return None


def on_one_line(text: str) -> str:
    """The text without its comments, and with single spaces between its tokens wherever it has any gap."""
    return re.sub(rf"({STRING})|(?:\s|{COMMENT})+", lambda found: found[1] or " ", text)


def space_between(left: str, right: str) -> str:
    """The space that must go between two texts, or "". Without it words would join, or make a call."""
    return " " if re.fullmatch(r"[^\s();,=][^\s);,]", left[-1:] + right[:1]) else ""


def line_before(text: str, at: int) -> str:
    """The part of a line that comes before the offset `at`."""
    start = text.rfind("\n", 0, at) + 1
    return text[max(start, text.rfind("\r", start, at) + 1) : at]


def line_after(text: str, at: int) -> str:
    """The rest of a line from the offset `at`, without its line end."""
    rest = _REST.match(text, at)
    return rest[0] if rest else ""


def starts_line(text: str, at: int) -> bool:
    """Whether only white space comes before the offset `at` on its line."""
    return not line_before(text, at).strip()


def margin(text: str, at: int) -> str:
    """The white space that would put another line's start under `at`."""
    return re.sub(r"[^\t]", " ", line_before(text, at))


def indentation(text: str, at: int) -> str:
    """The indentation of the line that the offset `at` is on."""
    line = line_before(text, at)
    return line[: len(line) - len(line.lstrip(" \t"))]


def newline_of(text: str) -> str:
    """The line end that the text uses most."""
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def with_plain_breaks(text: str) -> str:
    """The text with a line feed for every kind of line break."""
    return re.sub("\r\n|[\r\u2028\u2029]", "\n", text)  # Qt gives the last two for a line break


def indent_step(text: str) -> str:
    """One level of indentation, as the text mostly has it."""
    indents = _INDENT.findall(text.replace("\r", "\n"))
    if 2 * sum("\t" in indent for indent in indents) > sum(map(bool, indents)):
        return "\t"
    steps = Counter(len(inner) - len(outer) for outer, inner in pairwise(indents))
    return " " * max((2, 4, 3), key=steps.__getitem__)


def common_prefix_length(one: str, other: str) -> int:
    """The length of the start that two texts share. Bisection keeps the comparing in C."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
