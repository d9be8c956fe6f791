"""Whatever orders are given, legal or not, some things stay true."""

from collections import Counter
from math import dist
from random import Random
from unittest.mock import patch

import msgspec
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sim.rts.game import RtsGame
from sim.rts.state.game_state import GameState
from sim.rts.systems import costs
from tests.support.depth import tries
from tests.support.invariants import check_cargo, check_effects, check_places
from tests.support.random_orders import give_random_order
from tests.support.small_map import SMALL_MAP, at

SMALL_PATCHES = msgspec.structs.replace(
    SMALL_MAP, bases=tuple(msgspec.structs.replace(base, mineral_amount=60) for base in SMALL_MAP.bases)
)
PURSE = 3000


TOWNS = {
    "zerg": "spawning_pool hydralisk_den greater_spire sunken_colony",
    "terran": "barracks factory bunker academy",
    "protoss": "pylon gateway forge photon_cannon",
}


def melee(seed):
    """Yields a game after each of many steps of a rich, crowded brawl with random orders."""
    random = Random(seed)
    races = [list(TOWNS)[seed % 3], random.choice(list(TOWNS))]
    game = RtsGame(SMALL_PATCHES, seed, races)
    for player in game.players:
        game.state.bank.minerals[player.number] = game.state.bank.gas[player.number] = PURSE
        for place, kind in enumerate(TOWNS[player.race_name].split()):
            left, top = (16, 4) if player.start == SMALL_PATCHES.bases[0] else (46, 23)
            game.place(player.number, kind, (left + 6 * (place % 2), top + 4 * (place // 2)))
        for upgrade in ("stim_packs", "tank_siege_mode", "psionic_storm", "lurker_aspect", "cloaking_field"):
            game.grant(player.number, upgrade)
        for upgrade in ("burrowing", "spider_mines", "ventral_sacs"):
            game.grant(player.number, upgrade)
        kinds = [name for name in own_kinds(player) if player.rules.units[name].role in ("unit", "worker")]
        for kind in kinds * 2 + [player.race.worker] * 3:
            game.spawn(player.number, kind, at(random.randrange(1, 63), random.randrange(1, 39)))
    game.refresh_vision()
    for player in game.players:
        player.gather(
            player.units(player.race.worker)[:4],
            next(one for one in player.resources() if player.unit(one.id) and one.kind == "mineral_field"),
        )
    for _ in range(600):
        for player in game.players:
            give_any_order(random, game, player)
        yield game
        game.step()
        yield game


def own_kinds(player):
    return [
        name
        for name, kind in player.rules.units.items()
        if kind.race == player.race_name and not kind.mode_of
    ]


def give_any_order(random, game, player):
    anything = game.state.units.id[random.choice(game.state.units.living())]
    own = player.units() or [0]
    group = random.sample(own, min(len(own), random.choice([1, 1, 1, 3])))
    worker = random.choice(player.units(player.race.worker) or [0])
    point = random.randrange(-40, 64 * 32 + 40), random.randrange(-40, 40 * 32 + 40)
    near_home = tuple(side + random.randint(-8, 8) for side in player.start.site)
    kind = random.choice(own_kinds(player))
    orders = [
        lambda: player.move(group, point),
        lambda: player.attack_move(group, point, skirmish=random.random() < 0.5, raid=random.random() < 0.5),
        lambda: player.attack(group, anything),
        lambda: player.stop(group),
        lambda: player.gather(
            worker, random.choice(player.resources() + player.units(player.race.refinery) or [0])
        ),
        lambda: player.build(worker, kind, (10, 3) if kind == player.race.refinery else near_home),
        lambda: player.train(kind),
        lambda: player.research(random.choice(list(player.rules.upgrades))),
        lambda: player.repair(worker, random.choice(player.damaged() or own)),
        lambda: player.enter(group, random.choice(player.units("bunker") or own)),
        lambda: random.choice([player.deploy, player.undeploy])(group),
        lambda: player.use(group, *random.choice([("stim",), ("cloak",), ("scan", point), ("storm", point)])),
        *[lambda: give_random_order(random, player)] * 4,
    ]
    random.choice(orders)()


def brawls(test):
    return settings(max_examples=tries(3))(given(st.integers(0, 10**6))(test))


@brawls
def test_resources_are_conserved(seed):
    """What is in the ground, carried, banked, spent, or was lost with its carrier, adds up to the same."""
    totals, dropped, spent = set(), [], Counter()
    pay, remove = costs.pay, GameState.remove

    def note_and_remove(state, slot):
        dropped.append(state.units.load[slot])
        remove(state, slot)

    def pay_and_note(state, side, price, percent=100):
        spent.update({money: int(getattr(price, money) * percent / 100) for money in ("minerals", "gas")})
        pay(state, side, price, percent)

    with patch.object(costs, "pay", pay_and_note), patch.object(GameState, "remove", note_and_remove):
        for game in melee(seed):
            banks, unit, living = game.state.bank.records, game.state.units, game.state.units.living()
            used = spent.total() + banks["minerals_on_repairs"].sum() + banks["gas_on_repairs"].sum()
            banked = banks["minerals"].sum() + banks["gas"].sum()
            totals.add(
                sum(unit.amount[slot] + unit.load[slot] for slot in living) + banked + used + sum(dropped)
            )
            assert min(banks["minerals"].min(), banks["gas"].min()) >= 0
    assert len(totals) == 1
    assume(spent["minerals"] and banks["minerals_gathered"].sum())  # a brawl with no mining proves little


@brawls
def test_nothing_stands_inside_a_wall_or_a_building_and_cargo_and_effects_are_in_order(seed):
    for game in melee(seed):
        for check in (check_places, check_cargo, check_effects) if game.state.frame % 6 == 0 else ():
            check(game)


@brawls
def test_a_view_never_reveals_a_unit_in_fog(seed):
    """Judged from where the player's own units have lately been, not from the simulator's map of sight."""
    lately, ever_seen = [[], []], [set(), set()]
    for game in melee(seed):
        for player, enemy in (game.players, game.players[::-1]):
            eyes = [(one.position, player.rules.units[one.kind].sight_px) for one in player.units()]
            if player.finished("comsat_station"):
                continue  # a scan can show any place
            recent = lately[player.number] = [*lately[player.number][-40:], eyes]
            shown = {one.id for one in player.enemies()}
            ever_seen[player.number] |= shown
            for one in enemy.units():
                assert (player.unit(one.id) is not None) == (one.id in shown)
                if one.id in shown:
                    # Half a hatchery, a tile, and for an attacker, who is given away, its range.
                    slack = 80 + 48 + (192 if one.deployed or player.rules.units[one.kind].armed else 0)
                    assert any(
                        dist(one.position, place) <= sight + slack
                        for eyes in recent[::-1]
                        for place, sight in eyes
                    )
            assert {one.id for one in player.enemy_buildings()} <= ever_seen[player.number]


@brawls
def test_the_counters_agree_with_the_units(seed):
    for game in melee(seed):
        for player in game.players if game.state.frame % 30 == 0 else ():
            units, kinds = player.units(), player.rules.units
            finished = Counter(one.kind for one in units if one.completed)
            started = Counter(one.making or one.kind for one in units if one.making or not one.completed)
            assert all(player.finished(kind) == finished[kind] for kind in kinds)
            assert all(player.underway(kind) >= started[kind] for kind in kinds)  # the rest are queued
            held = sum(kind.supply * kind.batch * started[name] for name, kind in kinds.items())
            living = sum(kind.supply * finished[name] for name, kind in kinds.items())
            assert living <= player.supply_used <= living + held


@brawls
def test_the_counters_are_never_out_of_date(seed):
    for game in melee(seed):
        for player in game.players:
            kinds, supplier, worker = player.rules.units, player.race.supplier, player.race.worker
            errands = [errand.kind for errand in player.errands().values()]
            coming = (player.underway(supplier) + errands.count(supplier)) * kinds[supplier].supply_provided
            finished = [kinds[one.kind] for one in player.units() if one.completed]
            provided = sum(kind.supply_provided for kind in finished)
            assert player.supply_total == min(provided, 200)
            assert player.supply_expected == min(provided + coming, 200)
            assert player.army_supply == sum(kind.supply for kind in finished if kind.role == "unit")
            queues = game.systems.jobs.by_maker.items()
            jobs = [queue[0] for slot, queue in queues if game.state.units.owner[slot] == player.number]
            reserved = sum(job.supply or 0 for job in jobs)
            assert player.supply_used == sum(kind.supply for kind in finished) + reserved
            assert player.owed()[0] == sum(kinds[kind].minerals for kind in errands)
            assert player.owed()[1] == sum(kinds[kind].gas for kind in errands)
            assert player.game_over == (len(game.survivors) < 2)
            workers = player.units(worker)
            assert player.idle(worker) == [
                one for one in workers if (one.order, one.target) == ("idle", None)
            ]
