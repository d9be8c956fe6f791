"""Morphology on boolean grids of tiles: dilation, erosion and flood fill."""

# Not scipy.ndimage: importing it would add 0.15 s to the start of every match. On a 128 by 128 map its
# filters take 0.11 ms where these take 0.014 ms, and its labelling would save only 5 ms.

import numpy as np

from sim.rts.maps.model import Mask


def grown(mask: Mask, tiles: int = 1) -> Mask:
    """The mask dilated by `tiles`, diagonals included."""
    rows, columns = mask.shape
    # With blank columns between the rows, the grid can be shifted as one line, which is much quicker.
    out = np.zeros((rows, columns + tiles), bool)
    out[:, :columns] = mask
    line = out.ravel()
    for stride in (1, columns + tiles):
        before = line.copy()
        for shift in range(stride, stride * tiles + 1, stride):
            line[shift:] |= before[:-shift]
            line[:-shift] |= before[shift:]
    return out[:, :columns].copy()


def _grown_without_diagonals(mask: Mask) -> Mask:
    out = mask.copy()
    for lines, before in ((out, mask), (out.T, mask.T)):
        lines[1:] |= before[:-1]
        lines[:-1] |= before[1:]
    return out


def fitting(mask: Mask, size: tuple[int, int]) -> Mask:
    """The mask eroded to the top left tiles from which an area of `size` lies wholly inside it."""
    (rows, columns), (width, height) = mask.shape, size
    out = mask.copy()
    line = out.ravel()
    for stride, length in ((1, width), (columns, height)):
        before = line.copy()
        for shift in range(stride, stride * length, stride):
            line[:-shift] &= before[shift:]
    out[max(rows - height + 1, 0) :] = out[:, max(columns - width + 1, 0) :] = False
    return out


def connected(mask: Mask, row: int, column: int, *, diagonals: bool = True) -> Mask:
    """The part of the mask that can be walked to from one tile."""
    reached = np.zeros_like(mask)
    reached[row, column] = True
    while True:
        wider = (grown(reached) if diagonals else _grown_without_diagonals(reached)) & mask
        if np.array_equal(wider, reached):
            return reached
        reached = wider
