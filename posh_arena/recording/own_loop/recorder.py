"""`record`, which records an agent in any program, with no world and no match."""

import atexit
import logging
import os
import sys
import threading
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from math import inf, isfinite
from pathlib import Path
from time import monotonic
from types import TracebackType
from typing import NamedTuple, Self

from msgspec.structs import replace

from posh import Agent, Plan, PlanError, PrimitiveError
from posh.engine import Tick
from posh.engine.binding import Function
from posh.fileio import storable_text
from posh.library import LibraryError
from posh.library.behaviour import refusal_listener
from posh.library.loading.tracebacks import summary
from posh.library.primitive import Kind
from posh.timefmt import format_moment
from posh.world import Event, Frame, Setup, Snapshot, View
from posh_arena.libraries import PathLike
from posh_arena.match.model import Applied, Swap
from posh_arena.match.sharing import Sharing
from posh_arena.recording import format as fmt
from posh_arena.recording.format import OwnLoop, RecordedContender, RecordingError, RecordingHeader
from posh_arena.recording.own_loop.plan_watcher import PlanWatcher
from posh_arena.recording.own_loop.stream import StreamWriter
from posh_arena.recording.validation import MAX_MS
from posh_arena.recording.writing.chunks import CHUNK_FRAMES, CHUNK_STEPS, ChunkWriter
from posh_arena.recording.writing.ticks import TickWriter

_LOG = logging.getLogger("posh")
_FLUSH_SECONDS = 0.1
_DAY_MS = 24 * 60 * 60 * 1000
_SLACK = 0.5  # the share by which a file may outgrow `keep_seconds`, so that it is seldom rewritten


class _Stored(NamedTuple):
    """A chunk in the file: when it ends, and how things stood after it."""

    until_ms: float
    plan: Plan
    plan_count: int
    size_so_far: int


