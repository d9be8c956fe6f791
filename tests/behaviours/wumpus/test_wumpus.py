"""The Wumpus world and its plan."""

from itertools import product

import pytest
from typer.testing import CliRunner

from posh import parse_plan
from posh_arena import SetupError, play
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from posh_arena.recording.pictures.colours import PLAYER_COLOURS
from posh_arena.recording.pictures.render import draw
from posh_cli.main import app
from sim.wumpus.cave import Cave
from sim.wumpus.game import WumpusGame
from tests.support.depth import tries


def beside(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1


def provably_reachable(cave):
    """Independent of the library: grow the region by whatever no consistent cave makes dangerous."""
    squares = list(product(range(1, cave.width + 1), range(1, cave.height + 1)))
    seen = {(1, 1)}
    while True:
        edge = [one for one in squares if one not in seen and any(beside(one, known) for known in seen)]

        def agrees(dangers, real, seen=seen):
            return all(any(beside(at, d) for d in dangers) == any(beside(at, d) for d in real) for at in seen)

        layouts = (
            [one for one, pit in zip(edge, bits, strict=True) if pit]
            for bits in product((0, 1), repeat=len(edge))
        )
        pits = {pit for layout in layouts if agrees(layout, cave.pits) for pit in layout}
        lairs = {one for one in squares if one not in seen and agrees([one], [cave.wumpus])}
        if not (safe := set(edge) - pits - lairs):
            return seen
        seen |= safe


def begin(seed, cave=None, plan=None):
    return Runner(build_match(MatchConfig(plan, None, world="wumpus", map=cave, seed=seed)))


@pytest.mark.parametrize(
    ("cave", "seeds"), [("4x4", tries(100)), ("4x4:5%", 100), ("5x3:10%", 50), ("1x6", 30)]
)
def test_the_plan_never_dies_and_brings_home_all_gold_that_is_safely_reached(cave, seeds):
    outcomes = set()
    for seed in range(seeds):
        runner = begin(seed, cave)
        outcome, game = runner.finish().players[0].outcome, runner.world.game
        reachable = provably_reachable(game.cave)
        assert game.fate == "climbed out", seed
        assert outcome == "won" or (game.cave.gold not in reachable and reachable <= game.visited), seed
        assert game.visited <= reachable or not game.has_arrow, seed
        outcomes.add((outcome, game.cave.gold in reachable))
    assert outcomes == {("won", True), ("won", False), ("draw", False)}, "the arrow wins some more"


@pytest.mark.parametrize(("cave", "outcome"), [("100x100", "draw"), ("100x100:2%", "won")])
def test_a_large_cave(cave, outcome):
    result = play(world="wumpus", map=cave)
    assert (result.players[0].outcome, "climbed out" in result.reason) == (outcome, True)


def test_the_five_percepts_and_six_moves():
    game = WumpusGame(Cave(3, 2, frozenset({(1, 2)}), wumpus=(3, 1), gold=(2, 1)))

    def after(move):
        worked = game.do(move)
        return worked, {name for name, felt in game.adventurer.percept._asdict().items() if felt}

    assert after("grab") == (False, {"breeze"})
    assert after("forward") == (True, {"stench", "glitter"})
    assert after("climb") == (False, {"stench", "glitter"})
    assert after("grab") == (True, {"stench"})
    assert after("shoot") == (True, {"stench", "scream"})
    assert after("shoot") == (False, {"stench"})
    assert after("forward") == (True, {"stench"})
    assert after("forward") == (False, {"stench", "bump"})
    for move in ("turn_left", "turn_left", "forward", "forward", "turn_right", "climb"):
        assert game.do(move)
    assert (game.won, game.score, game.do("forward")) == (True, 1000 - 10 - 14, False)


@pytest.mark.parametrize(("cave", "reason"), [("2x1:100%", "fell into a pit"), ("2x1:0%", "was eaten")])
def test_dying_loses(cave, reason):
    result = play(parse_plan("((RDC life (drives ((go forward)))))"), world="wumpus", map=cave)
    assert (result.players[0].outcome, result.players[0].score, reason in result.reason) == (
        "lost",
        -1001,
        True,
    )


def test_a_seed_gives_one_cave():
    first, again, other = (play(world="wumpus", seed=seed).state_hash for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("cave", ["big", "1x1", "0x9", "4x4:101%", "9999x2", "", __file__])
def test_a_bad_map_is_refused(cave):
    with pytest.raises(SetupError, match=r"cave|pits"):
        play(world="wumpus", map=cave)


def test_the_report_of_one_player():
    report = CliRunner().invoke(app, ["play", "wumpus_explorer", "--map", "10x10:8%", "--seed", "4"]).stdout
    assert "picks up the gold, at (2, 2)" in report
    assert "wumpus_explorer wins at 0:14: the adventurer climbed out with the gold." in report


def test_a_picture_has_the_adventurer_at_the_bottom_left():
    world = begin(1).world
    assert (
        "#{:02x}{:02x}{:02x}".format(*draw(world.frame(), world.colours, 20).getpixel((10, 70)))
        == PLAYER_COLOURS[0]
    )
