"""Headings, rays and areas, through a recording and into a picture."""

from hashlib import sha256
from types import SimpleNamespace

import pytest

from posh.world import Area, Entity, Frame, Ray, World
from posh_arena import RecordingError
from posh_arena.recording.frames import Sampler, Unpacked
from posh_arena.recording.pictures.render import draw

pytestmark = pytest.mark.usefixtures("kitchen")


def frame(heading=None, rays=(), areas=()):
    things = Entity(4, "rock", None, 1, 1, 1, 1), Entity(2, "crab", 0, 4, 4, 2, 2, heading=heading)
    return Frame(0, ("." * 8,) * 8, things, ({},), rays=rays, areas=areas)


def recorded(*frames):
    sampler = Sampler("the frame")
    for one in frames:
        sampler.sample(0, one)
    run = Unpacked(sampler.take())
    return [run.snapshot(place).frame(0) for place in range(len(frames))]


def test_they_may_come_and_go():
    rays = Ray(0, 4, 4, -1.5, 4, "à gauche"), Ray(1, 0, 0, 7, 7.25)
    areas = Area(0, 2, 2.5, 1.5, "storm"), Area(1, -1, 0, 0)
    frames = [frame(), frame(0, rays, areas[1:]), frame(359.5, rays[1:], areas), frame()]
    assert recorded(*frames) == frames


def test_a_heading_is_kept_within_one_turn():
    assert [one.entities[1].heading for one in recorded(frame(-90), frame(720))] == [270, 0]


@pytest.mark.parametrize(
    "bad",
    [
        frame(float("nan")),
        frame("north"),
        frame(rays=((0, 1, 1, 2, 2),)),
        frame(rays=(Ray(None, 1, 1, 2, 2),)),
        frame(rays=(Ray(0, 1, 1, float("inf"), 2),)),
        frame(areas=((0, 1, 1, 2),)),
        frame(areas=(Area(None, 1, 1, 2),)),
        frame(areas=(Area(0, 1, 1, -2),)),
        frame(areas=(Area(0, float("nan"), 1, 2),)),
    ],
)
def test_nonsense_is_refused(bad):
    with pytest.raises(RecordingError, match="cannot be recorded"):
        recorded(bad)


def test_a_picture_shows_them():
    plain, drawn = (draw(one, {}, 10) for one in (frame(), frame(90, (Ray(0, 4, 4, 8, 4),))))
    changed = [plain.getpixel(at) != drawn.getpixel(at) for at in ((70, 40), (40, 46), (40, 34))]
    assert changed == [True, True, False]


def test_a_picture_tints_an_area():
    plain, drawn = (draw(one, {}, 10) for one in (frame(), frame(areas=(Area(0, 6, 6, 1),))))
    assert [plain.getpixel(at) != drawn.getpixel(at) for at in ((60, 60), (60, 75))] == [True, False]


def test_the_hash_of_a_world_without_them_is_that_of_older_recordings():
    old = (
        "(Frame(seconds=0, terrain=('.',), entities=(Entity(id=1, kind='a', owner=0, x=0, y=0, width=1, "
        "height=1, shape='disc', health=1.0, state='', target=None, progress=None, seen_by=None),), "
        "figures=(), fog=None), [7])"
    )
    now = Frame(0, (".",), (Entity(1, "a", 0, 0, 0, 1, 1),), ())
    world = SimpleNamespace(players=1, score=lambda _: 7, frame=lambda: now)
    assert World.state_hash(world) == sha256(old.encode()).hexdigest()[:16]
