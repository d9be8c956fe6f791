"""The records of a recording, and the layout of the file that holds them."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Raw, Struct

from posh.engine.events import EventKind
from posh.library.marks import Mark
from posh.world import Area, Event, Look, Setup, SetupError, Symptom, View
from posh_arena.match.model import Applied
from posh_arena.result import MatchResult

FORMAT = 2  # format 1 lacks only fields that have defaults
MAGIC = b"POSH recording\n"
# Unpacked, with the frames' arrays restored. A damaged file must not be able to fill the memory.
MAX_RECORD_BYTES = 250_000_000
MAX_BYTES = 2_000_000_000
_NUMBER = struct.Struct("<I")
_ZLIB_LEVEL = 3  # higher levels double the time to save a tenth of the room


class RecordingError(SetupError):
    """A recording cannot be read or written, or does not hold what was asked for. The message says why."""


class Fingerprint(Struct, frozen=True):
    """The name and hash of a user's library. The code itself is never stored."""

    name: str
    digest: str


class RecordedContender(Struct, frozen=True):
    """A contender as a recording stores it: its plan's texts, and its libraries' fingerprints."""

    name: str
    file: str
    text: str
    libraries: tuple[Fingerprint, ...]
    used: dict[str, str] = {}  # as `Plan.used_texts`


