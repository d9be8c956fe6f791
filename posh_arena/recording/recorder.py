"""The recorder, which turns a match into a recording as it is played."""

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
from posh.engine.action_call import ONGOING
from posh.engine.events import BLANK, LogSchema
from posh.fileio import write_atomically
from posh.library.primitive import Kind
from posh.world import Event
from posh_arena.libraries import PathLike
from posh_arena.match.instrumentation import FailedAction, Function, InstrumentedAgent
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.recording import format as fmt
from posh_arena.recording.fingerprints import world_fingerprint
from posh_arena.recording.format import Chunk, End, RecordedPlan, RecordingError, RecordingHeader, Ticks
from posh_arena.recording.values import is_storable, to_storable
from posh_arena.result import MatchResult
from posh_arena.timefmt import format_time

# These bound the work of a seek, which unpacks one chunk.
_CHUNK_FRAMES = 64
_CHUNK_STEPS = 2048
_encode = msgspec.msgpack.Encoder().encode


class Recorder:
    """Records the match of a runner that has not yet played. `take` gives the records so far, as bytes.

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
        self._size_limit: fmt.Allowance | None = fmt.Allowance()  # None once it has run out
        self._plan_numbers: dict[RecordedPlan, int] = {}
        self._chunk_count = self._step_count = self._plan_count = self._event_count = self._applied_count = 0
        self._ticks: list[Ticks] = []
        self._schemas: dict[int, tuple[LogSchema, int]] = {}  # by id, which is quicker than hashing one
        self._open_writers: list[_TickWriter] = []
        for player, controller in enumerate(runner.controllers):
            controller.for_each_agent(partial(_TickWriter, self, player))
        runner.step_hooks.append(self._before_step)

    def take(self) -> list[bytes]:
        """Return the records of all that has happened since the last call, with a frame of this moment."""
        self._catch_up()
        return self._take_records()

    def finish(self, result: MatchResult) -> list[bytes]:
        """Return the last records, which end with the result."""
        self._catch_up()
        return self._take_records(End(self._chunk_count, _coerced(result)))

    def abandon(self, problem: str) -> list[bytes]:
        """Return the last records of a match that cannot be finished. The world is not called again."""
        # Ctrl-C may have come in the middle of a tick, or of storing one.
        faulted = any(controller.fault for controller in self._runner.controllers)
        for at, run in enumerate(self._ticks):
            whole = len(run.logs) - (run.raised and not faulted)
            self._ticks[at] = replace(
                run, times_ms=run.times_ms[:whole], logs=run.logs[:whole], raised=run.raised and faulted
            )
        self._ticks = [run for run in self._ticks if run.logs]
        self._end_chunk()
        return self._take_records(End(self._chunk_count, None, problem))

    def open_run(self, writer: "_TickWriter", schema: LogSchema) -> Ticks:
        """Start a run of one agent's ticks in the current chunk, and return it for `writer` to fill."""
        if id(schema) not in self._schemas:
            marks = (
                tuple((kind, node.span.start, node.span.end) for kind, node in part)
                for part in (schema.slots, schema.codes)
            )
            key = RecordedPlan(schema.plan.file, schema.plan.text, *marks)
            self._schemas[id(schema)] = schema, self._plan_numbers.setdefault(key, len(self._plan_numbers))
        self._open_writers.append(writer)
        self._ticks.append(Ticks(writer.player, writer.number, self._schemas[id(schema)][1], [], [], {}))
        return self._ticks[-1]

    def mark_raised(self, run: Ticks) -> None:
        """Record that a primitive raised in the last tick of this run."""
        self._ticks[self._ticks.index(run)] = replace(run, raised=True)

    def _catch_up(self) -> None:
        with self._runner.user_code():
            now, ended = self._runner.world.now_ms, self._runner.ending is not None
            if now != self._sampled_ms or ended != self._has_ending:
                self._sample(now)
            self._has_ending = ended
        self._end_chunk()

    def _take_records(self, *end: End) -> list[bytes]:
        records, self._records = [*self._records, *map(fmt.pack, end)], []
        return records

    def _before_step(self, now_ms: int) -> None:
        self.now_ms = now_ms
        self._step_count += 1
        if now_ms >= self._frame_due_ms:
            # Frames keep to a grid, so that a match which pauses has all those of one which does not.
            gap = max(self._runner.world.frame_seconds() * 1000, 1)
            self._frame_due_ms = (now_ms // gap + 1) * gap
            if len(self._sampler) >= _CHUNK_FRAMES:
                self._end_chunk()
            if now_ms != self._sampled_ms:
                self._sample(now_ms)
        elif self._step_count >= _CHUNK_STEPS:
            self._end_chunk()

    def _sample(self, now_ms: float) -> None:
        self._sampler.sample(now_ms)
        self.now_ms = self._sampled_ms = now_ms

    def _end_chunk(self) -> None:
        """Pack what has been gathered into a chunk, if there is anything."""
        runner, frames = self._runner, self._sampler.take()
        plans = list(self._plan_numbers)[self._plan_count :]
        events, applied = runner.events[self._event_count :], runner.applied[self._applied_count :]
        if self._size_limit is None or not (frames or self._ticks or events or applied):
            return
        chunk = Chunk(
            self._chunk_count, self.now_ms, plans, self._ticks, frames, list(_coerced_events(events)), applied
        )
        try:
            record = fmt.pack(chunk, self._size_limit)
        except fmt.TooLargeError as error:
            self._size_limit = None
            when = format_time(self.now_ms / 1000)
            raise RecordingError(
                f"the recording is full at {when}: {error}; record a shorter match"
            ) from None
        counts = len(self._plan_numbers), len(runner.events), len(runner.applied)
        # With no call in these three lines, Ctrl-C cannot come between them.
        self._records += [record]
        self._plan_count, self._event_count, self._applied_count = counts
        self._chunk_count, self._step_count, self._ticks = self._chunk_count + 1, 0, []
        while self._open_writers:
            self._open_writers.pop().schema = None


class _TickWriter:
    """The observer that adds one agent's ticks to the recorder's current chunk."""

    _run: Ticks

    def __init__(self, recorder: Recorder, player: int, number: int, agent: InstrumentedAgent) -> None:
        self.schema: LogSchema | None = None
        self.player, self.number = player, number
        self._recorder = recorder
        self._copies: list[tuple[object, object]] = []
        agent.wrap(self._copying, users_only=True)
        agent.add_observer(self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        schema, log = tick.schema, tick.log
        if schema is not self.schema:
            self.schema, self._run = schema, self._recorder.open_run(self, schema)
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
            self._recorder.mark_raised(run)

    def _copying(self, kind: Kind, name: str, function: Function) -> Function:
        """Wrap a user's primitive to copy its value, since the tick's action may then change that."""
        copies = self._copies

        def call() -> object:
            value = function()
            if not is_storable(value) and not (kind == "action" and isinstance(value, ONGOING)):
                copies.append((value, to_storable(value)))
            return value

        return call


def record(match: Match, path: PathLike, notify: Callable[[str], None] = lambda _: None) -> MatchResult:
    """Play a match, write its recording to `path`, and return its result. Raises RecordingError."""
    with Runner(match, notify) as runner, recording_to(runner, path):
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
    """Raise RecordingError if `path` cannot be written, or is a file that is not a recording."""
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
    """Write the records to a file atomically. Raises RecordingError if that fails."""
    try:
        write_atomically(Path(path), fmt.join(records))
    except OSError as error:
        raise RecordingError(f"cannot write the recording '{path}': {error.strerror}") from None


def _coerced_events(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(Event(float(one.seconds), int(one.player or 0), str(one.text)) for one in events)


def _coerced(result: MatchResult) -> MatchResult:
    """Coerce a result to its declared types: a user's world may give True for a number, notify."""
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
    return replace(result, winner=winner, players=players, events=_coerced_events(result.events), **words)


def _header(runner: Runner) -> RecordingHeader:
    match, world = runner.match, runner.world
    if not -(2**63) <= match.setup.seed < 2**64:
        raise RecordingError("a recording cannot hold a seed of more than 64 bits; choose a smaller one")
    contenders = tuple(
        fmt.RecordedContender(
            one.name,
            one.file,
            one.text,
            tuple(fmt.Fingerprint(code.name, code.digest) for code in one.libraries),
        )
        for one in match.contenders
    )
    digest = world_fingerprint(match)
    colours = {str(name): str(colour) for name, colour in world.colours.items()}
    is_file, map_name = match.world_code is not None, str(world.map_name)
    return RecordingHeader(
        *(match.world, digest, is_file, match.setup, match.limit_seconds, contenders, map_name, colours),
        view=world.view_for(match.setup.rules),
        deterministic=bool(world.deterministic),
    )
