"""Symptoms in a match's fights: lost fights, raids, no detection, no anti-air, and an idle army."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf

import numpy as np

from behaviours.rts.primitives.factories import in_words, with_article
from behaviours.rts.review.armies import army_advice, better_time
from behaviours.rts.review.clustering import LEAST_VALUE, by_value, counted, force_text, listed, plural
from behaviours.rts.review.composition import composition_symptoms
from behaviours.rts.review.fights import Battle
from behaviours.rts.review.items import is_fighter
from behaviours.rts.review.side import Side
from behaviours.rts.review.timeline import Loss
from posh.timefmt import format_time
from posh.world.review import Fight, Symptom

_PREPARING_SECONDS = 90  # before a threat, in which its answer was needed
_AFTERMATH_SECONDS = 30  # after a match is decided or an army falls, in which losses belong to that
_MOST_MINED = 100  # that a dead worker would have mined before it was replaced
_MOST_RAIDERS = 1500  # in value; a larger force is an army
_MOST_FOR_DEFENCES = 3000  # in value; more defences are no answer to a larger army
_WINNER_ALLOWANCE = 2.5  # a winner must lose this much more for it to be reported
_ATTACKS = (
    *("attack", "harass_workers", "harass", "drop", "send(centre)"),
    *(f"send(enemy_{place})" for place in ("main", "ramp", "natural", "third")),
)
_RETREATS = "retreat", "defend", "hold_ramp", "hold", "rally"
_CALL_HOME = "Call the army home, with `defend`, when `threat_at_bases` is high."


def military_symptoms(side: Side, enemy: Side, battles: list[Battle]) -> Iterator[Symptom]:
    """Yield what went wrong for a side in its fights."""
    yield from _idle_army(side, enemy, battles)
    battles = [one for one in battles if one.fight.start <= side.decided + 1]
    losses = [one for one in side.losses if one.seconds <= side.decided + _AFTERMATH_SECONDS]
    yield from _no_detection(side, [one for one in losses if one.unseen])
    yield from _no_anti_air(side, [one for one in losses if _was_defenceless(side, one)])
    yield from _workers_raided(side, battles)
    defeats = [one for one in battles if _cost(side, one)]
    for at_home in (False, True):
        if some := [one for one in defeats if (one.host == side.player) == at_home]:
            yield from _lost_fights(side, enemy, some)
    if defeats and _is_much(side, cost := sum(_cost(side, one) for one in defeats), defeats[-1].fight.end):
        yield from composition_symptoms(side, enemy, [one.fight for one in defeats], cost)


def _is_much(side: Side, cost: float, seconds: float) -> bool:
    """Return whether a loss is worth reporting, beside the most that the side's units had been worth."""
    had = side.worth(lambda one: one.is_soldier or one.role == "worker")[: side.frame(seconds) + 1].max()
    return bool(cost >= max(150, 0.1 * had) * (_WINNER_ALLOWANCE if side.won else 1))


