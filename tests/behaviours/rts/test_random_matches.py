"""A few of the matches of benchmarks/random_matches.py, and proof that its checks can fail."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.random_matches import MADE, RULES, hasty_rules, play_checked, random_match, random_plan
from sim.rts.game import RtsGame


def short(seed, seconds):
    match = random_match(seed)
    return replace(match, limit_seconds=seconds, setup=replace(match.setup, rules=hasty_rules()))


def test_the_plans_use_every_action():
    words = " ".join(random_plan(Random(0), race) for race in RULES.races).replace("(", " ").split()
    assert set(MADE) <= set(words)


@pytest.mark.parametrize("seed", [1, 5, 6])
def test_random_plans_climb_the_tech_tree_and_break_nothing(seed):
    assert len(play_checked(short(seed, 90), meddle=seed == 5)) > 20


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda game: game.state.bank.records["gas"].fill(1), "not conserved"),
        (lambda game: game.state.tiles.ground.fill(0), "hold its ground|inside something"),
        (lambda game: setattr(game.state.players[0].counters, "supply_used", 0), "supply is miscounted"),
        (lambda game: game.state.units.records["seen_by"].fill(3), "shown in the fog"),
        (lambda game: game.state.units.records["ammo"].fill(1), "too many munitions"),
        (lambda game: game.state.units.records["barrier"].fill(1), "outlived its effect"),
    ],
)
def test_a_broken_invariant_is_noticed(monkeypatch, spoil, message):
    step = RtsGame.step

    def step_and_spoil(game):
        step(game)
        if game.players[0].seconds >= 1:
            spoil(game)

    monkeypatch.setattr(RtsGame, "step", step_and_spoil)
    with pytest.raises(AssertionError, match=message):
        play_checked(short(0, 1))
