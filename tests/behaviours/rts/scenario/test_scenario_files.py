"""Mistakes in scenario files, and the ways that people write them."""

from pathlib import Path

import pytest

from posh.world import SetupError
from posh_arena import play, start_match

TEXT = Path(__file__).with_name("format-1.toml").read_text()


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    Path("folder/s.toml").write_text(TEXT)
    return Path("folder/s.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"barracks"',
            '"baracks"',
            "players[0].units[0].kind: there is no kind called 'baracks'; did you mean",
        ),
        (
            '"barracks"',
            '"gateway"',
            "players[0].units[0].kind: 'gateway' is protoss, and this player is terran",
        ),
        ('"barracks"', '"machine_shop"', "players[0].units[0].at: the machine_shop needs a factory"),
        ("minerals =", "mineral =", "players[0].mineral: there is no such key; did you mean 'minerals'?"),
        ('"stim_packs"', '"stimpack"', "players[0].upgrades[0]: there is no upgrade called 'stimpack'; did"),
        (
            '"stim_packs"',
            '"stim_packs", "stim_packs"',
            "players[0].upgrades[0]: 'stim_packs' is listed 2 times",
        ),
        ('"natural"', '"natral"', "players[0].units[2].at: there is no place called 'natral'; did you mean"),
        (
            "[30, 64]",
            "[960, 2048]",
            "players[0].units[1].at: [960, 2048] is off the map, which is 128 by 128",
        ),
        ("[30, 64]", "[0, 0]", "players[0].units[1].at: the place is in a wall"),
        ("[30, 64]", "[nan, 1]", "players[0].units[1].at: tiles must be finite"),
        ("hp = 35", "hp = 41", "players[0].units[1].hp: the marine has at most 40, not 41"),
        ("count = 3", "count = 99999999", "players[0].units[1].count: expected a whole number <= 1000"),
        ("count = 3", "count = 1000", "players[0].units: a player may be given at most 1,000"),
        (
            '"hold"',
            '"hodl"',
            "players[0].orders[2].do: there is no order called 'hodl'; did you mean 'hold'?",
        ),
        ('"hold"', '"stop"', "players[0].orders[2].at: the order 'stop' takes only time, kind, count"),
        (', target = "scv"', "", "players[1].orders[1].target: the order 'attack' needs this key"),
        ('"stim",', '"scan",', "players[0].orders[1].at: scan needs this key"),
        ('"train"', '"build"', "players[0].orders[0].kind: the marine is not a building"),
        ('"4:10"', '"4:70"', "players[0].units[2].time: '4:70' is not a time"),
        ('"4:10"', '"0:10"', "players[0].units[2].time: it is before the clock starts, at 4:00"),
        ('"4:30"', '"2:00"', "limit: it must be after the start, at 4:00"),
        ('"terran"', '"teran"', "players[0].race: there is no race called 'teran'; did you mean 'terran'?"),
        ('"passive"', '"pasive"', "players[0].plan: 'pasive' is neither a file nor a shipped plan; did you"),
        ('"passive"', '"mine.lap"', "players[0].plan: there is no file 'folder"),
        ('"passive"', '"zerg_full"', "players[0].race: this side is terran, and 'zerg_full.lap' plays zerg"),
        ('"flat"', '"falt"', "map: there is no map called 'falt'. Did you mean 'flat'?"),
        ("version = 1", "version = 2", "version: this is format 2"),
        ("[[players]]", "[[players]]\n[[players]]", "players: there must be two [[players]] tables, not 3"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(file, old, new, message):
    file.write_text(TEXT.replace(old, new, 1))
    with pytest.raises(SetupError) as raised:
        play(scenario=file)
    assert f"{file}: {message}" in str(raised.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "kite_zealot"}, "neither a file nor a shipped scenario; did you mean 'kite_zealots'?"),
        ({"scenario": "folder/s"}, "did you mean 'folder/s.toml'?"),
        ({"scenario": "folder/s.toml", "limit_seconds": 60}, "after the scenario's start, at 4:00"),
        ({"scenario": "folder/s.toml", "race": "zerg"}, "this side is terran"),
        ({"scenario": "folder/s.toml", "world": "maze"}, "this world has no scenarios"),
    ],
)
def test_a_mistake_in_the_options(file, options, message):
    with pytest.raises(SetupError) as raised:
        play(**options)
    assert message in str(raised.value)


def test_names_may_have_capitals_and_spaces_and_paths_count_from_the_file(file):
    expected = play(scenario=file, limit_seconds=242).state_hash
    Path("folder/Mine.lap").write_text(
        "((RDC life (goal ((game_over))) (drives ((wait (trigger ()) idle)))))"
    )
    text = TEXT.replace("photon_cannon", "Photon Cannon").replace("terran", "Terran")
    file.write_text(text.replace("passive", "Mine.lap"), "utf-16", newline="\r\n")
    result = play(scenario=file, limit_seconds=242)
    assert (result.state_hash, result.players[0].plan) == (expected, "Mine")


def test_what_is_given_replaces_what_the_file_says(file):
    result = start_match("terran_rush", "protoss_rush", scenario=file, limit_seconds=241).finish()
    assert [one.plan for one in result.players] == ["terran_rush", "protoss_rush"]
    assert int(result.game_seconds) == 241
