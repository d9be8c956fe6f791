"""Splits a text into tokens and comments."""

import re
from collections.abc import Iterator

from posh.diagnostics import Report
from posh.plan.model import Comment

# A plan nests 8 deep, and its conditions up to 32 more. The rest is room for unclosed brackets, which add up.
MAX_DEPTH = 200
# Room for some 15,000 drives, and few enough to read in seconds.
MAX_TOKENS = 400_000

# A stray character stays in its word or number, where the reader can name it. What matches nothing is
# skipped: white space, a byte order mark, a zero-width space and DOS's end-of-file mark.
_LETTER = r'[^\s()";#\u201c\u201d\u201e\ufeff\u200b\x1a]'
_TOKEN = re.compile(
    r"(?P<OPEN>\()|(?P<CLOSE>\))|(?P<COMMENT>[;#][^\r\n]*)"
    rf"|(?P<NUMBER>[-+\u2212]?[.,]?[0-9]{_LETTER}*)|(?P<NIL>(?ai:nil)(?!{_LETTER}))|(?P<WORD>{_LETTER}+)"
    r'|(?P<STRING>"[^"]*"|[\u201c\u201e][^"\u201c\u201d\u201e]*["\u201c\u201d])'
    r'|(?P<LONE_QUOTE>["\u201c\u201d\u201e])'
)


class Token(str):
    """A bracket, word, number, string or comment. `kind` names the group of `_TOKEN` that matched it."""

    __slots__ = ("end", "kind", "start")
    kind: str
    start: int
    end: int

    def __new__(cls, text: str, kind: str, start: int, end: int) -> "Token":
        token = super().__new__(cls, text)
        token.kind, token.start, token.end = kind, start, end
        return token


def tokenise(text: str) -> Iterator[Token]:
    """The tokens of a text, comments included."""
    return (Token(match[0], match.lastgroup or "", *match.span()) for match in _TOKEN.finditer(text))


def scan(report: Report) -> tuple[list[Token], tuple[Comment, ...]] | None:
    """The tokens and comments of the report's text, or None after an error that stops all further reading."""
    source = report.source
    if (at := source.text.find("\0")) >= 0:
        message = "this is not a text file, or it is UTF-32, or UTF-16 that is damaged or unmarked"
        report.error(source.span(at, at + 1), "bad-encoding", message, "save it as UTF-8 plain text")
        return None
    tokens: list[Token] = []
    comments: list[Comment] = []
    depth, closed = 0, False
    for count, token in enumerate(tokenise(source.text)):
        if count == MAX_TOKENS:
            message = f"a plan may have at most {MAX_TOKENS:,} words, brackets and comments"
            report.error(source.span(token.start, token.end), "too-large", message)
            return None
        if token.kind == "COMMENT":
            comments.append(Comment(source.span(token.start, token.end), str(token)))
            continue
        tokens.append(token)
        if token.kind == "OPEN":
            depth += 1
            if depth > MAX_DEPTH and not closed:
                message = f"brackets are nested more than {MAX_DEPTH} deep here, which no plan needs"
                report.error(source.span(token.start, token.end), "too-deep", message)
                return None
        elif token.kind == "CLOSE" and depth:
            depth -= 1
            closed = closed or depth == 0
    return tokens, tuple(comments)


def unclosed_quote(tokens: list[Token], text: str) -> Token | None:
    """The first quote that looks unclosed. One missing quote turns every later string inside out."""
    lone = next((token for token in tokens if token.kind == "LONE_QUOTE"), None)
    if lone is None:
        return None
    strings = (token for token in tokens if token.kind == "STRING" and token.end < lone.end)
    return next((token for token in strings if text[token.end].isalnum()), lone)
