import pytest
from PySide6.QtCore import QPoint

from posh import load_plan
from posh.plan.edits import show_guard
from posh_arena import play
from tests.abode.user import SAMPLE, SHIFT

ORDER = [["strike"], ["keep-supply"], ["spare-supply"], ["drones"], ["rest"]]


def drive(user, label):
    return next(one for one in user.plan.collection.drives if one.label.text == label)


def definition(user, name):
    return next(one for one in user.plan.definitions if one.name.text == name)


def steps(user, name="two-overlords"):
    return [getattr(step, "sense", step).text for step in definition(user, name).steps]


def test_a_zergling_rush_built_from_nothing_through_the_interface_beats_passive(user):
    user.click(user.window.workspace.welcome.new)
    user.click(user.at("life", "add"))
    user.type("strike\nfound_enemy_b\n and force_size >= 6 and not is_att\n\nattack\n\n")
    user.press("Ctrl+D")
    user.type("scout\nhas_spawning_pool and not found_enemy_base and not scouting_drone\nscout_drone\n5 s\n")
    user.press("Ctrl+D")
    user.type("rush\n\nnew competence zerglings\n")
    user.press("Ctrl+E")
    user.type("pool\nnot has_spawning_pool\nbuild_spawning_pool\n")
    user.press("Ctrl+E")
    user.type("hatch\nhas_completed_spawning_pool\nspawn_zerglings\n")
    user.press("Alt+Up", "Ctrl+E")
    user.type("replace-drone\nhas_spawning_pool and drone_count < 6\nspawn_drone\n")
    user.drag(user.in_library("spawn_overlord"), user.at("rush", height=0.1))
    user.type("supply\nshown_supply_expected < 1\n1 s\n")
    user.will_answer(user.folder / "rush")
    user.press("Ctrl+S")

    assert user.ranks() == [["strike"], ["scout"], ["supply"], ["rush"]]
    assert [one.label.text for one in definition(user, "zerglings").elements] == [
        "hatch",
        "replace-drone",
        "pool",
    ]
    assert user.window.windowTitle() == "rush.lap - ABODE"
    assert play(user.folder / "rush.lap", vs="passive").winner == 0


def test_a_whole_new_drive_is_one_click_and_typing_and_one_step_to_undo(editing):
    editing.click(editing.at("life", "add"))
    editing.type("panic\ndrone_count < 2\ndefend\n3 s\n")
    made = drive(editing, "panic")
    assert (show_guard(made.trigger), made.target.text, made.period.length) == (
        "drone_count < 2",
        "defend",
        3000,
    )
    finished = editing.text
    editing.press("Ctrl+Z")
    assert editing.text == SAMPLE
    editing.press("Ctrl+Shift+Z")
    assert (editing.text, editing.selected) == (finished, "panic")


def test_a_threshold_edit_changes_one_token(editing):
    editing.double_click(editing.at("strike", "clause"))
    assert editing.page.views.inline_editor.box.input.text == "force_size >= 70 and not is_attacking"
    editing.retype("force_size >= 40 and not is_attacking\n")
    assert editing.text == SAMPLE.replace("70", "40")


def test_a_number_tested_against_zero_is_not_shown_as_not(editing):
    editing.click("drones")
    editing.press("T")
    editing.retype("drone_count = 0 and not is_attacking\n")
    editing.press("T")
    assert editing.page.views.inline_editor.box.input.text == "drone_count == 0 and not is_attacking"


def test_a_bad_trigger_is_refused_at_the_field_and_stays_there_to_be_fixed(editing):
    editing.click("drones")
    editing.press("T")
    editing.retype("drone_count <\n")
    assert editing.page.views.inline_editor.box.error_label.isVisible()
    assert editing.text == SAMPLE
    editing.press("End")
    editing.type(" 12\n")
    assert editing.text == SAMPLE.replace("drone_count 9", "drone_count 12")


def test_escape_cancels_typing_and_a_click_elsewhere_keeps_it(editing):
    editing.double_click("rest")
    editing.type("nap")
    editing.press("Esc")
    assert editing.text == SAMPLE
    editing.press("F2")
    editing.type("nap")
    editing.click("strike")
    assert (editing.text, editing.selected) == (SAMPLE.replace("(rest", "(nap"), "strike")


