"""A closed world frees its game at once, without waiting for the garbage collector."""

import gc
import weakref

import pytest

from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner


@pytest.mark.parametrize(("world", "seconds"), [("rts", 200), ("gather", 5), ("tanks", 30)])
def test_a_games_arrays_are_freed_when_its_match_is_closed(world, seconds):
    gc.disable()
    try:
        with Runner(build_match(MatchConfig(world=world, seed=1))) as runner:
            runner.play_until(seconds)
            state = weakref.ref(runner.world.game.state)
        del runner
        assert state() is None
    finally:
        gc.enable()
