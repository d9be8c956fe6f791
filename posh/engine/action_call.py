"""The life of one call of an action that takes time: it starts, and then finishes or is halted, once."""

from types import GeneratorType
from typing import Any

from posh.engine.binding import Binder, Function
from posh.library.running import GeneratorAction, Running, RunningAction
from posh.plan.model import Name

_HANDOVERS = GeneratorType, RunningAction
# What an action returns when it is not over.
ONGOING = Running, *_HANDOVERS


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
        self._step: Function | None = None  # does one firing
        self.firing = self._halt_wanted = False

    def begin(self, answer: object) -> object:
        """Take the action's first answer, and return the result of its first firing."""
        return self._fire(lambda: answer)

    def advance(self) -> object:
        """Carry the action on for one firing, and return a Running or else its result."""
        return self._fire(self._step or self._bind_step())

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
        self._step = None  # the binder may have new wrappers

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_step": None}

    def _bind_step(self) -> Function:
        if self._action is None:
            self._step = self._binder.function("action", self.call)
        else:
            self._step = self._binder.wrap("action", self.call, self._action.tick)
        return self._step

    def _fire(self, step: Function) -> object:
        self.firing = True
        try:
            answer = step()
            # It may hand over to another. Testing for an abstract class is slow, so RUNNING is spared it.
            while type(answer) is not Running and isinstance(answer, _HANDOVERS):
                if answer is self._action:
                    raise TypeError("its tick returned the running action itself; return RUNNING to go on")
                action = (
                    answer if isinstance(answer, RunningAction) else GeneratorAction(answer, self.call.text)
                )
                self._action = None
                action.priority = self.priority
                action.start()
                self._action, self.running = action, True
                answer = self._bind_step()()
        finally:
            self.firing = False
        self.running = isinstance(answer, Running)
        if self._halt_wanted:
            self.halt()
        return answer
