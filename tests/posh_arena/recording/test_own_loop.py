"""`record`, for an agent in a program's own loop, and the notes and drawings of primitives."""

import copy
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from posh import (
    Agent,
    Behaviour,
    PrimitiveError,
    action,
    draw_circle,
    draw_line,
    load_plan,
    note,
    refuse,
    sense,
)
from posh_arena import Entity, Frame, RecordingError, Why, play, read_recording, record
from posh_arena.recording.own_loop import recorder as own_loop
from posh_arena.recording.own_loop.stream import Follower
from tests.support.paths import DOCS

PLAN = """; lap: 2
((RDC life (drives
  ((eat (trigger ((hunger 3 >=))) eat))
  ((walk walk)))))
"""


class Pet(Behaviour):
    level, food, broken = 0, 1, False

    def __init__(self):
        self.bag = []

    @sense
    def hunger(self):
        if self.broken:
            raise ValueError("no reading")
        return self.level

    @sense
    def carried(self):
        return self.bag

    @action
    def eat(self):
        if not self.food:
            return refuse("there is no food")
        self.level, self.food = 0, self.food - 1
        self.bag.append("bone")
        note("ate, with", self.food, "left")
        return True

    @action
    def walk(self):
        while True:
            self.level += 1
            draw_line((0, 0), (self.level, 2), "way", "red")
            yield "the park"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(own_loop, "_FLUSH_SECONDS", 0.005)
    Path("pet.lap").write_text(PLAN)


def agent_of(text=PLAN, pet=None):
    Path("pet.lap").write_text(text)
    return Agent(load_plan("pet.lap"), pet or Pet())


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_an_agent_is_recorded_with_its_reasons_notes_drawings_and_frames():
    agent = agent_of()
    with record(agent, "run.replay") as recorder:
        for step in range(10):
            recorder.frame(Frame(step / 10, ("....",), (Entity(1, "pet", 0, step / 4, 0.5, 1, 1),), ()))
            agent.tick(step * 100)
        recorder.event("bedtime")
    agent.tick(1000)
    recording = read_recording("run.replay")
    why = Why(recording)
    assert recording.ended and list(recording.tick_times()) == [step / 10 for step in range(10)]
    assert recording.frame_at(0.4).entities[0].x == 1
    assert why.firings("eat") == [0.3, 0.7, 0.8, 0.9]
    assert (why.at(0.3).notes, why.at(0.7).reason) == (("ate, with 0 left",), "there is no food")
    assert [(one.seconds, one.text) for one in recording.events] == [(0.9, "bedtime")]
    assert [one.numbers for one in recording.drawings[:2]] == [(0, 0, 1, 2), (0, 0, 2, 2)]
    assert repr(why.at(0.7)) == "<TickTrace of tick 7 at 0:00.7: eat fired, eat failed (there is no food)>"
    assert repr(why.overview()) == "<Overview of 10 ticks; fired: eat 4, walk 6; failed: eat 3>"
    assert repr(agent) == "<Agent of 'pet.lap' after 11 ticks>"


def test_a_value_is_kept_as_it_was_read_and_a_copy_of_the_agent_is_not_recorded():
    agent = agent_of("((DC life (drives ((eat (trigger ((carried nil !=))) eat)))))")
    with record(agent, "run.replay"):
        copy.deepcopy(agent).tick()
        agent.tick()
    [(_, value)] = Why(read_recording("run.replay")).series("carried")
    assert value.text == "[]"


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ([5000, 6000, 0, 1000], [5, 6, 6, 7]),
        ([1.7e12, 1.7e12 + 500], [0, 0.5]),
        ([0, float("nan"), 1000], [0, 0, 1]),
    ],
)
def test_the_recording_s_clock_never_goes_back(given, stored):
    agent = agent_of(PLAN.replace("RDC", "DC"))
    with record(agent, "run.replay"):
        for now in given:
            agent.tick(now)
    assert list(read_recording("run.replay").tick_times()) == stored


def test_a_program_may_catch_a_fault_and_go_on():
    agent = agent_of(pet=(pet := Pet()))
    with pytest.raises(KeyError), record(agent, "run.replay"):
        pet.broken = True
        with pytest.raises(PrimitiveError):
            agent.tick(0)
        pet.broken = False
        agent.tick(100)
        raise KeyError("k")
    recording = read_recording("run.replay")
    assert [recording.decision(number).outcome for number in (0, 1)] == [None, "followed"]
    assert "no reading" in recording.events[0].text and recording.problem == "it raised KeyError: 'k'"


def test_saving_a_plan_or_a_file_that_it_uses_swaps_it_unless_it_is_broken(caplog):
    agent = agent_of()
    first, home = agent.plan, Path.cwd()
    with record(agent, "run.replay", reload=True):
        agent.tick(0)
        os.chdir("..")
        (home / "pet.lap").write_text(PLAN.replace("((RDC", '((use "more.lap") (RDC').replace("3", "$most"))
        wait_until(lambda: "the old one goes on" in caplog.text)
        assert agent.plan is first
        (home / "more.lap").write_text("; lap: 2\n((const $most 1))")
        wait_until(lambda: agent.plan is not first)
        agent.tick(100)
    recording = read_recording(home / "run.replay")
    assert [one.worked for one in recording.interventions] == [False, True]
    assert Why(recording).firings("eat") == [0.1]


