"""`ChunkWriter`, which packs what happens into records. Matches and users' own loops both record with it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from posh.timefmt import format_time
from posh.world import Event, Frame, Snapshot, Symptom
from posh_arena.match.model import Applied
from posh_arena.match.sharing import Sharing
from posh_arena.recording import format as fmt
from posh_arena.recording.format import Chunk, End, RecordingError, RecordingHeader
from posh_arena.recording.writing.ticks import TickRecorder
from posh_arena.result import MatchResult

if TYPE_CHECKING:
    from posh_arena.recording.frames import Sampler

# These bound the work of a seek, which unpacks one chunk.
CHUNK_FRAMES = 64
CHUNK_STEPS = 2048


class ChunkWriter:
    """Gathers `ticks` and frames, and packs them into chunks. It knows nothing of a world or a file.

    `records` holds those that have not been taken, and starts with the header. `count` is that of all chunks.
    `subject` names whose frames they are, in messages.
    """

    def __init__(self, header: RecordingHeader, sharing: Sharing, now_ms: float, subject: str) -> None:
        self.ticks = TickRecorder(now_ms, sharing.path)
        self.records = [fmt.pack(sharing.apply(header))]
        self.size_limit = fmt.SizeLimit()
        self.count = self._plan_count = 0
        self._sharing, self._subject = sharing, subject
        self._sampler: Sampler | None = None
        self._is_full = False

    @property
    def frame_count(self) -> int:
        """The number of frames that are not yet in a chunk."""
        return len(self._sampler) if self._sampler else 0

    def add_frame(self, now_ms: float, frame: Frame | Snapshot) -> None:
        """Add a frame. Raises RecordingError if it is not plain data."""
        if self._sampler is None:
            from posh_arena.recording.frames import Sampler  # loads numpy

            self._sampler = Sampler(self._subject)
        self._sampler.sample(now_ms, frame)

    def end_chunk(self, events: list[Event], applied: list[Applied]) -> None:
        """Pack all that has been gathered, if anything, and empty the two lists. Raises RecordingError."""
        ticks, frames = self.ticks, self._sampler.take() if self._sampler else None
        if self._is_full or not (frames or ticks.batches or events or applied):
            return
        until_ms = max(ticks.now_ms, frames.times_ms[-1]) if frames else ticks.now_ms
        chunk = Chunk(
            *(self.count, until_ms, ticks.plans[self._plan_count :], ticks.batches, frames),
            events=list(coerced_events(events)),
            interventions=self._sharing.apply(applied),
        )
        try:
            record = fmt.pack(chunk, self.size_limit)
        except fmt.TooLargeError as error:
            self._is_full = True
            when = format_time(ticks.now_ms / 1000)
            raise RecordingError(
                f"the recording is full at {when}: {error}; record a shorter match"
            ) from None
        plan_count = len(ticks.plans)
        # With no call in these three lines, Ctrl-C cannot come between them.
        self.records += [record]
        self.count, self._plan_count, ticks.batches = self.count + 1, plan_count, []
        del events[:], applied[:]

    def end(
        self,
        result: MatchResult | None,
        problem: str = "",
        symptoms: dict[int, tuple[Symptom, ...]] | None = None,
    ) -> None:
        """Add the last record."""
        self.records.append(fmt.pack(self._sharing.apply(End(self.count, result, problem, symptoms or {}))))

    def take(self) -> list[bytes]:
        """Return the records since the last call."""
        records, self.records = self.records, []
        return records


def coerced_events(events: Iterable[Event]) -> tuple[Event, ...]:
    """Return events with the types that they declare: a user's world may give True for a number."""
    return tuple(
        Event(
            *(float(one.seconds), int(one.player or 0), str(one.text), str(one.kind), str(one.subject)),
            at=None if one.at is None else (float(one.at[0]), float(one.at[1])),
            began=None if one.began is None else float(one.began),
            ended=None if one.ended is None else float(one.ended),
        )
        for one in events
    )
