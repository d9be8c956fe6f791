"""Power from pylons. A building has it if any of the tiles at its centre is in a pylon's field."""

import numpy as np

from sim.rts.geometry import Tile, area_of, tile_of
from sim.rts.maps.masks import fitting
from sim.rts.maps.model import Mask
from sim.rts.state.game_state import GameState


def add_field(state: GameState, pylon: int, change: int) -> None:
    """Adds a pylon's field, or with a change of -1 takes it away."""
    column, row = tile_of(state.units.position_of(pylon))
    widths = state.rules.economy.power_rows
    for number, width in enumerate(widths):
        area = area_of((column - width // 2, row - len(widths) // 2 + number), (width, 1))
        state.tiles.power[state.units.owner[pylon]][area] += change


def is_powered(state: GameState, player: int, tile: Tile, size: tuple[int, int]) -> bool:
    """Whether a building of a size would have power with its top left on `tile`."""
    (x, y), middle = _middle(size)
    return bool(state.tiles.power[player][area_of((tile[0] + x, tile[1] + y), middle)].any())


def powered_sites(state: GameState, player: int, size: tuple[int, int]) -> Mask:
    """The top left tiles at which a building of a size would have power."""
    (x, y), middle = _middle(size)
    return np.roll(~fitting(state.tiles.power[player] == 0, middle), (-y, -x), (0, 1))


def _middle(size: tuple[int, int]) -> tuple[Tile, tuple[int, int]]:
    """Where the central tiles of an area begin, and how many there are."""
    return ((size[0] - 1) // 2, (size[1] - 1) // 2), (2 - size[0] % 2, 2 - size[1] % 2)
