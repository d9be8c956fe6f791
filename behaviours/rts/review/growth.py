"""Symptoms of an economy that grew too little: too few workers, and too few bases."""

from collections.abc import Iterator

import numpy as np

from behaviours.rts.review.clustering import counted, force_text
from behaviours.rts.review.items import is_fighter
from behaviours.rts.review.side import Series, Side
from posh.timefmt import format_time
from posh.world.review import Symptom

_WORKERS_PER_PATCH, _MOST_PER_PATCH, _WORKERS_PER_REFINERY = 2, 2.75, 3
_ENOUGH_WORKERS, _SECONDS_PER_WORKER, _WORKER_INCOME = 45, 17, 0.7
_BEHIND = 0.75  # of the workers that there could have been, or of the enemy's
_AHEAD = 1.2  # of the enemy's income, below which full bases are too few
_PAUSE_SECONDS = 30  # a break that does not end a stretch
_LEAST_UNUSED = 600  # in value, of soldiers that were made long before they were needed


def growth_symptoms(side: Side, enemy: Side) -> Iterator[Symptom]:
    """Yield what kept a side's income small."""
    yield from _few_workers(side, enemy)
    yield from _few_bases(side, enemy)


def _places_for_workers(side: Side, per_patch: float) -> Series:
    refineries = side.finished(*side.kinds(lambda one: one.refinery))
    return np.asarray(per_patch * side.timeline.patches[:, side.player] + _WORKERS_PER_REFINERY * refineries)


def _few_workers(side: Side, enemy: Side) -> Iterator[Symptom]:
    workers = side.kinds(lambda one: one.role == "worker")
    room = _places_for_workers(side, _WORKERS_PER_PATCH)
    possible = side.workers[0] + (side.times - side.times[0]) / _SECONDS_PER_WORKER
    killed = np.searchsorted([one.seconds for one in side.losses if one.kind in workers], side.times, "right")
    wanted = np.minimum(np.minimum(room, _ENOUGH_WORKERS), possible - killed)
    stalled = (side.underway(*workers) == 0) & (side.workers < _BEHIND * wanted)
    rivalled = np.minimum(room, enemy.workers - killed) * (not side.won)
    behind = side.workers < _BEHIND * rivalled
    mask = (stalled | behind) & side.matters & ~side.full & ~(side.blocked & (side.minerals >= 100))
    if not side.lasts(mask, 60, 0.15):
        return
    start, end = side.longest(mask, _PAUSE_SECONDS)
    last = side.frame(end) - 1
    yield Symptom(
        *("few-workers", start, end),
        f"Too few workers for {format_time(side.seconds(mask))}. At {format_time(end)} there were "
        f"{side.workers[last]:.0f}, with work for {room[last]:.0f}; the enemy had {enemy.workers[last]:.0f}."
        + _unused_army(side, float(side.times[mask][0])),
        side.integral((np.maximum(wanted, rivalled) - side.workers) * _WORKER_INCOME, mask),
        needs=side.actions_for(workers),
        advice="Go on making workers while `worker_room` is above 0, ahead of the soldiers.",
        title="too few workers",
        during=side.intervals(mask),
    )


def _unused_army(side: Side, since: float) -> str:
    """Return a sentence on the soldiers and defences that were bought long before any of them fell."""
    fallen = [one for one in side.losses if is_fighter(side.items[one.kind])]
    first = fallen[4].seconds if len(fallen) > 4 else side.decided
    early = (since + min(first - 120, side.decided)) / 2
    counts = {kind: int(side.finished(kind)[side.frame(early)]) for kind in side.kinds(is_fighter)}
    had = {kind: count for kind, count in counts.items() if count}
    if early < since or side.value(had) < _LEAST_UNUSED:
        return ""
    return (
        f" By {format_time(early)}, {side.value(had):,} had gone on {force_text(had)}, which were not needed "
        f"until {format_time(first)}."
    )


def _few_bases(side: Side, enemy: Side) -> Iterator[Symptom]:
    depots = side.kinds(lambda one: one.depot and not one.stands_in_for)
    spare = side.workers - _places_for_workers(side, _MOST_PER_PATCH)
    bases, theirs = (side.timeline.bases[:, one.player] for one in (side, enemy))
    is_full = side.workers >= 0.9 * _places_for_workers(side, _WORKERS_PER_PATCH)
    behind = (
        is_full & (bases > 1) & (bases <= theirs) & (side.income < _AHEAD * enemy.income) & (not side.won)
    )
    mask = ((spare >= 4) | behind) & side.matters & ~side.full & (side.finished(*depots) > 0)
    if not side.lasts(mask, 90, 0.15):
        return
    start, end = side.longest(mask, _PAUSE_SECONDS)
    last = side.frame(end) - 1
    patches = side.timeline.patches[last, side.player]
    yield Symptom(
        *("few-bases", start, end),
        f"The bases had no work for more workers, for {format_time(side.seconds(mask))}. At "
        f"{format_time(end)}, {side.workers[last]:.0f} shared {counted(patches, 'mineral field')} at "
        f"{counted(bases[last], 'base')}; the enemy had {counted(theirs[last], 'base')}.",
        side.integral(
            np.maximum(spare * _WORKER_INCOME, behind * (_AHEAD * enemy.income - side.income) / 2), mask
        ),
        needs=side.actions_for(depots),
        advice="Take another base when `worker_room` falls below 0.",
        title="too few bases",
        during=side.intervals(mask),
    )
