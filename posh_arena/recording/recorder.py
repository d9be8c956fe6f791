"""Turns a match, as it is played, into records."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from pathlib import Path

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from posh.engine import Tick
from posh.engine.events import BLANK, LogSchema
from posh.fileio import write_atomically
from posh.library.primitive import Kind
from posh.world import Event
from posh_arena.libraries import PathLike
from posh_arena.match.faults import user_errors
from posh_arena.match.instrumentation import FailedAction, Function, InstrumentedAgent
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.recording import format as fmt
from posh_arena.recording.fingerprints import world_digest
from posh_arena.recording.format import Chunk, End, RecordedPlan, RecordingError, RecordingHeader, Ticks
from posh_arena.recording.values import is_storable, to_storable
from posh_arena.result import MatchResult
from posh_arena.timefmt import format_time

# These bound the work of a seek, which unpacks one chunk.
_CHUNK_FRAMES = 64
_CHUNK_STEPS = 2048
_encode = msgspec.msgpack.Encoder().encode


class Recorder:
    """Attach it to a runner that has not yet played. `take` gives the records so far, as bytes.

    They are the same whether they go to a file or down a pipe to `Recording.append`.
    """

    def __init__(self, runner: Runner) -> None:
        from posh_arena.recording.frames import Sampler  # loads numpy

        self.now_ms: float = runner.world.now_ms
        self._runner = runner
        self._sampler = Sampler(runner.world)
        self._sampled_ms = self._frame_due_ms = -inf
        self._has_ending = False
        self._records = [fmt.pack(_header(runner))]
        self._allowance: fmt.Allowance | None = fmt.Allowance()  # None once it has run out
        self._numbers: dict[RecordedPlan, int] = {}
        self._chunks = self._steps = self._plans = self._events = self._applied = 0
        self._ticks: list[Ticks] = []
        self._legends: dict[int, tuple[LogSchema, int]] = {}  # by id, which is quicker than hashing one
        self._writing: list[_Scribe] = []
        for player, seat in enumerate(runner.controllers):
            seat.for_each_agent(partial(_Scribe, self, player))
        runner.step_hooks.append(self._before_step)

    def take(self) -> list[bytes]:
        """All that has happened since the last call, with a frame of the present moment."""
        self._catch_up()
        return self._hand_over()

    def finish(self, result: MatchResult) -> list[bytes]:
        """The last records."""
        self._catch_up()
        return self._hand_over(End(self._chunks, _typed(result)))

    def abandon(self, problem: str) -> list[bytes]:
        """The last records of a match that cannot be finished. The world is asked for nothing more."""
        # Ctrl-C may have come in the middle of a tick, or of storing one.
        faulted = any(seat.fault for seat in self._runner.controllers)
        for at, run in enumerate(self._ticks):
            whole = len(run.logs) - (run.raised and not faulted)
            self._ticks[at] = replace(
                run, times_ms=run.times_ms[:whole], logs=run.logs[:whole], raised=run.raised and faulted
            )
        self._ticks = [run for run in self._ticks if run.logs]
        self._cut()
        return self._hand_over(End(self._chunks, None, problem))

    def open_run(self, scribe: "_Scribe", legend: LogSchema) -> Ticks:
        if id(legend) not in self._legends:
            marks = (
                tuple((kind, node.span.start, node.span.end) for kind, node in part)
                for part in (legend.slots, legend.codes)
            )
            key = RecordedPlan(legend.plan.file, legend.plan.text, *marks)
            self._legends[id(legend)] = legend, self._numbers.setdefault(key, len(self._numbers))
        self._writing.append(scribe)
        self._ticks.append(Ticks(scribe.player, scribe.number, self._legends[id(legend)][1], [], [], {}))
        return self._ticks[-1]

    def note_fault(self, run: Ticks) -> None:
        self._ticks[self._ticks.index(run)] = replace(run, raised=True)

    def _catch_up(self) -> None:
        with user_errors(type(self._runner.world)):
            now, ended = self._runner.world.now_ms, self._runner.ending is not None
            if now != self._sampled_ms or ended != self._has_ending:
                self._sample(now)
            self._has_ending = ended
        self._cut()

    def _hand_over(self, *end: End) -> list[bytes]:
        records, self._records = [*self._records, *map(fmt.pack, end)], []
        return records

    def _before_step(self, now_ms: int) -> None:
        self.now_ms = now_ms
        self._steps += 1
        if now_ms >= self._frame_due_ms:
            # Frames keep to a grid, so that a match which pauses has all those of one which does not.
            gap = max(self._runner.world.frame_seconds() * 1000, 1)
            self._frame_due_ms = (now_ms // gap + 1) * gap
            if len(self._sampler) >= _CHUNK_FRAMES:
                self._cut()
            if now_ms != self._sampled_ms:
                self._sample(now_ms)
        elif self._steps >= _CHUNK_STEPS:
            self._cut()

    def _sample(self, now_ms: float) -> None:
        self._sampler.sample(now_ms)
        self.now_ms = self._sampled_ms = now_ms

    def _cut(self) -> None:
        runner, frames = self._runner, self._sampler.take()
        plans = list(self._numbers)[self._plans :]
        events, applied = runner.events[self._events :], runner.applied[self._applied :]
        if self._allowance is None or not (frames or self._ticks or events or applied):
            return
        chunk = Chunk(self._chunks, self.now_ms, plans, self._ticks, frames, list(_events(events)), applied)
        try:
            record = fmt.pack(chunk, self._allowance)
        except fmt.TooLargeError as error:
            self._allowance = None
            when = format_time(self.now_ms / 1000)
            raise RecordingError(
                f"the recording is full at {when}: {error}; record a shorter match"
            ) from None
        counts = len(self._numbers), len(runner.events), len(runner.applied)
        # With no call in these three lines, Ctrl-C cannot come between them.
        self._records += [record]
        self._plans, self._events, self._applied = counts
        self._chunks, self._steps, self._ticks = self._chunks + 1, 0, []
        while self._writing:
            self._writing.pop().legend = None


class _Scribe:
    """Stores one agent's ticks."""

    _run: Ticks

    def __init__(self, recorder: Recorder, player: int, number: int, agent: InstrumentedAgent) -> None:
        self.legend: LogSchema | None = None
        self.player, self.number = player, number
        self._recorder = recorder
        self._copies: list[tuple[object, object]] = []
        agent.wrap(self._copying, users_only=True)
        agent.add_observer(self._note)

    def _note(self, tick: Tick) -> None:
        legend, log = tick.raw
        if legend is not self.legend:
            self.legend, self._run = legend, self._recorder.open_run(self, legend)
        run = self._run
        if log and type(failure := log[-1]) is FailedAction:
            log, reason = (*log[:-1], failure.value), str(failure.reason)
            run.reasons[len(run.logs)] = reason if is_storable(reason) else str(to_storable(reason))
        if copies := self._copies:
            log = [copies.pop(0)[1] if copies and one is copies[0][0] else one for one in log]
            copies.clear()
        try:
            data = _encode(log)
        except (TypeError, OverflowError, UnicodeError):
            data = _encode([one if one is BLANK or type(one) is tuple else to_storable(one) for one in log])
        run.times_ms.append(self._recorder.now_ms)
        run.logs.append(Raw(data))
        if tick.outcome is None:
            self._recorder.note_fault(run)

    def _copying(self, kind: Kind, name: str, function: Function) -> Function:
        """A sense may return a list that the tick's action then empties. Our own return plain values."""
        copies = self._copies

        def call() -> object:
            value = function()
            if not is_storable(value):
                copies.append((value, to_storable(value)))
            return value

        return call


