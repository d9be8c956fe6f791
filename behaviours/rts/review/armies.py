"""Advice on an army that lost a fight: its size, its being scattered, and a better time for it."""

from collections import Counter

import numpy as np

from behaviours.rts.review.fights import Battle
from behaviours.rts.review.items import is_fighter
from behaviours.rts.review.side import Side
from posh.timefmt import format_time

_LEAST_ATTACK = 1200  # in value


def army_advice(side: Side, enemy: Side, battle: Battle) -> str:
    """Return what was wrong with an army: its size, its being scattered, its ground or its make-up."""
    fight = battle.fight
    mine, other = (side.value(fight.armies[one.player]) for one in (side, enemy))
    fallen = [one for one in battle.deaths if one.player == side.player and is_fighter(side.items[one.kind])]
    at_once = [
        max((side.value(Counter(death.near[one.player].values())) for death in fallen), default=0)
        for one in (side, enemy)
    ]
    had, faced = (int(one.worth(is_fighter)[side.frame(fight.start)]) for one in (side, enemy))
    mine, other = min(mine, had), min(other, faced)  # the rest were made meanwhile
    if mine < 0.85 * other:
        text = f"That needed an army {other / mine:.1f} times as large" if mine else "That needed an army"
        text += f", or defences, by {format_time(fight.start)}." if battle.host == side.player else "."
    elif at_once[0] < 0.7 * at_once[1]:
        text = "The soldiers came a few at a time, so gather them before they fight."
    elif side.value(fight.armies[enemy.player], lambda one: one.is_defence) > 0:
        text = "Defences are worth several times their price, so attack them only with a far larger army."
    else:
        text = "The army cost no less than the enemy's, so change what it is made of, or where it fights."
    return text + _best_moment(side, enemy, fight.start)


def _best_moment(side: Side, enemy: Side, seconds: float) -> str:
    """Return a sentence on an earlier time at which the army was far stronger than the enemy's forces."""
    ours, theirs = side.worth(lambda one: one.is_soldier), enemy.worth(is_fighter)
    odds = ours / np.maximum(theirs, 1) * (ours >= _LEAST_ATTACK)
    before = side.frame(seconds)
    best = int(odds[: max(side.frame(seconds - 60), 1)].argmax())
    if odds[best] < max(1.3, 1.2 * odds[before]):
        return ""
    return (
        f" The odds were best at {format_time(side.times[best])}, with {side.army[best]:g} supply of "
        f"soldiers, worth {ours[best]:,.0f} against {theirs[best]:,.0f}."
    )
