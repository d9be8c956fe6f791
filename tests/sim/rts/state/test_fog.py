from tests.support.small_map import at, bare, run, run_until, spawn, with_base


def test_only_enemies_in_sight_are_shown_and_without_their_orders():
    game = bare()
    player = game.players[0]
    spawn(game, 0, "drone", (10, 30))
    near, far = spawn(game, 1, "drone", (15, 30), (25, 30))
    game.players[1].move(near, at(15, 31))
    assert [(one.id, one.order) for one in player.enemies()] == [(near, None)]
    assert player.unit(far) is None


def test_an_enemy_egg_does_not_tell_what_is_inside():
    game, owner = with_base(50)
    owner.train("drone")
    spawn(game, 1, "overlord", (11, 12))
    assert [one.making for one in game.players[1].enemies() if one.kind == "egg"] == [None]


def test_high_ground_is_hidden_from_below_but_not_from_the_air():
    game = bare()
    spawn(game, 0, "drone", (39, 10))
    spawn(game, 1, "drone", (44, 10))
    assert not game.players[0].enemies()
    assert game.players[1].enemies()
    spawn(game, 0, "overlord", (38, 10))
    assert game.players[0].enemies()


def test_firing_gives_a_unit_away():
    game = bare()
    spawn(game, 0, "drone", (39, 10))
    game.place(1, "sunken_colony", (44, 10))
    game.refresh_vision()
    assert not game.players[0].enemies()
    run(game, 15)
    assert [one.kind for one in game.players[0].enemies()] == ["sunken_colony"]


def test_firing_gives_away_what_shares_the_tile_and_nothing_beside_it():
    game = bare()
    spawn(game, 0, "drone", (39, 10))
    game.place(1, "sunken_colony", (44, 10))
    above = spawn(game, 1, "overlord", (45, 11))
    beside = spawn(game, 1, "overlord", (46, 11))
    run(game, 15)
    assert game.players[0].in_sight([above, beside]) == [above]


def test_a_building_is_remembered_as_last_seen_until_its_place_is_seen_again():
    game = bare()
    player, colony = game.players[0], game.place(1, "creep_colony", (30, 30))
    scout = spawn(game, 0, "drone", (26, 30))
    player.move(scout, at(5, 30))
    run_until(game, lambda: not player.enemies())
    game.state.change_kind(game.state.units.slot_of(colony), "sunken_colony")
    run(game, 300)
    assert [one.kind for one in player.enemy_buildings()] == ["creep_colony"]

    game.destroy(game.state.units.slot_of(colony))
    run(game, 60)
    assert [one.id for one in player.enemy_buildings()] == [colony]
    assert not player.can_place("hatchery", (30, 30))
    player.move(scout, at(26, 30))
    run(game, 300)
    assert not player.enemy_buildings()
    assert player.can_place("hatchery", (30, 30))


def glimpse(game, tile):
    """The first player sees one tile for a moment."""
    game.state.tiles.sight[0, tile[1], tile[0]] = game.state.frame + 1
    game.refresh_vision()
    run(game, 24)


def rebuilt_in_the_fog():
    """A remembered colony is gone, and a remembered hatchery stands on one of its tiles, (31, 31)."""
    game = bare()
    colony = game.place(1, "creep_colony", (30, 30))
    glimpse(game, (30, 30))
    game.destroy(game.state.units.slot_of(colony))
    hatchery = game.place(1, "hatchery", (31, 31))
    glimpse(game, (34, 33))
    assert len(game.players[0].enemy_buildings()) == 2
    return game, game.players[0], hatchery


def test_forgetting_a_building_leaves_the_ground_of_one_that_overlaps_it():
    game, player, hatchery = rebuilt_in_the_fog()
    glimpse(game, (30, 30))
    assert [one.id for one in player.enemy_buildings()] == [hatchery]
    assert player.open_ground()[30, 30]
    assert not player.open_ground()[31, 31]


def test_seeing_a_building_fall_leaves_the_ground_of_a_remembered_one():
    game, player, hatchery = rebuilt_in_the_fog()
    game.state.tiles.sight[0, 33, 34] = game.state.frame + 1
    game.refresh_vision()
    game.destroy(game.state.units.slot_of(hatchery))
    assert [one.kind for one in player.enemy_buildings()] == ["creep_colony"]
    assert player.open_ground()[33, 34]
    assert not player.open_ground()[31, 31]


def test_mining_in_the_fog_does_not_show():
    game, miner = with_base()
    miner.gather(spawn(game, 0, "drone", (8, 9)), miner.resources()[0])
    run(game, 600)
    assert miner.resources()[0].amount < 1500
    assert game.players[1].resources()[0].amount == 1500


def test_orders_do_not_probe_the_fog():
    game, player = with_base(300)
    hidden, dead = spawn(game, 1, "drone", (55, 5), (56, 5))
    game.destroy(game.state.units.slot_of(dead))
    game.place(1, "hatchery", (50, 10))
    drone = spawn(game, 0, "drone", (20, 20))
    refusals = [player.attack(drone, target) or player.refusal for target in (hidden, dead)]
    assert refusals == ["the target is not an enemy in sight"] * 2
    assert player.build(drone, "hatchery", (50, 10))
    run(game, 600)
    assert (player.underway("hatchery"), player.minerals) == (0, 300)
