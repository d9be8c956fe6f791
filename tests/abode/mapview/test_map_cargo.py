"""Transports, and what is burrowed, sieged or lifted, on the map."""

import pytest

from posh.world import Entity
from tests.abode.mapview.map_user import RIGHT, frame, recording_of, unit

SHIP = unit(1, "dropship", 0, 10, 10, "diamond")


def test_a_passenger_shows_as_a_dot_and_cannot_be_picked(watch):
    empty = watch(recording_of(frame(0, SHIP)))
    loaded = watch(recording_of(frame(0, SHIP, unit(2, "marine", 0, 10, 10, state="ride", target=1))))
    assert list(loaded.canvas.scene.entities) == [1] and loaded.picture() != empty.picture()


@pytest.mark.parametrize("kind", ["zergling", "siege_tank"])
def test_a_deployed_unit_looks_different(watch, kind):
    up, down = (
        watch(recording_of(frame(0, unit(1, kind, 0, 10, 10, state=one)))) for one in ("", "deployed")
    )
    assert up.picture() != down.picture()


def test_a_click_on_a_transport_boards_it_and_a_lifted_building_can_land(watch):
    barracks = Entity(3, "barracks", 0, 20, 20, 4, 3, "diamond", state="lifted")
    user = watch(recording_of(frame(0, SHIP, unit(2, "vulture", 0, 5, 5), barracks))).take_over()
    user.click(5, 5)
    user.click(10, 10, RIGHT)
    user.click(20, 20)
    buttons = user.view.order_bar.buttons
    buttons["Land"].click()
    assert user.orders == [(0, {"do": "enter", "units": [2], "target": 1}), (0, {"do": "land", "units": [3]})]
    assert [name for name in buttons if buttons[name].isVisible()] == ["Stop", "Land", "Unload", "Lay mine"]
