"""The map, as someone who only watches uses it."""

import subprocess
import sys
from typing import get_args

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt

from abode.mapview.overlays import minimap_camera
from abode.mapview.painting import sprites
from abode.mapview.painting.glyphs import BUILDING_GLYPHS, UNIT_GLYPHS
from abode.mapview.painting.palette import owner_colours
from behaviours.wumpus.world import WumpusWorld
from posh.world import Look, View
from posh.world.view import TerrainStyle
from posh_arena import play, read_recording
from posh_arena.recording import format as fmt
from posh_arena.recording.pictures.render import draw
from sim.rts.rules import standard_rules
from tests.abode.mapview.map_user import FIELD, LEFT, PLAIN, building, chunk, frame, recording_of, unit

WEST, EAST, ALL = (("." * 16 + "#" * 16,) * 32, ("#" * 16 + "." * 16,) * 32, FIELD)


def walk():
    return recording_of(frame(0, unit(1, "marine", 0, 10, 10)), frame(0.5, unit(1, "marine", 0, 14, 10)))


def test_a_unit_glides_and_turns_between_frames(watch):
    user = watch(walk())
    ground = user.colour_at(12, 10)
    user.view.show_time(0.25)
    assert user.colour_at(12, 10) != ground
    user.click(12, 10)
    assert (user.selections[-1].id, user.selections[-1].x) == (1, 12)
    assert user.canvas.selected[0].heading % 360 == pytest.approx(90)


def test_it_shows_a_recording_that_is_still_growing(watch):
    recording = recording_of()
    user = watch(recording)
    assert "Waiting" in user.canvas.message
    user.click(0.5, 0.5)
    for number, x in enumerate((10, 14)):
        recording.append(fmt.pack(chunk(number, frame(number, unit(1, "marine", 0, x, 10)))))
        user.view.show_time(0.5)
        assert user.canvas.scene.entities[1].x == (10, 12)[number]


def test_damaged_frames_are_reported_on_the_map(watch):
    recording, good = recording_of(), chunk(0, frame(0, unit(1, "marine", 0, 1, 1)))
    recording.append(fmt.pack(replace(good, frames=replace(good.frames, looks={}))))
    assert "is damaged" in watch(recording).canvas.message


def test_a_click_tells_a_units_state_and_order(watch):
    marine = unit(1, "marine", 0, 10, 20, health=0.5, state="attack_move", target=2)
    user = watch(
        recording_of(
            frame(
                0, marine, building(2, "spawning_pool", 1, 14, 20, progress=0.25, state="under construction")
            )
        )
    )
    user.click(10, 20)
    assert user.card[:4] == ["Marine  #1", "mine · health 50%", "Attack-moving", "Firing at Spawning pool #2"]
    user.click(15, 20.5)
    assert "Under construction, 25% done" in user.card
    user.click(25, 25)
    assert [one and one.id for one in user.selections] == [1, 2, None]


@pytest.mark.parametrize("change", [{"health": 0.5}, {"target": 2}, {"progress": 0.5}, {"state": "making x"}])
def test_health_shots_building_and_work_are_drawn(watch, change):
    def picture(**rest):
        entities = building(1, "bunker", 0, 10, 10, **rest), unit(2, "zergling", 1, 15, 10)
        return watch(recording_of(frame(0, *entities))).picture()

    assert picture() == picture()
    assert picture(**change) != picture()


def test_a_death_bursts_but_a_morph_does_not(watch):
    hurt, whole = unit(1, "zergling", 1, 10, 10, health=0.1), unit(2, "drone", 1, 20, 10)
    user, empty = (
        watch(recording_of(frame(0, hurt, whole), frame(1), frame(2))),
        watch(recording_of(frame(0))),
    )
    user.view.show_time(1.1)
    assert user.colour_at(10, 10) != empty.colour_at(10, 10)
    assert user.colour_at(20, 10) == empty.colour_at(20, 10)


def test_height_ramps_and_creep_look_different(watch):
    rows = (
        ["^" * 16 + "*" * 16] * 12
        + ["#" * 14 + one * 4 + "#" * 14 for one in "==--"]
        + ["." * 16 + "," * 16] * 16
    )
    user = watch(recording_of(frame(0, terrain=tuple(rows))))
    high, low, creep, ramp, chasm = (
        user.colour_at(*at) for at in ((5, 5), (5, 25), (25, 25), (16, 14), (5, 15))
    )
    assert high.lightness() > low.lightness() > chasm.lightness()
    assert creep.blue() > creep.green()
    assert ramp.red() > ramp.green() > ramp.blue()


