"""Formats an exception from a user's code, with the toolkit's own frames left out."""

import re
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException, extract_tb, walk_tb

from posh.library.errors import unprefixed
from posh.library.packages import OUR_PACKAGES, TOOLKIT_ROOT

_TOOLKIT_FOLDERS = [TOOLKIT_ROOT / package for package in OUR_PACKAGES]


def describe(error: BaseException) -> str:
    """Return a line that says what was raised and where, followed by the trace."""
    if isinstance(error, SyntaxError) and error.filename:
        place, what = f"{error.filename}:{error.lineno or 1}: ", f"{type(error).__name__}: {error.msg}"
    else:
        frames = user_frames(error)
        place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
        what = summary(error)
    return f"{place}{what}\n{format_traceback(error)}"


def summary(error: BaseException) -> str:
    """Return an error's class and message, such as `KeyError: 'seen'`, even if its `__str__` raises."""
    alone = TracebackException(type(error), error, None)
    alone.__notes__ = None
    return unprefixed(list(alone.format_exception_only())[-1].strip())


def user_frames(error: BaseException) -> list[FrameSummary]:
    """Return the frames of the trace that are the user's."""
    return _user_frames(extract_tb(error.__traceback__))


def user_function(error: BaseException) -> str | None:
    """Return the name of the outermost of the user's functions in the trace, such as `Scout.update`."""
    names = (frame.f_code for frame, _ in walk_tb(error.__traceback__))
    return next((code.co_qualname for code in names if not _is_toolkit_file(code.co_filename)), None)


def format_traceback(error: BaseException) -> str:
    """Return the trace with only the user's frames or, if it has none of those, with the last three."""
    whole = TracebackException.from_exception(error)
    part: TracebackException | None = whole
    while part:
        ours = [] if isinstance(error, SyntaxError) else part.stack[-3:]
        part.stack = StackSummary.from_list(_user_frames(part.stack) or ours)
        part = part.__cause__ or part.__context__
    return unprefixed("".join(whole.format()).rstrip())


def _user_frames(stack: StackSummary) -> list[FrameSummary]:
    """Drop the toolkit's frames, and those of `contextlib` or `importlib` on the way to the user's."""
    kept = [frame for frame in stack if not _is_toolkit_file(frame.filename)]
    while (
        kept
        and Path(kept[0].filename).name in ("contextlib.py", "__init__.py")
        and _is_standard_library(kept[0])
    ):
        del kept[0]
    return kept


def _is_standard_library(frame: FrameSummary) -> bool:
    folder = Path(frame.filename).parent
    return Path(re.__file__).parents[1] in (folder, folder.parent)


def _is_toolkit_file(file: str) -> bool:
    return file.startswith(("<compiled ", "<frozen ")) or any(
        map(Path(file).is_relative_to, _TOOLKIT_FOLDERS)
    )
