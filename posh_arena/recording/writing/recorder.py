"""`Recorder`, which turns a match into a recording as it is played."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from posh.engine.binding import Function
from posh.library.marks import Mark, collected_marks
from posh.world import Event, Symptom
from posh_arena.libraries import PathLike
from posh_arena.match.instrumentation import InstrumentedAgent
from posh_arena.match.model import Applied, Match
from posh_arena.match.opponents import repeats
from posh_arena.match.runner import Runner
from posh_arena.match.sharing import Sharing
from posh_arena.recording import format as fmt
from posh_arena.recording import validation
from posh_arena.recording.files import validate_target, write_records
from posh_arena.recording.fingerprints import world_fingerprint
from posh_arena.recording.format import RecordingError, RecordingHeader
from posh_arena.recording.writing.chunks import CHUNK_FRAMES, CHUNK_STEPS, ChunkWriter, coerced_events
from posh_arena.recording.writing.ticks import TickWriter
from posh_arena.result import MatchResult
from posh_arena.working_folder import current_folder


class Sparse(NamedTuple):
    """The players whose ticks to record, and the gap between frames, which then have no fog."""

    players: Collection[int]
    frame_seconds: float


class Recorder:
    """Records the match of a runner that has not yet played. `take` gives the records so far, as bytes.

    They are the same whether they go to a file or down a pipe to `Recording.append`. With `sparse`, it
    records only what a review needs.
    """

    def __init__(self, runner: Runner, sparse: Sparse | None = None) -> None:
        self._runner, self._sparse = runner, sparse
        with runner.user_code():
            header, now_ms = _header(runner), runner.world.now_ms
        subject = f"the frame of the world {type(runner.world).__name__}"
        self._chunks = ChunkWriter(header, Sharing(runner.match), now_ms, subject)
        self._ticks = self._chunks.ticks
        self._sampled_ms = self._frame_due_ms = -inf
        self._has_ending = False
        self._step_count = self._event_count = self._applied_count = 0
        self._events: list[Event] = []  # with `_applied`, those that are not yet in a chunk
        self._applied: list[Applied] = []
        self._writers: dict[tuple[int, int], TickWriter] = {}  # by player and agent
        for player, controller in enumerate(runner.controllers):
            if sparse and player not in sparse.players:
                continue
            upkeep_marks: list[Mark] = []
            controller.wrap_upkeep(partial(_collecting, upkeep_marks))
            controller.for_each_agent(partial(self._watch, player, upkeep_marks))
        runner.step_hooks.append(self._before_step)

    def take(self) -> list[bytes]:
        """Return the records of all that has happened since the last call, with a frame of this moment."""
        self._catch_up()
        return self._chunks.take()

    def finish(self, result: MatchResult) -> list[bytes]:
        """Return the last records, which end with the result."""
        self._catch_up()
        self._chunks.end(_coerced(result), symptoms=_symptoms(self._runner))
        return self._chunks.take()

    def abandon(self, problem: str) -> list[bytes]:
        """Return the last records of a match that cannot be finished. The world is not called again."""
        self._ticks.drop_unfinished(
            keep_raised=any(controller.fault for controller in self._runner.controllers)
        )
        self._end_chunk()
        self._chunks.end(None, problem)
        return self._chunks.take()

    def copy(self) -> "tuple[Runner, Recorder]":
        """Return a copy of the runner, and its recorder, which has the records so far. Raises CopyError."""
        self._end_chunk()  # packed records cost nothing to copy
        memo: dict[int, Any] = {}
        return self._runner.copy(memo), memo[id(self)]

    def detach(self) -> None:
        """Stop recording, and let the match go on without. No other tool may be watching its agents."""
        self._runner.step_hooks.remove(self._before_step)
        for player, controller in enumerate(self._runner.controllers):
            controller.clear_agent_hooks()
            for number, agent in controller.agents.items():
                agent.unwrap(self._writers[player, number].copying)
                agent.remove_observer(self._writers[player, number].on_tick)

    def _watch(self, player: int, upkeep_marks: list[Mark], number: int, agent: InstrumentedAgent) -> None:
        writer = self._writers[player, number] = TickWriter(self._ticks, player, number, upkeep_marks)
        agent.wrap(writer.copying, users_only=True)
        agent.add_observer(writer.on_tick)

    def _catch_up(self) -> None:
        with self._runner.user_code():
            now, ended = self._runner.world.now_ms, self._runner.ending is not None
            if now != self._sampled_ms or ended != self._has_ending:
                self._sample(now)
            self._has_ending = ended
        self._end_chunk()

    def _before_step(self, now_ms: int) -> None:
        self._ticks.now_ms = now_ms
        self._step_count += 1
        if now_ms >= self._frame_due_ms:
            # Frames keep to a grid, so that a match which pauses has all those of one which does not.
            seconds = self._sparse.frame_seconds if self._sparse else self._runner.world.frame_seconds()
            gap = max(seconds * 1000, 1)
            self._frame_due_ms = (now_ms // gap + 1) * gap
            if self._chunks.frame_count >= CHUNK_FRAMES:
                self._end_chunk()
            if now_ms != self._sampled_ms:
                self._sample(now_ms)
        elif self._step_count >= CHUNK_STEPS:
            self._end_chunk()

    def _sample(self, now_ms: float) -> None:
        world = self._runner.world
        shot = world.snapshot()
        if shot and self._sparse:
            shot = replace(shot, sight=None, areas=())
        self._chunks.add_frame(now_ms, shot or world.frame())
        self._ticks.now_ms = self._sampled_ms = now_ms

    def _end_chunk(self) -> None:
        events, applied = self._runner.events, self._runner.applied
        new_events, new_applied = events[self._event_count :], applied[self._applied_count :]
        counts = len(events), len(applied)
        # With no call in these three lines, Ctrl-C cannot come between them.
        self._events += new_events
        self._applied += new_applied
        self._event_count, self._applied_count = counts
        self._chunks.end_chunk(self._events, self._applied)
        self._step_count = 0


def _collecting(marks: list[Mark], upkeep: Function) -> Function:
    """Wrap a player's upkeep, so that `marks` has what its behaviours left in this turn's updates."""

    def call() -> None:
        marks.clear()
        token = collected_marks.set(marks)
        try:
            upkeep()
        finally:
            collected_marks.reset(token)

    return call


def record_match(match: Match, path: PathLike, notify: Callable[[str], None] = lambda _: None) -> MatchResult:
    """Play a match, write its recording to `path`, and return its result. Raises RecordingError."""
    with Runner(match, notify) as runner, recording_to(runner, path):
        return runner.finish()


@contextmanager
def recording_to(runner: Runner, path: PathLike, recorder: Recorder | None = None) -> Iterator[Recorder]:
    """Record the match that the block plays. Whatever stops it, what was played is written.

    `recorder` is one that has recorded it so far.
    """
    validate_target(path)
    folder = current_folder()  # the block may change it
    recorder = recorder or Recorder(runner)
    try:
        yield recorder
        records = recorder.finish(runner.finish())
    except BaseException as error:
        problem = str(error) if isinstance(error, Exception) else "it was interrupted"
        write_records(path, recorder.abandon(problem or type(error).__name__), folder)
        raise
    write_records(path, records, folder)


def _coerced(result: MatchResult) -> MatchResult:
    """Coerce a result to its declared types: a user's world may give True for a number."""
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
    return replace(result, winner=winner, players=players, events=coerced_events(result.events), **words)


def _symptoms(runner: Runner) -> dict[int, tuple[Symptom, ...]]:
    with runner.user_code():
        found = {player: [*runner.world.symptoms(player)] for player in range(len(runner.controllers))}
    try:
        symptoms = msgspec.msgpack.decode(fmt.ENCODER.encode(found), type=dict[int, tuple[Symptom, ...]])
        validation.check_symptoms(symptoms)
    except (TypeError, ValueError, OverflowError, msgspec.ValidationError) as error:
        raise RecordingError(f"the world's symptoms cannot be recorded: {error}") from None
    return symptoms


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
            one.used,
        )
        for one in match.contenders
    )
    digest = world_fingerprint(match)
    colours = {str(name): str(colour) for name, colour in world.colours.items()}
    is_file, map_name = match.world_code is not None, str(world.map_name)
    return RecordingHeader(
        *(match.world, digest, is_file, match.setup, match.limit_seconds, contenders, map_name, colours),
        view=world.view_for(match.setup.rules),
        deterministic=repeats(world, match.setup),
        review=world.review_data(match.setup.rules),
    )
