"""Splits typed text into tokens. Any text can be split, even half-typed."""

import re
from typing import Literal, NamedTuple, cast

from posh.plan.model import COMPARISONS

SIGNS = {sign: sign for sign in COMPARISONS} | {"=": "==", "≥": ">=", "≤": "<=", "≠": "!="}
QUOTES = '"\u201c\u201d\u201e'

TokenKind = Literal["word", "string", "sign", "and", "or", "not", "(", ")", ",", "end"]
OPERATORS: tuple[TokenKind, ...] = ("and", "or", "not")

_SPELLINGS = {"&&": "and", "||": "or", "!": "not"} | {same: same for same in (*OPERATORS, *"(),")}
_TOKEN = re.compile(
    rf'(?P<string>"[^"]*"?|[{QUOTES}][^{QUOTES}]*[{QUOTES}]?)'
    r"|(?P<sign>!(?!=)|[<>=!≥≤≠][<>=≥≤≠]*)"
    rf"|(?P<word>`[^`]*`|&&|\|\||[^\s<>=!≥≤≠{QUOTES}`(),&|]+|\S)"
)


class Token(NamedTuple):
    """A token, and the offset at which it starts. A number and a `$name` are words too."""

    kind: TokenKind
    text: str
    start: int

    @property
    def end(self) -> int:
        """The offset just after it."""
        return self.start + len(self.text)

    @property
    def column(self) -> int:
        """Its column, counted from 1."""
        return self.start + 1


def tokenise(text: str) -> list[Token]:
    """The tokens of a typed text, and then one for its end."""
    found = [
        Token(cast(TokenKind, _SPELLINGS.get(match[0].lower(), match.lastgroup)), match[0], match.start())
        for match in _TOKEN.finditer(text)
    ]
    return [*found, Token("end", "", len(text.rstrip()))]
