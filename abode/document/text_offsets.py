"""A text as Qt shows it. Qt knows one kind of line end and counts in UTF-16, and a save must not."""

import re
from bisect import bisect_left

# Qt would start a paragraph at each of these, so each is shown as a sign and kept in the text.
_STAND_INS = str.maketrans({"\r": "\n", "\u2029": "\u00b6", "\ufdd0": "\ufffd", "\ufdd1": "\ufffd"})


def units(text: str) -> int:
    """The length in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def difference(old: str, new: str) -> tuple[int, int, str]:
    """The least `start, end, text` such that `old[:start] + text + old[end:] == new`."""
    shorter = min(len(old), len(new))
    start = bisect_left(range(shorter), True, key=lambda n: old[: n + 1] != new[: n + 1])
    tail = bisect_left(range(shorter - start), True, key=lambda n: old[-n - 1 :] != new[-n - 1 :])
    return start, len(old) - tail, new[start : len(new) - tail]


class ShownText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.shown = text.replace("\r\n", "\n").translate(_STAND_INS)
        self._pairs = [match.start() for match in re.finditer("\r\n", text)]
        self._shown_pairs = [start - index for index, start in enumerate(self._pairs)]

    def position_of(self, offset: int) -> int:
        """Qt's position for an offset in the text."""
        return units(self.shown[: offset - bisect_left(self._pairs, offset)])

    def offset_of(self, position: int) -> int:
        before = self.shown.encode("utf-16-le", "surrogatepass")[: 2 * position]
        return self._offset(len(before.decode("utf-16-le", "surrogatepass")))

    def text_showing(self, shown: str) -> str:
        """The text, changed only where `shown` differs. New lines end as the first one does."""
        start, end, new = difference(self.shown, shown)
        first_end = re.search(r"\r\n?|\n", self.text)
        new = new.replace("\n", first_end[0] if first_end else "\n")
        return self.text[: self._offset(start)] + new + self.text[self._offset(end) :]

    def _offset(self, index: int) -> int:
        return index + bisect_left(self._shown_pairs, index)
