"""The RTS's primitives for the economy, production, expansion and the army's stance."""

import re

import pytest

from behaviours.rts.testing import Situation
from behaviours.rts.world import RtsWorld
from posh.library import catalogue_of
from tests.support.depth import sample
from tests.support.paths import SHARED

VOCABULARY = SHARED / "broodwar" / "bod-vocabulary.md"
CATALOGUE = catalogue_of(RtsWorld.library)
TECH = {"spawning_pool": 1, "hydralisk_den": 1, "spire": 1, "overlord": 2}


def senses(situation, *names):
    return tuple(map(situation.sense, names))


def wait_until(situation, done, most=200):
    while not done():
        assert situation.player.seconds < most, "it never happened"
        situation.wait(0.25)


def idle_drones(situation):
    return situation.player.idle("drone")


@pytest.mark.skipif(not VOCABULARY.exists(), reason="the vocabulary of the paper's bot is not here")
def test_every_name_in_the_papers_plan_is_offered():
    section = VOCABULARY.read_text(encoding="utf-8").split("## 1.")[1].split("## 2.")[0]
    names = re.findall(r"^\| (\w+) \| ([AS]) \|", section, re.MULTILINE)
    assert len(names) == 58
    assert all(name in (CATALOGUE.actions if kind == "A" else CATALOGUE.senses) for name, kind in names)


def test_every_primitive_is_described_and_every_sense_gives_what_it_says():
    situation = Situation()
    assert all(primitive.description for primitive in CATALOGUE)
    for name, primitive in CATALOGUE.senses.items():
        if primitive.owner:
            required = [one for one in primitive.signature.parameters if one.default is None]
            words = [one.choices[0] if one.choices else "drone" for one in required]
            assert type(situation.sense(name, *words)) is primitive.returns, name


@pytest.mark.parametrize(
    "name", sample([name for name in CATALOGUE.actions if re.match("spawn|build|upgrade", name)], 30)
)
def test_with_no_money_an_action_fails_and_says_why(name):
    situation = Situation(units=TECH)
    assert situation.act(name) is False
    assert situation.player.refusal


def test_supply_is_doubled_unless_shown():
    situation = Situation(minerals=100, units={"zergling": 3, "hydralisk": 1})
    assert senses(situation, "supply_used", "supply_available", "force_size") == (13, 5, 5)
    assert senses(situation, "shown_supply_used", "shown_supply_available", "shown_force_size") == (
        6.5,
        2.5,
        2.5,
    )
    assert situation.act("spawn_overlord")
    assert senses(situation, "overlords_morphing", "larvae_count") == (1, 2)
    assert senses(situation, "predicted_supply_available", "shown_supply_expected") == (5 + 8, 2.5 + 8)


def test_eggs_count_as_drones_but_not_as_force():
    situation = Situation(minerals=100, units=TECH)
    assert situation.act("spawn_drone") and situation.act("spawn_zerglings")
    assert senses(situation, "drone_count", "force_size") == (5, 0)


def test_spawning_fails_without_room_for_the_whole_egg():
    situation = Situation(minerals=50, units={"spawning_pool": 1, "zergling": 9})
    assert situation.sense("supply_available") == 1
    assert situation.act("spawn_zerglings") is False


@pytest.mark.parametrize("kind", ["spawning_pool", "hydralisk_den", "spire", "extractor"])
def test_a_building_counts_from_its_start_and_as_completed_from_its_end(kind):
    needs = {
        "spawning_pool": {},
        "extractor": {},
        "hydralisk_den": {"spawning_pool": 1},
        "spire": {"lair": 1},
    }
    situation = Situation(minerals=200, gas=150, units=needs[kind])
    names = f"has_{kind}", f"has_completed_{kind}"
    assert situation.act(f"build_{kind}")
    assert senses(situation, *names) == (False, False)
    situation.wait(6)
    assert senses(situation, *names) == (True, False)
    assert situation.sense("all_extractors_completed") == (kind != "extractor")
    situation.wait(80)
    assert senses(situation, *names) == (True, True)


def test_a_repeated_order_sends_no_second_worker_and_the_money_is_kept_for_the_first():
    situation = Situation(minerals=240)
    assert situation.act("build_spawning_pool")
    assert situation.sense("mineral_count") == 40
    assert not situation.act("spawn_drone")
    situation.set_money(1000)
    assert not situation.act("build_spawning_pool")
    situation.wait(10)
    assert (len(situation.player.units("spawning_pool")), situation.sense("drone_count")) == (1, 3)
    assert not idle_drones(situation)


def test_colonies_are_counted_as_the_papers_plan_expects():
    situation = Situation(minerals=125, units={"spawning_pool": 1})
    names = "colony_count", "creep_colony_count", "unarmed_colony_count", "sunken_count"
    assert situation.act("build_creep_colony")
    situation.wait(6)
    assert senses(situation, *names) == (0, 0, 1, 0)
    assert not situation.act("upgrade_to_sunken")
    situation.wait(12)
    assert senses(situation, *names) == (1, 1, 1, 0)
    assert situation.act("upgrade_to_sunken")
    assert senses(situation, *names) == (1, 0, 0, 1)


def test_a_lair_is_still_a_hatchery():
    situation = Situation(minerals=150, gas=100, units={"spawning_pool": 1})
    assert situation.act("upgrade_to_lair")
    assert senses(situation, "has_lair", "has_completed_lair", "hatchery_count") == (True, False, 1)
    situation.wait(65)
    assert senses(situation, "has_lair", "has_completed_lair", "hatchery_count") == (True, True, 1)


