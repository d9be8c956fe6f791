"""What the library does by itself with munitions, burrowing, doomed buildings and transports."""

from math import dist

from behaviours.rts import Situation
from posh_arena import play, start_match


def until(situation, done, seconds):
    for _ in range(4 * seconds):
        if done():
            return True
        situation.wait(0.25)
    return False


def slot(situation, unit):
    units = situation._world.game.state.units
    return units, units.slot_of(unit.id)


def wound(situation, unit, hp):
    units, number = slot(situation, unit)
    units.hp[number], units.shields[number] = hp * 256, 0


def test_a_reaver_and_a_carrier_rebuild_what_they_lose():
    situation = Situation(race="protoss", minerals=40, units={"reaver": 1, "carrier": 1})
    player = situation.player
    for kind in "scarab", "interceptor":
        situation._world.game.destroy(slot(situation, player.units(kind)[0])[1])
    assert until(situation, lambda: [one.ammo for one in player.units("reaver", "carrier")] == [5, 4], 14)


def test_resting_vultures_mine_the_way_in_and_keep_one_each():
    situation = Situation(race="terran", units={"vulture": 2, "spider_mines": 1})
    player = situation.player
    assert until(situation, lambda: player.finished("spider_mine") == 4, 40)
    situation.wait(8)
    assert [one.ammo for one in player.units("vulture")] == [1, 1]
    assert all(dist(one.position, player.start.centre) > 300 for one in player.units("spider_mine"))


def test_a_hurt_hydralisk_hides_until_a_detector_comes():
    situation = Situation(enemy_race="protoss", units={"burrowing": 1})
    player, (x, y) = situation.player, situation.player.map.centre
    hydralisk = situation.add("hydralisk", (x, y))
    situation.add("dragoon", (x + 120, y), enemy=True)
    assert until(situation, lambda: player.unit(hydralisk.id).deployed, 10)
    assert player.unit(hydralisk.id).hp < 28
    situation.add("overlord", (x + 100, y), enemy=True)
    wound(situation, hydralisk, 25)
    assert until(situation, lambda: not player.unit(hydralisk.id).deployed, 2)


def test_a_doomed_building_is_cancelled_at_the_last_moment():
    situation = Situation(minerals=300)
    player = situation.player
    site = player.map.bases[2].site
    drone = situation.add("drone", player.map.bases[2].centre)
    assert player.build(drone, "hatchery", site) and until(situation, lambda: player.underway("hatchery"), 3)
    for _ in range(4):
        situation.add("marine", (drone.x + 110, drone.y), enemy=True)
    situation.wait(2)
    assert player.underway("hatchery")
    gathered = situation._world.game.state.bank.minerals_gathered
    assert until(situation, lambda: not player.underway("hatchery"), 20)
    assert player.minerals - gathered[0] == 225


def test_a_burning_barracks_lifts_away_from_zealots_and_lands_when_they_are_gone():
    situation = Situation(race="terran", enemy_race="protoss", units={"marine": 8})
    player, base = situation.player, situation.player.map.bases[2]
    barracks = situation.add("barracks", base.centre)
    wound(situation, barracks, 400)
    zealots = [situation.add("zealot", (barracks.x + 90, barracks.y), enemy=True) for _ in range(2)]
    assert until(situation, lambda: player.unit(barracks.id).lifted, 8)
    for zealot in zealots:
        situation._world.game.destroy(slot(situation, zealot)[1])
    assert until(situation, lambda: not player.unit(barracks.id).lifted, 12)
    assert player.unit(barracks.id).position == barracks.position


def test_a_scripted_shuttle_carries_its_reaver_to_the_enemy(tmp_path):
    (tmp_path / "drop.toml").write_text("""
        map = "flat"
        limit = "1:00"
        [[players]]
        race = "protoss"
        start = false
        units = [{ kind = "reaver", at = [20, 64] }, { kind = "shuttle", at = [20, 60] }]
        orders = [{ do = "attack_move", at = [100, 64] }]
        [[players]]
        race = "terran"
        start = false
        units = [{ kind = "marine", count = 2, at = [100, 64] }]
    """)
    result = play(scenario=tmp_path / "drop.toml", seed=1)
    assert result.winner == 0 and result.game_seconds < 35  # it would take 55 s to crawl into range


def test_a_scenario_can_drop_marines_on_a_minefield_and_move_a_barracks(tmp_path):
    (tmp_path / "drop.toml").write_text("""
        map = "flat"
        limit = "0:20"
        [[players]]
        start = false
        units = [
          { kind = "marine", count = 3, at = [50, 64] }, { kind = "dropship", at = [50, 62] },
          { kind = "barracks", at = [40, 40] },
        ]
        orders = [
          { do = "enter", kind = "marine", target = "dropship" }, { do = "lift", kind = "barracks" },
          { time = 3, do = "unload", at = [70, 64] },
          { time = 3, do = "land", kind = "barracks", at = [44, 40] },
        ]
        [[players]]
        start = false
        units = [{ kind = "spider_mine", count = 6, at = [70, 64], scatter = 90 }, { kind = "scv" }]
    """)
    match = start_match(scenario=tmp_path / "drop.toml", seed=1)
    player = match._runner.world.game.players[0]
    (before,) = player.units("barracks")
    assert match.finish().players[1].figures["killed"] >= 2
    (after,) = player.units("barracks")
    assert (after.lifted, after.x - before.x) == (False, 128)
