"""Recordings that 0.1.0 made of the small worlds. `format-1.replay`, of the RTS, is tested elsewhere."""

from pathlib import Path

import pytest

from posh_arena import read_recording

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize(
    ("world", "overview"),
    [
        ("duel", "duel_anticipator: 40 ticks"),
        ("gather", "gather_claims: 192 ticks of 6 units"),
        ("maze", "maze_escaper: 40 ticks"),
        ("tanks", "tanks_squads: 192 ticks of 12 units"),
        ("wumpus", "wumpus_explorer: 6 ticks"),
    ],
)
def test_each_opens_in_every_command(posh, tmp_path, world, overview):
    file = str(SAMPLES / f"{world}-1.replay")
    assert posh("why", file).stdout.startswith(overview)
    assert posh("why", file, "--at", "0:01").exit_code == 0
    assert posh("review", file, "--html", str(tmp_path / "page.html")).exit_code == 0
    assert posh("replay", file, *["--verify"] * (world == "wumpus")).exit_code == 0
    assert read_recording(file).frame_at(1).entities
