import re

import pytest

from behaviours.rts import FightPredictor, Situation, Unit
from behaviours.rts.prediction import arena
from posh_arena import play, start_match
from sim.rts.game import RtsGame
from sim.rts.kernel.layout import HP, SLOT_MASK
from sim.rts.maps import find_map
from tests.support.paths import DOCS


def field(ours, theirs, gap=200):
    """Returns a game with two columns of units in sight of each other, and the first player's predictor."""
    game = RtsGame(find_map("flat"), races=("terran", "zerg"), baseless=(0, 1))
    for slot in game.state.units.living():  # a unit's slot decides in which steps it looks for a target
        game.destroy(slot)
    for player, counts in enumerate((ours, theirs)):
        kinds = [kind for kind, count in counts.items() for _ in range(count)]
        for place, kind in enumerate(kinds):
            game.spawn(player, kind, (1900 + player * gap, 2000 + 24 * place - 12 * len(kinds)))
    game.refresh_vision()
    return game, FightPredictor(game.players[0], {})


def ask(game, predictor, **options):
    return predictor.predict(game.players[0].units(), game.players[0].enemies(), **options)


@pytest.fixture(scope="module")
def predict():
    return field({}, {})[1].predict


@pytest.mark.parametrize(("marines", "zerglings", "winner"), [(10, 6, 0), (10, 8, 0), (3, 12, 1)])
def test_a_prediction_is_the_fight_that_follows_given_the_same_luck(marines, zerglings, winner):
    game, predictor = field({"marine": marines}, {"zergling": zerglings})
    before = game.state_hash(), game.players[0].random.getstate()
    prediction = ask(game, predictor, skirmish=False, seconds=60, their_upgrades=None)
    assert (game.state_hash(), game.players[0].random.getstate()) == before
    game.state.game.random[0] = arena.random_state(0)
    for player in game.players:
        player.attack_move(player.units(), game.players[1 - player.number].units().centre)
    while len(game.survivors) == 2:
        game.step()
    left = (prediction.ours, prediction.theirs)[winner]
    assert ([prediction.winner], prediction.finished) == (game.survivors, True) == ([winner], True)
    real = game.players[winner].units()
    assert [(one.id, one.hp, one.position) for one in left] == [
        (one.id, one.hp, one.position) for one in real
    ]


def test_nothing_is_left_over_from_an_earlier_fight(predict):
    fights = [
        ({"marine": 6, "medic": 2, "bunker": 1}, {"lurker": 2, "sunken_colony": 1, "overlord": 1}),
        ({"reaver": 1, "carrier": 1}, {"siege_tank": 3, "goliath": 4}),
    ]
    upgrades = {"tank_siege_mode": 1, "zerg_carapace": 3}
    fresh = []
    for sides in fights:
        arena._spare.clear()
        fresh.append(predict(*sides, their_upgrades=upgrades))
    assert [predict(*sides, their_upgrades=upgrades) for sides in fights * 2] == fresh * 2
    assert predict(*fights[1], their_upgrades=upgrades, seed=1) != fresh[1]


def test_what_is_in_the_fog_plays_no_part():
    game, predictor = field({"marine": 6}, {"zergling": 8})
    seen = game.players[0].enemies()
    expected = ask(game, predictor)
    game.grant(1, "zerg_carapace"), game.grant(1, "metabolic_boost")
    game.spawn(1, "lurker", (2400, 1950)), game.place(1, "sunken_colony", (72, 60))
    game.state.units.hp[seen[0].id & SLOT_MASK] = HP
    assert predictor.predict(game.players[0].units(), seen) == expected
    told = predictor.predict(game.players[0].units(), seen, their_upgrades={"zerg_carapace": 3})
    assert told.margin < expected.margin


@pytest.mark.parametrize("upgrade", ["stim_packs", "terran_infantry_weapons"])
def test_the_player_s_own_upgrades_are_used(upgrade):
    game, predictor = field({"marine": 8}, {"overlord": 3})
    plain = ask(game, predictor, skirmish=False)
    game.grant(0, upgrade)
    assert ask(game, predictor, skirmish=False).seconds < plain.seconds


def test_a_caster_uses_the_energy_that_it_has():
    game, predictor = field({"high_templar": 1, "zealot": 1}, {"hydralisk": 6})
    game.grant(0, "psionic_storm")
    spent = ask(game, predictor)
    game.state.units.energy[0] = 200 * HP
    assert ask(game, predictor).margin > spent.margin + 20


