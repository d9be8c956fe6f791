"""Plays the fights of fights.csv as scenarios, and prints how ours compare with their sources'.

python benchmarks/fights.py [PREFIX ...] [--seeds 50] [--rules FILE] [--humans FILE] [--fairness]
"""

import argparse
import csv
import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from math import ceil
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from posh_arena import MatchResult, play
from sim.rts.rules import standard_rules

Side = dict[str, Any]  # a player's table in a scenario

WEST, EAST = [59, 64], [69, 64]  # 320 px apart
LEARNER_WINS = 0.75  # from this rate up, a learned policy has shown that a fight can be won
MIRRORS = [
    ("12 zergling", False),
    ("4 dragoon, 4 zealot", False),
    ("10 marine", True),
    ("6 mutalisk", True),
    ("4 vulture, 2 siege_tank", True),
]


class Fight(NamedTuple):
    """A row of fights.csv. A side is written as `12 marine, 3 medic +stim_packs`."""

    name: str
    side_a: str
    side_b: str
    a_skirmishes: bool
    a_wins: float

    @property
    def source(self) -> str:
        return self.name.partition("-")[0]

    def agrees(self, rate: float) -> bool | None:
        """Whether our rate has the source's winner. None where a learner's loss shows nothing."""
        if self.source == "cherrypi":
            return rate >= 0.5 if self.a_wins >= LEARNER_WINS else None
        return rate != 0.5 and (rate > 0.5) == (self.a_wins > 0.5)


def read_fights() -> list[Fight]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return [Fight(name, a, b, skirmishes == "yes", float(wins)) for name, a, b, skirmishes, wins in rows]


def attacker(units: list[Side], goal: Sequence[float], *, skirmish: bool = False) -> Side:
    order = {"do": "attack_move", "at": goal, "skirmish": skirmish}
    race = standard_rules().units[units[0]["kind"]].race
    return {"race": race, "start": False, "units": units, "orders": [order]}


def side_of(text: str, at: list[int], *, skirmish: bool = False) -> Side:
    groups = re.findall(r"(?:^|, )(\d+) (\w+)", text)
    units = [{"kind": kind, "count": int(count), "at": at} for count, kind in groups]
    side = attacker(units, EAST if at == WEST else WEST, skirmish=skirmish)
    return side | {"upgrades": re.findall(r"\+(\w+)", text)}


def toml_of(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml_of(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml_of, value))}]" if isinstance(value, list) else json.dumps(value)


def results(
    sides: list[Side], seeds: Iterable[int], rules: str | None, limit: int = 120
) -> list[MatchResult]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "fight.toml")
        text = f'version = 1\nmap = "flat"\nlimit = {limit}\nplayers = {toml_of(sides)}\n'
        file.write_text(text, encoding="utf-8")
        return [play(scenario=file, seed=seed, rules=rules) for seed in seeds]


def measure(fight: Fight, seeds: Iterable[int], rules: str | None = None) -> tuple[float, float]:
    """The share of matches that side A wins, and the mean number of units that it loses."""
    sides = [side_of(fight.side_a, WEST, skirmish=fight.a_skirmishes), side_of(fight.side_b, EAST)]
    played = results(sides, seeds, rules)
    return mean(one.winner == 0 for one in played), mean(one.players[0].figures["lost"] for one in played)


def print_fights(fights: list[Fight], seeds: range, rules: str | None) -> None:
    for source in dict.fromkeys(fight.source for fight in fights):
        print(f"\n{source}\n\n| Side A | Side B | A wins | Ours | A's losses |\n|---|---|---|---|---|")
        verdicts = []
        for fight in (one for one in fights if one.source == source):
            rate, lost = measure(fight, seeds, rules)
            verdicts.append(fight.agrees(rate))
            side_a = fight.side_a + (" (skirmishing)" if fight.a_skirmishes and source != "cherrypi" else "")
            ours = f"{rate:.2f}" + (" **(miss)**" if verdicts[-1] is False else "")
            print(f"| {side_a} | {fight.side_b} | {fight.a_wins:.2f} | {ours} | {lost:.1f} |", flush=True)
        print(f"\n{verdicts.count(True)} of {len(verdicts) - verdicts.count(None)} agree.")


def print_fairness(seeds: range, rules: str | None) -> None:
    """Each mirror is played with the first player in the west, and then in the east."""
    print("| Both sides | Decided | First player wins | West wins |\n|---|---|---|---|")
    for text, skirmish in MIRRORS:
        winners = []
        for places in (WEST, EAST), (EAST, WEST):
            played = results([side_of(text, at, skirmish=skirmish) for at in places], seeds, rules)
            winners += [(one.winner, places[one.winner]) for one in played if one.winner is not None]
        first, west = mean(seat == 0 for seat, _ in winners), mean(at == WEST for _, at in winners)
        print(
            f"| {text}{' (skirmishing)' * skirmish} | {len(winners)} | {first:.2f} | {west:.2f} |", flush=True
        )


def print_human_battles(file: Path, seeds: range, rules: str | None) -> None:
    """Each is played from its real places, for as long as it lasted. Whoever loses the smaller share wins."""
    kinds = standard_rules().units
    for battle in json.loads(file.read_text(encoding="utf-8")):
        everyone = [unit for side in battle["start"] for unit in side]
        left, top = (mean(unit[axis] for unit in everyone) / 4 - 64 for axis in (1, 2))
        armies = [
            [{"kind": kind, "at": [x / 4 - left, y / 4 - top], "scatter": 0} for kind, x, y in side]
            for side in battle["start"]
        ]
        centres = [[mean(unit["at"][axis] for unit in army) for axis in (0, 1)] for army in armies]
        sides = [attacker(armies[0], centres[1]), attacker(armies[1], centres[0])]
        start, end = (
            [sum(kinds[unit[0]].destroy_score for unit in side) for side in battle[when]]
            for when in ("start", "end")
        )
        first_won = end[0] / start[0] > end[1] / start[1]
        rate = mean(
            one.players[0].figures["destroy_score"] / start[1]
            > one.players[1].figures["destroy_score"] / start[0]
            for one in results(sides, seeds, rules, ceil(battle["frames"] * 0.042))
        )
        print(f"{battle['id']:<18} the same winner in {rate if first_won else 1 - rate:.0%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""], help="of the names of the fights to play")
    parser.add_argument("--seeds", type=int, default=50, help="for each fight")
    parser.add_argument("--rules", help="a file of changes to the rules")
    parser.add_argument("--humans", type=Path, help="play the battles of this JSON file instead")
    parser.add_argument(
        "--fairness", action="store_true", help="play mirrors from both seats and sides instead"
    )
    options = parser.parse_args()
    seeds = range(1, options.seeds + 1)
    if options.humans:
        print_human_battles(options.humans, seeds, options.rules)
    elif options.fairness:
        print_fairness(seeds, options.rules)
    else:
        chosen = [fight for fight in read_fights() if fight.name.startswith(tuple(options.prefixes))]
        print_fights(chosen, seeds, options.rules)


if __name__ == "__main__":
    main()
