"""What the checks say of a name that is commented out."""

import pytest

from posh.diagnostics import Report
from posh.plan.reader import read_plan
from posh.plan.resolver import Vocabulary, check_names

TEXT = """\
; lap: 2
; (AP in-the-header (a))
(
  (use "part.lap")
  ;~ (AP meal (sit eat))
  ;(C
  ;   forage (elements))
  ; Prose that mentions (AP nap) is not muting.
  ;~ (const $gap 3)
  (RDC life (drives ((a TARGET)
                     ;~ (c eat)
                     ))))
"""


def problem(target, text=TEXT):
    plan, found = read_plan(text.replace("TARGET", target), "p.lap", {"part.lap": "(\n;~ (AP far (x))\n)"})
    report = Report(plan.source)
    check_names(plan, Vocabulary(frozenset(), frozenset()), report)
    first = next(one for one in (*found, *report.diagnostics) if one.severity == "error")
    return f"{first.message}; {first.fix}"


@pytest.mark.parametrize(
    ("target", "what", "place"),
    [
        ("meal", "pattern 'meal'", "line 5"),
        ("forage", "competence 'forage'", "line 6"),
        ("idle($gap)", "constant '$gap'", "line 9"),
        ("far", "pattern 'far'", "line 2 of part.lap"),
    ],
)
def test_a_muted_name_is_said_to_be(target, what, place):
    assert problem(target) == f"the {what} cannot be used, as it is muted; unmute it, on {place}"


@pytest.mark.parametrize("target", ["in-the-header", "nap", "eat"])
def test_only_forms_at_the_top_level_count(target):
    assert "mute" not in problem(target)


def test_a_muted_use_may_be_the_cause():
    text = TEXT.replace("(use", ";~ (use")
    assert problem("far", text).endswith('if it comes from "part.lap", unmute the use of that on line 4')
