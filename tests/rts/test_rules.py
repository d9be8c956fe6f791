import csv

import pytest

from sim.rts.rules import standard_rules
from tests.corpus import CORPUS

FIGURES = CORPUS.parents[1] / "broodwar"
RULES = standard_rules()


def rows(file):
    if not FIGURES.is_dir():
        pytest.skip("the tables of Brood War's figures are not here")
    with (FIGURES / file).open(encoding="utf-8") as stream:
        return {row["name"]: row for row in csv.DictReader(stream)}


def test_every_name_in_the_rules_refers_to_something():
    for kind in RULES.units.values():
        assert {*kind.requires, *kind.stands_in_for, kind.made_by} - {None} <= RULES.units.keys()
        assert {kind.ground_weapon, kind.air_weapon} - {None} <= RULES.weapons.keys()
    for upgrade in RULES.upgrades.values():
        assert {upgrade.researched_at, *upgrade.applies_to} <= RULES.units.keys()


def test_units_have_the_real_games_figures():
    real = rows("units.csv")
    columns = "minerals gas build_frames supply_used_x2 hp armor sight_px speed_px_per_frame destroy_score"
    for name, kind in RULES.units.items():
        if kind.race:
            ours = [kind.minerals, kind.gas, kind.frames, 2 * kind.supply, kind.hp, kind.armour]
            ours += [kind.sight_px, kind.speed, kind.destroy_score]
            assert ours == [float(real[name][column]) for column in columns.split()], name
