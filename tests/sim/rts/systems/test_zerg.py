from tests.support.small_map import at, bare, grant, hp, run, run_until, spawn, steady, town


def test_a_hydralisk_becomes_a_lurker_for_one_more_supply():
    game, player = town("zerg")
    spawn(game, 0, "overlord", (20, 20))
    spawn(game, 0, "hydralisk", (20, 30))
    assert not player.train("lurker")
    assert player.refusal == "needs lurker_aspect"
    grant(game, "lurker_aspect")
    assert player.train("lurker")
    assert (player.finished("hydralisk"), player.finished("lurker_egg"), player.supply_used) == (0, 1, 2)
    run_until(game, lambda: player.finished("lurker"))
    assert player.supply_used == 2


def test_a_lurker_strikes_only_when_burrowed_and_unseen_and_all_along_a_line():
    game = bare(rules=steady())
    player, lurker = game.players[0], spawn(game, 0, "lurker", (20, 30))
    in_line, aside = spawn(game, 1, "drone", (22, 30), (24, 30), (26, 30)), spawn(game, 1, "drone", (24, 32))
    run(game, 60)
    assert game.players[1].enemies() and hp(game, in_line[0]) == 40
    assert player.deploy(lurker)
    run(game, 36)
    assert not game.players[1].enemies()
    assert [hp(game, one) for one in (*in_line, aside)] == [20, 20, 20, 40]


def test_scourge_die_with_their_blow_and_give_the_enemy_no_score():
    game = bare()
    spawn(game, 0, "scourge", (20, 30), (20, 31), (15, 30))
    spawn(game, 1, "overlord", (24, 30))
    run(game, 90)
    assert (game.players[0].finished("scourge"), game.players[1].units()) == (1, [])
    assert [player.score.destroy for player in game.state.players] == [200, 0]


def test_a_guardian_comes_of_a_mutalisk_and_outranges_a_spore_colony():
    game, player = town("zerg", "greater_spire")
    spawn(game, 0, "overlord", (20, 20))
    spawn(game, 0, "mutalisk", (10, 30))
    assert player.lacks("mutalisk") is None and player.train("guardian")
    run_until(game, lambda: player.finished("guardian"))
    spore = game.place(1, "spore_colony", (30, 30))
    player.attack_move(player.units("guardian"), at(30, 30))
    run_until(game, lambda: not game.players[1].unit(spore))
    assert [one.hp for one in player.units("guardian")] == [150]


def test_a_hive_stands_in_for_a_lair():
    game, player = town("zerg", "spawning_pool", "queens_nest")
    for kind in ("lair", "hive"):
        assert not player.research("adrenal_glands")
        assert player.train(kind)
        run_until(game, lambda kind=kind: player.finished(kind))
    assert player.lacks("spire") is None
    assert player.research("adrenal_glands") and player.research("antennae")
