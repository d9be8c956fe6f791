"""The engine benchmark's two plans, their behaviour and history, and each plan as a hand-written `if` chain."""

# The plans, the if chains and the senses are tables, a line to an entry.
# ruff: noqa: E501, E701, E702

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf
from random import Random
from typing import Any

from posh import Behaviour, action, parse_plan, sense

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

# Nearly every call has arguments, which is the worst case.
PLAN_2 = parse_plan("""; lap: 2
( (const $rich 300)
  (C keep vars($kind, $n, $price=75) (goal ((count($kind) $n >=))) (elements
    ((many (trigger ((count(gold) $rich >))) order($kind, n=2)))
    ((one (trigger ((count(gold) $price >=))) order($kind)))))
  (RDC town (goal ((game_over))) (drives
    ((flee   (trigger ((count(threat) 95 >) (or (count(army) 10 <) (count(damaged))))) order(retreat) (seconds 0.5)))
    ((supply (trigger ((or (count(room) 2 <=) (and (count(room) 4 <=) (count(gold) $rich >))))) keep(room, 6) (seconds 0.5)))
    ((guard  (trigger ((count(threat) count(army) >) (not (count(attacking))))) order(defend) (seconds 1)))
    ((strike (trigger ((or (count(barracks)) (count(stable))) (count(army) 70 >=))) order(attack) (seconds 0.5)))
    ((dig    (trigger ((or (count(iron) 50 <) (count(iron) count(gold) <)))) order(mine) (seconds 4)))
    ((settle (trigger ((count(gold) $rich >) (or (count(towns) 1 ==) (count(workers) 30 >)))) order(town) (seconds 10)))
    ((forces (trigger ((count(barracks)) (count(room) 2 >))) keep(army, 60, price=100) (seconds 1)))
    ((look   (trigger ((not (or (count(found)) (count(attacking)))))) order(scout) (seconds 5)))
    ((build  (trigger ((count(gold) 150 >=) (or (not (count(barracks))) (not (count(stable)))))) order(hall) (seconds 5)))
    ((grow   (trigger ((or (count(workers) 25 <) (count(towns) 2 >)))) keep(workers, 35) (seconds 1)))
    ((rest   (trigger ((count(workers) 0 >))) order(wait))))))""")

TICKS = 5_000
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
    figures: dict[str, int] = field(default_factory=dict)  # all of the above, by name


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

    @sense
    def count(self, what: str) -> int:
        """Any of the figures, for the plan with arguments."""
        return self.state.figures[what]

    @action
    def order(self, what: str, n: int = 1) -> bool:
        """Any of the orders, for the plan with arguments."""
        self.done.append(what)
        return n > 0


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
        figures: dict[str, Any] = {
            name: random.randint(1, top) for name, top in limits.items() if random.random() < 0.05
        }
        flags = tuple(flag != (random.random() < 0.02) for flag in last.flags)
        states.append(replace(last, flags=flags, **figures))
    names = "barracks", "stable", "attacking", "damaged", "found"
    return [
        replace(
            one,
            figures={name: getattr(one, name) for name in limits} | dict(zip(names, one.flags, strict=True)),
        )
        for one in states
    ]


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


def if_chain_2(t: Town) -> Ticker:
    """`PLAN_2` as a programmer would write it."""
    due = [-inf] * 10

    # fmt: off
    def keep(kind: str, n: int, price: int = 75) -> None:
        if t.count(kind) >= n: pass
        elif t.count("gold") > 300: t.order(kind, n=2)
        elif t.count("gold") >= price: t.order(kind)

    def tick(now: float) -> None:
        if t.game_over():
            return
        if t.count("threat") > 95 and (t.count("army") < 10 or t.count("damaged")) and now >= due[0]:
            due[0] = now + 500; t.order("retreat")
        elif (t.count("room") <= 2 or (t.count("room") <= 4 and t.count("gold") > 300)) and now >= due[1]:
            due[1] = now + 500; keep("room", 6)
        elif t.count("threat") > t.count("army") and not t.count("attacking") and now >= due[2]:
            due[2] = now + 1000; t.order("defend")
        elif (t.count("barracks") or t.count("stable")) and t.count("army") >= 70 and now >= due[3]:
            due[3] = now + 500; t.order("attack")
        elif (t.count("iron") < 50 or t.count("iron") < t.count("gold")) and now >= due[4]:
            due[4] = now + 4000; t.order("mine")
        elif t.count("gold") > 300 and (t.count("towns") == 1 or t.count("workers") > 30) and now >= due[5]:
            due[5] = now + 10000; t.order("town")
        elif t.count("barracks") and t.count("room") > 2 and now >= due[6]:
            due[6] = now + 1000; keep("army", 60, price=100)
        elif not (t.count("found") or t.count("attacking")) and now >= due[7]:
            due[7] = now + 5000; t.order("scout")
        elif t.count("gold") >= 150 and (not t.count("barracks") or not t.count("stable")) and now >= due[8]:
            due[8] = now + 5000; t.order("hall")
        elif (t.count("workers") < 25 or t.count("towns") > 2) and now >= due[9]:
            due[9] = now + 1000; keep("workers", 35)
        elif t.count("workers") > 0:
            t.order("wait")
    # fmt: on

    return tick
