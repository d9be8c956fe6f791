"""Whatever is cast on whom, in a crowd of every race's units, some things stay true."""

from collections import Counter
from random import Random

import pytest

from sim.rts.kernel.layout import DISABLED, INVULNERABLE, SLOT_MASK
from tests.support.invariants import CHECKS
from tests.support.random_orders import give_random_order
from tests.support.small_map import at, bare


def brawl(seed, casts, steps=150):
    """Yields a game before and after each step. `casts` counts the abilities that are used."""
    random, game = Random(seed), bare(seed=seed)
    rules, units = game.state.rules, game.state.units
    kinds = [
        name for name, kind in rules.units.items() if kind.role in ("unit", "worker") and not kind.mode_of
    ]
    for player in game.players:
        for upgrade in rules.upgrades:
            game.grant(player.number, upgrade)
        for number, kind in enumerate(("comsat_station", "shield_battery", "pylon", "bunker")):
            game.place(player.number, kind, (4 + 20 * player.number, 20 + 3 * number))
    for step in range(steps):
        for player in game.players:
            for kind in kinds if step == 0 else [random.choice(kinds)] * (step % 3 == 0):
                game.spawn(player.number, kind, at(random.randrange(1, 30), random.randrange(16, 39)))
            game.refresh_vision()
            own = player.units()
            caster = random.choice([one for one in own if rules.units[one.kind].abilities])
            name = random.choice(rules.units[caster.kind].abilities)
            units.energy[caster.id & SLOT_MASK] = rules.units[caster.kind].energy * 256
            for other in random.sample(
                near := own.within(300, caster) + player.enemies().within(300, caster), min(len(near), 5)
            ):
                aim = {"unit": (None, other), "self": ()}.get(rules.abilities[name].aim, (other.position,))
                if player.use(caster, name, *aim):
                    casts[name] += 1
                    break
            give_random_order(random, player)
        yield game
        game.step()
        yield game


def with_status(game, status):
    """The place and the health of each unit that has a status, by its id."""
    units = game.state.units
    return {
        units.id[slot]: (units.kind[slot], units.position_of(slot), units.hp[slot] + units.shields[slot])
        for slot in units.living()
        if units.status[slot] & status and units.kind_of(slot).role != "interim"
    }


@pytest.mark.parametrize("seed", range(2))
def test_effects_keep_their_promises(seed):
    casts, frozen = Counter(), 0
    steps = brawl(seed, casts)
    for game in steps:
        held, safe = with_status(game, DISABLED), with_status(game, INVULNERABLE)
        next(steps)
        for unit_id, (kind, place, _) in with_status(game, DISABLED).items():
            moved = unit_id in held and held[unit_id][:2] != (kind, place)
            assert not moved or any(
                one[0] == game.state.effects.numbers["recall"] for one in game.state.effects.in_force()
            )
        for unit_id, (_, place, health) in with_status(game, INVULNERABLE).items():
            if unit_id in safe:
                frozen += 1
                assert place == safe[unit_id][1] and health >= safe[unit_id][2]
        for check in CHECKS if game.state.frame % 15 == 0 else ():
            check(game)
    assert frozen and len(casts) >= 16
