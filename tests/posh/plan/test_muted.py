"""The names of what is commented out."""

from posh import parse_plan
from posh.plan.muted import muted_names

TEXT = """\
; (AP in-the-header (a))
(
  ;~ (AP meal (sit eat))
  ;(C
  ;   forage (elements))
  ; Prose that mentions (AP nap) is not muting.
  ;~ (const $gap 3)
  (RDC life (drives ((a meal)
                     ;~ (c eat)
                     ))))
"""


def test_only_forms_at_the_top_level_count():
    assert muted_names(parse_plan(TEXT)) == {
        "meal": ("pattern", 3),
        "forage": ("competence", 4),
        "$gap": ("constant", 7),
    }
