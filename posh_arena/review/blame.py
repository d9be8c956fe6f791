"""Ties a symptom to the plan: what held back the actions that it needed, or called those it followed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from posh.plan.model import Drive
from posh.plan.notation import spell
from posh.timefmt import format_time
from posh.world.review import Interval, Purchase, Symptom
from posh_arena.explain.guards import Clause
from posh_arena.explain.outline import Member
from posh_arena.explain.paths import FIRED, TickPath
from posh_arena.explain.results import Cause
from posh_arena.review.clauses import arguments_of, change_to, clauses_text, numbers_in
from posh_arena.review.conduct import Conduct, Sample, Tick, forms_of, lineage
from posh_arena.review.spending import keepers_above, price_tested, sharing_advice, spenders_of, spending_text

_MAX_SENTENCES, _MAX_OBSTACLES = 3, 5
_OUTRANKED_SHARE = 0.85  # any drive is outranked now and then
_SECOND_CAUSE_SHARE = 0.3
_LONG_PERIOD_MS = 3000
_VERY_LONG_PERIOD_MS = 10_000  # under this, an action that waits for something is not waiting for its drive
_SAME_ORDER_SECONDS = 15  # calls that come closer together than this repeat one order
# How little each kind of obstacle tells. "short" is a trigger's test for the price of what it buys.
_RANKS = dict.fromkeys(("outranked", "waiting", "spent", "blocked", "goal"), 0)
_RANKS |= {"short": 1, "failed": 1, "running": 1, "busy": 2, "succeeded": 3, "done": 4}


class Blame(NamedTuple):
    """A sentence on one part of the plan, what to do about it, and the names that it is about."""

    sentence: str
    advice: str = ""
    elements: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    outranked_by: str = ""


class Obstacle(NamedTuple):
    """One of the kinds of `_RANKS`, at a drive or element. `by` is a clause, an element or an action."""

    kind: str
    holder: str
    by: str = ""


def blames_for(conduct: Conduct, symptom: Symptom) -> list[Blame]:
    """Return what the plan had to do with a symptom, with the most telling first."""
    found = [*_led_to(conduct, symptom)]
    callers = conduct.callers(symptom.needs)
    if symptom.needs and not callers and conduct.agents:
        return [
            *found,
            Blame(f"Nothing in the plan calls `{_example(conduct, symptom.needs)}`, or does the like."),
        ]
    during = symptom.during or ((symptom.start, symptom.end),)
    sample, met = conduct.sample(during), dict[Obstacle, tuple[str, list[Tick]]]()
    for name in (one for one in callers if not conduct.has_fallback(one)):
        # Where several drives lead to an element, a tick's cause is only that of the nearest to firing.
        for holder in (*conduct.rival_callers(name), name):
            for obstacle, ticks in _obstacles(conduct, name, holder, sample, symptom.needs):
                met.setdefault(obstacle, (name, ticks))
    # An opening that is still under way, and keeps the others waiting, is in charge.
    leading = {Obstacle("busy", one.by) for one in met if one.kind == "outranked"}
    blames = {one: describe(conduct, one, *met[one], during) for one in met}
    ranks = {one: -1 if one in leading else _RANKS[one.kind] or 0.5 * (not blames[one].advice) for one in met}
    order = sorted(met, key=ranks.__getitem__)  # and then as the needs are
    telling = [one for one in order if one.kind != "done"][:_MAX_OBSTACLES] or order[:1]
    for place, obstacle in enumerate(telling):
        blame = blames[obstacle]
        if symptom.advice and not blame.numbers and obstacle.kind == "blocked":
            blame = blame._replace(advice="")  # a clause with no threshold is seldom the first cause
        if place >= _MAX_SENTENCES or (place and ranks[obstacle] > 1):
            blame = Blame("", "", blame.elements)
        elif place and telling[place - 1].holder == obstacle.holder and obstacle.kind != "goal":
            sentence = blame.sentence.replace(f"`{obstacle.holder}`", "At other times it", 1)
            if obstacle.kind == "outranked":  # which cannot be "nearly all the time" too
                sentence = f"At other times it was outranked by `{obstacle.by}`."
            blame = blame._replace(sentence=sentence)
        found.append(blame)
    if poor := next((one for one in telling if one.kind in ("short", "running")), None):
        place = len(found) - len(telling) + telling.index(poor)
        found[place:place] = _kept(conduct, met[poor][1][0][1], blames[poor].elements[:2], during)
    return found


def _kept(
    conduct: Conduct, path: TickPath, chain: Sequence[str], during: Sequence[Interval]
) -> Iterator[Blame]:
    """Yield the higher drives that kept a price for long from the first of `chain`."""
    chain = [*chain, *callers_above(path, path.outline.members[chain[0]])]
    for seconds, drive, purchase, ticks in keepers_above(conduct, path, chain, during):
        outcome = outcome_text(conduct, ticks[0][1], ticks)
        yield Blame(
            f"`{drive}` kept a price from the drives below for {format_time(seconds)}, as {outcome}.",
            f"Add {purchase.ready} to the trigger of `{drive}`, so that it keeps nothing until then.",
            (drive,),
        )


def _example(conduct: Conduct, needs: Sequence[str]) -> str:
    """Return one of some actions, with an argument only if the plan already gives that action some."""
    return next(
        (one for one in needs if "(" not in one or one.partition("(")[0] in conduct.actions), needs[0]
    )


def _obstacles(
    conduct: Conduct, name: str, holder: str, sample: Sample, needs: Sequence[str]
) -> Iterator[tuple[Obstacle, list[Tick]]]:
    """Yield the few things that most often kept an element from its action, at it or at a caller."""
    groups: defaultdict[Obstacle, list[Tick]] = defaultdict(list)
    for path, ticks in sample.items():
        is_passed = holder != name and path.causes.get(holder) == FIRED
        if obstacle := obstacle_in(conduct, path, name, needs, None if is_passed else holder):
            groups[obstacle] += ticks

    def count(test: Callable[[Obstacle], bool]) -> int:
        return sum(len(ticks) for one, ticks in groups.items() if test(one))

    def is_noise(obstacle: Obstacle) -> bool:
        at = obstacle.holder
        if obstacle.kind == "outranked":  # of the ticks that got as far as its holder
            outline, above = (
                groups[obstacle][0][1].outline,
                (one.by for one in groups if one[:2] == obstacle[:2]),
            )
            if any(by in outline.members and conduct.can_stand_in(outline, by, at) for by in above):
                return True
            reached = count(lambda one: one.holder == at or (at != name and one.holder == name))
            return count(lambda one: one[:2] == obstacle[:2]) < _OUTRANKED_SHARE * reached
        if obstacle.kind != "waiting":
            return False
        # A period is at fault if it is long, and if the firings that it allowed were of use.
        drive = groups[obstacle][0][1].outline.members[at].node
        period = drive.period.length if isinstance(drive, Drive) and drive.period else 0
        is_long, kinds = (
            period >= _LONG_PERIOD_MS,
            ("succeeded", "running")[: 1 + (period >= _VERY_LONG_PERIOD_MS)],
        )
        useful = count(lambda one: one.kind in kinds)
        firings = count(lambda one: one.holder != at or one.kind in ("succeeded", "running", "failed"))
        return not is_long or firings > 3 * useful + 2

    real = sorted((one for one in groups if not is_noise(one)), key=lambda one: -len(groups[one]))
    total = sum(len(groups[one]) for one in real)
    reached = count(lambda one: one.holder == name or one.kind == "goal")
    for place, obstacle in enumerate(real):
        ticks = groups[obstacle]
        is_second = place == 1 and len(ticks) >= _SECOND_CAUSE_SHARE * total and _RANKS[obstacle.kind] < 2
        # What stopped it on most of the times that it was reached is at fault, however few they were.
        is_constant = obstacle.holder == name and _RANKS[obstacle.kind] < 2 and len(ticks) >= reached / 2 > 1
        if not place or is_second or is_constant:
            yield obstacle, ticks


def obstacle_in(
    conduct: Conduct, path: TickPath, name: str, needs: Sequence[str], holder: str | None = None
) -> Obstacle | None:
    """Return what became of an element, or of the `holder` above it, in a path's ticks, if that is known."""
    cause = path.causes.get(holder := holder or name) or Cause("unused")
    if cause.status == "fired":
        if path.step and path.result == "running" and runs_once(path.fired[0]):
            return Obstacle("busy", name)  # whichever step it is at
        if conduct.called(path).keys().isdisjoint(needs):
            return Obstacle("busy", name, path.subject) if path.subject else None
        return Obstacle(path.result or "succeeded", name, path.subject if path.result != "succeeded" else "")
    if cause.status not in _RANKS:
        return None
    obstacle = Obstacle(cause.status, cause.by if cause.status == "goal" else cause.via or holder, cause.by)
    if cause.status == "blocked" and _shortage(conduct, name, _clauses_of(path, obstacle)[0]):
        return obstacle._replace(kind="short")
    return obstacle


