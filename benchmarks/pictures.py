"""Draws moments of a match side by side, since a stuck unit does not show in totals.

python benchmarks/pictures.py zerg_standard zergling_rush --at 2:00 5:00 8:00 -o match.png
"""

import argparse

from PIL import Image

from posh.timefmt import parse_time
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from posh_arena.recording.pictures.render import draw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", nargs="?")
    parser.add_argument("opponent", nargs="?")
    parser.add_argument("--world")
    parser.add_argument("--library", action="append", default=[])
    parser.add_argument("--map")
    parser.add_argument("--scenario")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at", nargs="+", type=parse_time, required=True, metavar="M:SS")
    parser.add_argument("--window", nargs=4, type=int, metavar="TILE", help="left, top, right and bottom")
    parser.add_argument("--scale", type=int, default=6, help="pixels to a tile")
    parser.add_argument("--columns", type=int, default=2)
    parser.add_argument("-o", "--out", required=True)
    options = parser.parse_args()

    config = MatchConfig(
        options.plan,
        options.opponent,
        world=options.world,
        map=options.map,
        scenario=options.scenario,
        seed=options.seed,
        libraries=options.library,
    )
    pictures = []
    with Runner(build_match(config), print) as runner:
        for seconds in sorted(options.at):
            runner.play_until(seconds)
            pictures.append(draw(runner.world.frame(), runner.world.colours, options.scale, options.window))
    width, height = (side + 4 for side in pictures[0].size)
    columns = min(options.columns, len(pictures))
    sheet = Image.new("RGB", (width * columns, height * -(-len(pictures) // columns)), "white")
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % columns * width + 2, number // columns * height + 2))
    sheet.save(options.out)


if __name__ == "__main__":
    main()
