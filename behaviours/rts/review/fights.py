"""The fights of a match: their places, their armies and their losses."""

from collections.abc import Sequence
from math import dist, inf
from typing import NamedTuple

import numpy as np

from behaviours.rts.review.clustering import (
    LEAST_VALUE,
    FightFinder,
    by_value,
)
from behaviours.rts.review.timeline import Loss, Timeline
from posh.world.review import Fight

_BASE_NAMES = "main", "natural", "third base"
_HOME_TILES = 22  # from a depot
_OPENING_SECONDS = 2  # of fire, before a fight's first death is seen


class Battle(NamedTuple):
    """A fight, with its deaths. `host` is the player at whose base it began, if it began at one."""

    fight: Fight
    deaths: list[Loss]
    host: int | None


def find_battles(timeline: Timeline, names: Sequence[str]) -> list[Battle]:
    """Return a match's fights, in order. `names` are the players'."""
    finder, groups = FightFinder[Loss](), []
    for loss in timeline.losses:
        groups += finder.take(loss.seconds)
        finder.add(loss)
    battles = [_battle(timeline, names, deaths) for deaths in groups + finder.take(inf)]
    return sorted(
        (one for one in battles if sum(one.fight.losses) >= LEAST_VALUE), key=lambda one: one.fight.start
    )


def _battle(timeline: Timeline, names: Sequence[str], deaths: list[Loss]) -> Battle:
    values = {name: item.value for name, item in timeline.items.items()}
    present: tuple[dict[int, str], ...] = {}, {}
    for death in deaths:
        for player, near in enumerate(death.near):
            present[player].update(near)
    lost = [[one.kind for one in deaths if one.player == player] for player in (0, 1)]
    x, y = np.median([one.at for one in deaths[: len(deaths) // 2 + 1]], axis=0).tolist()
    sites = (
        (dist(at, (x, y)), player, n) for player in (0, 1) for n, at in enumerate(timeline.sites[player])
    )
    gap, host, number = min(sites, default=(inf, 0, 0))
    owner = names[host] if names[0] != names[1] else f"player {host + 1}"
    base = _BASE_NAMES[number] if number < len(_BASE_NAMES) else f"base {number + 1}"
    is_home = gap <= _HOME_TILES or any(timeline.items[one].is_defence for one in present[host].values())
    fight = Fight(
        max(deaths[0].seconds - _OPENING_SECONDS, float(timeline.times[0])),
        deaths[-1].seconds,
        (round(x, 1), round(y, 1)),
        f"at the {base} of {owner}".replace("the base", "base") if is_home else "in the open",
        tuple(sum(map(values.__getitem__, kinds)) for kinds in lost),
        tuple(by_value(one.values(), values) for one in present),
        tuple(by_value(kinds, values) for kinds in lost),
    )
    return Battle(fight, deaths, host if is_home else None)
