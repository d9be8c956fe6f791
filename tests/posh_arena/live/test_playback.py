import os
import signal
from dataclasses import replace

import pytest

from posh_arena import read_recording
from posh_arena.live import client
from posh_arena.live.breakpoints import Breakpoint
from posh_arena.live.playback import Playback
from posh_arena.live.session import MAX_RUNS
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.match.model import Call
from posh_arena.recording.verify import match_of, verify
from tests.posh_arena.live.stairs import LIBRARY, PLAN, WORLD, wait
from tests.support import colony

DANCING = PLAN.replace("jump", "dance")


@pytest.fixture(scope="module")
def warm():
    """One worker serves all the tests that do not kill it."""
    held = {"worker": None}
    yield held
    if held["worker"]:
        held["worker"].close()


@pytest.fixture
def playback(warm):
    playback = Playback()
    playback.speed, playback.session.worker = 64.0, warm["worker"]
    yield playback
    wait(playback, lambda: not playback.session.busy)
    warm["worker"] = playback.session.worker


@pytest.fixture
def config(tmp_path):
    (tmp_path / "stairs.py").write_text(WORLD)
    return MatchConfig(PlanText(PLAN), world=str(tmp_path / "stairs.py"))


def with_library(config, tmp_path, line):
    (tmp_path / "own.py").write_text(LIBRARY.format(line))
    return replace(config, plan=PlanText(DANCING), libraries=(str(tmp_path / "own.py"),))


def play_to(playback, config, seconds):
    playback.breakpoints = [Breakpoint("holds", f"seconds >= {seconds}")]
    playback.offer(0, config.plan.text, "plan")
    playback.play(config)
    wait(playback, lambda: playback.hit)
    playback.breakpoints = []


def finish(playback):
    wait(playback, lambda: not playback.session.starting)
    playback.go()
    wait(playback, lambda: playback.run.over and not playback.playing)
    return playback.run.recording.result


@pytest.mark.parametrize(
    ("kind", "subject", "seconds"),
    [("fires", "rise", 10), ("fails", "jump", 20), ("fails", "", 20), ("holds", "height > 5", 15)],
)
def test_a_breakpoint_stops_on_its_tick_live_and_again_in_the_past(playback, config, kind, subject, seconds):
    playback.breakpoints = [Breakpoint(kind, subject)]
    playback.play(config)
    wait(playback, lambda: playback.hit)
    assert (playback.seconds, playback.is_live) == (seconds, True)
    playback.seek(0)
    playback.go()
    wait(playback, lambda: playback.hit)
    assert playback.seconds == seconds


def test_a_condition_stops_only_as_it_comes_to_hold(playback, config):
    playback.breakpoints = [Breakpoint("holds", "height > 5")]
    playback.play(config)
    wait(playback, lambda: playback.hit)
    assert finish(playback).game_seconds == 60


def test_probing_a_sense_leaves_the_match_as_it_was(playback, config):
    playback.play(config)
    plain = finish(playback)
    playback.plotted = [(0, "restless")]
    playback.play(config)
    assert finish(playback).state_hash == plain.state_hash
    wait(playback, lambda: not playback.session.busy)
    assert playback.run.series(0, "restless").times == list(range(60))


def test_edits_and_calls_act_at_the_next_tick_and_the_recording_verifies(playback, config, tmp_path):
    play_to(playback, config, 4)
    playback.offer(0, PLAN.replace("10", "0"), "plan")
    playback.intervene(Call(action="climb"))
    assert finish(playback).players[0].score == 1 + 1 + 54
    assert playback.run.tally(0).fired["rise"][0] == 5
    playback.run.recording.save(tmp_path / "live.replay")
    saved = read_recording(tmp_path / "live.replay")
    assert verify(saved, *match_of(saved, world=config.world), print).same


def test_a_plan_that_the_worker_refuses_leaves_the_old_one_running(playback, config):
    play_to(playback, config, 4)
    playback.offer(0, PLAN.replace("climb", "fly"), "plan")
    assert finish(playback).players[0].score == 50
    assert "fly" in playback.session.error
    assert len(playback.run.recording.interventions) == 1


def test_an_offer_for_one_plan_never_replaces_another(playback, config):
    playback.offer(0, PLAN.replace("10", "0"), "plan")
    playback.play(config)
    assert finish(playback).players[0].score == 50


def test_stepping_goes_both_ways_and_on_past_what_has_been_played(playback, config):
    play_to(playback, config, 4)
    playback.step(-1)
    assert (playback.seconds, playback.is_live) == (3, False)
    playback.step(1)
    playback.step(1)
    wait(playback, lambda: not playback.session.busy)
    assert (playback.seconds, playback.is_live, playback.playing) == (5, True, False)


