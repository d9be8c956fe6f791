"""A plan's bytes: telling their encoding, and writing them back safely."""

import codecs
import errno
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import Literal

Encoding = Literal[
    "utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-16-le-unmarked", "utf-16-be-unmarked", "windows-1252"
]

_MARKS: dict[Encoding, bytes] = {
    "utf-8-sig": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}

# Python's cp1252 refuses five bytes that Windows reads as control characters. A save must keep them.
_FROM_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)}
_TO_1252 = {char: byte for byte, char in _FROM_1252.items()}


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text, less any byte order mark. Raises UnicodeDecodeError if the bytes belie their mark."""
    for encoding, mark in _MARKS.items():
        if data.startswith(mark):
            return data.removeprefix(mark).decode(_codec(encoding)), encoding
    if data[:2].count(0) == 1:  # a plan starts with a bracket, a comment or a space
        encoding = "utf-16-le-unmarked" if data[0] else "utf-16-be-unmarked"
        with suppress(UnicodeDecodeError):
            return data.decode(_codec(encoding)), encoding
    try:
        return data.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        return data.decode("latin-1").translate(_FROM_1252), "windows-1252"


def encode(text: str, encoding: Encoding) -> bytes:
    """The inverse of `decode`. Raises UnicodeEncodeError for a character that the encoding lacks."""
    if encoding != "windows-1252":
        return _MARKS.get(encoding, b"") + text.encode(_codec(encoding))
    try:
        return bytes(_TO_1252[char] for char in text)
    except KeyError as error:
        at = text.index(error.args[0])
        raise UnicodeEncodeError(encoding, text, at, at + 1, "the encoding has no such character") from None


def _codec(encoding: Encoding) -> str:
    return encoding.removesuffix("-sig").removesuffix("-unmarked")


def write_atomically(path: Path, data: bytes) -> None:
    """Leave either the old bytes or the new ones at `path`, whatever goes wrong."""
    # Replacing a link would cut it, so replace the file that it leads to.
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        old = _existing_file(target)
        with draft.open("xb") as file:
            if old is not None:
                _copy_permissions(old, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        # The user knows nothing of the draft's name.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _existing_file(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EISDIR if stat.S_ISDIR(status.st_mode) else errno.EINVAL, "Not a regular file")
    # A rename asks only the folder's leave, so it would go straight over a read-only file.
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    return status


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only the superuser may give a file away
            os.chown(draft, old.st_uid, old.st_gid)
    draft.chmod(stat.S_IMODE(old.st_mode))
