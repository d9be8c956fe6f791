"""All that follows from a death."""

from sim.rts.kernel.layout import NEUTRAL
from sim.rts.state.game_state import GameEvent, GameState
from sim.rts.systems.production import Production


def destroy(state: GameState, production: Production, slot: int) -> None:
    unit, name, kind = state.unit, state.name_of(slot), state.kind_of(slot)
    side = state.sides[unit.owner[slot]]
    enemy = state.sides[1 - side.number]
    by_enemy = unit.struck_by[slot] == enemy.number
    enemy.destroy_score += kind.destroy_score * by_enemy
    if kind.role != "interim" or slot in state.making:
        state.log.append(GameEvent(state.frame, side.number, "lost", name))
        side.lost += 1
        enemy.killed += by_enemy
    if unit.seen_by[slot] >> enemy.number & 1:
        enemy.seen_to_die.append(unit.id[slot])

    production.abandon(slot)
    production.broods.let_go(slot)
    production.construction.close(slot)
    sheltered, addon = state.sheltered_by(slot), production.construction.addon_of(slot)
    tile, gas = state.tile_under(kind, state.position_of(slot)), unit.amount[slot]
    state.remove(slot)
    if kind.refinery:
        state.add_fixed("vespene_geyser", NEUTRAL, tile, amount=gas)
    for inside in sheltered:
        state.set_order(inside)
    if addon is not None:
        destroy(state, production, addon)
