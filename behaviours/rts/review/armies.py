"""Advice on an army that lost a fight: its size, its being scattered, and a better time for it."""

from collections import Counter

import numpy as np

from behaviours.rts.review.fights import Battle
from behaviours.rts.review.items import is_fighter
from behaviours.rts.review.side import Series, Side
from posh.timefmt import format_time

_LEAST_ATTACK = 1200  # in value
_FIGHTING_SECONDS = 20
_ARMING_SECONDS, _MANY_WORKERS = 150, 8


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
    if had < 0.7 * side.value(fight.armies[side.player]):
        text += f" When the fight began, the army was worth only {had:,}; the rest was made during it."
    return text + _surplus_workers(side, enemy, fight.start) + _best_moment(side, enemy, fight.start)


def _surplus_workers(side: Side, enemy: Side, seconds: float) -> str:
    """Return a sentence on the workers that were made just before a fight, when soldiers were needed."""
    since = seconds - _ARMING_SECONDS
    made = sum(
        side.items[one.item].role == "worker" and since <= one.seconds < seconds for one in side.starts
    )
    before, then = side.frame(since), side.frame(seconds)
    was_weak = side.worth(is_fighter)[before] < 0.7 * enemy.worth(is_fighter)[before]
    is_rich = side.workers[then] > (0.7 if was_weak else 0.9) * enemy.workers[then]
    if made < _MANY_WORKERS or not is_rich:
        return ""
    return (
        f" From {format_time(max(since, 0))} it made {made} more workers, and had {side.workers[then]:.0f} "
        f"to the enemy's {enemy.workers[then]:.0f}. Stop at about {side.workers[before]:.0f} until that "
        "fight is over, and spend the rest on soldiers."
    )


def better_time(side: Side, enemy: Side, seconds: float) -> int | None:
    """Return the frame, well before a time, at which the army was far the stronger, if there is one."""
    odds = _odds(side, enemy)
    for loss in (one for one in side.losses if side.items[one.kind].is_soldier):  # it was fighting already
        odds[side.frame(loss.seconds - _FIGHTING_SECONDS) : side.frame(loss.seconds + _FIGHTING_SECONDS)] = 0
    best = int(odds[: max(side.frame(seconds - 60), 1)].argmax())
    return best if odds[best] >= max(1.3, 1.2 * _odds(side, enemy)[side.frame(seconds)]) else None


def _odds(side: Side, enemy: Side) -> Series:
    ours = side.worth(lambda one: one.is_soldier)
    return ours / np.maximum(enemy.worth(is_fighter), 1) * (ours >= _LEAST_ATTACK)


def _best_moment(side: Side, enemy: Side, seconds: float) -> str:
    """Return a sentence on the time at which to have attacked, or on there having been none."""
    if (best := better_time(side, enemy, seconds)) is not None:
        ours, theirs = side.worth(lambda one: one.is_soldier)[best], enemy.worth(is_fighter)[best]
        return (
            f" The enemy was weakest at {format_time(side.times[best])}, worth {theirs:,.0f} against "
            f"{ours:,.0f}, so try to arrive then, with at most {side.army[best]:.0f} supply of soldiers "
            "(`shown_force_size`)."
        )
    if 0 < _odds(side, enemy)[: side.frame(seconds) + 1].max() < 1:
        return (
            " The army had at no time been the stronger, so it needs a larger economy more than other timing."
        )
    return ""
