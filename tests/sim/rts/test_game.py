"""A finished game is freed by reference counting, since the collector does not see the size of its arrays."""

import gc
import weakref

import pytest

from posh_arena import play
from sim.rts.minigames.gather import GatherGame
from sim.rts.minigames.settings import GatherSettings, TanksSettings, load
from sim.rts.minigames.tanks import TanksGame
from sim.rts.state.game_state import GameState
from tests.support.small_map import at, grant, run, spawn, town


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def busy_game():
    """It has a job, a storm and a larva on timers."""
    game, player = town("protoss", "pylon")
    game.place(1, "hatchery", (52, 32))
    grant(game, "psionic_storm")
    templar = spawn(game, 0, "high_templar", (20, 10))
    game.state.units.energy[game.state.units.slot_of(templar)] = 200 * 256
    game.state.bank.minerals[1] = 50
    assert player.train("probe") and player.use(templar, "storm", at(24, 10))
    assert game.players[1].train("overlord") or game.players[1].train("drone")
    return game


@pytest.mark.parametrize(
    "make",
    [busy_game, lambda: GatherGame(load(GatherSettings), 1), lambda: TanksGame(load(TanksSettings), 1)],
)
def test_a_game_is_freed_as_soon_as_it_is_dropped(make):
    game = make()
    run(game, 6)
    references = weakref.ref(game), weakref.ref(game.state)
    del game
    assert [reference() for reference in references] == [None, None]


@pytest.mark.parametrize(
    ("world", "plans"),
    [
        ("rts", ["zerg_standard", "terran_standard"]),
        ("gather", ["gather_claims"]),
        ("tanks", ["tanks_squads", "tanks_squads"]),
    ],
)
def test_a_match_leaves_no_game_behind(world, plans, monkeypatch):
    states, make = [], GameState.__init__

    def make_and_note(state, *arguments):
        make(state, *arguments)
        states.append(weakref.ref(state))

    monkeypatch.setattr(GameState, "__init__", make_and_note)
    play(*plans, world=world, limit_seconds=5)
    assert states and not any(state() for state in states)
