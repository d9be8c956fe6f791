"""Advice on an army that lost a fight: its size, its being scattered, its make-up and its upgrades."""

from collections import Counter

import numpy as np

from behaviours.rts.primitives.factories import in_words
from behaviours.rts.review.clustering import listed, plural
from behaviours.rts.review.fights import Battle
from behaviours.rts.review.items import is_fighter
from behaviours.rts.review.side import Side
from posh.timefmt import format_time

_CROWD, _CHEAP = 20, 100  # so many ground units of no more than this value are a target for splash
_WORTH_UPGRADING = 1200
_LATE_SUPPLY, _DEAR = 120, 200
_LEAST_SHARE = 0.15  # of an army's value, for a kind to be judged


def army_advice(side: Side, enemy: Side, battle: Battle) -> str:
    """Return what was wrong with an army: its size, its being scattered, or its make-up."""
    fight = battle.fight
    mine, other = (side.value(fight.armies[one.player]) for one in (side, enemy))
    fallen = [one for one in battle.deaths if one.player == side.player and is_fighter(side.items[one.kind])]
    at_once = [
        max((side.value(Counter(death.near[one.player].values())) for death in fallen), default=0)
        for one in (side, enemy)
    ]
    if (had := int(side.worth(is_fighter)[side.frame(fight.start)])) < mine:  # the rest were made meanwhile
        mine, other = had, max(at_once[1], 1) if fallen else other
    if mine < 0.85 * other:
        text = f"That needed an army {other / mine:.1f} times as large" if mine else "That needed an army"
        text += f", or defences, by {format_time(fight.start)}." if battle.host == side.player else "."
    elif at_once[0] < 0.7 * at_once[1]:
        text = "The soldiers came a few at a time, so gather them before they fight."
    else:
        text = "The army cost no less than the enemy's, so change what it is made of, or where it fights."
    hints = _returns, _splash, _upgrades, _later_tech
    return text + "".join(hint(side, battle) for hint in hints) + _best_moment(side, enemy, fight.start)


def _returns(side: Side, battle: Battle) -> str:
    """Return a sentence on the kind that did least for its price, if another did far more."""
    army, destroyed = battle.fight.armies[side.player], Counter[str | None]()
    for death in battle.deaths:
        destroyed[death.killer] += side.items[death.kind].value * (death.player != side.player)
    spent = {kind: side.value({kind: count}) for kind, count in army.items()}
    returns = {
        kind: destroyed[kind] / value
        for kind, value in spent.items()
        if value > _LEAST_SHARE * side.value(army) and side.items[kind].hits_ground
    }
    if len(returns) < 2:
        return ""
    worst, *_, best = sorted(returns, key=returns.__getitem__)
    if returns[best] <= max(2 * returns[worst], 0.1):
        return ""
    return f" For their price, the {plural(best)} destroyed far more than the {plural(worst)}."


def _splash(side: Side, battle: Battle) -> str:
    """Return a sentence on the units with splash damage, if the enemy was a crowd and there were none."""
    ours, theirs = (battle.fight.armies[one] for one in (side.player, 1 - side.player))
    small = (
        count
        for kind, count in theirs.items()
        if side.items[kind].value <= _CHEAP and not side.items[kind].flies
    )
    kinds = side.kinds(lambda one: one.splashes and one.is_soldier)
    if sum(small) < _CROWD or not kinds or not ours.keys().isdisjoint(kinds):
        return ""
    return f" Against a crowd of small units, add splash damage: {listed(map(plural, kinds), 'or')}."


def _upgrades(side: Side, battle: Battle) -> str:
    """Return a sentence on the upgrades that the main kind of a large army lacked."""
    army, frame = battle.fight.armies[side.player], side.frame(battle.fight.start)
    kind = next((one for one in army if side.items[one].is_soldier), None)
    if kind is None or side.value({kind: army[kind]}) < _WORTH_UPGRADING:
        return ""
    lacked = [in_words(one) for one in side.items[kind].upgrades if not side.has(one)[frame]]
    return f" The {plural(kind)} lacked {listed(lacked)}." if lacked else ""


def _later_tech(side: Side, battle: Battle) -> str:
    """Return a sentence on the dear units that the plan never makes, for a fight that came late."""
    if side.used[side.frame(battle.fight.start)] < _LATE_SUPPLY:
        return ""
    every = side.kinds(lambda one: one.is_soldier and one.value >= _DEAR and (one.hits_ground or one.casts))
    unmade = sorted({*every} - {*side.planned(every)}, key=lambda one: (-side.items[one].value, one))
    return f" So late, try what the plan never makes: {listed(map(plural, unmade), 'or')}." if unmade else ""


def _best_moment(side: Side, enemy: Side, seconds: float) -> str:
    """Return a sentence on an earlier time at which the army was far stronger than the enemy's forces."""
    ours, theirs = side.worth(lambda one: one.is_soldier), enemy.worth(is_fighter)
    odds = ours / np.maximum(theirs, 1) * (ours >= _WORTH_UPGRADING)
    before = side.frame(seconds)
    best = int(odds[: max(side.frame(seconds - 60), 1)].argmax())
    if odds[best] < max(1.3, 1.2 * odds[before]):
        return ""
    return (
        f" The odds were best at {format_time(side.times[best])}, with {side.army[best]:g} supply of "
        f"soldiers, worth {ours[best]:,.0f} against {theirs[best]:,.0f}."
    )
