"""Workers keep out of danger, flee from what they cannot fight, and fight the rest, with no order to."""

from math import dist

import pytest

from behaviours.rts import Situation
from behaviours.rts.abilities.dodging import Dodging
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.terrain.map_analysis import MapAnalysis
from posh_arena import Contender, start_match
from sim.rts.geometry import TILE_PX, tile_of
from tests.support.paths import SHARED

RACES = pytest.mark.parametrize("race", ["zerg", "terran", "protoss"])
PAPERS_PLAN = SHARED / "posh/corpus/abode-star/mutalisk-zergling - abode.lap"


class Base(Situation):
    """A player with workers, and perhaps a second base, against an enemy that the test orders."""

    def __init__(self, race, enemy_race, workers=12, natural=False, **options):
        super().__init__(race=race, enemy_race=enemy_race, **options)
        self.game, self.terrain = self._world.game, self._world.peer(MapAnalysis, 0)
        self.enemy, self.natural = self.game.players[1], self.terrain.bases[1]
        if natural:
            self.game.place(0, self.player.race.depot, self.natural.site)
        for _ in range(workers - 4):
            self.add(self.player.race.worker, self.player.start.mineral_line)

    def enemies(self, kind, count, at):
        return [self.add(kind, (at[0] + 16 * n, at[1]), enemy=True) for n in range(count)]

    def ahead(self, tiles):
        return self.terrain.in_front_of(self.player.start, tiles)

    def mined_in(self, seconds):
        before = self.game.state.bank.minerals_gathered[0]
        self.wait(seconds)
        return self.game.state.bank.minerals_gathered[0] - before

    def living(self, units):
        return [one for one in (self.enemy.unit(one.id) for one in units) if one]

    def burrow_lurker(self, at):
        self.add("lurker_aspect", enemy=True)
        lurker = self.game.spawn(1, "lurker", at)
        assert self.enemy.deploy(lurker)
        return self.enemy.unit(lurker)

    @property
    def dead(self):
        return len(self.player.counters.worker_deaths)

    @property
    def workers(self):
        return self.player.units(self.player.race.worker)


@RACES
@pytest.mark.parametrize(("count", "kites"), [(1, False), (2, False), (1, True)])
def test_workers_that_bite_cost_little(race, count, kites):
    base = Base(race, "zerg", workers=9)
    pests = base.enemies("drone", count, base.ahead(5))
    mined = 0
    for _ in range(80):
        for pest in base.living(pests):
            if kites and base.enemy.cooldown(pest):
                base.enemy.move(pest, base.ahead(14))
            else:
                base.enemy.attack(pest, base.workers.nearest(pest)) or base.enemy.move(pest, base.ahead(0))
        mined += base.mined_in(0.5)
    assert base.dead <= count
    assert mined > 0.75 * Base(race, "zerg", workers=9).mined_in(40)


def test_a_scout_that_only_walks_about_draws_nobody():
    base = Base("terran", "zerg")
    (scout,) = base.enemies("drone", 1, base.ahead(5))
    for goal in [base.player.start.mineral_line, base.ahead(4)] * 5:
        base.enemy.move(scout, goal)
        base.wait(2)
        base.act("defend_with_workers")
        assert {one.order for one in base.workers} == {"gather"}


@RACES
def test_a_worker_rush_is_beaten_off(race):
    base = Base(race, "terran", workers=12)
    rush = base.enemies("scv", 8, base.ahead(14))
    base.enemy.attack_move(rush, base.player.start.centre)
    base.wait(40)
    assert not base.living(rush)
    assert base.dead <= 6
    assert {one.order for one in base.workers} == {"gather"}


@RACES
def test_a_few_zerglings_are_killed(race):
    base = Base(race, "zerg", workers=16)
    zerglings = base.enemies("zergling", 4, base.ahead(10))
    base.enemy.attack_move(zerglings, base.player.start.mineral_line)
    base.wait(20)
    assert not base.living(zerglings)
    assert base.dead <= 3


