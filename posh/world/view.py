"""A world's declaration of how the debugger should show it."""

from typing import Literal

from msgspec import Struct

TerrainStyle = Literal["plain", "battlefield", "maze", "rooms", "cave"]


class View(Struct, frozen=True, kw_only=True):
    """How the debugger draws a world and turns clicks into its orders. A recording stores it."""

    terrain: TerrainStyle = "plain"
    speed: float = 2.0  # at which playback starts, as a multiple of real time
