from tests.support.small_map import HOME, grant, run, run_until, spawn, town, with_base


def test_the_extractor_trick_gives_a_drone_over_the_supply_for_13_minerals():
    game, player = with_base(100)
    drones = spawn(game, 0, "drone", *[(12, 5)] * 9)
    assert not player.train("drone")
    assert player.build(drones[0], "extractor", HOME.geysers[0])
    run_until(game, lambda: player.underway("extractor"))
    assert player.train("drone") and player.cancel("extractor")
    assert (player.minerals, player.supply_used, player.supply_total) == (37, 10, 9)
    run_until(game, lambda: player.finished("drone") == 10)
    run(game, 400)
    assert not player.units("extractor") and game.state.players[0].score.lost == 0
    assert [one.amount for one in player.resources() if one.kind == "vespene_geyser"] == [5000]


def test_a_building_that_is_not_started_costs_nothing_and_one_that_is_costs_a_quarter():
    game, player = town("terran", money=150)
    scv = spawn(game, 0, "scv", (16, 12))
    assert player.build(scv, "barracks", (20, 12)) and player.cancel("barracks")
    assert (player.errands(), player.minerals) == ({}, 150)
    assert player.build(scv, "barracks", (20, 12))
    run_until(game, lambda: player.underway("barracks"))
    assert player.cancel(player.units("barracks")[0])
    run(game, 6)
    assert (player.minerals, player.unit(scv).order) == (112, "idle")
    assert player.can_place("barracks", (20, 12))
    assert not player.cancel("barracks") and player.refusal == "no barracks is under way"


def test_a_queue_goes_on_when_its_first_unit_is_cancelled():
    game, player = town("terran", "barracks", "academy")
    assert all(map(player.train, ("medic", "marine", "marine"))) and player.research("stim_packs")
    assert all(map(player.cancel, ("medic", "marine", "stim_packs")))
    assert (player.minerals, player.gas, player.supply_used) == (1950, 2000, 1)
    assert run_until(game, lambda: player.finished("marine")) == 360
    run(game, 1200)
    assert [player.finished(one) for one in ("medic", "marine", "stim_packs")] == [0, 1, 0]


def test_morphs_go_back_to_what_they_were_but_a_larva_is_lost():
    game, player = with_base(2000, 2000, "spawning_pool")
    hydralisk = spawn(game, 0, "hydralisk", (20, 30))
    grant(game, "lurker_aspect")
    for kind in ("lurker", "zergling", "lair"):
        assert player.train(kind) and player.cancel(kind)
    assert (player.minerals, player.gas, player.supply_used, player.finished("larva")) == (1962, 1975, 1, 2)
    assert (player.unit(hydralisk).kind, player.unit(hydralisk).hp) == ("hydralisk", 80)
    assert not player.cancel(hydralisk) and not player.cancel("lurkr") and "lurker" in player.refusal