def test_a_bunker_fights_with_those_inside_it():
    game, predictor = field({"marine": 4}, {"zergling": 5})
    player, bunker = game.players[0], game.place(0, "bunker", (55, 60))
    zerglings = player.enemies()
    assert predictor.predict([player.unit(bunker)], zerglings).winner == 1
    player.enter(player.units("marine"), bunker)
    for _ in range(16):
        game.step()
    prediction = predictor.predict([player.unit(bunker)], zerglings)
    assert (prediction.winner, len(prediction.ours), prediction.theirs) == (0, 5, ())


@pytest.mark.parametrize(
    ("ours", "theirs", "options", "winner"),
    [
        ({"zergling": 3}, {"bunker": 1}, {}, 1),
        ({"zealot": 9}, {"mutalisk": 1}, {}, 1),
        ({"marine": 12}, {"dark_templar": 1}, {}, 1),
        ({"marine": 12, "missile_turret": 1}, {"dark_templar": 1}, {"attacker": "theirs"}, 0),
        ({"zealot": 3}, {"lurker": 1}, {}, 1),
        ({"zergling": 6}, {"pylon": 1}, {}, 0),
        ({"marine": 1}, {}, {}, 0),
        ({}, {}, {}, None),
    ],
)
def test_the_rules_decide(predict, ours, theirs, options, winner):
    assert predict(ours, theirs, **options).winner == winner


def test_a_fight_that_is_cut_short_goes_to_the_side_that_is_ahead(predict):
    prediction = predict({"dragoon": 8}, {"dragoon": 3}, seconds=5)
    assert (prediction.winner, prediction.finished, round(prediction.seconds)) == (0, False, 5)


@pytest.mark.parametrize(
    ("ours", "options", "words"),
    [
        ({"marin": 1}, {}, "did you mean 'marine'"),
        ({"marine": 1.5}, {}, "whole number"),
        ({"marine": 10**9}, {}, "at most 400"),
        ({"nexus": 400}, {}, "no room"),
        ({"larva": 1}, {}, "cannot take a side"),
        ([Unit(1, "nexus", 0, 4090, 70, 9, True)], {}, "must be on the map"),
        ([7], {}, "must hold units"),
        ({}, {"seconds": -1}, "from 0 to 600"),
        ({}, {"attacker": "us"}, "'ours'"),
        ({}, {"their_upgrades": ["stim"]}, "no upgrade called 'stim'"),
        ({}, {"their_upgrades": {"stim_packs": 2}}, "from 0 to 1"),
    ],
)
def test_a_wrong_question_is_refused(predict, ours, options, words):
    with pytest.raises((ValueError, KeyError, TypeError), match=words):
        predict(ours, {"zergling": 1}, **options)


def test_the_sides_cannot_be_mixed_up():
    game, predictor = field({"marine": 1}, {"zergling": 1})
    with pytest.raises(ValueError, match="only the player's units, and the zergling is not one"):
        predictor.predict(game.players[0].enemies(), game.players[0].units())


@pytest.mark.parametrize(("zealots", "lowest", "highest"), [(0, 100, 100), (1, 50, 99), (8, -100, -50)])
def test_the_senses(zealots, lowest, highest):
    situation = Situation(units={"zergling": 10}, enemies={"zealot": zealots}, enemy_race="protoss")
    situation.wait(0.2)
    assert lowest <= situation.sense("predicted_fight_margin") <= highest
    assert lowest <= situation.sense("predicted_army_margin") <= highest


def test_the_manual_s_behaviour_plays_and_can_be_copied(write):
    page = (DOCS / "developers/prediction.md").read_text(encoding="utf-8")
    write("caution.py", re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    drive = "(ask (trigger ((game_minutes 2 >) (would_hold) (zerglings_needed 0 >))) idle (seconds 15))"
    write("asking.lap", f"((RDC life (drives ({drive}) ((rest idle)))))")
    options = {"vs": "zergling_rush", "libraries": "caution.py", "limit_seconds": 170}
    match = start_match("asking.lap", **options)
    match.step(seconds=160)
    results = match.copy().finish(), match.finish(), play("asking.lap", **options)
    assert not results[0].players[0].fault
    assert len({one.state_hash for one in results}) == 1
