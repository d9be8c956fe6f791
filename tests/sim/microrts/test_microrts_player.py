"""A player's commands are checked before they reach MicroRTS."""

from sim.microrts.rules import HEAVY, WORKER
from tests.support.microrts import position


def test_a_square_and_a_price_are_given_out_only_once():
    player = position("B.W ... B.b", resources=1)
    (first, second), [worker] = (player.at[0, 0], player.at[0, 2]), player.own(WORKER)
    assert player.produce(first, WORKER, (1, 0))
    assert not player.move(worker, (1, 0)) and player.refusal == "(1, 0) is not open"
    assert not player.produce(second, WORKER, (1, 2)) and "there is only 0" in player.refusal
    assert len(player.take_commands()) == 1


def test_each_refusal_has_its_reason():
    player = position("BW.w", resources=9)
    base, worker, enemy = player.at.values()
    for command, reason in [
        (lambda: player.move(base, (1, 0)), "cannot move"),
        (lambda: player.move(worker, (1, 1)), "not open"),
        (lambda: player.move(enemy, (2, 0)), "not one of our units"),
        (lambda: player.attack(worker, enemy), "out of reach"),
        (lambda: player.attack(worker, base), "not one of this cycle's enemies"),
        (lambda: player.deliver(worker, base), "carries a resource"),
        (lambda: player.produce(base, HEAVY, (1, 0)), "cannot make a heavy"),
        (lambda: player.wait(worker) and player.move(worker, (2, 0)), "is busy"),
    ]:
        assert not command() and reason in player.refusal
    assert player.take_commands() == ()
