"""The timings and the economy of `protoss_standard`."""

import pytest

from posh_arena import Contender, start_match

# The first and third quartiles, in seconds, of when people start each thing in 1,139 games of Protoss against
# Terran, from Ben Weber's StarCraftMining.
QUARTILES = {
    "gateway": (79, 85),
    "assimilator": (96, 108),
    "cybernetics_core": (125, 152),
    "dragoon": (169, 202),
    "singularity_charge": (179, 273),
    "robotics_facility": (225, 347),
}


def watch(opponent, seconds, *, game_map=None, skips=False):
    """Return what starts at the wrong time, the seconds with no supply, and the minerals gathered."""
    with start_match("protoss_standard", vs=Contender(opponent, race="terran"), map=game_map) as match:
        controller, world = match._runner.controllers[0], match._runner.world
        turn, player, started, blocked = controller.take_turn, world.game.players[0], {}, 0
        controller.take_turn = lambda now: (skips and now // 126 % 2 == 0) or turn(now)
        while match.seconds < seconds and not match.step(8):
            blocked += player.supply_used >= player.supply_total
            started = dict.fromkeys(filter(player.underway, QUARTILES), match.seconds) | started
        wrong = {
            item: started.get(item)
            for item, (first, third) in QUARTILES.items()
            if not first - 20 <= started.get(item, 0) <= third + 20
        }
        return wrong, blocked, world.figures(0)["minerals_gathered"]


@pytest.mark.parametrize(
    ("opponent", "game_map"), [("terran_standard", "terraces"), ("terran_rush", "heartland")]
)
def test_it_opens_against_terran_when_people_do(opponent, game_map):
    assert watch(opponent, 370, game_map=game_map)[0] == {}


def test_it_keeps_ahead_of_its_supply_and_plays_much_the_same_at_every_second_step():
    plain, skipping = watch("passive", 600), watch("passive", 600, skips=True)
    assert plain[0] == skipping[0] == {}
    assert plain[1] <= 45
    assert skipping[2] > 0.9 * plain[2]
