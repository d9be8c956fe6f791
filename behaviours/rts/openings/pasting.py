"""Makes a pattern of an opening that is pasted into the editor."""

import re

from behaviours.rts.openings.reader import read_opening
from behaviours.rts.openings.writer import pattern_of
from posh.diagnostics import Diagnostic, PlanError
from sim.rts.rules.model import Rules

_FILE = "the opening"
_LIKE_AN_OPENING = re.compile(r"""^[^\w(;]*\d|^\s*[\[{"]""", re.MULTILINE)
_LIKE_A_PLAN = re.compile(r"\s*(?:\(\s*(?:\(|AP\b|C\b)|; lap)")


def pattern_from(text: str, rules: Rules) -> tuple[str, list[Diagnostic]] | None:
    """Return an opening's pattern and notes, or None for other text. Raises PlanError for a bad opening."""
    if _LIKE_A_PLAN.match(text):
        return None
    try:
        opening = read_opening(text, _FILE, rules)
    except PlanError as error:
        is_list = re.search(r"\w\s*[,\n]\s*\w", text) and any(found.suggestion for found in error.diagnostics)
        if is_list or _LIKE_AN_OPENING.search(text):
            raise
        return None
    notes = opening.notes
    if opening.scout_at or opening.attacks or opening.gas_limit:
        message = "scouting, attacking and a limit on gas are not steps of the pattern, and need drives"
        notes = [*notes, Diagnostic(_FILE, 1, 1, "warning", "opening-note", message)]
    return pattern_of(opening), notes
