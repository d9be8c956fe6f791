"""Scores layout, so that indentation decides between repairs that fit the grammar equally well."""

from lark import Token

from posh.plan.syntax.parser import span_of
from posh.source import Source

# The brackets that are open, innermost first, each as its token's index or None if a repair inserted it.
OpenBrackets = tuple[int | None, "OpenBrackets"] | None

# Small beside the cost of any repair, about 100, since real plans break each of these conventions.
_MISALIGNED = 6
_CLOSED_MID_LINE = 3
_UNBRACKETED_SENSE = 8


class LayoutCosts:
    """The costs of reading a text's tokens in ways that disagree with its layout."""

    def __init__(self, tokens: list[Token], source: Source) -> None:
        self._types = [token.type for token in tokens]
        self._columns: list[int] = []
        self._indents: list[int] = []
        line, indent, first = 0, 0, 0
        for token in tokens:
            span = span_of(source, token)
            if span.line != line:
                line, first = span.line, span.column
                indent = len(source.line(line)[: first - 1].expandtabs(4))
            self._columns.append(indent + span.column - first)
            self._indents.append(indent)

    def cost(self, opened: OpenBrackets, index: int) -> int:
        """The cost of supposing that the token at `index` is inside these brackets."""
        if opened is None or opened[0] is None:
            return 0
        return self._misalignment(opened[0], index) + self._unbracketed_sense(opened[0], opened[1], index)

    def _misalignment(self, opener: int, index: int) -> int:
        """A line should start to the right of the line that opened its list, and `)` under its `(`."""
        closes = self._types[index] == "CLOSE"
        if not self._starts_line(index):
            alone = closes and self._starts_line(opener) and self._starts_line(opener + 1)
            return _CLOSED_MID_LINE if alone else 0
        if closes:
            aligned = self._columns[index] in (self._columns[opener], self._indents[opener])
        else:
            aligned = self._columns[index] > self._indents[opener]
        return 0 if aligned else _MISALIGNED

    def _unbracketed_sense(self, opener: int, outer: OpenBrackets, index: int) -> int:
        """The grammar lets senses lose their brackets, but a repair that keeps them is more likely right."""
        if self._types[index] == "OPEN":
            loose = self._is_guard(opener) and self._types[index - 1] == "CLOSE"
        elif self._types[index] == "NUMBER" and outer:
            crowded = outer[1] is not None and self._is_guard(outer[1][0]) and index > opener + 3
            loose = crowded or self._is_guard(outer[0])
        else:
            loose = False
        return _UNBRACKETED_SENSE if loose else 0

    def _starts_line(self, index: int) -> bool:
        return self._columns[index] == self._indents[index]

    def _is_guard(self, opener: int | None) -> bool:
        return opener is not None and self._types[opener + 1] in ("TRIGGER", "GOAL")
