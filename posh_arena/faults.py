"""Faults: the reports of exceptions in a user's primitives, behaviours and worlds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import force_setattr

from posh import PlanError, PrimitiveError
from posh.fileio import storable_text
from posh.library import LibraryError
from posh.library.loading.tracebacks import describe, format_traceback, summary, user_frames
from posh.timefmt import format_time
from posh.world import SetupError, World
from posh_arena.working_folder import WorkingFolder


class Fault(Struct, frozen=True):
    """The failure of a player's code or a world's. `file`, `line` and `column` place a primitive's call."""

    message: str
    seconds: float
    trace: str
    primitive: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None

    def __post_init__(self) -> None:
        for field in "message", "trace", "file":
            if text := getattr(self, field):
                force_setattr(self, field, storable_text(text))


class WorldError(SetupError):
    """A user's world has raised, or given a wrong answer. It is no player's fault.

    A plain SetupError from a world is different: that is its refusal of a set-up.
    """

    def __init__(self, message: str, fault: Fault | None = None) -> None:
        super().__init__(storable_text(message))
        self.fault = fault or Fault(message, 0.0, "")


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
def user_errors(world: type[World] | None = None, now_ms: Callable[[], float] = float) -> Iterator[None]:
    """Run users' code, and come back from any folder that it changes to.

    An error in a library becomes a SetupError, and one in a `world` that is not built in becomes a
    WorldError, whose fault is timed by `now_ms`.
    """
    try:
        with WorkingFolder().entered():
            yield
    except (SetupError, PlanError, KeyboardInterrupt):
        raise
    except LibraryError as error:
        raise SetupError(str(error)) from error
    except BaseException as error:
        if world is None or is_built_in(world):
            raise
        raise world_error(error, world, now_ms() / 1000) from error


def world_error(error: BaseException, world: type[World], seconds: float) -> WorldError:
    """Return the WorldError for an exception that a world raised."""
    is_theirs = bool(user_frames(error))
    fault = Fault(
        f"{fault_prefix(seconds, None)} the world {world.__name__} raised {summary(error)}",
        seconds,
        format_traceback(error) if is_theirs else "",
    )
    return WorldError(f"in the world {world.__name__}: {(describe if is_theirs else summary)(error)}", fault)
