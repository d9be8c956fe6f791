import copy
import gc
import inspect
import random
import weakref

import pytest
from msgspec.structs import replace

from posh_arena import CopyError, SetupError, play, read_recording, start_match
from posh_arena.recording.verify import match_of, verify
from tests.posh_arena.live.stairs import PLAN, WORLD
from tests.support.colony import write_colony

LIBRARY = """
import random, threading
from posh import Behaviour, action

SEEN = []
calls = 0

class Own(Behaviour):
    shared = {{}}

    def __init__(self):
        random.seed(5)
        {}

    @action
    def dance(self) -> bool:
        global calls
        calls += 1
        SEEN.append(calls)
        Own.shared[calls] = random.random()
        print(calls, len(SEEN), sum(Own.shared.values()))
        return True
"""


def comparable(result):
    return replace(result, cpu_seconds=0.0)


@pytest.fixture
def stairs(write):
    write("stairs.py", WORLD)
    write("climb.lap", PLAN)
    write("dance.lap", "((RDC life (drives ((go dance)))))")
    return {"plan": "climb.lap", "world": "stairs.py"}


def test_start_match_takes_what_play_takes():
    assert inspect.signature(start_match).parameters == inspect.signature(play).parameters


@pytest.mark.parametrize(
    ("options", "seconds"),
    [
        ({"plan": "zergling_rush", "vs": "terran_rush", "limit_seconds": 200}, 150),
        ({"world": "gather", "limit_seconds": 20}, 10),
        ({"world": "tanks", "limit_seconds": 4}, 2),
        ({"world": "duel", "limit_seconds": 20}, 10),
        ({"world": "maze", "limit_seconds": 8}, 4),
        ({"world": "wumpus"}, 5),
    ],
)
def test_copies_and_their_copies_end_as_a_match_that_was_never_copied(options, seconds):
    match = start_match(**options)
    match.step(seconds=seconds)
    second = match.copy()
    second.step(3)
    third = second.copy()
    assert match.seconds < second.seconds == third.seconds
    while None in [one.step(8) for one in (third, match, second)]:
        pass
    assert [comparable(one.result) for one in (match, second, third)] == [comparable(play(**options))] * 3


def test_a_copy_that_is_dropped_is_freed_without_the_garbage_collector():
    match = start_match()
    match.step(8)
    gc.disable()
    try:
        other = match.copy()
        state = weakref.ref(other._runner.world.game.state)
        del other
        assert state() is None
    finally:
        gc.enable()


def test_a_match_moves_by_steps_or_by_seconds(stairs):
    match = start_match(**stairs)
    assert (match.seconds, match.result, match.step(), match.seconds) == (0, None, None, 1)
    match.step(8), match.step(0), match.step(seconds=2.5)
    assert (match.seconds, match.figures()) == (12, {"score": 3})
    assert match.step(1000) is match.result is match.finish() is match.step() is match.copy().result
    assert (match.seconds, match.figures()) == (60, {"score": 50})


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda match: match.step(1.5), "write step.seconds="),
        (lambda match: match.step(-1), "from 0 up"),
        (lambda match: match.step(seconds="1"), "from 0 up"),
        (lambda match: match.step(1, seconds=1), "not both"),
        (lambda match: match.figures(1), "must be 0, not 1"),
        (lambda match: match.swap("dance.lap"), "dance"),
        (lambda match: match.copy(replay="copy.replay"), "give start_match a replay"),
    ],
)
def test_a_wrong_call_is_refused_and_the_match_goes_on(stairs, wrong, words):
    match = start_match(**stairs)
    with pytest.raises(SetupError, match=words):
        wrong(match)
    assert match.finish().players[0].score == 50


def test_a_copy_can_play_another_plan_and_be_recorded(stairs, write):
    match = start_match(**stairs, replay="first.replay")
    match.step(30)
    resting, plain = match.copy(replay="second.replay"), copy.deepcopy(match)
    resting.swap(write("rest.lap", "((RDC life (drives ((rest idle)))))"))
    assert [one.finish().players[0].score for one in (resting, plain, match)] == [20, 50, 50]
    for file in "first.replay", "second.replay":
        recording = read_recording(file)
        assert verify(recording, *match_of(recording, (), "stairs.py"), print).same


def test_a_closed_match_keeps_its_recording_and_goes_no_further(stairs):
    with start_match(**stairs, replay="m.replay") as match:
        match.step(5)
    assert read_recording("m.replay").problem == "it was closed before its end"
    with pytest.raises(SetupError, match="has been closed"):
        match.step()


def test_each_copy_has_its_own_module_and_class_variables(stairs, write, capsys):
    write("own.py", LIBRARY.format("pass"))
    match = start_match("dance.lap", world="stairs.py", libraries="own.py")
    match.step(5)
    others = match.copy(), match.copy().copy()
    printed = []
    for one in others[0], match, others[1]:
        capsys.readouterr()
        one.step(3)
        printed.append(capsys.readouterr().out)
    assert printed[0].startswith("6 6 ")
    assert printed == printed[:1] * 3
    state = random.getstate()
    others[0].finish()
    assert random.getstate() == state


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("self.log = open('log.txt', 'w')", "Own.log, which holds the open file 'log.txt'"),
        ("self.turns = [(n for n in range(9))]", "Own.turns, which holds the generator '<genexpr>'"),
        ("self.ready = threading.Event()", "Own.ready, which holds a lock"),
        ("SEEN.append(threading.Lock())", "own.SEEN, which holds a lock"),
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_what_cannot_be_copied_is_named(stairs, write, line, words):
    write("own.py", LIBRARY.format(line))
    match = start_match("dance.lap", world="stairs.py", libraries="own.py")
    with pytest.raises(CopyError, match=f"^cannot copy {words}"):
        match.copy()
    assert match.finish().players[0].outcome == "won"


def test_a_generator_action_stops_a_copy_only_while_it_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_colony(tmp_path)
    match, expected = start_match("town.lap", world="colony.py"), play("town.lap", world="colony.py")
    match.step(2)
    with pytest.raises(CopyError, match=r"^the action 'make' is a generator in mid-run"):
        match.copy()
    match.step(40)
    assert comparable(match.copy().finish()) == comparable(match.finish()) == comparable(expected)
