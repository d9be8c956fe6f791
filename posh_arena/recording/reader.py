"""Reads a recording, from a file or as its match is played. It needs no simulator and runs no code."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from posh import PlanError
from posh.library.marks import MarkKind
from posh.timefmt import format_time
from posh.world import Event, Frame, Snapshot, Symptom, View
from posh.world.review import FrameBlock
from posh_arena.libraries import PathLike
from posh_arena.match.model import Applied
from posh_arena.recording import format as fmt
from posh_arena.recording import validation
from posh_arena.recording.decisions import AgentTicks, Decision, LogDecoder, decision_of
from posh_arena.recording.files import validate_target, write_records
from posh_arena.recording.format import Chunk, Frames, RecordedPlan, RecordingError, RecordingHeader, Ticks
from posh_arena.recording.legacy_views import with_view
from posh_arena.result import MatchResult

if TYPE_CHECKING:
    from posh_arena.recording.frames import Unpacked

_NUMBERS = re.compile(r"-?\d[\d.,]*(e[-+]?\d+)?")
_MAX_UNPACKED = 4
_MAX_LISTED_SPANS = 12


class TimedMark(msgspec.Struct, frozen=True, gc=False):
    """A note or a drawing, with the time of its tick and whose that was. The rest is as in a `Mark`."""

    seconds: float
    player: int
    agent: int
    kind: MarkKind
    text: str
    numbers: tuple[float, ...]
    colour: str

    @property
    def topic(self) -> str:
        """Its text without the numbers, by which marks that say the same thing are known."""
        return _NUMBERS.sub("", self.text)


class Recording:
    """A recorded match: its frames, ticks, events and result.

    `read_recording` makes one. A live one starts with a recorder's first record, and grows by `append`.
    Times are game seconds, and players count from 0. `result` is None until the match ends, and stays so if
    `problem` stopped it. Damaged data, or an unknown player or agent, raises RecordingError.
    """

    def __init__(self, first: bytes, name: str = "the recording") -> None:
        self.name = name
        self.seconds = 0.0
        self.events: list[Event] = []
        self.interventions: list[Applied] = []
        self.notes: list[TimedMark] = []
        self.drawings: list[TimedMark] = []
        self.frame_times: list[float] = []
        self.result: MatchResult | None = None
        self.problem = ""
        self.symptoms: dict[int, tuple[Symptom, ...]] = {}
        self.ended = False
        with self.reading():
            header = fmt.unpack(first)
            if not isinstance(header, RecordingHeader):
                raise ValueError("it has no header")
            validation.check_header(header)
        self.header = header
        self.records = [first]
        self._size_limit = fmt.SizeLimit()
        self._plans: list[RecordedPlan] = list(header.own_loop.earlier_plans if header.own_loop else ())
        self._decoders: dict[int, LogDecoder] = {}
        self._agents: list[dict[int, AgentTicks]] = [{} for _ in header.players]
        self._batches: list[list[Ticks]] = [[] for _ in header.players]
        self._frames: list[Frames] = []
        self._frame_starts: list[int] = []
        self._unpacked: dict[int, Unpacked] = {}

    def append(self, data: bytes) -> None:
        """Add the recorder's next record."""
        with self.reading():
            record = fmt.unpack(data, self._size_limit)
            if self.ended or isinstance(record, RecordingHeader):
                raise ValueError("another recording follows it")
            if (record.number if isinstance(record, Chunk) else record.chunks) != self._chunk_count:
                raise ValueError("a record is missing or out of order")
            if isinstance(record, Chunk):
                self._add(record)
            else:
                if record.result:
                    validation.check_result(record.result, len(self.header.players))
                validation.check_symptoms(record.symptoms)
                self.symptoms = record.symptoms
                self.result, self.problem, self.ended = record.result, record.problem, True
        self.records.append(data)

    def save(self, path: PathLike) -> None:
        """Write it to a file atomically. A match that is still going is saved as far as it has got."""
        validate_target(path)
        end = [] if self.ended else [fmt.pack(fmt.End(self._chunk_count, None, "it was still going"))]
        write_records(path, self.records + end)

    def __repr__(self) -> str:
        names = " against ".join(one.name for one in self.header.players)
        ticks = sum(map(self.count_ticks, range(len(self.header.players))))
        holds = f"{ticks:,} ticks and {len(self.frame_times):,} frames"
        return f"<Recording of {names}: {holds}, to {format_time(self.seconds)}>"

    @property
    def start_seconds(self) -> float:
        """The time of its first frame or tick, which a scenario or a program may put after 0:00."""
        ticks = (batches[0].times_ms[0] / 1000 for batches in self._batches if batches)
        return min([*self.frame_times[:1], *ticks], default=0.0)

    @property
    def _chunk_count(self) -> int:
        return len(self.records) - 1 + (self.header.own_loop.dropped_chunks if self.header.own_loop else 0)

    @cached_property
    def view(self) -> View:
        """How the debugger should show it. For a header that has none, this loads the world's library."""
        return with_view(self.header).view or View()

    @property
    def agents(self) -> list[tuple[int, int]]:
        """Each (player, agent) that has ticked."""
        return [(player, agent) for player, agents in enumerate(self._agents) for agent in sorted(agents)]

    def units(self, player: int = 0) -> list[int]:
        """Return the ids of the player's units that have ticked, or none if one agent ran them all."""
        return sorted(self._agents[player]) if self.has_units(player) else []

    def has_units(self, player: int) -> bool:
        """Return whether each of the player's units had an agent of its own."""
        # A side's one agent is number 0. A lone unit of that id cannot be told from it, and need not be.
        return any(self._agents[self.validate_player(player)])

    def count_ticks(self, player: int) -> int:
        """Return the number of ticks of all the player's agents."""
        return sum(len(one.times) for one in self._agents[self.validate_player(player)].values())

    def refuse_stranger(self, player: int, agent: int) -> None:
        """Raise RecordingError, saying what there is, unless the player has had this agent."""
        units, name = self.units(player), self.header.players[player].name
        if agent in (units or [0]):
            return
        if not units:
            has = "has one agent for its whole side" if self._agents[player] else "never ticked"
            raise RecordingError(f"{name} {has}, so there is no unit {agent} to choose")
        raise RecordingError(f"no unit {agent} ran {name}; those that did are {_spans(units)}")

    def frame_at(self, seconds: float) -> Frame:
        """Return the last frame at or before a time, or else the first."""
        when, snapshot = self.snapshot_at(seconds)
        with self.reading():
            return snapshot.frame(when)

    def snapshot_at(self, seconds: float) -> tuple[float, Snapshot]:
        """Return the time and the arrays of the frame that `frame_at` gives."""
        from posh_arena.recording.frames import Unpacked  # loads numpy

        if not self.frame_times:
            raise RecordingError(f"{self.name} has no frames")
        number = max(bisect_right(self.frame_times, seconds) - 1, 0)
        at = bisect_right(self._frame_starts, number) - 1
        with self.reading():
            if at not in self._unpacked:
                validation.check_frames(self._frames[at])
            self._unpacked[at] = frames = self._unpacked.pop(at, None) or Unpacked(self._frames[at])
            if len(self._unpacked) > _MAX_UNPACKED:
                del self._unpacked[next(iter(self._unpacked))]
            return self.frame_times[number], frames.snapshot(number - self._frame_starts[at])

    def figures_of(self, numbers: Sequence[int]) -> list[tuple[dict[str, Any], ...]]:
        """Return the figures of some frames, given by their places in `frame_times`, in order."""
        with self.reading():
            decode = msgspec.msgpack.Decoder(tuple[dict[str, Any], ...]).decode
            return [
                decode(frames.figures[one]) for frames, places in self._by_chunk(numbers) for one in places
            ]

    def blocks_of(self, numbers: Sequence[int]) -> Iterator[FrameBlock]:
        """Yield the rows of some frames, as `figures_of` takes them, a chunk's at a time."""
        from posh_arena.recording.frames import from_deltas  # loads numpy

        for frames, places in self._by_chunk(numbers):
            validation.check_frames(frames)
            yield FrameBlock(from_deltas(frames.rows)[places], frames.looks, frames.states)

    def _by_chunk(self, numbers: Sequence[int]) -> Iterator[tuple[Frames, list[int]]]:
        for at, group in groupby(numbers, lambda number: bisect_right(self._frame_starts, number) - 1):
            yield self._frames[at], [number - self._frame_starts[at] for number in group]

    def tick_times(self, player: int = 0, agent: int = 0) -> Sequence[float]:
        """Return the game time of each of an agent's ticks. An unknown agent has none."""
        return self.ticks_of(player, agent).times

    def decision(self, number: int, player: int = 0, agent: int = 0) -> Decision:
        """Return an agent's tick by its place in `tick_times`, or raise RecordingError."""
        ticks = self.ticks_of(player, agent)
        if not 0 <= number < len(ticks.times):
            self.refuse_stranger(player, agent)
            raise RecordingError(f"{self.name} has no tick {number} of {self.header.players[player].name}")
        batch, place = ticks.find(number)
        with self.reading():
            return decision_of(self.decoder(batch.plan), batch, place, number)

    def decision_at(self, seconds: float, player: int = 0, agent: int = 0) -> Decision:
        """Return an agent's last tick at or before a time, or else its first."""
        return self.decision(max(bisect_right(self.tick_times(player, agent), seconds) - 1, 0), player, agent)

    def ticks_of(self, player: int, agent: int) -> AgentTicks:
        """Return an agent's ticks, undecoded."""
        return self._agents[self.validate_player(player)].get(agent) or AgentTicks()

    def batches_of(self, player: int) -> Sequence[Ticks]:
        """Return the batches of ticks of all the player's agents, in the order that they began."""
        return self._batches[self.validate_player(player)]

    def decoder(self, number: int) -> LogDecoder:
        """Return the decoder of a plan's ticks, by the plan's number in the recording."""
        if number not in self._decoders:
            with self.reading():
                self._decoders[number] = LogDecoder(self._plans[number])
        return self._decoders[number]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn the errors that inconsistent data raises in the block into a RecordingError."""
        try:
            yield
        except fmt.TooLargeError as error:
            raise RecordingError(f"{self.name} is too large or damaged: {error}") from None
        except RecordingError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError, PlanError, msgspec.DecodeError) as error:
            when = f" after {format_time(self.seconds)}" if self.seconds and not self.ended else ""
            raise RecordingError(f"{self.name} is damaged{when}: {error}") from None

    def validate_player(self, player: int) -> int:
        """Return `player`, or raise RecordingError if the match had no such player."""
        if player not in range(len(self.header.players)):
            raise RecordingError(f"{self.name} has no player {player}")
        return player

    def _add(self, chunk: Chunk) -> None:
        validation.check_chunk(chunk, len(self.header.players), len(self._plans) + len(chunk.plans))
        self._plans += chunk.plans
        for batch in chunk.ticks:
            self._agents[batch.player].setdefault(batch.agent, AgentTicks()).add(batch)
            self._batches[batch.player].append(batch)
        marks = [
            TimedMark(batch.times_ms[place] / 1000, batch.player, batch.agent, *mark)
            for batch in chunk.ticks
            for place, left in batch.marks.items()
            if 0 <= place < len(batch.times_ms)  # Ctrl-C may have dropped the tick
            for mark in left
        ]
        for mark in sorted(marks, key=attrgetter("seconds")):
            (self.notes if mark.kind == "note" else self.drawings).append(mark)
        if chunk.frames:
            self._frames.append(chunk.frames)
            self._frame_starts.append(len(self.frame_times))
            self.frame_times += [ms / 1000 for ms in chunk.frames.times_ms]
        self.events += chunk.events
        self.interventions += chunk.interventions
        self.seconds = max(self.seconds, chunk.until_ms / 1000)


def _spans(numbers: list[int]) -> str:
    """Return sorted numbers as text such as `1 to 20, 24, 25`."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        span = [str(number) for _, number in pairs]
        parts += [f"{span[0]} to {span[-1]}"] if len(span) > 2 else span
    return ", ".join(
        parts if len(parts) <= _MAX_LISTED_SPANS else [*parts[: _MAX_LISTED_SPANS - 1], "...", parts[-1]]
    )


def read_recording(path: PathLike) -> Recording:
    """Read the recording in a file.

    Raises RecordingError if it is missing, cut short, damaged, too large or of a newer format. One from
    `record` is read as far as it goes, since its program may still be running, or have been killed.
    """
    try:
        with Path(path).open("rb") as file:
            data = file.read(len(fmt.MAGIC))
            if data == fmt.MAGIC:
                if os.fstat(file.fileno()).st_size > fmt.MAX_BYTES:
                    raise ValueError(f"it is over the limit of {fmt.MAX_BYTES:,} bytes")
                data += file.read()
    except (OSError, ValueError) as error:
        raise RecordingError(
            f"cannot read the recording '{path}': {getattr(error, 'strerror', error)}"
        ) from None
    recording = None
    for record in fmt.split(data, str(path)):
        if recording is None:
            recording = Recording(record, f"'{path}'")
        else:
            recording.append(record)
    if recording is None or not (recording.ended or recording.header.own_loop):
        where = (
            f"at {format_time(recording.seconds)} of the match" if recording else "before the match starts"
        )
        raise RecordingError(f"'{path}' is cut short: it stops {where}; copy it or record it again")
    return recording
