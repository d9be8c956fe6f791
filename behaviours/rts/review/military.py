"""Symptoms in a match's fights: lost fights, raids, no detection, no anti-air, and an idle army."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf

import numpy as np

from behaviours.rts.primitives.factories import in_words, with_article
from behaviours.rts.review.clustering import LEAST_VALUE, by_value, counted, force_text, listed, plural
from behaviours.rts.review.fights import Battle
from behaviours.rts.review.items import Item
from behaviours.rts.review.side import Side
from behaviours.rts.review.timeline import Loss
from posh.timefmt import format_time
from posh.world.review import Fight, Symptom

_PREPARING_SECONDS = 90  # before a threat, in which its answer was needed
_AFTERMATH_SECONDS = 30  # after a match is decided or an army falls, in which losses belong to that
_MOST_MINED = 100  # that a dead worker would have mined before it was replaced
_MOST_RAIDERS = 1500  # in value; a larger force is an army
_WINNER_ALLOWANCE = 2.5  # a winner must lose this much more for it to be reported
_ATTACKS = (
    *("attack", "harass_workers", "harass", "drop", "send(centre)"),
    *(f"send(enemy_{place})" for place in ("main", "ramp", "natural", "third")),
)
_RETREATS = "retreat", "defend", "hold_ramp", "hold", "rally"


def military_symptoms(side: Side, enemy: Side, battles: list[Battle]) -> Iterator[Symptom]:
    """Yield what went wrong for a side in its fights."""
    battles = [one for one in battles if one.fight.start <= side.decided + 1]
    losses = [one for one in side.losses if one.seconds <= side.decided + _AFTERMATH_SECONDS]
    yield from _no_detection(side, [one for one in losses if one.unseen])
    yield from _no_anti_air(side, [one for one in losses if _was_defenceless(side, one)])
    yield from _workers_raided(side, battles)
    for at_home in (False, True):
        if defeats := [one for one in battles if (one.host == side.player) == at_home and _cost(side, one)]:
            yield from _lost_fights(side, enemy, defeats)
    yield from _idle_army(side, enemy, battles)


def _value(side: Side, kinds: Mapping[str, int], test: Callable[[Item], object] = bool) -> int:
    return sum(count * side.items[kind].value for kind, count in kinds.items() if test(side.items[kind]))


def _fights(item: Item) -> bool:
    return item.is_soldier or item.is_defence


def _is_much(side: Side, cost: float, seconds: float) -> bool:
    """Return whether a loss is worth reporting, beside the most that the side's units had been worth."""
    had = side.worth(lambda one: one.is_soldier or one.role == "worker")[: side.frame(seconds) + 1].max()
    return bool(cost >= max(150, 0.1 * had) * (_WINNER_ALLOWANCE if side.won else 1))


def _answers(side: Side, enemies: Iterable[str]) -> list[str]:
    """Return the soldiers and defences that can hit at least one of some kinds."""
    layers = {side.items[one].flies for one in enemies} or {False}
    return side.kinds(
        lambda one: _fights(one) and any(one.hits_air if flies else one.hits_ground for flies in layers)
    )


def _choices(side: Side, names: list[str]) -> str:
    """Return the few of some items that are easiest to get, as in `a missile turret or a goliath`."""
    easiest = sorted(names, key=lambda one: (len(side.missing([one], side.decided)), side.items[one].value))
    return listed((with_article(in_words(one)) for one in easiest[:3]), "or")


def _was_defenceless(side: Side, loss: Loss) -> bool:
    """Return whether something was killed from the air, with little near it that could fire back."""
    if not (loss.killer and side.items[loss.killer].flies) or loss.unseen:
        return False
    ours, theirs = (Counter(loss.near[one].values()) for one in (side.player, 1 - side.player))
    return _value(side, ours, lambda one: one.hits_air) < 0.3 * _value(side, theirs, lambda one: one.flies)


def _unanswered(
    side: Side, losses: list[Loss], answers: list[str], title: str, opening: str, advice: str
) -> Iterator[Symptom]:
    """Yield the symptom of some losses that `answers` would have prevented. Its message has an `opening`."""
    values = {name: item.value for name, item in side.items.items()}
    cost = sum(values[one.kind] for one in losses)
    if len(losses) < 3 or not _is_much(side, cost, losses[-1].seconds):
        return
    start, end = losses[0].seconds, losses[-1].seconds
    killers = [plural(kind) for kind, _ in Counter(one.killer or "" for one in losses).most_common(2)]
    planned = side.planned(answers)
    had = {name: int(count) for name in answers if (count := side.finished(name)[side.frame(start)])}
    lacked = [one for one in side.missing(planned, start) if one not in answers]
    lost = force_text(by_value((one.kind for one in losses), values))
    message = (
        f"{opening} {listed(killers)} destroyed {lost}, from {format_time(start)} to {format_time(end)}."
    )
    if had:
        message += f" The side had {force_text(had)} in all when that began."
    elif lacked:
        message += f" The {in_words(lacked[0])} that the plan's answer needs was not there."
    yield Symptom(
        *(title.replace(" ", "-"), start, end, message, 1.5 * cost),
        needs=side.actions_for([*planned, *lacked] or answers),
        advice=f"Have {'more' if had else _choices(side, answers)} there by {format_time(start)}. {advice}",
        title=title,
        during=((start - _PREPARING_SECONDS, end),),
        at=losses[0].at,
    )