@RACES
def test_a_lurker_on_the_natural_sends_the_expansion_elsewhere(race):
    base = Base(race, "zerg", minerals=400)
    base.burrow_lurker(base.natural.centre)
    for _ in range(30):
        base.wait(5)
        if not base.sense("expansion_count"):
            base.act("send_drone_expansion")
    depots = base.player.units(base.player.race.depot)
    assert base.dead <= 3
    assert len(depots) == 2
    assert not depots.within(8 * TILE_PX, base.natural.centre)


@RACES
def test_a_field_under_a_cannon_is_passed_over_when_the_main_runs_out(race):
    base = Base(race, "protoss", workers=16)
    units = base.game.state.units
    for patch in base.player.resources().of_kind("mineral_field").within(320, base.player.start.centre):
        units.amount[units.slot_of(patch.id)] = 8
    column, row = tile_of(base.natural.centre)
    base.game.place(1, "pylon", (column - 1, row + 1))
    base.game.place(1, "photon_cannon", (column - 1, row - 1))
    base.wait(60)
    assert base.mined_in(90) > 100
    assert base.dead <= 4


@RACES
@pytest.mark.parametrize("called", [False, True])
def test_zealots_at_the_natural_are_avoided_until_they_have_gone(race, called):
    base = Base(race, "protoss", workers=24, natural=True)
    base.wait(30)
    zealots = base.enemies("zealot", 2, base.natural.mineral_line)
    mined = 0
    for _ in range(20):
        mined += base.mined_in(1)
        if called:
            base.act("defend_with_workers")
    assert base.dead <= 6
    assert mined > 200
    for zealot in base.living(zealots):
        base.remove(zealot)
    base.wait(30)
    assert len(base.workers.within(10 * TILE_PX, base.natural.centre)) >= 6


def test_miners_leave_a_hidden_attacker_for_another_base():
    base = Base("protoss", "zerg", workers=16, natural=True)
    base.burrow_lurker(base.player.start.mineral_line)
    base.wait(30)
    assert base.mined_in(30) > 250
    assert base.dead <= 6


def test_a_hidden_attacker_is_forgotten_once_a_detector_finds_nothing():
    base = Base("protoss", "zerg")
    lurker = base.burrow_lurker(base.ahead(4))
    base.wait(10)
    base.remove(lurker)
    base.wait(10)
    danger = base._world.peer(DangerMap, 0)
    assert danger.at(lurker.position)
    base.add("observer", lurker.position)
    base.wait(2)
    assert not danger.threats


@pytest.mark.parametrize(("race", "most"), [("terran", 3), ("zerg", 9)])
def test_workers_scatter_from_a_dark_templar(race, most):
    base = Base(race, "protoss", workers=20)
    (probe,) = base.enemies("probe", 1, base.ahead(5))
    base.wait(2)
    base.remove(probe)
    base.wait(13)
    templar = base.enemies("dark_templar", 1, base.ahead(8))
    base.enemy.attack_move(templar, base.player.start.mineral_line, raid=True)
    base.wait(60)
    assert base.dead <= most


def test_miners_leave_a_storm_and_come_back(monkeypatch):
    def stormed():
        base = Base("terran", "protoss", workers=16)
        base.wait(15)
        base.add("psionic_storm", enemy=True)
        templar = base.add("high_templar", base.ahead(0), enemy=True, energy=75)
        assert base.enemy.use(templar, "storm", base.workers.centre), base.enemy.refusal
        base.wait(12)
        return base

    dodging = stormed()
    assert {one.order for one in dodging.workers} == {"gather"}
    monkeypatch.setattr(Dodging, "update", lambda self: None)
    assert dodging.dead <= stormed().dead / 2


