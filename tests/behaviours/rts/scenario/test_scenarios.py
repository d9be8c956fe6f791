"""Playing scenarios: what is set up, and what the orders do."""

from itertools import combinations
from math import dist
from pathlib import Path
from statistics import pstdev

import pytest

from behaviours.rts.world import RtsWorld
from posh_arena import play, start_match
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from posh_arena.recording import read_recording
from posh_arena.recording.verify import match_of, verify
from posh_arena.tournament.config import make_config
from posh_arena.tournament.schedule import build_schedule
from posh_arena.tournament.storage.fingerprint import fingerprint
from posh_arena.tournament.storage.store import decode_schedule, encode_schedule

SAMPLE = Path(__file__).with_name("format-1.toml")
FAR_OFF = 'start = false\nunits = [{ kind = "overlord", at = [120, 5] }]'


@pytest.fixture
def write(tmp_path):
    def write(first, second=FAR_OFF, top='map = "flat"\nlimit = "2:00"'):
        file = tmp_path / "test.toml"
        file.write_text(f"version = 1\n{top}\n[[players]]\n{first}\n[[players]]\n{second}\n")
        return file

    return write


def run(scenario, seconds=0, **options):
    runner = Runner(build_match(MatchConfig(scenario=scenario, **options)))
    runner.play_until(seconds)
    return runner, *runner.world.game.players


def side(units, orders="", more="start = false"):
    return f"{more}\nunits = [{units}]\norders = [{orders}]"


def test_the_kept_sample_plays_as_it_says():
    runner, terran, protoss = run(SAMPLE)
    assert terran.seconds == pytest.approx(240, abs=0.13)
    assert (terran.gas, terran.finished("stim_packs"), terran.finished("scv")) == (25, 1, 4)
    assert [one.hp for one in terran.units("marine")] == [35] * 3
    (cannon,) = protoss.units("photon_cannon")
    assert (cannon.position, cannon.shields, cannon.powered) == ((3200, 2048), 0, True)
    runner.play_until(246)
    assert sorted(one.hp for one in terran.units("marine")) == [25, 35, 35]
    assert not terran.units("medic")
    result = runner.finish()
    assert terran.units("medic")
    assert terran.finished("marine") + terran.underway("marine") == 5
    assert (result.winner, int(result.game_seconds), result.map) == (None, 270, "flat")
    assert [one.plan for one in result.players] == ["passive", "scripted"]
    assert any("waits to make protoss_ground_weapons: needs" in one.text for one in result.events)


def test_a_scenario_that_changes_nothing_is_the_ordinary_match(write):
    file = write('plan = "zerg_standard"', 'plan = "terran_rush"', 'limit = "1:30"')
    usual = play("zerg_standard", "terran_rush", seed=3, limit_seconds=90)
    assert play(scenario=file, seed=3).state_hash == usual.state_hash


def test_units_scatter_by_the_seed_and_never_overlap(write):
    file = write(side('{ kind = "zergling", count = 12, at = [59, 64] }, { kind = "ultralisk", count = 30 }'))
    layouts = [run(file, seed=seed)[1].units() for seed in (1, 1, 2, 3, 4)]
    assert layouts[0] == layouts[1] != layouts[2]
    xs = [one.x - 59 * 32 for units in layouts[1:] for one in units if one.kind == "zergling"]
    assert 30 < pstdev(xs, 0) < 52
    ultralisks = [one for one in layouts[0] if one.kind == "ultralisk"]
    assert all(abs(a.x - b.x) >= 38 or abs(a.y - b.y) >= 32 for a, b in combinations(ultralisks, 2))


def test_an_attack_move_goes_on_to_the_nearest_enemy_and_stims(write):
    marines = side(
        '{ kind = "marine", count = 6, at = [40, 64] }',
        '{ do = "attack_move", at = [44, 64] }',
        'start = false\nupgrades = ["stim_packs"]',
    )
    runner, terran, _ = run(write(marines, side('{ kind = "hydralisk", at = [60, 90] }')))
    stimmed = False
    while not runner.ending:
        runner.play_until(terran.seconds + 0.5)
        stimmed |= any(one.stimmed for one in terran.units())
    assert (runner.ending.winner, runner.ending.reason, stimmed) == (0, "the loser has nothing left", True)


