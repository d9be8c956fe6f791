import csv

import pytest

from sim.rts.rules import standard_rules
from sim.rts.rules.validation import find_problems
from tests.support.paths import SHARED

FIGURES = SHARED / "broodwar"
RULES = standard_rules()


def rows(file):
    if not FIGURES.is_dir():
        pytest.skip("the tables of Brood War's figures are not here")
    with (FIGURES / file).open(encoding="utf-8") as stream:
        return {row["name"]: row for row in csv.DictReader(stream)}


def test_the_standard_rules_are_consistent():
    assert list(find_problems(RULES)) == []


def test_units_have_the_real_games_figures():
    real = rows("units.csv")
    columns = "minerals gas build_frames supply_used_x2 hp armor sight_px speed_px_per_frame destroy_score"
    columns += " shields energy"
    for name, kind in RULES.units.items():
        if kind.race and name in real:
            ours = [kind.minerals, kind.gas, kind.frames, 2 * kind.supply, kind.hp, kind.armour]
            ours += [kind.sight_px, kind.speed, kind.destroy_score, kind.shields, kind.energy]
            theirs = [float(real[name][column]) for column in columns.split()]
            theirs[7] = min(theirs[7], 10.5)  # nothing goes further than a tile in a step
            assert ours == theirs, name
