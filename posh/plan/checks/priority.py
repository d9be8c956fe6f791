"""Finds the drives and elements that never get a turn, because something tried before them always wins."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from posh.diagnostics import Report, quoted, source_fix
from posh.plan.checks.guards import condition_key
from posh.plan.checks.value_ranges import Demands, Readings
from posh.plan.model import Collection, Competence, Drive, Element, Guard, Plan, conditions_of

# Rivals are filed under their rarest sense. Looking at only so many in a file keeps the check linear when a
# generated plan has thousands of triggers on the same few senses.
_MAX_RIVALS = 64


@dataclass(frozen=True, slots=True)
class _Rival:
    """A goal, or a drive or element that takes the turn whenever its trigger holds."""

    node: Drive | Element | Guard
    demands: Demands


class _Above:
    """The rivals met so far, on the way down one list."""

    def __init__(self, readings: Readings, uses: Counter[str]) -> None:
        self._readings = readings
        self._uses = uses
        self._total: list[_Rival] = []  # once set, these leave no turn for anything
        self._left: Demands = {}  # the readings that get past the rivals that test one sense
        self._simple: dict[str, list[_Rival]] = defaultdict(list)
        self._compound: dict[str, list[_Rival]] = defaultdict(list)

    def add(self, rival: _Rival) -> None:
        if self._total:
            return
        if not rival.demands:
            self._total = [rival]
        elif len(rival.demands) > 1:
            self._compound[min(rival.demands, key=self._uses.__getitem__)].append(rival)
        else:
            [(sense, passing)] = rival.demands.items()
            self._simple[sense].append(rival)
            self._left[sense] = self._left.get(sense, self._readings.possible(sense)) & ~passing
            if not self._left[sense]:
                self._total = self._simple[sense]

    def blocking(self, demands: Demands) -> list[_Rival]:
        """Rivals of which one holds whenever these demands are met."""
        for sense, passing in demands.items():
            if not passing & self._left.get(sense, -1):
                overlapping = [rival for rival in self._simple[sense] if rival.demands[sense] & passing]
                return [rival for rival in overlapping if _implies(demands, rival.demands)][:1] or overlapping
        for sense in demands:
            for rival in self._compound[sense][-_MAX_RIVALS:]:
                if _implies(demands, rival.demands):
                    return [rival]
        return self._total


def _implies(given: Demands, wanted: Demands) -> bool:
    return all(not given.get(sense, -1) & ~passing for sense, passing in wanted.items())


def check_priorities(plan: Plan, readings: Readings, report: Report) -> None:
    for definition in plan.definitions:
        if isinstance(definition, Competence):
            # Equal elements are tried in written order, so each outranks the next.
            _check_ranks(definition, [[element] for element in definition.elements], readings, report)
    if plan.collection:
        _check_ranks(plan.collection, [group.members for group in plan.collection.groups], readings, report)


def _check_ranks(
    owner: Competence | Collection,
    ranks: Sequence[Sequence[Drive | Element]],
    readings: Readings,
    report: Report,
) -> None:
    triggers = {member: readings.demands(member.trigger) for rank in ranks for member in rank}
    above = _Above(readings, Counter(sense for demands in triggers.values() for sense in demands or ()))
    if owner.goal and owner.goal.conditions and (goal := readings.demands(owner.goal)) is not None:
        if goal:
            above.add(_Rival(owner.goal, goal))
        elif triggers:
            message = f"this goal always holds, so no {_noun(next(iter(triggers)))} under it ever runs"
            fix = source_fix("a goal says when to stop; write (goal ()) to go on for ever")
            report.warning(owner.goal.span, "goal-always-holds", message, fix)
    seen: dict[object, Drive | Element] = {}
    for rank in ranks:
        winners = []
        for member in rank:
            if (demands := triggers[member]) is None or report.is_full("warning"):
                continue
            twin = seen.setdefault(_identity(member), member)
            if twin is not member:
                _report_twin(member, twin, report)
            elif rivals := above.blocking(demands):
                _report_blocked(member, rivals, report)
            elif _never_rests(member, owner):
                winners.append(_Rival(member, demands))
        for winner in winners:
            above.add(winner)


def _never_rests(member: Drive | Element, owner: Competence | Collection) -> bool:
    if isinstance(member, Element):
        return member.limit is None
    every_tick = 0 if isinstance(owner, Collection) and owner.real_time else 1
    return member.period is None or member.period.length <= every_tick


def _identity(member: Drive | Element) -> object:
    """Equal for two that do the same at the same times. Limited elements add to each other's tries."""
    if isinstance(member, Element) and member.limit:
        return member
    period = member.period.length if isinstance(member, Drive) and member.period else 0
    return frozenset(map(condition_key, conditions_of(member.trigger))), member.target.text, period


def _report_twin(member: Drive | Element, twin: Drive | Element, report: Report) -> None:
    message = f"the {_noun(member)} {quoted(member.label.text)} repeats {_cited([twin])}"
    fix = "remove it, or change its trigger or its target"
    report.warning(member.label.span, f"duplicate-{_noun(member)}", message, fix)


def _report_blocked(member: Drive | Element, rivals: list[_Rival], report: Report) -> None:
    first, cited = rivals[0].node, _cited(rival.node for rival in rivals)
    rest = "a period" if isinstance(member, Drive) else "a retry limit"
    if len(rivals) > 1:
        cause = f"whenever its trigger holds, one of {cited} comes first"
        fix = "move it higher, or narrow one of those"
    elif isinstance(first, Guard):
        cause, fix = f"whenever its trigger holds, so does {cited}", "change its trigger, or the goal"
    else:
        when = "whenever this one is" if rivals[0].demands else "at all times"
        cause = f"{cited} comes first, and is ready {when}"
        fix = f"move it above {quoted(first.label.text)}, or give that a narrower trigger or {rest}"
    code = "starved-drive" if isinstance(member, Drive) else "shadowed-element"
    message = f"the {_noun(member)} {quoted(member.label.text)} never runs: {cause}"
    report.warning(member.label.span, code, message, fix)


def _cited(nodes: Iterable[Drive | Element | Guard]) -> str:
    *others, last = [
        f"{'the goal' if isinstance(node, Guard) else quoted(node.label.text)} (line {node.span.line})"
        for node in nodes
    ]
    if len(others) > 3:
        others, last = others[:3], f"{len(others) - 2} more"
    return f"{', '.join(others)} and {last}" if others else last


def _noun(member: Drive | Element) -> str:
    return "drive" if isinstance(member, Drive) else "element"
