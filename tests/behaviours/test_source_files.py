"""A built-in world's fingerprint covers its library, its simulator and their data."""

from pathlib import Path

import pytest

from behaviours.wumpus.world import WumpusWorld
from posh_arena.recording.fingerprints import world_digest
from posh_arena.registry import find_world

ROOT = Path(__file__).parents[2]
RTS_SIMULATOR = ["sim/rts/game.py", "sim/rts/kernel/harvest.py", "sim/rts/rules/terran.toml"]
COVERED = {
    "rts": [*RTS_SIMULATOR, "sim/rts/maps/heartland.toml", "behaviours/rts/macro/economy.py"],
    "gather": [*RTS_SIMULATOR, "sim/rts/minigames/gather.toml", "behaviours/gather/claims.py"],
    "tanks": [*RTS_SIMULATOR, "sim/rts/minigames/tanks.toml", "behaviours/minigames/base.py"],
    "maze": ["sim/maze/game.py", "behaviours/maze/navigation.py"],
    "duel": ["sim/duel/rules.py", "sim/config.py", "behaviours/duel/forecast.py"],
    "wumpus": ["sim/wumpus/cave.py", "behaviours/wumpus/knowledge.py"],
}


@pytest.mark.parametrize("name", COVERED)
def test_a_world_lists_its_library_simulator_and_data(name):
    files = find_world(name).source_files()
    assert {ROOT / file for file in COVERED[name]} <= set(files)
    assert len(set(files)) == len(files)


@pytest.mark.parametrize("name", COVERED)
def test_a_fingerprint_changes_only_with_the_worlds_own_files(name, monkeypatch):
    world, read = find_world(name), Path.read_bytes

    def digest_after_editing(file):
        monkeypatch.setattr(
            Path, "read_bytes", lambda path: read(path) + (b"#" if path == ROOT / file else b"")
        )
        return world_digest.__wrapped__(world)  # past the cache

    digests = [world_digest(world), *map(digest_after_editing, COVERED[name])]
    assert len(set(digests)) == len(digests)
    assert digest_after_editing(COVERED["duel" if name == "maze" else "maze"][0]) == digests[0]


def test_a_subclass_adds_its_own_module():
    class Mine(WumpusWorld):
        pass

    assert Mine.source_files() == [*WumpusWorld.source_files(), Path(__file__)]
