"""The state of an agent's drives, and the rules by which their actions run on and are halted."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any

from posh.engine.action_call import ONGOING, ActionCall
from posh.engine.binding import Binder
from posh.engine.codegen import ActionSite
from posh.engine.errors import PrimitiveError, primitive_error
from posh.engine.events import Halt, HaltCause
from posh.engine.program import ROOT, Program
from posh.library.running import Caller, Running
from posh.plan.notation import spell

Log = list[Any] | None

_LOG = logging.getLogger("posh")


@dataclass(slots=True, eq=False)
class DriveState:
    """What a drive remembers between ticks. `root` and `pointer` index the program's steps.

    While an action is `running`, the pointer is at its step. `done` is for a drive that is marked `once`.
    """

    number: int
    priority: int
    root: int
    once: bool
    pointer: int = ROOT
    last_fired: float = -inf
    tries: dict[tuple[str, int], int] = field(default_factory=dict)  # by competence and element number
    running: ActionCall | None = None
    done: bool = False


class Drives:
    """The drives of one program in one agent. The compiled code calls the methods that take a log.

    `replaced` has the drives of earlier programs whose actions a swap has yet to halt.
    """

    def __init__(self, program: Program, binder: Binder, callers: Sequence[Caller]) -> None:
        self.program, self.binder, self.callers = program, binder, callers
        self.states = [DriveState(number, *start) for number, start in enumerate(program.drives)]
        self.replaced: list[Drives] = []
        self.exclusive: DriveState | None = None  # the last to run an action that is not concurrent

    def begin(self, drive: DriveState, site: ActionSite, answer: object, log: Log) -> object:
        """Take an action's first answer, and return the result of its firing."""
        if not isinstance(answer, ONGOING):
            return answer
        call = ActionCall(site.call, self.binder, drive.priority, site.element)
        self.adopt(drive, call)
        return _noted(drive, call, call.begin(answer), log, site.started)

    def advance(self, drive: DriveState, site: ActionSite, log: Log) -> object:
        """Carry a drive's running action on, and return the result of its firing."""
        call = drive.running
        assert call
        return _noted(drive, call, call.advance(), log, site.running)

    def runs_on(self, site: ActionSite, result: object) -> bool:
        """Return whether this result of a firing is RUNNING, and warn of it if it looks like a mistake."""
        if isinstance(result, Running):
            return True
        self.binder.warnings.check("action", site.call, result)
        return False

    def adopt(self, drive: DriveState, call: ActionCall) -> None:
        """Make this the drive's running action."""
        drive.running = call
        if not call.concurrent:
            self.exclusive = drive

    def pre_empt(self, winner: DriveState, log: Log) -> None:
        """Halt any action that cannot go on while `winner` fires. There is at most one."""
        drive = self.exclusive
        if drive and drive is not winner and drive.running and not drive.running.concurrent:
            self.halt(drive, "pre-empted", log)

    def halt(self, drive: DriveState, cause: HaltCause, log: Log = None) -> None:
        """Halt a drive's action, if it has one. Raises PrimitiveError if the action does."""
        if not (call := drive.running):
            return
        if log is not None and call.running:
            log += self.program.halted[drive.number], self.record(drive, cause)
        if not call.firing:
            drive.running = None
        priorities = [caller.priority for caller in self.callers]
        try:
            self.name_caller(drive.priority)
            call.halt()
        except Exception as error:
            problem = "raised {} when it was halted"
            raise primitive_error(self.program.plan, "action", call.call, error, problem) from error
        finally:
            for caller, priority in zip(self.callers, priorities, strict=True):
                caller.priority = priority

    def halt_all(self, cause: HaltCause, log: Log = None) -> None:
        """Halt every running action, from the top, even if one raises. Raises PrimitiveError if any does."""
        call_all(
            [
                partial(self.halt_replaced, log),
                *(partial(self.halt, one, cause, log) for one in self.running()),
            ]
        )

    def halt_replaced(self, log: Log) -> None:
        """Halt the actions of the drives that a swap changed or removed."""
        replaced, self.replaced = self.replaced, []
        if log is not None:
            for old in replaced:
                for drive in old.running():
                    log += self.program.halted[-1], old.record(drive, "swap")
        call_all([partial(old.halt_all, "swap") for old in replaced])

    def abort(self, drive: DriveState, log: Log) -> None:
        """Halt the action of a drive whose firing has raised. That error is the one to report."""
        try:
            self.halt(drive, "fault", log)
        except PrimitiveError as error:
            _LOG.warning("%s", error)

    def running(self) -> list[DriveState]:
        """Return the drives that have a running action."""
        return [drive for drive in self.states if drive.running]

    def name_caller(self, priority: int | None) -> None:
        """Tell the behaviours which drive is calling them."""
        for caller in self.callers:
            caller.priority = priority

    def record(self, drive: DriveState, cause: HaltCause) -> Halt:
        """Return what observers are told when a drive's action is halted."""
        assert drive.running
        return Halt(spell(drive.running.call), cause, self.program.collection.drives[drive.number].label.text)


def call_all(functions: Iterable[Callable[[], object]]) -> None:
    """Call every function, and then raise the first error if there was one. Any others are logged."""
    errors: list[BaseException] = []
    for function in functions:
        try:
            function()
        except BaseException as error:
            errors.append(error)
    errors.sort(key=lambda error: not isinstance(error, KeyboardInterrupt))  # Ctrl-C must not be lost
    for other in errors[1:]:
        _LOG.warning("%s", other)
    if errors:
        raise errors[0]


def _noted(drive: DriveState, call: ActionCall, result: object, log: Log, code: int) -> object:
    """Return the result of a firing, once the drive and the log are up to date with it."""
    if not call.running:
        drive.running = None
    if log is not None and isinstance(result, Running):
        log += code, result.reason
    return result
