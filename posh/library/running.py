"""Actions that take time: the answer RUNNING, and the object that keeps the state of one running call."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from typing import NoReturn

from posh.library.copying import CopyError


@dataclass(frozen=True, slots=True, repr=False)
class Running:
    """The answer of an action that has neither succeeded nor failed yet. `reason` is what it waits for."""

    reason: str = ""

    def waiting_for(self, reason: str) -> "Running":
        """Return RUNNING with a reason for the debugger, such as "50 more minerals"."""
        return Running(str(reason))

    def __repr__(self) -> str:
        return f"RUNNING.waiting_for({self.reason!r})" if self.reason else "RUNNING"


RUNNING = Running()


class RunningAction(ABC):
    """One call of an action that takes time, with its own state. The action returns a new one for each call.

    The agent calls `start` and `tick` at once, and `tick` at each later firing. Unless a tick finishes the
    action, it calls `halt` exactly once.
    """

    priority: int | None = None
    """The priority of the drive that runs it, as `Caller.priority` gives it. A swap keeps it true."""

    def start(self) -> None:  # noqa: B027
        """Begin. If this raises, the action has not started, and is not halted."""

    @abstractmethod
    def tick(self) -> object:
        """Do one firing's work. Return RUNNING to go on, or else whether the action succeeded."""

    def halt(self) -> None:  # noqa: B027
        """Stop, and release whatever the action holds."""


class GeneratorAction(RunningAction):
    """A generator as a running action: each `yield` ends one firing, and may say what it waits for."""

    def __init__(self, generator: Generator[object, None, object], name: str) -> None:
        self._generator, self._name = generator, name

    def tick(self) -> object:
        try:
            yielded = next(self._generator)
        except StopIteration as end:
            return end.value
        if isinstance(yielded, str):
            return Running(str(yielded))
        return yielded if isinstance(yielded, Running) else RUNNING

    def halt(self) -> None:
        self._generator.close()

    def __reduce__(self) -> NoReturn:
        raise CopyError(
            f"the action '{self._name}' is a generator in mid-run, which Python cannot copy or pickle;"
            " wait until it ends, or make it return a posh.RunningAction",
            holder="",
        )


class Caller:
    """Tells a behaviour which drive is calling it. Keep one as an attribute, where the agent will find it.

    `priority` is the number of that drive's group, from 0 at the top, while its trigger is read, it fires or
    its action is halted. At any other time it is None.
    """

    __slots__ = ("priority",)

    def __init__(self) -> None:
        self.priority: int | None = None
