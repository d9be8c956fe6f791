"""The events of a run and the user's changes, and the shapes by which their kinds are told apart."""

from collections.abc import Iterator
from math import cos, sin, tau
from typing import NamedTuple

from PySide6.QtCore import QRectF

from abode.diagram.scene import Box, Line, Polygon, Shape
from posh_arena.live.run import Run
from posh_arena.live.session import describe

# Each kind's name in the plural. Those of a world's events are documented with `Event`.
KIND_TITLES = {
    "fight": "Fights",
    "loss": "Losses",
    "building": "Buildings",
    "unit": "Units",
    "research": "Research",
    "": "Other events",
    "change": "Your changes",
}
_PLAYER_INKS = "drive", "accent"  # as on the map


class EventMarker(NamedTuple):
    """An event of the match, or one of the user's changes. `at` is its place, in tiles."""

    seconds: float
    text: str
    who: str
    kind: str
    player: int | None = None  # whose event it is, or None for a change
    at: tuple[float, float] | None = None


def markers_of(run: Run) -> list[EventMarker]:
    """Return a run's events and changes in order. An event that lasted is put where it began."""
    recording, players = run.recording, run.recording.header.players
    markers = [
        EventMarker(
            one.seconds if one.began is None else one.began,
            one.text,
            players[one.player].name,
            one.kind if one.kind in KIND_TITLES else "",
            one.player,
            one.at,
        )
        for one in recording.events
        if one.player in run.players
    ]
    markers += [
        EventMarker(one.intervention.seconds, describe(one), "You", "change")
        for one in recording.interventions
    ]
    return sorted(markers, key=lambda one: one.seconds)


def mark_shapes(kind: str, player: int | None, x: float, y: float) -> Iterator[Shape]:
    """Yield the mark of a kind of event, centred on a point."""
    ink = "pattern" if player is None else _PLAYER_INKS[player % len(_PLAYER_INKS)]
    match kind:
        case "building":
            yield Box(QRectF(x - 4, y - 4, 8, 8), ink, "card")
        case "unit":
            yield Box(QRectF(x - 4.5, y - 4.5, 9, 9), ink, "card", 4.5)
        case "research":
            yield Polygon(((x, y - 5.5), (x + 5.5, y + 4.5), (x - 5.5, y + 4.5)), ink, "card")
        case "loss":
            yield Line(((x - 3.5, y - 3.5), (x + 3.5, y + 3.5)), "ink", 1.8)
            yield Line(((x - 3.5, y + 3.5), (x + 3.5, y - 3.5)), "ink", 1.8)
        case "fight":
            spokes = (((8, 3.4)[at % 2], at * tau / 10) for at in range(10))
            yield Polygon(
                tuple((x + r * sin(turn), y - r * cos(turn)) for r, turn in spokes), "error", "card"
            )
        case "change":
            yield Polygon(((x, y - 7), (x + 6, y), (x, y + 7), (x - 6, y)), ink, "card")
        case _:
            yield Box(QRectF(x - 1.5, y - 5, 3, 10), ink)
