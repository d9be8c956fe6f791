"""The RTS's checks of a plan: its race, its tech tree, and unsupported names."""

import re

import pytest

from behaviours.rts.primitives.factories import thing_of
from behaviours.rts.primitives.unsupported import UNSUPPORTED
from behaviours.rts.world import RtsWorld
from posh import PlanError, parse_plan
from posh.library import catalogue_of
from posh_arena import SetupError, play
from posh_arena.checking import diagnose
from tests.support.paths import SHARED

VOCABULARY = SHARED / "broodwar" / "bod-vocabulary.md"
CATALOGUE = catalogue_of(RtsWorld.library)


def doing(*actions):
    return parse_plan(f"((AP all ({' '.join(actions)})) (RDC life (drives ((go all)))))")


def problems(plan, race=None):
    return [
        (one.severity, one.code, one.message, one.fix)
        for one in diagnose(plan, RtsWorld, CATALOGUE, None, race)
    ]


@pytest.mark.skipif(not VOCABULARY.exists(), reason="the vocabulary of the BOD bots is not here")
def test_every_name_of_the_bod_bots_is_offered_or_explained():
    text = VOCABULARY.read_text(encoding="utf-8").split("## 1.")[1].split("## 5.")[0]
    names = re.findall(r"^\| (\w+) \| ([AS]) \|", text, re.MULTILINE)
    assert len(names) == 362 and sum(name not in UNSUPPORTED for name, _ in names) >= 351
    for name, kind in names:
        assert (name in (CATALOGUE.actions if kind == "A" else CATALOGUE.senses)) != (name in UNSUPPORTED), (
            name
        )


@pytest.mark.skipif(not VOCABULARY.exists(), reason="the vocabulary of the BOD bots is not here")
def test_each_name_is_about_what_the_vocabulary_says():
    meaning = r"Starts|Orders one|Sends a worker to build|Number of|Finished level of"
    row = rf"^\| (\w+) \| [AS] \| v\d \| (?:(?:{meaning}) (\w+)|(\w+) has finished)"
    rows = re.findall(row, VOCABULARY.read_text(encoding="utf-8"), re.MULTILINE)
    offered = {primitive.name: thing_of(primitive.function) for primitive in CATALOGUE}
    said = {name: made or researched for name, made, researched in rows if name not in UNSUPPORTED}
    assert len(said) > 240 and {name: offered[name] for name in said} == said


@pytest.mark.parametrize(
    ("actions", "race"),
    [(["train_SCV"], "terran"), (["build_extractor", "train_probe"], "protoss"), (["attack"], "zerg")],
)
def test_the_race_follows_from_the_actions(actions, race):
    assert play(doing(*actions), "passive", limit_seconds=1).players[0].details["race"] == race


def test_the_race_can_be_named():
    assert play("passive", "passive", race="Terran", limit_seconds=1).players[0].details["race"] == "terran"
    with pytest.raises(SetupError, match="did you mean 'protoss'"):
        play("passive", race="protos")


def test_actions_of_two_races_are_an_error_at_the_odd_one():
    assert problems(doing("spawn_drone", "spawn_overlord", "train_probe")) == [
        (
            "error",
            "mixed-races",
            "'train_probe' is a Protoss action, and this plan plays Zerg",
            "use only Zerg actions",
        )
    ]


def test_a_unit_whose_buildings_are_never_built_is_warned_of_with_the_whole_chain():
    assert problems(doing("build_spawning_pool", "spawn_mutalisk")) == [
        (
            "warning",
            "missing-building",
            "'spawn_mutalisk' needs an extractor and a lair and a spire, which the plan never makes",
            "call build_extractor, upgrade_to_lair, build_spire somewhere",
        )
    ]
    assert "a pylon" in problems(doing("build_gateway"))[0][2]
    assert problems(doing("build_pylon", "build_gateway", "train_zealot")) == []


def test_a_mechanic_that_is_not_simulated_is_named_unless_the_user_supplies_it(tmp_path):
    with pytest.raises(PlanError, match="'addon_nuke_silo' is known, but the simulator does not have nuc"):
        play(doing("addon_nuke_silo"))
    library = tmp_path / "silos.py"
    library.write_text(
        "from posh import Behaviour, action\n"
        "class Silos(Behaviour):\n    @action\n    def addon_nuke_silo(self):\n        return True\n"
    )
    assert play(doing("addon_nuke_silo"), libraries=[str(library)], limit_seconds=1).winner is None


def test_a_squad_that_nothing_is_assigned_to_is_pointed_out():
    steps = "assign(raiders, zergling, 4) send(army, centre) hold(raiders, ramp) harass(raider, enemy_main)"
    plan = parse_plan(f"; lap: 2\n((AP all ({steps})) (RDC life (drives ((go all)))))")
    assert [(one.code, one.fix) for one in RtsWorld.check(plan)] == [
        ("empty-squad", "did you mean 'raiders'?")
    ]
