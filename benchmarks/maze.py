"""How often each maze plan gets out, and what a match costs: python -m benchmarks.maze [MAZES]"""

import sys
from io import BytesIO
from statistics import mean
from time import process_time

import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageOps

from behaviours.maze.world import MazeWorld
from posh.world import InputFile, Setup
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from sim.maze.layout import PASSAGE, WALL, generate_maze
from sim.maze.pictures import read_picture

FIRST_SEED = 10_001  # no search has used these
PLANS = ("maze_escaper", "maze_wanderer", "maze_network_random", "maze_network_evolved")


def picture(side: int, seed: int, wall_px: int, passage_px: int) -> InputFile:
    """A seeded maze as a rough JPEG, with thin walls, a margin, and one gap."""
    walls = np.array(
        [[letter == WALL for letter in row[1:-1]] for row in generate_maze(side, side, seed).rows[1:-1]]
    )
    widths = [passage_px // PASSAGE if at % (PASSAGE + 1) else wall_px for at in range(len(walls))]
    image = Image.fromarray(~walls.repeat(widths, 0).repeat(widths, 1)).convert("L")
    file = BytesIO()
    ImageOps.expand(image, 15, 255).save(file, "JPEG", quality=50)
    return InputFile("maze.jpg", file.getvalue())


def measure(plan: str, what: str, setups: list[Setup]) -> None:
    match = build_match(MatchConfig(plan))
    results = [
        Runner(replace(match, setup=one, limit_seconds=MazeWorld.limit_for(one))).finish() for one in setups
    ]
    print(
        f"{plan:22}{what:14}out of {sum(one.winner == 0 for one in results):4} in {len(results):4}",
        f"score {mean(one.players[0].score for one in results):5.1f}",
        f"{mean(one.cpu_seconds for one in results) * 1000:4.0f} ms a match",
        sep="   ",
        flush=True,
    )


def main(count: int) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    measure(PLANS[0], "8x8", [Setup(seed) for seed in seeds])
    for plan in PLANS[1:]:
        measure(plan, "8x8", [Setup(seed) for seed in seeds[: count // 5]])
    measure(PLANS[0], "16x16", [Setup(seed, "16x16") for seed in seeds[: count // 10]])
    pictures = [Setup(seed, picture(8, seed, 2, 21)) for seed in seeds[: count // 5]]
    measure(PLANS[0], "8x8 pictures", pictures)
    largest, started = picture(100, 1, 4, 36), process_time()
    read_picture(largest.data)
    print(f"reading a picture of 4034 pixels a side: {process_time() - started:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
