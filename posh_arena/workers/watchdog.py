"""Plays a match in a worker process, and leaves notes that explain its death if it hangs or crashes.

A primitive may be stuck in C or swallow every exception, so nothing here relies on Python running again:
faulthandler's own thread writes the stack and ends the process, and whose turn it is goes to a mapped file.
"""

import faulthandler
import gc
import mmap
import multiprocessing
import os
import re
import signal
import struct
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic

from posh import parse_plan
from posh.world import NONE, SetupError
from posh_arena.match.faults import Fault, fault_prefix, user_errors
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.result import MatchResult, PlayerResult
from posh_arena.tournament.schedule import world_of

_TURN = struct.Struct("qd")  # the player, and the game time in milliseconds
_PRIMITIVE = struct.Struct("256p")  # the name of the one that is running, if anyone has noted it
_UNIT = struct.Struct("q")  # whose agent is running, in a world where each has one
_UNIT_AT = _TURN.size + _PRIMITIVE.size
_PAGE = _UNIT_AT + _UNIT.size
_WORLD, _SETTING_UP = -1, -2
_FRAME = re.compile(r'  File "(.*)", line (\d+) in (.*)')
_ANY_PLAN = "((SDC life (drives ((rest (trigger ()) wait)))))"
_prepared: set[tuple[str, str | None]] = set()
_preparing = threading.Lock()


def prepare(match: Match, say: Callable[[str], None] = lambda _: None) -> None:
    """Do the slow work of a match's world, once in this process."""
    key = match.world, match.world_code.digest if match.world_code else None
    with _preparing:
        if key not in _prepared:
            kind = world_of(match)
            with user_errors(kind):
                kind.prepare(say)
            _prepared.add(key)


def settle_in(notes: Path) -> None:
    """What a new worker process does first."""
    os.dup2(2, 1)  # what a user's code prints must not spoil the results
    sys.stdout = sys.stderr
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a handler in Python would wait for a stuck primitive
    if sys.platform != "win32":
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # or a pause by Ctrl-Z would count as a hang
    threading.Thread(target=_follow_parent, args=(notes,), daemon=True).start()
    parse_plan(_ANY_PLAN)  # loads the grammar, which must not count against the first match's timeout


def _follow_parent(notes: Path) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    with suppress(OSError):
        notes.unlink()
    os._exit(1)


def play_watched(match: Match, notes: Path, timeout: float) -> MatchResult:
    """The process ends if the match stands still for `timeout` seconds. Raises if the match cannot start."""
    with watching(notes, timeout) as watch:
        is_first = not _prepared
        prepare(match)
        # The last match is a tangle of cycles that hold large arrays, and Python would let dozens pile up.
        gc.collect()
        if is_first:
            gc.freeze()  # numba's objects would make every collection slow
        return watch.play(match)


@contextmanager
def watching(notes: Path, timeout: float) -> Iterator["Watch"]:
    with notes.open("w+b", buffering=0) as file:
        file.write(_TURN.pack(_SETTING_UP, 0) + _PRIMITIVE.pack(b"") + _UNIT.pack(NONE))
        with mmap.mmap(file.fileno(), _PAGE) as page:
            faulthandler.enable(file, all_threads=False)
            try:
                yield Watch(page, file.fileno(), timeout)
            finally:
                faulthandler.cancel_dump_traceback_later()
                faulthandler.disable()