def _shortage(conduct: Conduct, name: str, clause: Clause) -> tuple[str, Purchase] | None:
    """Return the resource that a clause tests for the price of what an element buys, and the purchase."""
    tested = ((price_tested(clause, one), one) for one in conduct.purchases_of(name))
    return next(((resource, purchase) for resource, purchase in tested if resource), None)


def _clauses_of(path: TickPath, obstacle: Obstacle) -> list[Clause]:
    if obstacle.kind == "goal":
        owners = path.outline.collection, *path.outline.competences.values()
        return next(one for one in owners if one.name == obstacle.by).goal.clauses
    return [one for one in path.outline.members[obstacle.holder].trigger.clauses if one.text == obstacle.by]


def describe(
    conduct: Conduct, obstacle: Obstacle, name: str, ticks: list[Tick], during: Sequence[Interval]
) -> Blame:
    """Put in words what kept the element `name` from its action, in some ticks of some intervals."""
    kind, holder, by = obstacle
    path = Counter(tick[1] for tick in ticks).most_common(1)[0][0]
    holder = name if kind == "goal" else holder
    node = path.outline.members[holder].node
    chain = (holder, name, *callers_above(path, path.outline.members[name]))
    if kind in ("blocked", "short", "goal"):
        ticks = [tick for tick in ticks if tick[1].outline is path.outline]
        clauses = _clauses_of(path, obstacle)
        text, numbers = clauses_text(clauses, ticks), numbers_in(clauses, ticks)
        blame = Blame("", "", chain, tuple(one.text for one in clauses), numbers)
        if kind == "goal":
            sentence = f"`{by}` did nothing, because its goal held: {text}."
            return blame._replace(sentence=sentence, advice=change_to(clauses, ticks, by, hold=False))
        if kind == "short" and (shortage := _shortage(conduct, name, clauses[0])):
            spenders = spenders_of(conduct, shortage[0], during, shortage[1], chain)
            advice = sharing_advice(path, chain, spenders, *shortage)
            sentence = f"`{holder}` lacked {shortage[0]} for `{by}`{spending_text(spenders)}."
            return Blame(sentence, advice, (*chain, *(drive for drive, _ in spenders)), blame.clauses)
        advice = change_to(clauses, ticks, holder, hold=True)
        if not advice and conduct.never_held(clauses[0]):
            text, advice = (
                f"{text}, which never held",
                f"Change `{by}` in `{holder}`, or take it out.",
            )
        return blame._replace(sentence=f"`{holder}` was held back by {text}.", advice=advice)
    if kind == "outranked":
        sentence = f"`{holder}` was outranked nearly all the time, most often by `{by}`."
        advice = f"Move `{holder}` above `{by}`, or let `{by}` fire less often."
        if runs_once(path.outline.members[by]):
            sentence = f"`{holder}` had to wait for `{by}` to finish."
            advice = f"Move `{holder}` above `{by}`, or shorten `{by}`."
        return Blame(sentence, advice, (*chain, by), outranked_by=by)
    if kind == "waiting" and isinstance(node, Drive) and node.period:
        sentence = (
            f"`{holder}` had to wait for its period, `{node.period.unit.text} {node.period.amount.value:g}`."
        )
        return Blame(
            sentence, f"Shorten the period of `{holder}`.", chain, (), (f"{holder.partition('#')[0]}.period",)
        )
    if kind == "spent":
        return Blame(f"`{holder}` had used up its retries.", f"Give `{holder}` more retries.", chain)
    if kind == "done":
        return Blame(f"Only `{holder}` sees to that, and it runs once and had finished.", "", chain)
    if kind == "succeeded":
        return Blame(f"`{holder}` did fire, but that was not enough.", "", chain)
    outcome = outcome_text(conduct, path, ticks)
    if kind == "busy" and path.step and runs_once(path.fired[0]):
        sentence = (
            f"`{holder}` was still at step {path.step.place + 1} of `{path.step.pattern}`, where {outcome}."
        )
        advice = f"Put what was needed earlier in `{path.step.pattern}`."
        return Blame(sentence, advice, chain, (), arguments_of(conduct.calls[name], path))
    return Blame(f"`{holder}` fired, but {outcome}.", "", chain)


