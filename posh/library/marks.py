"""Notes and drawings, which a primitive leaves for whoever watches its agent.

With no observer they return at once. They never raise, so that watching an agent cannot change what it does.
"""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Literal, NamedTuple, SupportsFloat

from posh.fileio import storable_text

MarkKind = Literal["note", "point", "line", "circle"]
Point = Iterable[SupportsFloat]

MAX_COORDINATE = 1e9
_MAX_CHARACTERS = 500


class Mark(NamedTuple):
    """A note or a drawing. `numbers` are a point's x and y, a line's two ends, or a centre and a radius."""

    kind: MarkKind
    text: str
    numbers: tuple[float, ...] = ()
    colour: str = ""


# Whoever calls primitives may set this for the length of the calls, to collect their marks.
collected_marks: ContextVar[list[Mark] | None] = ContextVar("collected_marks", default=None)
_collected = collected_marks.get


def note(*values: object) -> None:
    """Leave a note on this tick. The values are joined as by `print`, and only if the agent is observed."""
    if (marks := _collected()) is not None:
        marks.append(Mark("note", _text(*values)))


def draw_point(at: Point, label: object = "", colour: str = "") -> None:
    """Draw a point on the debugger's map. `colour` is a name such as "red", or as "#ff8800"."""
    if (marks := _collected()) is not None:
        marks.append(_drawing("point", [at], [], label, colour))


def draw_line(start: Point, end: Point, label: object = "", colour: str = "") -> None:
    """Draw a line between two points on the debugger's map."""
    if (marks := _collected()) is not None:
        marks.append(_drawing("line", [start, end], [], label, colour))


def draw_circle(centre: Point, radius: SupportsFloat, label: object = "", colour: str = "") -> None:
    """Draw a circle on the debugger's map."""
    if (marks := _collected()) is not None:
        marks.append(_drawing("circle", [centre], [radius], label, colour))


def _drawing(
    kind: MarkKind, points: list[Point], lengths: list[SupportsFloat], label: object, colour: str
) -> Mark:
    """Return a drawing, or else a note that says why it cannot be drawn."""
    try:
        numbers = tuple(map(float, [*(one for x, y in points for one in (x, y)), *lengths]))
        if all(abs(one) <= MAX_COORDINATE for one in numbers):
            return Mark(kind, _text(label), numbers, _text(colour))
    except Exception:  # the user's own objects may raise anything
        pass
    needs = f"a point is an x and a y, and each number must be within {MAX_COORDINATE:,.0f} of 0"
    return Mark("note", f"draw_{kind} cannot draw {_text(*points, *lengths)}: {needs}")


def _text(*values: object) -> str:
    try:
        text = " ".join(map(str, values))[:_MAX_CHARACTERS]
    except Exception:
        text = " ".join(f"<{type(one).__name__}>" for one in values)
    return text if text.isascii() else storable_text(text)
