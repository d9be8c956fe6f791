"""`make` and its kin: what they order, what they wait for, and what they keep from other drives."""

from math import dist

import pytest

from behaviours.rts import Construction, RtsBehaviour, Situation
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.make import Make
from behaviours.rts.terrain.places import Places
from behaviours.rts.world import RtsWorld
from posh import action, parse_plan
from posh.world import InputFile
from posh_arena import play, read_recording, start_match
from posh_arena.review.conduct import Conduct
from posh_cli.main import app
from tests.behaviours.rts.openings.typed_openings import start


def plan(drives, definitions=""):
    return f"; lap: 2\n; world: rts\n({definitions} (RDC life (drives {drives} ((rest idle)))))"


def place(situation, name):
    return situation._world.peer(Places, 0).point(name, situation.player.start)


def test_n_counts_units_and_count_includes_what_is_ordered():
    situation = Situation(minerals=150, units={"spawning_pool": 1})
    assert situation.act("make", "zergling", 6) is True
    assert [situation.sense(name, "zergling") for name in ("count", "finished")] == [6, 0]
    assert (situation.player.minerals, situation.sense("count", "larva")) == (0, 0)


@pytest.mark.parametrize(
    ("race", "item", "also"),
    [
        ("zerg", "lurker", {"lair": 1, "extractor": 1, "hydralisk_den": 1, "hydralisk": 0, "hatchery": 1}),
        ("terran", "siege_tank", {"barracks": 1, "factory": 1, "machine_shop": 1, "refinery": 1}),
        ("protoss", "dragoon", {"pylon": 1, "gateway": 1, "cybernetics_core": 1, "assimilator": 1}),
    ],
)
def test_what_is_missing_is_ordered_once(race, item, also):
    worker = {"zerg": "drone", "terran": "scv", "protoss": "probe"}[race]
    situation = Situation(minerals=3000, race=race, units={worker: 4})
    situation.act("make", item)
    situation.wait(290 if race == "zerg" else 180)
    assert {name: situation.sense("count", name) for name in (item, *also)} == {item: 1, **also}


def test_two_makes_that_both_need_gas_share_one_geyser():
    situation = Situation(units={"spawning_pool": 1})
    situation.act("make", "lair")
    situation.act("make", "metabolic_boost")
    situation.set_money(400)
    situation.wait(30)
    assert [situation.sense("count", name) for name in ("extractor", "hatchery")] == [1, 1]


def test_workers_to_orders_the_supply_that_it_runs_out_of():
    situation = Situation(minerals=1000, race="terran", units={"scv": 5})
    situation.act("workers_to", 12)
    situation.wait(75)
    assert (situation.player.supply_used, situation.sense("count", "supply_depot")) == (12, 1)


def test_it_says_what_it_waits_for():
    situation = Situation(units={"spawning_pool": 1, "extractor": 1})
    assert situation.act("make", "metabolic_boost").reason == "100 minerals and 100 gas"
    assert situation.act("make", "hydralisk").reason == "100 minerals and 50 gas, for the hydralisk den first"
    situation.act("gas_workers", 0)
    assert situation.act("make", "lair").reason == "gas, but gas_workers is 0"


def test_one_that_lacks_money_seldom_looks_again_and_orders_as_soon_as_it_has_it(monkeypatch):
    looks, order_next = [], Make._order_next
    monkeypatch.setattr(Make, "_order_next", lambda make: looks.append(make) or order_next(make))
    situation = Situation(units={"spawning_pool": 1, "extractor": 1})
    situation.act("gas_workers", 0)
    situation.set_money(500)
    situation.act("make", "metabolic_boost")
    situation.wait(10)
    assert len(looks) == 3
    situation.set_money(100, 100)
    situation.wait(0.13)
    assert situation.sense("count", "metabolic_boost") == 1


def test_one_that_saves_for_what_another_has_ordered_stops_keeping_its_price():
    situation = Situation(units={"spawning_pool": 1, "extractor": 1})
    situation.act("gas_workers", 0)
    situation.act("make", "metabolic_boost")
    situation.wait(0.5)
    assert situation.peer(Economy).budget.savers
    situation.set_money(100, 100)
    assert situation.player.research("metabolic_boost")
    situation.wait(0.13)
    assert not situation.peer(Economy).budget.savers


