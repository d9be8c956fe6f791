"""Power from pylons. A building has it if any of the tiles at its centre is in a pylon's field."""

from collections.abc import Iterator

import numpy as np

from sim.rts.geometry import Point, Slices, Tile, area_of, tile_of
from sim.rts.maps.masks import fitting
from sim.rts.maps.model import Mask
from sim.rts.rules.model import Rules
from sim.rts.state.game_state import GameState


def add_field(state: GameState, pylon: int, change: int) -> None:
    """Adds a pylon's field, or with a change of -1 takes it away."""
    for area in field_areas(state.rules, state.units.position_of(pylon)):
        state.tiles.power[state.units.owner[pylon]][area] += change


def field_areas(rules: Rules, pylon: Point) -> Iterator[Slices]:
    """The rows of the field of a pylon with this centre."""
    (column, row), widths = tile_of(pylon), rules.economy.power_rows
    for number, width in enumerate(widths):
        yield area_of((column - width // 2, row - len(widths) // 2 + number), (width, 1))


def is_powered(state: GameState, player: int, tile: Tile, size: tuple[int, int]) -> bool:
    """Whether a building of a size would have power with its top left on `tile`."""
    (x, y), middle = _middle(size)
    return bool(state.tiles.power[player][area_of((tile[0] + x, tile[1] + y), middle)].any())


def powered_sites(state: GameState, player: int, size: tuple[int, int]) -> Mask:
    """The top left tiles at which a building of a size would have power."""
    return sites_in(state.tiles.power[player] != 0, size)


def sites_in(field: Mask, size: tuple[int, int]) -> Mask:
    """The top left tiles at which a building of a size would draw power from a field."""
    (x, y), middle = _middle(size)
    return np.roll(~fitting(~field, middle), (-y, -x), (0, 1))


def _middle(size: tuple[int, int]) -> tuple[Tile, tuple[int, int]]:
    """Where the central tiles of an area begin, and how many there are."""
    return ((size[0] - 1) // 2, (size[1] - 1) // 2), (2 - size[0] % 2, 2 - size[1] % 2)
