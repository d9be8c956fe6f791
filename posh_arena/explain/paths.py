"""`TickPath`: what happened in a tick, worked out from the order of its events and not from their values."""

from collections import deque
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

from posh.engine.events import EventKind
from posh.plan.model import ActionPattern, Competence, Condition, Drive, Name, Node
from posh.plan.notation import spell
from posh_arena.explain.guards import Branch
from posh_arena.explain.outline import Member, Outline, Owner, PatternStep
from posh_arena.explain.results import STATUSES, Cause, Result, Status

Happened = Sequence[tuple[EventKind, Node]]
ACTING = "started", "running", "acted"
FIRED = Cause("fired")
_GUARD_HELD = "waiting", "fired", "spent", "chosen"


class BranchRead(NamedTuple):
    """The reading of a branch. `passed` is None if a fault came first, and `other` is a place in the tick."""

    branch: Branch
    passed: bool | None
    other: int | None  # of the reading of the sense on its right
    member: Member | None  # whose trigger it is in
    goal: Owner | None


class Shape(NamedTuple):
    """What the order of a tick's events leaves open: the places of its patterns' steps, and how it ended.

    Both are places in the tick. `last` is that of an action or a reading whose value decides the path.
    """

    entries: tuple[int, ...]
    last: int | None


def shape_of(happened: Happened, *, raised: bool) -> Shape:
    """Return the places in a tick whose values are needed to tell its path."""
    entered = [(place, node) for place, (kind, node) in enumerate(happened) if kind == "entered"]
    entries = tuple(place for place, node in entered if isinstance(node, ActionPattern))
    places = reversed(range(len(happened)))
    last = next((at for at in places if happened[at][0] not in ("halted", "done", "compared")), None)
    in_pattern = bool(entered) and isinstance(entered[-1][1], ActionPattern)
    decides = last is not None and happened[last][0] in ("acted", *("sensed",) * (raised or in_pattern))
    return Shape(entries, last if decides else None)


def last_truth(happened: Happened, values: list[Any], place: int) -> bool | None:
    """Return whether the action or the reading at a place was true, or None if it was cut off."""
    kind, node = happened[place]
    if kind == "acted" or not isinstance(node, Condition):
        return bool(values[place])
    if len(node.senses) == 1:
        return node.holds(values[place])
    compared = place + 1 < len(happened) and happened[place + 1][0] == "compared"
    return node.holds(values[place], values[place + 1]) if compared else None


