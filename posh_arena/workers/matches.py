"""Plays matches inside a worker process, and turns a hang or a crash into a result with a fault."""

import gc
import threading
import traceback
from collections.abc import Callable
from pathlib import Path

from posh import PlanError
from posh.world import SetupError
from posh_arena.faults import Fault, fault_prefix, user_errors
from posh_arena.match.model import Match, world_of
from posh_arena.match.runner import Runner
from posh_arena.result import MatchResult, PlayerResult
from posh_arena.workers.child import Connection
from posh_arena.workers.watchdog import SETTING_UP, UNKNOWN, WORLD, Activity, Watchdog, WorkerDeath

_prepared: set[tuple[str, str | None]] = set()
_preparing = threading.Lock()


def prepare_world(match: Match, notify: Callable[[str], None] = lambda _: None) -> None:
    """Do the slow work that a world's matches share, once in this process. Raises SetupError."""
    key = match.world, match.world_code.digest if match.world_code else None
    with _preparing:
        if key not in _prepared:
            kind = world_of(match)
            with user_errors(kind):
                kind.prepare(notify)
            _prepared.add(key)


def serve(connection: Connection) -> None:
    """Answer each (match, timeout) with the match's result, or with the error that kept it from starting."""
    gc.set_threshold(100_000)  # a match makes many objects, and few cycles
    while True:
        match, connection.watchdog.timeout = connection.receive()
        reply: MatchResult | Exception
        try:
            reply = _play(match, connection.watchdog)
        # The class of an error may be a user's, which the parent could not unpickle.
        except PlanError as error:
            reply = PlanError(error.diagnostics)
        except SetupError as error:
            reply = SetupError(error.problem, hint=error.hint)
        except Exception:
            reply = RuntimeError(f"a worker could not start a match:\n{traceback.format_exc()}")
        connection.watchdog.reset()
        connection.send(reply)


def start_watched(match: Match, watchdog: Watchdog, setup_seconds: float | None = None) -> Runner:
    """Set up a match that reports its turns to the watchdog. Raises SetupError or PlanError."""
    watchdog.begin_setup(setup_seconds)
    runner = Runner(match)
    runner.turn_hooks.append(watchdog.note_turn)
    for controller in runner.controllers:
        controller.unit_hooks.append(watchdog.note_unit)
    return runner


def death_fault(match: Match | None, death: WorkerDeath) -> Fault:
    """Describe a worker's death, with the place in the user's own code if there is one."""
    libraries = (code for one in match.contenders for code in one.libraries) if match else ()
    files = {  # faulthandler writes only ASCII
        module.file.encode("ascii", "backslashreplace").decode(): module.file
        for bundle in filter(None, [match.world_code if match else None, *libraries])
        for module in bundle.modules
    }
    frames = [(files[file], line, name) for file, line, name in death.frames if file in files]
    problem = f"{_culprit(match, death.activity)} {death.cause}"
    if frames:
        file, line, name = frames[0]
        problem += f", in {name} ({Path(file).name}, line {line})"
    trace = "\n".join(f'  File "{file}", line {line}, in {name}' for file, line, name in reversed(frames))
    return _fault(death.activity, problem, trace)


def players_at_fault(match: Match, activity: Activity) -> list[int]:
    """Return the player whose turn it was, or all of them if it was nobody's."""
    players = range(len(match.contenders))
    return [activity.turn] if activity.turn in players else list(players)


def fault_result(match: Match, activity: Activity, fault: Fault) -> MatchResult:
    """Return the result of a match that a fault cut off. A player who is not at fault wins."""
    setup, at_fault = match.setup, players_at_fault(match, activity)
    return MatchResult(
        winner=next((player for player in range(len(match.contenders)) if player not in at_fault), None),
        reason=fault.message,
        game_seconds=fault.seconds,
        state_hash="",
        cpu_seconds=0.0,
        world=match.world,
        map=(setup.map or "") if isinstance(setup.map, str | None) else setup.map.file,
        seed=setup.seed,
        players=tuple(
            PlayerResult(contender.name, "fault", 0, {}, {}, fault)
            if player in at_fault
            else PlayerResult(contender.name, "won", 0, {}, {})
            for player, contender in enumerate(match.contenders)
        ),
        events=(),
    )


def _play(match: Match, watchdog: Watchdog) -> MatchResult:
    watchdog.note_turn(SETTING_UP, 0)
    watchdog.cancel()  # a world may take minutes to compile
    is_first = not _prepared
    prepare_world(match)
    # A user's world may be a tangle of cycles that hold large arrays, and Python would let dozens pile up.
    gc.collect()
    if is_first:
        gc.freeze()  # numba's objects would make every collection slow
    runner = start_watched(match, watchdog)
    try:
        return runner.finish()
    except BaseException as error:  # a primitive may even raise KeyboardInterrupt
        activity = watchdog.activity()
        if isinstance(error, SetupError):
            fault = _fault(Activity(activity.turn, activity.seconds), str(error), "")
        else:
            fault = _fault(activity, f"{_culprit(match, activity)} raised {error!r}", traceback.format_exc())
        return fault_result(match, activity, fault)
    finally:
        runner.close()


def _fault(activity: Activity, problem: str, trace: str) -> Fault:
    prefix = fault_prefix(activity.seconds, activity.unit)
    return Fault(f"{prefix} {problem}", activity.seconds, trace, activity.primitive)


def _culprit(match: Match | None, activity: Activity) -> str:
    if activity.primitive:
        return f"the primitive '{activity.primitive}'"
    if match and activity.turn in range(len(match.contenders)):
        return f"the turn of {match.contenders[activity.turn].name}"
    return {WORLD: "the world", UNKNOWN: "the match"}.get(activity.turn, "setting up")
