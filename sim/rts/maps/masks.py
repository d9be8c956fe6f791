"""Operations on true-or-false grids of tiles."""

import numpy as np

from sim.rts.maps.model import Mask


def grown(mask: Mask, tiles: int = 1) -> Mask:
    """Add every tile within `tiles` of the mask, diagonals included."""
    out = mask.copy()
    for _ in range(tiles):
        for lines in (out, out.T):
            before = lines.copy("K")  # in the same layout; transposing is the slow part
            lines[1:] |= before[:-1]
            lines[:-1] |= before[1:]
    return out


def _beside(mask: Mask) -> Mask:
    out = mask.copy()
    for lines, before in ((out, mask), (out.T, mask.T)):
        lines[1:] |= before[:-1]
        lines[:-1] |= before[1:]
    return out


def fitting(mask: Mask, size: tuple[int, int]) -> Mask:
    """The top left tiles from which an area of `size` lies wholly inside the mask."""
    out = mask.copy()
    for lines, length in ((out, size[1]), (out.T, size[0])):
        for _ in range(length - 1):
            lines[:-1] &= lines[1:].copy("K")
            lines[-1] = False
    return out


def connected(mask: Mask, row: int, column: int, *, diagonals: bool = True) -> Mask:
    """The part of the mask that can be walked to from one tile."""
    reached = np.zeros_like(mask)
    reached[row, column] = True
    while True:
        wider = (grown(reached) if diagonals else _beside(reached)) & mask
        if np.array_equal(wider, reached):
            return reached
        reached = wider
