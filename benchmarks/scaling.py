"""Measures the cost of a simulator step with ten times the units on ten times the area.

python benchmarks/scaling.py

The large map is ten copies of the small one, with no walls between them. In each, both players mine and
build, and their armies march round rocks, meet and fight. No plan runs.
"""

import argparse
from itertools import product
from time import process_time

from sim.rts.game import RtsGame
from sim.rts.geometry import STEP_FRAMES, STEP_MS, Tile, centre_of
from sim.rts.maps.model import LOW, WALL, Base, GameMap

SIDE = 96  # tiles, of a district
RACES = ("zerg", "terran")
WORKERS = 24
ARMIES = (
    {"zergling": 60, "hydralisk": 40, "mutalisk": 12, "ultralisk": 4},
    {"marine": 70, "medic": 14, "vulture": 16, "siege_tank": 16},
)
BUILDINGS = ("spawning_pool", "supply_depot")
BUILDING_SECONDS = 10  # each new building makes every route out of date
STEPS_A_SECOND = round(1000 / STEP_MS)
PHASES = (("marching", 10), ("fighting", 20), ("afterwards", 30))


class ScaledGame:
    """A game on a grid of identical districts."""

    def __init__(self, across: int, down: int, seed: int) -> None:
        self._corners = [(SIDE * x, SIDE * y) for x, y in product(range(across), range(down))]
        bases = tuple(_base(corner, player) for corner in self._corners for player in range(2))
        game_map = GameMap(1, "districts", _terrain(SIDE * across, SIDE * down), bases)
        self.game = RtsGame(game_map, seed, RACES, bare=True)
        for corner, player in product(self._corners, range(2)):
            self._set_up_district(corner, player)

    def play(self, steps: int) -> float:
        """Plays some steps, and returns the processor time of the steps alone."""
        spent, every = 0.0, BUILDING_SECONDS * STEPS_A_SECOND
        for _ in range(steps):
            built, beat = divmod(self.game.state.frame // STEP_FRAMES, every)
            for number, (corner, player) in enumerate(product(self._corners, range(2))):
                if beat == number * every // (2 * len(self._corners)):
                    self.game.place(player, BUILDINGS[player], _at(corner, player, 4 + 5 * built, 22))
            started = process_time()
            self.game.step()
            spent += process_time() - started
        return spent

    def _set_up_district(self, corner: Tile, number: int) -> None:
        game, player, base = self.game, self.game.players[number], _base(corner, number)
        game.place(number, player.race.depot, base.site)
        game.refresh_vision()
        for count in range(WORKERS):
            x, y = base.minerals[count % len(base.minerals)]
            worker = game.spawn(number, player.race.worker, centre_of((x + 3, y)))
            game.refresh_vision()
            assert player.gather(worker, game.state.units.id[game.state.tiles.ground[y, x]])
        kinds = [kind for kind, count in ARMIES[number].items() for _ in range(count)]
        army = [
            game.spawn(number, kind, centre_of(_at(corner, number, 24 + place % 12, 24 + place // 12)))
            for place, kind in enumerate(kinds)
        ]
        assert player.attack_move(army, centre_of(_at(corner, number, 66, 66)), skirmish=True)


def _at(corner: Tile, player: int, x: int, y: int) -> Tile:
    """A tile of a district, counted from a player's corner. The two players' corners are opposite."""
    return (corner[0] + SIDE - 4 - x, corner[1] + SIDE - 4 - y) if player else (corner[0] + x, corner[1] + y)


def _base(corner: Tile, player: int) -> Base:
    x, y = _at(corner, player, 12, 10)
    return Base((x, y), tuple((x - 6, y - 3 + row) for row in range(9)), start=True)


def _terrain(width: int, height: int) -> tuple[str, ...]:
    def is_wall(x: int, y: int) -> bool:
        rock = 38 <= x % SIDE < 54 and 38 <= y % SIDE < 54 and (x % SIDE - 38) % 10 < 6
        return rock or x in (0, width - 1) or y in (0, height - 1)

    return tuple("".join(WALL if is_wall(x, y) else LOW for x in range(width)) for y in range(height))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    ScaledGame(1, 1, 0).game.step()  # loads the kernels

    spent = {name: [0.0, 0.0] for name, _ in PHASES}
    for seed in range(repeats):
        games = ScaledGame(1, 1, seed), ScaledGame(2, 5, seed)
        counts = [len(game.game.state.units.living()) for game in games]
        for name, seconds in PHASES:
            for _ in range(seconds):  # by turns, so that other work on the machine slows both alike
                for size, game in enumerate(games):
                    spent[name][size] += game.play(STEPS_A_SECOND) / repeats

    print(f"{'µs a step':<12}{counts[0]:>7,} things{counts[1]:>7,} things{'ratio':>8}")
    spent["all"] = [sum(times[size] for times in spent.values()) for size in range(2)]
    for name, seconds in (*PHASES, ("all", sum(seconds for _, seconds in PHASES))):
        small, large = (time * 1e6 / (seconds * STEPS_A_SECOND) for time in spent[name])
        print(f"{name:<12}{small:>14.0f}{large:>14.0f}{large / small:>8.1f}")


if __name__ == "__main__":
    main()
