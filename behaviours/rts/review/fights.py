"""The fights of a match: their places, their armies and their losses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import dist, inf
from typing import NamedTuple

import numpy as np

from behaviours.rts.review.clustering import (
    LEAST_VALUE,
    RECENT_DEATHS,
    FightFinder,
    by_value,
)
from behaviours.rts.review.timeline import Loss, Timeline
from posh.world import Event
from posh.world.review import Fight

_BASE_NAMES = "main", "natural", "third base"
_HOME_TILES = 22  # from a depot
_LOST_BASE_SECONDS = 60  # for which a base keeps its owner's name after its depot has fallen
_WIDEST_TILES = 40  # from the middle of a fight to its first death
_SLACK_SECONDS = 0.2  # a step, within which a death and a frame may come in either order
_OPENING_SECONDS = 2  # of fire, before a fight's first death is seen


class Battle(NamedTuple):
    """A fight, with its deaths. `host` is the player at whose base it began, if it began at one."""

    fight: Fight
    deaths: list[Loss]
    host: int | None


def find_battles(timeline: Timeline, names: Sequence[str], events: Sequence[Event]) -> list[Battle]:
    """Return a match's fights, in order. `names` are the players'.

    A fight that is among the match's events has that event's times, and the deaths that were seen during it.
    Those of an old recording, and one that is still going on, are found from the deaths alone.
    """
    reported = [one for one in events if one.kind == "fight" and None not in (one.began, one.ended, one.at)]
    finder, groups, by_event = FightFinder[Loss](), [], defaultdict[Event, list[Loss]](list)
    for loss in timeline.losses:
        groups += finder.take(loss.seconds)
        if event := _event_of(timeline, loss, reported, by_event):
            by_event[event].append(loss)
        else:
            finder.add(loss)
    battles = [_battle(timeline, names, deaths, event) for event, deaths in by_event.items()]
    for deaths in groups + finder.take(inf):
        battle, seconds = _battle(timeline, names, deaths, None), deaths[0].seconds
        if sum(battle.fight.losses) >= LEAST_VALUE and all((one.ended or 0) < seconds for one in reported):
            battles.append(battle)
    return sorted(battles, key=lambda one: one.fight.start)


def _event_of(
    timeline: Timeline, loss: Loss, events: list[Event], known: Mapping[Event, list[Loss]]
) -> Event | None:
    """Return the nearest of the fights that were going on since the frame before a loss was seen."""
    since = timeline.times[max(int(np.searchsorted(timeline.times, loss.seconds)) - 1, 0)] - _SLACK_SECONDS
    gaps = {
        one: min(
            dist(loss.at, at)
            for at in (one.at, *(death.at for death in known.get(one, [])[-RECENT_DEATHS:]))
            if at
        )
        for one in events
        if (one.began or 0) <= loss.seconds + _SLACK_SECONDS and (one.ended or 0) >= since
    }
    widest = (
        inf if timeline.items[loss.kind].value >= LEAST_VALUE else _WIDEST_TILES
    )  # it is a fight by itself
    return min((one for one in gaps if gaps[one] < widest), key=gaps.__getitem__, default=None)


def _battle(timeline: Timeline, names: Sequence[str], deaths: list[Loss], event: Event | None) -> Battle:
    values = {name: item.value for name, item in timeline.items.items()}
    present: tuple[dict[int, str], ...] = {}, {}
    for death in deaths:
        for player, near in enumerate(death.near):
            present[player].update(near)
    lost = [[one.kind for one in deaths if one.player == player] for player in (0, 1)]
    x, y = np.median([one.at for one in deaths[: len(deaths) // 2 + 1]], axis=0).tolist()
    sites = (
        (dist(site.at, (x, y)), player, number)
        for player in (0, 1)
        for number, site in enumerate(timeline.sites[player])
        if site.since <= deaths[0].seconds <= site.until + _LOST_BASE_SECONDS
    )
    gap, host, number = min(sites, default=(inf, 0, 0))
    owner = names[host] if names[0] != names[1] else f"player {host + 1}"
    base = _BASE_NAMES[number] if number < len(_BASE_NAMES) else f"base {number + 1}"
    is_home = gap <= _HOME_TILES or any(timeline.items[one].is_defence for one in present[host].values())
    fight = Fight(
        (event and event.began) or max(deaths[0].seconds - _OPENING_SECONDS, float(timeline.times[0])),
        (event and event.ended) or deaths[-1].seconds,
        (round(x, 1), round(y, 1)),
        f"at the {base} of {owner}".replace("the base", "base") if is_home else "in the open",
        tuple(sum(map(values.__getitem__, kinds)) for kinds in lost),
        tuple(by_value(one.values(), values) for one in present),
        tuple(by_value(kinds, values) for kinds in lost),
    )
    return Battle(fight, deaths, host if is_home else None)
