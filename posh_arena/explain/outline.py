"""Names the drives, elements and steps of a plan, with each distinct call of a definition by itself."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from posh import Plan
from posh.plan.expansion import expand
from posh.plan.model import ActionPattern, Collection, Competence, Definition, Drive, Element, Node, Step
from posh.plan.notation import spell
from posh.plan.structure import definition_in, definitions_of, references
from posh.plan.traversal import conditions_of
from posh_arena.explain.guards import Branch, Guard, clause_text


@dataclass(slots=True, eq=False)
class Member:
    """A drive, or an element of one call of a competence. Several calls may share its `node`."""

    name: str
    node: Drive | Element
    owner: "Owner"
    trigger: Guard

    @property
    def key(self) -> Hashable:
        """A value that stays the same across a hot swap if a drive does, and so keeps its state."""
        node = self.node
        timing = (node.period and node.period.length, bool(node.once)) if isinstance(node, Drive) else None
        return self.name, tuple(one.text for one in self.trigger.clauses), spell(node.target), timing


@dataclass(slots=True, eq=False)
class Owner:
    """The collection, or one call of a competence. `branches` has those of its goal and of its triggers."""

    name: str
    node: Collection | Competence
    goal: Guard
    members: dict[Node, Member] = field(default_factory=dict)
    branches: dict[Node, tuple[Branch, Member | None]] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class PatternStep:
    """A step of a pattern in which the inner patterns are written out. `place` and `index` count from 0.

    It is step `index` of the pattern `written_in`, which is another if it is an inner one's.
    """

    pattern: str
    place: int
    written_in: str
    index: int
    text: str
    guard: Guard


class Outline:
    """A plan's drives and elements, by name.

    A drive is named by its label, and an element as `competence/label`, or as `keep(zergling, 40)/label` in a
    competence with parameters. A repeated name gains `#2`. `callers` has the members that lead to each
    competence, and `callees` the competences that each owner leads to.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan, expanded = plan, expand(plan).plan
        assert expanded.collection is not None
        self.real_time = expanded.collection.real_time
        self.definitions = definitions_of(expanded)
        self.members: dict[str, Member] = {}
        self._seen: Counter[str] = Counter()
        self._steps: dict[Node, list[PatternStep]] = {}
        self.collection = self._owner(expanded.collection, expanded.collection.label.text, "")
        self.competences: dict[Node, Owner] = {
            one: self._owner(one, one.name.text, f"{one.name.text}/")
            for one in expanded.definitions
            if isinstance(one, Competence)
        }
        self.callers: defaultdict[Owner, list[Member]] = defaultdict(list)
        self.callees: defaultdict[Owner, list[Owner]] = defaultdict(list)
        for member in self.members.values():
            for competence in self._first_competences(member):
                self.callers[self.competences[competence]].append(member)
                self.callees[member.owner].append(self.competences[competence])

    def steps_of(self, pattern: ActionPattern) -> list[PatternStep]:
        """Return a pattern's steps as the engine counts them."""
        if pattern not in self._steps:
            self._steps[pattern] = [
                PatternStep(
                    pattern.name.text, place, inner.name.text, index, clause_text(step), Guard([step])
                )
                for place, (inner, index, step) in enumerate(self._written_out(pattern))
            ]
        return self._steps[pattern]

    def _owner(self, node: Collection | Competence, name: str, prefix: str) -> Owner:
        owner = Owner(name, node, Guard(conditions_of(node.goal)))
        owner.branches |= {leaf: (branch, None) for leaf, branch in owner.goal.branches.items()}
        for one in node.drives if isinstance(node, Collection) else node.elements:
            label = prefix + one.label.text
            self._seen[label] += 1
            label += f"#{count}" if (count := self._seen[label]) > 1 else ""
            member = Member(label, one, owner, Guard(conditions_of(one.trigger)))
            self.members[label] = owner.members[one] = member
            owner.branches |= {leaf: (branch, member) for leaf, branch in member.trigger.branches.items()}
        return owner

    def _written_out(self, pattern: ActionPattern) -> Iterator[tuple[ActionPattern, int, Step]]:
        waiting = [(pattern, 0)]
        while waiting:
            outer, index = waiting.pop()
            if index < len(outer.steps):
                waiting.append((outer, index + 1))
                inner = definition_in(outer, outer.steps[index], self.definitions)
                if isinstance(inner, ActionPattern):
                    waiting.append((inner, 0))
                else:
                    yield outer, index, outer.steps[index]

    def _first_competences(self, member: Member) -> Iterator[Competence]:
        """Yield the competences that a member's target is, or leads to through patterns alone."""
        start = self.definitions.get(member.node.target.text)
        seen, waiting = set[Definition](), [start] if start else []
        while waiting:
            if (one := waiting.pop()) in seen:
                continue
            seen.add(one)
            if isinstance(one, ActionPattern):
                waiting += references(one, self.definitions)
            else:
                yield one


outline_of = lru_cache(maxsize=32)(Outline)
