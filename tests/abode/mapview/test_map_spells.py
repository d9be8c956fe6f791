"""Storms, scans and cloaking, from the simulator to the map."""

from behaviours.rts.adapter.frames import FrameBuilder
from posh.world import Area, Frame
from tests.abode.mapview.map_user import FIELD, frame, recording_of, unit
from tests.support.small_map import at, bare, grant, run, spawn


def frame_of(game):
    return FrameBuilder(game.state).take(({}, {})).frame(0)


def test_a_storm_and_a_scan_are_in_the_frames_while_they_last():
    game = bare()
    templar, comsat = spawn(game, 0, "high_templar", (10, 30)), game.place(1, "comsat_station", (50, 30))
    grant(game, "psionic_storm")
    run(game, 810)
    assert game.players[0].use(templar, "storm", at(18, 30))
    assert game.players[1].use(comsat, "scan", at(30, 10))
    storm, scan = Area(0, 18.5, 30.5, 1.5, "storm"), Area(1, 30.5, 10.5, 10, "scan")
    seen = []
    for frames in 60, 6, 198:
        run(game, frames)
        seen.append(frame_of(game).areas)
    assert seen == [(storm, scan), (scan,), ()]


def test_a_wraith_says_when_it_is_cloaked():
    game = bare()
    wraith = spawn(game, 0, "wraith", (20, 30))
    grant(game, "cloaking_field")
    before = frame_of(game)
    assert game.players[0].use(wraith, "cloak")
    states = [one.state for shot in (before, frame_of(game)) for one in shot.entities if one.id == wraith]
    assert states == ["idle", "cloaked"]


def test_what_is_cloaked_is_faint(watch):
    plain, cloaked = (
        watch(recording_of(frame(0, unit(1, "wraith", 0, 9, 9, "diamond", state=state))))
        for state in ("idle", "cloaked")
    )
    assert cloaked.colour_at(9, 9) != plain.colour_at(9, 9)


def test_an_area_is_drawn_unless_it_is_the_other_sides_and_in_the_fog(watch):
    fog = (("." * 16 + "#" * 16,) * 32,) * 2
    areas = Area(1, 8, 8, 2, "storm"), Area(1, 24, 8, 2, "scan"), Area(0, 24, 24, 2, "smoke")
    user, empty = (
        watch(recording_of(Frame(0, FIELD, (), ({}, {}), fog, areas=some))) for some in (areas, ())
    )

    def drawn():
        return [user.colour_at(one.x + 1, one.y) != empty.colour_at(one.x + 1, one.y) for one in areas]

    assert drawn() == [True, True, True]
    user.press("Fog 1")
    empty.press("Fog 1")
    assert drawn() == [True, False, True]


def test_an_effect_goes_with_its_bearer():
    game = bare()
    marine = spawn(game, 0, "marine", (20, 30))
    grant(game, "stim_packs")
    assert game.players[0].use(marine, "stim") and game.players[0].move(marine, at(30, 30))
    run(game, 30)
    shot = frame_of(game)
    (area,), (entity,) = shot.areas, [one for one in shot.entities if one.id == marine]
    assert (area.label, area.bearer) == ("stim", marine) and abs(area.x - entity.x) < 0.1


def test_an_effect_is_hidden_with_its_bearer_even_from_its_caster(watch):
    fog, host = ((FIELD[0],) * 32,) * 2, unit(7, "wraith", 1, 9, 9, "diamond", seen_by=(1,))
    user, empty = (
        watch(recording_of(Frame(0, FIELD, (host,), ({}, {}), fog, areas=some)))
        for some in ((Area(0, 9, 9, 3, "plague", 7),), ())
    )
    assert user.colour_at(11, 9) != empty.colour_at(11, 9)
    user.click(9, 9)
    assert "With plague" in user.card
    user.press("Fog 1")
    empty.press("Fog 1")
    assert user.colour_at(11, 9) == empty.colour_at(11, 9)
