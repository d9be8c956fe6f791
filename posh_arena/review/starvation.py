"""Finds starved drives: those that a higher drive left no ticks, and those that others left no money."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from posh.timefmt import format_time
from posh.world.review import Interval, Purchase, Symptom, WorldReview
from posh_arena.explain.paths import TickPath
from posh_arena.explain.setbacks import has_period, held_back_in
from posh_arena.review.blame import (
    Blame,
    Obstacle,
    blames_for,
    callers_above,
    obstacle_in,
    outcome_text,
    runs_once,
)
from posh_arena.review.clauses import clauses_text, numbers_in
from posh_arena.review.conduct import Conduct, Tick
from posh_arena.review.spending import sharing_advice, spenders_of, spending_text

_CODE, _TITLE = "starved-drive", "a starved drive"
_LEAST_TICKS = 10
# Of each pair, whichever is shorter: the seconds, or the share of an agent's life.
_STRETCH_SECONDS, _STRETCH_SHARE = 20, 0.25
_STARVED_SECONDS, _STARVED_SHARE = 60, 0.3
_STUCK_STEP_SECONDS = 100  # of a drive that runs once, which is meant to hold the others back for a while
_LEAST_COST_SHARE = 0.2
_MAX_NAMED = 4
_WAIT_SECONDS, _PAUSE_SECONDS = 90, 20  # for money; and a break that does not end the wait

Found = tuple[Symptom, list[Blame]]
Stretches = list[list[Tick]]


def starved_of_ticks(conduct: Conduct, world: WorldReview, harm: Counter[str]) -> Iterator[Found]:
    """Yield a symptom for each drive that kept those below it from being read, for long stretches.

    `harm` has the cost of the other symptoms that each drive caused in that way.
    """
    below = {path: _victims(conduct, path) for path in conduct.index.paths()}
    starved: defaultdict[str, defaultdict[str, Stretches]] = defaultdict(lambda: defaultdict(list))
    crowded: defaultdict[str, Stretches] = defaultdict(list)
    lives = 0.0
    for every in conduct.agents:
        ticks = [tick for tick in every if tick[0] <= world.decided] or every[:1]
        lives += (life := ticks[-1][0] - ticks[0][0])
        for drive, stretch in _stretches(ticks, below, min(_STRETCH_SECONDS, _STRETCH_SHARE * life)):
            hog = Counter(tick[1].fired[0].name for tick in stretch).most_common(1)[0][0]
            (crowded if _is_shared_out(stretch) else starved[hog])[drive].append(stretch)
    fired = {path.fired[0].name for path in below if path.fired}
    least = min(_STARVED_SECONDS * len(conduct.agents), _STARVED_SHARE * lives)
    if crowded and _seconds(own := max(crowded.values(), key=_seconds)) >= least:
        yield _crowding(conduct, world, [*crowded], own)
    for hog, victims in starved.items():
        own = max(victims.values(), key=_seconds)
        ticks = [tick for stretch in own for tick in stretch if tick[1].fired[0].name == hog]
        path, seconds = Counter(tick[1] for tick in ticks).most_common(1)[0][0], _seconds(own)
        if seconds < least:
            continue
        # A drive that gets on with its work is meant to outrank the others, so long as their turn comes.
        if runs_once(path.fired[0]):
            own = [ticks := _longest_step(ticks)]
            path, seconds = Counter(tick[1] for tick in ticks).most_common(1)[0][0], _seconds(own)
            fighting = sum(
                max(min(one.end, ticks[-1][0]) - max(one.start, ticks[0][0]), 0) for one in world.fights
            )
            is_fault = seconds - fighting >= _STUCK_STEP_SECONDS
        else:
            takes_all = seconds > lives / 2 and (not path.fired[0].trigger.clauses or not fired >= {*victims})
            is_fault = takes_all or path.result in ("failed", "running")
            is_fault |= harm[hog] > 0
        if is_fault:
            share = max(len(victims) / len(path.outline.collection.members), _LEAST_COST_SHARE)
            cost = share * world.cost_per_second * seconds / len(conduct.agents)
            yield _hogging(conduct, path, [*victims], own, ticks, max(cost, 1.1 * harm[hog]))


def _crowding(conduct: Conduct, world: WorldReview, victims: list[str], own: Stretches) -> Found:
    """Return the symptom of drives with periods that took every tick between them."""
    turns = Counter(tick[1].fired[0].name for stretch in own for tick in stretch)
    drives = own[0][0][1].outline.collection.members.values()
    seconds, longest = _seconds(own) / len(conduct.agents), max(own, key=len)
    takers = [name for name, _ in turns.most_common()]
    message = (
        f"{_named(victims)} got no turn for {format_time(seconds)} in all. The drives above have periods, "
        f"but between them they took every tick, of {turns.total() / _seconds(own):.1f} a second. "
        f"Most went to {_named(takers)}."
    )
    advice = "Give those drives longer periods, or triggers that hold only when they have work to do."
    cost = max(len(victims) / len(drives), _LEAST_COST_SHARE) * world.cost_per_second * seconds
    periods = tuple(f"{name.partition('#')[0]}.period" for name in takers)
    return (
        Symptom(
            _CODE,
            longest[0][0],
            longest[-1][0],
            message,
            cost,
            advice=advice,
            title=_TITLE,
            during=_during(own),
        ),
        [Blame("", "", (*takers, *victims), (), periods)],
    )


def _is_shared_out(stretch: list[Tick]) -> bool:
    """Return whether some ticks all went to drives with periods, of which there were several."""
    takers = {path.fired[0] for path in {tick[1] for tick in stretch}}
    return len(takers) > 1 and all(map(has_period, takers))


def _named(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return ", ".join(f"`{one}`" for one in names[:_MAX_NAMED]) + more


def _during(stretches: Stretches) -> tuple[Interval, ...]:
    return _joined(sorted((one[0][0], one[-1][0]) for one in stretches), 0)


def _victims(conduct: Conduct, path: TickPath) -> list[str]:
    """Return the drives that a tick did not read, but for those whose work another drive sees to."""
    names, drives = held_back_in(path), path.outline.collection.members.values()
    served = {
        one.node.target.text for one in drives if one.name not in names and not one.node.target.arguments
    }
    names = [name for name in names if path.outline.members[name].node.target.text not in served]
    return [name for name in names if not conduct.can_stand_in(path.outline, path.fired[0].name, name)]


def _longest_step(ticks: list[Tick]) -> list[Tick]:
    return max(([*run] for _, run in groupby(ticks, lambda tick: (tick[1].step, tick[1].subject))), key=len)


def _stretches(
    ticks: list[Tick], below: dict[TickPath, list[str]], least: float
) -> Iterator[tuple[str, list[Tick]]]:
    """Yield each drive with each long run of ticks in which it was outranked."""
    since: dict[str, int] = {}
    last: list[str] | None = None
    for number, names in enumerate([*(below[tick[1]] for tick in ticks), []]):
        if names == last:
            continue
        now, last = {name: since.get(name, number) for name in names}, names
        for name, first in since.items():
            if (
                name not in now
                and number - first >= _LEAST_TICKS
                and ticks[number - 1][0] - ticks[first][0] >= least
            ):
                yield name, ticks[first:number]
        since = now


def _seconds(stretches: Stretches) -> float:
    return sum(one[-1][0] - one[0][0] for one in stretches)


def _hogging(
    conduct: Conduct, path: TickPath, victims: list[str], own: Stretches, ticks: list[Tick], cost: float
) -> Found:
    hog, longest = path.fired[0], max(own, key=len)
    start, end, seconds = longest[0][0], longest[-1][0], _seconds(own) / len(conduct.agents)
    clauses = hog.trigger.clauses
    message = (
        f"{_named(victims)} got no turn for {format_time(seconds)} in all, longest from "
        f"{format_time(start)} to {format_time(end)}. "
        f"`{hog.name}` took {len(ticks) / sum(map(len, own)):.0%} of those ticks"
        + (f", on {clauses_text(clauses, ticks)}." if clauses else ", as it has no trigger.")
    )
    if path.result in ("failed", "running") and path.subject:
        message += f" In most, {outcome_text(conduct, path, ticks)}."
    period = "a longer period" if has_period(hog) else "a period"
    advice = f"Give `{hog.name}` {period} or a narrower trigger, or move it down."
    if runs_once(hog):
        advice = f"Shorten `{hog.name}`, or move the drives that cannot wait above it."
    numbers = numbers_in(clauses, ticks) + (f"{hog.node.label.text}.period",) * has_period(hog)
    return (
        Symptom(_CODE, start, end, message, cost, advice=advice, title=_TITLE, during=_during(own)),
        [Blame("", "", (hog.name, *victims), tuple(one.text for one in clauses), numbers)],
    )


def starved_of_money(conduct: Conduct, world: WorldReview, *, won: bool) -> Iterator[Found]:
    """Yield a symptom for the element that waited longest for its price, while others spent the money."""
    least = _WAIT_SECONDS * (2 if won else 1)
    waits = [
        (_length(during), during, name, resource, purchase, met)
        for purchase in conduct.purchases
        for resource, intervals in purchase.lacking.items()
        if _length(intervals) >= least / 2
        for name in conduct.callers(purchase.actions)
        if (met := _waiting_ticks(conduct, name, purchase, resource))
        if (during := _joined(sorted((one[0], one[0]) for ticks in met.values() for one in ticks)))
    ]
    if not waits or (longest := max(waits, key=lambda one: one[0]))[0] < least:
        return
    seconds, during, name, resource, purchase, met = longest
    obstacle = max(met, key=lambda one: len(met[one]))
    path = met[obstacle][0][1]
    chain = [obstacle.holder, name, *callers_above(path, path.outline.members[name])]
    spenders = spenders_of(conduct, resource, during, purchase, chain)
    message = (
        f"`{obstacle.holder}` waited {format_time(seconds)}, from {format_time(during[0][0])}, for the "
        f"{resource} for its {purchase.name}{spending_text(spenders) or ', as too little came in'}."
    )
    advice = sharing_advice(path, chain, spenders, resource, purchase) or f"Gather more {resource}."
    cost = max(sum(purchase.price.values()), 200) * min(seconds / 90, 4)
    cost *= 1 if purchase.bought else 2  # what never came is worse than what came late
    start, end = max(during, key=lambda one: one[1] - one[0])
    needs = () if spenders else world.gathering.get(resource, ())
    symptom = Symptom(_CODE, start, end, message, cost, needs, advice=advice, title=_TITLE, during=during)
    waiter = Blame("", "", (*chain, *dict(spenders)), (obstacle.by,) * (obstacle.kind == "short"))
    yield symptom, [waiter, *blames_for(conduct, symptom)]


def _waiting_ticks(
    conduct: Conduct, name: str, purchase: Purchase, resource: str
) -> dict[Obstacle, list[Tick]]:
    """Return the ticks in which an element wanted a purchase and lacked its price, by what stopped it."""
    found: defaultdict[Obstacle, list[Tick]] = defaultdict(list)
    sample = conduct.sample(purchase.lacking[resource])
    reached = {one.name for path in sample for one in path.fired}
    for path, ticks in sample.items():
        obstacle = obstacle_in(conduct, path, name, purchase.actions)
        if obstacle is None or obstacle.kind not in ("short", "failed", "running"):
            continue
        has_other_cause = obstacle.kind == "short" and not obstacle.by.startswith(purchase.senses[resource])
        clauses = path.outline.members[obstacle.holder].trigger.clauses
        has_other_cause |= any(one.text != obstacle.by and conduct.never_held(one) for one in clauses)
        # If a drive above it did get through, and chose otherwise, then the element was not waiting.
        if not has_other_cause and (obstacle.holder == name or obstacle.holder not in reached):
            found[obstacle] += ticks
    return found


def _length(intervals: Sequence[Interval]) -> float:
    return sum(end - start for start, end in intervals)


def _joined(intervals: Sequence[Interval], gap: float = _PAUSE_SECONDS) -> tuple[Interval, ...]:
    found: list[Interval] = []
    for start, end in intervals:
        if found and start - found[-1][1] <= gap:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return tuple(found)
