"""The cost of a tick: the engine beside py_trees and a hand-written `if` chain, on one 21-drive plan.

Run it with `.venv/bin/python -m benchmarks.engine`. They all call the same senses and actions on the
same seeded history, and are first shown to call the same actions at the same ticks.
"""

# The if chain and the senses are tables, a line to an entry.
# ruff: noqa: E701, E702

import platform
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from random import Random
from typing import Any

from py_trees.behaviour import Behaviour as TreeNode
from py_trees.common import Status
from py_trees.composites import Selector, Sequence

from posh import Agent, Behaviour, action, parse_plan, sense
from posh.engine import Tick
from posh.plan.model import COMPARISONS, ActionPattern, Condition, Drive, Element, Name, conditions_of

PLAN = parse_plan("""(
  (AP two-farms (farm farm))
  (C feed (goal ((room 6 >))) (elements
    ((hurry (trigger ((gold 300 >))) two-farms))
    ((steady (trigger ((gold 100 >=))) farm))))
  (C recruit (elements
    ((knight (trigger ((has_stable) (gold 200 >=) (iron 100 >=))) train_knight))
    ((archer (trigger ((gold 75 >=))) train_archer))))
  (RDC town (goal ((game_over))) (drives
    ((flee     (trigger ((threat 95 >) (army 10 <))) retreat (seconds 0.5)))
    ((supply   (trigger ((room 2 <=))) feed (seconds 0.5)))
    ((guard    (trigger ((threat 80 >) (attacking 0 ==))) defend (seconds 1)))
    ((strike   (trigger ((has_barracks) (army 70 >=) (attacking 0 ==))) attack (seconds 0.5)))
    ((recall   (trigger ((army 30 <) (attacking))) retreat (seconds 0.5)))
    ((dig      (trigger ((has_barracks) (iron 50 <))) mine (seconds 4)))
    ((third    (trigger ((gold 350 >) (towns 2 ==) (workers 30 >))) settle (seconds 10)))
    ((second   (trigger ((gold 225 >=) (towns 1 ==))) settle (seconds 10)))
    ((mend     (trigger ((damaged) (gold 25 >))) repair (seconds 4)))
    ((forces   (trigger ((has_barracks) (room 2 >) (workers 10 >))) recruit (seconds 1)))
    ((towers   (trigger ((threat 50 >) (has_barracks) (gold 50 >=))) build (seconds 5)))
    ((keep     (trigger ((gold 150 >=) (iron 100 >=) (towns 3 <))) build (seconds 10)))
    ((look     (trigger ((enemy_found 0 ==) (workers 8 >))) scout (seconds 5)))
    ((barracks (trigger ((gold 150 >=) (has_barracks 0 ==))) build (seconds 5)))
    ((stable   (trigger ((has_barracks) (has_stable 0 ==) (iron 50 >=))) build (seconds 5)))
    ((market   (trigger ((gold 325 >=) (towns 4 <))) build (seconds 5)))
    ((armour   (trigger ((has_barracks) (gold 100 >) (iron 100 >))) research (seconds 5)))
    ((lances   (trigger ((has_stable) (gold 150 >) (iron 150 >))) research (seconds 5)))
    ((grow     (trigger ((workers 25 <) (gold 50 >=))) train_worker (seconds 1)))
    ((militia  (trigger ((has_barracks) (room 4 >) (gold 250 >))) train_archer (seconds 0.25)))
    ((rest     (trigger ((workers 0 >))) wait)))))""")

TICKS, TICK_MS, ROUNDS = 5_000, 126, 7
Ticker = Callable[[float], object]


@dataclass(frozen=True, slots=True)
class TownState:
    """The values that the senses return in one tick."""

    gold: int = 50
    iron: int = 0
    room: int = 5
    army: int = 0
    workers: int = 4
    towns: int = 1
    threat: int = 0
    flags: tuple[bool, ...] = (False,) * 5


class Town(Behaviour):
    """A behaviour whose primitives are as cheap as can be, so that the figures are the callers' costs."""

    def __init__(self) -> None:
        self.state = TownState()
        self.done: list[str] = []

    # fmt: off
    @sense
    def gold(self) -> int: return self.state.gold
    @sense
    def iron(self) -> int: return self.state.iron
    @sense
    def room(self) -> int: return self.state.room
    @sense
    def army(self) -> int: return self.state.army
    @sense
    def workers(self) -> int: return self.state.workers
    @sense
    def towns(self) -> int: return self.state.towns
    @sense
    def threat(self) -> int: return self.state.threat
    @sense
    def has_barracks(self) -> bool: return self.state.flags[0]
    @sense
    def has_stable(self) -> bool: return self.state.flags[1]
    @sense
    def attacking(self) -> bool: return self.state.flags[2]
    @sense
    def damaged(self) -> bool: return self.state.flags[3]
    @sense
    def enemy_found(self) -> bool: return self.state.flags[4]
    @sense
    def game_over(self) -> bool: return self.state.towns == 0
    # fmt: on


def _order(name: str) -> Callable[[Town], bool]:
    def give(self: Town) -> bool:
        self.done.append(name)
        return True

    return give


ORDERS = "farm retreat defend attack mine settle repair build scout research wait"
for _name in [*ORDERS.split(), "train_knight", "train_archer", "train_worker"]:
    setattr(Town, _name, action(_order(_name)))