@pytest.mark.parametrize("defence", ["photon_cannon", "sunken_colony", "siege_tank_sieged"])
def test_defences_fight_with_no_pylon_creep_or_upgrade(write, defence):
    prey = side('{ kind = "marine", at = [55, 64] }', '{ do = "attack_move", at = [69, 64] }')
    guard = side(
        f'{{ kind = "{defence}", count = 2, at = [69, 64] }}', '{ do = "attack_move", at = [55, 64] }'
    )
    assert play(scenario=write(prey, guard)).winner == 1


@pytest.mark.parametrize("plan", ["", 'plan = "passive"'])
def test_scripted_tanks_unsiege_to_move_and_siege_to_fight(write, plan):
    tanks = side(
        '{ kind = "siege_tank_sieged", at = [40, 64] }',
        '{ do = "attack_move", at = [70, 64] }',
        f'{plan}\nstart = false\nupgrades = ["tank_siege_mode"]',
    )
    _, terran, _ = run(write(tanks, side('{ kind = "nexus", at = [70, 64] }')), 25)
    (tank,) = terran.units()
    assert tank.deployed
    assert tank.x > 50 * 32


def test_a_hunting_tank_does_not_stay_sieged_beside_what_it_cannot_see(write):
    tank = side(
        '{ kind = "siege_tank_sieged", at = [60, 64] }',
        '{ do = "attack_move", at = [60, 64] }',
        'start = false\nupgrades = ["tank_siege_mode"]',
    )
    _, terran, _ = run(write(tank, side('{ kind = "zergling_burrowed", at = [63, 64], scatter = 0 }')), 10)
    assert not terran.units()[0].deployed


def test_a_side_with_no_plan_does_nothing_until_it_is_told(write):
    orders = (
        """{ time = 10, do = "gather" }, { time = 10, do = "build", kind = "supply_depot", at = "ramp" }"""
    )
    runner, terran, _ = run(write(side('{ kind = "marine", at = [64, 64] }', orders, "minerals = 100")), 9)
    before = terran.units("marine")
    assert (terran.minerals, {one.order for one in terran.units()}) == (100, {"idle"})
    runner.play_until(60)
    assert (terran.finished("supply_depot"), terran.units("marine")) == (1, before)
    assert terran.minerals > 50


def test_orders_take_units_from_a_plan_until_they_are_released(write):
    orders = '{ do = "move", at = [40, 40] }, { time = 20, do = "release" }'
    runner, zerg, _ = run(write(side('{ kind = "zergling" }', orders, 'plan = "passive"')), 19)
    assert dist(zerg.units("zergling")[0].position, (1280, 1280)) < 64
    runner.play_until(40)
    assert dist(zerg.units("zergling")[0].position, zerg.start.centre) < 256


def test_an_attack_picks_out_its_kind_through_the_fog(write):
    hunters = side('{ kind = "zergling", count = 8, at = [40, 64] }', '{ do = "attack", target = "probe" }')
    prey = side('{ kind = "pylon", at = [50, 64] }, { kind = "probe", count = 2, at = [70, 64] }')
    _, _, protoss = run(write(hunters, prey), 30)
    assert [(one.kind, one.shields) for one in protoss.units()] == [("pylon", 300)]


def test_a_drop_and_a_bunker(write):
    units = '{ kind = "marine", count = 6, at = [40, 64] }, { kind = "dropship", at = [40, 64] }, '
    orders = """{ do = "enter", target = "bunker", kind = "marine", count = 4 },
        { time = 5, do = "enter", target = "dropship", kind = "marine", count = 2 },
        { time = 12, do = "unload", kind = "dropship", at = [60, 64] }"""
    _, terran, _ = run(write(side(units + '{ kind = "bunker", at = [44, 64] }', orders)), 30)
    found = sorted((one.shelter is not None, one.x > 55 * 32) for one in terran.units("marine"))
    assert found == [(False, True)] * 2 + [(True, False)] * 4


