"""Headings, sensor rays and blind mode, and the worlds that have them."""

import pytest

from behaviours.maze.world import MazeWorld
from posh.world import Frame, Ray, Setup
from posh_arena import play, read_recording
from posh_arena.registry import installed_world
from tests.abode.mapview.map_user import FIELD, building, frame, recording_of, unit


def seen(seconds, *entities, rays=()):
    return Frame(seconds, FIELD, entities, ({}, {}), rays=tuple(rays))


def test_a_given_heading_turns_the_short_way_whichever_way_it_moves(watch):
    frames = (seen(t, unit(1, "crab", 0, 10, 10 + t, heading=h)) for t, h in ((0, 350), (1, 30)))
    user = watch(recording_of(*frames))
    user.view.show_time(0.5)
    user.click(10, 10.5)
    assert user.selections[-1].heading % 360 == pytest.approx(100), "10 from east, on a compass"


def test_a_kind_with_no_figure_shows_which_way_it_faces(watch):
    east, south = (watch(recording_of(seen(0, unit(1, "crab", 0, 9, 9, heading=h)))) for h in (0, 90))
    assert east.picture() != south.picture()


def test_rays_move_with_their_bearer_and_fog_hides_the_other_sides(watch):
    def at(seconds, x):
        rays = Ray(0, x, 10, 20, 10), Ray(1, 5, 25, 20, 25)
        return seen(seconds, unit(1, "crab", 0, x, 10, seen_by=(0,)), rays=rays)

    user, bare = watch(recording_of(at(0, 4), at(1, 6))), watch(recording_of(seen(0)))
    user.view.show_time(0.5)
    assert user.canvas.scene.frame.rays[0] == Ray(0, 5, 10, 20, 10)
    assert user.colour_at(20, 25) != bare.colour_at(20, 25)
    user.press("Fog 1")
    assert user.colour_at(20, 25) == bare.colour_at(20, 25)
    assert user.colour_at(20, 10) != bare.colour_at(20, 10)


def test_a_fighter_that_starts_again_bursts_and_does_not_glide(watch):
    places = (0, 5, 0.2), (0.2, 15, 1), (0.4, 16, 1)
    user = watch(
        recording_of(*(seen(t, unit(0, "fighter", 0, x, 5, heading=0, health=h)) for t, x, h in places))
    )
    user.view.show_time(0.1)
    assert user.canvas.scene.entities[0].x == 5
    user.view.show_time(0.3)
    assert [one.x for one in user.canvas.scene.frame.destroyed] == [5]


def test_blind_mode_shows_the_rays_and_neither_place_nor_north(watch):
    def blind(x, y, heading, across, down):
        rays = Ray(0, x, y, x + across, y + down, "ahead"), Ray(1, 1, 1, x, y)
        user = watch(recording_of(seen(0, unit(1, "vehicle", 0, x, y, heading=heading), rays=rays)))
        user.press("Blind")
        assert (
            user.view.sensor_view.isVisible() and user.view.senses.isVisible() and not user.canvas.isVisible()
        )
        return user

    one, other, nearer = blind(5, 5, 0, 4, 0), blind(20, 9, 90, 0, 4), blind(5, 5, 0, 2, 0)
    assert one.view.sensor_view.rays == [Ray(0, 0, 0, 0, -4, "ahead")]
    assert one.view.sensor_view.grab().toImage() == other.view.sensor_view.grab().toImage()
    assert one.view.sensor_view.grab().toImage() != nearer.view.sensor_view.grab().toImage()
    one.view.set_recording(recording_of(frame(0)))
    assert not one.view.sensor_view.isVisible()


def test_the_maze_takes_every_order_that_its_map_gives(watch, tmp_path):
    play(world="maze", map="4x4", limit_seconds=3, replay=tmp_path / "maze.rec")
    user, world = watch(read_recording(tmp_path / "maze.rec")).take_over(), MazeWorld(Setup(map="4x4"))
    user.view.show_time(2)
    assert user.order(3.5, 3.5)[0]["at"] == pytest.approx([3.5, 3.5], abs=0.1)
    for label in ("Left", "Right", "Faster", "Slower", "Stop", "Release"):
        user.press(label)
    assert [world.order(*one) for one in user.orders] == [True] * 7


def test_a_duel_takes_the_orders_that_its_map_gives(watch):
    world = installed_world("duel")(Setup())
    first = world.frame()
    user = watch(recording_of(first, world=world)).take_over()
    item = next(one for one in first.entities if one.owner is None)
    user.order(item.x, item.y)
    user.press("Stop")
    user.press("Release")
    assert [world.order(*one) for one in user.orders] == [True] * 3
    met = frame(0, unit(0, "fighter", 0, 5, 5), unit(1, "fighter", 1, 9, 5))
    assert watch(recording_of(met, world=world)).take_over().order(9, 5) == [{"do": "attack"}]


def test_a_minigame_is_offered_only_its_own_orders(watch):
    kind = installed_world("gather")
    things = unit(1, "scv", 0, 5, 5), building(2, "command_center", 0, 15, 15, health=0.5)
    user = watch(recording_of(frame(0, *things), world=kind)).take_over()
    user.click(5, 5)
    assert [order["do"] for order in user.order(15, 15)] == ["move"]
    assert set(kind.view_for(None).buttons.values()) <= set(kind.verbs)