class TickPath:
    """All the ticks that took one path through a plan. There are few paths, so each is analysed only once.

    `reads`, `members` and `steps` say what each event was about, by its place in the tick. `fired` has the
    drive and then the elements that were chosen. `subject` is the action, test or competence that gave the
    `result`, and `action` the place of the last action, if that is the subject. `step` is the pattern's step
    at which the tick ended. `times`, `agents` and `values` have an item for each tick, in no set order.
    """

    def __init__(
        self,
        outline: Outline,
        happened: Happened,
        entered: dict[int, int],
        truth: bool | None,
        done: frozenset[str],
        raised: bool,
    ) -> None:
        """`entered` has the patterns' places, `truth` is `last_truth`, and `done` has finished drives."""
        self.outline, self.happened = outline, happened
        self.reads: dict[int, BranchRead] = {}
        self.members: dict[int, Member] = {}
        self.steps: dict[int, PatternStep] = {}
        self.halts = [place for place, (kind, _) in enumerate(happened) if kind == "halted"]
        self.fired: list[Member] = []
        self.owners = {outline.collection}
        self.result: Result | None = None
        self.subject = ""
        self.action: int | None = None
        self.step: PatternStep | None = None
        self.finishes = False  # whether the drive is then done
        self._truth, self.raised = truth, raised
        self._causes: dict[Member, Cause] = {}
        self._rest: dict[Owner, Cause] = {}  # the cause of an owner's other members
        self._walk(entered)
        self.causes = self._all_causes(done)
        self.first, self.last, self.last_tick = inf, -inf, 0
        self._distinct: dict[int, int] = {}
        self.times: list[float] = []
        self.agents: list[int] = []
        self.values: list[list[Any]] = []

    def add(self, seconds: float, agent: int, values: list[Any]) -> None:
        """Count a tick that took this path."""
        tick = len(self.times)
        self.times.append(seconds)
        self.agents.append(agent)
        self.values.append(values)
        if seconds < self.times[self._distinct.setdefault(id(values), tick)]:
            self._distinct[id(values)] = tick
        if seconds < self.first:
            self.first = seconds
        if seconds >= self.last:
            self.last, self.last_tick = seconds, tick

    def distinct_ticks(self) -> Iterable[int]:
        """Return the index of the earliest tick with each list of values. Many ticks share one."""
        return self._distinct.values()

    def _walk(self, entered: dict[int, int]) -> None:
        outline, owner = self.outline, self.outline.collection
        for place, (kind, node) in enumerate(self.happened):
            if kind == "entered" and isinstance(node, ActionPattern):
                self.step = self.steps[place] = outline.steps_of(node)[entered[place]]
                self._ends(None, "")
            elif kind == "entered":
                owner, self.step = outline.competences[node], None
                self.owners.add(owner)
                self._rest[owner] = Cause("fault")  # unless more follows
                self._ends(None, "")
            elif kind == "sensed":
                self._read(place, owner)
            elif kind in _GUARD_HELD:
                member = self.members[place] = owner.members[node]
                status: Status = kind if kind in ("waiting", "spent") else "fired"
                self._causes[member] = Cause(
                    "done" if kind == "spent" and isinstance(node, Drive) else status
                )
                if status == "fired":
                    self.fired.append(member)
                    self._rest[owner] = Cause("outranked", member.name)
            elif kind in ("halted", "done") and isinstance(node, Drive):
                self.members[place] = outline.collection.members[node]
                self.finishes |= kind == "done"
            elif kind == "achieved":
                self._rest[owner] = Cause("goal", owner.name)
                self._ends("succeeded" if isinstance(node, Competence) else None, owner.name)
            elif kind == "failed":
                self._ends("failed", owner.name)
            elif kind in ACTING and isinstance(node, Name):
                self._ends("running" if kind != "acted" else _result_of(self._truth), spell(node), place)
        if self.raised:
            self._ends(None, "")

    def _ends(self, result: Result | None, subject: str, action: int | None = None) -> None:
        """Note how the firing ends, unless more follows."""
        self.result, self.subject, self.action = result, subject, action

    def _read(self, place: int, owner: Owner) -> None:
        happened, step = self.happened, self.step
        node, after = happened[place][1], place + 1
        branch, member = (step.guard.branches[node], None) if step else owner.branches[node]  # type: ignore[index]
        other = after if after < len(happened) and happened[after][0] == "compared" else None
        while after < len(happened) and happened[after][0] in ("compared", "halted", "done"):
            after += 1
        passed: bool | None
        if after < len(happened):
            passed = self._leads_to(
                branch.if_passed, branch.if_failed, after, member.node if member else owner.node
            )
        elif step or self.raised:
            passed = None if self._truth is None else self._truth != branch.value.negated
        else:
            passed = False
        self.reads[place] = BranchRead(branch, passed, other, member, None if step or member else owner)
        outcome = None if passed is None else branch.if_passed if passed else branch.if_failed
        if member:  # if it held, a later event replaces this
            self._causes[member] = (
                Cause("blocked", branch.clause.text) if outcome is False else Cause("fault")
            )
        elif step and isinstance(outcome, bool):
            self._ends(_result_of(outcome), step.text)

    def _leads_to(self, passed: Branch | bool, failed: Branch | bool, after: int, subject: Node) -> bool:
        """Return whether the event at `after` shows that a branch of the guard of `subject` passed."""
        kind, node = self.happened[after]
        if isinstance(passed, Branch):
            return kind == "sensed" and node is passed.node
        if isinstance(failed, Branch):
            return not (kind == "sensed" and node is failed.node)
        return bool(self.step) or (node is subject and kind in (*_GUARD_HELD, "achieved"))

    def _all_causes(self, done: frozenset[str]) -> dict[str, Cause]:
        outline, rest = self.outline, self._rest
        causes = dict.fromkeys(
            outline.collection.members.values(), rest.get(outline.collection, Cause("fault"))
        )
        causes |= {outline.members[name]: Cause("done") for name in done}
        for owner in self.owners - {outline.collection}:
            causes |= dict.fromkeys(owner.members.values(), rest.get(owner, Cause("fault")))
        causes |= self._causes
        self._pass_down(causes)
        return {name: causes.get(member) or Cause("unused") for name, member in outline.members.items()}

    def _pass_down(self, causes: dict[Member, Cause]) -> None:
        """Give a competence that was not entered the status of the caller that came nearest to firing."""
        callers, best = self.outline.callers, dict[Owner, Cause]()
        waiting = deque(owner for owner in callers if owner not in self.owners)
        while waiting:
            owner, before = waiting[0], best.get(waiting.popleft())
            for caller in reversed(callers[owner]):
                if (cause := causes.get(caller)) is None:
                    continue
                status: Status = "elsewhere" if cause.status == "fired" else cause.status
                if owner not in best or STATUSES.index(status) < STATUSES.index(best[owner].status):
                    best[owner] = Cause(status, cause.by, cause.via or caller.name)
            if best.get(owner) is not before:
                causes |= dict.fromkeys(owner.members.values(), best[owner])
                waiting += (one for one in self.outline.callees[owner] if one not in self.owners)


def _result_of(truth: bool | None) -> Result:
    return "succeeded" if truth else "failed"
