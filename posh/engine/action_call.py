"""The life of one call of an action that takes time: it starts, and then finishes or is halted, once."""

from functools import cached_property
from types import GeneratorType
from typing import Any

from posh.engine.binding import Binder, Function
from posh.library.running import GeneratorAction, Running, RunningAction
from posh.plan.model import Name

# What an action returns when it is not over.
ONGOING = Running, GeneratorType, RunningAction


class ActionCall:
    """One call of an action, whichever way it is written: as a generator, an object or a plain function.

    `running` is true from when it has started until it finishes or is halted. If `begin` or `advance`
    raises, it may still be running, and the caller halts it. `element` is its number in a competence.
    """

    def __init__(self, call: Name, binder: Binder, priority: int | None = None, element: int = 0) -> None:
        self.call, self.priority, self.element = call, priority, element
        self.concurrent, self._on_halt = binder.options(call.text)
        self.running = False
        self._binder = binder
        self._action: RunningAction | None = None
        self.firing = self._halt_wanted = False

    def begin(self, answer: object) -> object:
        """Take the action's first answer, and return the result of its first firing."""
        return self._fire(lambda: answer)

    def advance(self) -> object:
        """Carry the action on for one firing, and return a Running or else its result."""
        return self._fire(self._step)

    def halt(self) -> None:
        """Halt the action if it is running. From within its own firing, that waits until the firing ends."""
        if self.firing:
            self._halt_wanted = True
        elif self.running:
            self.running = False
            try:
                if self._action is not None:
                    self._action.halt()
            finally:
                if self._on_halt:
                    self._on_halt()

    def move(self, call: Name, priority: int) -> None:
        """Go on as the same call in another plan."""
        self.call, self.priority = call, priority
        if self._action is not None:
            self._action.priority = priority
        vars(self).pop("_step", None)  # the binder may have new wrappers

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_step"}

    @cached_property
    def _step(self) -> Function:
        if self._action is None:
            return self._binder.function("action", self.call)
        return self._binder.wrap("action", self.call, self._action.tick)

    def _fire(self, step: Function) -> object:
        self.firing = True
        try:
            answer = step()
            while isinstance(answer, GeneratorType | RunningAction):  # it may hand over to another
                if answer is self._action:
                    raise TypeError("its tick returned the running action itself; return RUNNING to go on")
                action = (
                    answer if isinstance(answer, RunningAction) else GeneratorAction(answer, self.call.text)
                )
                self._action = None
                action.priority = self.priority
                action.start()
                self._action, self.running = action, True
                vars(self).pop("_step", None)
                answer = self._step()
        finally:
            self.firing = False
        self.running = isinstance(answer, Running)
        if self._halt_wanted:
            self.halt()
        return answer
