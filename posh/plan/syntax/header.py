"""Reads a plan's header: `; lap: 2`, `; world: NAME` and `; parameter: ...` in the comments above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from posh.diagnostics import Report, nearest_name, quoted
from posh.plan.model import Comment, Plan, Setting
from posh.plan.syntax.literals import is_name
from posh.plan.syntax.parameters import is_parameter, parameter_lines, read_parameters, span_in
from posh.source import Span

NEWEST_VERSION = 2

# One word only, so that an old file's "; world: a field of sheep" stays the prose that it is.
_SETTING = re.compile(r"[;#]+\s*(lap|world)\s*:\s*([^\s;#]+)\s*(?:[;#].*)?", re.IGNORECASE)
# Each is a whole line in the shape of a setting, which prose is not.
_NEAR_SETTING = re.compile(r"[;#]+\s*+(\w++)\s*+(:?=|:)\s*+([\w-]++)\s*+(?:[;#].*)?")
_NEAR_PARAMETER = re.compile(
    r"[;#]+\s*+(\w++)[\s:=]++([\w.]++)(\s*+[=:]\s*+|\s++)((?:[-+]?\.?[0-9][0-9.eE+-]*+\s*+)++)(?:[;#].*)?"
)


@dataclass(frozen=True, slots=True)
class PlanHeader:
    """The settings in a plan's header."""

    version: int
    world: str | None
    parameters: tuple[Setting, ...]
    names_version: bool


def is_setting(comment: str) -> bool:
    """Whether a comment above a plan would set its version or a parameter."""
    setting = _SETTING.fullmatch(comment)
    return setting[1].lower() == "lap" if setting else is_parameter(comment)


def opening_words(plan: Plan) -> str:
    """The prose of a plan's header: its comments, without the settings and the comment marks."""
    header = [comment for comment in plan.comments if comment.span.start < plan.span.start]
    values = {comment for lines in parameter_lines(header) for comment, _ in lines}
    above = (comment.text for comment in header if comment not in values)
    return "\n".join(text.lstrip(";#").strip() for text in above if not _SETTING.fullmatch(text)).strip()


def world_span(plan: Plan) -> Span:
    """Where the header names the plan's world."""
    for comment in plan.comments:
        match = _SETTING.fullmatch(comment.text)
        if match and match[1].lower() == "world" and match[2] == plan.world:
            return span_in(comment, *match.span(2))
    return plan.span


def _intended_setting(text: str) -> str | None:
    """The setting that a comment was probably meant to be, or None."""
    if match := _NEAR_SETTING.fullmatch(text):
        word, value = match[1].lower(), match[3]
        if sorted(word) == sorted("world") and is_name(value):
            return f"; world: {value}"
        if word == "lap" and value.isdecimal():
            return f"; lap: {value}"
    if match := _NEAR_PARAMETER.fullmatch(text):
        word, name, sign, numbers = match.groups()
        is_keyword = word.lower() in ("parameter", "param", "params") or nearest_name(word, ["parameter"])
        if is_keyword and not name[0].isdigit() and ("." in name.strip(".") or "=" in sign):
            return f"; parameter: {name} = {numbers.strip()}"
    return None


def read_header(comments: Sequence[Comment], report: Report) -> PlanHeader:
    """Read the settings in the comments above a plan, and report the malformed ones."""
    settings: dict[str, str] = {}
    values = {comment for lines in parameter_lines(comments) for comment, _ in lines}
    for comment in comments:
        match = _SETTING.fullmatch(comment.text)
        if not match:
            if comment not in values and (meant := _intended_setting(comment.text)):
                message = "this looks like a setting, but is only a comment, and sets nothing"
                report.warning(comment.span, "bad-header", message, f"write {quoted(meant)}")
            continue
        key, value = match[1].lower(), match[2]
        span = span_in(comment, *match.span(2))
        if key == "lap" and not re.fullmatch(r"[1-9][0-9]{0,8}", value):
            fix = f"write '; lap: {NEWEST_VERSION}'"
            report.error(span, "bad-header", f"{quoted(value)} is not a version of the .lap format", fix)
        elif key == "lap" and int(value) > NEWEST_VERSION:
            message = f"this plan is in .lap format {value}, and this posh reads up to {NEWEST_VERSION}"
            report.error(span, "newer-format", message, "upgrade posh-bod")
        elif key == "world" and not is_name(value):
            report.warning(span, "bad-header", f"{quoted(value)} is not the name of a world, and is ignored")
        elif settings.setdefault(key, value) != value:
            message = f"the header already gives the {key} as {quoted(settings[key])}, so this is ignored"
            report.warning(span, "bad-header", message)
    parameters = read_parameters(comments, report)
    return PlanHeader(int(settings.get("lap", 1)), settings.get("world"), parameters, "lap" in settings)