def test_a_side_whose_units_are_still_to_come_has_not_lost(write):
    waves = ", ".join(f'{{ time = {time}, kind = "zergling", hp = 1, at = [60, 64] }}' for time in (0, 20))
    result = play(scenario=write(side(waves), side('{ kind = "photon_cannon", at = [64, 64] }')))
    assert result.winner == 1
    assert 20 < result.game_seconds < 25


@pytest.mark.parametrize(
    ("plan", "units"),
    [
        ("zerg_standard", "hive spawning_pool extractor sunken_colony"),
        ("terran_standard", "machine_shop factory comsat_station refinery supply_depot barracks"),
        ("protoss_standard", "gateway gateway pylon assimilator photon_cannon"),
    ],
)
def test_a_plan_takes_over_a_base_in_the_middle_of_a_game(write, plan, units):
    listed = ", ".join(f'{{ kind = "{kind}" }}' for kind in units.split())
    file = write(side(listed, more=f'plan = "{plan}"\nminerals = 400'), top='clock = "9:30"')
    runner, player, _ = run(file)
    assert len([one for one in player.buildings() if player.rules.units[one.kind].depot]) == 1
    assert all(player.finished(kind) == units.split().count(kind) for kind in units.split())
    runner.play_until(610)
    assert runner.ending is None
    assert player.finished(player.race.worker) > 4


@pytest.mark.parametrize(("clock", "drones"), [(0, 3), (570, 1)])
def test_an_opening_is_over_if_the_clock_is_set(write, tmp_path, clock, drones):
    (tmp_path / "mine.lap").write_text(
        """; lap: 2
        ((RDC life (goal ((game_over))) (drives
          ((opening make(drone, 2) once)) ((answer (trigger ((life))) make(drone) once)))))"""
    )
    _, zerg, _ = run(write('plan = "mine.lap"\nminerals = 500', top=f"clock = {clock}"), clock + 3)
    assert zerg.underway("drone") == drones


def test_a_plan_with_no_base_stands_its_ground_and_finds_an_enemy_with_none(write):
    file = write(
        side('{ kind = "marine", count = 8, at = [50, 100] }'), side('{ kind = "zergling", at = [60, 20] }')
    )
    _, terran, _ = run(file, 20, plan="passive")
    assert all(dist(one.position, (1600, 3200)) < 200 for one in terran.units())
    assert play("terran_rush", scenario=file).winner == 0


@pytest.mark.parametrize("name", RtsWorld.scenarios())
def test_each_shipped_scenario_starts_without_a_warning(name):
    warnings = []
    with Runner(build_match(MatchConfig(scenario=name), warnings.extend)) as runner:
        events = runner.play_until(runner.world.now_ms / 1000 + 2)
    assert (warnings, runner.ending) == ([], None)
    assert not [one for one in events if "cannot" in one.text]


def test_a_copy_and_a_recording_need_no_file(tmp_path):
    file, replay = tmp_path / "mine.toml", tmp_path / "a.replay"
    file.write_bytes(SAMPLE.read_bytes())
    result, match = play(scenario=file, replay=replay), start_match(scenario=file)
    file.unlink()
    match.step(50)
    assert match.copy().finish().state_hash == match.finish().state_hash == result.state_hash
    recording = read_recording(replay)
    assert str(tmp_path) not in repr(recording.header)
    assert verify(recording, *match_of(recording), print).same


def test_a_tournament_keeps_each_plan_on_the_first_side():
    def schedule(*plans, scenario="hold_4_pool"):
        return build_schedule(make_config(plans, (), {"scenario": scenario, "matches": 2}))

    both = schedule("zerg_greedy", "terran_rush")
    matches = [both.match(number) for number in range(1, 5)]
    assert [(one.setup.seed, *(side.name for side in one.contenders)) for one in matches] == [
        (seed, plan, "scripted") for seed in (1, 2) for plan in ("zerg_greedy", "terran_rush")
    ]
    assert decode_schedule(encode_schedule(both)).match(4) == matches[3]
    assert schedule().contenders[0].name == "zerg_defensive"
    usual = schedule("zerg_greedy", "terran_rush", scenario=None)
    assert fingerprint(both)["the scenario"] != fingerprint(usual)["the scenario"]
