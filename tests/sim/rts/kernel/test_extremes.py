"""The kernels at the bounds of the rules, and with no compiler."""

import os
import subprocess
import sys

from msgspec.structs import replace

from sim.rts.kernel.layout import SATURATED
from tests.support.paths import ROOT
from tests.support.small_map import bare, grant, run, spawn, steady, with_base


def with_claws(**changes):
    rules = steady()
    name = rules.units["zergling"].ground_weapon
    combat = replace(rules.combat, damage_types=rules.combat.damage_types | {"normal": (1000, 1000, 1000)})
    weapons = rules.weapons | {name: replace(rules.weapons[name], **changes)}
    return replace(rules, combat=combat, weapons=weapons)


def survives_a_zergling(game):
    zergling, victim = spawn(game, 0, "zergling", (20, 30)), spawn(game, 1, "ultralisk", (21, 30))
    game.players[0].attack(zergling, victim)
    run(game, 18)
    return game.players[1].unit(victim) is not None


def test_the_greatest_blow_kills():
    assert survives_a_zergling(bare(rules=with_claws()))
    assert not survives_a_zergling(bare(rules=with_claws(damage=100_000, hits=16)))


def test_many_levels_of_a_great_bonus_kill():
    rules = with_claws(bonus=100_000)
    game = bare(rules=rules)
    grant(game, *[rules.weapons[rules.units["zergling"].ground_weapon].upgrade] * 100)
    assert not survives_a_zergling(game)


def test_a_full_bank_does_not_go_negative():
    game, player = with_base(2**31 - 2)
    player.gather(spawn(game, 0, "drone", (7, 9)), game.state.units.id[0])
    run(game, 300)
    assert player.minerals == SATURATED


def skirmish():
    """The hash of a short game in which units gather, walk round a building and fight."""
    game, player = with_base()
    player.gather(spawn(game, 0, "drone", (7, 9)), game.state.units.id[0])
    ours = [*spawn(game, 0, "hydralisk", (8, 7), (14, 12)), spawn(game, 0, "mutalisk", (14, 13))]
    spawn(game, 1, "marine", (18, 12), (18, 13))
    spawn(game, 1, "medic", (19, 13))
    player.attack_move(ours, (20 * 32, 12 * 32), skirmish=True)
    run(game, 120)
    assert game.state.players[0].score.destroy or game.players[1].damaged()
    return game.state_hash()


def test_with_numba_switched_off_a_game_has_the_same_hash():
    code = f"import runpy; print(runpy.run_path({__file__!r})['skirmish']())"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (skirmish(), "")
