"""Faults: the reports of exceptions in a user's primitives, behaviours and worlds."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from posh import PlanError, PrimitiveError
from posh.library import LibraryError
from posh.library.loading.tracebacks import describe, format_traceback, summary, user_frames
from posh.world import SetupError, World
from posh_arena.timefmt import format_time


class Fault(Struct, frozen=True):
    """The failure of a player's own code. `file`, `line` and `column` place a primitive in the plan."""

    message: str
    seconds: float
    trace: str
    primitive: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


def fault_prefix(seconds: float, unit: int | None) -> str:
    """Return the start of a fault's message, which gives the time and any unit."""
    return f"at {format_time(seconds)}" + ("" if unit is None else f", in unit {unit},")


def fault_of(error: BaseException, world: World, doing: str, unit: int | None = None) -> Fault:
    """Return the fault for an exception. `doing` names what raised it, unless a primitive did."""
    seconds = world.now_ms / 1000
    when = fault_prefix(seconds, unit)
    if isinstance(error, PrimitiveError):
        message = f"{when} the {error.kind} '{error.name}' {error.problem}"
        frames = format_traceback(error.__cause__ or error) if error.raised else ""
        return Fault(message, seconds, frames, error.name, error.file, error.line, error.column)
    if isinstance(error, LibraryError) and not user_frames(error):
        return Fault(f"{when} {error}", seconds, "")
    trace = format_traceback(error) if user_frames(error) else ""
    return Fault(f"{when} {doing} raised {summary(error)}", seconds, trace)


def is_built_in(world: type[World]) -> bool:
    """Return whether the class itself declares `built_in = True`. A user's subclass does not inherit that."""
    return vars(world).get("built_in") is True


@contextmanager
def user_errors(world: type[World] | None = None) -> Iterator[None]:
    """Turn an error in a user's library or `world` into a SetupError, but not one in a built-in world."""
    try:
        yield
    except (SetupError, PlanError):
        raise
    except LibraryError as error:
        raise SetupError(str(error)) from error
    except (Exception, SystemExit) as error:
        if world is None or is_built_in(world):
            raise
        problem = describe(error) if user_frames(error) else summary(error)
        raise SetupError(f"in the world {world.__name__}: {problem}") from error
