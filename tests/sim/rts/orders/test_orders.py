from types import SimpleNamespace

import pytest

from tests.support.small_map import at, spawn, with_base

ILLEGAL = {
    "a dead unit": lambda p, u: p.move(u.dead, at(5, 20)),
    "an enemy's unit": lambda p, u: p.move(u.enemy, at(5, 20)),
    "a group with one bad member": lambda p, u: p.attack_move([u.drone, u.enemy], at(5, 20)),
    "nobody": lambda p, u: p.stop([]),
    "a made-up id": lambda p, u: p.stop(-1),
    "off the map": lambda p, u: p.move(u.drone, (-5, 10**9)),
    "a place that is no number": lambda p, u: p.move(u.drone, (float("nan"), float("inf"))),
    "a building walking": lambda p, u: p.move(p.units("hatchery"), at(5, 20)),
    "attacking a friend": lambda p, u: p.attack(u.zergling, u.drone),
    "attacking minerals": lambda p, u: p.attack(u.zergling, p.resources()[0]),
    "claws against a flyer": lambda p, u: p.attack(u.zergling, u.flyer),
    "a soldier mining": lambda p, u: p.gather(u.zergling, p.resources()[0]),
    "a bare geyser": lambda p, u: p.gather(u.drone, p.resources()[9]),
    "a patch in the fog": lambda p, u: p.gather(u.drone, p.resources()[-1]),
    "no money for a unit": lambda p, u: p.train("overlord"),
    "no money for a building": lambda p, u: p.build(u.drone, "hatchery", (25, 25)),
    "no money for research": lambda p, u: p.research("metabolic_boost"),
    "a soldier building": lambda p, u: p.build(u.zergling, "extractor", (10, 3)),
    "building a unit": lambda p, u: p.build(u.drone, "zergling", (14, 10)),
    "training a building": lambda p, u: p.train("extractor"),
    "the wrong maker": lambda p, u: p.train("drone", u.drone),
    "an unknown kind": lambda p, u: p.train("dragon"),
    "an unknown upgrade": lambda p, u: p.research("wings"),
}


@pytest.mark.parametrize("order", ILLEGAL.values(), ids=ILLEGAL)
def test_an_illegal_order_is_refused_with_a_reason_and_changes_nothing(order):
    game, player = with_base(60, 0, "spawning_pool")
    dead = spawn(game, 0, "drone", (20, 20))
    game.destroy(game.state.units.slot_of(dead))
    units = SimpleNamespace(
        dead=dead,
        drone=spawn(game, 0, "drone", (20, 20)),  # takes over the dead one's slot
        zergling=spawn(game, 0, "zergling", (20, 21)),
        enemy=spawn(game, 1, "drone", (22, 20)),
        flyer=spawn(game, 1, "overlord", (22, 21)),
    )
    before = game.state_hash()
    assert order(player, units) is False
    assert player.refusal
    assert game.state_hash() == before
    assert not player.errands()