@pytest.mark.parametrize("name", ["zergling_speed", "hydralisk_speed", "hydralisk_range", "overlord_speed"])
def test_an_upgrade_counts_once_it_is_ordered(name):
    situation = Situation(minerals=400, gas=400, units={"spawning_pool": 1, "hydralisk_den": 1, "lair": 1})
    assert not situation.sense(f"has_{name}")
    assert situation.act(f"upgrade_{name}")
    assert situation.sense(f"has_{name}")
    assert not situation.act(f"upgrade_{name}")


def test_an_extractor_is_staffed_until_the_plan_says_stop():
    situation = Situation(units={"extractor": 1, "drone": 4})
    situation.wait(10)
    assert senses(situation, "gas_worker_count", "gas_saturated", "has_extractor_saturation") == (
        3,
        True,
        True,
    )
    situation.remove(next(one for one in situation.player.units("drone") if one.carrying == "gas"))
    situation.wait(2)
    assert situation.sense("gas_worker_count") == 3

    assert situation.act("stop_collecting_gas")
    situation.wait(8)
    gas = situation.sense("gas_count")
    situation.wait(20)
    assert senses(situation, "gas_count", "gas_saturated") == (gas, False)
    assert not idle_drones(situation)
    assert situation.act("start_collecting_gas")
    assert situation.sense("gas_saturated")


def test_gas_does_not_take_the_last_miners_unless_asked():
    situation = Situation(units={"extractor": 1})
    situation.wait(3)
    assert situation.sense("gas_worker_count") == 1
    assert situation.act("start_collecting_gas")
    assert situation.sense("gas_worker_count") == 3


def test_an_expansions_worker_waits_for_the_money_and_then_builds_by_itself():
    situation = Situation()
    assert situation.act("send_drone_expansion") and situation.act("send_drone_expansion")
    assert [one.order for one in situation.player.units("drone")].count("move") == 1
    assert situation.sense("mineral_count") == -300
    wait_until(situation, lambda: situation.sense("check_drone_ready_expand"))
    assert not situation.act("build_expansion_hatchery")
    assert situation.sense("expansion_count") == 0
    wait_until(situation, lambda: situation.sense("hatchery_count") == 2)
    situation.wait(1)
    assert senses(situation, "expansion_count", "check_drone_ready_expand") == (1, False)
    assert situation.sense("mineral_count") == situation.player.minerals

    situation.remove(situation.player.units("hatchery")[1])
    situation.wait(1)
    assert situation.sense("expansion_count") == 0


def test_an_expansion_counts_from_the_order_and_a_macro_hatchery_never():
    situation = Situation(minerals=600, units={"extractor": 1, "drone": 4})
    assert situation.act("build_macro_hatchery") and situation.act("send_drone_expansion")
    assert situation.act("build_expansion_hatchery")
    assert senses(situation, "expansion_count", "mineral_count") == (1, 0)
    situation.wait(30)
    assert senses(situation, "expansion_count", "hatchery_count") == (1, 3)
    assert senses(situation, "gas_saturated", "has_extractor_saturation") == (False, False)


def test_money_set_aside_comes_back_if_the_builder_dies():
    situation = Situation(minerals=100)
    situation.act("send_drone_expansion")
    situation.remove(next(one for one in situation.player.units("drone") if one.order == "move"))
    situation.wait(1)
    assert situation.sense("mineral_count") == 100
    assert situation.act("send_drone_expansion")


def test_miners_spread_to_a_new_base():
    situation = Situation(minerals=300, units={"drone": 16, "overlord": 2})
    situation.act("send_drone_expansion")
    situation.wait(130)
    natural = situation.player.units("hatchery")[1]
    assert 6 <= sum(abs(one.y - natural.y) < 200 for one in situation.player.units("drone")) <= 10


def test_the_enemy_must_be_found_before_an_attack_and_the_scout_comes_home():
    situation = Situation(map="crossroads")
    assert not situation.sense("found_enemy_base")
    assert not situation.act("attack")
    assert situation.act("scout_drone")
    assert not situation.act("scout_drone")
    wait_until(situation, lambda: situation.sense("found_enemy_base"))
    situation.wait(60)
    assert all(one.order == "gather" for one in situation.player.units("drone"))
    assert situation.sense("scouting_drone")
    assert situation.act("attack")


def test_an_army_attacks_until_told_to_defend_and_then_comes_home():
    situation = Situation(units={"zergling": 6})
    home = situation.player.start.centre

    def furthest():
        return max(abs(one.x - home[0]) + abs(one.y - home[1]) for one in situation.player.units("zergling"))

    assert situation.act("attack")
    assert not situation.act("attack")
    situation.wait(15)
    assert situation.sense("is_attacking") and furthest() > 1500
    assert situation.act("defend")
    situation.wait(25)
    assert not situation.sense("is_attacking") and furthest() < 500


def test_defenders_deal_with_an_intruder_unasked():
    situation = Situation(units={"zergling": 6})
    x, y = situation.player.start.centre
    situation.add("hydralisk", (x, y - 250), enemy=True)
    situation.wait(15)
    assert not situation.player.enemies()


@pytest.mark.parametrize("hideout", [(64, 64), (40, 42), (114, 12), (90, 8)])
def test_an_army_that_has_razed_the_main_hunts_down_what_is_left(hideout):
    situation = Situation(units={"zergling": 24, "overlord": 1})
    x, y = situation._world.game.state.tiles.nearest_open((32 * hideout[0], 32 * hideout[1]))
    situation.add("creep_colony", (x - 64 * (hideout == (90, 8)), y + 64), enemy=True)
    situation.act("attack")
    wait_until(situation, lambda: situation.sense("game_over"), most=360)
    assert not situation.sense("life")
    assert situation.player.finished("hatchery")


def test_overlords_scout_unasked():
    situation = Situation(map="crossroads")
    situation.wait(420)
    assert situation.sense("found_enemy_base")
