"""The `minigame` fixture: a minigame world that a test works by hand."""

import pytest

from posh.library.behaviour import refusal_listener
from posh.library.library import callables_of
from posh.world import InputFile, Setup
from posh_arena.registry import installed_world
from sim.rts.geometry import TILE_PX


class ManualMinigame:
    """A world on open ground with no plan running, whose units' primitives are called by hand."""

    def __init__(self, name, seed=1, more="", **config):
        text = "\n".join(f"{key} = {value}" for key, value in ({"rock_percent": 0} | config).items())
        rules = InputFile("rules.toml", f"[scenario]\n{text}\n{more}".encode())
        self.world = world = installed_world(name)(Setup(seed, None, rules))
        self.game = world.game
        self.reasons = []  # that actions have given to `refuse`
        self._behaviours = {
            unit: [world.unit_behaviour(kind, player, unit) for kind in world.library]
            for player in range(world.players)
            for unit in world.units(player)
        }

    def sense(self, unit, name):
        return callables_of(self._behaviours[unit])["sense"][name]()

    def act(self, unit, *names):
        token = refusal_listener.set(self.reasons.append)
        try:
            return all(callables_of(self._behaviours[unit])["action"][name]() for name in names)
        finally:
            refusal_listener.reset(token)

    def view(self, unit):
        return self._behaviours[unit][0].player

    def put(self, unit, x, y):
        self.game.state.units.set_position(
            self.game.state.units.slot_of(unit), (round(x * TILE_PX), round(y * TILE_PX))
        )

    def step(self, steps=1):
        for _ in range(steps):
            ending = self.world.step()
            for player in range(self.world.players):
                self.world.upkeep(player)
        return ending


@pytest.fixture
def minigame():
    return ManualMinigame
