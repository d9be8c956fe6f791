"""Stored results are verified by their state hashes, so the hash of a match must never change."""

import pytest

from posh_arena import play

HASHES = {
    "duel": "bf46943e3473b5f5",
    "maze": "f6702dd3ecd04ae8",
    "wumpus": "6549a38b446f2f8e",
}


@pytest.mark.parametrize("world", HASHES)
def test_a_hash_that_is_made_from_the_states_repr_is_as_released(world):
    """Renaming a class or a field of one of these simulators would change the text that is hashed."""
    assert play(world=world, seed=4, limit_seconds=60).state_hash == HASHES[world]
