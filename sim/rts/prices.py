"""What making something needs: requirements, money and supply."""

from sim.rts.kernel.layout import SLOTS
from sim.rts.rules.model import Kind, Upgrade
from sim.rts.side import Side
from sim.rts.state import State

# Half the slots are kept back for what is already on its way: eggs about to hatch, and larvae.
MOST_UNITS = SLOTS // 2


def substitutes(state: State, name: str) -> list[str]:
    """A kind, and those that stand in for it."""
    return [name, *(other for other, kind in state.rules.units.items() if name in kind.stands_in_for)]


def supply_total(state: State, side: Side) -> int:
    return min(side.supply_provided, 2 * state.rules.economy.supply_cap)


def supply_needed(kind: Kind) -> int:
    return round(2 * kind.supply) * kind.batch


def shortfall(state: State, side: Side, thing: Kind | Upgrade) -> str | None:
    """Why the player cannot start this now, whoever makes it."""
    if isinstance(thing, Kind):
        for name in thing.requires:
            if not side.finished[name] and not any(side.finished[one] for one in substitutes(state, name)):
                return f"needs a finished {name}"
    minerals, gas = state.bank.minerals[side.number], state.bank.gas[side.number]
    if minerals < thing.minerals:
        return f"needs {thing.minerals} minerals, has {minerals}"
    if gas < thing.gas:
        return f"needs {thing.gas} gas, has {gas}"
    if isinstance(thing, Kind):
        free = supply_total(state, side) - side.supply_used
        if thing.supply and supply_needed(thing) > free:
            return f"needs {supply_needed(thing) / 2:g} free supply, has {max(free, 0) / 2:g}"
        if state.population >= MOST_UNITS:
            return f"the game is at its limit of {MOST_UNITS} units"
    return None


def pay(state: State, side: Side, thing: Kind | Upgrade, percent: int = 100) -> None:
    """Take the price from the bank; a negative percentage is a refund, rounded down."""
    state.bank.minerals[side.number] -= int(thing.minerals * percent / 100)
    state.bank.gas[side.number] -= int(thing.gas * percent / 100)
