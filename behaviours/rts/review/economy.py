"""Symptoms of a poor economy: supply blocks, unspent money, idle production and too little gas.

Each counts only the time that no other explains, so that a supply block is not also reported as idleness.
"""

from collections.abc import Iterator

import numpy as np

from behaviours.rts.primitives.factories import in_words, with_article
from behaviours.rts.review.clustering import counted, listed, plural
from behaviours.rts.review.side import Mask, Series, Side
from posh.timefmt import format_time
from posh.world.review import Purchase, Symptom

_SPOILING_SECONDS = 120  # money that lies for so long is counted as lost
_WORKERS_PER_GEYSER = 14  # a side with so many in all can spare three for gas
_REFINERY_INCOME = 5  # gas a second
_OPENING_SECONDS = 120  # in which everything waits for money
_OPENING_BLOCK_ENDS_BY = 150  # seconds, for a block in which an opening only saves
_OPENING_BANK = 350  # a little over the price of a hatchery
_LEAST_IDLE_SECONDS, _SAVING_SECONDS = 8, 30
_PAUSE_SECONDS = 15  # a break that does not end a stretch
_GAS_ACTIONS = "gas_workers", "start_collecting_gas"
_MONEY_SENSES: dict[str, tuple[str, ...]] = {
    "minerals": ("mineral_count", "can_afford"),
    "gas": ("gas_count", "can_afford"),
}


def economy_symptoms(side: Side) -> Iterator[Symptom]:
    """Yield what went wrong with a side's economy."""
    idle = _idle_makers(side)
    yield from _supply_blocked(side)
    yield from _idle_production(side, idle)
    yield from _unspent_minerals(side, idle)
    yield from _unspent_gas(side)
    yield from _little_gas(side)


def purchases(side: Side) -> Iterator[Purchase]:
    """Yield what the plan can buy, and when it lacked only the money for the first of each."""
    for name in side.planned(side.own_items):
        item, bought = side.items[name], tuple(one.seconds for one in side.starts if one.item == name)
        lacking = {}
        if not (item.is_defence or item.supplier or item.role in ("worker", "munition")):
            is_new = (side.times < side.first_start(name)) & (item.depot or not side.finished(name)[0])
            wanted = is_new & side.can_make(name) & side.matters & (side.times > _OPENING_SECONDS)
            short = {"minerals": side.minerals < item.minerals + 50, "gas": side.gas < item.gas}
            lacking = {money: side.intervals(wanted & mask) for money, mask in short.items()}
        price, maker = {"minerals": item.minerals, "gas": item.gas}, item.made_by or name
        senses = _MONEY_SENSES
        if side.items[maker].role in ("interim", "building"):
            free = "larvae" if side.items[maker].role == "interim" else f"a free {in_words(maker)}"
            price[free] = 1
            senses = senses | {free: ("larvae_count", f"free_{maker}_count", "can_start")}
        saving = (
            f"Or call `make({name})` there, with no test of money, as that keeps its price from lower drives."
        )
        if "make" not in side.actions:
            saving += " It needs the header `; lap: 2`."
        is_made = item.actions[0] in side.actions
        ready = f"`can_start({name})`" + ", or a test of `gas_count`," * bool(item.gas)
        advice = ("", ready) if is_made else (saving, "")
        yield Purchase(in_words(name), item.actions, price, bought, lacking, senses, *advice)


def gathering(side: Side) -> dict[str, tuple[str, ...]]:
    """Return the actions that bring in more of each kind of money."""
    refineries, workers = side.kinds(lambda one: one.refinery), side.kinds(lambda one: one.role == "worker")
    return {"minerals": side.actions_for(workers), "gas": side.actions_for(refineries) + _GAS_ACTIONS}


def _saving_in_opening(side: Side) -> Mask:
    """Return when an opening stays at full supply to save for a building, as a pool at nine does."""
    saving = np.zeros_like(side.blocked)
    for start, end in side.intervals(side.blocked):
        block = (start <= side.times) & (side.times < end)
        if end <= _OPENING_BLOCK_ENDS_BY and np.all(side.minerals[block] < _OPENING_BANK):
            saving |= block
    return saving


