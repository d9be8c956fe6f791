"""A search's numbers, put into a plan that has been edited since."""

import pytest

from posh import parse_plan
from posh_arena.libraries import catalogue_for
from posh_arena.registry import installed_world
from posh_arena.tuning.merging import merge_tuned
from posh_arena.tuning.result import TunedValue

PLAN = """; lap: 2
((const $drones 24)
 (RDC life (drives
  ((strike (trigger ((force_size 70 >=))) attack))
  ((grow (trigger ((drone_count $drones <))) spawn_drone (seconds 2))))))
"""
TUNED = {"$drones": (24, 31), "strike.force_size": (70, 42), "grow.period": (2, 3)}


def tuned(text):
    return text.replace("24", "31").replace("70", "42").replace("seconds 2", "seconds 3")


def merged(text):
    changes = tuple(TunedValue(name, None, *values) for name, values in TUNED.items())
    return merge_tuned(
        changes, parse_plan(PLAN), parse_plan(text), catalogue_for(installed_world("rts"), (), None)[0]
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("(drives", "(drives ; a note\n ((first (trigger ((gas_count 9 >))) idle))"),
        ("(strike ", "(go "),
        ("((force_size", "((force_size 99 <) (force_size"),
    ],
)
def test_the_numbers_find_their_places(old, new):
    found = merged(edited := PLAN.replace(old, new))
    assert (found.text, found.skipped) == (tuned(edited), [])


@pytest.mark.parametrize("new", ["(force_size 55 >=)", "(is_attacking)"])
def test_a_number_that_was_edited_or_removed_stays_so(new):
    found = merged(edited := PLAN.replace("(force_size 70 >=)", new))
    assert (found.text, found.skipped) == (tuned(edited), ["strike.force_size"])
