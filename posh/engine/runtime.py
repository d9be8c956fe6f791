"""A program joined to one agent's primitives and state."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from types import FunctionType
from typing import Any

from posh.engine.compiler import Program
from posh.engine.errors import PrimitiveError
from posh.engine.events import BLANK, Outcome
from posh.engine.state import ROOT, DriveState
from posh.library.loading.module_names import unprefixed
from posh.library.primitive import Kind
from posh.plan.model import Name

Callables = Mapping[Kind, Mapping[str, Callable[[], object]]]
Log = list[Any] | None


class Runtime:
    __slots__ = (
        "_globals",
        "_random",
        "_steps",
        "blank_log",
        "chained",
        "choose",
        "drives",
        "program",
        "real_time",
    )

    def __init__(
        self,
        program: Program,
        primitive: Callable[[Kind, str], Callable[[], object]],
        random: Random,
        returned_none: Callable[[Name], None],
        *,
        chained: bool,
    ) -> None:
        self._random = random
        self.program = program
        self.chained = chained
        self.real_time = program.collection.real_time
        self.blank_log: list[Any] = [BLANK] * len(program.legend.slots)
        self.drives = [DriveState(root) for root in program.roots]
        names: dict[str, Any] = {
            "__builtins__": {"TypeError": TypeError},
            "WON": Outcome.WON,
            "LOST": Outcome.LOST,
            "shuffle": random.shuffle,
            "forget": _forget,
            "returned_none": returned_none,
            **program.constants,
            **{variable: primitive(kind, name) for (kind, name), variable in program.primitives.items()},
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

        def shuffle(order: list[FunctionType]) -> None:
            self._random.shuffle(order)
            order.sort(key=lambda attempt: attempt.__name__ not in first)

        self._globals["shuffle"] = shuffle

    def blame(self, error: BaseException) -> PrimitiveError | None:
        """Find the primitive from the line that the error passed through, so that ticks need not track it."""
        site, frames = None, error.__traceback__
        while frames:
            if frames.tb_frame.f_globals is self._globals:
                site = self.program.sites.get(frames.tb_lineno)
                if site:
                    break
            frames = frames.tb_next
        if site is None:
            return None
        what = unprefixed(f"{type(error).__name__}: {error}").removesuffix(": ")
        problem = f"raised {what}" if site.calls else f"returned a value that cannot be tested ({what})"
        span = site.name.span
        return PrimitiveError(
            site.kind, site.name.text, self.program.plan.file, span.line, span.column, problem, site.calls
        )


def _forget(drive: DriveState, keys: Iterable[tuple[str, int]]) -> None:
    for key in keys:
        drive.tries.pop(key, None)
