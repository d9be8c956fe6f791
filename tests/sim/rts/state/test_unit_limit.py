"""At the limit on units, orders are refused, and what was ordered still has room."""

import pytest
from msgspec.structs import replace

from behaviours.rts.world import RtsWorld
from posh.world import InputFile, Setup, SetupError
from sim.rts.kernel.layout import SLOTS
from sim.rts.maps.validation import MAX_RESOURCES
from sim.rts.rules import standard_rules
from sim.rts.state.player_state import MAX_UNITS, UNIT_LIMIT_MESSAGE, UnitLimitError
from tests.support.small_map import HOME, at, kill, run, spawn, town, with_base


def fill(game, leaving=0, player=0):
    """With blind eggs, which cost a step almost nothing."""
    for number in range(MAX_UNITS - len(game.players[player].units()) - leaving):
        game.spawn(player, "egg", at(45 + number % 15, 2 + number // 15 % 20))


def test_two_full_players_and_a_full_map_fit_the_slots():
    assert 2 * MAX_UNITS + MAX_RESOURCES < SLOTS


def test_a_pair_is_refused_unless_there_is_room_for_both():
    game, player = with_base(1000, 0, "spawning_pool")
    fill(game, leaving=1)
    assert player.train("zergling")
    before = game.state_hash()
    assert (player.train("zergling"), player.refusal) == (False, UNIT_LIMIT_MESSAGE)
    assert game.state_hash() == before
    assert player.train("drone")  # it takes its larva's place
    run(game, 600)
    assert (player.finished("zergling"), player.finished("drone"), player.finished("larva")) == (2, 1, 1)
    assert len(player.units()) == MAX_UNITS


def test_larvae_wait_for_room():
    game, player = with_base(1000)
    assert player.train("drone")
    fill(game)
    run(game, 402)
    assert player.finished("larva") == 2
    kill(game, player.units("egg")[0])
    run(game, 402)
    assert player.finished("larva") == 3


def test_queued_batches_keep_their_room_until_they_are_made_or_lost():
    rules = standard_rules()
    marines = replace(rules.units["marine"], batch=16, supply=0, frames=9)
    game, player = town("terran", "barracks", rules=replace(rules, units=rules.units | {"marine": marines}))
    fill(game, leaving=40)
    assert [player.train("marine") for _ in range(3)] == [True, True, False]
    run(game, 12)
    assert (player.finished("marine"), player.train("marine")) == (16, False)
    kill(game, player.units("barracks")[0])
    assert game.state.players[0].room == MAX_UNITS - len(player.units()) == 25


def test_templar_can_merge_at_the_limit():
    game, player = town("protoss")
    spawn(game, 0, "high_templar", (20, 10), (21, 10))
    fill(game)
    assert (player.train("probe"), player.refusal) == (False, UNIT_LIMIT_MESSAGE)
    assert player.train("archon")
    run(game, 402)
    assert (player.finished("archon"), game.state.players[0].room) == (1, 1)


def test_a_building_lapses_unpaid_if_its_room_has_gone_when_the_worker_arrives():
    game, player = town("terran")
    worker = spawn(game, 0, "scv", (20, 10))
    assert player.build(worker, "supply_depot", (22, 10))
    fill(game)
    run(game, 90)
    assert (player.units("supply_depot"), player.errands(), player.minerals) == ([], {}, 2000)
    assert (player.build(worker, "supply_depot", (22, 10)), player.refusal) == (False, UNIT_LIMIT_MESSAGE)


def test_one_player_cannot_crowd_the_other_out():
    game, player = town("terran")
    fill(game, player=1)
    assert player.train("scv")


def test_setting_up_too_much_is_refused_and_changes_nothing():
    game, _ = with_base()
    fill(game)
    before = game.state_hash()
    with pytest.raises(UnitLimitError, match="at most 3,000"):
        game.spawn(0, "drone", at(20, 20))
    with pytest.raises(UnitLimitError):
        game.place(0, "extractor", HOME.geysers[0])
    assert game.state_hash() == before


def test_rules_that_start_with_too_many_units_are_refused():
    names = [f"grub{number}" for number in range(16)]
    text = "".join(f'[units.{name}]\nlike = "zergling"\n' for name in names)
    text += "[races.zerg.start_units]\n" + "".join(f"{name} = 200\n" for name in names)
    with pytest.raises(SetupError, match="too many start_units"):
        RtsWorld(Setup(0, None, InputFile("swarm.toml", text.encode()), ("zerg", "zerg")))


def test_a_slot_that_is_reused_for_ever_still_gives_ids_that_fit():
    game, player = with_base()
    first = spawn(game, 0, "drone", (20, 10))
    kill(game, first)
    game.state.units._last_id[first % SLOTS] += 2**31 - SLOTS
    assert player.unit(spawn(game, 0, "drone", (20, 10))).kind == "drone"
