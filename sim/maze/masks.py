"""Morphology on boolean masks of a picture's pixels, indexed [row, column]."""

# Not scipy.ndimage: importing it takes 0.27 s, and reading a whole picture of 400 pixels a side takes 0.02 s.
# It labels twice as fast as `regions`, but erodes five to ten times more slowly than `room_for`.

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def run_starts(mask: Mask) -> Mask:
    """The first pixel of each run of true ones along a row."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    return starts


def regions(mask: Mask) -> NDArray[np.int32]:
    """Labels the connected patches of true pixels, which share sides, from 1. The rest are 0."""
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
    """The mask eroded to the top left corners of the squares of this side that are all true."""
    covered = 1
    while covered < side:
        more = min(covered, side - covered)
        mask = mask[:-more] & mask[more:]
        mask = mask[:, :-more] & mask[:, more:]
        covered += more
    return mask


def shrunk(mask: Mask, pixels: float) -> Mask:
    """The mask scaled down by `pixels`. A tile is true if any pixel of it is, so no thin line is lost."""
    for _ in range(2):
        edges = np.arange(0, len(mask), pixels)
        last = np.minimum(np.ceil(edges + pixels).astype(int), len(mask)) - 1
        mask = (np.logical_or.reduceat(mask, edges.astype(int)) | mask[last]).T
    return mask
