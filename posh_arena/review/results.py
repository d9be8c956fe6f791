"""A review as plain data. Every time is in game seconds, and players count from 0."""

from typing import Any

from msgspec import Struct

from posh.world.review import Curve, Fight, Interval, PlayerReview
from posh_arena.result import json_object


class Finding(Struct, frozen=True):
    """Something that cost the player, with the parts of the plan that are at fault.

    `message` says what happened and why, with names of the plan in backticks, and `advice` what to change.
    `start` and `end` are of its worst stretch, and `intervals` has them all. `elements` are named as `Why`
    names them, with the most to blame first. `numbers` are what `tune_plan` takes as `only`.
    """

    code: str
    title: str
    start: float
    end: float
    cost: float
    message: str
    advice: str
    elements: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    intervals: tuple[Interval, ...] = ()
    at: tuple[float, float] | None = None  # in tiles


class Review(Struct, frozen=True):
    """The review of a match. Its `findings` are of one `player`, with the most costly first.

    `cost_unit` is what their costs are counted in, if that is known. Curves have a value at each of `times`.
    """

    player: int
    summary: str
    players: tuple[PlayerReview, ...]
    times: tuple[float, ...]
    curves: tuple[Curve, ...]
    fights: tuple[Fight, ...]
    findings: tuple[Finding, ...]
    cost_unit: str = ""

    def as_dict(self) -> dict[str, Any]:
        """Return the object that `posh review --json` prints."""
        return json_object(self)
