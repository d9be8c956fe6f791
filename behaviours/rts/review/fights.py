"""The fights of a match, and the symptoms in them: lost fights, raids, and no detection or anti-air."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import dist, inf
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from behaviours.rts.primitives.factories import in_words, with_article
from behaviours.rts.review.clustering import (
    LEAST_VALUE,
    FightFinder,
    by_value,
    counted,
    force_text,
    listed,
)
from behaviours.rts.review.items import Item
from behaviours.rts.review.side import Side
from behaviours.rts.review.timeline import Loss, Timeline
from posh.timefmt import format_time
from posh.world.review import Fight, Symptom

_BASE_NAMES = "main", "natural", "third base"
_HOME_TILES = 22  # from a depot
_OPENING_SECONDS = 2  # of fire, before a fight's first death is seen
_PREPARING_SECONDS = 90  # before a threat, in which its answer was needed
_AFTERMATH_SECONDS = 30  # after a match is decided, in which losses still tell why
_RAID_COST = 150  # of a worker: its price, and what it would have mined
_ATTACKS = (
    *("attack", "harass_workers", "harass", "drop", "send(centre)"),
    *(f"send(enemy_{place})" for place in ("main", "ramp", "natural", "third")),
)
_RETREATS = "retreat", "defend", "hold_ramp", "hold", "rally"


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
    fight = Fight(
        max(deaths[0].seconds - _OPENING_SECONDS, float(timeline.times[0])),
        deaths[-1].seconds,
        (round(x, 1), round(y, 1)),
        f"at the {base} of {owner}".replace("the base", "base") if gap <= _HOME_TILES else "in the open",
        tuple(sum(map(values.__getitem__, kinds)) for kinds in lost),
        tuple(by_value(one.values(), values) for one in present),
        tuple(by_value(kinds, values) for kinds in lost),
    )
    return Battle(fight, deaths, host if gap <= _HOME_TILES else None)


def fight_symptoms(side: Side, enemy: Side, battles: list[Battle]) -> Iterator[Symptom]:
    """Yield what went wrong for a side in its fights."""
    battles = [one for one in battles if one.fight.start <= side.decided]
    losses = [one for one in side.losses if one.seconds <= side.decided + _AFTERMATH_SECONDS]
    yield from _no_detection(side, [one for one in losses if one.unseen])
    yield from _no_anti_air(side, [one for one in losses if _was_defenceless(side, one)])
    yield from _workers_raided(side, battles)
    defeats = [one for one in battles if _net_loss(side, one)]
    if away := [one for one in defeats if one.host != side.player]:
        yield from _lost_fights(side, enemy, away, at_home=False)
    if home := [one for one in defeats if one.host == side.player]:
        yield from _lost_fights(side, enemy, home, at_home=True)
    yield from _never_attacked(side, enemy, battles)


def _value(side: Side, kinds: dict[str, int], test: Callable[[Item], object] = bool) -> int:
    return sum(count * side.items[kind].value for kind, count in kinds.items() if test(side.items[kind]))


def _fights(item: Item) -> bool:
    return item.is_soldier or item.is_defence


def _is_much(side: Side, cost: float, seconds: float) -> bool:
    """Return whether a loss is worth reporting, beside all the units that the side had."""
    had = side.worth(lambda one: one.is_soldier or one.role == "worker")[: side.frame(seconds) + 1].max()
    return bool(cost >= max(150, 0.1 * had) * (2.5 if side.won else 1))


def _was_defenceless(side: Side, loss: Loss) -> bool:
    """Return whether something was killed from the air, with little near it that could fire back."""
    if not (loss.killer and side.items[loss.killer].flies) or loss.unseen:
        return False
    ours, theirs = (Counter(loss.near[one].values()) for one in (side.player, 1 - side.player))
    return _value(side, ours, lambda one: one.hits_air) < 0.3 * _value(side, theirs, lambda one: one.flies)


def _unanswered(side: Side, losses: list[Loss], answers: list[str], code: str, title: str) -> Symptom | None:
    """Return the symptom of some losses that `answers` would have prevented. Its text says what was lost."""
    values = {name: item.value for name, item in side.items.items()}
    cost = sum(values[one.kind] for one in losses)
    if len(losses) < 3 or not _is_much(side, cost, losses[-1].seconds):
        return None
    start, end = losses[0].seconds, losses[-1].seconds
    killers = [counted(2, kind)[2:] for kind, _ in Counter(one.killer or "" for one in losses).most_common(2)]
    planned = side.planned(answers)
    had = {name: int(count) for name in answers if (count := side.finished(name)[side.frame(start)])}
    lacked = [one for one in side.missing(planned, start) if one not in answers]
    text = (
        f"{listed(killers)} destroyed {force_text(by_value((one.kind for one in losses), values))} from "
        f"{format_time(start)} to {format_time(end)}. "
        + (f"The side had {force_text(had)} when that began." if had else "")
    )
    if lacked and not had:
        text += f"The {in_words(lacked[0])} that the plan's answer needs was not there."
    return Symptom(
        *(code, start, end, text.strip(), 1.5 * cost),
        needs=side.actions_for([*planned, *lacked] or answers),
        title=title,
        during=((start - _PREPARING_SECONDS, end),),
        at=losses[0].at,
    )


def _choices(side: Side, names: list[str]) -> str:
    """Return the cheapest few of some items, as in `a missile turret or a goliath`."""
    cheapest = sorted(names, key=lambda one: (len(side.missing([one], side.decided)), side.items[one].value))
    return listed((with_article(in_words(one)) for one in cheapest[:3]), "or")


def _no_detection(side: Side, losses: list[Loss]) -> Iterator[Symptom]:
    detectors = side.kinds(lambda one: one.detects and not one.supplier)
    if found := _unanswered(side, losses, detectors, "no-detection", "no detection"):
        advice = (
            f"Have {_choices(side, detectors)} there by {format_time(found.start)}. `enemy_has_cloak` "
            "holds once the enemy's cloak has been seen, which may be too late."
        )
        yield _reworded(found, f"With no detector near, unseen {found.message}", advice)


def _no_anti_air(side: Side, losses: list[Loss]) -> Iterator[Symptom]:
    shooters = side.kinds(lambda one: one.hits_air and _fights(one))
    if found := _unanswered(side, losses, shooters, "no-anti-air", "no anti-air"):
        advice = (
            f"Make what shoots upwards, such as {_choices(side, shooters)}, by {format_time(found.start)}. "
            "`enemy_has_air` holds once flyers or their buildings have been seen."
        )
        yield _reworded(found, f"With little near that could hit them, {found.message}", advice)


def _reworded(symptom: Symptom, message: str, advice: str) -> Symptom:
    return replace(symptom, message=message, advice=advice)


def _workers_raided(side: Side, battles: list[Battle]) -> Iterator[Symptom]:
    raids: list[tuple[Fight, list[Loss]]] = []
    army, fell = side.worth(_fights), -inf
    for battle in battles:
        own = [one for one in battle.deaths if one.player == side.player]
        workers = [one for one in own if side.items[one.kind].role == "worker"]
        fighters = _value(side, battle.fight.lost[side.player], _fights)
        # Workers that die once the army has fallen were not raided.
        if fighters > max(400, 0.5 * army[side.frame(battle.fight.start)]):
            first = workers[len(workers) // 3].seconds if workers else inf
            if sum(side.items[one.kind].value for one in own if one.seconds < first) > 0.5 * fighters:
                fell = battle.fight.end
        if len(workers) > 1 and battle.fight.start > fell + _AFTERMATH_SECONDS:
            raids.append((battle.fight, workers))
    count = sum(len(workers) for _, workers in raids)
    if count < max(3, 0.15 * side.workers.max()) * (1.5 if side.won else 1):
        return
    fight, workers = max(raids, key=lambda raid: len(raid[1]))
    start, end = workers[0].seconds, workers[-1].seconds
    guards = Counter(workers[len(workers) // 3].near[side.player].values())
    elsewhere = army[side.frame(start)] - _value(side, guards)
    raiders = fight.armies[1 - side.player]
    is_away = elsewhere > max(_value(side, raiders) / 2, 200)
    message = (
        f"{force_text(raiders) if raiders else 'Enemy workers'} killed {counted(len(workers), 'worker')} "
        f"{fight.place}, from {format_time(start)} to {format_time(end)}"
        + (f", and {count} died in {len(raids)} raids in all. " if len(raids) > 1 else ". ")
        + (f"They were guarded by {force_text(guards)}" if guards else "Nothing guarded them")
        + (f", while forces worth {elsewhere:,.0f} were elsewhere." if is_away else ".")
    )
    defences = side.kinds(lambda one: one.is_defence)
    guarding = [*side.planned(defences), *([] if is_away else side.planned(side.kinds(_fights)))]
    yield Symptom(
        *("workers-raided", start, end, message, count * _RAID_COST),
        needs=(*side.actions_for(guarding), "defend_with_workers", *(_RETREATS if is_away else ())),
        follows=_ATTACKS if is_away else (),
        advice=f"Have {_choices(side, defences)}, or some soldiers, by the workers before "
        f"{format_time(start)}. `threat_at_bases` says when to call the army home.",
        title="workers raided",
        during=((start - (0 if is_away else _PREPARING_SECONDS), end),),
        at=workers[0].at,
    )


def _net_loss(side: Side, battle: Battle) -> int:
    """Return how much more a side's fighters lost than they destroyed, or 0 if it did not lose clearly."""
    ours = _value(side, battle.fight.lost[side.player], _fights)
    theirs = battle.fight.losses[1 - side.player]
    return ours - theirs if ours >= max(1.25 * theirs, LEAST_VALUE) else 0


