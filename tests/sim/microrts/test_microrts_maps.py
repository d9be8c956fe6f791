"""MicroRTS's maps are checked before the game reads them."""

import pytest

from sim.microrts.installation import MicroRtsError, find_home
from sim.microrts.maps import map_files, read_map, to_xml

MAP = """<rts.PhysicalGameState width="3" height="2">
  <terrain>010000</terrain>
  <players><rts.Player ID="0" resources="5"/><rts.Player ID="1" resources="7"/></players>
  <units>
    <rts.units.Unit type="Base" ID="4" player="0" x="0" y="0" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Worker" ID="9" player="1" x="2" y="1" resources="0" hitpoints="1"/>
  </units>
</rts.PhysicalGameState>"""


@pytest.mark.parametrize("terrain", ["010000", "\n010\n000\n", "ABA4"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_map_is_read_however_it_was_saved(terrain, encoding):
    found = read_map("a.xml", MAP.replace("010000", terrain).encode(encoding))
    assert (found.walls, found.resources, found.units[1].square) == ({(1, 0)}, (5, 7), (2, 1))
    assert read_map("again", to_xml(found).encode()) == found


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("</units>", "", "mismatched tag: line 8"),
        ("010000", "0100", "3 × 2 digits"),
        ('width="3"', 'width="99999"', "'width' of <rts.PhysicalGameState> must be from 1 to 256"),
        ('x="2"', 'x="3"', "'x' of <rts.units.Unit> must be from 0 to 2"),
        ('x="2" y="1"', 'x="0" y="0"', r"two units at \(0, 0\)"),
        ("Worker", "Dragon", "type is 'Dragon'"),
        ('player="1"', 'player="0"', "player 1 has no units"),
    ],
)
def test_a_wrong_map_is_refused_with_the_cause(old, new, problem):
    with pytest.raises(MicroRtsError, match=f"'a.xml' is not a MicroRTS map.*{problem}"):
        read_map("a.xml", MAP.replace(old, new).encode())


@pytest.mark.skipif(find_home() is None, reason="MicroRTS is not installed")
def test_the_games_own_maps_are_read():
    files = map_files(find_home())
    assert read_map("", files["basesWorkers24x24"].read_bytes()).width == 24
    assert read_map("", files["basesWorkers8x8Obstacle"].read_bytes()).walls
