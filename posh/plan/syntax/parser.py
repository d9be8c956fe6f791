"""The lark parser, and helpers for reading its trees."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedToken
from platformdirs import user_cache_path

from posh.source import Source, Span

Form = Tree[Token]
Part = Form | Token

TOP_LEVEL_KEYWORDS = frozenset({"AP", "C", "DC", "RDC", "SDC", "SRDC", "DOCUMENTATION"})
END = "$END"


@cache
def parser() -> Lark:
    """The lark parser. Its tables are cached on disk, as building them is a sixth of `posh check`'s start."""
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    folder = user_cache_path("posh-bod", appauthor=False)
    with suppress(OSError):  # lark does without a cache that it cannot write
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(grammar, parser="lalr", lexer="basic", start=["plan", "aside"], cache=str(folder / "parser"))


def parse(tokens: Iterable[Token]) -> Form | None:
    """The parse tree of a plan's tokens, or None if the grammar rejects them."""
    state = parser().parse_interactive(start="plan")
    try:
        for token in tokens:
            state.feed_token(token)
        tree: Form = state.feed_token(Token(END, ""))
    except UnexpectedToken:
        return None
    return tree


def start_of(part: Part) -> int:
    return (part.start_pos or 0) if isinstance(part, Token) else start_of(part.children[0])


def end_of(part: Part) -> int:
    return (part.end_pos or 0) if isinstance(part, Token) else end_of(part.children[-1])


def span_of(source: Source, first: Part, last: Part | None = None) -> Span:
    """The span from the start of `first` to the end of `last`, or of `first` alone."""
    return source.span(start_of(first), end_of(first if last is None else last))


def inside(form: Form) -> list[Part]:
    """The parts between a form's brackets."""
    return form.children[1:-1]


def tokens_in(form: Form) -> list[Token]:
    return [part for part in inside(form) if isinstance(part, Token)]


def forms_in(form: Form) -> list[Form]:
    return [part for part in inside(form) if isinstance(part, Tree)]


def find(form: Form, rule: str) -> Form | None:
    """The first form directly inside this one that matches a rule of the grammar, or None."""
    return next((part for part in forms_in(form) if part.data == rule), None)


def matching_brackets(tokens: list[Token]) -> dict[int, int]:
    """For each opening bracket that is closed, the index of the one that closes it."""
    found, opened = {}, []
    for index, token in enumerate(tokens):
        if token.type == "OPEN":
            opened.append(index)
        elif token.type == "CLOSE" and opened:
            found[opened.pop()] = index
    return found
