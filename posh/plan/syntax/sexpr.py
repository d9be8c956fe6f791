"""The S-expression reader: nests tokens into forms by their brackets, and knows nothing of plans."""

from dataclasses import dataclass, field

from posh.plan.syntax.lexer import Token
from posh.source import Source, Span


@dataclass(slots=True, eq=False)
class Form:
    """A list in brackets. `title` is what messages call it, and is set when the form is read."""

    start: int
    end: int
    items: list["Form | Token"] = field(default_factory=list)
    closer: Token | None = None
    title: str = "the list"
    kind = "FORM"


Part = Form | Token


def read_form(tokens: list[Token]) -> tuple[Form, list[Token]]:
    """The form that the first token opens, and the tokens after it. An unclosed form runs to the end."""
    opened: list[Form] = []
    for index, token in enumerate(tokens):
        if token.kind == "OPEN":
            form = Form(token.start, tokens[-1].end)
            if opened:
                opened[-1].items.append(form)
            opened.append(form)
        elif token.kind == "CLOSE":
            form = opened.pop()
            form.closer, form.end = token, token.end
            if not opened:
                return form, tokens[index + 1 :]
        else:
            opened[-1].items.append(token)
    return opened[0], []


def surplus(tokens: list[Token]) -> int:
    """How many more brackets these tokens close than open."""
    return sum((token == ")") - (token == "(") for token in tokens)


def head_of(part: Part | None) -> str:
    """The word that a form starts with, in lower case, or "" if there is none."""
    first = part.items[0] if isinstance(part, Form) and part.items else None
    return first.lower() if isinstance(first, Token) and first.kind == "WORD" else ""


def forms_in(part: Part | None) -> list[Form]:
    """The forms directly inside a form. Anything else has none."""
    return [item for item in part.items if isinstance(item, Form)] if isinstance(part, Form) else []


def span_of(source: Source, first: Part, last: Part | None = None) -> Span:
    """The span from the start of `first` to the end of `last`, or of `first` alone."""
    return source.span(first.start, (last or first).end)
