"""Watches a match inside a worker process, and turns a hang or a crash into a result with a fault."""

from collections.abc import Callable
from pathlib import Path
from sysconfig import get_path

from msgspec.structs import astuple

from posh.library.loading.tracebacks import format_traceback, summary
from posh.library.packages import OUR_PACKAGES, TOOLKIT_ROOT
from posh.world import SetupError
from posh_arena.faults import Fault, WorldError, fault_prefix, user_errors
from posh_arena.match.model import Match, world_of
from posh_arena.match.runner import Runner
from posh_arena.result import MatchResult, PlayerResult
from posh_arena.workers.watchdog import UNKNOWN, WORLD, Activity, Watchdog, WorkerDeath

_NOT_USERS = [Path(get_path("stdlib")), Path(get_path("purelib")), *map(TOOLKIT_ROOT.joinpath, OUR_PACKAGES)]


class NoPlayersFault(Fault, frozen=True):
    """A fault of the world, or one whose cause is not known. Every player's result holds it."""


def prepare_world(match: Match, notify: Callable[[str], None]) -> None:
    """Do the slow work that a world's matches share, with no timeout. Raises SetupError."""
    kind = world_of(match)
    with user_errors(kind):
        kind.prepare(notify)


def start_watched(match: Match, watchdog: Watchdog, setup_seconds: float | None = None) -> Runner:
    """Set up a match that reports its turns to the watchdog. Raises SetupError or PlanError."""
    watchdog.begin_setup(setup_seconds)
    runner = Runner(match, turn_hooks=[watchdog.note_turn])
    for controller in runner.controllers:
        controller.unit_hooks.append(watchdog.note_unit)
    return runner


def death_fault(match: Match | None, death: WorkerDeath) -> Fault:
    """Describe a worker's death, with the place in the user's own code if there is one."""
    problem = f"{_culprit(match, death.activity)} {death.cause}{death_place(match, death)}"
    frames = reversed(_user_frames(match, death))
    trace = "\n".join(f'  File "{file}", line {line}, in {name}' for file, line, name in frames)
    return _fault(death.activity, problem, trace)


def death_place(match: Match | None, death: WorkerDeath) -> str:
    """Return the clause that places a death in the user's code, or nothing if its stack is not known."""
    frames = _user_frames(match, death)[:1]
    return "".join(f", in {name} ({Path(file).name}, line {line})" for file, line, name in frames)


def players_at_fault(match: Match, activity: Activity) -> list[int]:
    """Return the player whose turn it was, or all of them if it was nobody's."""
    players = range(len(match.contenders))
    return [activity.turn] if activity.turn in players else list(players)


def fault_result(match: Match, activity: Activity, fault: Fault) -> MatchResult:
    """Return the result of a match that a fault cut off. A player who is not at fault wins."""
    setup, at_fault = match.setup, players_at_fault(match, activity)
    if at_fault != [activity.turn]:
        fault = NoPlayersFault(*astuple(fault))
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


def error_result(match: Match, activity: Activity, error: BaseException) -> MatchResult:
    """Return the result of a match that an exception cut off."""
    if isinstance(error, WorldError):
        return fault_result(match, Activity(WORLD), error.fault)
    if isinstance(error, SetupError):
        return fault_result(match, activity, _fault(activity, str(error), ""))
    problem = f"{_culprit(match, activity)} raised {summary(error)}"
    return fault_result(match, activity, _fault(activity, problem, format_traceback(error)))


def _user_frames(match: Match | None, death: WorkerDeath) -> list[tuple[str, str, str]]:
    libraries = (code for one in match.contenders for code in one.libraries) if match else ()
    files = {  # faulthandler writes only ASCII
        module.file.encode("ascii", "backslashreplace").decode(): module.file
        for bundle in filter(None, [match.world_code if match else None, *libraries])
        for module in bundle.modules
    }
    return [
        (files.get(file, file), line, name)
        for file, line, name in death.frames
        if file in files or not (file.startswith("<") or any(map(Path(file).is_relative_to, _NOT_USERS)))
    ]


def _fault(activity: Activity, problem: str, trace: str) -> Fault:
    prefix = fault_prefix(activity.seconds, activity.unit)
    return Fault(f"{prefix} {problem}", activity.seconds, trace, activity.primitive)


def _culprit(match: Match | None, activity: Activity) -> str:
    if activity.primitive:
        return f"the primitive '{activity.primitive}'"
    if match and activity.turn in range(len(match.contenders)):
        return f"the turn of {match.contenders[activity.turn].name}"
    return {WORLD: "the world", UNKNOWN: "the match"}.get(activity.turn, "setting up")