def test_completion_offers_only_what_fits_and_describes_it(editing):
    editing.click("rest")
    editing.press("T")
    editing.type("atta")
    offered = editing.page.views.inline_editor.box.input.suggestions.completion.suggestions
    assert "attack" not in [one.text for one in offered]
    assert "Combat" in next(one.detail for one in offered if one.text == "is_attacking")
    editing.retype("is_att")
    editing.press("Tab", "Tab")
    editing.type("two-o\n")
    assert "(rest (trigger ((is_attacking))) two-overlords)" in editing.text


@pytest.mark.parametrize(
    ("height", "ranks"),
    [
        (0.1, [["strike"], ["rest"], ["keep-supply"], ["spare-supply"], ["drones"]]),
        (0.5, [["strike"], ["keep-supply", "rest"], ["spare-supply"], ["drones"]]),
        (0.9, [["strike"], ["keep-supply"], ["rest"], ["spare-supply"], ["drones"]]),
    ],
)
@pytest.mark.parametrize("perspective", ["Ctrl+1", "Ctrl+2"])
def test_one_drag_reorders_or_joins_a_priority(editing, perspective, height, ranks):
    editing.press(perspective)
    editing.drag("rest", editing.at("keep-supply", height=height))
    assert (editing.ranks(), editing.selected) == (ranks, "rest")


def test_escape_cancels_a_drag(editing):
    editing.drag("rest", "strike", "Esc")
    assert editing.text == SAMPLE


def test_alt_and_arrows_reorder_and_group(editing):
    editing.press("Down", "Down", "Alt+Down")
    assert editing.ranks()[:2] == [["keep-supply"], ["strike"]]
    assert editing.card("strike").row.note == "Leave once the army is big enough."
    editing.press("Alt+Right")
    assert editing.ranks()[0] == ["keep-supply", "strike"]
    editing.press("Alt+Left", "Alt+Up")
    assert editing.ranks() == ORDER


def test_mute_is_a_comment_that_comes_back_on_reopening(editing):
    editing.click("drones")
    editing.press("M", "Ctrl+S", "Ctrl+W")
    assert "drones" not in [
        one.label.text for one in load_plan(editing.folder / "plan.lap").collection.drives
    ]
    editing.window.workspace.open(editing.folder / "plan.lap")
    assert editing.card("drones").row.muted
    assert editing.card("rest").row.rank == "4"
    editing.click("drones")
    editing.press("M")
    assert editing.text == SAMPLE


def test_one_test_of_a_trigger_can_be_moved_muted_and_deleted(editing):
    editing.click("strike")
    editing.press("]", "Alt+Right")
    assert show_guard(drive(editing, "strike").trigger) == "not is_attacking and force_size >= 70"
    editing.press("M")
    assert show_guard(drive(editing, "strike").trigger) == "not is_attacking"
    assert [clause.muted for clause in editing.card("strike").row.clauses] == [False, True]
    editing.press("M", "[", "Del")
    assert show_guard(drive(editing, "strike").trigger) == "force_size >= 70"


def test_a_whole_trigger_or_goal_can_be_muted_and_deleted(editing):
    editing.click("strike")
    editing.press("Shift+M")
    assert show_guard(drive(editing, "strike").trigger) == ""
    assert [clause.muted for clause in editing.card("strike").row.clauses] == [True, True]
    editing.press("Shift+M")
    assert editing.text == SAMPLE
    editing.click("life")
    editing.press("T")
    editing.retype("\n")
    assert show_guard(editing.plan.collection.goal) == ""


def test_duplicate_and_delete_work_on_a_run_of_rows(editing):
    editing.click("drones")
    editing.press("Ctrl+Shift+D")
    assert len(editing.ranks()) == 6
    editing.click("keep-supply")
    editing.click("drones", SHIFT)
    editing.press("Alt+Up")
    assert editing.ranks()[3] == ["strike"]
    editing.press("Del")
    assert len(editing.ranks()) == 3
    editing.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert editing.text == SAMPLE


