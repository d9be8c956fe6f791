"""What the gather and tanks worlds share: terrain, rules, recordings and manual orders."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from posh import parse_plan
from posh.world import InputFile, Setup
from posh_arena import SetupError, play
from posh_arena.registry import installed_world
from posh_cli.main import app
from sim.rts.maps.masks import connected
from tests.support.paths import DOCS

SAMPLES = Path(__file__).parent / "samples"
WORLDS = ("gather", "tanks")


def sample(world):
    return SAMPLES / f"{world}_v1.toml"


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize(("rock", "width", "height"), [(15, 64, 64), (40, 49, 41)])
def test_terrain_is_seeded_and_all_of_it_can_be_walked_to(minigame, world, rock, width, height):
    maps = set()
    for seed in (1, 2, 3, 1):
        small = {"fields": 3} if world == "gather" else {}
        game = minigame(world, seed, rock_percent=rock, width_tiles=width, height_tiles=height, **small).game
        free = game.state.tiles.ground == -1
        assert np.array_equal(connected(free, *np.argwhere(free)[0], diagonals=False), free)
        assert not game.state.map.walkable[1:-1, 1:-1].all()
        maps.add(game.state.map.terrain)
    assert len(maps) == 3


@pytest.mark.parametrize(
    ("world", "text", "message"),
    [
        ("gather", "radio_range_tiles = 3", r"radio_range_tiles: this key belongs under \[scenario\]"),
        ("gather", "[senario]\nworkers = 3", "did you mean 'scenario'"),
        ("gather", "[scenario]\nworker = 3", "scenario.worker: .* did you mean 'workers'"),
        ("gather", "[scenario]\nradio_range_tiles = nan", "scenario.radio_range_tiles: expected a number"),
        (
            "gather",
            "[scenario]\nfields = 32\npatches_per_field = 16\nwidth_tiles = 32",
            "fields: there is no",
        ),
        ("gather", '[units.wanderer]\nground_weapon = "fusion_cutter"', "a wanderer is harmless"),
        ("gather", "[units.wanderer]\npriority = 1", "cannot be harmed"),
        ("tanks", "[scenario]\nbases = 16\nwidth_tiles = 32\nheight_tiles = 32", "bases: there is no room"),
        ("tanks", "[scenario]\ntanks = 0", "scenario.tanks: expected a whole number >= 1"),
        ("tanks", "[units.siege_tank]\nflies = true", "units.siege_tank.flies"),
        ("tanks", "[units.siege_tank]\nhp = -1", "units.siege_tank.hp"),
    ],
)
def test_a_mistake_in_the_rules_names_the_file_and_the_key(world, text, message):
    with pytest.raises(SetupError, match=f"^mine.toml: .*{message}"):
        installed_world(world)(Setup(1, None, InputFile("mine.toml", text.encode())))


@pytest.mark.parametrize("world", WORLDS)
def test_a_match_is_recorded_verified_and_explained(world, tmp_path):
    replay, run = str(tmp_path / "match.replay"), CliRunner().invoke
    options = ["--world", world, "--rules", str(sample(world)), "--limit", "0:15", "--replay", replay]
    assert run(app, ["play", *options]).exit_code == 0
    assert "Verified" in run(app, ["replay", replay, "--verify"]).stdout
    assert " fired " in run(app, ["why", replay, "find-work" if world == "gather" else "roll-call"]).stdout


def test_checking_a_plan_loads_nothing_slow():
    code = (
        "import sys, behaviours.gather.world, behaviours.tanks.world\n"
        "print({'numpy', 'numba', 'behaviours.rts'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("world", WORLDS)
def test_a_manual_order_outranks_the_plan_until_it_is_done(minigame, world):
    game = minigame(world, **{"wanderers": 0} if world == "gather" else {"tanks": 1})
    unit = game.world.units(0)[0]
    view = game.view(unit)
    game.put(unit, 48, 3)
    assert game.world.order(0, {"do": "move", "units": [unit], "at": [48, 2]})
    assert not view.move((40, 2))
    assert game.world.take_reason(0) == "it is carrying out a manual order"
    game.step(8)
    assert view.place == pytest.approx((48, 2), abs=0.2)
    assert view.move((40, 2))
    assert game.world.order(0, {"do": "move", "units": [unit], "at": [20, 2]})
    assert game.world.order(0, {"do": "stop", "units": [unit]})
    assert view.move((40, 2))
    with pytest.raises(SetupError, match="this world's orders are move"):
        game.world.order(0, {"do": "train", "name": "scv"})


@pytest.mark.parametrize("world", WORLDS)
def test_the_example_in_the_docs_plays(world, tmp_path):
    page = (DOCS / f"worlds/{world}.md").read_text(encoding="utf-8")
    code, plan = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "lisp"))
    (library := tmp_path / "mine.py").write_text(code)
    result = play(parse_plan(plan), world=world, rules=sample(world), libraries=library, limit_seconds=40)
    assert result.players[0].fault is None
    assert result.players[0].score > 0


def test_a_behaviour_for_the_other_world_is_refused_by_name(tmp_path):
    library = tmp_path / "mine.py"
    library.write_text("from behaviours.tanks import TankBehaviour\nclass Mine(TankBehaviour): pass\n")
    result = play("gather_random", rules=sample("gather"), libraries=library, limit_seconds=1)
    assert "Mine is for another world; here, subclass WorkerBehaviour" in result.reason
