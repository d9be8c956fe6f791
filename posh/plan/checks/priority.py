"""Finds the drives and elements that never run, because one with a higher priority always does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from posh.diagnostics import Report, quoted, source_fix
from posh.plan.checks.guards import condition_key
from posh.plan.checks.value_ranges import Constraints, ValueRanges
from posh.plan.model import Collection, Competence, Drive, Element, Guard, Plan, conditions_of

# Blockers are indexed by their rarest sense. Looking at only so many for each keeps the check linear when a
# generated plan has thousands of triggers on the same few senses.
_MAX_BLOCKERS = 64


@dataclass(frozen=True, slots=True)
class _Blocker:
    """A goal, or a drive or element that is chosen whenever its trigger holds."""

    node: Drive | Element | Guard
    constraints: Constraints


class _Blockers:
    """The blockers met so far in going down one list of drives or elements."""

    def __init__(self, ranges: ValueRanges, uses: Counter[str]) -> None:
        self._ranges = ranges
        self._uses = uses
        self._blocking_all: list[_Blocker] = []  # once set, nothing below these can run
        self._unblocked: Constraints = {}  # the values that get past the blockers that test one sense
        self._one_sense: dict[str, list[_Blocker]] = defaultdict(list)
        self._many_senses: dict[str, list[_Blocker]] = defaultdict(list)

    def add(self, blocker: _Blocker) -> None:
        if self._blocking_all:
            return
        if not blocker.constraints:
            self._blocking_all = [blocker]
        elif len(blocker.constraints) > 1:
            self._many_senses[min(blocker.constraints, key=self._uses.__getitem__)].append(blocker)
        else:
            [(sense, passing)] = blocker.constraints.items()
            self._one_sense[sense].append(blocker)
            self._unblocked[sense] = self._unblocked.get(sense, self._ranges.possible(sense)) & ~passing
            if not self._unblocked[sense]:
                self._blocking_all = self._one_sense[sense]

    def blocking(self, constraints: Constraints) -> list[_Blocker]:
        """Blockers of which one holds whenever these constraints are met. Empty if there are none."""
        for sense, passing in constraints.items():
            if not passing & self._unblocked.get(sense, -1):
                overlapping = [
                    blocker for blocker in self._one_sense[sense] if blocker.constraints[sense] & passing
                ]
                return [blocker for blocker in overlapping if _implies(constraints, blocker.constraints)][
                    :1
                ] or overlapping
        for sense in constraints:
            for blocker in self._many_senses[sense][-_MAX_BLOCKERS:]:
                if _implies(constraints, blocker.constraints):
                    return [blocker]
        return self._blocking_all


def _implies(given: Constraints, wanted: Constraints) -> bool:
    return all(not given.get(sense, -1) & ~passing for sense, passing in wanted.items())


def check_priorities(plan: Plan, ranges: ValueRanges, report: Report) -> None:
    """Report starved drives, shadowed elements, duplicates of either, and goals that always hold."""
    for definition in plan.definitions:
        if isinstance(definition, Competence):
            # Equal elements are tried in written order, so each outranks the next.
            _check_ranks(definition, [[element] for element in definition.elements], ranges, report)
    if plan.collection:
        _check_ranks(plan.collection, [group.members for group in plan.collection.groups], ranges, report)


def _check_ranks(
    owner: Competence | Collection,
    ranks: Sequence[Sequence[Drive | Element]],
    ranges: ValueRanges,
    report: Report,
) -> None:
    triggers = {member: ranges.constraints(member.trigger) for rank in ranks for member in rank}
    above = _Blockers(
        ranges, Counter(sense for constraints in triggers.values() for sense in constraints or ())
    )
    if owner.goal and owner.goal.conditions and (goal := ranges.constraints(owner.goal)) is not None:
        if goal:
            above.add(_Blocker(owner.goal, goal))
        elif triggers:
            message = f"this goal always holds, so no {next(iter(triggers)).noun} under it ever runs"
            fix = source_fix("a goal says when to stop; write (goal ()) to go on for ever")
            report.warning(owner.goal.span, "goal-always-holds", message, fix)
    seen: dict[object, Drive | Element] = {}
    for rank in ranks:
        unlimited = []
        for member in rank:
            if (constraints := triggers[member]) is None or report.is_full("warning"):
                continue
            original = seen.setdefault(_identity(member), member)
            if original is not member:
                _report_duplicate(member, original, report)
            elif blockers := above.blocking(constraints):
                _report_blocked(member, blockers, report)
            elif _is_unlimited(member, owner):
                unlimited.append(_Blocker(member, constraints))
        for blocker in unlimited:
            above.add(blocker)


def _is_unlimited(member: Drive | Element, owner: Competence | Collection) -> bool:
    if isinstance(member, Element):
        return member.limit is None
    every_tick = 0 if isinstance(owner, Collection) and owner.real_time else 1
    return member.period is None or member.period.length <= every_tick


def _identity(member: Drive | Element) -> object:
    """A key that is equal for duplicates. Elements with retry limits add up, so are never duplicates."""
    if isinstance(member, Element) and member.limit:
        return member
    period = member.period.length if isinstance(member, Drive) and member.period else 0
    return frozenset(map(condition_key, conditions_of(member.trigger))), member.target.text, period


def _report_duplicate(member: Drive | Element, original: Drive | Element, report: Report) -> None:
    message = f"the {member.noun} {quoted(member.label.text)} repeats {_citation([original])}"
    fix = "remove it, or change its trigger or its target"
    report.warning(member.label.span, f"duplicate-{member.noun}", message, fix)


def _report_blocked(member: Drive | Element, blockers: list[_Blocker], report: Report) -> None:
    first, cited = blockers[0].node, _citation(blocker.node for blocker in blockers)
    rest = "a period" if isinstance(member, Drive) else "a retry limit"
    if len(blockers) > 1:
        cause = f"whenever its trigger holds, one of {cited} comes first"
        fix = "move it higher, or narrow one of those"
    elif isinstance(first, Guard):
        cause, fix = f"whenever its trigger holds, so does {cited}", "change its trigger, or the goal"
    else:
        when = "whenever this one is" if blockers[0].constraints else "at all times"
        cause = f"{cited} comes first, and is ready {when}"
        fix = f"move it above {quoted(first.label.text)}, or give that a narrower trigger or {rest}"
    code = "starved-drive" if isinstance(member, Drive) else "shadowed-element"
    message = f"the {member.noun} {quoted(member.label.text)} never runs: {cause}"
    report.warning(member.label.span, code, message, fix)


def _citation(nodes: Iterable[Drive | Element | Guard]) -> str:
    *others, last = [
        f"{'the goal' if isinstance(node, Guard) else quoted(node.label.text)} (line {node.span.line})"
        for node in nodes
    ]
    if len(others) > 3:
        others, last = others[:3], f"{len(others) - 2} more"
    return f"{', '.join(others)} and {last}" if others else last
