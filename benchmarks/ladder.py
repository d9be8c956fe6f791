"""How the shipped plans fare against each other, and whether the game is fair. It takes an hour or more.

python benchmarks/ladder.py [rates] [mirrors] [limits] [--paper FILE]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

from plans import shipped
from posh import load_plan
from posh_arena import MatchResult
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.workers.base import Pool
from posh_arena.workers.pool import open_pool
from sim.rts.game import RtsGame
from sim.rts.maps import find_map

Fixture = tuple[str, str, str, int]  # both plans, the map and the seed

MAPS = ("heartland", "crossroads", "random2", "random4")
FIRST_SEED = 1000  # the plans were written on seeds below 100
STANDARDS = ("zerg_standard", "terran_standard", "protoss_standard")
CIRCLE = ("zergling_rush", "zerg_greedy", "zerg_defensive", "zergling_rush")
# Quick plans make up most of the thousand.
MIRRORS = {"zergling_rush": 500, "protoss_rush": 200, "terran_rush": 200, "zerg_standard": 40}
MIRRORS |= {"terran_standard": 30, "protoss_standard": 30}


def play(pool: Pool, fixtures: list[Fixture]) -> Iterator[tuple[Fixture, MatchResult]]:
    matches = (
        build_match(MatchConfig(first, second, map=name, seed=seed)) for first, second, name, seed in fixtures
    )
    for number, result in pool.play(matches):
        if any(player.fault for player in result.players):
            print(f"fault in {fixtures[number]}: {result.reason}")
        yield fixtures[number], result


def both_sides(plan: str, opponent: str, matches: int, first_seed: int = FIRST_SEED) -> list[Fixture]:
    return [
        (plan, opponent, MAPS[seed % 4], seed) if side == 0 else (opponent, plan, MAPS[seed % 4], seed)
        for seed in range(first_seed, first_seed + matches // 2)
        for side in (0, 1)
    ]


def rates(pool: Pool, paper: str | None) -> None:
    """Print the win rates of the plans that the docs compare."""
    pairings = [*pairwise(CIRCLE), *(("zerg_champion", one) for one in STANDARDS)]
    pairings += [(one, paper) for one in ("zerg_champion", *STANDARDS) if paper]
    for plan, opponent in pairings:
        winners = [
            None if result.winner is None else fixture[result.winner]
            for fixture, result in play(pool, both_sides(plan, opponent, 50))
        ]
        name = "the paper's plan" if opponent == paper else opponent
        print(
            f"{plan} against {name}: won {winners.count(plan)} of 50, drew {winners.count(None)}", flush=True
        )


def mirrors(pool: Pool) -> None:
    """Print how often each player and each start wins when a plan plays itself."""
    plans = [plan for plan, matches in MIRRORS.items() for _ in range(matches)]
    fixtures = [(plan, plan, MAPS[number % 2], FIRST_SEED + number) for number, plan in enumerate(plans)]
    won, decided = Counter[str](), Counter[str]()
    for (_, _, name, seed), result in play(pool, fixtures):
        for side in (
            RtsGame(find_map(name), seed, bare=True).state.players if result.winner is not None else ()
        ):
            for label in (f"player {side.number + 1}", f"{name}, start at {side.start.site}"):
                decided[label] += 1
                won[label] += side.number == result.winner
    for label in sorted(decided):
        print(
            f"{label}: won {won[label]} of {decided[label]} decided, {won[label] / decided[label]:.1%}",
            flush=True,
        )


def limits(pool: Pool) -> None:
    """Print which matches between different shipped plans reach the time limit."""
    names = [name for name, file in shipped().items() if load_plan(file).world == "rts"]
    fixtures = [
        fixture
        for number, (plan, opponent) in enumerate(combinations(names, 2))
        for fixture in both_sides(plan, opponent, 2, FIRST_SEED + number)
    ]
    results = list(play(pool, fixtures))
    drawn = [fixture for fixture, result in results if result.winner is None]
    print(f"{len(drawn)} of {len(fixtures)} matches between different plans were drawn: {drawn}")
    wins = Counter(fixture[result.winner] for fixture, result in results if result.winner is not None)
    print(f"wins, of {2 * len(names) - 2} each: {wins.most_common()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["rates", "mirrors", "limits"])
    parser.add_argument("--paper", metavar="FILE", help="the plan from the BOD StarCraft paper")
    options = parser.parse_args()
    with open_pool(notify=print) as pool:
        parts = {
            "rates": lambda: rates(pool, options.paper),
            "mirrors": lambda: mirrors(pool),
            "limits": lambda: limits(pool),
        }
        if unknown := set(options.parts) - set(parts):
            parser.error(f"the parts are {', '.join(parts)}, not {', '.join(unknown)}")
        for part in options.parts:
            parts[part]()


if __name__ == "__main__":
    main()
