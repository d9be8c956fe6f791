"""What each ability does. The figures are OpenBW's."""

from math import dist

import pytest

from sim.rts.rules import rules_with
from tests.support.small_map import at, bare, grant, hp, run, run_until, spawn, steady, wound


def with_caster(kind, ability, rules=None, tile=(10, 30), player=0, game=None):
    """A game, and the id of a caster that has all its energy and the research that it needs."""
    game = game or bare(rules=rules or steady())
    if requires := game.state.rules.abilities[ability].requires:
        grant(game, requires, player=player)
    caster = spawn(game, player, kind, tile)
    set_energy(game, caster, 200)
    return game, caster


def set_energy(game, unit, energy):
    game.state.units.energy[game.state.units.slot_of(unit)] = energy * 256


def cast(game, caster, ability, place=None, target=None, player=0):
    assert game.players[player].use(caster, ability, place, target), game.players[player].refusal
    game.step()


def test_a_matrix_absorbs_250_and_then_is_gone():
    game, vessel = with_caster("science_vessel", "defensive_matrix")
    medic, templar = spawn(game, 0, "medic", (14, 30)), spawn(game, 1, "dark_templar", (15, 30))
    cast(game, vessel, "defensive_matrix", target=medic)
    assert game.players[1].unit(medic).effects == ("defensive_matrix",)
    assert game.players[1].attack(templar, medic)
    run_until(game, lambda: hp(game, medic) < 57)
    assert hp(game, medic) == 60 - 6 * 0.5 - (7 * 40 - 250 - 1)
    game.step()
    assert game.players[0].unit(medic).effects == ()


def test_a_second_matrix_renews_the_first_and_ends_with_its_time():
    game, vessel = with_caster("science_vessel", "defensive_matrix")
    marine = spawn(game, 0, "marine", (14, 30))
    for _ in range(2):
        cast(game, vessel, "defensive_matrix", target=marine)
        run(game, 300)
    slot = game.state.units.slot_of(marine)
    assert (game.state.units.barrier[slot], len(game.state.effects.in_force())) == (250 * 256, 1)
    assert run_until(game, lambda: not game.state.units.barrier[slot]) == pytest.approx(1344 - 300, abs=6)


def test_irradiate_takes_250_from_the_organic_units_round_its_bearer():
    game, vessel = with_caster("science_vessel", "irradiate")
    bearer, near, far = spawn(game, 1, "ultralisk", (15, 30), (16, 31), (19, 30))
    machine = spawn(game, 1, "observer", (15, 30))
    cast(game, vessel, "irradiate", target=bearer)
    run(game, 700)
    assert [hp(game, one) for one in (bearer, near, far, machine)] == [150, 150, 400, 40]


def test_emp_drains_shields_and_energy_but_not_its_casters():
    game, vessel = with_caster("science_vessel", "emp")
    near, far = spawn(game, 1, "high_templar", (11, 30), (16, 30))
    cast(game, vessel, "emp", at(11, 30))
    assert [(one.shields, one.energy) for one in map(game.players[1].unit, (near, far))] == [(0, 0), (40, 50)]
    assert game.players[0].unit(vessel).energy == 100


def test_yamato_lands_after_its_delay_unless_its_caster_dies():
    for dies, left in (False, 400 - 259), (True, 400):
        game, cruiser = with_caster("battlecruiser", "yamato")
        victim = spawn(game, 1, "ultralisk", (19, 30))
        cast(game, cruiser, "yamato", target=victim)
        run(game, 42)
        assert hp(game, victim) == 400
        if dies:
            wound(game, cruiser, 0)
        run(game, 9)
        assert hp(game, victim) == left


@pytest.mark.parametrize(("attacker", "hurts"), [("marine", False), ("zealot", True), ("firebat", True)])
def test_a_swarm_stops_shots_but_not_blows(attacker, hurts):
    game, defiler = with_caster("defiler", "dark_swarm")
    covered = spawn(game, 0, "defiler", (18, 30))
    cast(game, defiler, "dark_swarm", at(18, 30))
    assert game.players[1].attack(spawn(game, 1, attacker, (20, 30)), covered)
    run(game, 90)
    assert (hp(game, covered) < 80) == hurts


def test_plague_passes_shields_by_and_never_kills():
    game, defiler = with_caster("defiler", "plague")
    templar, pylon = spawn(game, 1, "high_templar", (17, 30)), game.place(1, "nexus", (18, 29))
    cast(game, defiler, "plague", at(17, 30))
    run(game, 700)
    assert (hp(game, templar), game.players[1].unit(templar).shields, hp(game, pylon)) == (4, 40, 750 - 296)


def test_consume_turns_a_friend_into_energy():
    game, defiler = with_caster("defiler", "consume")
    set_energy(game, defiler, 10)
    friend, enemy = spawn(game, 0, "zergling", (11, 30)), spawn(game, 1, "overlord", (11, 30))
    assert not game.players[0].use(defiler, "consume", target=enemy)
    cast(game, defiler, "consume", target=friend)
    assert (game.players[0].unit(friend), game.players[0].unit(defiler).energy) == (None, 60)
    assert game.state.players[1].score.killed == 0


