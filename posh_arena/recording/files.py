"""Writes a recording's file."""

import os
from pathlib import Path

from posh.fileio import write_atomically
from posh_arena.libraries import PathLike
from posh_arena.recording import format as fmt
from posh_arena.recording.format import RecordingError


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


def write_records(path: PathLike, records: list[bytes], folder: Path | None = None) -> None:
    """Write the records atomically, to a path that counts from `folder`. Raises RecordingError."""
    try:
        write_atomically(Path(folder or "", path), fmt.join(records))
    except OSError as error:
        raise RecordingError(f"cannot write the recording '{path}': {error.strerror}") from None
