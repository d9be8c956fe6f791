"""Resolving names, and the diagnostics for unknown ones."""

import pytest

from posh import Agent, Library, PlanError, parse_plan
from posh.library import catalogue_of
from posh.plan.checks import check_draft, check_plan, read_draft
from tests.support.scripted_agent import ScriptedAgent, plan_text

LIBRARY = Library(senses={"is_hungry": lambda: True}, actions={"eat": lambda: True, "jump": lambda: True})


def check(drives, definitions=""):
    return check_plan(parse_plan(plan_text(drives, definitions)), catalogue_of(LIBRARY))


def test_without_a_library_names_are_not_checked():
    assert check_plan(parse_plan(plan_text(["(d (trigger (who)) knows)"]))) == []


@pytest.mark.parametrize("typo", ["is_hungy", "IS_HUNGRY", "is-hungry"])
def test_a_typo_gets_a_suggestion(typo):
    [found] = check([f"(d (trigger ({typo})) eat)"])
    assert (found.severity, found.code, found.fix) == ("error", "unknown-name", "did you mean 'is_hungry'?")
    assert (found.suggestion, found.source_only_fix) == ("is_hungry", False)


def test_definitions_are_suggested_too_and_wild_guesses_are_not():
    _, *found = check(["(d diner) (e xylophone)"], "(AP dinner (eat))")
    assert found[0].fix == "did you mean 'dinner'?"
    assert "posh list primitives" in found[1].fix
    assert (found[1].suggestion, found[1].source_only_fix) == (None, True)


def test_an_unknown_name_is_an_error_only_where_a_drive_can_reach_it():
    definitions = "(C job (elements ((e used))))\n(AP used (fly))\n(AP spare (swim))"
    found = [each for each in check(["(d job)"], definitions) if each.code != "unused-definition"]
    assert [(each.line, each.severity) for each in found] == [(2, "error"), (3, "warning")]
    with pytest.raises(PlanError) as caught:
        Agent(parse_plan(plan_text(["(d job)"], definitions)), LIBRARY)
    assert caught.value.diagnostics == found


def test_an_agent_runs_in_spite_of_warnings_and_keeps_them():
    scripted = ScriptedAgent(plan_text(["(d a)"], "(AP spare (seocnds 1) (swim))"))
    assert [found.code for found in scripted.agent.warnings] == ["unknown-unit", "unknown-name"]
    assert scripted.tick() == "a"


def test_senses_and_actions_cannot_stand_in_for_each_other():
    assert [found.code for found in check(["(d (trigger (eat)) is_hungry)"])] == [
        "not-a-sense",
        "not-an-action",
    ]


def test_the_built_in_names_need_no_library():
    drives = ["(x (trigger (fail)) a)", "(y (trigger (false)) a)", "(z (trigger (succeed true)) go)"]
    assert ScriptedAgent(plan_text(drives, "(AP go (idle b))", "RDC")).tick() == "b"


def test_a_library_overrides_built_in_names():
    scripted = ScriptedAgent(plan_text(["(d (trigger (fail)) idle)"]), {"fail": True}, "idle")
    assert scripted.tick() == "idle"


def test_in_a_pattern_a_sense_comes_first_unless_it_is_only_built_in():
    scripted = ScriptedAgent(plan_text(["(d go)"], "(AP go (both fail))", "RDC"), {"both": True}, "both fail")
    assert (scripted.tick(), scripted.read) == ("fail", ["both"])


def test_a_definition_wins_over_a_primitive_with_a_warning():
    scripted = ScriptedAgent(plan_text(["(d a)"], "(AP a (b))"))
    assert scripted.tick() == "b"
    assert [found.code for found in scripted.agent.warnings] == ["hides-primitive"]


def test_a_pattern_may_wrap_the_action_of_its_own_name():
    scripted = ScriptedAgent(
        plan_text(["(d twice)"], "(AP jump (a jump)) (AP twice (jump jump))", "RDC"), actions="a jump"
    )
    assert (scripted.tick(), scripted.agent.warnings) == ("a jump a jump", [])


def test_a_plan_with_no_collection_checks_but_makes_no_agent():
    plan = parse_plan("((AP go (eat)))")
    assert [found.severity for found in check_plan(plan, catalogue_of(LIBRARY))] == ["warning"]
    with pytest.raises(PlanError, match="no drive collection"):
        Agent(plan, LIBRARY)


def test_names_are_checked_in_a_file_that_has_other_errors(tmp_path):
    path = tmp_path / "plan.lap"
    path.write_text(plan_text(["(d eet (secnds 1))", "(e ea.t)"]))
    found = check_draft(*read_draft(path), catalogue_of(LIBRARY))
    assert [each.code for each in found] == ["unknown-name", "unknown-unit", "bad-name"]