class LoopRecorder:
    """Records one agent until it is closed. `record` makes one.

    The agent's own thread gathers the ticks. A thread of the recorder's writes them, so that the file keeps
    up even while the program waits.
    """

    def __init__(
        self, agent: Agent, path: PathLike, reload: bool, keep_seconds: float, colours: Mapping[str, str]
    ) -> None:
        self._agent, self._plan, self._keep_ms = agent, agent.plan, keep_seconds * 1000
        self._name, self._sharing = os.fspath(path), Sharing(agent.plan)
        self._header = RecordingHeader(
            *("", "", False, Setup(0), inf, (_contender(agent.plan),), ""),
            colours={str(name): str(colour) for name, colour in colours.items()},
            view=View(speed=1),
            deterministic=False,
            own_loop=OwnLoop(os.urandom(8).hex(), reload),
        )
        self._chunks = ChunkWriter(self._header, self._sharing, 0, "the frame")
        self._writer = TickWriter(self._chunks.ticks, 0, 0, [])
        self._watcher = PlanWatcher(agent.plan) if reload else None
        self._events: list[Event] = []
        self._applied: list[Applied] = []
        self._stored: deque[_Stored] = deque()
        self._dropped_size = self._tick_count = 0
        self._started = monotonic()
        self._offset_ms: float | None = None  # from the program's clock to ours, once it has ticked
        self._frame_ms, self._chunk_due_ms = -inf, inf
        self._first_frame: Frame | Snapshot | None = None
        self._reason = ""
        self._error: RecordingError | None = None
        self._is_open = self._is_timed = True  # the second is false if the program gives `tick` no time
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._file = StreamWriter(path, *self._chunks.take())
        agent.wrap(self._wrap)
        agent.add_observer(self._on_tick)
        self._thread = threading.Thread(target=self._run, name="posh recorder", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def frame(self, frame: Frame | Snapshot) -> None:
        """Add a picture of the game, for the debugger's map. Raises RecordingError if it is not plain data.

        It is shown from the latest tick, or from its own `seconds` if that is up to a second later.
        """
        if not isinstance(frame, Frame | Snapshot):
            raise RecordingError(f"the recorder takes a posh_arena.Frame, not {type(frame).__name__}")
        with self._lock:
            if self._offset_ms is None:  # the first tick will set the clock
                self._first_frame = frame
            elif self._is_open:
                now = self._chunks.ticks.now_ms
                own = frame.seconds * 1000 + self._offset_ms if isinstance(frame, Frame) else now
                self._frame_ms = max(float(own) if now <= own <= now + 1000 else now, self._frame_ms)
                self._chunks.add_frame(self._frame_ms, frame)
                if self._chunks.frame_count >= CHUNK_FRAMES:
                    self._end_chunk()

    def event(self, text: str) -> None:
        """Mark a key moment on the timeline, such as the end of an episode, at the latest tick."""
        with self._lock:
            if self._is_open:
                self._events.append(Event(self._chunks.ticks.now_ms / 1000, 0, storable_text(str(text))))

    def close(self) -> None:
        """End the recording; the agent may go on. Raises RecordingError if it could not all be written."""
        self._close("")
        if error := self._error:
            self._error = None
            raise error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is None or isinstance(error, SystemExit | GeneratorExit):
            self.close()
        elif isinstance(error, PrimitiveError):
            self._close(str(error))
        else:
            self._close(
                f"it raised {summary(error)}" if isinstance(error, Exception) else "it was interrupted"
            )

    def __deepcopy__(self, memo: object) -> Self:
        """Return a recorder that has stopped, since a copy of the agent is not to be recorded."""
        other = copy(self)
        other._is_open = False  # noqa: SLF001
        return other

    def __repr__(self) -> str:
        at = format_moment(self._chunks.ticks.now_ms / 1000)
        return f"<LoopRecorder of {self._name!r}, {'' if self._is_open else 'stopped '}at {at}>"

    def _wrap(self, kind: Kind, name: str, function: Function) -> Function:
        """Wrap a primitive, to keep its value as it was read, and the reason if an action refuses."""
        if not self._is_open:
            return function
        function = self._writer.copying(kind, name, function)

        def act() -> object:
            self._reason, token = "", refusal_listener.set(self._on_refusal)
            try:
                return function()
            finally:
                refusal_listener.reset(token)

        return function if kind == "sense" else act

    def _on_refusal(self, reason: str) -> None:
        self._reason = str(reason)

    def _on_tick(self, tick: Tick) -> None:
        with self._lock:
            if not self._is_open:
                self._writer.skip_tick()
                return
            now = self._move_clock(tick.now_ms)
            if (plan := tick.schema.plan) is not self._plan:
                self._plan = plan
                self._applied.append(
                    Applied(Swap(plan.text, plan.file, plan.used_texts, seconds=now / 1000), True)
                )
            self._writer.on_tick(tick, self._reason)
            self._reason, self._is_timed = "", tick.now_ms is not None
            if tick.outcome is None and (error := sys.exception()):  # it is on its way out of the tick
                self.event(self._sharing.text(str(error) or type(error).__name__))
            self._tick_count += 1
            if self._tick_count >= CHUNK_STEPS or now >= self._chunk_due_ms:
                self._end_chunk()

    def _move_clock(self, given_ms: float | None) -> float:
        """Move the recording's clock on to a tick, and return it. Unlike a program's, it never goes back."""
        ticks = self._chunks.ticks
        try:
            given = (monotonic() - self._started) * 1000 if given_ms is None else float(given_ms)
        except (TypeError, ValueError, OverflowError):  # a plan that counts ticks may be given anything
            given = inf
        if self._offset_ms is None:
            start = given if 0 <= given < _DAY_MS else 0.0
            self._offset_ms = start - given if isfinite(given) else 0.0
            ticks.now_ms, self._chunk_due_ms = start, start + self._keep_ms * _SLACK / 2
            self._events[:] = [replace(one, seconds=start / 1000) for one in self._events]
            if self._first_frame:
                self._add_first_frame(self._first_frame)
        now = given + self._offset_ms
        if ticks.now_ms <= now <= MAX_MS:
            ticks.now_ms = now
        elif -MAX_MS < now < ticks.now_ms - 1e-3:
            self._offset_ms = ticks.now_ms - given
            self.event(f"the program's clock went back to {given / 1000:g} s")
        return ticks.now_ms

    def _add_first_frame(self, frame: Frame | Snapshot) -> None:
        try:
            self._chunks.add_frame(self._chunks.ticks.now_ms, frame)
        except RecordingError as error:
            self._fail(error)

    def _end_chunk(self) -> None:
        chunks, count = self._chunks, self._chunks.count
        chunks.ticks.drop_unfinished(keep_raised=True)
        try:
            chunks.end_chunk(self._events, self._applied)
        except RecordingError as error:
            self._fail(error)
        if chunks.count > count and self._keep_ms < inf:
            now, plans = chunks.ticks.now_ms, len(chunks.ticks.plans)
            self._stored.append(_Stored(now, self._plan, plans, self._dropped_size + chunks.size_limit.used))
            self._chunk_due_ms = now + self._keep_ms * _SLACK / 2
        self._tick_count = 0

    def _run(self) -> None:
        while not self._closed.wait(_FLUSH_SECONDS):
            self._flush()
            if self._watcher:
                self._reload(self._watcher)

    def _flush(self, problem: str | None = None) -> None:
        """Write what has been gathered. With a `problem`, even an empty one, that ends the recording."""
        with self._lock:
            if not self._is_open:
                return
            self._end_chunk()
            if self._is_open and problem is not None:
                self._chunks.end(None, problem)
            try:
                self._file.append(self._chunks.take())
                self._drop_oldest()
            except RecordingError as error:
                self._error, self._is_open = self._error or error, False
                _LOG.warning("%s; the program goes on unrecorded", error)

    def _drop_oldest(self) -> None:
        stored, chunks = self._stored, self._chunks
        wanted_ms = chunks.ticks.now_ms - self._keep_ms
        if not stored or stored[0].until_ms >= wanted_ms - self._keep_ms * _SLACK / 2:
            return
        old = []
        while stored and stored[0].until_ms < wanted_ms:
            old.append(stored.popleft())
        last, about = old[-1], self._header.own_loop
        assert about
        plans = tuple(chunks.ticks.plans[: last.plan_count])
        about = replace(about, dropped_chunks=chunks.count - len(stored), earlier_plans=plans)
        player = self._sharing.apply(_contender(last.plan))
        self._file.drop_oldest(len(old), fmt.pack(replace(self._header, players=(player,), own_loop=about)))
        chunks.size_limit.used -= last.size_so_far - self._dropped_size
        self._dropped_size = last.size_so_far

    def _fail(self, error: RecordingError) -> None:
        """End the recording at what was last whole, and let the program go on."""
        _LOG.warning("%s; the program goes on unrecorded", error)
        self._error, self._is_open = error, False
        self._chunks.end(None, str(error))
        with suppress(RecordingError):
            self._file.append(self._chunks.take())

    def _reload(self, watcher: PlanWatcher) -> None:
        if (plan := self._agent.plan) is not watcher.plan:  # the program has swapped it
            if _has_file(plan):
                self._watcher = PlanWatcher(plan)
            return
        try:
            if not (saved := watcher.poll()):
                return
            if self._is_timed or not (saved.collection and saved.collection.real_time):
                self._agent.swap(saved)
                watcher.plan = saved
                return
            reason = f"{saved.file}: it runs on a real-time clock, and the program gives tick no time"
        except PlanError as error:
            reason = str(next(one for one in error.diagnostics if one.severity == "error"))
        except LibraryError as error:
            reason = str(error)
        _LOG.warning("the saved plan cannot run, so the old one goes on: %s", reason)
        with self._lock:
            swap = Swap(watcher.text, plan.file, seconds=self._chunks.ticks.now_ms / 1000)
            self._applied.append(Applied(swap, False, reason))

    def _close(self, problem: str) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        atexit.unregister(self.close)
        self._thread.join()
        self._agent.remove_observer(self._on_tick)
        self._agent.unwrap(self._wrap)
        if self._offset_ms is None and self._first_frame:
            self._add_first_frame(self._first_frame)
        self._flush(problem)
        self._is_open = False
        self._file.close()


def record(
    agent: Agent,
    path: PathLike,
    *,
    reload: bool = False,
    keep_seconds: float | None = None,
    colours: Mapping[str, str] | None = None,
) -> LoopRecorder:
    """Record an agent's ticks in a file, from now until the end of the `with` statement, or until `close`.

    With `reload`, the agent takes up its plan whenever that is saved. With `keep_seconds`, older ticks are
    dropped from the file. `colours` are those of a frame's terrain letters, as in a world.
    Raises RecordingError if the file cannot be written, or if there is no plan's file to reload.
    """
    if not isinstance(agent, Agent):
        raise TypeError(f"record takes an Agent, not {type(agent).__name__}; to record a match, use replay=")
    if keep_seconds is not None and not (isinstance(keep_seconds, int | float) and keep_seconds > 0):
        raise RecordingError(f"keep_seconds must be a number above 0, not {keep_seconds!r}")
    if reload and not _has_file(agent.plan):
        raise RecordingError(
            f"the plan cannot be reloaded, as there is no file '{agent.plan.file}'; read it with load_plan"
        )
    return LoopRecorder(agent, path, bool(reload), float(keep_seconds or inf), colours or {})


def _has_file(plan: Plan) -> bool:
    return os.path.isfile(plan.file)  # noqa: PTH113 (it takes any string without raising)


def _contender(plan: Plan) -> RecordedContender:
    return RecordedContender(Path(plan.file).stem.strip("<>"), plan.file, plan.text, (), plan.used_texts)
