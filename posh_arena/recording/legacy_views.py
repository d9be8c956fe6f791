"""The views and the review data of recordings made by the first release, whose headers store none."""

from typing import Any

from msgspec.structs import replace

from posh.world import View
from posh_arena.recording.format import RecordingHeader


def with_view(header: RecordingHeader) -> RecordingHeader:
    """Return the header, and give it the view that the first release showed it with if it has none."""
    return header if header.view else replace(header, view=_legacy_view(header))


def review_data_of(header: RecordingHeader) -> dict[str, Any]:
    """Return the world's `review_data`. For an old match of the RTS, it is that of the present rules."""
    if header.review is None and header.colours.keys() >= {*"#.^-=,*", "mineral_field", "vespene_geyser"}:
        from behaviours.rts.world import RtsWorld

        return RtsWorld.review_data(header.setup.rules)
    return header.review or {}


def _legacy_view(header: RecordingHeader) -> View:
    # That release knew a world by its colour keys, which a user's subclass of a shipped world shares.
    # Each import loads a world's library, so only the one that is needed is made.
    keys = header.colours.keys()
    if keys >= {*"#.^-=,*", "mineral_field"}:
        from behaviours.minigames.view import minigame_view
        from behaviours.rts.adapter.view import rts_view
        from sim.rts.rules import standard_rules

        view = (rts_view if "vespene_geyser" in keys else minigame_view)(standard_rules())
        return view if header.world == "rts" else replace(view, speed=View().speed)
    if keys >= {"#", "maze_exit"}:
        from behaviours.maze.view import VIEW
    elif keys >= {"#", "S", "railgun"}:
        from behaviours.duel.view import VIEW
    elif keys >= {*".,OE", "wumpus"}:
        from behaviours.wumpus.view import VIEW
    else:
        return View()
    return VIEW
