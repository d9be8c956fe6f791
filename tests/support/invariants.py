"""What must stay true of an RTS game, whatever is done in it. It loads numba."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import dist
from typing import Any
from unittest.mock import patch

from sim.rts.game import RtsGame
from sim.rts.geometry import TILE_PX, area_of
from sim.rts.kernel.layout import DISABLED, FREE, INVULNERABLE, NOBODY, RIDE
from sim.rts.state.game_state import GameState
from sim.rts.systems import cargo, costs
from sim.rts.unit import Unit


@contextmanager
def ledger() -> Iterator[list[int]]:
    """Collects the amounts that are spent, or lost with their carriers, while it is open."""
    gone, pay, remove = list[int](), costs.pay, GameState.remove

    def note_and_remove(state: GameState, slot: int) -> None:
        gone.append(state.units.load[slot])
        remove(state, slot)

    def pay_and_note(state: GameState, player: Any, price: Any, percent: int = 100) -> None:
        gone.append(int(price.minerals * percent / 100) + int(price.gas * percent / 100))
        pay(state, player, price, percent)

    with patch.object(costs, "pay", pay_and_note), patch.object(GameState, "remove", note_and_remove):
        yield gone


def wealth(game: RtsGame) -> int:
    """All the minerals and gas in the ground, carried, banked or spent on repairs."""
    banks, units = game.state.bank.records, game.state.units.records[game.state.units.living()]
    assert min(banks["minerals"].min(), banks["gas"].min()) >= 0, "a bank is overdrawn"
    held = sum(banks[name].sum() for name in ("minerals", "gas", "minerals_on_repairs", "gas_on_repairs"))
    return int(held + units["amount"].sum() + units["load"].sum())


def check_places(game: RtsGame) -> None:
    """Asserts that everything is on the map, and that nothing is inside anything else."""
    state = game.state
    for slot in state.units.living():
        name, kind, (x, y) = (
            state.units.name_of(slot),
            state.units.kind_of(slot),
            state.units.position_of(slot),
        )
        assert 0 <= x < state.map.width * 32 and 0 <= y < state.map.height * 32, f"{name} is off the map"
        if any(kind.tiles):
            area = state.units.footprint_of(slot)
            assert (state.tiles.ground[area] == slot).all(), f"{name} does not hold its ground"
            ground = state.map.buildable if kind.race else state.map.walkable
            assert ground[area].all(), f"{name} is on a wall or a ramp"
        elif not kind.flies and state.units.shelter[slot] == NOBODY:
            assert state.tiles.ground[y // 32, x // 32] == FREE, f"{name} is inside something"


def check_counters(game: RtsGame) -> None:
    """Asserts that the players' counters agree with their units."""
    for player in game.players:
        units, kinds = player.units(), player.rules.units
        finished = Counter(one.kind for one in units if one.completed)
        started = Counter(one.making or one.kind for one in units if one.making or not one.completed)
        for kind in kinds:
            assert player.finished(kind) == finished[kind], f"the finished {kind}s are miscounted"
            assert player.underway(kind) >= started[kind], f"the unfinished {kind}s are miscounted"
        held = sum(kind.supply * kind.batch * started[name] for name, kind in kinds.items())
        living = sum(kind.supply * finished[name] for name, kind in kinds.items())
        assert living <= player.supply_used <= living + held, "the supply is miscounted"


def check_memories(game: RtsGame) -> None:
    """Asserts that each player's open ground agrees with what it remembers."""
    state = game.state
    for own, player in zip(game.state.players, game.players, strict=True):
        known = state.map.walkable.copy()
        for one in *own.memory.remembered.values(), *player.units():
            if any((kind := state.rules.units[one.kind]).tiles) and not one.lifted:
                known[area_of(player.tile_under(one), kind.tiles)] = False
        assert (known == player.open_ground()).all(), "the open ground is not what the player remembers"


def check_cargo(game: RtsGame) -> None:
    """Asserts that whatever is inside something fits there, goes with it and is hidden."""
    state, units = game.state, game.state.units
    living = units.living()
    munitions = Counter(units.parent[slot] for slot in living)
    for slot in living:
        name, kind, holder = units.name_of(slot), units.kind_of(slot), units.slot_of(units.shelter[slot])
        if units.shelter[slot] == NOBODY:
            assert units.order[slot] != RIDE, f"{name} rides in nothing"
        else:
            assert holder is not None and units.owner[holder] == units.owner[slot], (
                f"{name} has lost its holder"
            )
            assert units.inside[slot] and units.seen_by[slot] == 1 << units.owner[slot], f"{name} shows"
            assert (units.order[slot] == RIDE) != bool(units.kind_of(holder).holds), (
                f"{name} has the wrong order"
            )
            # It lags a step behind, and a scarab in a reaver in a shuttle lags two.
            assert dist(units.position_of(slot), units.position_of(holder)) <= 2 * TILE_PX, (
                f"{name} is left behind"
            )
        if kind.holds or kind.carries:
            assert cargo.room_in(state, slot) >= 0, f"{name} is overloaded"
        assert 0 <= units.ammo[slot] <= cargo.most_ammo(state, slot), f"{name} has too many munitions"
        if kind.munition and state.rules.units[kind.munition].made_by:
            assert units.ammo[slot] == munitions[units.id[slot]], f"the munitions of {name} are miscounted"
        if kind.role == "munition" and kind.flies:
            assert units.slot_of(units.parent[slot]) is not None, f"{name} has outlived its parent"
    assert set(state.arrivals) <= set(living), "a dead unit has an errand"


def check_effects(game: RtsGame) -> None:
    """Asserts that units keep within their limits, and that each status comes from an effect in force."""
    state, units, effects = game.state, game.state.units, game.state.effects
    records = units.records[units.living()]
    stats = state.stats[records["owner"], records["kind"]]
    for field in "hp", "shields", "energy":
        assert ((records[field] >= 0) & (records[field] <= stats[field])).all(), f"{field} is out of bounds"
    in_force = effects.in_force()
    assert ((in_force["until"] >= state.frame) | (in_force["ticks_left"] > 0)).all(), "an effect is overdue"
    marked = records["effects"] != 0
    for field in "status", "extra_speed", "extra_cooldown", "upkeep", "cloaked":
        assert not records[field][~marked].any(), f"{field} is set with no effect"
    barriers = {name for name, ability in state.rules.abilities.items() if ability.absorbs}
    bearers = {one["bearer"] for one in in_force if effects.names[one["ability"]] in barriers}
    assert set(records["id"][records["barrier"] > 0]) <= bearers, "a barrier has outlived its effect"
    frozen = records[records["status"] & (DISABLED | INVULNERABLE) == DISABLED | INVULNERABLE]
    assert not frozen["windup"].any(), "a unit fires from stasis"
    borne = {(one["bearer"], effects.names[one["ability"]]) for one in in_force}
    for player in game.players:
        for unit in (one for one in player.units() if one.effects):
            for name in unit.effects:
                assert (unit.id, name) in borne or _is_in_an_area(game, unit, name), f"{name} has no source"


def _is_in_an_area(game: RtsGame, unit: Unit, name: str) -> bool:
    """Whether a unit is near an area on the ground. An aura passes, as it outlasts its bearer by a step."""
    ability = game.state.rules.abilities[name]
    areas = [one.at for player in game.players for one in player.area_effects() if one.name == name]
    reach = 1.5 * ability.radius_px + 4 * TILE_PX  # a square's corner, half a building, and a step
    return ability.aim == "passive" or any(dist(unit.position, at) <= reach for at in areas)


CHECKS = check_places, check_counters, check_memories, check_cargo, check_effects