class EventSite(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A kind of event, and the span of its node. In a version 2 plan, it also needs a `definition`."""

    kind: EventKind
    start: int
    end: int
    definition: str = ""  # its name in the plan's expansion, or nothing for the collection


class RecordedPlan(Struct, frozen=True):
    """A plan that ran, and how to read the logs of its ticks."""

    file: str
    text: str
    slots: tuple[EventSite, ...]
    codes: tuple[EventSite, ...]
    used: dict[str, str] = {}  # as `Plan.used_texts`


class OwnLoop(Struct, frozen=True):
    """The header's account of a program's own loop, whose file grows as it runs and so may have no end."""

    token: str  # tells this run from another in the same file
    reloads: bool
    dropped_chunks: int = 0
    earlier_plans: tuple[RecordedPlan, ...] = ()  # those of the dropped chunks


class RecordingHeader(Struct, frozen=True, tag="header"):
    """The first record: the match as it started, and how to show it."""

    world: str
    world_digest: str
    world_is_file: bool
    setup: Setup
    limit_seconds: float
    players: tuple[RecordedContender, ...]
    map: str
    colours: dict[str, str]
    view: View | None = None  # the first release stored none
    deterministic: bool = True  # if not, the match cannot be verified or resumed
    review: dict[str, Any] | None = None  # the world's `review_data`; the first release stored none
    own_loop: OwnLoop | None = None  # if there is one, the world has no name


class Ticks(Struct, frozen=True):
    """A batch of consecutive ticks of one agent under one plan, given by its number in the recording."""

    player: int
    agent: int
    plan: int
    times_ms: list[float]
    logs: list[Raw]
    reasons: dict[int, str]  # by a tick's place in these lists
    raised: bool = False  # the last tick was cut off by a fault
    marks: dict[int, list[Mark]] = {}  # by a tick's place


class ArrayDeltas(Struct, frozen=True):
    """An array, stored as the differences between one frame's part of it and the next's."""

    shape: tuple[int, ...]
    changed: bytes
    steps: bytes


class PackedRays(Struct, frozen=True):
    """The rays of consecutive frames, a row for each: its owner, its ends, and the number of its label."""

    rows: ArrayDeltas
    labels: list[str]


class Frames(Struct, frozen=True):
    """Consecutive frames, packed. The first is whole, so none needs an earlier chunk."""

    times_ms: list[float]
    terrain: list[tuple[int, dict[int, str]]]  # for each frame, the count of rows and those that changed
    figures: list[Raw]
    looks: dict[int, Look]
    states: dict[int, str]
    rows: ArrayDeltas
    sight: ArrayDeltas | None = None
    sight_shape: tuple[int, ...] = ()
    headings: ArrayDeltas | None = None
    rays: PackedRays | None = None
    areas: dict[int, tuple[Area, ...]] = {}  # by the places of the frames that have any


class Chunk(Struct, frozen=True, tag="chunk"):
    """A record of all that happened since the one before. `plans` are those that had not run until then."""

    number: int
    until_ms: float
    plans: list[RecordedPlan]
    ticks: list[Ticks]
    frames: Frames | None
    events: list[Event]
    interventions: list[Applied]


class End(Struct, frozen=True, tag="end"):
    """The last record: the match's result, or else the `problem` that stopped it."""

    chunks: int
    result: MatchResult | None
    problem: str = ""
    symptoms: dict[int, tuple[Symptom, ...]] = {}  # the world's own, by player


Record = RecordingHeader | Chunk | End
_DECODER: msgspec.msgpack.Decoder[Record] = msgspec.msgpack.Decoder(Record)


def is_recording(path: Path) -> bool:
    """Return whether a file starts as a recording does, whatever it is called."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(MAGIC)) == MAGIC
    return False


class TooLargeError(RecordingError):
    """A recording is over one of the limits on its size."""


class SizeLimit:
    """Keeps the unpacked size of one recording within the limits. Writers and readers count alike."""

    def __init__(self) -> None:
        self.used = 0

    def spend(self, size: int, record: Record | None) -> None:
        """Count a record that decompresses to `size` bytes. Raises TooLargeError past a limit."""
        if isinstance(record, Chunk) and record.frames:
            size += _NUMBER.size * sum(abs(prod(one.shape)) for one in arrays_of(record.frames))
        if size > MAX_RECORD_BYTES:
            raise TooLargeError(f"one record may unpack to at most {MAX_RECORD_BYTES:,} bytes")
        if isinstance(record, Chunk):  # so there is always room to end
            self.used += size
            if self.used > MAX_BYTES:
                raise TooLargeError(f"a recording may unpack to at most {MAX_BYTES:,} bytes")


def arrays_of(frames: Frames) -> list[ArrayDeltas]:
    """Return the packed arrays that these frames have."""
    rays = frames.rays.rows if frames.rays else None
    return [one for one in (frames.rows, frames.sight, frames.headings, rays) if one]


def pack(record: Record, limit: SizeLimit | None = None) -> bytes:
    """Encode and compress a record. Raises RecordingError if it is not plain data or is too large."""
    try:
        plain = ENCODER.encode(record)
    except (TypeError, OverflowError, UnicodeError) as error:
        raise RecordingError(
            f"the match cannot be recorded, as it holds more than plain data: {error}"
        ) from None
    (limit or SizeLimit()).spend(len(plain), record)
    return zlib.compress(plain, _ZLIB_LEVEL)


def unpack(data: bytes, limit: SizeLimit | None = None) -> Record:
    """Decompress and decode a record. Raises ValueError if it is damaged or too large."""
    unpacker = zlib.decompressobj()
    try:
        plain = unpacker.decompress(data, MAX_RECORD_BYTES + 1)
        SizeLimit().spend(len(plain), None)
        if not unpacker.eof or unpacker.unused_data:
            raise ValueError("a record has the wrong length")
        record = _DECODER.decode(plain)
        (limit or SizeLimit()).spend(len(plain), record)
        return record
    except zlib.error:
        raise ValueError("a record fails its checksum") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def join(records: Iterable[bytes]) -> bytes:
    """Return the bytes of a file that holds these packed records."""
    return b"".join([MAGIC, _NUMBER.pack(FORMAT), *map(with_length, records)])


def with_length(record: bytes) -> bytes:
    """Return a packed record as it is in a file."""
    return _NUMBER.pack(len(record)) + record


def read_records(file: BinaryIO, most: int) -> list[bytes]:
    """Return the next few records of a file, still packed, as far as they are whole."""
    records: list[bytes] = []
    while len(records) < most and len(head := file.read(_NUMBER.size)) == _NUMBER.size:
        (size,) = _NUMBER.unpack(head)
        if size > MAX_RECORD_BYTES or len(record := file.read(size)) < size:
            break
        records.append(record)
    return records


def split(data: bytes, name: str) -> Iterator[bytes]:
    """Yield a file's whole records, still packed. Raises RecordingError if its format is unknown."""
    if not data:
        raise RecordingError(f"'{name}' is empty")
    if not MAGIC.startswith(data[: len(MAGIC)]):
        if data.startswith(MAGIC.strip()):
            raise RecordingError(f"'{name}' is damaged: it seems to have been copied or saved as text")
        raise RecordingError(f"'{name}' is not a recording; make one with posh play --replay FILE")
    at = len(MAGIC) + _NUMBER.size
    if len(data) >= at and not 1 <= (version := _NUMBER.unpack_from(data, len(MAGIC))[0]) <= FORMAT:
        advice = "upgrade posh-bod to open it" if version > FORMAT else "it is damaged"
        raise RecordingError(f"'{name}' is a recording of format {version}, and this is {FORMAT}; {advice}")
    while (start := at + _NUMBER.size) <= len(data):
        at = start + _NUMBER.unpack_from(data, at)[0]
        if at <= len(data):
            yield data[start:at]


def _plain(value: Any) -> object:
    if not hasattr(value, "tolist"):  # as numpy's numbers have
        raise TypeError(f"a {type(value).__name__}")
    return value.tolist()


ENCODER = msgspec.msgpack.Encoder(enc_hook=_plain)