def _supply_blocked(side: Side) -> Iterator[Symptom]:
    suppliers = side.kinds(lambda one: one.supplier)
    blocked = side.blocked & side.matters & ~_saving_in_opening(side)
    hurts = blocked & (side.minerals >= 100)
    if side.lasts(blocked, 120, 0.25):  # so much hurts, even if the money went on something else
        hurts = blocked
    if not suppliers or not side.lasts(hurts, 30, 0.08):
        return
    costs = np.cumsum(side.income * side.steps * np.maximum(blocked & (side.minerals >= 50), hurts / 3))
    blocks = side.intervals(blocked)
    start, end = max(blocks, key=lambda one: costs[side.frame(one[1])] - costs[side.frame(one[0])])
    lead = side.items[suppliers[0]].seconds
    # What was on its way at a moment was too little if the block is still there once that has come.
    coming = np.interp(side.times + lead + 3, side.times, hurts) > 0
    late = coming | (hurts & (side.underway(*suppliers) == 0))
    shot = sum(one.kind in suppliers and one.seconds < side.decided for one in side.losses)
    yield Symptom(
        *("supply-blocked", start, end),
        f"Supply-blocked for {format_time(side.seconds(side.blocked))} in all, and worst from "
        f"{format_time(start)} to {format_time(end)}."
        + (f" The enemy destroyed {counted(shot, suppliers[0])}." if shot > 1 else ""),
        float(costs[-1]),
        needs=side.actions_for(suppliers),
        advice=f"{with_article(in_words(suppliers[0])).capitalize()} takes {lead:.0f} seconds, so order it "
        "before supply runs out: the sense `needs_supply` says when, and counts those on their way.",
        title="supply-blocked",
        during=side.intervals(late),
    )


def _soldiers(side: Side) -> list[str]:
    """Return the soldiers that the plan makes or, if it makes none, those that it could."""
    every = side.kinds(lambda one: one.is_soldier and side.items[one.made_by or ""].role != "unit")
    return side.planned(every) or every


def _idle_makers(side: Side) -> dict[str, Series]:
    """Return how many of each kind of maker stood idle, when there were the means for a soldier."""
    idle: dict[str, Series] = {}
    soldiers, spare = _soldiers(side), side.minerals.copy()
    others = {*side.own_items} - {*soldiers, *side.production_for(soldiers)}
    for start in (one for one in side.starts if one.item in others):  # money that was being saved for it
        saving = slice(side.frame(start.seconds - _SAVING_SECONDS), side.frame(start.seconds) + 1)
        spare[saving] = np.minimum(spare[saving], side.minerals[saving] - side.items[start.item].minerals)
    for name in soldiers:
        item = side.items[name]
        maker = item.made_by or ""
        count = side.idle(maker)
        if side.items[maker].role == "interim":  # larvae keep, and are wasted only at a full hatchery
            count = np.floor(count / 2.5)
        means = (spare >= item.minerals + 25) & (side.gas >= item.gas) & side.can_make(name)
        means &= (side.total - side.used >= item.supply) & ~side.blocked & ~side.full & side.matters
        idle[maker] = np.maximum(idle.get(maker, 0), count * means)
    return idle


def _idle_production(side: Side, idle: dict[str, Series]) -> Iterator[Symptom]:
    makers = sorted((one for one in idle if idle[one].any()), key=lambda one: -idle[one].sum())
    if not makers:
        return
    count = np.sum([idle[one] for one in makers], axis=0)
    # A moment's idleness is only the wait for a drive's turn.
    mask = np.zeros(len(count), np.bool_)
    for start, end in side.intervals(count > 0, 3):
        mask[side.frame(start) : side.frame(end)] = end - start >= _LEAST_IDLE_SECONDS
    if not side.lasts(mask := mask & (count > 0), 45, 0.12):
        return
    start, end = side.longest(mask, _PAUSE_SECONDS)
    soldiers = [one for maker in makers for one in _soldiers(side) if side.items[one].made_by == maker]
    first = side.items[soldiers[0]]
    rate = np.minimum(count * (first.minerals + first.gas) / max(first.seconds, 1), side.income)
    what = listed(map(plural, makers[:2]))
    yield Symptom(
        *("idle-production", start, end),
        f"{what[0].upper()}{what[1:]} stood idle for {format_time(side.seconds(mask))}, with the money and "
        f"the supply for a soldier, longest from {format_time(start)} to {format_time(end)}.",
        side.integral(rate, mask),
        needs=side.actions_for(soldiers),
        advice="Let a drive near the bottom make soldiers whenever it can.",
        title="idle production",
        during=side.intervals(mask),
    )


def _spoilt(side: Side, bank: Series, mask: Mask) -> float:
    return min(side.integral(bank, mask) / _SPOILING_SECONDS, float(bank[mask].max()))


def _pile_text(side: Side, money: str, bank: Series, mask: Mask) -> str:
    peak = int(np.argmax(bank * mask))
    return (
        f"Unspent {money} stood at {bank[mask].mean():,.0f} on average for "
        f"{format_time(side.seconds(mask))}, and reached {bank[peak]:,.0f} at "
        f"{format_time(side.times[peak])}."
    )


