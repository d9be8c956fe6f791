import gc

from posh_arena import play
from sim.rts.state.game_state import GameState


def test_finished_games_do_not_pile_up_while_python_sees_no_need_to_collect():
    def games():
        return sum(type(thing) is GameState for thing in gc.get_objects())

    gc.collect()
    before = games()
    gc.disable()
    try:
        for seed in range(30):
            play("zergling_rush", "passive", seed=seed, limit_seconds=1)
        assert games() - before <= 12
    finally:
        gc.enable()
