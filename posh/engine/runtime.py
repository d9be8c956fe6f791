"""Runs a compiled plan for one agent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf
from random import Random
from traceback import walk_tb
from types import FunctionType
from typing import Any

from posh.engine.compiler import ROOT, Program
from posh.engine.events import BLANK, Outcome
from posh.library.errors import unprefixed
from posh.library.primitive import Kind
from posh.plan.model import Name

Bind = Callable[[Kind, str], Callable[[], object]]  # gives the function for a primitive's name
Log = list[Any] | None


@dataclass(eq=False, repr=False)
class PrimitiveError(Exception):
    """The error raised by a tick in which a primitive raised, or returned a value that cannot be tested.

    `kind` and `name` identify the primitive, and `file`, `line` and `column` give its place in the plan.
    `__cause__` is the original exception, with the primitive's own traceback.
    """

    kind: str
    name: str
    file: str
    line: int
    column: int
    problem: str
    raised: bool = True  # false if it returned a value that cannot be tested

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: the {self.kind} '{self.name}' {self.problem}"


@dataclass(slots=True)
class DriveState:
    """What a drive remembers between ticks. `root` and `pointer` index the program's steps."""

    root: int
    pointer: int = ROOT
    last_fired: float = -inf
    tries: dict[tuple[str, int], int] = field(default_factory=dict)  # by competence and element number


class Runtime:
    """A program bound to one agent's primitives, with the state of each of its drives."""

    def __init__(
        self, program: Program, bind: Bind, random: Random, on_none: Callable[[Name], None], chained: bool
    ) -> None:
        self.program, self.chained, self._random = program, chained, random
        self._globals: dict[str, Any] = {}
        self.real_time = program.collection.real_time
        self.blank_log: list[Any] = [BLANK] * len(program.schema.slots)
        self.drives = [DriveState(root) for root in program.roots]
        names: dict[str, Any] = {
            "__builtins__": {"TypeError": TypeError},
            "WON": Outcome.WON,
            "LOST": Outcome.LOST,
            "shuffle": random.shuffle,
            "forget": _forget,
            "returned_none": on_none,
            **program.constants,
            **{variable: bind(kind, name) for (kind, name), variable in program.primitives.items()},
            **{f"d{number}": state for number, state in enumerate(self.drives)},
        }
        for code in program.functions:
            # Python tunes a code object to the globals that it runs with, so each agent gets a copy.
            names[code.co_name] = FunctionType(code.replace(), names)
        self._globals = names
        self.choose: Callable[[float, Log], DriveState | Outcome] = names["choose"]
        self._steps: list[tuple[Callable[[DriveState, Log], int], int | None]] = [
            (names[step.function], step.following) for step in program.steps
        ]

    def close(self) -> None:
        """Break the cycle of the functions and their globals, which would keep a whole game in memory."""
        self._globals.clear()

    __del__ = close

    def fire(self, drive: DriveState, log: Log) -> None:
        """Take one step, or at the chain pace go on until the drive is back at its root."""
        pointer = drive.root if drive.pointer == ROOT else drive.pointer
        drive.pointer = ROOT  # where it stays if a primitive raises, as it would after a failure
        visited: set[int] | None = None
        while True:
            function, following = self._steps[pointer]
            if following is None:
                competence, pointer = pointer, function(drive, log)
                if pointer == ROOT:
                    return
                visited = visited or set()
                visited.add(competence)
            else:
                # Spliced patterns share their functions, so only the table knows the place.
                if log is not None and (step := self.program.steps[pointer]).entered is not None:
                    log += step.entered, step.place
                if not function(drive, log) or following == ROOT:
                    return
                pointer = following
            if not self.chained or (visited and pointer in visited):
                drive.pointer = pointer
                return

    def favour(self, drives: Iterable[int]) -> None:
        """From now on, try these drives before their equals."""
        first = {self.program.equals.get(number) for number in drives}
        random = self._random

        def shuffle(order: list[FunctionType]) -> None:
            random.shuffle(order)
            order.sort(key=lambda attempt: attempt.__name__ not in first)

        self._globals["shuffle"] = shuffle

    def blame(self, error: BaseException) -> PrimitiveError | None:
        """Return the error as a PrimitiveError, or None if it did not pass through a primitive's call.

        The primitive is found from the compiled line in the trace, so that ticks need not track it.
        """
        lines = (line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is self._globals)
        if not (site := next(filter(None, map(self.program.sites.get, lines)), None)):
            return None
        what = unprefixed(f"{type(error).__name__}: {error}").removesuffix(": ")
        problem = f"raised {what}" if site.calls else f"returned a value that cannot be tested ({what})"
        place = self.program.plan.file, site.name.span.line, site.name.span.column
        return PrimitiveError(site.kind, site.name.text, *place, problem, site.calls)


def _forget(drive: DriveState, keys: Iterable[tuple[str, int]]) -> None:
    for key in keys:
        drive.tries.pop(key, None)
