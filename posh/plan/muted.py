"""Finds the names of muted definitions and constants, so that a check can say why a name is unknown."""

import re
import unicodedata
from typing import NamedTuple

from posh.diagnostics import Fix
from posh.plan.model import Plan

_MARK = r"[;#]++~?"
_GAP = rf"(?:\s|{_MARK})"
_OPENING = re.compile(rf"{_MARK}[ \t]*+\({_GAP}*+(AP|C|const){_GAP}++([^\s();#]+)", re.IGNORECASE)
_NOUNS = {"ap": "pattern", "c": "competence", "const": "constant"}


class MutedName(NamedTuple):
    """What a muted name would be, and the line on which it is commented out."""

    noun: str
    line: int


def muted_names(plan: Plan) -> dict[str, MutedName]:
    """The patterns, competences and constants that are commented out, by name. A constant's has its `$`."""
    live = [form.span for form in (*plan.definitions, plan.collection) if form]
    found = {}
    for comment in reversed(plan.comments):
        at = comment.span.start
        opening = _OPENING.match(plan.text, at) if plan.span.start < at < plan.span.end else None
        # Inside a form, `(c eat)` is a drive or an element that is labelled `c`.
        if opening and not any(span.start < at < span.end for span in live):
            name = unicodedata.normalize("NFC", opening[2])
            found[name] = MutedName(_NOUNS[opening[1].lower()], comment.span.line)
    return found


def unmuting_fixes(plan: Plan) -> dict[str, Fix]:
    """The fix for each name that is unknown only because it is muted."""
    return {
        name: Fix(
            f"the {muted.noun} of that name on line {muted.line} is muted (commented out), so unmute it"
        )
        for name, muted in muted_names(plan).items()
    }
