"""An exception as its author needs to see it: their own frames, and none of ours."""

import re
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException, extract_tb, walk_tb

from posh.library.loading.module_names import unprefixed
from posh.library.loading.sources import OUR_PACKAGES

_OURS = [Path(__file__).parents[3] / package for package in OUR_PACKAGES]


def describe(error: BaseException) -> str:
    """What was raised and where, then the trace."""
    if isinstance(error, SyntaxError) and error.filename:
        place, what = f"{error.filename}:{error.lineno or 1}: ", f"{type(error).__name__}: {error.msg}"
    else:
        frames = own_frames(error)
        place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
        what = summary(error)
    return f"{place}{what}\n{format_traceback(error)}"


def summary(error: BaseException) -> str:
    return unprefixed(list(TracebackException(type(error), error, None).format_exception_only())[-1].strip())


def own_frames(error: BaseException) -> list[FrameSummary]:
    return _own(extract_tb(error.__traceback__))


def culprit(error: BaseException) -> str | None:
    """The function of the user's that we called, such as `Scout.update`."""
    names = (frame.f_code for frame, _ in walk_tb(error.__traceback__))
    return next((code.co_qualname for code in names if not _is_ours(code.co_filename)), None)


def format_traceback(error: BaseException) -> str:
    """As Python would print it. If no frame is the user's, the fault is ours, and the last ones are kept."""
    whole = TracebackException.from_exception(error)
    part: TracebackException | None = whole
    while part:
        ours = [] if isinstance(error, SyntaxError) else part.stack[-3:]
        part.stack = StackSummary.from_list(_own(part.stack) or ours)
        part = part.__cause__ or part.__context__
    return unprefixed("".join(whole.format()).rstrip())


def _own(stack: StackSummary) -> list[FrameSummary]:
    """From the first frame that is the user's, which `contextlib` on the way to it is not."""
    kept = [frame for frame in stack if not _is_ours(frame.filename)]
    while kept and Path(kept[0].filename).name in ("contextlib.py", "__init__.py") and _is_python(kept[0]):
        del kept[0]
    return kept


def _is_python(frame: FrameSummary) -> bool:
    folder = Path(frame.filename).parent
    return Path(re.__file__).parents[1] in (folder, folder.parent)


def _is_ours(file: str) -> bool:
    return file.startswith(("<compiled ", "<frozen ")) or any(map(Path(file).is_relative_to, _OURS))
