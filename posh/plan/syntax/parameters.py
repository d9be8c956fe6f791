"""Reads the header's `; parameter: Driver.gap = 1.5` lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from posh.diagnostics import Fix, Report, nearest_name, quoted, source_fix, suggest
from posh.library.parameter import Parameter
from posh.plan.model import Comment, Name, Number, Plan, Setting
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


def check_parameter_placement(plan: Plan, report: Report) -> None:
    for (comment, first), *_ in parameter_lines(c for c in plan.comments if c.span.start > plan.span.start):
        message = f"this does not set {quoted(first['name'])}, because it is not in the header"
        report.warning(comment.span, "misplaced-parameter", message, "move it above the plan's first bracket")


def check_parameters(plan: Plan, declared: Mapping[str, Parameter], report: Report) -> None:
    for setting in plan.parameters:
        name, count = quoted(setting.name.text), len(setting.numbers)
        if (parameter := declared.get(setting.name.text)) is None:
            fix = _nearest(setting.name.text, declared)
            report.error(setting.name.span, "unknown-parameter", f"unknown parameter {name}", fix)
            continue
        if count != (wanted := len(parameter.defaults)):
            message = f"{name} takes {wanted} {'number' if wanted == 1 else 'numbers'}, and is given {count}"
            report.error(setting.name.span, "parameter-count", message)
        for number in setting.numbers:
            written = plan.text[number.span.start : number.span.end]
            if not parameter.low <= number.value <= parameter.high:
                report.error(
                    number.span, "parameter-range", f"{name} must be {parameter.range}, not {written}"
                )
            elif parameter.whole and number.value != int(number.value):
                report.error(number.span, "parameter-range", f"{name} must be a whole number, not {written}")


def _nearest(name: str, declared: Mapping[str, Parameter]) -> Fix | str:
    if not declared:
        return "no behaviour here has any"
    alike = [known for known in declared if known.rpartition(".")[2] == name.rpartition(".")[2]]
    nearest = alike[0] if len(alike) == 1 else nearest_name(name, declared)
    return suggest(nearest) or source_fix("'posh list primitives' shows the parameters")
