"""The library and completion put a plan's own race first."""

import pytest

PLAN = "; world: rts\n((SDC life (drives ((grow (trigger ()) {})) ((rest (trigger ()) idle)))))\n"


def groups(user):
    tree = user.page.library.tree
    return [tree.topLevelItem(number).text(0) for number in range(tree.topLevelItemCount())]


@pytest.mark.parametrize(
    ("action", "first"),
    [
        ("spawn_zerglings", "build_spire"),
        ("train_marine", "build_starport"),
        ("train_zealot", "build_stargate"),
    ],
)
def test_the_likeliest_name_is_of_the_plans_race(editing, action, first):
    editing.open(PLAN.format(action), "race.lap")
    editing.page.library.search.setText("build_s")
    assert editing.page.library.current.text == first
    editing.click("rest")
    editing.press("D")
    editing.retype("build_s")
    assert editing.page.views.inline_editor.box.input.suggestions.completion.suggestions[0].text == first


def test_other_races_have_groups_of_their_own_and_can_still_be_found(editing):
    editing.open(PLAN.format("spawn_zerglings"), "race.lap")
    assert groups(editing)[-4:] == ["Protoss senses", "Protoss actions", "Terran senses", "Terran actions"]
    editing.page.library.search.setText("train_marine")
    assert editing.page.library.current.text == "train_marine"


def test_a_plan_of_no_race_is_offered_all_alike(editing):
    editing.open(PLAN.format("attack"), "race.lap")
    assert all("·" in title or "in use" in title for title in groups(editing))