class Watch:
    def __init__(self, page: mmap.mmap, descriptor: int, timeout: float) -> None:
        self._page, self._descriptor, self._timeout = page, descriptor, timeout
        self._wind_at = 0.0

    def start(self, match: Match, timeout: float | None = None) -> Runner:
        """`timeout` is for setting up alone."""
        self.set_up(timeout)
        runner = Runner(match)
        for player, seat in enumerate(runner.controllers):
            vars(seat)["take_turn"] = self._noted(player, seat.take_turn)
            seat.note_unit = partial(_UNIT.pack_into, self._page, _UNIT_AT)
        return runner

    def set_up(self, timeout: float | None = None) -> None:
        _TURN.pack_into(self._page, 0, _SETTING_UP, 0)
        self.wind(timeout)

    def note_primitive(self, name: bytes) -> None:
        _PRIMITIVE.pack_into(self._page, _TURN.size, name)

    def rest(self) -> None:
        """Standing still is no hang until the next turn, or the next `wind`."""
        faulthandler.cancel_dump_traceback_later()
        self._wind_at = 0.0

    def play(self, match: Match) -> MatchResult:
        runner = self.start(match)
        try:
            return runner.finish()
        except BaseException as error:  # a primitive may even raise KeyboardInterrupt
            player, now_ms = _TURN.unpack_from(self._page)
            if isinstance(error, SetupError):
                return _spoilt(match, player, now_ms, str(error), "")
            problem, unit = f"{_culprit(match, player)} raised {error!r}", _unit_in(self._page[:])
            return _spoilt(match, player, now_ms, problem, traceback.format_exc(), unit=unit)

    def _noted(self, player: int, take_turn: Callable[[int], bool]) -> Callable[[int], bool]:
        page, note = self._page, _TURN.pack_into

        def noted(now_ms: int) -> bool:
            if monotonic() > self._wind_at:
                self.wind()
            note(page, 0, player, now_ms)
            sound = take_turn(now_ms)
            note(page, 0, _WORLD, now_ms)
            return sound

        return noted

    def wind(self, timeout: float | None = None) -> None:
        """Winding starts a thread, which costs too much to do at every turn."""
        slack = self._timeout / 10
        faulthandler.dump_traceback_later(
            (timeout or self._timeout) + slack, file=self._descriptor, exit=True
        )
        self._wind_at = 0.0 if timeout else monotonic() + slack


def post_mortem(match: Match, notes: Path, exit_code: int, timeout: float) -> MatchResult:
    """The result of a match whose worker died, from the notes that it left."""
    data = notes.read_bytes()
    player, now_ms = _TURN.unpack_from(data) if len(data) >= _TURN.size else (_SETTING_UP, 0)
    primitive = _PRIMITIVE.unpack_from(data, _TURN.size)[0] if len(data) >= _PAGE else b""
    dump = data[_PAGE:].decode(errors="replace")
    if dump.startswith("Timeout"):
        problem = f"hung for {timeout:g} s"
    elif exit_code < 0:
        problem = f"lost its worker to signal {-exit_code} ({signal.strsignal(-exit_code)})"
    else:
        problem = f"ended its worker with exit status {exit_code}"
    codes = [match.world_code, *(code for entrant in match.contenders for code in entrant.libraries)]
    files = {  # faulthandler writes only ASCII
        module.file.encode("ascii", "backslashreplace").decode(): module.file
        for code in filter(None, codes)
        for module in code.modules
    }
    frames = [(files[file], line, name) for file, line, name in _FRAME.findall(dump) if file in files]
    if frames:
        file, line, name = frames[0]
        problem += f", in {name} ({Path(file).name}, line {line})"
    trace = "\n".join(f'  File "{file}", line {line}, in {name}' for file, line, name in reversed(frames))
    named = primitive.decode(errors="replace") or None
    culprit = f"the primitive '{named}'" if named else _culprit(match, player)
    return _spoilt(match, player, now_ms, f"{culprit} {problem}", trace, named, _unit_in(data))


def _unit_in(notes: bytes) -> int | None:
    unit = _UNIT.unpack_from(notes, _UNIT_AT)[0] if len(notes) >= _PAGE else NONE
    return None if unit == NONE else unit


def _culprit(match: Match, player: int) -> str:
    if player >= 0:
        return f"the turn of {match.contenders[player].name}"
    return "the world" if player == _WORLD else "setting up"


def _spoilt(
    match: Match,
    culprit: int,
    now_ms: float,
    problem: str,
    trace: str,
    primitive: str | None = None,
    unit: int | None = None,
) -> MatchResult:
    """As with any fault, the other player wins by it. If it was nobody's turn, the fault is everybody's."""
    seconds, setup = now_ms / 1000, match.setup
    fault = Fault(f"{fault_prefix(seconds, unit)} {problem}", seconds, trace, primitive)
    sound = [player for player in range(len(match.contenders)) if 0 <= culprit != player]
    return MatchResult(
        winner=sound[0] if sound else None,
        reason=fault.message,
        game_seconds=seconds,
        state_hash="",
        cpu_seconds=0.0,
        world=match.world,
        map=(setup.map or "") if isinstance(setup.map, str | None) else setup.map.file,
        seed=setup.seed,
        players=tuple(
            PlayerResult(entrant.name, "won", 0, {}, {})
            if player in sound
            else PlayerResult(entrant.name, "fault", 0, {}, {}, fault)
            for player, entrant in enumerate(match.contenders)
        ),
        events=(),
    )
