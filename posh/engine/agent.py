"""The agent, which runs a plan against some behaviours, one tick at a time."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from itertools import chain
from random import Random
from typing import Any, Literal, cast

from posh.diagnostics import Diagnostic, Report, quoted
from posh.engine.compiler import compile_plan
from posh.engine.events import Observer, Outcome, Tick
from posh.engine.hot_swap import transfer_state
from posh.engine.latches import LatchTracker
from posh.engine.runtime import DriveState, Log, PrimitiveError, Runtime
from posh.library import Behaviour, Latch, Library, LibraryError
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.library import behaviours_in, callables_of, held_by, providers_in
from posh.library.primitive import Kind
from posh.parameters import ParameterSetter
from posh.plan.model import Name, Plan
from posh.plan.resolver import Vocabulary

Behaviours = Behaviour | Library | Iterable[Behaviour | Library]
Pace = Literal["step", "chain"]

_LOG = logging.getLogger("posh")
_FOLLOWED = Outcome.FOLLOWED  # looking a member up in its enum is slow enough to show in a tick


class AgentReference:
    """An attribute through which a behaviour can reach its agent. The agent finds it, and sets `agent`."""

    agent: "Agent | None" = None


class Agent:
    """Runs a plan against some behaviours. Raises PlanError if the plan needs names that they lack.

    `seed` orders drives of equal priority. `pace` is "step" or "chain", and by default follows from the
    kind of the drive collection. Each of the `observers` is called with the record of every tick.
    `on_warning` is told, once for each, of an action that returns None. By default that is logged.
    Raises LibraryError if two behaviours offer the same name.
    """

    _is_fork = False

    def __init__(
        self,
        plan: Plan,
        behaviours: Behaviours = (),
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
        senses, actions = offered["sense"], offered["action"]
        self._behaviours = behaviours_in(providers)
        self._parameters = ParameterSetter(providers)
        self._vocabulary = self._names(Vocabulary(frozenset(senses), frozenset(actions)))
        self._callables = {"sense": BUILT_IN_SENSES | senses, "action": BUILT_IN_ACTIONS | actions}
        holders = () if self._is_fork else self._behaviours
        self._references = {id(one): held_by(one, AgentReference) for one in holders}
        for reference in chain.from_iterable(self._references.values()):
            reference.agent = self
        owners = [getattr(call, "__self__", None) for call in (*senses.values(), *actions.values())]
        distinct = {id(owner): owner for owner in owners if owner is not None}.values()
        latches = [latch for owner in distinct for latch in held_by(owner, Latch, in_containers=True)]
        self._latches = LatchTracker(latches) if latches else None
        self._on_warning, self._pace = on_warning, pace
        self._warned: set[tuple[str, str]] = set()
        self._random = Random(seed)
        self._ticks = 0
        self.last_tick_ms = 0.0  # as last given to a plan on a real-time clock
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
        """The pace of the next tick: "step" or "chain"."""
        return "chain" if self._next[0].chained else "step"

    @property
    def warnings(self) -> list[Diagnostic]:
        """The warnings about the plan that the next tick will run."""
        return list(self._next[0].program.warnings)

    def swap(self, plan: Plan) -> None:
        """Run another plan from the next tick. If this raises PlanError, the old plan goes on."""
        self._next = self._bind(plan, self._next[1])

    def add_observer(self, observer: Observer) -> None:
        """Call `observer` with the record of each tick, from the next."""
        self._next = self._bind(self.plan, (*self._next[1], observer))

    def remove_observer(self, observer: Observer) -> None:
        """Stop calling `observer`, from the next tick. Raises ValueError if it is not observing."""
        if observer not in self._next[1]:
            raise ValueError(f"{observer!r} is not observing this agent")
        self._next = self._bind(self.plan, tuple(other for other in self._next[1] if other != observer))

    def tick(self, now_ms: float | None = None) -> Outcome:
        """Let the most urgent ready drive act, and return the outcome.

        `now_ms` is the clock of an RDC or SRDC plan. DC and SDC plans count ticks, and do not need it.
        Raises PrimitiveError if a sense or an action raises.
        """
        if self._current is not self._next:
            self._apply_change()
        runtime, observers = self._current
        if not runtime.real_time:
            now: float = self._ticks
        elif now_ms is None:
            raise TypeError("this plan runs on a real-time clock, so tick needs the time in milliseconds")
        else:
            now = self.last_tick_ms = now_ms
        self._ticks += 1

        log: Log = runtime.blank_log.copy() if observers else None
        outcome: Outcome | None = None
        try:
            drive = runtime.choose(now, log)
            if isinstance(drive, DriveState):
                runtime.fire(drive, log)
                if self._latches:
                    self._latches.on_fired(runtime, drive)
                outcome = _FOLLOWED
            else:
                outcome = drive
            return outcome
        except Exception as error:
            if fault := runtime.blame(error):
                raise fault from error
            raise
        finally:
            if log is not None:
                record = Tick()
                record.now, record.outcome = now, outcome
                # The garbage collector stops visiting a tuple of plain values, so keeping many is cheap.
                record.schema, record.log = runtime.program.schema, tuple(log)
                for observer in observers:
                    observer(record)

    def run(self, hz: float = 20) -> Outcome:
        """Tick `hz` times a second by the wall clock until the plan is won or lost, and return which.

        Raises ValueError unless `hz` is above 0, and PrimitiveError as `tick` does.
        """
        if not hz > 0:
            raise ValueError(f"hz must be above 0, not {hz!r}")
        due = time.monotonic()
        # The clock goes on from the last tick, so that timers which are running stay true.
        started, base_ms = due, self.last_tick_ms
        while True:
            outcome = self.tick(base_ms + math.floor((time.monotonic() - started) * 1000))
            if outcome is not _FOLLOWED:
                return outcome
            # After a slow tick, carry on from now: a burst of ticks to catch up would help nobody.
            now = time.monotonic()
            due = max(due + 1 / hz, now)
            time.sleep(due - now)

    def fork(
        self,
        behaviours: Behaviours,
        *,
        resume: bool = False,
        strict: bool = True,
        observers: Iterable[Observer] = (),
    ) -> "Agent":
        """Return an agent with the same plan and pace, which runs against other `behaviours`.

        With `resume`, it starts with this one's places, retry counts, timers and random order. A primitive
        that `behaviours` lack raises PlanError if `strict`, and otherwise is false or fails.
        Raises LibraryError if one of the behaviours is this agent's own.
        """
        providers = cast(list[Behaviour | Library], providers_in(behaviours))
        for provider in providers:
            if any(provider is own for own in self._behaviours):
                name = type(provider).__qualname__
                raise LibraryError(f"this {name} is the agent's own, which a copy would change; make another")
        vocabulary = None if strict else self._vocabulary
        fork = _Fork(self.plan, providers, vocabulary, pace=self.pace, observers=observers)
        if resume:
            fork.resume(self._current[0], self._random.getstate(), self._ticks)
        return fork

    def blame(self, error: BaseException) -> PrimitiveError | None:
        """Return a PrimitiveError for an error that `tick` lets through, such as SystemExit, or None."""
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
        report = Report(self._current[0].program.plan.source)
        report.warning(name.span, code, message, fix)
        self._on_warning(report.diagnostics[0])

    def _bind(self, plan: Plan, observers: tuple[Observer, ...]) -> tuple[Runtime, tuple[Observer, ...]]:
        if not isinstance(plan, Plan):
            raise TypeError(f"expected a plan from load_plan or parse_plan, not {type(plan).__name__}")
        for observer in observers:
            if not callable(observer):
                raise TypeError(f"an observer must be callable, and {observer!r} is not")
        program = compile_plan(plan, self._vocabulary, bool(observers))
        if not self._is_fork:  # a fork's behaviours need not have the original's parameters
            self._parameters.check(plan)
        pace = self._pace or ("step" if program.collection.kind.text.startswith("S") else "chain")
        chained = pace == "chain"
        return Runtime(program, self._primitive, self._random, self._returned_none, chained), observers

    def _names(self, offered: Vocabulary) -> Vocabulary:
        """Return the names that a plan may use. A subclass that adds any must bind them in `_primitive`."""
        return offered

    def _primitive(self, kind: Kind, name: str) -> Callable[[], object]:
        """Return the function that a plan's name is bound to. A subclass may wrap it."""
        primitive = self._callables[kind][name]
        if not (references := self._references.get(id(getattr(primitive, "__self__", None)))):
            return primitive

        def call() -> object:
            for reference in references:  # another agent may share the behaviour
                reference.agent = self
            return primitive()

        return call

    def _close_runtimes(self) -> None:
        for runtime, _ in self._current, self._next:
            runtime.close()

    def _apply_change(self) -> None:
        wanted = self._next
        transfer_state(self._current[0], wanted[0])
        self._parameters.apply(wanted[0].program.plan)
        self._current = wanted


class _Fork(Agent):
    """The result of `Agent.fork`. Given a `vocabulary`, it has those names whatever its behaviours offer."""

    _is_fork = True

    def __init__(
        self, plan: Plan, behaviours: Behaviours, vocabulary: Vocabulary | None, **options: Any
    ) -> None:
        self._given_vocabulary = vocabulary
        # Warnings are dropped: the original warns of an action that returns None, if it ever calls it.
        super().__init__(plan, behaviours, on_warning=bool, **options)

    def resume(self, runtime: Runtime, random_state: Any, ticks: int) -> None:
        """Carry on from another agent's state."""
        transfer_state(runtime, self._current[0])
        self._random.setstate(random_state)
        self._ticks = ticks

    def _names(self, offered: Vocabulary) -> Vocabulary:
        # With the original's names, the fork shares its compiled program.
        return self._given_vocabulary or offered

    def _primitive(self, kind: Kind, name: str) -> Callable[[], object]:
        return self._callables[kind].get(name, bool)  # which gives False
