"""Three maps of the real game, from JBWAPI's test data, which are read in place and converted."""

import json
from collections import Counter

import numpy as np
import pytest
from scipy.ndimage import label

from posh_arena import play
from sim.rts.game import RtsGame
from sim.rts.maps import read_map
from sim.rts.maps.masks import grown
from sim.rts.maps.model import GROUND, RAMP, ROUGH, WALL
from tests.support.paths import SHARED

MAPS = SHARED / "broodwar" / "maps"
NAMES = "Destination", "FightingSpirit", "Python"
TRIP = 8  # the source gives no amount for a blocking patch

pytestmark = pytest.mark.skipif(not MAPS.is_dir(), reason="needs ../shared")


def source_of(name):
    source = json.loads((MAPS / f"{name}.json").read_text(encoding="utf-8"))
    walkable, height, buildable = (
        np.array([[int(digit, 17) for digit in row] for row in source[key]])
        for key in ("walkable_parts_base17", "ground_height", "buildable")
    )
    return source, walkable >= 10, height // 2, buildable == 1


def converted(name):
    """The text of a map file. Rough ground near a step from one level to another becomes a ramp."""
    source, walkable, levels, buildable = source_of(name)
    steps = np.zeros_like(walkable)
    for level in (0, 1):
        steps |= walkable & (levels > level) & grown(walkable & (levels == level))
    ground, ramp, rough = (np.array(list(letters))[levels] for letters in (GROUND, RAMP, ROUGH))
    letters = np.select([~walkable, buildable, grown(steps, 2)], [WALL, ground, ramp], rough)
    lines = ["version = 2", f"terrain = {json.dumps(list(map(''.join, letters)))}"]
    for base in source["bases"]:
        lines += ["[[bases]]", *(f"{key} = {json.dumps(value)}" for key, value in base.items())]
        lines += ["island = true"] if is_island(walkable, source["starts"][0], base["site"]) else []
    critters = set()
    for (kind, x, y), count in Counter(map(tuple, source["neutral_blockers"])).items():
        if kind == "Resource_Mineral_Field":
            lines += [
                "[[blockers]]",
                'kind = "mineral_field"',
                f"at = [{x}, {y}]",
                f"amount = {TRIP * count}",
            ]
            continue
        free = (
            (column, row) for row, column in np.argwhere(walkable).tolist() if (column, row) not in critters
        )
        at = min(free, key=lambda tile: abs(tile[0] - x) + abs(tile[1] - y))  # one of them flies over another
        critters.add(at)
        lines += ["[[blockers]]", 'kind = "critter"', f"at = {list(at)}"]
    return "\n".join(lines)


def is_island(walkable, start, site):
    parts, _ = label(walkable)
    return parts[start[1], start[0]] != parts[site[1], site[0]]


@pytest.mark.parametrize("name", NAMES)
def test_nothing_is_dropped(name):
    source, walkable, levels, buildable = source_of(name)
    game_map = read_map(f"{name}.toml", converted(name).encode())
    inside = np.s_[1:-1, 1:-1]  # of the wall that is put round an open edge
    assert (game_map.walkable[inside] == walkable).all()
    assert (game_map.buildable[inside] == buildable).all()
    assert (game_map.levels[inside] == levels)[walkable].all()
    assert [base.site for base in game_map.bases] == [
        (b["site"][0] + 1, b["site"][1] + 1) for b in source["bases"]
    ]
    assert len(game_map.starts) == len(source["starts"])
    assert sum(base.island for base in game_map.bases) == (2 if name == "Python" else 0)

    player = RtsGame(game_map, bare=True).players[0]
    blockers = Counter(map(tuple, source["neutral_blockers"]))
    expected = [tuple(one) for base in source["bases"] for one in base["minerals"] + base["geysers"]]
    expected += [(x, y, TRIP * count) for (kind, x, y), count in blockers.items() if "Mineral" in kind]
    found = [(*np.subtract(player.tile_under(one), 1).tolist(), one.amount) for one in player.resources()]
    assert sorted(found) == sorted(expected)
    assert len(player.obstacles()) == sum(kind.startswith("Critter") for kind, _, _ in blockers)


@pytest.mark.parametrize(
    ("name", "plan"), [*zip(NAMES, ("zerg_standard", "terran_standard", "mass_zealot"), strict=True)]
)
def test_a_plan_of_each_race_expands_and_wins(name, plan, write):
    file = write(f"{name}.toml", converted(name))
    result = play(plan, vs="passive", map=file)
    depot = {"zerg": "hatchery", "terran": "command_center", "protoss": "nexus"}[
        result.players[0].details["race"]
    ]
    assert (result.winner, result.players[0].fault) == (0, None)
    assert result.players[0].details["completed"][depot] >= 1
