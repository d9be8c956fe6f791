"""What making something needs: requirements, money, supply and room under the limit on units."""

from functools import lru_cache

from sim.rts.rules.model import Kind, Price, Rules
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import AT_THE_LIMIT, PlayerState

_USED_UP = {"morph": 1, "merge": 2}  # makers


def price_of(rules: Rules, side: PlayerState, name: str) -> Price | None:
    """Of a kind, or of an upgrade's next level if it has one."""
    return rules.units.get(name) or rules.upgrades[name].price(side.finished[name])


def supply_needed(kind: Kind) -> int:
    return round(2 * kind.supply) * kind.batch


def supply_shortfall(state: GameState, side: PlayerState, kind: Kind) -> str | None:
    """A unit that is made out of others needs only what they do not give back."""
    needed = kind.supply * kind.batch if kind.made_by else 0
    if kind.how in _USED_UP and kind.made_by:
        needed -= _USED_UP[kind.how] * state.rules.units[kind.made_by].supply
    free = side.counters.supply_total - side.counters.supply_used
    return None if needed <= free or needed <= 0 else _supply_problem(needed, free)


@lru_cache(maxsize=64)
def _supply_problem(needed: float, free: float) -> str:
    """A plan with no supply left asks at every tick, and writing out fractions is slow."""
    return f"needs {needed:g} free supply, has {max(free, 0):g}"


def shortfall(state: GameState, side: PlayerState, name: str) -> str | None:
    """Why the player cannot start a kind or an upgrade now, whoever makes it."""
    rules, finished = state.rules, side.finished
    price = price_of(rules, side, name)
    if price is None or (name in rules.upgrades and side.underway[name]):
        return f"{name} has already been ordered"
    for needed in price.requires:
        if not finished[needed] and not any(map(finished.__getitem__, state.substitutes[needed])):
            return f"needs {needed}" if needed in rules.upgrades else f"needs a finished {needed}"
    minerals, gas = side.counters.minerals[0], side.counters.gas[0]
    if minerals < price.minerals:
        return f"needs {price.minerals} minerals, has {minerals}"
    if gas < price.gas:
        return f"needs {price.gas} gas, has {gas}"
    if not isinstance(price, Kind):
        return None
    if (1 if price.role == "building" else price.batch) - _USED_UP.get(price.how, 0) > side.room:
        return AT_THE_LIMIT
    return supply_shortfall(state, side, price) if price.supply else None


def pay(state: GameState, side: PlayerState, price: Price, percent: int = 100) -> None:
    """Take the price from the bank; a negative percentage is a refund, rounded down."""
    state.bank.minerals[side.number] -= int(price.minerals * percent / 100)
    state.bank.gas[side.number] -= int(price.gas * percent / 100)
