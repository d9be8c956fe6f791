"""File input and output: bytes to text and back, and atomic writes."""

import codecs
import errno
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import Literal

Encoding = Literal[
    "utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-16-le-unmarked", "utf-16-be-unmarked", "windows-1252"
]

# chardet's names for the encodings that it may choose from, and ours.
_UNICODE: dict[str, Encoding] = {
    "ascii": "utf-8",
    "utf-8": "utf-8",
    "utf-8-sig": "utf-8-sig",
    "utf-16": "utf-16-le",
    "utf-16-le": "utf-16-le-unmarked",
    "utf-16-be": "utf-16-be-unmarked",
}
_MARKS: dict[Encoding, bytes] = {
    "utf-8-sig": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text, less any byte order mark, and its encoding. Bytes that are not Unicode are Windows-1252.

    Raises UnicodeDecodeError if they start as UTF-16 or with a byte order mark, but are damaged.
    """
    import chardet  # slow to import, and a plan that is given as text has no need of it

    # Without the spaces, a last byte such as Windows' "é" would pass for a UTF-8 character cut short.
    found = chardet.detect(
        data + b"  ",
        max_bytes=len(data) + 2,
        include_encodings=_UNICODE,
        no_match_encoding=None,
        compat_names=False,
    )
    encoding = _UNICODE.get(found["encoding"] or "", "windows-1252")
    # chardet does not say which mark it saw, and a save must write the same one back.
    for marked, mark in _MARKS.items():
        if data.startswith(mark):
            encoding, data = marked, data.removeprefix(mark)
            break
    return data.decode(_codec(encoding), _KEEP_CONTROLS), encoding


def encode(text: str, encoding: Encoding) -> bytes:
    """The inverse of `decode`. Raises UnicodeEncodeError for a character that the encoding lacks."""
    return _MARKS.get(encoding, b"") + text.encode(_codec(encoding), _KEEP_CONTROLS)


def _codec(encoding: Encoding) -> str:
    return encoding.removesuffix("-sig").removesuffix("-unmarked")


def _keep_controls(error: UnicodeError) -> tuple[str | bytes, int]:
    """A codec error handler for the five bytes that Python's cp1252 lacks and Windows reads as controls."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "charmap":
        return chr(error.object[error.start]), error.start + 1
    if (
        isinstance(error, UnicodeEncodeError)
        and (char := error.object[error.start]) in "\x81\x8d\x8f\x90\x9d"
    ):
        return char.encode("latin-1"), error.start + 1
    raise error


_KEEP_CONTROLS = "posh.keep_controls"
codecs.register_error(_KEEP_CONTROLS, _keep_controls)


def storable_text(text: str) -> str:
    """Return text that JSON and recordings can hold, which a file's name need not be: U+FFFD fills in."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def file_stamp(path: Path) -> tuple[int, ...] | None:
    """A value that changes whenever the file does, or None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def write_atomically(path: Path, data: bytes, *, follow_links: bool = True) -> None:
    """Replace the file at `path` with `data`. Raises OSError, and then the old file is unchanged.

    If `path` is a symbolic link, the file that it points to is replaced. Where the user did not choose the
    name, `follow_links=False` replaces the link instead. The other names of a hard link keep the old data.
    """
    target = Path(os.path.realpath(path)) if follow_links else path.absolute()
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        old = None if target.is_symlink() and not follow_links else _existing_file(target)
        with temporary.open("xb") as file:
            if old is not None:
                _copy_permissions(old, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        # Name the user's file, not the temporary one.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _existing_file(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EISDIR if stat.S_ISDIR(status.st_mode) else errno.EINVAL, "Not a regular file")
    # A rename needs only write access to the folder, so it would replace a read-only file.
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    return status


def _copy_permissions(old: os.stat_result, temporary: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only the superuser may give a file away
            os.chown(temporary, old.st_uid, old.st_gid)
    temporary.chmod(stat.S_IMODE(old.st_mode))
