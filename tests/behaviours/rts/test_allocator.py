"""The allocator, and the values that a developer's behaviour works with."""

import pytest

from behaviours.rts import Allocator, Army, Economy, Position, RtsBehaviour, Situation, TilePosition, Units


class Mine(RtsBehaviour):
    pass


class Yours(RtsBehaviour):
    pass


def peers(situation, *kinds):
    return [situation.peer(kind) for kind in kinds]


def test_a_unit_has_one_owner():
    situation = Situation(units={"zergling": 3})
    allocator, mine, yours = peers(situation, Allocator, Mine, Yours)
    first, second, third = situation.player.units("zergling")
    assert allocator.claim([first, second], mine) == [first, second]
    assert allocator.claim([second, third], yours) == [third]
    assert allocator.available("zergling") == []
    situation.remove(first)
    assert allocator.claimed_by(mine) == [second]
    allocator.release(second)
    assert allocator.claimed_by(mine) == []
    assert [one.id for one in allocator.available("zergling")] == [second.id]


def test_the_old_sets_are_the_allocators():
    situation = Situation(units={"zergling": 1})
    allocator, mine, economy, army = peers(situation, Allocator, Mine, Economy, Army)
    (zergling,), (drone, other, *_) = situation.player.units("zergling"), situation.player.units("drone")
    army.detached |= {zergling.id}
    economy.claimed = {drone.id}
    assert allocator.claim([zergling, drone, other], mine) == [other]
    assert economy.claimed == {drone.id, other.id}
    economy.claimed.remove(other.id)
    assert allocator.claimed_by(mine) == []


def test_a_worker_that_is_given_back_mines_at_once():
    situation = Situation()
    player, (economy,) = situation.player, peers(situation, Economy)
    drone = player.units("drone")[0]
    economy.claimed.add(drone.id)
    player.move(drone, player.map.centre)
    situation.wait(1)
    economy.claimed.discard(drone.id)
    situation.wait(0.1)
    assert player.unit(drone.id).order == "gather"


def test_soldiers_that_are_given_back_come_home():
    situation = Situation(units={"zergling": 4})
    player, (army,) = situation.player, peers(situation, Army)
    situation.wait(2)
    army.detached.update(one.id for one in player.units("zergling"))
    player.move(player.units("zergling"), player.map.centre)
    situation.wait(4)
    army.detached.clear()
    situation.wait(8)
    assert len(player.units("zergling").within(320, player.start.centre)) == 4


def test_lists_of_units_answer_spatial_queries():
    situation = Situation()
    near, far = (situation.add("zergling", (x, 2048)) for x in (2000, 2100))
    units = situation.player.units("zergling")
    assert isinstance(units, list) and units == [near, far]
    assert (units.nearest((0, 0)), units.nearest(far), units.centre) == (near, far, (2050, 2048))
    assert (units.within(99, near), units.within(100, near)) == ([near], [near, far])
    assert situation.player.units().of_kind("zergling") == units
    assert situation.player.buildings().nearest(near).kind == "hatchery"
    assert (Units().nearest(near), Units().centre) == (None, None)


def test_positions_are_tuples_that_are_not_taken_for_tiles():
    player = Situation(minerals=300).player
    drone, start = player.units("drone")[0], player.start
    assert Position(70, 40).tile == (2, 1) and TilePosition(2, 1).centre == (80, 48)
    assert Position(0, 0).towards((30, 40), 5) == (3, 4) and f"{Position(3, 4)}" == "(3, 4)"
    assert not player.move(drone, start.site) and "is a tile" in player.refusal
    assert not player.build(drone, "hatchery", drone.position) and "use its .tile" in player.refusal
    with pytest.raises(TypeError, match="is a tile"):
        player.sees(start.minerals[0])
    assert player.move(drone, tuple(start.site))


def test_a_cooldown_is_known_only_of_own_units():
    situation = Situation(units={"ultralisk": 1}, enemies={"ultralisk": 1})
    player, cooldowns = situation.player, []
    for _ in range(40):
        cooldowns.append(player.cooldown(player.units("ultralisk")[0]))
        situation.wait(0.1)
    assert cooldowns[0] == 0 and 0.5 < max(cooldowns) < 0.75  # 15 frames, give or take two
    assert player.cooldown(player.enemies()[0]) is None
