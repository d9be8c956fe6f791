"""Warnings about drives and elements that never run."""

import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posh import Library, parse_plan
from posh.library import catalogue_of
from posh.plan.checks import check_plan
from tests.posh.plan.checks.helpers import Typed, codes, competence, ranked, warnings_of
from tests.support.depth import tries
from tests.support.scripted_agent import ScriptedAgent, plan_text


def test_a_goal_that_always_holds_unless_a_library_overrides_it():
    assert codes(["(d idle)"], goal="(goal (succeed))") == ["goal-always-holds"]
    catalogue = catalogue_of(Library(senses={"succeed": lambda: False}))
    assert codes(["(d idle)"], goal="(goal (succeed))", catalogue=catalogue) == []


@pytest.mark.parametrize(
    ("triggers", "blamed"),
    [
        (("", "(x)"), "'m0'"),
        (("(succeed)", "(x)"), "'m0'"),
        (("(x 5 >)", "(y) (x 10 >=)"), "'m0'"),
        (("(z)", "(x) (y 1 <)", "(w) (y 0) (x true)"), "'m1'"),
        (("(x 5 <)", "(x 5 >=)", "(x 0 >) (y)"), "'m0' .* and 'm1'"),
    ],
)
def test_the_last_never_gets_a_turn(triggers, blamed):
    [drive], [element] = (
        warnings_of(ranked(*triggers)),
        warnings_of(["(d job)"], competence(ranked(*triggers))),
    )
    assert (drive.code, element.code) == ("starved-drive", "shadowed-element")
    for found in drive, element:
        assert re.search(f"'m{len(triggers) - 1}' never runs: .*{blamed}", found.message)


@pytest.mark.parametrize("triggers", [("(x 10 >=)", "(x 5 >)"), ("(x) (y)", "(x)"), ("(x 1 =)", "(x)")])
def test_a_wider_trigger_below_gets_its_turn(triggers):
    assert codes(ranked(*triggers)) == []


def test_both_answers_of_a_true_or_false_sense_leave_nothing():
    drives = ["(x (trigger (flag)) a)", "(y (trigger ((flag 0))) a)", "(z idle)"]
    assert codes(drives, catalogue=catalogue_of(Typed)) == ["starved-drive"]


def test_a_period_a_limit_or_an_equal_rank_leaves_a_turn():
    assert codes(["(x a (seconds 1))", "(y b)"]) == []
    assert codes(["(x a) (y b)"]) == []
    assert codes(["(d job)"], competence(["(x a 2)", "(y a 2)", "(z b)"])) == []
    assert codes(["(x a (ticks 1))", "(y b)"], kind="SDC") == ["starved-drive"]
    assert codes(["(d job)"], competence(["(x a -1) (y b)"])) == ["shadowed-element"]


def test_an_element_that_waits_for_its_own_goal():
    [found] = warnings_of(["(d job)"], competence(ranked("(x 9 >)", "(x 2 >)"), goal="(x 5 >)"))
    assert "'m0' never runs: whenever its trigger holds, so does the goal" in found.message


def test_duplicates():
    assert codes(ranked("(x 1 =) (y) (x 1.0 eq)")) == ["duplicate-condition"]
    assert codes(["(x (trigger (p q)) a (hz 1))", "(y (trigger (q p)) a (seconds 1))"]) == ["duplicate-drive"]
    assert codes(["(d job)"], competence(["(x (trigger (p)) a)"] * 2)) == ["duplicate-element"]
    assert codes(["(same (trigger (p)) a)", "(same (trigger (q)) a)"]) == []


def test_a_long_list_and_a_long_chain_are_checked_to_the_end():
    drives = ranked(*(f"(x {n} =) (y {n} >)" for n in range(1500)), "(x 1499 =) (y 2000 >)")
    chain = " ".join(f"(C c{n} (elements ((e c{n + 1}))))" for n in range(1500))
    assert codes([*drives, "(d c0)"], chain) == ["starved-drive"]


TESTS = st.builds(
    "({} {} {})".format,
    st.sampled_from("xy"),
    st.sampled_from(["0", "1", "2", "true", "nil", "red"]),
    st.sampled_from(["==", "!=", "<", "<=", ">", ">="]),
)
TRIGGERS = st.lists(TESTS | st.sampled_from(["(x)", "(y)"]), max_size=2).map(" ".join)
VALUES = [-1, 0, 0.5, 1, 1.5, 2, 3, None, "", "blue", "red", "white", (), (1,)]


@settings(max_examples=tries(50))
@given(st.lists(TRIGGERS, min_size=1, max_size=4))
def test_what_is_said_never_to_run_never_does_in_the_engine(triggers):
    text = plan_text(ranked(*triggers))
    scripted, fired = ScriptedAgent(text, {"x": 0, "y": 0}, "a0 a1 a2 a3"), set()
    for scripted.senses["x"], scripted.senses["y"] in product(VALUES, repeat=2):
        fired.add(scripted.tick())
    dead = {
        f"a{found.line - 3}"
        for found in check_plan(parse_plan(text))
        if found.code in ("starved-drive", "contradictory-trigger") or "never holds" in found.message
    }
    assert not dead & fired
    if "(y" not in text:  # with one sense, nothing is missed either
        assert len(dead | fired - {""}) == len(triggers)
