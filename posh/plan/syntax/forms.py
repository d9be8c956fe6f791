"""Takes the items of a form in order, and reports those that are missing or out of place."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn, TypeVar, cast

from posh.diagnostics import Report, nearest_name, quoted, source_fix, suggest
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.sexpr import Form, Part
from posh.source import Source, Span

# The codes of a form that has the wrong shape, as it has when a bracket is wrong.
MISSHAPEN = frozenset({"missing-item", "unexpected-text", "unclosed-bracket", "extra-bracket", "bad-call"})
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
    "constant": "(const $NAME VALUE)",
    "use": '(use NAME) or (use "PATH")',
}

_Read = TypeVar("_Read")


class NewForm(NamedTuple):
    """A use of something that version 1 lacks, and what a message calls it."""

    name: str
    span: Span


class SyntaxReport(Report):
    """A report that knows which version of the language is being read, and which new forms it has met."""

    def __init__(self, source: Source, version: int) -> None:
        super().__init__(source)
        self.version = version
        self.new_forms: list[NewForm] = []

    def span(self, first: Part, last: Part | None = None) -> Span:
        return self.source.span(first.start, (last or first).end)

    def written(self, first: Part, last: Part | None = None) -> str:
        """The start of the text from `first` to `last`, on one line."""
        return " ".join(self.source.text[first.start : min((last or first).end, first.start + 400)].split())

    def new_form(self, name: str, first: Part, last: Part | None = None) -> None:
        self.new_forms.append(NewForm(name, self.span(first, last)))

    def warn_of_old_meaning(self, first: Part, last: Part, meaning: str) -> None:
        """Warn that text which looks like version 2 means something else in this plan of version 1."""
        message = f"{quoted(self.written(first, last))} is {meaning} in version 1 of the language"
        fix = source_fix("for version 2, start the file with the line '; lap: 2'")
        self.warning(self.span(first, last), "needs-version-2", message, fix)


class MisshapenError(Exception):
    """The rest of a form cannot be read. The cause has been reported."""


class FormReader:
    """A cursor over a form's items."""

    def __init__(self, form: Form, noun: str, report: SyntaxReport) -> None:
        self.form, self.report = form, report
        self.rest = form.items[::-1]  # the next item is the last
        self.call_it(noun)

    def call_it(self, noun: str) -> None:
        """Say what kind of form this is, as a key of `_SHAPES`."""
        self._noun, self.form.title = noun, f"the {noun}"

    @property
    def span(self) -> Span:
        return self.report.span(self.form)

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
            span = self.report.span(word)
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
        message = f"{quoted(self.report.written(first, last))} does not belong in {self.form.title}"
        self._error(self.report.span(first, last), "unexpected-text", message)

    def fail(self, wanted: str) -> NoReturn:
        """Report that the next item is not what is wanted, and raise MisshapenError."""
        title, source = self.form.title, self.report.source
        if self.rest:
            message = f"{title} needs {wanted} here, not {quoted(self.report.written(self.rest[-1]))}"
            self._error(self.report.span(self.rest[-1]), "unexpected-text", message)
        else:
            at = self.form.items[-1].end if self.form.items else self.form.start + 1
            self._error(source.span(at, at), "missing-item", f"{title} lacks {wanted}")
        raise MisshapenError

    def _error(self, span: Span, code: str, message: str) -> None:
        self.report.error(span, code, message, source_fix(f"write the {self._noun} as {_SHAPES[self._noun]}"))