def runs_once(member: Member) -> bool:
    """Return whether it is a drive that is marked `once`."""
    return isinstance(member.node, Drive) and bool(member.node.once)


def outcome_text(conduct: Conduct, path: TickPath, ticks: list[Tick]) -> str:
    """Return how the firings of a path ended, as in: `make(drone)` waited for a larva."""
    reason = conduct.reason(path, (min(tick[0] for tick in ticks), max(tick[0] for tick in ticks)))
    if path.result == "running":
        return f"`{path.subject}` " + (f"waited for {reason}" if reason else "went on running")
    if path.result == "failed":
        return f"`{path.subject}` failed" + (f": {reason}" if reason else "")
    return f"`{path.subject}` came first"


def callers_above(path: TickPath, member: Member) -> list[str]:
    """Return the drives and elements that led to an element, or else that could have."""
    found = lineage(path.outline, member)
    fired, via = [one.name for one in path.fired if one in found], path.causes[member.name].via
    return fired or ([via] if via else [one.name for one in found[1:]])


def _led_to(conduct: Conduct, symptom: Symptom) -> Iterator[Blame]:
    """Yield the order that stood at a symptom's start, or else the first that came during it."""
    if not (actions := symptom.follows):
        return
    calling = (
        tick
        for path, ticks in conduct.sample([(-inf, symptom.end)]).items()
        if path.result != "failed" and not conduct.called(path).keys().isdisjoint(actions)
        for tick in ticks
    )
    ticks = sorted(calling, key=lambda tick: tick[0])
    if not (ticks := [tick for tick in ticks if tick[0] <= symptom.start] or ticks[:1]):
        return
    seconds, path, values = ticks.pop()
    while ticks and ticks[-1][1].fired == path.fired and seconds - ticks[-1][0] < _SAME_ORDER_SECONDS:
        seconds, path, values = ticks.pop()
    call = next(call for form, call in conduct.called(path).items() if form in actions)
    tick: list[Tick] = [(seconds, path, values)]
    owners = {one: member.name for member in reversed(path.fired) for one in member.trigger.clauses}
    clauses = [one for one in owners if change_to([one], tick, "", hold=False)]
    # A pattern's later steps come in ticks that show only the drive.
    names = [one.name for one in reversed(path.fired)]
    names += [
        one
        for one in conduct.callers(forms_of(call)[-1:])
        if path.causes.get(one) == Cause("elsewhere", "", names[-1])
    ]
    when = f", on {clauses_text(clauses, tick)}" if clauses else ""
    yield Blame(
        f"`{names[0]}` called `{spell(call)}` at {format_time(seconds)}{when}.",
        change_to(clauses, tick, owners[clauses[0]], hold=False) if clauses and symptom.premature else "",
        tuple(names),
        tuple(one.text for one in clauses),
        numbers_in(clauses, tick) + arguments_of([call], path),
    )
