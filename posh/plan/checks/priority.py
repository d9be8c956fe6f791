"""Finds the drives and elements that never run, because one with a higher priority always does."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from posh.diagnostics import Report, listed, quoted, source_fix
from posh.plan.checks.logic import Formula, Subject, all_of
from posh.plan.checks.senses import Senses
from posh.plan.model import ActionPattern, Collection, Competence, Drive, Element, Guard, Owner
from posh.plan.notation import spell, step_key
from posh.plan.structure import Definitions
from posh.plan.traversal import conditions_of

# Of the blockers that test several senses, only so many are looked at: the nearest, and the nearest for each
# sense. That keeps the check linear when a generated plan has thousands of triggers on the same few senses.
_MAX_BLOCKERS = 64


@dataclass(frozen=True, slots=True, eq=False)
class _Blocker:
    """A goal, or a drive or element that is chosen whenever its trigger holds. `passed` is its opposite."""

    node: Drive | Element | Guard
    passed: Formula


class _Blockers:
    """The blockers met so far in going down one list of drives or elements."""

    def __init__(self, senses: Senses, uses: Counter[Subject]) -> None:
        self._satisfiable, self._uses = senses.satisfiable, uses
        self._blocking_all: list[_Blocker] = []  # once set, nothing below these can run
        self._unblocked: dict[Subject, int] = {}  # the values that get past the blockers' masks
        self._masking: dict[Subject, list[_Blocker]] = defaultdict(list)
        self._pairs: dict[Subject, None] = {}  # those of the subjects that compare two senses
        self._choosing: list[_Blocker] = []
        self._by_rarest: dict[Subject, list[_Blocker]] = defaultdict(list)

    def add(self, blocker: _Blocker) -> None:
        if self._blocking_all:
            return
        if not self._satisfiable(blocker.passed):
            self._blocking_all = [blocker]
            return
        for subject, mask in blocker.passed.masks.items():
            self._masking[subject].append(blocker)
            if isinstance(subject, tuple) and len(self._pairs) < _MAX_BLOCKERS:
                self._pairs[subject] = None
            self._unblocked[subject] = self._unblocked.get(subject, -1) & mask
            if not self._unblocked[subject]:
                self._blocking_all = self._masking[subject]
        if blocker.passed.choices:
            self._choosing.append(blocker)
            self._by_rarest[min(blocker.passed.subjects, key=self._uses.__getitem__)].append(blocker)

    def blocking(self, trigger: Formula) -> list[_Blocker]:
        """Blockers of which one holds whenever this trigger does. Empty if there are none."""
        subjects = trigger.subjects
        near = [one for subject in subjects for one in self._by_rarest[subject][-_MAX_BLOCKERS:]]
        near = list(dict.fromkeys([*near, *self._choosing[-_MAX_BLOCKERS:]]))
        choices = Formula(choices=tuple(choice for one in near for choice in one.passed.choices))
        subjects |= choices.subjects | self._pairs
        subjects |= {sense: None for pair in subjects if isinstance(pair, tuple) for sense in pair}
        masks = Formula({one: self._unblocked[one] for one in subjects if one in self._unblocked})
        if self._satisfiable(trigger, masks, choices):
            return self._blocking_all
        found = {*near, *(blocker for subject in masks.masks for blocker in self._masking[subject])}
        return self._fewest(trigger, sorted(found, key=lambda blocker: blocker.node.span.start))

    def _fewest(self, trigger: Formula, blockers: list[_Blocker]) -> list[_Blocker]:
        """Of blockers that together block a trigger, those that are needed for it."""
        if alone := next((one for one in blockers if not self._satisfiable(trigger, one.passed)), None):
            return [alone]
        for spare in blockers[-_MAX_BLOCKERS:][::-1]:
            others = [one for one in blockers if one is not spare]
            if not self._satisfiable(trigger, all_of(one.passed for one in others)):
                blockers = others
        return blockers

    def is_always_ready(self, blocker: _Blocker) -> bool:
        return self._blocking_all == [blocker]


def check_priorities(owner: Owner, definitions: Definitions, senses: Senses, report: Report) -> None:
    """Report an expanded owner's starved drives, shadowed elements, duplicates, and ever-true goal."""
    if isinstance(owner, ActionPattern):
        return
    ranks: Sequence[Sequence[Drive | Element]]
    if isinstance(owner, Competence):
        ranks = [[element] for element in owner.elements]  # equal elements are tried in written order
    else:
        ranks = [group.members for group in owner.groups]
    triggers = {member: senses.formula(conditions_of(member.trigger)) for rank in ranks for member in rank}
    above = _Blockers(senses, Counter(subject for one in triggers.values() for subject in one.subjects))
    if owner.goal and owner.goal.conditions:
        unmet = senses.formula(owner.goal.conditions, holds=False)
        if senses.satisfiable(unmet):
            above.add(_Blocker(owner.goal, unmet))
        elif triggers:
            message = f"this goal always holds, so no {next(iter(triggers)).noun} under it ever runs"
            fix = source_fix("a goal says when to stop; write (goal ()) to go on for ever")
            report.warning(owner.goal.span, "goal-always-holds", message, fix)
    seen: dict[object, Drive | Element] = {}
    for rank in ranks:
        unlimited = []
        for member in rank:
            if report.is_full("warning") or not senses.satisfiable(triggers[member]):
                continue
            original = seen.setdefault(_identity(member), member)
            if original is not member:
                _report_duplicate(member, original, report)
            elif blockers := above.blocking(triggers[member]):
                _report_blocked(member, blockers, above.is_always_ready(blockers[0]), report)
            elif not _finishes(member, definitions, senses, report) and _is_unlimited(member, owner):
                unlimited.append(_Blocker(member, senses.formula(conditions_of(member.trigger), holds=False)))
        for blocker in unlimited:
            above.add(blocker)