def test_what_can_never_be_made_fails_and_what_is_done_succeeds():
    situation = Situation(minerals=500, gas=500, units={"metabolic_boost": 1})
    assert situation.act("make", "marine") is False
    assert situation.player.refusal == "marine is of the Terran, not the Zerg"
    assert situation.act("make", "metabolic_boost") is True
    assert situation.player.minerals == 500


@pytest.mark.parametrize("spender", ["make(drone)", "spawn_drone"])
def test_the_price_is_kept_from_drives_below_and_not_from_those_above(spender):
    pool, drones = "((pool make(spawning_pool) (seconds 1) once))", f"((drones {spender} (seconds 1)))"
    counts = []
    for drives in (pool + drones, drones + pool):
        runner = start(plan(drives))
        runner.play_until(45)
        player = runner.world.game.players[0]
        counts.append((player.underway("spawning_pool"), player.supply_used))
    assert counts[0][0] == 1 and counts[0][1] <= 4
    assert counts[1][0] == 0 and counts[1][1] >= 8


def test_a_halted_make_gives_back_its_worker_and_its_price():
    drive = "((base (trigger ((game_seconds 50 <))) make(hatchery, at=natural) (seconds 1)))"
    runner = start(plan(drive + "((drones (trigger ((can_afford(drone)))) make(drone)))"))
    player = runner.world.game.players[0]
    runner.play_until(49)
    assert [one.order for one in player.units("drone")].count("gather") == 3  # one has left early
    runner.play_until(53)
    assert [one.order for one in player.units("drone")] == ["gather"] * 4
    assert player.underway("drone") == 3


def test_a_match_with_running_makes_can_be_copied():
    drives = "((a make(barracks, 2, at=centre) (seconds 1) once)) ((b workers_to(12) (seconds 1) once))"
    match = start_match(parse_plan(plan(drives)), vs="passive", seed=1, limit_seconds=80)
    match.step(200)
    assert match.copy().finish().state_hash == match.finish().state_hash


@pytest.mark.parametrize(
    ("race", "item", "at", "tiles"),
    [
        ("terran", "barracks", "centre", 6),
        ("protoss", "gateway", "centre", 8),
        ("zerg", "hatchery", "third", 0),
    ],
)
def test_a_building_goes_to_its_place(race, item, at, tiles):
    situation = Situation(minerals=500, race=race)
    situation.act("make", item, at=at)
    situation.wait(55)
    assert dist(situation.player.units(item)[-1].position, place(situation, at)) <= 32 * tiles


def test_a_sunken_at_the_natural_waits_for_its_creep_and_is_not_made_of_a_colony_at_home():
    situation = Situation(minerals=900, units={"spawning_pool": 1, "creep_colony": 1})
    situation.act("make", "hatchery", at="natural")
    situation.act("make", "sunken_colony", at="natural")
    situation.wait(160)
    [sunken] = situation.player.units("sunken_colony")
    assert dist(sunken.position, place(situation, "natural")) < 12 * 32
    assert situation.sense("count", "creep_colony") == 1


def test_gas_workers_is_for_the_whole_side():
    situation = Situation(minerals=50, units={"extractor": 1, "drone": 5})
    for wanted, got in ((2, 2), (9, 3), (1, 1), (0, 0)):
        assert situation.act("gas_workers", wanted)
        situation.wait(3)
        assert situation.sense("gas_worker_count") == got


def test_cancel_takes_back_an_order_or_a_building():
    situation = Situation(minerals=400)
    situation.act("build_spawning_pool")
    assert situation.act("cancel", "spawning_pool") and situation.sense("mineral_count") == 400
    situation.act("make", "extractor")
    situation.wait(8)
    assert situation.act("cancel", "extractor") and situation.sense("count", "drone") == 4
    assert not situation.act("cancel", "extractor")


def test_enemies_are_counted_until_they_are_seen_to_die():
    situation = Situation(enemies={"overlord": 2})
    situation.wait(1.1)
    assert [situation.sense("enemy_count", kind) for kind in ("overlord", "zergling")] == [2, 0]
    situation.remove(situation.player.enemies()[0])
    situation.wait(1.1)
    assert situation.sense("enemy_count", "overlord") == 1


