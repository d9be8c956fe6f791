"""Plays each kind of soldier against each other, and writes the table from which a review names counters.

python benchmarks/margins.py rewrites behaviours/rts/review/margins.csv. Run it after a change to combat.
"""

import csv
from itertools import combinations
from statistics import mean

from behaviours.rts import FightPredictor, Situation
from behaviours.rts.prediction.model import Attacker
from behaviours.rts.review.composition import MARGINS_FILE
from behaviours.rts.review.items import value_of
from sim.rts.rules import standard_rules

BUDGET = 2400  # minerals and gas, for each army
ATTACKERS: tuple[Attacker, ...] = "ours", "theirs"
RULES = standard_rules()
UPGRADES = [
    name for name, one in RULES.upgrades.items() if not one.further_levels and "hive" not in one.requires
]


def army_of(name: str) -> dict[str, int]:
    """Return an army of one kind, with a detector. A fifth of the price of infantry goes on medics."""
    medics = BUDGET // 5 // value_of(RULES, "medic") if name in ("marine", "firebat") else 0
    count = round((BUDGET - medics * value_of(RULES, "medic")) / value_of(RULES, name))
    return {name: count, "observer": 1} | ({"medic": medics} if medics else {})


def main() -> None:
    """Write each kind's margin over each other, from -100 to 100."""
    kinds = [
        name
        for name, kind in RULES.units.items()
        if kind.role == "unit" and kind.made_by and (kind.armed or kind.deploys_as) and not kind.mode_of
    ]
    predict = Situation(units=dict.fromkeys(UPGRADES, 1)).peer(FightPredictor).predict
    margins = {(one, one): 0 for one in kinds}
    for ours, theirs in combinations(kinds, 2):
        fights = (
            predict(army_of(ours), army_of(theirs), seconds=40, attacker=one, their_upgrades=UPGRADES)
            for one in ATTACKERS
        )
        margin = round(mean(one.margin for one in fights))
        margins[ours, theirs], margins[theirs, ours] = margin, -margin
    with MARGINS_FILE.open("w", encoding="utf-8", newline="") as file:
        rows = ([ours, *(margins[ours, theirs] for theirs in kinds)] for ours in kinds)
        csv.writer(file, lineterminator="\n").writerows([["kind", *kinds], *rows])


if __name__ == "__main__":
    main()
