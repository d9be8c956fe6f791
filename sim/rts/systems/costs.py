"""Costs: the requirements, money, supply and room under the unit limit that making something needs."""

from functools import lru_cache

from sim.rts.rules.model import Kind, Price, Rules
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import UNIT_LIMIT_MESSAGE, PlayerState

_USED_UP = {"morph": 1, "merge": 2}  # how many makers each way of making uses up


def price_of(rules: Rules, player: PlayerState, name: str) -> Price | None:
    """The price of a kind, or of an upgrade's next level, or None if it has no next level."""
    return rules.units.get(name) or rules.upgrades[name].price(player.counters.finished[name])


def supply_shortfall(state: GameState, player: PlayerState, kind: Kind) -> str | None:
    """Why there is too little supply for a kind, or None. One made from other units reuses theirs."""
    needed = kind.supply * kind.batch if kind.made_by else 0
    if kind.how in _USED_UP and kind.made_by:
        needed -= _USED_UP[kind.how] * state.rules.units[kind.made_by].supply
    free = player.counters.supply_total - player.counters.supply_used
    return None if needed <= free or needed <= 0 else _supply_problem(needed, free)


@lru_cache(maxsize=64)
def _supply_problem(needed: float, free: float) -> str:
    """The reason, cached: a plan with no supply left asks at every tick, and formatting floats is slow."""
    return f"needs {needed:g} free supply, has {max(free, 0):g}"


def shortfall(state: GameState, player: PlayerState, name: str) -> str | None:
    """Why the player cannot start a kind or an upgrade now, whoever makes it, or None if it can."""
    rules, finished = state.rules, player.counters.finished
    price = price_of(rules, player, name)
    if price is None or (name in rules.upgrades and player.counters.underway[name]):
        return f"{name} has already been ordered"
    for needed in price.requires:
        if not finished[needed] and not any(map(finished.__getitem__, state.substitutes[needed])):
            return f"needs {needed}" if needed in rules.upgrades else f"needs a finished {needed}"
    minerals, gas = player.counters.minerals[0], player.counters.gas[0]
    if minerals < price.minerals:
        return f"needs {price.minerals} minerals, has {minerals}"
    if gas < price.gas:
        return f"needs {price.gas} gas, has {gas}"
    if not isinstance(price, Kind):
        return None
    if (1 if price.role == "building" else price.batch) - _USED_UP.get(price.how, 0) > player.room:
        return UNIT_LIMIT_MESSAGE
    return supply_shortfall(state, player, price) if price.supply else None


def pay(state: GameState, player: PlayerState, price: Price, percent: int = 100) -> None:
    """Takes the price from the bank. A negative percentage is a refund, rounded down."""
    state.bank.minerals[player.number] -= int(price.minerals * percent / 100)
    state.bank.gas[player.number] -= int(price.gas * percent / 100)
