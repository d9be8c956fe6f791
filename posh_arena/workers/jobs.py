"""The jobs that a match worker does: loading users' code, preparing a world, and playing a match."""

import gc
import sys
import traceback
from collections.abc import Callable
from typing import NamedTuple

from posh import PlanError
from posh.library.loading.tracebacks import format_traceback, summary
from posh.library.packages import OUR_PACKAGES
from posh.world import SetupError
from posh_arena.faults import user_errors
from posh_arena.match.model import Match, world_of
from posh_arena.match.runner import Runner
from posh_arena.result import MatchResult
from posh_arena.review.counting import finish_reviewed
from posh_arena.workers.child import Connection
from posh_arena.workers.code_digests import installed_digest
from posh_arena.workers.matches import error_result
from posh_arena.workers.watchdog import Shutdown

_MIN_LOADING_SECONDS = 10  # imports are slow however short a turn is
_PREPARING_TIMEOUTS = 10
_prepared: dict[tuple[str, str | None], str] = {}


class Notice(NamedTuple):
    """What a worker's wait is for."""

    text: str


def serve(connection: Connection) -> None:
    """Answer each (timeout, job, arguments) with what the job returns, or with the error that it raises."""
    gc.set_threshold(100_000)  # a match makes many objects, and few cycles
    while True:
        connection.watchdog.timeout, job, arguments = connection.receive()
        try:
            reply = job(connection, *arguments)
        except Shutdown:
            raise
        # The class of an error may be a user's, which the parent could not unpickle.
        except PlanError as error:
            reply = PlanError(error.diagnostics)
        except SetupError as error:
            reply = SetupError(error.problem, hint=error.hint)
        except KeyboardInterrupt as error:  # no terminal's reaches a worker, so this is a user's
            reply = SetupError(f"setting up raised {summary(error)}\n{format_traceback(error)}")
        except Exception:
            reply = RuntimeError(f"a worker failed:\n{traceback.format_exc()}")
        connection.check_pipe()
        connection.watchdog.reset()
        connection.send(reply)


def call_job(connection: Connection, function: Callable[..., object], *arguments: object) -> object:
    """Return what a function that loads users' code returns, unless it hangs."""
    connection.watchdog.begin_setup(max(connection.watchdog.timeout, _MIN_LOADING_SECONDS))
    return function(*arguments)


def prepare_job(connection: Connection, match: Match) -> str:
    """Do the slow work that a world's matches share, once, and return the digest of the installed code."""
    key, watchdog = world_key(match), connection.watchdog
    if key not in _prepared:
        watchdog.begin_setup(max(watchdog.timeout, _MIN_LOADING_SECONDS))
        kind = world_of(match)
        if kind.prepare.__module__.partition(".")[0] in OUR_PACKAGES:
            watchdog.cancel()  # it may take minutes to compile
        else:
            watchdog.restart(max(_PREPARING_TIMEOUTS * watchdog.timeout, _MIN_LOADING_SECONDS))
        with user_errors(kind):
            kind.prepare(lambda text: connection.send(Notice(str(text))))
        if not _prepared:
            gc.collect()
            gc.freeze()  # numba's objects would make every collection slow
        _prepared[key] = installed_digest(match)
    return _prepared[key]


def play_job(connection: Connection, match: Match, digest: str) -> MatchResult:
    """Return a match's result, which holds any fault. `digest` is what `prepare_job` gave for the run."""
    if prepare_job(connection, match) != digest:
        raise SetupError(
            "a worker has another version of posh or of the world than the run began with, "
            "so its results could not be compared"
        )
    watchdog = connection.watchdog
    runner, failed_in = None, None

    def on_turn(player: int, now_ms: float) -> None:
        nonlocal failed_in
        connection.check_pipe()
        if sys.exception():  # the match is being closed, which takes turns of its own
            failed_in = failed_in or watchdog.activity()
        watchdog.note_turn(player, now_ms)

    watchdog.begin_setup()
    # A user's world may be a tangle of cycles that hold large arrays, and Python would let dozens pile up.
    gc.collect()
    try:
        with Runner(match, turn_hooks=[on_turn]) as runner:
            for controller in runner.controllers:
                controller.unit_hooks.append(watchdog.note_unit)
            return finish_reviewed(runner)
    except BaseException as error:  # a primitive may even raise KeyboardInterrupt
        if isinstance(error, Shutdown) or (runner is None and _stops_every_match(error)):
            raise
        return error_result(match, failed_in or watchdog.activity(), error)


def world_key(match: Match) -> tuple[str, str | None]:
    """Return what tells a match's world from any other."""
    return match.world, match.world_code.digest if match.world_code else None


def _stops_every_match(error: BaseException | None) -> bool:
    """Return whether a failure to start is a mistake in a plan, or a package that this machine lacks."""
    while error and not isinstance(error, PlanError | ImportError):
        error = error.__cause__
    return error is not None
