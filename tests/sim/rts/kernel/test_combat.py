import pytest

from tests.support.small_map import at, bare, hp, run, run_until, spawn, steady


def put(game, player, kind, tile):
    if any(game.state.rules.units[kind].tiles):
        unit = game.place(player, kind, tile)
        game.refresh_vision()
        return unit
    return spawn(game, player, kind, tile)


def first_blow(game, victim):
    full = hp(game, victim)
    run_until(game, lambda: hp(game, victim) < full)
    return full - hp(game, victim)


@pytest.mark.parametrize(
    ("attacker", "victim", "damage"),
    [
        ("zergling", "drone", 5),
        ("zergling", "sunken_colony", 3),  # armour 2
        ("zergling", "larva", 0.5),  # armour 10, but every hit does something
        ("hydralisk", "drone", 5),  # explosive: half to small
        ("hydralisk", "hydralisk", 7.5),  # three quarters to medium
        ("hydralisk", "overlord", 10),
        ("hydralisk", "spawning_pool", 9),
        ("sunken_colony", "drone", 20),
        ("mutalisk", "drone", 9),
    ],
)
def test_damage_follows_armour_size_and_type(attacker, victim, damage):
    game = bare(rules=steady())
    one, other = put(game, 0, attacker, (20, 30)), put(game, 1, victim, (23, 30))
    assert game.players[0].attack(one, other)
    assert first_blow(game, other) == damage


def test_a_cooldown_of_8_frames_is_not_rounded_up_to_a_step():
    game = bare(rules=steady())
    pool, zergling = put(game, 1, "hatchery", (20, 30)), spawn(game, 0, "zergling", (19, 31))
    game.players[0].attack(zergling, pool)
    run(game, 2100)
    assert 2100 / ((1250 - hp(game, pool)) / 4) == pytest.approx(8.5, abs=0.2)  # 8, and -1 to +2 by chance


@pytest.mark.parametrize(("upgrade", "range_px"), [(None, 128), ("grooved_spines", 160)])
def test_range_is_between_edges(upgrade, range_px):
    game = bare(rules=steady())
    if upgrade:
        game.grant(0, upgrade)
    hydralisk, drone = spawn(game, 0, "hydralisk", (20, 30)), spawn(game, 1, "drone", (26, 30))
    first_blow(game, drone)
    between = at(26, 30)[0] - game.players[0].unit(hydralisk).x - (21 + 23) / 2
    assert range_px - 12 * 3.66 <= between <= range_px + 1  # it looks only every 12 frames


def test_a_glaive_bounces_to_two_others():
    game = bare(rules=steady())
    mutalisk = spawn(game, 0, "mutalisk", (18, 30))
    drones = spawn(game, 1, "drone", (20, 30), (22, 30), (24, 30), (26, 30))
    game.players[0].attack(mutalisk, drones[0])
    first_blow(game, drones[0])
    assert [40 - hp(game, drone) for drone in drones] == [9, 3, 1, 0]


def test_wounds_heal():
    game = bare()
    drone = spawn(game, 0, "drone", (20, 30))
    game.state.units.hp[game.state.units.slot_of(drone)] = 256
    run(game, 960)
    assert hp(game, drone) == 16
    run(game, 3000)
    assert hp(game, drone) == 40


@pytest.mark.parametrize(
    ("shooter", "target", "share"), [((39, 10), (44, 10), 0.53), ((44, 10), (38, 10), 1)]
)
def test_nearly_half_of_shots_uphill_miss(shooter, target, share):
    game = bare(rules=steady())
    game.grant(0, "grooved_spines")
    lair = put(game, 1, "lair", target if target[0] > 40 else (36, 9))
    spawn(game, 0, "overlord", target)
    spawn(game, 0, "hydralisk", shooter)
    run(game, 2790)
    assert (1800 - hp(game, lair)) / 9 / (2790 / 15.5) == pytest.approx(share, abs=0.08)


def test_blows_land_together_so_equals_can_kill_each_other():
    game = bare(rules=steady())
    one, other = game.spawn(0, "zergling", (700, 900)), game.spawn(1, "zergling", (720, 900))
    game.refresh_vision()
    for player, unit, target in ((0, one, other), (1, other, one)):
        game.state.units.hp[game.state.units.slot_of(unit)] = 5 * 256
        game.players[player].attack(unit, target)
    game.step()
    assert [player.units() for player in game.players] == [[], []]
    assert [player.score.destroy for player in game.state.players] == [50, 50]


def test_soldiers_prefer_what_can_hurt_them_to_a_nearer_building():
    game = bare()
    put(game, 1, "spawning_pool", (22, 30))
    enemy, hydralisk = spawn(game, 1, "hydralisk", (20, 26)), spawn(game, 0, "hydralisk", (20, 30))
    run(game, 12)
    assert game.players[0].unit(hydralisk).target == enemy


def test_a_plain_move_ignores_enemies_and_an_attack_move_goes_on_after_the_fight():
    for order, survives in (("move", True), ("attack_move", False)):
        game = bare()
        player, zergling = game.players[0], spawn(game, 0, "zergling", (5, 30))
        drone = spawn(game, 1, "drone", (20, 32))
        getattr(player, order)(zergling, at(35, 30))
        run(game, 450)
        assert player.unit(zergling).position == pytest.approx(at(35, 30), abs=4)
        assert bool(game.players[1].unit(drone)) == survives


def test_a_faster_unit_runs_its_target_down():
    game = bare()
    game.grant(0, "metabolic_boost")
    zergling, drone = spawn(game, 0, "zergling", (2, 30)), spawn(game, 1, "drone", (5, 30))
    game.players[1].move(drone, at(38, 30))
    game.players[0].attack(zergling, drone)
    assert run_until(game, lambda: not game.players[1].unit(drone)) < 33 * 32 / 4.92


def test_a_player_with_no_buildings_is_out_whatever_units_it_has():
    game = bare()
    put(game, 0, "hatchery", (20, 10))
    colony = put(game, 1, "creep_colony", (20, 30))
    spawn(game, 1, "overlord", (50, 10))
    assert game.survivors == [0, 1]
    game.players[0].attack(spawn(game, 0, "zergling", (18, 30), (18, 31)), colony)
    run_until(game, lambda: game.players[0].game_over)
    assert game.survivors == [0]
    assert game.state.players[0].score.destroy == 120
