"""The maze: its vehicle, its plans and a person's orders."""

import subprocess
import sys
from math import dist
from random import Random

import pytest

from behaviours.maze.world import MazeWorld
from posh import parse_plan
from posh.world import Setup, SetupError
from posh_arena import play, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Order
from posh_arena.match.runner import Runner
from sim.maze.game import RADIUS, TOP_SPEED, MazeGame
from sim.maze.layout import Layout, generate_maze
from tests.support.depth import tries

HALL = Layout(("#" * 22, *["#" + "." * 20 + "#"] * 5, "#" * 22), (3.0, 2.0), (19.0, 5.0))


def drive(game, steps, throttle=0.0, steering=0.0):
    for _ in range(steps):
        game.vehicle.throttle, game.vehicle.steering = throttle, steering
        game.step()


def test_the_sensors_go_clockwise_from_ahead():
    readings = MazeGame(HALL, 0).vehicle.readings
    assert readings.ranges == (8, 5.66, 4, 2.83, 2, 1.41, 1, 1.41)
    assert (readings.exit_distance, readings.exit_bearing) == (16.28, 10.6)
    assert MazeGame(HALL, 90).vehicle.readings.ranges == (*readings.ranges[2:], *readings.ranges[:2])


def test_it_rolls_on_until_it_brakes():
    game = MazeGame(HALL, 0)
    drive(game, 12, throttle=5)
    x = game.x
    drive(game, 5)
    assert (game.speed, game.x - x) == (TOP_SPEED, pytest.approx(2))
    drive(game, 9, throttle=-1)
    assert (game.speed, game.x - x) == (0, pytest.approx(2.6))


def test_a_wall_slows_it_and_a_scrape_is_one_bump():
    game = MazeGame(HALL, 315)
    drive(game, 30, throttle=1)
    assert game.y == pytest.approx(1 + RADIUS, abs=1e-4) and game.x > 4.5
    assert (game.bumps, game.vehicle.readings.bumped) == (1, True) and game.speed < 1


def test_no_driving_gets_into_a_wall():
    chance, game = Random(1), MazeGame(generate_maze(3, 3, 1), 0)
    for _ in range(3000):
        before = game.x, game.y
        drive(game, 1, 1, chance.uniform(-1, 1))
        assert min(game.vehicle.readings.ranges) >= RADIUS and dist(before, (game.x, game.y)) < 0.401
    assert game.bumps > 20


@pytest.mark.parametrize("size", [(2, 2), (2, 9), (8, 8)])
def test_all_of_a_seeded_maze_leads_out(size):
    layouts = [generate_maze(*size, seed) for seed in range(-2, 20)]
    assert all(one.steps_out.count(-1) == one.solid.count(True) for one in layouts)
    assert len(set(layouts)) > 8 and layouts[3] == generate_maze(*size, 1)


def test_the_shipped_plan_gets_out_and_the_baseline_seldom_does():
    seeds = range(500, 500 + tries(6))
    assert sum(play(world="maze", seed=seed).winner == 0 for seed in seeds) >= 0.95 * len(seeds)
    scores = [play("maze_wanderer", seed=seed).players[0].score for seed in range(500, 504)]
    assert 0 < sum(scores) / 4 < 80 and len(set(scores)) > 2


def test_a_recording_verifies_and_says_why_an_action_failed(tmp_path):
    play(world="maze", map="4x4", seed=2, replay=tmp_path / "maze.rec")
    rays = read_recording(tmp_path / "maze.rec").frame_at(1).rays
    assert [ray.label for ray in rays[::4]] == ["ahead", "behind", "radar"]
    posh = [sys.executable, "-c", "from posh_cli.main import main; main()"]
    subprocess.run([*posh, "replay", "maze.rec", "--verify"], cwd=tmp_path, check=True, capture_output=True)
    with Runner(build_match(MatchConfig("maze_escaper"))) as runner:
        failed = runner.controllers[0].agent.action("slow_down")()
    assert (failed.value, failed.reason) == (False, "it is at rest")


def test_a_manual_order_overrides_the_plan_until_it_expires():
    runner = Runner(build_match(MatchConfig("maze_escaper", None)))
    game, heading = runner.world.game, runner.world.game.heading
    assert not runner.intervene(Order(player=0, order={"do": "release"})).worked
    runner.intervene(Order(player=0, order={"do": "turn_right"}))
    runner.play_until(4)
    assert ((game.heading - heading) % 360, game.driven) == (45, 0)
    goal = [game.x + 1, game.y - 0.5]
    runner.intervene(Order(player=0, order={"do": "move", "at": goal}))
    runner.play_until(9)
    assert dist(goal, (game.x, game.y)) < 0.3 and game.speed == 0
    runner.intervene(Order(player=0, order={"do": "move", "at": [-50, game.y]}))
    runner.play_until(30)
    assert runner.world.frame().entities[0].state != "driven by hand" and game.driven > 20


@pytest.mark.parametrize(
    "order", [{}, {"do": []}, {"do": "move"}, {"do": "stop", "at": [1, 1]}, {"do": "move", "at": [1e999, 1]}]
)
def test_a_malformed_order_is_refused(order):
    with pytest.raises(SetupError, match="an order is"):
        MazeWorld(Setup()).order(0, order)


@pytest.mark.parametrize("name", ["1x9", "101x2", "large", "8x"])
def test_a_bad_size_is_refused(name):
    with pytest.raises(SetupError, match=name):
        play(world="maze", map=name)


def test_a_users_behaviour_drives(tmp_path):
    library = tmp_path / "mine.py"
    text = (
        "from behaviours.maze import MazeBehaviour\nfrom posh import action\n"
        "class Mine(MazeBehaviour):\n    @action\n    def go(self):\n        return self.drive(throttle=%s)\n"
    )
    plan, results = parse_plan("((RDC a (drives ((go go)))))"), []
    for throttle in ("1", "float('nan')"):
        library.write_text(text % throttle)
        results += play(plan, world="maze", libraries=library, limit_seconds=5).players
    assert results[0].figures["tiles_driven"] > 0 and "not nan" in results[1].fault.message


def test_a_seeded_match_loads_nothing_heavy():
    code = (
        "import sys, posh_arena; posh_arena.play(world='maze', limit_seconds=1);"
        "assert not {'numpy', 'numba', 'PIL'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
