"""Warnings about single triggers, goals and conditions."""

import pytest

from posh.library import catalogue_of
from tests.posh.plan.checks.helpers import Typed, codes, ranked, warnings_of


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("(flag 5 >)", "never holds, because 'flag' is true or false"),
        ("(flag 5 <)", "always holds, because 'flag' is true or false"),
        ("(flag 0 >=)", "always holds"),
        ("(flag yes)", "never holds"),
        ("(count 2.5 =)", "never holds, because 'count' is a whole number"),
        ("(count lots >)", "never holds"),
        ("(colour blue)", "never holds, because 'colour' is 'red' or 'green'"),
        ("(level high)", "never holds, because 'level' is a number or nil"),
        ("(anything nil <)", "never holds, because nothing is above or below nil"),
        ("(succeed 5)", "never holds"),
    ],
)
def test_a_comparison_that_the_type_decides(condition, verdict):
    catalogue = catalogue_of(Typed)
    [in_trigger] = warnings_of([f"(d (trigger ({condition})) a)"], catalogue=catalogue)
    [in_pattern] = warnings_of(["(d go)"], f"(AP go ({condition} a))", catalogue)
    for found in in_trigger, in_pattern:
        assert (found.code, found.source_line[found.column - 1 :][: found.length]) == (
            "bad-comparison",
            condition,
        )
        assert verdict in found.message


@pytest.mark.parametrize(
    "condition",
    [
        "(flag 0 >)",
        "(flag 1.0 =)",
        "(flag False)",
        "(count 2.5 <)",
        "(level nil)",
        "(colour red)",
        "(anything 5)",
    ],
)
def test_a_fair_comparison_passes(condition):
    assert codes([f"(d (trigger ({condition})) a)"], catalogue=catalogue_of(Typed)) == []


@pytest.mark.parametrize(
    "guard", ["(x 5 >) (y) (x 3 <)", "(x) (x 0 =)", "(x red) (x blue)", "(x 1 >=) (x 1 <=) (x 1 !=)"]
)
def test_conditions_that_contradict(guard):
    assert codes(ranked(guard)) == ["contradictory-trigger"]
    assert codes(["(d a)"], goal=f"(goal ({guard}))") == ["impossible-goal"]


def test_no_whole_number_lies_between_neighbours():
    drives = ["(d (trigger ((count 3 >) (count 4 <))) a)"]
    assert (codes(drives), codes(drives, catalogue=catalogue_of(Typed))) == ([], ["contradictory-trigger"])


@pytest.mark.parametrize("never", ["", "(fail)", "(succeed 0)", "(false) (x)"])
def test_saying_never_on_purpose_gets_no_warning(never):
    assert codes(ranked("(fail)", "(x)"), goal=f"(goal ({never}))") == []


def test_a_quoted_condition_is_also_given_in_infix_form():
    [found] = warnings_of(ranked("(n 5 gt) (n  2)"))
    assert found.message.endswith("'(n 2)' contradicts '(n 5 gt)'")
    assert found.infix_message == "this trigger can never hold: 'n == 2' contradicts 'n > 5'"


@pytest.mark.parametrize(("condition", "source_only"), [("(flag 5 >)", True), ("(count 2.5 =)", False)])
def test_a_fix_that_gives_lap_text_is_marked(condition, source_only):
    [found] = warnings_of([f"(d (trigger ({condition})) a)"], catalogue=Typed)
    assert found.source_only_fix == source_only
