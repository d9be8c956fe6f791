"""Symptoms in what a beaten army was made of: the wrong kinds for its enemy, and missing upgrades."""

import csv
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from behaviours.rts.primitives.factories import in_words
from behaviours.rts.review.clustering import listed, plural
from behaviours.rts.review.side import Side
from posh.timefmt import format_time
from posh.world.review import Fight, Symptom

MARGINS_FILE = Path(__file__).with_name("margins.csv")
_LEAST_ARMY, _WORTH_UPGRADING = 600, 1200  # in value
_MAIN_SHARE = 0.15  # of an army's value
_CLEAR_MARGIN = 30
_MARGIN_PER_STEP = 10  # that a kind must gain, to be worth each building or upgrade that it still needs
_SLOWNESS = 2.2  # of a real opening, beside the build times of a kind's tech
_PREPARING_SECONDS = 180

Shares = dict[str, float]


@cache
def _margins() -> dict[str, dict[str, int]]:
    """Return how each kind fares against each other at the same price, from -100 to 100."""
    with MARGINS_FILE.open(encoding="utf-8", newline="") as file:
        return {
            row.pop("kind"): {kind: int(one) for kind, one in row.items()} for row in csv.DictReader(file)
        }


def composition_symptoms(side: Side, enemy: Side, defeats: list[Fight], cost: float) -> Iterator[Symptom]:
    """Yield what was wrong with the army that lost some fights, which cost so much in all."""
    fights = [one for one in defeats if min(map(side.value, one.armies)) >= _LEAST_ARMY]
    ours, theirs = (_shares(one, fights) for one in (side, enemy))
    if ours and theirs and not side.won:
        fight = max(fights, key=lambda one: side.value(one.armies[side.player]))
        yield from _wrong_army(side, ours, theirs, fight, cost)
        yield from _few_upgrades(side, enemy, ours, theirs, fight, cost)


def _shares(side: Side, fights: list[Fight]) -> Shares:
    """Return each kind's share of the value of a side's armed soldiers, with the largest first."""
    values: Counter[str] = Counter()
    for fight in fights:
        army = fight.armies[side.player]
        values.update({kind: side.value({kind: army[kind]}) for kind in army if kind in _margins()})
    return {kind: value / values.total() for kind, value in values.most_common() if value}


def _main(shares: Shares) -> list[str]:
    return [kind for kind, share in shares.items() if share >= _MAIN_SHARE] or [*shares][:1]


def _shares_text(shares: Shares) -> str:
    return listed(f"{shares[kind]:.0%} {plural(kind)}" for kind in _main(shares))


def _recipe(side: Side, names: list[str], seconds: float) -> str:
    """Return the calls that make some items, in the plan's own style, after those for what they lacked."""
    if "make" in side.actions:  # which orders whatever is missing
        return listed(f"`make({name})`" for name in names)
    steps = dict.fromkeys([*side.missing(names, seconds), *names])
    return listed(f"`{side.items[name].actions[:2][-1]}`" for name in steps)


def _lead_seconds(side: Side, name: str, path: tuple[str, ...] = ()) -> float:
    """Return the build times of an item and of the longest chain of what it needs, from the match's start."""
    needs = (one for one in side.prerequisites(name) if not (side.has(one)[0] or one in path))
    return side.items[name].seconds + max(
        (_lead_seconds(side, one, (*path, name)) for one in needs), default=0
    )


def _score(side: Side, kind: str, theirs: Shares, *, unseen: bool) -> float:
    """Return a kind's margin over an army. What is cloaked gains half of the rest, if it would be unseen."""
    item, score = side.items[kind], 0.0
    for other, share in theirs.items():
        margin, can_hit = (
            _margins()[kind][other],
            item.hits_air if side.items[other].flies else item.hits_ground,
        )
        score += share * ((margin + 100) / 2 if unseen and item.cloaked and can_hit else margin)
    return score


def _wrong_army(side: Side, ours: Shares, theirs: Shares, fight: Fight, cost: float) -> Iterator[Symptom]:
    unseen = not any(side.items[one].detects for one in fight.armies[1 - side.player])
    margins = {one: _score(side, one, theirs, unseen=unseen) for one in side.own_items if one in _margins()}
    in_time = [one for one in margins if one in ours or _SLOWNESS * _lead_seconds(side, one) < fight.start]
    best = max(
        in_time,
        key=lambda one: margins[one] - _MARGIN_PER_STEP * len(side.missing([one], fight.start)),
        default="",
    )
    if not best:
        return
    gain = sum(share * (margins[best] - margins.get(kind, 0)) for kind, share in ours.items())
    if gain < _CLEAR_MARGIN:
        return
    poor = [one for one in _main(ours) if margins.get(one, 0) < min(0, margins[best] - _CLEAR_MARGIN)]
    scores = listed(
        f"{plural(one)} {margins.get(one, 0):+.0f}" for one in dict.fromkeys([best, *_main(ours)])
    )
    yield Symptom(
        *("wrong-army", fight.start, fight.end),
        f"In the fights that it lost, the army was {_shares_text(ours)} by price, and the enemy's was "
        f"{_shares_text(theirs)}. Against that, on a scale from -100 to 100, the same money in one kind "
        f"scores: {scores}."
        + f" The enemy's army had no detector for {plural(best)}."
        * (unseen and side.items[best].cloaked),
        cost * min(gain / 150, 0.45),
        needs=side.actions_for([best, *side.missing([best], fight.start)]),
        advice=f"Make {'more ' * (best in ours)}{plural(best)}, with {_recipe(side, [best], fight.start)}"
        + (f", and fewer {listed(map(plural, poor))}." if poor else "."),
        title="the wrong army",
        during=((fight.start - _PREPARING_SECONDS, fight.start),),
        at=fight.at,
    )


def _few_upgrades(
    side: Side, enemy: Side, ours: Shares, theirs: Shares, fight: Fight, cost: float
) -> Iterator[Symptom]:
    army, frame = fight.armies[side.player], side.frame(fight.start)
    kinds = [one for one in _main(ours) if side.value({one: army.get(one, 0)}) >= _WORTH_UPGRADING]
    wanted = dict.fromkeys(one for kind in kinds for one in side.items[kind].upgrades)
    lacked = [one for one in wanted if not side.has(one)[frame] and len(side.missing([one], fight.start)) < 2]
    if len(lacked) < 2:
        return
    rival = next(iter(theirs))
    had = [in_words(one) for one in enemy.items[rival].upgrades if enemy.has(one)[frame]]
    yield Symptom(
        *("few-upgrades", fight.start, fight.end),
        f"At {format_time(fight.start)} the {listed(map(plural, kinds))} fought without "
        f"{listed(map(in_words, lacked))}."
        + (f" The enemy's {plural(rival)} had {listed(had)}." if had else ""),
        cost * min(0.1 * len(lacked), 0.3),
        needs=side.actions_for([*lacked, *side.missing(lacked, fight.start)]),
        advice=f"An upgrade improves every one of them, so call {_recipe(side, lacked, fight.start)}.",
        title="too few upgrades",
        during=((fight.start - _PREPARING_SECONDS, fight.start),),
        at=fight.at,
    )