def test_two_casters_cannot_both_consume_one_unit():
    game, first = with_caster("defiler", "consume")
    second, friend = spawn(game, 0, "defiler", (12, 30)), spawn(game, 0, "zergling", (11, 30))
    set_energy(game, first, 50)
    cast(game, [first, second], "consume", target=friend)
    assert [one.energy for one in game.players[0].units("defiler")] == [100, 50]


def test_an_arbiter_hides_its_neighbours_but_not_another_arbiter():
    game = bare()
    arbiters, (near, far) = (
        spawn(game, 0, "arbiter", (10, 30), (11, 30)),
        spawn(game, 0, "probe", (14, 30), (19, 30)),
    )
    spawn(game, 1, "queen", (16, 30))
    game.step()
    assert {one.id for one in game.players[1].enemies()} == {*arbiters, far}
    spawn(game, 1, "overlord", (18, 30))
    assert game.players[1].unit(near).effects == ("cloaking_aura",)


def test_stasis_holds_a_unit_harmless_and_unharmed_and_then_it_goes_on():
    game, arbiter = with_caster("arbiter", "stasis")
    tank = spawn(game, 1, "siege_tank", (18, 30))
    grant(game, "tank_siege_mode", player=1)
    cast(game, arbiter, "stasis", at(18, 30))
    zealot = spawn(game, 0, "zealot", (17, 30))
    assert game.players[1].move(tank, at(18, 36)) and not game.players[1].deploy(tank)
    assert not game.players[0].attack(zealot, tank)
    run(game, 1020)
    assert (hp(game, tank), game.players[1].unit(tank).position) == (150, at(18, 30))
    assert (game.players[0].unit(zealot).shields, game.players[0].unit(zealot).target) == (60, None)
    run(game, 60)
    assert game.players[1].unit(tank).y > at(18, 30)[1]


def test_two_casts_in_one_step_both_land():
    game, first = with_caster("arbiter", "stasis")
    _, second = with_caster("arbiter", "stasis", tile=(18, 30), player=1, game=game)
    assert game.players[0].use(first, "stasis", at(18, 30))
    cast(game, second, "stasis", at(10, 30), player=1)
    assert [one.effects for player in game.players for one in player.units()] == [("stasis",)] * 2


def test_recall_brings_only_the_players_own_units():
    game, arbiter = with_caster("arbiter", "recall")
    own, enemy = spawn(game, 0, "probe", (55, 10), (56, 10)), spawn(game, 1, "drone", (55, 11))
    cast(game, arbiter, "recall", at(55, 10))
    run(game, 30)
    assert all(dist(game.players[0].unit(one).position, at(10, 30)) < 60 for one in own)
    assert game.players[1].unit(enemy).position == at(55, 11)


def test_ensnare_halves_speed_and_shows_what_is_cloaked():
    game, queen = with_caster("queen", "ensnare")
    templar = spawn(game, 1, "dark_templar", (15, 30))
    assert game.players[0].unit(templar) is None
    cast(game, queen, "ensnare", at(15, 30))
    assert game.players[1].move(templar, at(15, 10))
    run(game, 60)
    assert at(15, 30)[1] - game.players[0].unit(templar).y == pytest.approx(60 * 4.92 / 2, rel=0.15)


def test_a_parasite_shows_what_its_host_sees_until_it_is_cured():
    game, queen = with_caster("queen", "parasite")
    host, _ = spawn(game, 1, "vulture", (19, 30)), spawn(game, 1, "scv", (25, 30))
    cast(game, queen, "parasite", target=host)
    run(game, 24)
    assert len(game.players[0].enemies()) == 2
    _, medic = with_caster("medic", "restoration", tile=(23, 30), player=1, game=game)
    cast(game, medic, "restoration", target=host, player=1)
    run(game, 24)
    assert [(one.id, one.effects) for one in game.players[0].enemies()] == [(host, ())]


def test_broodlings_kill_their_host_and_die_in_time():
    game, queen = with_caster("queen", "spawn_broodlings")
    tank, probe = spawn(game, 1, "siege_tank", (18, 30)), spawn(game, 1, "probe", (10, 31))
    assert not game.players[0].use(queen, "spawn_broodlings", target=probe)
    cast(game, queen, "spawn_broodlings", target=tank)
    assert (game.players[0].finished("broodling"), game.state.players[0].score.killed) == (2, 1)
    assert run_until(game, lambda: not game.players[0].finished("broodling")) == pytest.approx(1800, abs=6)
    assert game.state.players[1].score.killed == 0


