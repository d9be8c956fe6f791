"""An agent: a plan, the behaviours that it calls, and where each drive has got to."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from random import Random
from typing import Literal

from posh.diagnostics import Diagnostic, Report, quoted
from posh.engine.compiler import compile_plan
from posh.engine.errors import PrimitiveError
from posh.engine.events import Observer, Outcome, Tick
from posh.engine.hot_swap import hand_over
from posh.engine.latches import Latching
from posh.engine.links import linked
from posh.engine.runtime import Callables, Log, Runtime
from posh.engine.state import DriveState
from posh.library import Behaviour, Library
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.latch import latches_of
from posh.library.library import behaviours_in, callables_of, providers_in
from posh.library.primitive import Kind
from posh.parameters import Parameters
from posh.plan.model import Name, Plan
from posh.plan.resolver import Vocabulary
from posh.source import Source

Pace = Literal["step", "chain"]

_LOG = logging.getLogger("posh")
_FOLLOWED = Outcome.FOLLOWED  # looking a member up in its enum is slow enough to show in a tick


class Agent:
    """Runs a plan against some behaviours. Raises PlanError if the plan needs names that they lack.

    `seed` orders drives of equal priority. `pace` is "step" or "chain", and by default follows from the
    kind of the drive collection. Each of the `observers` is called with the record of every tick.
    `on_warning` is told, once for each, of an action that returns None. By default that is logged.
    """

    _imagined = False  # true of the copies that posh.anticipation runs

    def __init__(
        self,
        plan: Plan,
        behaviours: Behaviour | Library | Iterable[Behaviour | Library] = (),
        *,
        seed: int = 0,
        pace: Pace | None = None,
        observers: Iterable[Observer] = (),
        on_warning: Callable[[Diagnostic], object] = _LOG.warning,
    ) -> None:
        if pace not in (None, "step", "chain"):
            raise ValueError(f"pace must be 'step' or 'chain', not {pace!r}")
        providers = providers_in(behaviours)
        offered = callables_of(providers)
        self._behaviours = behaviours_in(providers)
        self._parameters = Parameters(providers)
        self._vocabulary = self._names(Vocabulary(frozenset(offered["sense"]), frozenset(offered["action"])))
        self._callables: Callables = {
            "sense": BUILT_IN_SENSES | offered["sense"],
            "action": BUILT_IN_ACTIONS | offered["action"],
        }
        if not self._imagined:
            self._callables = linked(self, self._behaviours, self._callables)
        latches = latches_of([*offered["sense"].values(), *offered["action"].values()])
        self._latching = Latching(latches) if latches else None
        self._on_warning = on_warning
        self._warned: set[tuple[str, str]] = set()
        self._pace = pace
        self._random = Random(seed)
        self._ticks = 0
        self._last_ms = 0.0
        # A change only ever sets `_next`, and the next tick takes it up. So a primitive, an observer or
        # another thread can ask for one at any moment.
        self._current = self._next = self._bind(plan, tuple(observers))
        self._parameters.apply(plan)

    @property
    def plan(self) -> Plan:
        """The plan that the next tick will run."""
        return self._next[0].program.plan

    @property
    def pace(self) -> Pace:
        return "chain" if self._next[0].chained else "step"

    @property
    def warnings(self) -> list[Diagnostic]:
        """What is odd about the plan, though it runs."""
        return list(self._next[0].program.warnings)

    def swap(self, plan: Plan) -> None:
        """Run another plan from the next tick. If this raises PlanError, the old plan goes on."""
        self._next = self._bind(plan, self._next[1])

    def add_observer(self, observer: Observer) -> None:
        """Call `observer` with the record of each tick, from the next."""
        self._next = self._bind(self.plan, (*self._next[1], observer))

    def remove_observer(self, observer: Observer) -> None:
        if observer not in self._next[1]:
            raise ValueError(f"{observer!r} is not observing this agent")
        self._next = self._bind(self.plan, tuple(other for other in self._next[1] if other != observer))

    def tick(self, now_ms: float | None = None) -> Outcome:
        """Let the most urgent ready drive act. Raises PrimitiveError if a sense or an action raises.

        `now_ms` is the clock of an RDC or SRDC plan. DC and SDC plans count ticks, and do not need it.
        """
        if self._current is not self._next:
            self._take_up_change()
        machine, observers = self._current
        if not machine.real_time:
            now: float = self._ticks
        elif now_ms is None:
            raise TypeError("this plan runs on a real-time clock, so tick needs the time in milliseconds")
        else:
            now = self._last_ms = now_ms
        self._ticks += 1

        log: Log = machine.blank_log.copy() if observers else None
        outcome: Outcome | None = None
        try:
            drive = machine.choose(now, log)
            if isinstance(drive, DriveState):
                machine.fire(drive, log)
                if self._latching:
                    self._latching.after(machine, drive)
                outcome = _FOLLOWED
            else:
                outcome = drive
            return outcome
        except Exception as error:
            if fault := machine.blame(error):
                raise fault from error
            raise
        finally:
            if log is not None:
                record = Tick()
                record.now, record.outcome = now, outcome
                # The garbage collector stops visiting a tuple of plain values, which a long record gains by.
                record._legend, record._log = machine.program.legend, tuple(log)
                for observer in observers:
                    observer(record)

    def run(self, hz: float = 20) -> Outcome:
        """Tick `hz` times a second by the wall clock, until the plan is won or lost."""
        if not hz > 0:
            raise ValueError(f"hz must be above 0, not {hz!r}")
        due = time.monotonic()
        # The clock goes on from the last tick, so that timers which are running stay true.
        started, base_ms = due, self._last_ms
        while True:
            outcome = self.tick(base_ms + math.floor((time.monotonic() - started) * 1000))
            if outcome is not _FOLLOWED:
                return outcome
            # After a slow tick, carry on from now: a burst of ticks to catch up would help nobody.
            now = time.monotonic()
            due = max(due + 1 / hz, now)
            time.sleep(due - now)

    def blame(self, error: BaseException) -> PrimitiveError | None:
        """The primitive behind an error that `tick` lets through, such as SystemExit."""
        if fault := self._current[0].blame(error):
            fault.__cause__ = error
        return fault

    def _returned_none(self, name: Name) -> None:
        message = f"the action {quoted(name.text)} returned None, which counts as failure"
        self._warn_once(name, "returned-none", message, "make it return True or False")

    def _first_use(self, kind: Kind, name: str) -> Name:
        """Return the first place where the running plan calls a primitive."""
        sites = self._current[0].program.sites.values()
        return next(site.name for site in sites if (site.kind, site.name.text) == (kind, name))

    def _warn_once(self, name: Name, code: str, message: str, fix: str) -> None:
        if (code, name.text) in self._warned:
            return
        self._warned.add((code, name.text))
        plan = self._current[0].program.plan
        report = Report(Source(plan.text, plan.file))
        report.warning(name.span, code, message, fix)
        self._on_warning(report.diagnostics[0])

    def _bind(self, plan: Plan, observers: tuple[Observer, ...]) -> tuple[Runtime, tuple[Observer, ...]]:
        if not isinstance(plan, Plan):
            raise TypeError(f"expected a plan from load_plan or parse_plan, not {type(plan).__name__}")
        for observer in observers:
            if not callable(observer):
                raise TypeError(f"an observer must be callable, and {observer!r} is not")
        program = compile_plan(plan, self._vocabulary, bool(observers))
        if not self._imagined:  # imagined behaviours need not have the real ones' parameters
            self._parameters.check(plan)
        pace = self._pace or ("step" if program.collection.kind.text.startswith("S") else "chain")
        machine = Runtime(
            program, self._primitive, self._random, self._returned_none, chained=pace == "chain"
        )
        return machine, observers

    def _names(self, offered: Vocabulary) -> Vocabulary:
        """The names that a plan may use. A subclass that adds to them must bind them in `_primitive`."""
        return offered

    def _primitive(self, kind: Kind, name: str) -> Callable[[], object]:
        """What a plan's name is bound to. A subclass may wrap it."""
        return self._callables[kind][name]

    def _take_up_change(self) -> None:
        wanted = self._next
        hand_over(self._current[0], wanted[0])
        self._parameters.apply(wanted[0].program.plan)
        self._current = wanted