def test_workers_rush_a_lone_sieged_tank():
    base = Base("terran", "terran", workers=16)
    base.add("tank_siege_mode", enemy=True)
    tanks = base.enemies("siege_tank", 1, base.ahead(7))
    assert base.enemy.deploy(tanks)
    base.wait(25)
    assert not base.living(tanks)
    assert base.dead <= 4


def test_workers_run_from_vultures_to_their_defenders():
    base = Base("protoss", "terran", workers=16)
    for _ in range(4):
        base.add("dragoon", base.ahead(16))
    vultures = base.enemies("vulture", 2, base.player.start.mineral_line)
    base.enemy.attack_move(vultures, base.player.start.mineral_line, skirmish=True, raid=True)
    base.wait(30)
    assert base.dead <= 6
    assert {one.order for one in base.workers} == {"gather"}


def test_mining_goes_on_under_flyers_that_there_is_no_escape_from():
    base = Base("terran", "zerg", workers=16)
    base.wait(5)
    base.enemies("mutalisk", 2, base.player.start.mineral_line)
    assert base.mined_in(10) > 80


@RACES
def test_a_cannon_rush_is_pulled_down(race):
    base = Base(race, "protoss")
    column, row = tile_of(base.ahead(7))
    base.add("pylon", enemy=True)
    base.add("forge", enemy=True)
    base.game.place(1, "pylon", (column, row))
    (probe,) = base.enemies("probe", 1, base.ahead(10))
    base.game.state.bank.minerals[1] = 150
    sites = [(column + across, row + down) for across in (-2, 2, 0) for down in (0, 2, -2)]
    assert any(base.enemy.build(probe, "photon_cannon", site) for site in sites)
    while not base.enemy.units("photon_cannon") and base.player.seconds < 10:
        base.wait(0.25)
    assert base.enemy.units("photon_cannon")
    base.wait(2)
    assert any(one.order == "gather" for one in base.workers)
    base.wait(70)
    assert not base.enemy.units("photon_cannon")
    assert base.dead <= 1
    assert {one.order for one in base.workers} == {"gather"}


def test_nothing_is_built_or_repaired_under_a_cannon():
    base = Base("terran", "protoss", minerals=1000)
    column, row = tile_of(base.ahead(10))
    depot = base.player.unit(base.game.place(0, "supply_depot", (column + 3, row - 3)))
    base.game.place(1, "pylon", (column - 2, row - 2))
    cannon = base.enemy.unit(base.game.place(1, "photon_cannon", (column, row)))
    base.game.refresh_vision()
    base.wait(2)
    assert base.act("make", "barracks")
    base.wait(40)
    (barracks,) = base.player.units("barracks")
    assert dist(barracks.position, cannon.position) > 9 * TILE_PX
    assert base.player.unit(depot.id) is None or base.player.unit(depot.id).hp < depot.hp
    assert base.dead == 0


def test_zerg_standard_plays_much_the_same_at_every_second_step():
    def gathered(skips):
        with start_match("zerg_standard", vs="passive") as match:
            controller, world = match._runner.controllers[0], match._runner.world
            turn = controller.take_turn
            controller.take_turn = lambda now: (skips and now // 126 % 2 == 0) or turn(now)
            match.step(seconds=540)
            return world.figures(0)["minerals_gathered"]

    assert gathered(skips=True) > 0.88 * gathered(skips=False)


@pytest.mark.skipif(not PAPERS_PLAN.exists(), reason="needs ../shared")
@pytest.mark.parametrize(("name", "most"), [("pest", 2), ("worker_rush", 8)])
def test_the_papers_plan_survives_enemy_workers(name, most):
    opponent = Contender(SHARED / f"opponents/{name}.lap", libraries=SHARED / f"opponents/{name}.py")
    with start_match(PAPERS_PLAN, vs=opponent) as match:
        match.step(seconds=210)
        assert match.figures(0)["workers"] >= 8
        assert match.figures(0)["lost"] <= most