def _finishes(member: Drive | Element, definitions: Definitions, senses: Senses, report: Report) -> bool:
    """Whether `once` can end a drive. Reports it if it is written but cannot."""
    if isinstance(member, Element) or not member.once:
        return False
    root = definitions.get(member.target.text)
    if not isinstance(root, Competence):
        return True
    if conditions_of(root.goal) and senses.satisfiable(senses.formula(conditions_of(root.goal))):
        return True
    message = f"'once' never ends this drive, as {quoted(root.name.text)} has no goal that can hold"
    report.warning(member.once.span, "endless-once", message, "give the competence a goal, or remove 'once'")
    return False


def _is_unlimited(member: Drive | Element, owner: Competence | Collection) -> bool:
    if isinstance(member, Element):
        return member.limit is None
    every_tick = 0 if isinstance(owner, Collection) and owner.real_time else 1
    return member.period is None or member.period.length <= every_tick


def _identity(member: Drive | Element) -> object:
    """A key that is equal for duplicates. Retry limits and `once` add up, so those are never duplicates."""
    if member.limit if isinstance(member, Element) else member.once:
        return member
    period = member.period.length if isinstance(member, Drive) and member.period else 0
    return frozenset(map(step_key, conditions_of(member.trigger))), spell(member.target), period


def _report_duplicate(member: Drive | Element, original: Drive | Element, report: Report) -> None:
    message = f"the {member.noun} {quoted(member.label.text)} repeats {_citation([original])}"
    fix = "remove it, or change its trigger or its target"
    report.warning(member.label.span, f"duplicate-{member.noun}", message, fix)


def _report_blocked(member: Drive | Element, blockers: list[_Blocker], always: bool, report: Report) -> None:
    first, cited = blockers[0].node, _citation([blocker.node for blocker in blockers])
    rest = "a period" if isinstance(member, Drive) else "a retry limit"
    if len(blockers) > 1:
        cause = f"whenever its trigger holds, one of {cited} comes first"
        fix = "move it higher, or narrow one of those"
    elif isinstance(first, Guard):
        cause, fix = f"whenever its trigger holds, so does {cited}", "change its trigger, or the goal"
    else:
        cause = f"{cited} comes first, and is ready {'at all times' if always else 'whenever this one is'}"
        fix = f"move it above {quoted(first.label.text)}, or give that a narrower trigger or {rest}"
    code = "starved-drive" if isinstance(member, Drive) else "shadowed-element"
    message = f"the {member.noun} {quoted(member.label.text)} never runs: {cause}"
    report.warning(member.label.span, code, message, fix)


def _citation(nodes: Sequence[Drive | Element | Guard]) -> str:
    cited = [
        f"{'the goal' if isinstance(node, Guard) else quoted(node.label.text)} (line {node.span.line})"
        for node in nodes[:4]
    ]
    return listed(cited if len(nodes) <= 4 else [*cited[:3], f"{len(nodes) - 3} more"])
