"""Operations on masks give the same answer as looking at every tile."""

import numpy as np
import pytest

from sim.rts.maps.masks import fitting, grown


@pytest.mark.parametrize("shape", [(9, 13), (3, 2)])
def test_masks_are_grown_and_fitted_without_wrapping_round(shape):
    random, tiles = np.random.default_rng(1), list(np.ndindex(shape))
    for size in range(1, 6):
        mask = random.random(shape) < 0.06
        around = [mask[max(y - size, 0) : y + size + 1, max(x - size, 0) : x + size + 1] for y, x in tiles]
        assert grown(mask, size).ravel().tolist() == [area.any() for area in around]
        under = [~mask[y : y + 2, x : x + size] for y, x in tiles]
        assert fitting(~mask, (size, 2)).ravel().tolist() == [area.sum() == 2 * size for area in under]