def twice_a_second(tmp_path):
    """Makes the clock move at every other step, while the height grows at each."""
    slow = "self.steps = getattr(self, 'steps', 0) + 1; self.now_ms = self.steps // 2 * 1000"
    (tmp_path / "stairs.py").write_text(WORLD.replace("self.now_ms += 1000", slow))
    return PlanText(PLAN.replace("10 >=", "0 >="))


def test_stepping_reaches_each_of_the_ticks_that_share_a_time(playback, config, tmp_path):
    play_to(playback, replace(config, plan=twice_a_second(tmp_path)), 1)
    reached = []
    for by in [1] * 5 + [-1] * 7:
        playback.step(by)
        wait(playback, lambda: not playback.session.busy)
        reached.append(playback.run.tick_at(playback.seconds, 0))
    assert reached == [3, 4, 5, 6, 7, 6, 5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(("condition", "tick"), [("height = 5", 4), ("height = 6", 5)])
def test_a_breakpoint_stops_on_either_of_two_ticks_at_one_time(playback, config, tmp_path, condition, tick):
    playback.breakpoints = [Breakpoint("holds", condition)]
    playback.play(replace(config, plan=twice_a_second(tmp_path)))
    for _ in "live", "in the past":
        wait(playback, lambda: playback.hit)
        assert playback.run.tick_at(playback.seconds, 0) == tick
        playback.seek(0)
        playback.go()


def test_a_worker_that_is_killed_while_paused_or_is_stopped_is_replaced(config, monkeypatch):
    playback = Playback()
    try:
        playback.speed = 64.0
        play_to(playback, config, 4)
        playback.update(0)  # which ends the probe
        wait(playback, lambda: not playback.session.busy)
        os.kill(playback.session.worker.pid, signal.SIGTERM)
        wait(playback, lambda: "While it was paused" in playback.session.error)
        playback.resume()
        stuck = playback.session.worker
        if hasattr(signal, "SIGSTOP"):
            os.kill(stuck.pid, signal.SIGSTOP)
            with monkeypatch.context() as patch:
                patch.setattr(client.WorkerClient, "is_stuck", True)
                playback.resume()
            assert not stuck.alive
        assert finish(playback).players[0].score == 50
    finally:
        playback.close()


@pytest.fixture
def town(tmp_path):
    colony.write_colony(tmp_path)
    return MatchConfig(
        PlanText(colony.PLAN, used={"parts/keep.lap": colony.PART}), world=str(tmp_path / "colony.py")
    )


@pytest.mark.parametrize(
    ("kind", "subject", "seconds"),
    [
        ("holds", "count(soldier) >= 1 or (raided and clock > 9)", 10),
        ("holds", "count(worker) > enemies() and not raided", 28),
        ("fires", "keep(soldier, 3)/more", 28),
        ("fails", "buy", 24),
        ("fails", "buy(soldier)", 28),
        ("is halted", "make", 8),
    ],
)
def test_breakpoints_take_calls(playback, town, kind, subject, seconds):
    playback.breakpoints = [Breakpoint(kind, subject)]
    playback.play(town)
    for _ in "live", "in the past":
        wait(playback, lambda: playback.hit)
        assert playback.seconds == seconds
        playback.seek(0)
        playback.go()


def test_an_edit_to_a_used_file_is_a_swap_that_rewinding_repeats(playback, town):
    playback.breakpoints, playback.plotted = [Breakpoint("fires", "staff")], [(0, "count(barracks)")]
    playback.offer(0, colony.PLAN, "town", town.plan.used)
    playback.play(town)
    wait(playback, lambda: playback.hit)
    playback.breakpoints = []
    playback.offer(0, colony.PLAN, "town", {"parts/keep.lap": colony.PART.replace("$n=3", "$n=5")})
    first = finish(playback)
    assert (first.players[0].score, playback.run.series(0, "count(barracks)").values[19:21]) == (10, [0, 1])
    playback.seek(40)
    playback.resume()
    assert finish(playback).state_hash == first.state_hash
    assert [one.intervention.seconds for one in playback.run.recording.interventions] == [25]


def test_calls_in_the_past_resume_from_there_and_keep_the_earlier_run(playback, config):
    playback.play(config)
    finish(playback)
    first = playback.run
    playback.seek(30.5)
    for _ in range(2):
        playback.intervene(Call(action="climb"))
    assert finish(playback).players[0].score == 52
    assert [one.intervention.seconds for one in playback.run.recording.interventions] == [30, 30]
    assert playback.run.earlier is first


def test_old_runs_are_let_go(playback, config):
    playback.play(config)
    for _ in range(MAX_RUNS + 1):
        wait(playback, lambda: not playback.session.starting)
        playback.resume()
    wait(playback, lambda: not playback.session.starting)
    assert len(playback.session.runs) == MAX_RUNS
    assert playback.session.runs[0].earlier is None


def test_a_fixed_library_plays_on_from_the_fault(playback, config, tmp_path):
    config = with_library(config, tmp_path, "print('hello'); 1 / 0")
    playback.play(config)
    assert finish(playback).players[0].fault.primitive == "dance"
    wait(playback, lambda: "hello" in playback.session.log)
    assert not playback.reload(0, config.libraries, config.world)
    with_library(config, tmp_path, "pass")
    assert playback.reload(0, config.libraries, config.world)
    wait(playback, lambda: not playback.session.starting)
    assert (playback.seconds, playback.is_live, playback.session.error) == (20, True, "")
    assert finish(playback).players[0].outcome == "won"


def test_a_library_that_is_saved_while_a_match_starts_is_taken_up(playback, config, tmp_path):
    config = with_library(config, tmp_path, "1 / 0")
    play_to(playback, config, 4)
    playback.resume()
    with_library(config, tmp_path, "pass")
    playback.reload(0, config.libraries, config.world)
    assert finish(playback).players[0].outcome == "won"


def test_a_library_that_cannot_load_leaves_the_match_going(playback, config, tmp_path):
    config = with_library(config, tmp_path, "pass")
    play_to(playback, config, 4)
    with_library(config, tmp_path, "pass pass")
    playback.reload(0, config.libraries, config.world)
    assert finish(playback).players[0].outcome == "won"
    assert "own.py" in playback.session.error


@pytest.mark.parametrize(("line", "words"), [("time.sleep(60)", "hung"), ("os._exit(3)", "exit status 3")])
def test_a_lost_worker_names_the_primitive_and_is_replaced(config, tmp_path, monkeypatch, line, words):
    monkeypatch.setattr(client, "HANG_SECONDS", 1.0)
    playback = Playback()
    try:
        playback.play(with_library(config, tmp_path, line))
        playback.speed = 64.0
        wait(playback, lambda: playback.run and playback.run.over)
        fault = playback.run.fault(0)
        assert (fault.primitive, fault.seconds) == ("dance", 20)
        assert words in playback.session.error
        playback.offer(0, DANCING, "plan")
        playback.offer(0, PLAN, "plan")
        playback.resume()
        assert finish(playback).players[0].score == 50
    finally:
        playback.close()


def test_a_world_other_than_the_rts_starts_slowly_unless_a_speed_was_chosen(playback, config):
    play_to(playback, config, 1)
    assert playback.speed == 64
    fresh = Playback()
    fresh.open(playback.run.recording)
    assert fresh.speed == 2


def counting_world(tmp_path, extra=""):
    """Makes the world log each instance that it opens and closes, and returns a reader of that log."""
    log = tmp_path / "log"
    note = f"with open({str(log)!r}, 'a') as log: log.write"
    code = WORLD.replace("self.height = setup.seed", f"self.height = setup.seed\n        {note}('+')")
    (tmp_path / "stairs.py").write_text(f"{code}\n    {extra}\n    def close(self):\n        {note}('-')\n")
    return log.read_text


def test_every_world_is_closed(config, tmp_path):
    log = counting_world(tmp_path)
    playback = Playback()
    try:
        playback.speed = 64.0
        play_to(playback, config, 4)  # its breakpoint needs a probe
        playback.resume()
        wait(playback, lambda: not playback.session.starting)
    finally:
        playback.close()
    assert log().count("+") == log().count("-") == 3


def test_a_world_that_is_not_deterministic_is_never_played_again(playback, config, tmp_path, posh):
    log = counting_world(tmp_path, "deterministic = False")
    config = with_library(config, tmp_path, "pass")
    play_to(playback, config, 4)
    assert "only the values that the plan itself reads" in playback.session.log[0]
    finish(playback)
    playback.seek(2)
    with_library(config, tmp_path, "print()")
    for attempt in (
        playback.resume,
        lambda: playback.intervene(Call(action="climb")),
        lambda: playback.reload(0, config.libraries, config.world),
    ):
        playback.session.clear_error()
        attempt()
        assert "cannot be resumed from an earlier moment or reloaded" in playback.session.error
        assert not playback.session.starting
    playback.run.recording.save(tmp_path / "once.replay")
    done = posh("replay", str(tmp_path / "once.replay"), "--verify")
    assert (done.exit_code, "cannot be verified" in done.stderr) == (1, True)
    assert log().count("+") == 1