def _lost_fights(side: Side, enemy: Side, defeats: list[Battle], *, at_home: bool) -> Iterator[Symptom]:
    cost = sum(_net_loss(side, one) for one in defeats)
    fight = max(defeats, key=lambda one: _net_loss(side, one)).fight
    if not _is_much(side, cost, fight.end):
        return
    ours, theirs = fight.armies[side.player], fight.armies[enemy.player]
    mine, other = _value(side, ours), _value(side, theirs)
    before, after = side.frame(fight.start), side.frame(fight.end)
    message = (
        f"Lost a fight {fight.place}, from {format_time(fight.start)} to {format_time(fight.end)}: "
        f"{force_text(ours)} (worth {mine:,}) against {force_text(theirs)} (worth {other:,}). It cost "
        f"{fight.losses[side.player]:,} to the enemy's {fight.losses[enemy.player]:,}, and the army went "
        f"from {side.army[before]:g} supply to {side.army[after]:g}."
        + (f" {counted(len(defeats) - 1, 'more fight')} went the same way." if len(defeats) > 1 else "")
    )
    soldiers = side.planned(side.kinds(_fights))
    if mine > 0.85 * other:
        advice = _better_army(side, enemy, fight)
    elif at_home:
        advice = f"Have a larger army, or defences, by {format_time(fight.start)}."
    else:
        advice = f"That fight needed an army about {other / max(mine, 1):.1f} times as large, or more."
    if not at_home:
        advice += " Attack only when `army_advantage` is well over 100, and turn back on `losing_fight`."
    yield Symptom(
        *("lost-fight", fight.start, fight.end, message, cost * (0.5 if at_home else 1)),
        needs=side.actions_for(soldiers) if at_home else _RETREATS,
        follows=() if at_home else _ATTACKS,
        advice=advice,
        title="lost a fight at home" if at_home else "lost an attack",
        during=((fight.start - _PREPARING_SECONDS, fight.start) if at_home else (fight.start, fight.end),),
        at=fight.at,
    )