def test_steps_are_added_retyped_dragged_and_deleted(editing):
    editing.press("Ctrl+]")
    editing.click(editing.at("two-overlords", "add"))
    editing.type("larvae_count > 0\n")
    editing.drag("larvae_count", editing.at("spawn_overlord") - QPoint(30, 0))
    assert steps(editing) == ["larvae_count", "spawn_overlord", "spawn_overlord"]
    editing.press("Right", "Return")
    editing.type("spawn_drone\n")
    editing.press("Right", "Del")
    assert steps(editing) == ["larvae_count", "spawn_drone"]


def test_new_definitions_show_as_unused(editing):
    editing.press("Ctrl+Shift+C")
    editing.type("tech\nhas_lair\n")
    editing.press("Ctrl+Shift+P")
    editing.type("burst\n")
    assert show_guard(definition(editing, "tech").goal) == "has_lair"
    assert [editing.card(name).row.usage for name in ("tech", "burst")] == ["not used"] * 2


def test_periods_tries_and_the_clock(editing):
    editing.click("keep-supply")
    editing.press("P")
    editing.type("2 min\n")
    editing.press("Right", "Down", "Down", "P")
    editing.type("lots\n")
    assert "whole number" in editing.page.views.inline_editor.box.error_label.text()
    editing.retype("3\n")
    assert (drive(editing, "keep-supply").period.length, definition(editing, "supply").elements[0].limit) == (
        120_000,
        3,
    )
    editing.press("Esc", "Ctrl+I", "Tab", "Tab", "Tab", "Down", "Down")
    assert editing.plan.collection.kind.text == "DC"


def test_renaming_a_definition_updates_its_callers_and_keeps_it_open(editing):
    editing.click(editing.at("keep-supply", "fold"))
    editing.double_click("supply")
    editing.type("overlords\n")
    assert [drive(editing, name).target.text for name in ("keep-supply", "spare-supply")] == ["overlords"] * 2
    editing.double_click("keep-supply")
    editing.type("feed\n")
    assert "many" in editing.shown


def test_a_primitive_is_renamed_everywhere_and_its_uses_are_listed(editing):
    editing.click(editing.at("spare-supply", "clause"))
    editing.press("Shift+F2")
    editing.type("gas_count\n")
    assert editing.text == SAMPLE.replace("mineral_count", "gas_count")
    editing.click(editing.at("spare-supply", "clause"))
    editing.press("Shift+F12")
    assert editing.page.problems.uses.count() == 3
    editing.press("Return")
    assert editing.selected == "many"


def test_extracting_a_competence(editing):
    editing.click("drones")
    editing.press("Shift+Down", "Ctrl+Shift+X")
    editing.type("economy\n")
    assert "periods" in editing.page.views.inline_editor.box.error_label.text()
    editing.press("Esc", "Esc", "P")
    editing.type("2 s\n")
    editing.press("Shift+Up", "Ctrl+Shift+X")
    editing.type("economy\n")
    assert [one.label.text for one in definition(editing, "economy").elements] == ["drones", "rest"]
    assert len(editing.ranks()) == 4


def test_pasting_into_another_tab_brings_what_the_piece_depends_on(editing):
    editing.click("keep-supply")
    editing.press("Shift+Down", "Ctrl+X")
    assert len(editing.ranks()) == 3
    editing.press("Ctrl+N", "Ctrl+V")
    assert editing.ranks() == [["keep-supply"], ["spare-supply"]]
    assert {one.name.text for one in editing.plan.definitions} == {"supply", "two-overlords"}
    editing.press("Ctrl+Z", "Ctrl+Tab")
    assert len(editing.ranks()) == 3


def test_primitives_are_dragged_from_the_library(editing):
    editing.drag(editing.in_library("has_lair"), "rest")
    editing.drag(editing.in_library("gas_count"), "rest")
    editing.type("8\n")
    editing.drag(editing.in_library("defend"), "rest")
    assert "(rest (trigger ((has_lair) (gas_count 8 >=))) defend)" in editing.text


def test_the_library_has_a_keyboard_route(editing):
    editing.press("End", "Ctrl+K")
    editing.type("spawn zergl\n")
    assert drive(editing, "rest").target.text == "spawn_zerglings"