@pytest.mark.parametrize(
    ("kind", "ability", "victim", "immune"),
    [("ghost", "lockdown", "scv", "drone"), ("dark_archon", "maelstrom", "drone", "probe")],
)
def test_a_disabled_worker_stops_mining(kind, ability, victim, immune):
    game, caster = with_caster(kind, ability, tile=(14, 8))
    victim, immune = spawn(game, 1, victim, (6, 8)), spawn(game, 1, immune, (6, 9))
    enemy = game.players[1]
    patch = enemy.resources().nearest(at(6, 8))
    assert enemy.gather([victim, immune], patch)
    assert ability != "lockdown" or not game.players[0].use(caster, ability, target=immune)
    cast(game, caster, ability, *((None, victim) if ability == "lockdown" else (at(6, 8), None)))
    assert enemy.gather(victim, patch)
    run(game, 12)
    assert (enemy.unit(victim).order, enemy.unit(immune).order) == ("idle", "gather")


def test_a_flare_blinds_a_detector():
    game, medic = with_caster("medic", "optical_flare")
    overlord = spawn(game, 1, "overlord", (16, 30))
    spawn(game, 0, "observer", (16, 31))
    assert len(game.players[1].enemies()) == 2
    cast(game, medic, "optical_flare", target=overlord)
    run(game, 24)
    assert not game.players[1].enemies()


def test_feedback_turns_energy_into_damage():
    game, archon = with_caster("dark_archon", "feedback")
    vessel = spawn(game, 1, "science_vessel", (16, 30))
    set_energy(game, vessel, 120)
    cast(game, archon, "feedback", target=vessel)
    assert (hp(game, vessel), game.players[1].unit(vessel).energy) == (80, 0)


def test_a_web_silences_a_colony_while_it_lasts():
    game, corsair = with_caster("corsair", "disruption_web")
    game.place(1, "sunken_colony", (17, 29))
    cast(game, corsair, "disruption_web", at(17, 30))
    probe = spawn(game, 0, "probe", (14, 30))
    assert 355 < run_until(game, lambda: game.players[0].unit(probe).shields < 20) < 390


def test_a_refusal_tells_nothing_of_a_hidden_target():
    game, vessel = with_caster("science_vessel", "irradiate")
    player, refusals = game.players[0], set()
    for target in spawn(game, 1, "drone", (55, 10)), 4000:
        assert not player.use(vessel, "irradiate", target=target)
        refusals.add(player.refusal)
    assert refusals == {"the target is not in sight"}


def test_a_player_knows_of_its_own_areas_and_those_in_sight():
    game, defiler = with_caster("defiler", "dark_swarm")
    cast(game, defiler, "dark_swarm", at(18, 30))
    assert [(one.name, one.owner, one.at) for one in game.players[0].area_effects()] == [
        ("dark_swarm", 0, at(18, 30))
    ]
    assert not game.players[1].area_effects()
    spawn(game, 1, "overlord", (22, 30))
    assert game.players[1].area_effects() == game.players[0].area_effects()


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        (["plauge"], "there is no ability called 'plauge'; did you mean 'plague'?"),
        (["dark_swarm"], "dark_swarm needs a place"),
        (["consume"], "consume needs a target"),
        (["dark_swarm", at(30, 30)], "the place is out of range"),
        (["plague", at(12, 30)], "needs plague"),
        (["storm", at(12, 30)], "the defiler cannot use storm"),
        (["heal"], "heal is not used by this order"),
    ],
)
def test_a_refused_cast_says_why_and_costs_nothing(arguments, refusal):
    game, defiler = with_caster("defiler", "dark_swarm")
    assert not game.players[0].use(defiler, *arguments)
    assert (game.players[0].refusal, game.players[0].unit(defiler).energy) == (refusal, 200)


def test_a_new_spell_is_only_data():
    frost = {"like": "ensnare", "energy": 10, "only": ["enemy"], "hp": 7, "extra_speed_percent": -100}
    tables = {
        "version": 2,
        "abilities": {"frost": frost},
        "units": {"overlord": {"energy": 200, "abilities": ["frost"]}},
    }
    game, caster = with_caster("overlord", "frost", rules_with("frost.toml", tables))
    own, enemy = spawn(game, 0, "probe", (14, 30)), spawn(game, 1, "scv", (14, 31))
    assert game.players[1].move(enemy, at(14, 38))
    cast(game, caster, "frost", at(14, 30))
    run(game, 30)
    assert (hp(game, enemy), game.players[1].unit(enemy).position) == (53, at(14, 31))
    assert game.players[0].unit(own).effects == ()


def test_what_is_in_stasis_cannot_morph_merge_or_build():
    game, arbiter = with_caster("arbiter", "stasis", player=1)
    game.place(0, "greater_spire", (2, 36))
    game.state.bank.minerals[0] = game.state.bank.gas[0] = 500
    spawn(game, 0, "overlord", (30, 10), (30, 10), (30, 10))
    spawn(game, 0, "high_templar", (18, 30), (18, 30))
    _, probe = spawn(game, 0, "mutalisk", (18, 30)), spawn(game, 0, "probe", (18, 30))
    player = game.players[0]
    assert player.build(probe, "pylon", (22, 30))
    cast(game, arbiter, "stasis", at(18, 30), player=1)
    assert not (player.train("guardian") or player.train("archon") or player.underway("pylon"))
    assert player.refusal == "needs two of the high_templar side by side"
