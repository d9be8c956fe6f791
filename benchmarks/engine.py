"""The cost of a tick: the engine beside py_trees and a hand-written `if` chain.

There is a version 1 plan of 21 drives, and a version 2 plan with arguments and `or`. Run it with
`.venv/bin/python benchmarks/engine.py`. The implementations of a plan call the same senses and actions on the
same seeded history, and are first shown to call the same actions at the same ticks.
"""

import platform
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf

from py_trees.behaviour import Behaviour as TreeNode
from py_trees.common import Status
from py_trees.composites import Selector, Sequence
from town import PLAN, PLAN_2, TICKS, Ticker, Town, TownState, history, if_chain, if_chain_2

from posh import Agent
from posh.engine import Tick
from posh.plan.model import COMPARISONS, ActionPattern, Condition, Drive, Element, Name, Value
from posh.plan.traversal import conditions_of, leaves

TICK_MS, ROUNDS = 126, 7


class TreeLeaf(TreeNode):
    """A py_trees leaf that succeeds if its function returns true."""

    def __init__(self, test: Callable[[], object]) -> None:
        super().__init__("leaf")
        self._test = test

    def update(self) -> Status:
        return Status.SUCCESS if self._test() else Status.FAILURE


def behaviour_tree(town: Town) -> Ticker:
    """The plan as py_trees would have it: a selector of sequences, with a leaf for each test and action."""
    definitions = {definition.name.text: definition for definition in PLAN.definitions}
    clock, due = [0.0], dict[Drive, float]()

    def test(condition: Condition) -> TreeLeaf:
        read = getattr(town, condition.sense.text)
        if not isinstance(condition.value, Value):
            return TreeLeaf(read)
        compare, value = COMPARISONS[condition.symbol], condition.value.value
        return TreeLeaf(lambda: compare(read(), value))

    def is_due(drive: Drive, period: int) -> bool:
        ready = clock[0] >= due.get(drive, -inf)
        if ready:
            due[drive] = clock[0] + period
        return ready

    def target(name: Name) -> TreeNode:
        definition = definitions.get(name.text)
        if definition is None:
            return TreeLeaf(getattr(town, name.text))
        if isinstance(definition, ActionPattern):
            return Sequence("pattern", False, [target(s) for s in definition.steps if isinstance(s, Name)])
        # The last leaf is there because a drive has had its turn even if its competence fails.
        goal = [test(condition) for condition in leaves(conditions_of(definition.goal))]
        return Selector(
            "competence", False, [*goal, *map(branch, definition.elements), TreeLeaf(lambda: True)]
        )

    def branch(member: Drive | Element) -> TreeNode:
        tests: list[TreeNode] = [test(condition) for condition in leaves(conditions_of(member.trigger))]
        if isinstance(member, Drive) and member.period:
            tests.append(TreeLeaf(partial(is_due, member, member.period.length)))
        return Sequence(member.label.text, False, [*tests, target(member.target)])

    assert PLAN.collection
    root = Selector("town", False, [TreeLeaf(town.game_over), *map(branch, PLAN.collection.drives)])

    def tick(now: float) -> None:
        clock[0] = now
        root.tick_once()

    return tick


def observed(keep: int | None, town: Town) -> Ticker:
    """Return the tick of an agent whose observer keeps the last `keep` ticks, or all of them."""
    return Agent(PLAN, [town], observers=[deque[Tick](maxlen=keep).append]).tick


IMPLEMENTATIONS: dict[str, Callable[[Town], Ticker]] = {
    "if chain": if_chain,
    "engine": lambda town: Agent(PLAN, [town]).tick,
    "engine, keeping the last tick": partial(observed, 1),
    "engine, keeping every tick": partial(observed, None),
    "engine, listing every event": lambda town: Agent(PLAN, [town], observers=[lambda t: t.events]).tick,
    "py_trees": behaviour_tree,
}
IMPLEMENTATIONS_2: dict[str, Callable[[Town], Ticker]] = {
    "if chain": if_chain_2,
    "engine": lambda town: Agent(PLAN_2, [town]).tick,
}


def decisions(make: Callable[[Town], Ticker], states: list[TownState]) -> list[list[str]]:
    """Return the actions that an implementation calls in each tick."""
    town, made = Town(), []
    tick = make(town)
    for number, state in enumerate(states):
        town.state, town.done = state, []
        tick(number * TICK_MS)
        made.append(town.done)
    return made


def seconds_per_tick(make: Callable[[Town], Ticker], states: list[TownState]) -> float:
    town = Town()
    tick, schedule = make(town), [(number * TICK_MS, state) for number, state in enumerate(states)]
    started = time.process_time()
    for now, town.state in schedule:
        tick(now)
    return (time.process_time() - started) / len(states)


def compare(
    title: str, implementations: dict[str, Callable[[Town], Ticker]], states: list[TownState]
) -> None:
    """Print what a tick costs in each implementation of one plan."""
    expected = decisions(implementations["if chain"], states)
    for name, make in implementations.items():
        if decisions(make, states) != expected:
            raise SystemExit(f"{name} does not make the same decisions as the if chain")
    print(f"{title}: the same decisions in all {TICKS:,} ticks.")

    # They take turns, so that a busy spell on the machine does not fall on one of them alone.
    best = dict.fromkeys(implementations, inf)
    for _ in range(ROUNDS):
        for name, make in implementations.items():
            best[name] = min(best[name], seconds_per_tick(make, states))
    engine = best["engine"]
    for name, seconds in best.items():
        print(f"  {name:<30} {seconds * 1e6:7.2f} µs of CPU a tick {seconds / engine:7.2f}× the engine")
    print(f"  The engine takes {engine / best['if chain']:.2f}× the time of the if chain.")


def main() -> None:
    """Run the benchmark, and print its figures."""
    print(f"Best of {ROUNDS}, Python {platform.python_version()}.")
    states = history()
    compare("Version 1", IMPLEMENTATIONS, states)
    compare("Version 2, with arguments and 'or'", IMPLEMENTATIONS_2, states)

    started = time.process_time()
    agents = [Agent(PLAN, [Town()], seed=seed) for seed in range(1000)]
    print(f"Making {len(agents):,} agents from the plan takes {time.process_time() - started:.2f} s.")


if __name__ == "__main__":
    main()
