"""Whatever orders are given, legal or not, some things stay true."""

from collections import Counter
from math import dist
from random import Random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.rts.game import Game
from sim.rts.kernel.layout import FREE
from tests.rts.yard import YARD, at

SMALL_PATCHES = msgspec.structs.replace(
    YARD, bases=tuple(msgspec.structs.replace(base, mineral_amount=60) for base in YARD.bases)
)
PURSE = 3000


def melee(seed):
    """Yields a game after each of many steps of a rich, crowded brawl with random orders."""
    random, game = Random(seed), Game(SMALL_PATCHES, seed)
    for player in game.players:
        game.state.bank.minerals[player.number] = game.state.bank.gas[player.number] = PURSE
        for kind in ["zergling"] * 12 + ["hydralisk", "drone"] * 4 + ["mutalisk", "overlord"] * 3:
            game.spawn(player.number, kind, at(random.randrange(1, 63), random.randrange(1, 39)))
    game.look_round()
    for _ in range(700):
        give_any_order(random, game, random.choice(game.players))
        yield game
        game.step()
        yield game


def give_any_order(random, game, player):
    everything = [game.state.unit.id[slot] for slot in game.state.living()]
    own = player.units() or [0]
    group = random.sample(own, min(len(own), random.choice([1, 1, 1, 5])))
    drone = random.choice(player.units("drone") or [0])
    point = random.randrange(-40, 64 * 32 + 40), random.randrange(-40, 40 * 32 + 40)
    near_home = tuple(side + random.randint(-8, 8) for side in player.start.site)
    kind = random.choice(list(player.rules.units))
    orders = [
        lambda: player.move(group, point),
        lambda: player.attack_move(group, point),
        lambda: player.attack(group, random.choice(everything)),
        lambda: player.stop(group),
        lambda: player.gather(drone, random.choice(player.resources() + player.units("extractor") or [0])),
        lambda: player.build(drone, kind, YARD.bases[0].geysers[0] if kind == "extractor" else near_home),
        lambda: player.train(kind),
        lambda: player.research(random.choice(list(player.rules.upgrades))),
    ]
    random.choice(orders)()


def brawls(test):
    return settings(max_examples=5)(given(st.integers(0, 10**6))(test))


@brawls
def test_resources_are_conserved(seed):
    """What is in the ground, carried, banked, spent, or was lost with its carrier, adds up to the same."""
    totals, carried, gone, begun = set(), {}, Counter(), {}
    for game in melee(seed):
        state, unit = game.state, game.state.unit
        living = state.living()
        now = {unit.id[slot]: (unit.cargo[slot], unit.load[slot]) for slot in living}
        gathered = state.banks["minerals_gathered"].sum() + state.banks["gas_gathered"].sum()
        gone["cargo"] += sum(load for one, (_, load) in carried.items() if one not in now)
        carried = now
        totals.add(sum(unit.amount[slot] + unit.load[slot] for slot in living) + gathered + gone["cargo"])

        for slot in living:
            name = state.making.get(slot) or (None if unit.complete[slot] else state.name_of(slot))
            if name:
                begun[unit.id[slot], name] = state.rules.units.get(name) or state.rules.upgrades[name]
        lost_research = [
            price
            for (maker, name), price in begun.items()
            if name in state.rules.upgrades
            and maker not in now
            and not any(side.completed.get(name) for side in game.sides)
        ]
        for money in ("minerals", "gas"):
            spent = sum(getattr(price, money) for price in begun.values())
            refunded = sum(getattr(price, money) * 3 // 4 for price in lost_research)
            earned = state.banks[f"{money}_gathered"].sum()
            assert state.banks[money].sum() == 2 * PURSE + earned - spent + refunded
            assert state.banks[money].min() >= 0
    assert len(totals) == 1
    assert begun and gathered


@brawls
def test_nothing_stands_inside_a_wall_or_a_building(seed):
    for game in melee(seed):
        state = game.state
        for slot in state.living():
            kind, (x, y) = state.kind_of(slot), state.position_of(slot)
            if any(kind.tiles):
                assert (state.ground[state.area_under(kind, (x, y))] == slot).all()
                assert state.map.buildable[state.area_under(kind, (x, y))].all()
            elif kind.flies:
                assert 0 <= x < 64 * 32 and 0 <= y < 40 * 32
            else:
                assert state.ground[y // 32, x // 32] == FREE


@brawls
def test_a_view_never_reveals_a_unit_in_fog(seed):
    """Judged from where the player's own units have lately been, not from the simulator's map of sight."""
    lately, ever_seen = [[], []], [set(), set()]
    for game in melee(seed):
        for player, enemy in (game.players, game.players[::-1]):
            eyes = [(one.position, player.rules.units[one.kind].sight_px) for one in player.units()]
            recent = lately[player.number] = [*lately[player.number][-40:], eyes]
            shown = {one.id for one in player.enemies()}
            ever_seen[player.number] |= shown
            for one in enemy.units():
                assert (player.unit(one.id) is not None) == (one.id in shown)
                if one.id in shown:
                    # Half a hatchery, a tile, and for an attacker, who is given away, its range.
                    slack = 80 + 48 + (96 if one.kind == "sunken_colony" else 0)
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
            underway = Counter(one.making or one.kind for one in units if one.making or not one.completed)
            assert all(player.finished(kind) == finished[kind] for kind in kinds)
            assert all(player.underway(kind) == underway[kind] for kind in kinds)
            in_eggs = sum(kinds[kind].supply * kinds[kind].batch * underway[kind] for kind in kinds)
            assert player.supply_used == in_eggs + sum(kinds[kind].supply * finished[kind] for kind in kinds)