def history() -> list[TownState]:
    """Return the town's state at each tick. Each figure changes now and then."""
    random, states = Random(0), [TownState()]
    limits = {"gold": 400, "iron": 250, "room": 12, "army": 90, "workers": 40, "towns": 4, "threat": 100}
    while len(states) < TICKS:
        last = states[-1]
        figures = {name: random.randint(1, top) for name, top in limits.items() if random.random() < 0.05}
        flags = tuple(flag != (random.random() < 0.02) for flag in last.flags)
        states.append(replace(last, flags=flags, **figures))
    return states


def if_chain(t: Any) -> Ticker:
    """The plan as a programmer would write it. `t` is a Town, whose actions mypy cannot see."""
    due = [-inf] * 20

    # fmt: off
    def tick(now: float) -> None:
        if t.game_over():
            return
        if t.threat() > 95 and t.army() < 10 and now >= due[0]:
            due[0] = now + 500; t.retreat()
        elif t.room() <= 2 and now >= due[1]:
            due[1] = now + 500
            if t.room() > 6: pass
            elif t.gold() > 300: t.farm() and t.farm()
            elif t.gold() >= 100: t.farm()
        elif t.threat() > 80 and t.attacking() == 0 and now >= due[2]:
            due[2] = now + 1000; t.defend()
        elif t.has_barracks() and t.army() >= 70 and t.attacking() == 0 and now >= due[3]:
            due[3] = now + 500; t.attack()
        elif t.army() < 30 and t.attacking() and now >= due[4]:
            due[4] = now + 500; t.retreat()
        elif t.has_barracks() and t.iron() < 50 and now >= due[5]:
            due[5] = now + 4000; t.mine()
        elif t.gold() > 350 and t.towns() == 2 and t.workers() > 30 and now >= due[6]:
            due[6] = now + 10000; t.settle()
        elif t.gold() >= 225 and t.towns() == 1 and now >= due[7]:
            due[7] = now + 10000; t.settle()
        elif t.damaged() and t.gold() > 25 and now >= due[8]:
            due[8] = now + 4000; t.repair()
        elif t.has_barracks() and t.room() > 2 and t.workers() > 10 and now >= due[9]:
            due[9] = now + 1000
            if t.has_stable() and t.gold() >= 200 and t.iron() >= 100: t.train_knight()
            elif t.gold() >= 75: t.train_archer()
        elif t.threat() > 50 and t.has_barracks() and t.gold() >= 50 and now >= due[10]:
            due[10] = now + 5000; t.build()
        elif t.gold() >= 150 and t.iron() >= 100 and t.towns() < 3 and now >= due[11]:
            due[11] = now + 10000; t.build()
        elif t.enemy_found() == 0 and t.workers() > 8 and now >= due[12]:
            due[12] = now + 5000; t.scout()
        elif t.gold() >= 150 and t.has_barracks() == 0 and now >= due[13]:
            due[13] = now + 5000; t.build()
        elif t.has_barracks() and t.has_stable() == 0 and t.iron() >= 50 and now >= due[14]:
            due[14] = now + 5000; t.build()
        elif t.gold() >= 325 and t.towns() < 4 and now >= due[15]:
            due[15] = now + 5000; t.build()
        elif t.has_barracks() and t.gold() > 100 and t.iron() > 100 and now >= due[16]:
            due[16] = now + 5000; t.research()
        elif t.has_stable() and t.gold() > 150 and t.iron() > 150 and now >= due[17]:
            due[17] = now + 5000; t.research()
        elif t.workers() < 25 and t.gold() >= 50 and now >= due[18]:
            due[18] = now + 1000; t.train_worker()
        elif t.has_barracks() and t.room() > 4 and t.gold() > 250 and now >= due[19]:
            due[19] = now + 250; t.train_archer()
        elif t.workers() > 0:
            t.wait()
    # fmt: on

    return tick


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
        if condition.value is None:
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
        goal = [test(condition) for condition in conditions_of(definition.goal)]
        return Selector(
            "competence", False, [*goal, *map(branch, definition.elements), TreeLeaf(lambda: True)]
        )

    def branch(member: Drive | Element) -> TreeNode:
        leaves: list[TreeNode] = [test(condition) for condition in conditions_of(member.trigger)]
        if isinstance(member, Drive) and member.period:
            leaves.append(TreeLeaf(partial(is_due, member, member.period.length)))
        return Sequence(member.label.text, False, [*leaves, target(member.target)])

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


def main() -> None:
    states = history()
    expected = decisions(if_chain, states)
    for name, make in IMPLEMENTATIONS.items():
        if decisions(make, states) != expected:
            raise SystemExit(f"{name} does not make the same decisions as the if chain")
    print(f"The same decisions in all {TICKS:,} ticks. Best of {ROUNDS}, Python {platform.python_version()}:")

    # They take turns, so that a busy spell on the machine does not fall on one of them alone.
    best = dict.fromkeys(IMPLEMENTATIONS, inf)
    for _ in range(ROUNDS):
        for name, make in IMPLEMENTATIONS.items():
            best[name] = min(best[name], seconds_per_tick(make, states))
    engine = best["engine"]
    for name, seconds in best.items():
        print(f"  {name:<30} {seconds * 1e6:7.2f} µs of CPU a tick {seconds / engine:7.2f}× the engine")
    print(f"The engine is {best['py_trees'] / engine:.0f}× as fast as py_trees,", end=" ")
    print(f"and takes {engine / best['if chain']:.2f}× the time of the if chain.")

    started = time.process_time()
    agents = [Agent(PLAN, [Town()], seed=seed) for seed in range(1000)]
    print(f"Making {len(agents):,} agents from the plan takes {time.process_time() - started:.2f} s.")


if __name__ == "__main__":
    main()
