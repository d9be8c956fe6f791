"""Typing calls, constants and `or` in place."""

import pytest

from abode.language.completion import complete
from abode.library import stub_signature
from abode.panels.bars import Notice
from posh import parse_plan
from tests.abode.hive import MAIN, PLAIN


def field(user):
    return user.page.views.inline_editor.box


def notices(user):
    return " ".join(one.label.text() for one in user.page.findChildren(Notice) if one.isVisible())


def test_the_first_new_form_raises_the_header_and_adds_its_constant_in_one_step(hive):
    hive.open(PLAIN)
    hive.click("strike")
    hive.press("T")
    hive.retype("count(zergling) < $lings or enemy_rushing\n")
    assert hive.text == PLAIN
    assert field(hive).new_value.hasFocus()
    hive.type("12\n")
    assert field(hive) is None
    assert "(or (count(zergling) $lings <) (enemy_rushing))" in hive.text
    assert "(const $lings 12)" in hive.text
    assert hive.plan.version == 2
    assert "will no longer read" in notices(hive)
    hive.press("Ctrl+Z")
    assert (hive.text, notices(hive)) == (PLAIN, "")


def test_a_call_is_completed_argument_by_argument(hive):
    hive.open(PLAIN)
    hive.click("strike")
    hive.press("D")
    hive.type("ma\n")
    popup = field(hive).input.suggestions
    assert popup.hint.text().startswith("make(<b><u>item</u></b>, n: int = 1, at=nil)")
    hive.type("ze\n, 6)\n")
    assert "make(zergling, 6)" in hive.text
    assert hive.card("strike").row.target.text == "make(zergling, 6)"


@pytest.mark.parametrize(
    ("row", "kinds", "text", "first"),
    [
        ("army", "targets", "send(", ["army", "raiders", "place="]),
        ("army", "targets", "send(army, e", ["enemy_main"]),
        ("army", "targets", "make(drone, at=", ["ramp", "natural", "enemy_main"]),
        ("army", "targets", "make(drone, ", ["$drones", "$sunkens", "at="]),
        ("army", "targets", "keep(z", ["zergling"]),
        ("more", "senses", "count(drone) < $", ["$n", "$kind", "$drones", "$sunkens"]),
        ("army", "senses", "enemy_rushing or (not thr", ["threat_at()"]),
        ("army", "senses", "count(drone) > enemy_c", ["enemy_count()"]),
    ],
)
def test_what_is_offered(hive, row, kinds, text, first):
    hive.open(MAIN)
    state = hive.page.view_state
    address = next(item.address for item in state.index.everything() if item.address.name == row)
    found = complete(state.vocabulary, kinds, address, text, len(text), asked=False)
    assert [one.text for one in found.suggestions][: len(first)] == first


def test_once_and_parameters_are_commands(hive):
    hive.open(MAIN)
    hive.click("workers")
    hive.press("O")
    assert "(seconds 1) once" in hive.text
    hive.click(hive.page.inspector.once)
    assert hive.text == MAIN
    hive.click("army")
    hive.press("Right", "Down", "V")
    hive.type("$unit, $n=8\n")
    assert "keep vars($unit, $n=8) (goal ((count($unit) $n >=)))" in hive.text


def test_dropping_a_primitive_asks_for_its_arguments(hive):
    hive.open(MAIN)
    start = hive.in_library("threat_at")
    assert hive.page.library.tree.currentItem().text(0) == "threat_at(place)"
    hive.drag(start, "hold")
    assert hive.text == MAIN
    hive.type("ramp) < 9\n")
    assert "((or (enemy_rushing) (threat_at(natural) 2 >=)) (threat_at(ramp) 9 <))" in hive.text
    hive.drag(hive.in_library("send"), "workers")
    hive.type("raiders, ramp\n")
    assert "send(raiders, ramp) (seconds 1)" in hive.text


@pytest.mark.parametrize(
    ("calls", "parameters"),
    [
        ("go", []),
        ("go(home, 2) go(away, 0.5)", ["name: str", "number: float"]),
        ("go(1, 2) go(3) go(4, fast=true)", ["number: int", "number_2: int = 0", "fast: bool = False"]),
        ("go($top-speed)", ["top_speed: int"]),
    ],
)
def test_a_stub_takes_what_the_plan_passes(calls, parameters):
    text = f"; lap: 2\n((const $top-speed 3) (AP all ({calls})) (RDC life (drives ((it all)))))"
    assert stub_signature.parameters(parse_plan(text), "go") == parameters
