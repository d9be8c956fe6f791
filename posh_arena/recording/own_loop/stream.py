"""The two ends of a recording that is written as it grows: `StreamWriter` and `Follower`."""

import os
from collections.abc import Iterable
from pathlib import Path

from posh_arena.libraries import PathLike
from posh_arena.recording import format as fmt
from posh_arena.recording.files import validate_target, write_records
from posh_arena.recording.format import RecordingError
from posh_arena.recording.reader import Recording, read_recording

_MAX_RECORDS_AT_ONCE = 4  # so that a program which outruns its follower does not freeze it


class StreamWriter:
    """Appends records to a file, so that all before the last one is always whole. Raises RecordingError."""

    def __init__(self, path: PathLike, header: bytes) -> None:
        validate_target(path)
        self._name, self._path = path, Path(path).absolute()  # the program may change its folder
        write_records(path, [header])
        self._file = self._path.open("a+b")

    def append(self, records: Iterable[bytes]) -> None:
        """Add records, and hand them to the system, which keeps them even if the program is killed."""
        try:
            self._file.write(b"".join(map(fmt.with_length, records)))
            self._file.flush()
        except OSError as error:
            raise self._error(error) from None

    def drop_oldest(self, count: int, header: bytes) -> None:
        """Replace the file with one that has a new header, and lacks its first `count` chunks."""
        try:
            self._file.seek(0)
            kept = list(fmt.split(self._file.read(), str(self._name)))[1 + count :]
            self._file.close()  # Windows cannot replace a file that is open
            write_records(self._path, [header, *kept])
            self._file = self._path.open("a+b")
        except OSError as error:
            raise self._error(error) from None

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            raise self._error(error) from None

    def _error(self, error: OSError) -> RecordingError:
        return RecordingError(f"cannot write the recording '{self._name}': {error.strerror}")


class Follower:
    """Reads what a program adds to its recording. `recording` is what the file held when it was last new."""

    def __init__(self, path: PathLike, recording: Recording) -> None:
        self._path = Path(path).absolute()
        self._unreadable: tuple[int, int] | None = None  # the size and time of a file that was refused
        self._start(recording)

    def poll(self) -> list[bytes]:
        """Return the next few records, for the caller to append to `recording`.

        If the program has started again, or dropped its oldest part, `recording` is a new one. Raises
        RecordingError, once, if the file is replaced by one that cannot be read.
        """
        try:
            with self._path.open("rb") as file:
                if file.read(len(self._head)) == self._head:
                    file.seek(self._offset)
                    records = fmt.read_records(file, _MAX_RECORDS_AT_ONCE)
                    self._offset += sum(len(fmt.with_length(one)) for one in records)
                    return records
                status = os.fstat(file.fileno())
        except OSError:  # it may be back when the program next runs
            return []
        if self._unreadable != (stamp := (status.st_size, status.st_mtime_ns)):
            self._unreadable = stamp
            self._start(read_recording(self._path))
            self._unreadable = None
        return []

    def _start(self, recording: Recording) -> None:
        self.recording = recording
        self._head, self._offset = fmt.join(recording.records[:1]), len(fmt.join(recording.records))
