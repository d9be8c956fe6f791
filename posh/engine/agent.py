"""The agent, which runs a plan against some behaviours, one tick at a time."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Literal, NoReturn, Self, cast

from posh.diagnostics import Diagnostic
from posh.engine.binding import Binder, LenientBinder, Wrapper
from posh.engine.compiler import compile_plan
from posh.engine.drives import DriveState, Log
from posh.engine.errors import PrimitiveError
from posh.engine.events import Observer, Outcome, Tick
from posh.engine.hot_swap import fork_state, swap_state
from posh.engine.latches import LatchTracker
from posh.engine.program import Features
from posh.engine.result_warnings import ResultWarnings
from posh.engine.runtime import Runtime
from posh.library import Behaviour, Latch, Library, LibraryError
from posh.library.copying import DeepCopyable
from posh.library.library import Provider, providers_in
from posh.library.marks import Mark, collected_marks
from posh.library.running import Caller
from posh.parameters import ParameterSetter
from posh.plan.model import Plan
from posh.plan.notation import spell
from posh.plan.resolver import Vocabulary

Behaviours = Behaviour | Library | Iterable[Behaviour | Library]
Pace = Literal["step", "chain"]

_LOG = logging.getLogger("posh")
_FOLLOWED = Outcome.FOLLOWED  # looking a member up in its enum is slow enough to show in a tick


class Agent(DeepCopyable):
    """Runs a plan against some behaviours. Raises PlanError if the plan needs names that they lack.

    `seed` orders drives of equal priority. `pace` is "step" or "chain", and by default follows from the
    kind of the drive collection. Each of the `observers` is called with the record of every tick.
    `on_warning` is told, once for each, of an action with a result such as None. By default that is logged.
    Raises LibraryError if two behaviours offer the same name. A `with` statement calls `close` at its end.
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
        self._binder = binder = self._make_binder(providers, ResultWarnings(plan, on_warning))
        self._parameters = ParameterSetter(binder.behaviours)
        if not self._is_fork:
            binder.introduce(self)
        held = binder.held((Latch, Caller))
        self._callers = [one for one in held if isinstance(one, Caller)]
        latches = [one for one in held if isinstance(one, Latch)]
        self._latches = LatchTracker(latches) if latches or binder.latched_senses else None
        self._pace = pace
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

    @property
    def running_actions(self) -> list[str]:
        """The actions that are running, with their arguments, from the top drive down."""
        return [spell(drive.running.call) for drive in self._current[0].drives.states if drive.running]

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

    def wrap(self, wrapper: Wrapper, *, users_only: bool = False) -> None:
        """From the next tick, call what `wrapper` makes of each primitive, or of each that a user wrote.

        It is also given each firing of a generator or a RunningAction, after the call that returned that.
        """
        self._binder.wrappers.append((wrapper, users_only))
        self.swap(self.plan)

    def unwrap(self, wrapper: Wrapper) -> None:
        """From the next tick, do without a wrapper."""
        self._binder.wrappers = [one for one in self._binder.wrappers if one[0] != wrapper]
        self.swap(self.plan)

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

        log: Log = None
        if observers:
            log = runtime.blank_log.copy()
            marks: list[Mark] = []
            collecting = collected_marks.set(marks)
        outcome: Outcome | None = None
        try:
            drive = runtime.choose(now, log)
            if isinstance(drive, DriveState):
                if self._latches:
                    self._latches.fire(runtime, drive, log, now)
                else:
                    runtime.fire(drive, log)
                outcome = _FOLLOWED
            else:
                outcome = drive
            return outcome
        except Exception as error:
            if fault := runtime.blame(error):
                raise fault from error
            raise
        finally:
            if self._callers:
                runtime.drives.name_caller(None)
            if log is not None:
                collected_marks.reset(collecting)
                record = Tick()
                record.now, record.now_ms, record.outcome = now, now_ms, outcome
                record.marks = marks
                # The garbage collector stops visiting a tuple of plain values, so keeping many is cheap.
                record.schema, record.log = runtime.program.schema, tuple(log)
                for observer in observers:
                    observer(record)

    def run(self, hz: float = 20) -> Outcome:
        """Tick `hz` times a second by the wall clock until the plan is won or lost, and return which.

        However it ends, no action is left running. Raises ValueError unless `hz` is above 0, and
        PrimitiveError as `tick` does.
        """
        if not hz > 0:
            raise ValueError(f"hz must be above 0, not {hz!r}")
        due = time.monotonic()
        # The clock goes on from the last tick, so that timers which are running stay true.
        started, base_ms = due, self.last_tick_ms
        try:
            while (
                outcome := self.tick(base_ms + math.floor((time.monotonic() - started) * 1000))
            ) is _FOLLOWED:
                # After a slow tick, carry on from now: a burst of ticks to catch up would help nobody.
                now = time.monotonic()
                due = max(due + 1 / hz, now)
                time.sleep(due - now)
            return outcome
        finally:
            self._current[0].drives.halt_all("closed")

    def close(self) -> None:
        """Halt every running action. A later tick would start them again.

        Raises PrimitiveError, once all are halted, if one raises.
        """
        self._current[0].drives.halt_all("closed")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if not hasattr(self, "_next"):  # its constructor has raised
            return super().__repr__()
        running = f", running {', '.join(actions)}" if (actions := self.running_actions) else ""
        ticks = f"{self._ticks:,} tick{'' if self._ticks == 1 else 's'}"
        return f"<Agent of {self.plan.file!r} after {ticks}{running}>"

    def __copy__(self) -> NoReturn:
        raise TypeError(
            "a shallow copy of an agent would share its state; use copy.deepcopy((agent, behaviours)),"
            " or agent.fork(other_behaviours, resume=True)"
        )

    def fork(
        self,
        behaviours: Behaviours,
        *,
        resume: bool = False,
        strict: bool = True,
        observers: Iterable[Observer] = (),
    ) -> "Agent":
        """Return an agent with the same plan and pace, which runs against other `behaviours`.

        With `resume`, it starts with this one's places, retry counts, timers and random order, and starts
        any running action afresh. A primitive that `behaviours` lack raises PlanError if `strict`, and
        otherwise is false or fails.
        Raises LibraryError if one of the behaviours is this agent's own.
        """
        providers = cast(list[Behaviour | Library], providers_in(behaviours))
        for provider in providers:
            if any(provider is own for own in self._binder.behaviours):
                name = type(provider).__qualname__
                raise LibraryError(f"this {name} is the agent's own, which a copy would change; make another")
        vocabulary = None if strict else self._binder.vocabulary
        fork: Agent = _Fork(self.plan, providers, vocabulary, self.pace, observers)
        if resume:
            fork_state(self._current[0], fork._current[0])
            fork._random.setstate(self._random.getstate())
            fork._ticks = self._ticks
        return fork

    def blame(self, error: BaseException) -> PrimitiveError | None:
        """Return a PrimitiveError for an error that `tick` lets through, such as SystemExit, or None."""
        if fault := self._current[0].blame(error):
            fault.__cause__ = error
        return fault

    def _make_binder(self, providers: Sequence[Provider], warnings: ResultWarnings) -> Binder:
        """Return what binds the plan's calls to primitives. A subclass may have a binder of its own."""
        return Binder(providers, warnings)

    def _bind(self, plan: Plan, observers: tuple[Observer, ...]) -> tuple[Runtime, tuple[Observer, ...]]:
        if not isinstance(plan, Plan):
            raise TypeError(f"expected a plan from load_plan or parse_plan, not {type(plan).__name__}")
        for observer in observers:
            if not callable(observer):
                raise TypeError(f"an observer must be callable, and {observer!r} is not")
        features = Features(bool(observers), len(self._callers), self._binder.latched_senses)
        program = compile_plan(plan, self._binder.vocabulary, features)
        if not self._is_fork:  # a fork's behaviours need not have the original's parameters
            self._parameters.check(plan)
        pace = self._pace or ("step" if program.collection.kind.text.startswith("S") else "chain")
        return Runtime(program, self._binder, self._callers, self._random, pace == "chain"), observers

    def _apply_change(self) -> None:
        wanted = self._next
        numbers = swap_state(self._current[0], wanted[0])
        if self._latches:
            self._latches.move(wanted[0], numbers)
        self._binder.warnings.plan = wanted[0].program.plan
        self._parameters.apply(wanted[0].program.plan)
        self._current = wanted


class _Fork(Agent):
    """The result of `Agent.fork`. Given a `vocabulary`, it has those names whatever its behaviours offer."""

    _is_fork = True

    def __init__(
        self,
        plan: Plan,
        behaviours: Behaviours,
        vocabulary: Vocabulary | None,
        pace: Pace,
        observers: Iterable[Observer],
    ) -> None:
        self._vocabulary = vocabulary
        # Warnings are dropped: the original warns of an action that returns None, if it ever calls it.
        super().__init__(plan, behaviours, pace=pace, observers=observers, on_warning=bool)

    def _make_binder(self, providers: Sequence[Provider], warnings: ResultWarnings) -> Binder:
        if self._vocabulary is None:
            return Binder(providers, warnings)
        return LenientBinder(providers, warnings, self._vocabulary)