def _better_army(side: Side, enemy: Side, fight: Fight) -> str:
    """Return advice for an army that lost although it was about as dear as its enemy."""
    ours, theirs = (
        [
            name
            for name in one.kinds(lambda item: item.role == "upgrade")
            if one.has(name)[one.frame(fight.start)]
        ]
        for one in (side, enemy)
    )
    text = "The army was as dear as the enemy's, so change what it is made of, or where it fights."
    if len(theirs) > len(ours):
        text += f" The enemy had {listed(map(in_words, theirs))}, against {listed(map(in_words, ours))}."
    return text


def _never_attacked(side: Side, enemy: Side, battles: list[Battle]) -> Iterator[Symptom]:
    ours, theirs = side.worth(lambda one: one.is_soldier), enemy.worth(_fights)
    mask = (ours > np.maximum(2 * theirs, 1000)) & side.matters
    for one in battles:
        mask &= (side.times < one.fight.start - 60) | (side.times > one.fight.end + 30)
    if side.won or side.seconds(mask) < 120:
        return
    start, end = side.longest(mask, 15)
    last = side.frame(end) - 1
    yield Symptom(
        *("idle-army", start, end),
        f"The army was worth over twice the enemy's forces for {format_time(side.seconds(mask))}, and did "
        f"not fight. At {format_time(end)} it was {ours[last]:,.0f} against {theirs[last]:,.0f}.",
        float((ours - theirs)[mask].mean()) / 2,
        needs=_ATTACKS,
        advice="Attack when `army_advantage` is well over 100.",
        title="an idle army",
        during=side.intervals(mask),
    )
