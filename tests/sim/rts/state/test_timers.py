import pickle

from sim.rts.state.timers import TimerKind, Timers
from tests.support.small_map import kill, run, with_base


def test_timers_come_due_by_frame_and_then_in_the_order_that_they_were_set():
    timers = Timers()
    timers.add(9, TimerKind.FINISH_JOB, "late")
    timers.add(5, TimerKind.CAST, "first")
    timers.add(5, TimerKind.FINISH_BUILDING, "second")
    assert timers.pop_due(4) is None
    assert [timer[3] for timer in iter(lambda: timers.pop_due(6), None)] == [("first",), ("second",)]


def test_every_kind_of_timer_has_a_handler():
    game, _ = with_base()
    assert set(game.systems.timer_handlers) == set(TimerKind)


def test_a_game_plays_on_alike_with_a_copy_of_its_timers():
    def play(copy):
        game, player = with_base(1000, 0, "creep_colony")
        assert player.train("drone")
        kill(game, player.units("creep_colony")[0])
        if copy:
            game.state.timers = pickle.loads(pickle.dumps(game.state.timers))
        run(game, 600)
        assert (player.finished("drone"), player.finished("larva")) == (1, 3)
        return game.state_hash()

    assert play(copy=True) == play(copy=False)
