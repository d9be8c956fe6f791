"""A compiled plan, which all the agents that run it share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import NamedTuple

from posh.diagnostics import Diagnostic
from posh.engine.codegen import CallSite, Line
from posh.engine.events import LogSchema
from posh.library.primitive import Kind
from posh.plan.model import Collection, Definition, Name, Plan

# As a drive's pointer: at its root. As the result of a step: back to the root, with nothing amiss.
ROOT = -1
# The other results that end a firing.
FAILED = -2  # also the result while an action runs on
ACHIEVED = -3


class Features(NamedTuple):
    """What a program does besides running its plan. Each costs time, so it is compiled in only if needed."""

    observed: bool = False
    callers: int = 0  # how many Callers it keeps informed
    latched: frozenset[str] = frozenset()  # the senses of jyPOSH's latches


class ProgramStep(NamedTuple):
    """One place that a drive's pointer can be at.

    A competence has no `following`: its function answers with the next pointer. The function of any other
    step answers whether to go on to `following`. `targets` has what each element, or else the step itself,
    names. `entered` is a pattern's code in the observers' log.
    """

    function: str
    following: int | None
    definition: Definition | None
    place: int
    targets: tuple[Name, ...]
    entered: int | None = None


class ProgramDrive(NamedTuple):
    """A drive's priority, which is the number of its group, and the first of its steps."""

    priority: int
    root: int
    once: bool


@dataclass(frozen=True, eq=False)
class Program:
    """A compiled plan. `plan` is as it was written, and the other nodes are those of its expansion."""

    plan: Plan
    expanded: Plan
    collection: Collection
    warnings: tuple[Diagnostic, ...]
    lines: tuple[Line, ...]
    constants: Mapping[str, object]
    primitives: Mapping[str, tuple[Kind, Name]]  # by the global that holds it, each distinct call
    sites: Mapping[int, CallSite]
    steps: tuple[ProgramStep, ...]
    drives: tuple[ProgramDrive, ...]
    schema: LogSchema
    halted: tuple[int, ...]  # the log's code for a halt in each drive, and last for one that a swap removed
    done: Mapping[int, int]  # by the number of a drive that is marked `once`, the log's code for its end
    equals: Mapping[int, str]  # by a drive's number, the function that tries it among its equals
    latched: Mapping[int, str]  # by a latched drive's number, the function that tells whether it is ready
    recipe: tuple[Callable[..., "Program"], tuple[object, ...]]  # how to make it again

    @cached_property
    def functions(self) -> tuple[CodeType, ...]:
        """The code for an agent none of whose actions has yet run on, and so has none to halt."""
        return self._compile("\n".join("" if line.halting else line.code for line in self.lines))

    @cached_property
    def halting_functions(self) -> tuple[CodeType, ...]:
        """The whole code, with the same line numbers as `functions`."""
        return self._compile("\n".join(line.code for line in self.lines))

    def _compile(self, source: str) -> tuple[CodeType, ...]:
        module = compile(source, f"<compiled {self.plan.file!r}>", "exec")
        return tuple(code for code in module.co_consts if isinstance(code, CodeType))

    def __deepcopy__(self, memo: object) -> "Program":
        return self

    def __reduce__(self) -> tuple[Callable[..., "Program"], tuple[object, ...]]:
        return self.recipe
