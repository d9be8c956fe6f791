"""Measures of a picture's pixels, as masks of [row, column]."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def run_starts(mask: Mask) -> Mask:
    """The first pixel of each run of true ones along a row."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    return starts


def regions(mask: Mask) -> NDArray[np.int32]:
    """A number above 0 for each patch of true pixels that share sides, and 0 for the rest."""
    runs = np.cumsum(run_starts(mask), dtype=np.int32).reshape(mask.shape)
    touching = run_starts(mask[:-1] & mask[1:])
    upper, lower = runs[:-1][touching], runs[1:][touching]
    root = np.arange(runs[-1, -1] + 1, dtype=np.int32)
    while len(upper):
        np.minimum.at(root, np.maximum(upper, lower), np.minimum(upper, lower))
        while not np.array_equal(root, shorter := root[root]):
            root = shorter
        apart = root[upper] != root[lower]
        upper, lower = root[upper[apart]], root[lower[apart]]
    return root[runs] * mask


def room_for(mask: Mask, side: int) -> Mask:
    """The top left corners of the squares of this side that are all true."""
    covered = 1
    while covered < side:
        more = min(covered, side - covered)
        mask = mask[:-more] & mask[more:]
        mask = mask[:, :-more] & mask[:, more:]
        covered += more
    return mask


def shrunk(mask: Mask, pixels: float) -> Mask:
    """A tile for each square of so many pixels, true if any that it touches is. No thin line is lost."""
    for _ in range(2):
        edges = np.arange(0, len(mask), pixels)
        last = np.minimum(np.ceil(edges + pixels).astype(int), len(mask)) - 1
        mask = (np.logical_or.reduceat(mask, edges.astype(int)) | mask[last]).T
    return mask
