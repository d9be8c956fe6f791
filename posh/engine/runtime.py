"""Runs a compiled plan for one agent."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from traceback import walk_tb
from types import FunctionType
from typing import Any

from posh.engine.binding import Binder
from posh.engine.codegen import globals_for
from posh.engine.drives import Drives, DriveState, Log
from posh.engine.errors import PrimitiveError, primitive_error
from posh.engine.events import BLANK, Outcome
from posh.engine.program import ACHIEVED, FAILED, ROOT, Program
from posh.library.running import Caller

_LINKED = "_globals", "_steps", "choose", "blank_log"


class Runtime:
    """A program bound to one agent's primitives, with the state of each of its drives."""

    _globals: dict[str, Any] = {}  # noqa: RUF012  # until it is linked

    def __init__(
        self, program: Program, binder: Binder, callers: Sequence[Caller], random: Random, chained: bool
    ) -> None:
        self.program, self.chained, self._random = program, chained, random
        self.real_time = program.collection.real_time
        self.drives = Drives(program, binder, callers)
        actions = {call.text for kind, call in program.primitives.values() if kind == "action"}
        self._halting = any(binder.options(name).concurrent for name in actions)  # these are sure to run on
        self._favoured: set[str | None] | None = None
        self._link()

    def close(self) -> None:
        """Break the cycle of the functions and their globals, which would keep a whole game in memory."""
        self._globals.clear()
        vars(self).pop("choose", None)  # in a copy that has not ticked, it is a method of this

    __del__ = close

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _LINKED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The behaviours may themselves be only half copied, so they are bound at the first tick.
        vars(self).update(state, choose=self._link_and_choose, _globals={})
        self.blank_log: list[Any] = [BLANK] * len(self.program.schema.slots)

    def fire(self, drive: DriveState, log: Log) -> None:
        """Take one step or, at the chain pace, go on until back at the root or an action runs on."""
        pointer = drive.root if drive.pointer == ROOT else drive.pointer
        drive.pointer = ROOT  # where it stays if a primitive raises, as it would after a failure
        visited: set[int] | None = None
        try:
            while True:
                function, following = self._steps[pointer]
                if following is None:
                    if (following := function(drive, log)) < 0:
                        break
                    visited = visited or set()
                    visited.add(pointer)
                else:
                    # Spliced patterns share their functions, so only the table knows the place.
                    if log is not None and (step := self.program.steps[pointer]).entered is not None:
                        log += step.entered, step.place
                    if not function(drive, log):
                        following = FAILED
                    if following < 0:
                        break
                pointer = following
                if not self.chained or (visited and pointer in visited):
                    drive.pointer = pointer
                    return
        except BaseException:
            self.drives.abort(drive, log)
            raise
        if drive.running:
            drive.pointer = pointer
            self.start_halting()
        elif drive.once and self._has_finished(drive, pointer, following):
            drive.done = True
            if log is not None:
                log += self.program.done[drive.number], None

    def start_halting(self) -> None:
        """Change to the code that halts actions, which an agent is spared until one of its own runs on."""
        if not self._halting:
            self._halting = True
            if self._globals:  # a copy is linked later
                self._define_functions()

    def is_ready(self, latched: int, now: float) -> bool:
        """Return whether a latched drive is ready. Its trigger is read, and its timer is left alone."""
        return bool(self._globals[self.program.latched[latched]](now))

    def favour(self, drives: Iterable[int]) -> None:
        """From now on, try these drives before their equals."""
        self._favoured = {self.program.equals.get(number) for number in drives}
        if self._globals:
            self._globals["shuffle"] = _shuffler(self._random, self._favoured)

    def blame(self, error: BaseException) -> PrimitiveError | None:
        """Return the error as a PrimitiveError, or None if it did not pass through a primitive's call.

        The primitive is found from the compiled line in the trace, so that ticks need not track it.
        """
        lines = (line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is self._globals)
        if not (site := next(filter(None, map(self.program.sites.get, lines)), None)):
            return None
        problem = "raised {}" if site.calls else "returned a value that cannot be tested ({})"
        return primitive_error(self.program.plan, site.kind, site.call, error, problem, raised=site.calls)

    def _has_finished(self, drive: DriveState, last: int, result: int) -> bool:
        """Return whether a firing that ended at the step `last` has finished the drive's root."""
        if self.program.steps[drive.root].following is None:
            return result == ACHIEVED and last == drive.root
        return result != FAILED

    def _link(self) -> None:
        """Bind the program's globals to the agent's primitives and the drives' states."""
        program, drives, binder = self.program, self.drives, self.drives.binder
        self.blank_log = [BLANK] * len(program.schema.slots)
        self._globals = {
            "__builtins__": {"TypeError": TypeError, "type": type},
            "WON": Outcome.WON,
            "LOST": Outcome.LOST,
            "PLAIN": binder.plain_results,
            "shuffle": _shuffler(self._random, self._favoured),
            "forget": _forget,
            "drives": drives,
            "begin": drives.begin,
            "advance": drives.advance,
            "runs_on": drives.runs_on,
            **program.constants,
            **{f"d{state.number}": state for state in drives.states},
            **{f"c{number}": caller for number, caller in enumerate(drives.callers)},
        }
        for variable, (kind, call) in program.primitives.items():
            self._globals |= globals_for(variable, call, binder.function(kind, call))
        self._define_functions()

    def _define_functions(self) -> None:
        names = self._globals
        for code in self.program.halting_functions if self._halting else self.program.functions:
            # Python tunes a code object to the globals that it runs with, so each agent gets a copy.
            names[code.co_name] = FunctionType(code.replace(), names)
        self.choose: Callable[[float, Log], DriveState | Outcome] = names["choose"]
        self._steps: list[tuple[Callable[[DriveState, Log], int], int | None]] = [
            (names[step.function], step.following) for step in self.program.steps
        ]

    def _link_and_choose(self, now: float, log: Log) -> DriveState | Outcome:
        self._link()
        return self.choose(now, log)


def _shuffler(random: Random, first: set[str | None] | None) -> Callable[[list[FunctionType]], None]:
    """Return a function that shuffles equal drives' functions, and puts those named in `first` first."""

    def shuffle(order: list[FunctionType]) -> None:
        random.shuffle(order)
        order.sort(key=lambda attempt: attempt.__name__ not in (first or ()))

    return shuffle if first else random.shuffle


def _forget(drive: DriveState, keys: Iterable[tuple[str, int]]) -> None:
    for key in keys:
        drive.tries.pop(key, None)
