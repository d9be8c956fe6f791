"""`Conduct`: what a player's plan did through a match, arranged for the questions that a review asks."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from posh.library.builtins import BUILT_IN_ACTIONS
from posh.plan.model import ActionPattern, Name, Value
from posh.plan.notation import spell
from posh.world.review import Interval, Purchase
from posh_arena.explain.guards import Clause
from posh_arena.explain.index import TickIndex
from posh_arena.explain.outline import Member, Outline
from posh_arena.explain.paths import ACTING, TickPath
from posh_arena.recording import Recording

Tick = tuple[float, TickPath, list[Any]]  # its time, its path and its values
Sample = dict[TickPath, list[Tick]]


class Conduct:
    """`calls` has the calls that each drive or element makes itself, or through patterns, by its name.

    `agents` has each agent's ticks, in order. `purchases` are what the world says that its actions buy.
    """

    def __init__(self, recording: Recording, player: int) -> None:
        self.index = TickIndex(recording, player, None)
        self.calls: dict[str, list[Name]] = {}
        for outline in (one.outline for one in self.index.by_plan()):
            self.calls |= {name: [*_calls_of(outline, one)] for name, one in outline.members.items()}
        self._times = [recording.tick_times(player, agent) for agent in self.index.histories()]
        self.agents: list[list[Tick]] = [
            [*zip(times, history.paths, history.values, strict=True)]
            for times, history in zip(self._times, self.index.histories().values(), strict=True)
        ]
        self.purchases: Sequence[Purchase] = ()
        self.called, self.purchases_of = cache(self._called), cache(self._purchases_of)
        self.never_held, self._calls_under = cache(self._never_held), cache(self._find_calls_under)

    @cached_property
    def _forms(self) -> dict[str, set[str]]:
        return {
            name: {form for call in calls for form in forms_of(call)} for name, calls in self.calls.items()
        }

    @property
    def actions(self) -> frozenset[str]:
        """Every form of every action that the plan can call."""
        return frozenset[str]().union(*self._forms.values())

    def callers(self, actions: Iterable[str]) -> list[str]:
        """Return the drives and elements that call some actions, in the order of the actions."""
        forms = self._forms
        return [*dict.fromkeys(name for action in actions for name in forms if action in forms[name])]

    def rival_callers(self, name: str) -> list[str]:
        """Return the drives and elements that call an element's competence, if there are several."""
        outlines = (one.outline for one in self.index.by_plan() if name in one.outline.members)
        names = dict.fromkeys(
            one.name for it in outlines for one in it.callers.get(it.members[name].owner, ())
        )
        return [*names] if len(names) > 1 else []

    def has_fallback(self, name: str) -> bool:
        """Return whether a later element of the same competence calls all that an element does."""
        owner = name.rpartition("/")[0]
        later = [*self._forms][[*self._forms].index(name) + 1 :] if owner else []
        return any(one.rpartition("/")[0] == owner and self._forms[one] >= self._forms[name] for one in later)

    def can_stand_in(self, outline: Outline, name: str, other: str) -> bool:
        """Return whether a drive or element leads, through a competence, to every call that another does."""
        ours, theirs = self._calls_under(outline, name), self._calls_under(outline, other)
        return not self.calls[name] and bool(theirs) and theirs <= ours

    def _find_calls_under(self, outline: Outline, name: str) -> frozenset[str]:
        below = (one for one in outline.members.values() if outline.members[name] in lineage(outline, one))
        return frozenset(spell(call) for one in below for call in self.calls[one.name]).difference(
            BUILT_IN_ACTIONS
        )

    def sample(self, intervals: Collection[Interval]) -> Sample:
        """Return the ticks within some intervals, by their paths."""
        found: Sample = defaultdict(list)
        for times, ticks in zip(self._times, self.agents, strict=True):
            for start, end in intervals:
                for tick in ticks[bisect_left(times, start) : bisect_right(times, end)]:
                    found[tick[1]].append(tick)
        return found

    def reason(self, path: TickPath, among: Interval) -> str:
        """Return why a path's action most often failed, or what it waited for, at about some time."""
        counts = {
            setback.reason: tally.count
            for setback, tally in self.index.setbacks().items()
            if setback[:3] == (path.result, path.fired[0].name, path.subject)
            if tally.first <= among[1] and tally.last >= among[0]
        }
        return max(counts, key=counts.__getitem__, default="")

    def _never_held(self, clause: Clause) -> bool:
        """Return whether a clause was read, and no branch of it ever passed."""
        places = (ticks.branches.get(one, ()) for ticks in self.index.by_plan() for one in clause.branches)
        return {path.reads[place].passed for some in places for path, place in some} == {False}

    def _purchases_of(self, name: str) -> list[Purchase]:
        return [one for one in self.purchases if not self._forms[name].isdisjoint(one.actions)]

    @staticmethod
    def _called(path: TickPath) -> dict[str, Name]:
        """Return the actions that a path called, by every form of each."""
        calls = (node for kind, node in path.happened if kind in ACTING and isinstance(node, Name))
        return {form: call for call in calls for form in forms_of(call)}


def lineage(outline: Outline, member: Member) -> list[Member]:
    """Return an element, and then every drive and element that could lead to it."""
    found = [member]
    for one in found:
        found += [caller for caller in outline.callers.get(one.owner, ()) if caller not in found]
    return found


def forms_of(call: Name) -> list[str]:
    """Return the forms by which a symptom may name a call: its name, and that with each word it is given."""
    words = (one.value.value for one in call.arguments if isinstance(one.value, Value))
    return [call.text, *(f"{call.text}({word})" for word in words if isinstance(word, str))]


def _calls_of(outline: Outline, member: Member) -> Iterator[Name]:
    waiting, seen = [member.node.target], set[str]()
    while waiting:
        name = waiting.pop()
        definition = outline.definitions.get(name.text)
        if definition is None or (name.text in seen and name is not member.node.target):
            yield name  # a pattern may have the name of an action that it calls
        elif isinstance(definition, ActionPattern):
            seen.add(name.text)
            waiting += (step for step in reversed(definition.steps) if isinstance(step, Name))