def _no_detection(side: Side, losses: list[Loss]) -> Iterator[Symptom]:
    advice = "`enemy_has_cloak` holds once the enemy's cloak has been seen, which may be too late."
    for name in side.kinds(lambda one: one.detects and one.supplier):
        advice += (
            f" {plural(name).capitalize()} detect too, but are slow to come without their speed upgrade."
        )
    detectors = side.kinds(lambda one: one.detects and not one.supplier)
    return _unanswered(side, losses, detectors, "no detection", "With no detector near, unseen", advice)


def _no_anti_air(side: Side, losses: list[Loss]) -> Iterator[Symptom]:
    shooters = side.kinds(lambda one: one.hits_air and _fights(one))
    advice = "`enemy_has_air` says when the enemy is known to have flyers."
    return _unanswered(side, losses, shooters, "no anti-air", "With little near that could hit them,", advice)


def _raids(side: Side, battles: list[Battle]) -> Iterator[tuple[Fight, list[Loss]]]:
    """Yield each fight in which workers were killed, with those, unless the side was simply overrun."""
    army, fell = side.worth(_fights), -inf
    for fight, deaths, _ in battles:
        own = [one for one in deaths if one.player == side.player]
        workers = [one for one in own if side.items[one.kind].role == "worker"]
        when = workers[len(workers) // 3].seconds if workers else inf
        before = _value(side, Counter(one.kind for one in own if one.seconds < when), _fights)
        if before > max(400, 0.5 * army[side.frame(fight.start)]):
            fell = fight.end
        raiders = _value(side, fight.armies[1 - side.player])
        is_overrun = raiders > max(_MOST_RAIDERS, 2 * army[side.frame(fight.start)])
        if len(workers) > 1 and fight.start > fell + _AFTERMATH_SECONDS and not is_overrun:
            yield fight, workers


def _workers_raided(side: Side, battles: list[Battle]) -> Iterator[Symptom]:
    raids = [*_raids(side, battles)]
    dead = [one for _, workers in raids for one in workers]
    if len(dead) < max(3, 0.15 * side.workers.max()) * (1.5 if side.won else 1):
        return
    fight, workers = max(raids, key=lambda raid: len(raid[1]))
    start, end = workers[0].seconds, workers[-1].seconds
    guards = Counter(workers[len(workers) // 3].near[side.player].values())
    elsewhere = side.worth(lambda one: one.is_soldier)[side.frame(start)] - _value(side, guards)
    raiders = fight.armies[1 - side.player]
    is_away = elsewhere > max(_value(side, raiders) / 2, 200)
    message = (
        f"{force_text(raiders) if raiders else 'Enemy workers'} killed {counted(len(workers), 'worker')} "
        f"{fight.place}, from {format_time(start)} to {format_time(end)}"
        + (f", and {len(dead)} died in {len(raids)} raids in all. " if len(raids) > 1 else ". ")
        + (f"They were guarded by {force_text(guards)}" if guards else "Nothing guarded them")
        + (f", while soldiers worth {elsewhere:,.0f} were elsewhere." if is_away else ".")
    )
    answers = _answers(side, raiders)
    defences = [one for one in answers if side.items[one].is_defence]
    wanted = side.planned(defences if is_away else answers)
    advice = f"Have {_choices(side, defences)}, or some soldiers, by the workers before {format_time(start)}."
    yield Symptom(
        *("workers-raided", start, end, message),
        sum(side.items[one.kind].value + np.clip(side.decided - one.seconds, 0, _MOST_MINED) for one in dead),
        needs=side.actions_for([*wanted, *side.missing(wanted[:1], start)]) + _RETREATS * int(is_away),
        follows=_ATTACKS if is_away else (),
        advice=advice + " `threat_at_bases` says when to call the army home." * int(is_away),
        title="workers raided",
        during=((start - (0 if is_away and not wanted else _PREPARING_SECONDS), end),),
        at=workers[0].at,
    )


def _cost(side: Side, battle: Battle) -> float:
    """Return how much more a side lost than it destroyed, or 0 if it did not clearly lose.

    What fell to the unseen or to unanswered flyers has symptoms of its own.
    """
    own = (one for one in battle.deaths if one.player == side.player)
    lost = Counter(one.kind for one in own if not one.unseen and not _was_defenceless(side, one))
    fighters, theirs = _value(side, lost, _fights), battle.fight.losses[1 - side.player]
    net = fighters - theirs if fighters >= max(1.25 * theirs, LEAST_VALUE) else 0
    if battle.host != side.player:
        return net
    # A defeat at home is mostly the result of earlier faults.
    is_army = _value(side, battle.fight.armies[1 - side.player]) > _MOST_RAIDERS or fighters > 400
    return max(net / 2, (_value(side, lost) - 2 * theirs) / 5 * is_army)


def _lost_fights(side: Side, enemy: Side, defeats: list[Battle]) -> Iterator[Symptom]:
    cost, worst = sum(_cost(side, one) for one in defeats), max(defeats, key=lambda one: _cost(side, one))
    fight, at_home = worst.fight, worst.host == side.player
    if not _is_much(side, cost * (2 if at_home else 1), fight.end):
        return
    ours, theirs = fight.armies[side.player], fight.armies[enemy.player]
    message = (
        f"Lost a fight {fight.place}, from {format_time(fight.start)} to {format_time(fight.end)}: "
        f"{force_text(ours)} (worth {_value(side, ours):,}) against {force_text(theirs)} (worth "
        f"{_value(side, theirs):,}). It cost {fight.losses[side.player]:,} to the enemy's "
        f"{fight.losses[enemy.player]:,}, and the army went from {side.army[side.frame(fight.start)]:g} "
        f"supply to {side.army[side.frame(fight.end)]:g}."
        + (f" {counted(len(defeats) - 1, 'more fight')} went the same way." if len(defeats) > 1 else "")
    )
    soldiers = side.planned(_answers(side, theirs))
    advice = _army_advice(side, enemy, worst)
    if not at_home:
        advice += " Attack only when `army_advantage` is well over 100, and turn back on `losing_fight`."
    yield Symptom(
        *("lost-fight", fight.start, fight.end, message, cost),
        needs=side.actions_for([*soldiers, *side.production_for(soldiers)]) if at_home else _RETREATS,
        follows=() if at_home else _ATTACKS,
        advice=advice,
        title="a lost fight at home" if at_home else "a lost attack",
        during=((fight.start - _PREPARING_SECONDS, fight.start) if at_home else (fight.start, fight.end),),
        at=fight.at,
        premature=True,
    )


def _army_advice(side: Side, enemy: Side, battle: Battle) -> str:
    """Return what was wrong with an army: its size, its being scattered, or its make-up."""
    fight = battle.fight
    mine, other = (_value(side, fight.armies[one.player]) for one in (side, enemy))
    fallen = [one for one in battle.deaths if one.player == side.player and _fights(side.items[one.kind])]
    at_once = [
        max((_value(side, Counter(death.near[one.player].values())) for death in fallen), default=0)
        for one in (side, enemy)
    ]
    if mine < 0.85 * other:
        text = f"That needed an army {other / mine:.1f} times as large" if mine else "That needed an army"
        text += f", or defences, by {format_time(fight.start)}." if battle.host == side.player else "."
    elif at_once[0] < 0.7 * at_once[1]:
        text = "The soldiers came a few at a time, so gather them before they fight."
    else:
        text = "The army cost no less than the enemy's, so change what it is made of, or where it fights."
    return text + _waste(side, battle) + _upgrades(side, enemy, fight.start)


def _waste(side: Side, battle: Battle) -> str:
    """Return a sentence on the kind that died while the rest of the army stood, if one did."""
    army, lost = battle.fight.armies[side.player], battle.fight.lost[side.player]
    for kind, count in army.items():
        rest = {one: number for one, number in army.items() if one != kind}
        rest_lost = _value(side, {one: lost.get(one, 0) for one in rest})
        if count >= 10 and lost.get(kind, 0) > 0.75 * count and rest_lost < 0.5 * _value(side, rest):
            return f" The {plural(kind)} died while the rest stood, so make fewer of them."
    return ""


def _upgrades(side: Side, enemy: Side, seconds: float) -> str:
    ours, theirs = (
        [name for name in one.kinds(lambda item: item.role == "upgrade") if one.has(name)[one.frame(seconds)]]
        for one in (side, enemy)
    )
    more, fewer = listed(map(in_words, theirs)), listed(map(in_words, ours))
    return f" The enemy had more upgrades: {more}, against {fewer}." if len(theirs) > len(ours) else ""


def _idle_army(side: Side, enemy: Side, battles: list[Battle]) -> Iterator[Symptom]:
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