def test_every_kind_has_a_shape_of_its_own(application):
    kinds = standard_rules().units
    shaped = {name for name, kind in kinds.items() if kind.race and not (any(kind.tiles) or kind.mode_of)}
    assert shaped <= UNIT_GLYPHS.keys()
    assert {name for name, kind in kinds.items() if kind.race and any(kind.tiles)} <= BUILDING_GLYPHS.keys()
    drawn = [sprites.glyph_sprite(name, owner_colours(0), 16) for name in UNIT_GLYPHS]
    drawn += [
        sprites.plate_sprite(Look(name, 3, 2, "box"), owner_colours(0), 24, 16, 1.0)
        for name in BUILDING_GLYPHS
    ]
    assert len({bytes(image.constBits()) for image in [one.toImage() for one in drawn]}) == len(drawn)


def test_the_sides_differ_in_grey_too(watch):
    user = watch(recording_of(frame(0, building(1, "pylon", 0, 10, 10), building(2, "pylon", 1, 20, 10))))
    first, second = (user.colour_at(x + 0.8, 10) for x in (10, 20))
    assert first.green() - second.green() > 40  # green is most of what grey is made from


def test_zoom_pan_minimap_and_fit(watch, qtbot):
    user = watch(walk())
    camera, fitted = user.canvas.camera, user.point_of(12, 12)
    assert minimap_camera(camera) is None
    user.scroll(12, 12, 4)
    assert camera.zoom > 2
    assert (user.point_of(12, 12) - fitted).manhattanLength() <= 1
    held = user.point_of(14, 13)
    user.drag((12, 12), (14, 13))
    assert (user.point_of(12, 12) - held).manhattanLength() <= 1
    small = minimap_camera(camera)
    qtbot.mouseClick(user.canvas, LEFT, PLAIN, small.transform.map(camera.ground.center() * 1.25).toPoint())
    assert camera.centre.toTuple() == pytest.approx((20, 20), abs=0.3)
    qtbot.keyClick(user.canvas, Qt.Key.Key_Left)
    assert camera.centre.x() < 19
    user.press("Fit")
    assert user.point_of(12, 12) == fitted


def test_follow_keeps_the_selection_in_the_middle(watch):
    user = watch(walk())
    user.click(10, 10)
    user.press("Follow")
    user.view.show_time(0.5)
    user.picture()
    assert user.canvas.camera.centre.toTuple() == (14, 10)


@pytest.mark.parametrize("corner", [(1, 1), (31, 1), (1, 31), (31, 31), (16, 30)])
@pytest.mark.parametrize("size", [(640, 700), (1100, 400)])
def test_what_is_zoomed_in_on_stays_under_the_pointer_and_clear_of_the_minimap(watch, corner, size):
    user = watch(walk())
    user.view.resize(*size)
    user.picture()
    camera, pointer = user.canvas.camera, QPointF(user.point_of(*corner))
    held = camera.tile_at(pointer)
    for _ in range(12):
        user.canvas.zoom_by(1.25, pointer)
        assert camera.transform.map(held).toTuple() == pytest.approx(pointer.toTuple())
        assert not minimap_camera(camera).window.contains(pointer)


@pytest.mark.parametrize(
    "colours", [{}, {"#": "#ff000080", ".": "#0f08", "X": "rgb(9, 9, 200)", "~": "teal"}]
)
def test_the_map_and_a_gif_give_each_terrain_the_same_colour_of_its_own(watch, colours):
    shown = frame(0, terrain=("#.X~", "#"))
    user = watch(recording_of(shown, colours=colours, view=View()))
    picture, places = draw(shown, colours, 60), [(x + 0.5, 0.7) for x in range(4)]
    drawn = [picture.getpixel((60 * x, 60 * y)) for x, y in places]
    assert [user.colour_at(*place).toTuple()[:3] for place in places] == drawn
    assert len(set(drawn)) == 4
    assert not colours or drawn[0] == (133, 6, 8)


def test_only_another_run_of_the_same_match_keeps_the_zoom_and_selection(watch):
    user = watch(walk())
    user.click(10, 10)
    user.press("+")
    user.view.set_recording(walk())
    assert (user.selected, user.canvas.camera.zoom) == ({1}, 1.5)
    user.view.set_recording(recording_of(frame(0, unit(1, "drone", 0, 10, 10)), seed=2))
    assert (user.selected, user.canvas.camera.zoom) == (set(), 1)


def test_fog_hides_what_the_player_cannot_see(watch):
    entities = unit(1, "marine", 0, 5, 20, seen_by=(0,)), unit(2, "drone", 1, 25, 20, seen_by=(1,))
    cloaked = unit(3, "dark_templar", 1, 8, 20, seen_by=(1,))
    creep = ("." * 20 + "," * 12,) * 32
    user = watch(recording_of(frame(0, *entities, cloaked, terrain=creep, fog=(WEST, EAST))))
    assert user.scores == [["1,250 minerals", "8 gas", "9.5/10 supply"]] * 2
    user.press("Fog 1")
    assert user.canvas.scene.entities.keys() == {1}
    assert user.scores[0] and not user.scores[1]
    dark = user.colour_at(26, 26)
    assert dark.lightness() < user.colour_at(5, 26).lightness() / 2
    assert dark.green() > dark.blue(), "the creep shows through the fog"
    user.press("Fog 2")
    assert user.canvas.scene.entities.keys() == {2, 3}
    assert user.sights == [("fog", 0), ("fog", 1)]


