"""The settings in the comments above a plan: `; lap: 1` and `; world: NAME`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from posh.plan.atoms import is_name
from posh.plan.diagnostics import Report, quoted
from posh.plan.model import Comment

NEWEST_VERSION = 1

# One word only, so that an old file's "; world: a field of sheep" stays the prose that it is.
_SETTING = re.compile(r"[;#]+\s*(lap|world)\s*:\s*([^\s;#]+)\s*(?:[;#].*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Header:
    version: int
    world: str | None


def read_header(comments: Iterable[Comment], report: Report) -> Header:
    settings: dict[str, str] = {}
    for comment in comments:
        match = _SETTING.fullmatch(comment.text)
        if not match:
            continue
        key, value = match[1].lower(), match[2]
        span = report.source.span(comment.span.start + match.start(2), comment.span.start + match.end(2))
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
    return Header(int(settings.get("lap", 1)), settings.get("world"))
