from tests.abode.hive import MAIN


def table(user):
    lines = user.page.problems.constants.table
    return [[lines.topLevelItem(n).text(at) for at in range(4)] for n in range(lines.topLevelItemCount())]


def test_a_used_files_constant_is_listed_and_can_be_overridden(hive):
    hive.open(MAIN)
    hive.page.problems.show_constants()
    assert table(hive) == [
        ["$drones", "24", "this plan", "workers"],
        ["$sunkens", "2", "defence.lap", "dig-in"],
    ]
    hive.press("Ctrl+J", "End", "Return")
    hive.type("3\n")
    assert table(hive)[1] == ["$sunkens", "3", "this plan, in place of 2 in defence.lap", "dig-in"]
    hive.press("Del")
    assert hive.text == MAIN


def test_a_constant_is_added_renamed_and_removed(hive):
    hive.open(MAIN)
    hive.press("Ctrl+J")
    hive.push("Add")
    hive.type("drones\n")
    assert hive.page.problems.constants.error_label.isVisible()
    hive.retype("lings\n")
    hive.type("6\n")
    assert "(const $lings 6)" in hive.text
    hive.press("Ctrl+Z")
    assert hive.text == MAIN
    hive.press("Home", "F2")
    hive.type("$workers\n")
    assert hive.text == MAIN.replace("$drones", "$workers")
    hive.push("Remove")
    assert "(count(drone) 24 <)" in hive.text


def test_a_number_becomes_a_constant(hive):
    hive.open(MAIN)
    hive.click("hold")
    hive.press("Ctrl+Shift+K")
    hive.type("danger\n")
    assert "(const $danger 2)" in hive.text
    assert "(threat_at(natural) $danger >=)" in hive.text
    assert hive.selected == "hold"
    hive.press("Ctrl+Z")
    assert hive.text == MAIN