def test_items_are_checked_and_come_from_the_rules(tmp_path, capsys):
    file = tmp_path / "mine.lap"
    file.write_text(
        plan("((a make(zerglng) (seconds 1))) ((b make(drone) (seconds 1))) ((c make(scv) once))")
    )
    app(["check", str(file)], standalone_mode=False)
    printed = "".join(capsys.readouterr())
    assert "did you mean 'zergling'?" in printed
    assert "'make(scv)' is a Terran action, and this plan plays Zerg" in printed
    rules = InputFile("rules.toml", b'version = 2\n[units.raptor]\nlike = "zergling"\n')
    assert "raptor" in RtsWorld.name_sets(rules)["item"]


def test_a_behaviour_can_build_near_a_place():
    class Proxy(RtsBehaviour):
        @action
        def proxy(self, near) -> bool:
            return self.peer(Construction).build("barracks", near=near)

    situation = Situation(minerals=150, race="terran", library=Proxy)
    with pytest.raises(ValueError, match="did you mean 'centre'"):
        situation.act("proxy", "center")
    assert situation.act("proxy", (2000, 2100))
    [errand] = situation.player.errands().values()
    assert dist(errand.tile, (62, 65)) < 5


@pytest.mark.parametrize(
    ("race", "item", "count"),
    [("zerg", "spawning_pool", 1), ("protoss", "cybernetics_core", 1), ("terran", "engineering_bay", 2)],
)
def test_two_drives_order_only_one_of_a_building_that_only_unlocks_others(race, item, count):
    situation = Situation(race=race, units={"pylon": 1, "gateway": 1} if race == "protoss" else {})
    for _ in range(2):
        situation.act("make", item)
    situation.set_money(1000)
    situation.wait(20)
    assert situation.sense("count", item) == count
    situation.act("make", item, 2)
    situation.wait(20)
    assert situation.sense("count", item) == count + 2


def test_kept_gas_is_in_gas_count_and_cannot_be_spent():
    situation = Situation(gas=120, units={"spawning_pool": 1, "extractor": 1})
    drives = "((a make(lair) (seconds 1))) ((b (trigger ((gas_count 100 >=))) upgrade_zergling_speed))"
    situation.act("gas_workers", 0)
    situation.set_money(100, 120)
    situation.run(parse_plan(f"; lap: 2\n((RDC life (drives {drives})))"), 2)
    assert (situation.sense("gas_count"), situation.sense("count", "metabolic_boost")) == (120, 0)
    assert "kept by a drive above" in situation.player.refusal


def test_spider_mines_count_once_they_are_laid():
    situation = Situation(race="terran", units={"vulture": 1, "spider_mines": 1})
    assert situation.sense("count", "spider_mine") == 0
    situation.run(
        parse_plan("; lap: 2\n((RDC life (goal ((count(spider_mine) 9 >))) (drives ((a idle)))))"), 20
    )
    assert situation.sense("count", "spider_mine") == 3 - situation.player.units("vulture")[0].ammo == 2


@pytest.mark.parametrize("plan", ["terran_standard", "protoss_standard", "protoss_random", "zerg_standard"])
def test_a_shipped_plan_leaves_out_its_openings_in_the_middle_of_a_game(plan, write):
    race = plan.partition("_")[0]
    town = ["command_center", "barracks", "barracks", "academy", "factory", "factory"] * (race == "terran")
    units = ", ".join(f'{{ kind = "{one}" }}' for one in town)
    enemy = '[[players]]\nrace = "zerg"\nunits = [{ kind = "overlord", at = "enemy_main" }]'
    write(
        "late.toml", f'version = 1\nclock = "8:00"\n[[players]]\nrace = "{race}"\nunits = [{units}]\n{enemy}'
    )
    play(plan, scenario="late.toml", limit_seconds=490, replay="late.replay")
    paths = Conduct(read_recording("late.replay"), 0).index.paths()
    fired = {path.fired[0].name for path in paths if path.fired}
    assert fired and not [name for name in fired if name.startswith(("open", "against"))]