def test_a_saved_plan_that_needs_a_clock_is_refused_if_the_program_gives_none(caplog):
    agent = agent_of(PLAN.replace("RDC", "DC"))
    with record(agent, "run.replay", reload=True):
        agent.tick()
        Path("pet.lap").write_text(PLAN)
        wait_until(lambda: "gives tick no time" in caplog.text)
        assert agent.tick() == "followed"


def test_a_follower_keeps_up_with_an_idle_program_and_notices_a_new_run():
    agent = agent_of()

    def ticks():
        for one in follower.poll():
            follower.recording.append(one)
        return follower.recording.count_ticks(0)

    with record(agent, "run.replay"):
        follower = Follower("run.replay", read_recording("run.replay"))
        agent.tick(0), agent.tick(1)
        wait_until(lambda: ticks() == 2)
    with record(agent, "run.replay"):
        agent.tick(2)
        wait_until(lambda: ticks() == 1)


def test_only_the_last_seconds_are_kept_even_across_a_swap():
    agent = agent_of()
    with record(agent, "run.replay", keep_seconds=10):
        for step in range(1000):
            if step == 100:
                agent.swap(agent_of(PLAN.replace("3", "4")).plan)
            agent.tick(step * 100)
            if step == 500:
                wait_until(lambda: read_recording("run.replay").start_seconds > 30)
    recording = read_recording("run.replay")
    assert 84 <= recording.start_seconds <= 89.9 and recording.tick_times()[-1] == 99.9
    assert "hunger 4" in recording.header.players[0].text and Why(recording).overview().ticks < 160


def test_a_killed_program_leaves_a_file_that_opens_however_it_is_cut():
    program = (
        "import os, time, posh, posh_arena\n"
        "agent = posh.Agent(posh.parse_plan('((DC life (drives ((rest idle)))))'))\n"
        "with posh_arena.record(agent, 'run.replay'):\n"
        "    agent.tick()\n"
        "    while not posh_arena.read_recording('run.replay').count_ticks(0): time.sleep(0.01)\n"
        "    os._exit(9)\n"
    )
    env = {**os.environ, "PYTHONPATH": str(DOCS.parent)}
    assert subprocess.run([sys.executable, "-c", program], env=env, timeout=60).returncode == 9
    recording = read_recording("run.replay")
    assert (recording.count_ticks(0), recording.ended) == (1, False)
    Path("run.replay").write_bytes(Path("run.replay").read_bytes()[:-3])
    assert read_recording("run.replay").count_ticks(0) == 0


def test_mistakes_are_refused_at_once():
    agent = agent_of()
    with pytest.raises(RecordingError, match="not a recording"):
        record(agent, "pet.lap")
    with pytest.raises(RecordingError, match="above 0"):
        record(agent, "run.replay", keep_seconds=0)
    Path("pet.lap").unlink()
    with pytest.raises(RecordingError, match="no file 'pet\\.lap'"):
        record(agent, "run.replay", reload=True)


def test_a_mark_never_raises_and_is_not_put_into_words_unless_it_is_watched():
    class Loud:
        def __str__(self):
            asked.append(1)
            raise RuntimeError

    class Artist(Behaviour):
        @action
        def paint(self):
            note(Loud())
            draw_circle("here", 2)
            return True

    asked, ticks = [], []
    agent = agent_of("((DC life (drives ((paint paint)))))", Artist())
    agent.tick()
    assert not asked
    agent.add_observer(ticks.append)
    agent.tick()
    assert [mark.text[:30] for mark in ticks[0].marks] == ["<Loud>", "draw_circle cannot draw here 2"]
    assert repr(ticks[0]) == "<Tick at 1, followed: paint > paint gave True>"


def test_a_match_records_the_marks_of_primitives_and_of_updates():
    Path("mine.py").write_text(
        "from behaviours.wumpus import WumpusBehaviour\n"
        "from posh import action, draw_point, note\n"
        "class Mine(WumpusBehaviour):\n"
        "    update_steps = 1\n"
        "    def update(self): note('updated')\n"
        "    @action\n"
        "    def look(self):\n"
        "        draw_point((1, 2), 'here')\n"
        "        return True\n"
    )
    Path("mine.lap").write_text("((DC life (drives ((look look)))))")
    play("mine.lap", world="wumpus", libraries="mine.py", limit_seconds=3, replay="m.replay")
    recording = read_recording("m.replay")
    assert [one.seconds for one in recording.notes] == [one.seconds for one in recording.drawings]
    assert recording.decision(0).notes == ("updated",) and recording.drawings[0].numbers == (1, 2)