def _unspent_minerals(side: Side, idle: dict[str, Series]) -> Iterator[Symptom]:
    piled = (side.minerals > np.maximum(500, 30 * side.mineral_income)) & side.matters & ~side.full
    if not side.lasts(mask := piled & ~side.blocked, 40, 0.08):
        return
    soldiers = _soldiers(side)
    makers = side.production_for(soldiers)
    was_idle = np.any([side.times < 0, *(one > 0 for one in idle.values())], axis=0)
    usable = [one for one in soldiers if side.can_make(one)[mask].mean() > 0.5]
    if was_idle[mask].mean() > 0.5:
        cause, wanted, advice = "Production stood idle meanwhile.", soldiers, "Spend it on soldiers."
    elif not usable:
        wanted = [*side.missing(soldiers[:1], side.longest(mask)[0]), *soldiers]
        cause, advice = "The buildings for soldiers were missing.", "Build them sooner."
    elif all(side.items[one].gas > np.median(side.gas[mask]) for one in usable):
        wanted = side.kinds(lambda one: one.refinery)
        cause = "Every soldier that the plan could make needed gas, and there was none."
        advice = "Mine more gas, or add a soldier that costs only minerals."
    else:
        cause, wanted = "Production was busy, so there was too little of it.", [*makers, *soldiers]
        advice = (
            f"Add {listed(map(with_article, map(in_words, makers[:1])))} whenever minerals pass about 300."
        )
    yield Symptom(
        *("unspent-minerals", *side.longest(mask, _PAUSE_SECONDS)),
        f"{_pile_text(side, 'minerals', side.minerals, mask)} {cause}",
        _spoilt(side, side.minerals, mask),
        needs=side.actions_for(wanted) + _GAS_ACTIONS * any(side.items[one].refinery for one in wanted),
        advice=advice,
        title="unspent minerals",
        during=side.intervals(mask),
    )


def _unspent_gas(side: Side) -> Iterator[Symptom]:
    # Gas that lies beside as many minerals is not the fault of the gas.
    mask = (
        (side.gas > (600 if side.won else 400))
        & side.matters
        & ~side.full
        & ~(side.blocked & (side.minerals > side.gas))
    )
    if not side.lasts(mask, 60, 0.1):
        return
    start, end = side.longest(mask, _PAUSE_SECONDS)
    users = side.planned(side.kinds(lambda one: one.gas and one.role != "munition"))
    units = sorted(
        (one for one in users if side.items[one].role == "unit"), key=side.first_start, reverse=True
    )
    unbought = [one for one in users if one not in units and side.first_start(one) > end]
    advice = "Mine less of it, with `gas_workers(n)` or `stop_collecting_gas`, or "
    advice += "put what needs gas above what needs only minerals." if units else "add units that need gas."
    yield Symptom(
        *("unspent-gas", start, end),
        _pile_text(side, "gas", side.gas, mask)
        + ("" if units else " No unit that the plan makes needs gas."),
        _spoilt(side, side.gas, mask),
        needs=side.actions_for([*units, *side.missing(units, start), *unbought]),
        follows=_GAS_ACTIONS + side.actions_for(side.kinds(lambda one: one.refinery)),
        advice=advice,
        title="unspent gas",
        during=side.intervals(mask),
    )


def _little_gas(side: Side) -> Iterator[Symptom]:
    users = [one for one in side.planned(side.kinds(lambda one: one.is_soldier)) if side.items[one].gas]
    wanted = np.any(
        [side.times < 0, *(side.can_make(one) & (side.gas < side.items[one].gas) for one in users)], axis=0
    )
    refineries, bases = side.kinds(lambda one: one.refinery), side.timeline.bases[:, side.player]
    working = np.minimum(side.finished(*refineries), np.ceil(side.gas_income / _REFINERY_INCOME))
    can_spare = (side.minerals > 300) | (side.workers >= _WORKERS_PER_GEYSER * (working + 1))
    mask = wanted & can_spare & (working < bases) & side.matters & ~side.full
    if not side.lasts(mask, 45, 0.08):
        return
    start, end = side.longest(mask, _PAUSE_SECONDS)
    last = side.frame(end) - 1
    yield Symptom(
        *("little-gas", start, end),
        f"Soldiers lacked gas for {format_time(side.seconds(mask))}, and a geyser was not mined. At "
        f"{format_time(end)} the side had {counted(bases[last], 'base')}, and mined gas at "
        f"{working[last]:.0f}.",
        side.integral((bases - working) * _REFINERY_INCOME, mask),
        needs=gathering(side)["gas"],
        advice=f"Build {with_article(in_words(refineries[0]))} at each base, and put workers on it.",
        title="too little gas",
        during=side.intervals(mask),
    )
