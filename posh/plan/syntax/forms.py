"""Takes the items of a form in order, and reports those that are missing or out of place."""

from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TypeVar, cast

from posh.diagnostics import Report, nearest_name, quoted, source_fix, suggest
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.sexpr import Form, Part, span_of
from posh.source import Span

# The codes of a form that has the wrong shape, as it has when a bracket is wrong.
MISSHAPEN = frozenset({"missing-item", "unexpected-text", "unclosed-bracket", "extra-bracket"})
ATOMS = ("WORD", "NUMBER", "NIL", "STRING", "LONE_QUOTE")

# How each form is written, by the noun that messages use for it.
_SHAPES = {
    "plan": "((AP ...) (C ...) (RDC ...))",
    "definition": "(AP NAME ...), (C NAME ...) or (RDC NAME ...)",
    "documentation": '(documentation "TITLE" "AUTHOR" "NOTES")',
    "action pattern": "(AP NAME [(seconds N)] (STEP ...))",
    "list of steps": "(ACTION (SENSE VALUE PREDICATE) ...)",
    "competence": "(C NAME [(seconds N)] [(goal ...)] (elements ...))",
    "list of elements": "(elements ((LABEL ...)) ((LABEL ...)) ...)",
    "priority group": "((LABEL ...) (LABEL ...) ...)",
    "element": "(LABEL [(trigger ...)] TARGET [RETRIES])",
    "drive collection": "(RDC NAME [(goal ...)] (drives ...))",
    "list of drives": "(drives ((LABEL ...)) ((LABEL ...)) ...)",
    "drive": "(LABEL [(trigger ...)] TARGET [(seconds N)])",
    "goal": "(goal ((SENSE ...) ...))",
    "trigger": "(trigger ((SENSE ...) ...))",
    "sense": "(NAME [VALUE [PREDICATE]])",
    "period": "(UNIT NUMBER)",
}

_Read = TypeVar("_Read")


class MisshapenError(Exception):
    """The rest of a form cannot be read. The cause has been reported."""


class FormReader:
    """A cursor over a form's items."""

    def __init__(self, form: Form, noun: str, report: Report) -> None:
        self.form, self.report = form, report
        self.rest = form.items[::-1]  # the next item is the last
        self.call_it(noun)

    def call_it(self, noun: str) -> None:
        """Say what kind of form this is, as a key of `_SHAPES`."""
        self._noun, self.form.title = noun, f"the {noun}"

    @property
    def span(self) -> Span:
        return self.report.source.span(self.form.start, self.form.end)

    @property
    def next(self) -> Part | None:
        return self.rest[-1] if self.rest else None

    def token(self, *kinds: str) -> Token | None:
        """Take the next item if it is a token of one of these kinds."""
        return cast(Token, self.rest.pop()) if self.rest and self.rest[-1].kind in kinds else None

    def inner(self, noun: str, fits: bool = True) -> "FormReader | None":
        """Take the next item if it is a form and `fits`, and return a reader of it."""
        if not (fits and isinstance(self.next, Form)):
            return None
        return FormReader(cast(Form, self.rest.pop()), noun, self.report)

    def name(self, wanted: str, *kinds: str) -> Token:
        """Take the form's name or label, by which later messages call it."""
        token = self.token(*kinds) or self.fail(wanted)
        self.form.title += f" {quoted(token)}"
        return token

    def keyword(self, *keywords: str) -> str:
        """Take one of these keywords, in any case. One that is misspelt is reported, and read as meant."""
        word = self.next if isinstance(self.next, Token) else ""
        meant = next((keyword for keyword in keywords if keyword.lower() == word.lower()), None)
        if not meant and isinstance(word, Token) and (meant := nearest_name(word, keywords)):
            span = span_of(self.report.source, word)
            self.report.error(span, "unknown-keyword", f"unknown keyword {quoted(word)}", suggest(meant))
        if not meant:
            self.fail("a keyword" if len(keywords) > 1 else f"the keyword {quoted(keywords[0])}")
        self.rest.pop()
        return meant

    def each(self, noun: str, read: Callable[["FormReader"], _Read]) -> tuple[_Read, ...]:
        """Read all the remaining items as forms of one kind, and leave out those that are misshapen."""
        if self.rest and self.next is self.form.items[0] and isinstance(self.next, Token):
            self.fail(f"each {noun} in brackets")
        found = []
        while self.rest:
            if items := self.inner(noun):
                with suppress(MisshapenError):
                    found.append(read(items))
                    items.finish()
            elif words := list(iter(lambda: self.token(*ATOMS), None)):
                self.unexpected(words[0], words[-1])
        return tuple(found)

    def finish(self) -> None:
        """Report any items that are left."""
        if self.rest:
            self.unexpected(self.rest[-1], self.rest[0])

    def unexpected(self, first: Part, last: Part | None = None) -> None:
        """Report that the items from `first` to `last` have no place in this form."""
        span = span_of(self.report.source, first, last)
        self._error(span, "unexpected-text", f"{self._written(span)} does not belong in {self.form.title}")

    def fail(self, wanted: str) -> NoReturn:
        """Report that the next item is not what is wanted, and raise MisshapenError."""
        title, source = self.form.title, self.report.source
        if self.rest:
            span = span_of(source, self.rest[-1])
            self._error(span, "unexpected-text", f"{title} needs {wanted} here, not {self._written(span)}")
        else:
            at = self.form.items[-1].end if self.form.items else self.form.start + 1
            self._error(source.span(at, at), "missing-item", f"{title} lacks {wanted}")
        raise MisshapenError

    def _written(self, span: Span) -> str:
        return quoted(" ".join(self.report.source.text[span.start : min(span.end, span.start + 400)].split()))

    def _error(self, span: Span, code: str, message: str) -> None:
        self.report.error(span, code, message, source_fix(f"write the {self._noun} as {_SHAPES[self._noun]}"))
