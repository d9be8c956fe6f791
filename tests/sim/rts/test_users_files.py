"""A user's rules and maps. The samples are of format 1, and must open in every release."""

from pathlib import Path

import pytest

from posh import parse_plan
from posh_arena import SetupError, play

RULES, MAP = (Path(__file__).parent / "samples" / name for name in ("rules-1.toml", "map-1.toml"))
BRUTES = parse_plan(
    "((RDC life (drives ((go (trigger ((brute_count 4 >=) (is_attacking 0 =))) attack))"
    " ((more spawn_brute)))))"
)


def test_rules_change_figures_and_add_a_unit_with_its_own_primitives():
    result = play(BRUTES, "passive", rules=RULES, map=MAP)
    assert (result.winner, result.map) == (0, "alley")
    assert result.players[0].details["first_completed"]["brute"] < 20


@pytest.mark.parametrize("race", ["zergling_rush", "terran_rush", "protoss_rush", "zerg_champion"])
def test_every_race_can_play_on_a_small_map_with_no_natural_and_no_ramp(race):
    assert play(race, "passive", map=MAP).winner == 0


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("# règles\n" + text).encode("cp1252"),
        lambda text: text.replace(" = ", "\u00a0= ").replace('"club"', "\u201cclub\u201d").encode(),
    ],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, save):
    file = tmp_path / "règles.toml"
    file.write_bytes(save(RULES.read_text(encoding="utf-8")))
    hashes = {play(BRUTES, "passive", rules=rules, limit_seconds=30).state_hash for rules in (file, RULES)}
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[units.zergling]\nhitpoints = 3\nhpp = 3", "units.zergling.hitpoints: there is no such key"),
        ("[units.zergling]\narmor = 3", "units.zergling.armor: there is no such key; did you mean 'armour'?"),
        ("[units.zergling]\nhp = 'lots'", "units.zergling.hp: expected a whole number, got text in quotes"),
        ("[units.zergling]\nhp = 0", "units.zergling.hp: expected a whole number >= 1"),
        ("[units.zergling]\nhp = 50.5", "hp: expected a whole number, written with no decimal point"),
        ("[units.zergling]\nspeed = 99", "units.zergling.speed: expected a number <= 10.5"),
        ("[units.zergling]\nspeed = 5,5", "write a decimal point"),
        (
            "[units.zerglin]\nhp = 3",
            "units.zerglin: this is new, and lacks keys that every entry needs; did you mean 'zergling'?",
        ),
        (
            "[units.zergling]\nground_weapon = 'claw'",
            "units.zergling.ground_weapon: there is no 'claw'; did you mean 'claws'?",
        ),
        ("[units.a]\nlike = 'b'\n[units.b]\nlike = 'a'", "units.a.like: it goes round in a circle"),
        (
            "[units.a]\nlike = 'zergling'\nmade_by = 'barracks'",
            "units.a.how: 'barracks' can make this by train",
        ),
        ("[units.hatchery]\ntiles = [9, 9]", "units.hatchery.tiles[0]"),
        ("[units.hatchery]\ntiles = [5, 5]", "units.hatchery.tiles: maps leave room for [4, 3]"),
        (
            "[units.drones]\nlike = 'zergling'\n[units.zerglings]\nlike = 'zergling'",
            "'spawn_zerglings', which is taken",
        ),
        ("[units.digger]\nlike = 'drone'", "units.digger.role: a race has one kind of worker"),
        (
            "[units.big]\nlike = 'siege_tank'\nhp = 200",
            "units.big.deploys_as: 'siege_tank_sieged' is another's",
        ),
        ("[economy]\ndepot_gap_tiles = 4", "economy.depot_gap_tiles: the bases of heartland have no room"),
        ("[economy]\nload = -1", "economy.load: expected a whole number >= 1"),
        ("[econmy]\nload = 1", "econmy: there is no such key; did you mean 'economy'?"),
        ("units = 3", "units: expected a table"),
        ("version = 3", "version: this is format 3"),
        ("[units", "it is not valid TOML"),
    ],
)
def test_a_mistake_in_rules_names_the_file_the_key_and_the_cause(tmp_path, text, message):
    file = tmp_path / "mine.toml"
    file.write_text(text)
    with pytest.raises(SetupError) as caught:
        play("passive", "passive", rules=file)
    assert str(caught.value).startswith(f"{file}: ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("start = true\nsite = [7", "site = [7", "bases: at least two need start = true"),
        ("site = [7, 8]", "site = [5, 8]", "bases[0].site: [5, 8] is within 3 tiles of a patch or a geyser"),
        ("site = [7, 8]", "site = [21, 8]", "bases[0].site: [21, 8] is on a wall or a ramp"),
        ("site = [7, 8]", "site = [-7, 8]", "bases[0].site: [-7, 8] is off the map"),
        ("site = [7, 8]", "site = [7]", "bases[0].site: expected a list of length 2"),
        ("[2, 7]", "[3, 6]", "bases[0].minerals[1]: [3, 6] overlaps something else"),
        ("geysers", "geyser", "bases[0].geyser: there is no such key; did you mean 'geysers'?"),
        ("..######..", "..##~###..", "terrain[9]: '~', in column 23, is not one of"),
        ("..######..", "..#####..", "terrain[9]: this row has 47 tiles, and the first has 48"),
        ('.#",', '..",', "terrain[1]: the outermost tiles must be walls"),
        ('"#' + "." * 22, '"#' + "." * 21 + "#", "bases[1].site: there is no way here on foot"),
    ],
)
def test_a_mistake_in_a_map_names_the_file_the_key_and_the_cause(tmp_path, old, new, message):
    file = tmp_path / "mine.toml"
    file.write_text(MAP.read_text().replace(old, new))
    with pytest.raises(SetupError) as caught:
        play("passive", "passive", map=file)
    assert f"{file}: {message}" in str(caught.value)


@pytest.mark.parametrize(
    ("action", "keys"),
    [
        ("train_brute", "made_by = 'hatchery'\nhow = 'train'"),
        ("spawn_brute", "made_by = 'drone'"),
        ("spawn_brute", "supply = 0"),
    ],
)
def test_an_added_unit_can_be_made_in_other_ways_and_fights(tmp_path, action, keys):
    file = tmp_path / "mine.toml"
    file.write_text(
        f"[economy]\nstart_minerals = 200\n[units.brute]\nlike = 'zergling'\nrequires = []\n{keys}"
    )
    plan = parse_plan(BRUTES.text.replace("spawn_brute", action))
    assert play(plan, "passive", rules=file, map=MAP).winner == 0


def test_a_race_can_be_like_another(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text("[races.swarm]\nlike = 'zerg'\nstart_units = { drone = 6, overlord = 1 }")
    assert play("zergling_rush", "passive", rules=file, race="swarm", map=MAP).winner == 0


def test_a_way_that_minerals_plug_is_no_way(tmp_path):
    rows = MAP.read_text().replace('"#' + "." * 22, '"#' + "." * 21 + "#").split("\n")
    rows[5] = '  "#' + "." * 46 + '#",'
    file = tmp_path / "mine.toml"
    file.write_text("\n".join(rows).replace("[2, 6], ", "[21, 2], "))
    with pytest.raises(SetupError, match="no way here on foot"):
        play("passive", "passive", map=file)
