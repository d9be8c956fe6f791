"""The records of a recording, and the file that holds them."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from posh.engine.events import EventKind
from posh.world import Area, Event, Look, Setup, SetupError, View
from posh_arena.match.model import Applied
from posh_arena.result import MatchResult

FORMAT = 1
MAGIC = b"POSH recording\n"
# Unpacked, with the frames' arrays restored. A damaged file must not be able to fill the memory.
MAX_RECORD_BYTES = 250_000_000
MAX_BYTES = 2_000_000_000
_NUMBER = struct.Struct("<I")
_LEVEL = 3  # higher levels double the time to save a tenth of the room


class RecordingError(SetupError):
    """A recording cannot be read or written, or does not hold what was asked for. The message says why."""


class Fingerprint(Struct, frozen=True):
    """A user's Python, by name and hash. The code itself is never stored."""

    name: str
    digest: str


class RecordedContender(Struct, frozen=True):
    name: str
    file: str
    text: str
    libraries: tuple[Fingerprint, ...]


class RecordingHeader(Struct, frozen=True, tag="header"):
    """The match as it started."""

    world: str
    world_digest: str
    world_is_file: bool
    setup: Setup
    limit_seconds: float
    players: tuple[RecordedContender, ...]
    map: str
    colours: dict[str, str]
    view: View | None = None  # the first release stored none
    deterministic: bool = True


Mark = tuple[EventKind, int, int]  # what happened, and the span of the node in the plan's text


class RecordedPlan(Struct, frozen=True):
    """A plan that ran, and how to read the logs of its ticks."""

    file: str
    text: str
    slots: tuple[Mark, ...]
    codes: tuple[Mark, ...]


class Ticks(Struct, frozen=True):
    """Consecutive ticks of one agent under one plan, which is given by its number in the recording."""

    player: int
    agent: int
    plan: int
    times_ms: list[float]
    logs: list[Raw]
    reasons: dict[int, str]  # by a tick's place in these lists
    raised: bool = False  # the last tick was cut off by a fault


class Changes(Struct, frozen=True):
    """An array, as the differences between one frame's part of it and the next's."""

    shape: tuple[int, ...]
    changed: bytes
    steps: bytes


class Rays(Struct, frozen=True):
    """For each frame, a row for each ray: its owner, its ends, and the number of its label."""

    rows: Changes
    labels: list[str]


class Frames(Struct, frozen=True):
    """Consecutive frames. The first is whole, so none needs an earlier chunk."""

    times_ms: list[float]
    terrain: list[tuple[int, dict[int, str]]]  # for each frame, the count of rows and those that changed
    figures: list[Raw]
    looks: dict[int, Look]
    states: dict[int, str]
    rows: Changes
    sight: Changes | None = None
    sight_shape: tuple[int, ...] = ()
    headings: Changes | None = None
    rays: Rays | None = None
    areas: dict[int, tuple[Area, ...]] = {}  # by the places of the frames that have any


class Chunk(Struct, frozen=True, tag="chunk"):
    """All that happened since the last one. `plans` are those that had not run before."""

    number: int
    until_ms: float
    plans: list[RecordedPlan]
    ticks: list[Ticks]
    frames: Frames | None
    events: list[Event]
    interventions: list[Applied]


class End(Struct, frozen=True, tag="end"):
    """With no result, `problem` says what stopped the match."""

    chunks: int
    result: MatchResult | None
    problem: str = ""


Record = RecordingHeader | Chunk | End
_DECODER: msgspec.msgpack.Decoder[Record] = msgspec.msgpack.Decoder(Record)


def is_recording(path: Path) -> bool:
    """By how it starts, whatever it is called."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(MAGIC)) == MAGIC
    return False


class TooLargeError(RecordingError):
    """Past one of the limits of a recording's size."""


class Allowance:
    """Counts the unpacked size of one recording. Writers and readers count alike."""

    def __init__(self) -> None:
        self._used = 0

    def spend(self, size: int, record: Record | None) -> None:
        if isinstance(record, Chunk) and record.frames:
            size += _NUMBER.size * sum(abs(prod(one.shape)) for one in arrays_of(record.frames))
        if size > MAX_RECORD_BYTES:
            raise TooLargeError(f"one record may unpack to at most {MAX_RECORD_BYTES:,} bytes")
        if isinstance(record, Chunk):  # so there is always room to end
            self._used += size
            if self._used > MAX_BYTES:
                raise TooLargeError(f"a recording may unpack to at most {MAX_BYTES:,} bytes")


def arrays_of(frames: Frames) -> list[Changes]:
    rays = frames.rays.rows if frames.rays else None
    return [one for one in (frames.rows, frames.sight, frames.headings, rays) if one]


def pack(record: Record, allowance: Allowance | None = None) -> bytes:
    try:
        plain = ENCODER.encode(record)
    except (TypeError, OverflowError, UnicodeError) as error:
        raise RecordingError(
            f"the match cannot be recorded, as it holds more than plain data: {error}"
        ) from None
    (allowance or Allowance()).spend(len(plain), record)
    return zlib.compress(plain, _LEVEL)


def unpack(data: bytes, allowance: Allowance | None = None) -> Record:
    """Raises ValueError if it is damaged or too large. zlib's checksum covers every byte."""
    unpacker = zlib.decompressobj()
    try:
        plain = unpacker.decompress(data, MAX_RECORD_BYTES + 1)
        Allowance().spend(len(plain), None)
        if not unpacker.eof or unpacker.unused_data:
            raise ValueError("a record has the wrong length")
        record = _DECODER.decode(plain)
        (allowance or Allowance()).spend(len(plain), record)
        return record
    except zlib.error:
        raise ValueError("a record fails its checksum") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def join(records: Iterable[bytes]) -> bytes:
    """A file's bytes."""
    return b"".join([MAGIC, _NUMBER.pack(FORMAT), *(_NUMBER.pack(len(one)) + one for one in records)])


def split(data: bytes, name: str) -> Iterator[bytes]:
    """A file's whole records. It stops at one that is cut short."""
    if not data:
        raise RecordingError(f"'{name}' is empty")
    if not MAGIC.startswith(data[: len(MAGIC)]):
        if data.startswith(MAGIC.strip()):
            raise RecordingError(f"'{name}' is damaged: it seems to have been copied or saved as text")
        raise RecordingError(f"'{name}' is not a recording; make one with posh play --replay FILE")
    at = len(MAGIC) + _NUMBER.size
    if len(data) >= at and (version := _NUMBER.unpack_from(data, len(MAGIC))[0]) != FORMAT:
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
