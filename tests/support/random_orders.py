"""Random units and orders, legal or not, which reach what the library's own good sense never would."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING

from sim.rts.geometry import TILE_PX

if TYPE_CHECKING:
    from sim.rts.game import RtsGame
    from sim.rts.player import Player

_SQUAD = 8
_NEAR_PX = 6 * TILE_PX


def reinforce(random: Random, game: RtsGame, player: Player) -> None:
    """Gives a player upgrades, and units of its race with full energy, at a start or in the middle."""
    from sim.rts.kernel.layout import SLOT_MASK

    rules, state = player.rules, game.state
    upgrades = [name for name in rules.upgrades if rules.race_of(name) == player.race_name]
    for name in random.sample(upgrades, len(upgrades) // 2):
        if player.price(name) and not player.underway(name):
            game.grant(player.number, name)
    own = {name: kind for name, kind in rules.units.items() if kind.race == player.race_name}
    kinds = [name for name, kind in own.items() if kind.role == "unit" and not kind.mode_of]
    x, y = random.choice([player.map.centre, *(one.start.centre for one in game.players)])
    for name in random.choices(kinds, k=_SQUAD):
        slot = (
            game.spawn(player.number, name, (x + random.randint(-99, 99), y + random.randint(-99, 99)))
            & SLOT_MASK
        )
        state.units.energy[slot] = int(state.stats["energy"][player.number, state.units.kind[slot]])
        state.record_completion(state.players[player.number], name, state.frame)
    game.refresh_vision()


def give_random_order(random: Random, player: Player) -> bool:
    """Gives an order about cargo, forms, spells or cancelling. Returns whether it was accepted."""
    own, kinds = player.units(), player.rules.units
    if not own:
        return False
    kind = random.choice(sorted({one.kind for one in own}))
    unit = random.choice(own.of_kind(kind))
    near = own.within(_NEAR_PX, unit) + player.enemies().within(_NEAR_PX, unit)
    holder = random.choice([one for one in own if kinds[one.kind].holds or kinds[one.kind].carries] or own)
    point = unit.x + random.randint(-_NEAR_PX, _NEAR_PX), unit.y + random.randint(-_NEAR_PX, _NEAR_PX)
    tile = point[0] // TILE_PX, point[1] // TILE_PX
    ability = random.choice(kinds[kind].abilities or ("storm",))
    orders: list[Callable[[], bool]] = [
        lambda: player.enter(unit, holder),
        lambda: player.enter(random.choice(own.within(_NEAR_PX, holder)), holder),
        lambda: player.unload(holder, random.choice([None, point])),
        lambda: player.lay_mine(unit, random.choice([None, point])),
        lambda: player.deploy(unit),
        lambda: player.undeploy(unit),
        lambda: random.random() < 0.2 and player.lift(unit),
        lambda: player.land(random.choice([one for one in own if one.lifted] or own), tile),
        lambda: random.random() < 0.3 and player.cancel(random.choice([unit, unit.making or kind])),
        lambda: player.attack_move(unit, point),
        lambda: player.attack(unit, random.choice(near)),
        lambda: player.use(unit, ability),
        lambda: player.use(unit, ability, point),
        lambda: player.use(unit, ability, target=random.choice(near)),
    ]
    return random.choice(orders)()