def record(match: Match, path: PathLike, say: Callable[[str], None] = lambda _: None) -> MatchResult:
    """Play a match, and write its recording."""
    with Runner(match, say) as runner, recording_to(runner, path):
        return runner.finish()


@contextmanager
def recording_to(runner: Runner, path: PathLike) -> Iterator[None]:
    """Record the match that the block plays. Whatever stops it, what was played is written."""
    validate_target(path)
    recorder = Recorder(runner)
    try:
        yield
        records = recorder.finish(runner.finish())
    except BaseException as error:
        problem = str(error) if isinstance(error, Exception) else "it was interrupted"
        write_records(path, recorder.abandon(problem or type(error).__name__))
        raise
    write_records(path, records)


def validate_target(path: PathLike) -> None:
    """Raise now what would otherwise be found after the match, or would cost the user another file."""
    target = Path(path)
    try:
        if not target.resolve().parent.is_dir():
            problem = f"there is no folder '{target.parent}'"
        elif not os.access(target.resolve().parent, os.W_OK):
            problem = "its folder is read-only"
        elif target.exists() and not os.access(target, os.W_OK):
            problem = "it is read-only"
        elif not target.exists():
            return
        elif not target.is_file():
            problem = "it is a folder" if target.is_dir() else "it is not a regular file"
        else:
            with target.open("rb") as file:
                if fmt.MAGIC.startswith(file.read(len(fmt.MAGIC))):
                    return
            problem = "that would replace a file which is not a recording"
    except (OSError, ValueError, RuntimeError) as error:
        problem = str(getattr(error, "strerror", error))
    raise RecordingError(f"cannot write the recording '{path}': {problem}")


def write_records(path: PathLike, records: list[bytes]) -> None:
    try:
        write_atomically(Path(path), fmt.join(records))
    except OSError as error:
        raise RecordingError(f"cannot write the recording '{path}': {error.strerror}") from None


def _events(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(Event(float(one.seconds), int(one.player or 0), str(one.text)) for one in events)


def _typed(result: MatchResult) -> MatchResult:
    """A user's world may give True for a number, or a number for a name, which a reader would refuse."""
    players = tuple(
        replace(
            one,
            score=float(one.score),
            figures={str(name): float(value) for name, value in one.figures.items()},
            details={str(name): value for name, value in one.details.items()},
        )
        for one in result.players
    )
    winner = None if result.winner is None else int(result.winner)
    words = {"reason": str(result.reason), "map": str(result.map), "state_hash": str(result.state_hash)}
    return replace(result, winner=winner, players=players, events=_events(result.events), **words)


def _header(runner: Runner) -> RecordingHeader:
    match, world = runner.match, runner.world
    if not -(2**63) <= match.setup.seed < 2**64:
        raise RecordingError("a recording cannot hold a seed of more than 64 bits; choose a smaller one")
    players = tuple(
        fmt.RecordedContender(
            one.name,
            one.file,
            one.text,
            tuple(fmt.Fingerprint(code.name, code.digest) for code in one.libraries),
        )
        for one in match.contenders
    )
    digest = match.world_code.digest if match.world_code else world_digest(type(world))
    colours = {str(name): str(colour) for name, colour in world.colours.items()}
    is_file, place = match.world_code is not None, str(world.map_name)
    return RecordingHeader(
        *(match.world, digest, is_file, match.setup, match.limit_seconds, players, place, colours),
        view=world.view_for(match.setup.rules),
        deterministic=bool(world.deterministic),
    )
