"""What to tell a user whose own code has raised."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from posh import PlanError, PrimitiveError
from posh.library import LibraryError
from posh.library.loading.tracebacks import describe, format_traceback, own_frames, summary
from posh.world import SetupError, World
from posh_arena.timefmt import format_time


class Fault(Struct, frozen=True):
    """Why a player could not go on. `file`, `line` and `column` are in the plan, if a primitive raised."""

    message: str
    seconds: float
    trace: str
    primitive: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


def fault_prefix(seconds: float, unit: int | None) -> str:
    """How a fault's message starts."""
    return f"at {format_time(seconds)}" + ("" if unit is None else f", in unit {unit},")


def fault_of(error: BaseException, world: World, doing: str, unit: int | None = None) -> Fault:
    """`doing` names the culprit when it is not a primitive and left no frame to name it by."""
    seconds = world.now_ms / 1000
    when = fault_prefix(seconds, unit)
    cause = (error.__cause__ or error) if isinstance(error, PrimitiveError) else error
    advice = f"; {explained}" if (explained := world._advice_on_fault(cause)) else ""
    if isinstance(error, PrimitiveError):
        message = f"{when} the {error.kind} '{error.name}' {error.problem}{advice}"
        frames = format_traceback(cause) if error.raised else ""
        return Fault(message, seconds, frames, error.name, error.file, error.line, error.column)
    if isinstance(error, LibraryError) and not own_frames(error):
        return Fault(f"{when} {error}", seconds, "")
    return Fault(
        f"{when} {doing} raised {summary(error)}{advice}",
        seconds,
        format_traceback(error) if own_frames(error) else "",
    )


def is_built_in(world: type[World]) -> bool:
    """Return whether the class itself declares `built_in = True`. A user's subclass does not inherit that."""
    return vars(world).get("built_in") is True


@contextmanager
def user_errors(world: type[World] | None = None) -> Iterator[None]:
    """Turn what a user's library or `world` raises into a SetupError. Our own worlds' bugs pass through."""
    try:
        yield
    except (SetupError, PlanError):
        raise
    except LibraryError as error:
        raise SetupError(str(error)) from error
    except (Exception, SystemExit) as error:
        if world is None or is_built_in(world):
            raise
        problem = describe(error) if own_frames(error) else summary(error)
        raise SetupError(f"in the world {world.__name__}: {problem}") from error