def test_a_building_is_remembered_until_its_place_is_seen_again(watch, qtbot):
    def pool(*seen_by):
        return building(2, "spawning_pool", 1, 25, 20, seen_by=seen_by)

    script = [(WEST, [pool(1)]), (ALL, [pool(0, 1)]), *[(WEST, [pool(1)])] * 100, (WEST, []), (ALL, [])]
    user = watch(recording_of(*(frame(at, *some, fog=(fog, EAST)) for at, (fog, some) in enumerate(script))))
    user.view.set_sight("fog")
    for seconds, remembered in ((103, []), (102, [2]), (0, []), (2, [2])):
        user.view.show_time(seconds)
        qtbot.waitUntil(lambda: user.canvas.scene.caught_up)
        assert [entity.id for entity in user.canvas.scene.remembered] == remembered


def test_blind_mode_shows_the_senses_and_nothing_of_the_world(watch):
    pictures = []
    for recording in (walk(), recording_of(frame(0, figures=({"gold": 1}, {})))):
        user = watch(recording)
        user.view.senses.show_values({"has_pool": True, "minerals": 50, "risk": 0.004, "target": None})
        user.press("Blind")
        pictures.append(user.picture())
    assert pictures[0] == pictures[1]
    assert user.view.senses.values == {
        "has_pool": "✓ true",
        "minerals": "50",
        "risk": "0.004",
        "target": "nil",
    }
    user.view.senses.show_values({f"sense_{number}": number for number in range(200)})
    assert user.picture() != pictures[0]
    assert user.view.senses.height() > user.view.height(), "they should scroll"


@pytest.mark.parametrize("terrain", [("." * 20,), ("é?", "", "~~~~~"), ()])
def test_a_users_own_world_is_drawn_whatever_it_holds(watch, terrain):
    entities = unit(1, "weed", None, 0.5, 0.5), unit(2, "", 5, -3, 99, "diamond", health=-1, target=7)
    frames = frame(0, *entities, building(3, "<b>", 0, 9, 9), terrain=terrain, figures=({"weeds_left": 5},))
    user = watch(
        recording_of(frames, colours={".": "no colour", "weed": "#00ff00"}, view=View(), players=["gardener"])
    )
    user.view.set_player(1)
    user.view.set_sight("fog")
    assert user.scores == [["5 weeds left"]]
    assert not user.view.view_bar.buttons["fog 0"].isEnabled(), "this world hides nothing"
    assert user.colour_at(0.5, 0.8).name() == "#00ff00"


@pytest.mark.parametrize("style", get_args(TerrainStyle))
@pytest.mark.parametrize("terrain", [("#S.O", "", "E,^-=*"), ()])
def test_any_world_may_declare_any_style_even_with_no_colours(watch, style, terrain):
    things = frame(0, unit(1, "crab", 0, 0.5, 0.5), unit(2, "crab", 0, 99, -5), terrain=terrain, figures=())
    user = watch(recording_of(things, colours={}, view=View(terrain=style)))
    empty = watch(recording_of(replace(things, entities=()), colours={}, view=View(terrain=style)))
    assert user.picture() != empty.picture()
    user.view.set_sight("fog")
    user.click(0.5, 0.5)
    assert user.selected == {1}


def test_a_cave_in_fog_keeps_its_secrets(watch, tmp_path):
    play(world="wumpus", seed=1, replay=tmp_path / "cave.replay")
    user = watch(read_recording(tmp_path / "cave.replay"))
    squares = [(x + 0.5, y + 0.5) for x in range(4) for y in range(3)]
    assert len({user.colour_at(*at).name() for at in squares}) > 1
    user.press("Fog")
    assert len({user.colour_at(*at).name() for at in squares}) == 1
    assert [entity.look.kind for entity in user.canvas.scene.entities.values()] == ["adventurer"]


def test_carried_gold_does_not_hide_the_adventurer(watch):
    both = unit(0, "adventurer", 0, 1.5, 1.5), unit(2, "gold", None, 1.5, 1.5, "diamond")
    cave = frame(0, *both, terrain=(",,,",) * 3)
    user = watch(recording_of(cave, world=WumpusWorld))
    assert user.colour_at(1.5, 1.5).name() == owner_colours(0).body
    user.click(1.8, 1.85)
    assert user.selected == {2}


def test_the_ground_keeps_up_with_a_pan(watch):
    user = watch(recording_of(frame(0, terrain=("." * 16 + "#" * 16,) * 32)))
    user.scroll(16, 16, 4)
    for _ in range(6):
        user.drag((16, 14), (15.4, 14))
        assert user.colour_at(15.6, 14).lightness() > 2 * user.colour_at(16.4, 14).lightness()


def test_it_loads_no_simulator():
    code = "import sys, abode.mapview; assert not {'numba', 'sim.rts.game'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
