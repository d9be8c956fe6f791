"""The error for a fault in a primitive."""

from dataclasses import dataclass
from traceback import TracebackException

from posh.library.errors import unprefixed
from posh.library.primitive import Kind
from posh.plan.model import Name, Plan


@dataclass(eq=False, repr=False)
class PrimitiveError(Exception):
    """The error raised when a primitive raises, even while being halted, or returns an untestable value.

    `kind` and `name` identify the primitive, and `file`, `line` and `column` give its place in the plan or in
    a file that the plan uses. `__cause__` is the original exception, with the primitive's own traceback.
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


def primitive_error(
    plan: Plan, kind: Kind, call: Name, cause: BaseException, problem: str, *, raised: bool = True
) -> PrimitiveError:
    """Return the error for one of a plan's calls. `problem` has `{}` where the `cause` is to be shown."""
    place = plan.source.of(call.span).file, call.span.line, call.span.column
    text = TracebackException(type(cause), cause, None)  # which survives a `__str__` that itself raises
    what = unprefixed(f"{type(cause).__name__}: {text}").removesuffix(": ")
    return PrimitiveError(kind, call.text, *place, problem.format(what), raised)
