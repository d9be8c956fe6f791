"""Reads the header's `; parameter: Driver.gap = 1.5` lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from posh.diagnostics import Report, quoted
from posh.plan.model import Comment, Name, Number, Setting
from posh.plan.syntax.literals import number_at
from posh.source import Span

# It takes a dotted name or an `=`, so that an old file's "; parameter: the speed" stays the prose that it is.
_FIRST = re.compile(
    r"[;#]+\s*parameters?\s*:\s*(?P<name>[^\s=;#:]+(?=\s*=)|\w+\.\w[^\s=;#:]*)\s*(?P<sign>=?)(?P<numbers>[^;#]*).*",
    re.IGNORECASE,
)
_FURTHER = re.compile(r"[;#]+\s*+(?P<numbers>(?:[-+\u2212]?[.,]?[0-9][^\s;#]*+\s*+)++)(?:[;#].*)?")
_SHAPE = "write '; parameter: Behaviour.name = 1.5'"

_Line = tuple[Comment, re.Match[str]]


def is_parameter(comment: str) -> bool:
    """Whether a comment starts a parameter's setting."""
    return bool(_FIRST.fullmatch(comment))


def parameter_lines(comments: Iterable[Comment]) -> list[list[_Line]]:
    """The comment lines of each parameter: its own, and those just below it that hold only numbers."""
    found: list[list[_Line]] = []
    for comment in comments:
        if match := _FIRST.fullmatch(comment.text):
            found.append([(comment, match)])
        elif found and found[-1][-1][0].span.line == comment.span.line - 1:
            found[-1] += [(comment, match)] if (match := _FURTHER.fullmatch(comment.text)) else []
    return found


def read_parameters(comments: Iterable[Comment], report: Report) -> tuple[Setting, ...]:
    """Read the parameters that these comments set, and report the malformed ones."""
    settings: dict[str, Setting] = {}
    for lines in parameter_lines(comments):
        comment, first = lines[0]
        name = Name(span_in(comment, *first.span("name")), unicodedata.normalize("NFC", first["name"]))
        if not first["sign"]:
            report.error(name.span, "bad-parameter", f"{quoted(name.text)} needs '=' after it", _SHAPE)
        elif not (numbers := tuple(number for line in lines for number in _numbers(*line, report))):
            report.error(name.span, "bad-parameter", f"{quoted(name.text)} is given no value", _SHAPE)
        elif name.text in settings:
            message = f"line {settings[name.text].span.line} already sets {quoted(name.text)}"
            report.error(name.span, "bad-parameter", message, "remove one of the two")
        else:
            span = report.source.span(comment.span.start, lines[-1][0].span.end)
            settings[name.text] = Setting(span, name, numbers)
    return tuple(settings.values())


def _numbers(comment: Comment, line: re.Match[str], report: Report) -> Iterator[Number]:
    listed = False
    for word in re.compile(r"\S+").finditer(comment.text, *line.span("numbers")):
        span = span_in(comment, *word.span())
        if word[0].strip(",[]()") != word[0]:
            if not listed:
                fix = "separate the numbers with spaces, with no commas or brackets"
                report.error(span, "bad-number", f"{quoted(word[0])} is not a number", fix)
            listed = True
            yield Number(span, 1)
        else:
            yield number_at(span, word[0], report)


def span_in(comment: Comment, start: int, end: int) -> Span:
    """The span of `comment.text[start:end]` in the plan."""
    at = comment.span
    return Span(at.start + start, at.start + end, at.line, at.column + start)
