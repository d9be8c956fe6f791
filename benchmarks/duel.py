"""Whether anticipation wins duels, and whether that is because its predictions are true.

python benchmarks/duel.py [--matches 200] [--seed 1] [--map 3x3]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from random import Random
from statistics import fmean
from unittest.mock import patch

from behaviours.duel.anticipation.imagined_enemy import ImaginedEnemy
from behaviours.duel.memory import Contact, FighterMemory
from posh_arena import play
from posh_arena.tournament.statistics import rate_interval
from sim.duel.player import DuelPlayer


@contextmanager
def misinformed() -> Iterator[None]:
    """The control: the same machinery and tactics, but the enemy is imagined to start in a random room."""

    def imagine(player: DuelPlayer, memory: FighterMemory, contact: Contact) -> ImaginedEnemy:
        room = Random(contact.ms).choice(player.level.rooms)
        return ImaginedEnemy(player, memory, contact._replace(at=room.centre))

    with patch("behaviours.duel.anticipation.behaviour.ImaginedEnemy", imagine):
        yield


PAIRINGS: dict[str, tuple[str, str, AbstractContextManager[None]]] = {
    "anticipation": ("duel_anticipator", "duel_reactive", nullcontext()),
    "misinformed": ("duel_anticipator", "duel_reactive", misinformed()),
    "mirror": ("duel_anticipator", "duel_anticipator", nullcontext()),
    "naive": ("duel_anticipator", "duel_naive", nullcontext()),
}


def rate(wins: list[float]) -> str:
    """Each match has a seed of its own."""
    low, high = rate_interval([[win] for win in wins]) or (0, 1)
    return f"{fmean(wins):.1%} ({low:.1%} to {high:.1%})"


def measure(plan: str, opponent: str, seeds: range, level: str) -> str:
    """Sides alternate, but not in a mirror, whose figure is the first player's."""
    total: Counter[str] = Counter()
    wins, cpu_seconds = [], 0.0
    for seed in seeds:
        side = seed % 2 if plan != opponent else 0
        result = play(*((opponent, plan) if side else (plan, opponent)), map=level, seed=seed)
        wins.append(0.5 if result.winner is None else float(result.winner == side))
        cpu_seconds += result.cpu_seconds
        total.update(result.players[side].figures)
    true = total["predictions_true"] / max(1, total["predictions_judged"])
    return (
        f"wins {rate(wins)}, {true:.0%} of {total['predictions_judged']} predictions true,"
        f" {cpu_seconds / len(seeds):.2f} s a match"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the first match")
    parser.add_argument("--map", default="3x3")
    parser.add_argument("--only", choices=PAIRINGS, action="append")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.matches)
    for name in options.only or PAIRINGS:
        plan, opponent, conditions = PAIRINGS[name]
        with conditions:
            print(f"{name:<14}{measure(plan, opponent, seeds, options.map)}", flush=True)


if __name__ == "__main__":
    main()
