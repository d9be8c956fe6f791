"""`Event`, a key moment of a match."""

from msgspec import Struct


class Event(Struct, frozen=True, omit_defaults=True):
    """A key moment of a match, which gets a line in the report.

    The rest is for the debugger. `kind` chooses its mark: "building", "unit", "research", "loss" or "fight".
    `subject` is the world's name for what it is about, and `at` its place in tiles. `began` and
    `ended` are its true times, if those were before it could be reported.
    """

    seconds: float
    player: int
    text: str
    kind: str = ""
    subject: str = ""
    at: tuple[float, float] | None = None
    began: float | None = None
    ended: float | None = None
