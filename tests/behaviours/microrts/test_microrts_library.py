"""The library for MicroRTS, in positions that need no Java."""

import pytest

from behaviours.microrts.library import Army, Economy, Intelligence
from behaviours.microrts.side import Side
from posh import Agent, parse_plan
from posh.world import SetupError
from sim.microrts.rules import BARRACKS, HEAVY, WORKER
from sim.microrts.state import Doing
from tests.support.microrts import position

HOME = """
    $.........
    $W........
    ..B.......
    ..........
    ..........
    .........b
"""


def commands(side):
    side.command()
    return [(one.doing, one.target) for one in side.player.take_commands()]


def sent(picture, doing=None):
    side = Side(position(picture, doing=doing), 1)
    Army(side.player, side).send("army", "enemy_main")
    return side


def run(side, drives, ticks=3):
    plan = parse_plan(f"; lap: 2\n((RDC life (drives {drives})))")
    agent = Agent(plan, [kind(side.player, side) for kind in (Economy, Army, Intelligence)])
    for tick in range(ticks):
        agent.tick(tick * 100)
    return agent


def moving(target, cycles_left):
    return {"doing": Doing.MOVING, "target": target, "ready": 100 + cycles_left}


def test_a_miner_goes_between_a_field_and_the_base():
    assert commands(Side(position(HOME), 1)) == [(Doing.HARVESTING, (0, 1))]
    [(doing, square)] = commands(Side(position(HOME, doing={(1, 1): {"resources": 1}}), 1))
    assert doing is Doing.MOVING and square in ((2, 1), (1, 2))


def test_make_builds_the_missing_maker_out_of_the_miners_way():
    side = Side(position(HOME, resources=5), 1)
    agent = run(side, "((soldier make(heavy)))")
    [job] = side.production.jobs.values()
    assert job.kind is BARRACKS and job.site not in side.mining.lanes
    assert (agent.running_actions, side.production.count(BARRACKS)) == (["make(heavy)"], 1)


@pytest.mark.parametrize(("first", "workers"), [("barracks", 1), ("worker", 2)])
def test_a_price_is_kept_only_from_the_drives_below(first, workers):
    side, second = Side(position(HOME, resources=4), 1), {"barracks": "worker", "worker": "barracks"}[first]
    run(side, f"((a make({first}) (seconds 1))) ((b make({second}) (seconds 1)))")
    assert side.production.count(WORKER) == workers


def test_make_fails_when_its_price_can_never_come():
    side = Side(position("BK.W...b", resources=2), 1)
    assert run(side, "((soldier make(heavy)))").running_actions == []
    assert (side.production.count(HEAVY), side.production.savers) == (0, [])


@pytest.mark.parametrize(("cycles_left", "expected"), [(6, [(Doing.ATTACKING, (1, 0))]), (5, [])])
def test_no_blow_is_aimed_at_one_who_will_have_left(cycles_left, expected):
    assert commands(sent("Ww..", {(1, 0): moving((2, 0), cycles_left)})) == expected


def test_two_units_do_not_kill_one_enemy_twice():
    assert [doing for doing, _ in commands(sent("HwH....b"))].count(Doing.ATTACKING) == 1


@pytest.mark.parametrize(("cycles_left", "steps_in"), [(9, True), (3, False)])
def test_a_worker_steps_in_only_if_it_would_strike_first(cycles_left, steps_in):
    side = sent("W..w....b", {(3, 0): moving((2, 0), cycles_left)})
    assert commands(side) == [(Doing.MOVING, (1, 0))] * steps_in


def test_a_unit_goes_round_a_wall_and_not_at_what_it_cannot_reach():
    assert commands(sent("H#b ...")) == [(Doing.MOVING, (0, 1))]
    side = sent("H.#b ..#.")
    assert not Intelligence(side.player, side).can_reach_enemy()
    assert commands(sent("R.#b ..#.")) == [(Doing.ATTACKING, (3, 0))]


def test_squads_are_filled_from_the_army_and_given_back():
    side = Side(position("$WB.HHH.W...........b"), 1)
    army, economy = Army(side.player, side), Economy(side.player, side)

    def sizes():
        return economy.miner_count(), army.squad_size("army"), army.squad_size("guard")

    assert economy.mining_workers(1) and army.assign("guard", "heavy", 2) and sizes() == (1, 2, 2)
    assert economy.mining_workers(0) and army.assign("guard", "heavy", 0) and sizes() == (0, 5, 0)
    assert not army.assign("army", "heavy", 1) and not economy.mining_workers(-1)


def test_the_senses():
    doing = {(11, 0): {"doing": Doing.MAKING, "product": HEAVY, "target": (12, 0), "ready": 150}}
    side = Side(position("B.H.l......k.w.b", doing=doing), 1)
    army, intelligence = Army(side.player, side), Intelligence(side.player, side)
    assert (army.force_size(), army.army_advantage(), intelligence.enemy_force_size()) == (3, 100, 2)
    assert (intelligence.enemy_count("heavy"), intelligence.enemy_distance()) == (1, 15)
    assert [intelligence.threat_at(place) for place in ("main", "centre", "enemy_main")] == [2, 3, 0]


def test_a_manual_order_comes_before_the_plan():
    side = Side(position(HOME), 1)
    [worker] = side.player.own(WORKER)
    assert not side.manual.give({"do": "move", "units": [worker.id], "at": [-0.5, 1]})
    assert not side.manual.give({"do": "attack", "units": [worker.id], "target": 0})
    with pytest.raises(SetupError, match="an order is"):
        side.manual.give({"do": "move", "units": [worker.id]})
    assert side.manual.give({"do": "move", "units": [worker.id], "at": [5.5, 1.5]})
    assert commands(side) == [(Doing.MOVING, (2, 1))]