def _answers(side: Side, enemies: Iterable[str]) -> list[str]:
    """Return the soldiers and defences that can hit at least one of some kinds."""
    layers = {side.items[one].flies for one in enemies} or {False}
    return side.kinds(
        lambda one: is_fighter(one) and any(one.hits_air if flies else one.hits_ground for flies in layers)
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
    return side.value(ours, lambda one: one.hits_air) < 0.3 * side.value(theirs, lambda one: one.flies)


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
    shooters = side.kinds(lambda one: one.hits_air and is_fighter(one))
    advice = "`enemy_has_air` says when the enemy is known to have flyers."
    return _unanswered(side, losses, shooters, "no anti-air", "With little near that could hit them,", advice)


def _raids(side: Side, battles: list[Battle]) -> Iterator[tuple[Fight, list[Loss]]]:
    """Yield each fight in which workers were killed, with those, unless the side was simply overrun."""
    army, fell = side.worth(is_fighter), -inf
    for fight, deaths, _ in battles:
        own = [one for one in deaths if one.player == side.player]
        workers = [one for one in own if side.items[one.kind].role == "worker"]
        when = workers[len(workers) // 3].seconds if workers else inf
        before = side.value(Counter(one.kind for one in own if one.seconds < when), is_fighter)
        if before > max(400, 0.5 * army[side.frame(fight.start)]):
            fell = fight.end
        raiders = side.value(fight.armies[1 - side.player])
        is_overrun = raiders > max(_MOST_RAIDERS, 2 * army[side.frame(fight.start)])
        if len(workers) > 1 and fight.start > fell + _AFTERMATH_SECONDS and not is_overrun:
            yield fight, workers


def _workers_raided(side: Side, battles: list[Battle]) -> Iterator[Symptom]:
    """Yield a symptom for the raids that came while the army was away, and another for the rest."""
    raids = [*_raids(side, battles)]
    if sum(len(workers) for _, workers in raids) >= 0.15 * side.workers.max() * (1.5 if side.won else 1):
        for is_away in (False, True):
            some = [one for one in raids if bool(_away(side, *one)) == is_away]
            if sum(len(workers) for _, workers in some) >= (5 if side.won else 3):
                yield _raided(side, some)


def _guards(side: Side, deaths: list[Loss]) -> Counter[str]:
    return Counter(deaths[len(deaths) // 3].near[side.player].values())


def _away(side: Side, fight: Fight, deaths: list[Loss]) -> float:
    """Return the value of the soldiers that were far from some deaths, or 0 if they were too few to help."""
    army = side.worth(lambda one: one.is_soldier)[side.frame(deaths[0].seconds)]
    elsewhere = float(army - side.value(_guards(side, deaths)))
    return elsewhere if elsewhere > max(side.value(fight.armies[1 - side.player]) / 2, 200) else 0


def _raided(side: Side, raids: list[tuple[Fight, list[Loss]]]) -> Symptom:
    dead = [one for _, workers in raids for one in workers]
    fight, workers = max(raids, key=lambda raid: len(raid[1]))
    start, end, first = workers[0].seconds, workers[-1].seconds, dead[0].seconds
    guards, raiders = _guards(side, workers), fight.armies[1 - side.player]
    is_away = bool(elsewhere := _away(side, fight, workers))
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
    lead = 0 if is_away and not wanted else _PREPARING_SECONDS
    needed = np.any(
        [(side.times >= some[0].seconds - lead) & (side.times <= some[-1].seconds) for _, some in raids], 0
    )
    advice = f"Have {_choices(side, defences)}, or some soldiers, by the workers before {format_time(first)}."
    return Symptom(
        *("workers-raided", start, end, message),
        sum(side.items[one.kind].value + np.clip(side.decided - one.seconds, 0, _MOST_MINED) for one in dead),
        needs=side.actions_for([*wanted, *side.missing(wanted[:1], first - _PREPARING_SECONDS)])
        + _RETREATS * int(is_away),
        follows=_ATTACKS if is_away else (),
        advice=advice + f" {_CALL_HOME}" * is_away,
        title="workers raided",
        during=side.intervals(needed),
        at=workers[0].at,
    )


def _cost(side: Side, battle: Battle) -> float:
    """Return how much more a side lost than it destroyed, or 0 if it did not clearly lose.

    What fell to the unseen or to unanswered flyers has symptoms of its own.
    """
    own = (one for one in battle.deaths if one.player == side.player)
    lost = Counter(one.kind for one in own if not one.unseen and not _was_defenceless(side, one))
    fighters, theirs = side.value(lost, is_fighter), battle.fight.losses[1 - side.player]
    net = fighters - theirs if fighters >= max(1.25 * theirs, LEAST_VALUE) else 0
    if battle.host != side.player:
        return net
    # A defeat at home is mostly the result of earlier faults.
    is_army = side.value(battle.fight.armies[1 - side.player]) > _MOST_RAIDERS or fighters > 400
    return max(net / 2, (side.value(lost) - 2 * theirs) / 5 * is_army)


def _lost_fights(side: Side, enemy: Side, defeats: list[Battle]) -> Iterator[Symptom]:
    cost, worst = sum(_cost(side, one) for one in defeats), max(defeats, key=lambda one: _cost(side, one))
    fight, at_home = worst.fight, worst.host == side.player
    if not _is_much(side, cost * (2 if at_home else 1), fight.end):
        return
    ours, theirs = fight.armies[side.player], fight.armies[enemy.player]
    message = (
        f"Lost a fight {fight.place}, from {format_time(fight.start)} to {format_time(fight.end)}: "
        f"{force_text(ours)} (worth {side.value(ours):,}) against {force_text(theirs)} (worth "
        f"{side.value(theirs):,}). It cost {fight.losses[side.player]:,} to the enemy's "
        f"{fight.losses[enemy.player]:,}, and the army went from {side.army[side.frame(fight.start)]:g} "
        f"supply to {side.army[side.frame(fight.end)]:g}."
        + (f" {counted(len(defeats) - 1, 'more fight')} went the same way." if len(defeats) > 1 else "")
    )
    soldiers = side.planned(_answers(side, theirs))
    if side.value(theirs) > _MOST_FOR_DEFENCES:
        soldiers = [one for one in soldiers if not side.items[one].is_defence] or soldiers
    # More of what could be made is the answer. What lacked its tech is a matter for `wrong-army`.
    soldiers = [one for one in soldiers if side.can_make(one)[side.frame(fight.start)]] or soldiers
    advice = army_advice(side, enemy, worst)
    own = [one for one in worst.deaths if one.player == side.player]
    if (
        away := _away(side, fight, own)
        * (side.worth(is_fighter)[side.frame(fight.start)] > 2 * side.value(ours))
        * at_home
    ):
        message += f" Soldiers worth {away:,.0f} were elsewhere."
        advice = _CALL_HOME
    elif not at_home and (seen := _share_seen(side, worst)) < 0.5:
        message += f" {f'Only {seen:.0%}' if seen >= 0.01 else 'None'} of that army had been seen beforehand."
        advice += (
            " `army_advantage` counts only what has been seen, so call `scout_drone` every minute or so."
        )
    if not at_home:
        advice += " Attack only when `army_advantage` is well over 100, and turn back on `losing_fight`."
    was_short = at_home and not away
    yield Symptom(
        *("lost-fight", fight.start, fight.end, message, cost),
        needs=side.actions_for([*soldiers, *side.production_for(soldiers)]) if was_short else _RETREATS,
        follows=() if was_short else _ATTACKS,
        advice=advice,
        title="a lost fight at home" if at_home else "a lost attack",
        during=((fight.start - _PREPARING_SECONDS, fight.start) if was_short else (fight.start, fight.end),),
        at=fight.at,
        premature=not at_home and better_time(side, enemy, fight.start) is None,
    )


def _share_seen(side: Side, battle: Battle) -> float:
    """Return how much of the enemy's force in a fight had been seen in time to avoid it."""
    ids = {number for death in battle.deaths for number in death.near[1 - side.player]}
    limit = battle.fight.start - _AFTERMATH_SECONDS
    return sum(side.timeline.first_seen.get(one, inf) < limit for one in ids) / len(ids) if ids else 1


def _idle_army(side: Side, enemy: Side, battles: list[Battle]) -> Iterator[Symptom]:
    ours, theirs = side.worth(lambda one: one.is_soldier), enemy.worth(is_fighter)
    mask = ours > np.maximum(2 * theirs, 1000)  # also once the enemy is beaten, as it has yet to be finished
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
