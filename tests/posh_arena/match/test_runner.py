"""The runner's hooks, and its closing of the world."""

import gc
import weakref
from pathlib import Path

import pytest
from msgspec.structs import replace

from posh import parse_plan
from posh.world import NONE, SetupError
from posh_arena.faults import WorldError
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call
from posh_arena.match.profiling import Profile
from posh_arena.match.runner import Runner
from posh_arena.recording.writing.recorder import record_match, recording_to

WORLD = """
from posh import Behaviour, action
from posh_arena import Ending, Frame, World

def log(word):
    with open("log", "a") as file:
        print(word, file=file)

class Hands(Behaviour):
    @action
    def burn(self):
        raise ValueError("fire")

class Room(World):
    library, players, now_ms = (Hands,), 2, 0
    def __init__(self, setup): pass
    def behaviour(self, kind, player): return kind()
    def score(self, player): return 0
    def step(self):
        self.now_ms += 1000
        return Ending(0, "over") if self.now_ms == 2000 else None
    def frame(self):
        log("frame")
        return Frame(self.now_ms / 1000, (".",), (), ({}, {}))
    def close(self): log("close")
"""


@pytest.fixture
def room(write):
    def room(extra="", action="idle"):
        write("room.py", f"{WORLD}    {extra}\n")
        plan = parse_plan(f"((RDC life (drives ((go {action})))))")
        return build_match(MatchConfig(plan, plan, world="room.py"))

    return room


def logged():
    return Path("log").read_text(encoding="utf-8").split()


@pytest.mark.parametrize("action", ["idle", "burn"])
def test_the_world_is_closed_once_after_its_last_frame(room, action):
    record_match(room(action=action), "m.replay")
    assert (logged().count("close"), logged()[-1]) == (1, "close")


def test_a_world_that_raises_is_closed(room):
    with pytest.raises(SetupError, match="ZeroDivisionError"):
        record_match(room("def step(self): 1 / 0"), "m.replay")
    assert (logged().count("close"), logged()[-1]) == (1, "close")


def test_a_match_that_cannot_start_is_closed(room):
    with pytest.raises(SetupError, match="no agent"):
        Runner(replace(room(), interventions=(Call(player=5, action="idle"),)))
    assert logged() == ["close"]


def test_an_abandoned_match_is_closed_once(room):
    with Runner(room()) as runner:
        runner.play_until(1)
    runner.close()
    assert logged() == ["close"]


@pytest.mark.parametrize("extra", ["close = 3", "def close(self, door): 1 / 0", "close = property(print)"])
def test_a_world_may_use_the_name_close_for_something_else(room, extra, caplog):
    assert (record_match(room(extra), "m.replay").winner, caplog.text) == (0, "")


def test_a_failure_to_close_is_logged_and_costs_no_result(room, caplog):
    assert record_match(room("def close(self): 1 / 0"), "m.replay").winner == 0
    assert "Room could not close" in caplog.text and "ZeroDivisionError" in caplog.text


def test_every_hook_is_called_in_order(room):
    calls = []
    with Runner(room()) as runner:
        runner.step_hooks += [lambda now: calls.append("step"), calls.append]
        runner.turn_hooks.append(lambda player, now: calls.append((player, now)))
        runner.controllers[1].wrap_upkeep(lambda upkeep: lambda: calls.append("upkeep"))
        runner.play_until(1)
    assert calls == ["step", 0, (0, 0), (1, 0), "upkeep", (NONE, 0)]


def test_a_closed_match_is_freed_without_the_garbage_collector(write):
    match = build_match(MatchConfig("zergling_rush", "passive", limit_seconds=5))
    gc.disable()
    try:
        with Runner(match) as runner, recording_to(runner, "m.replay"):
            Profile(runner)
            game = weakref.ref(runner.world.game.state)
        del runner
        assert game() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("error", ["OSError('flooded')", "SystemExit(0)", "GeneratorExit"])
@pytest.mark.parametrize("method", ["__init__", "step", "frame", "score", "figures", "take_events"])
def test_whatever_a_world_raises_is_its_own_fault(room, method, error):
    with pytest.raises(WorldError) as caught:
        record_match(room(f"def {method}(self, *_): raise {error}"), "m.replay")
    fault = caught.value.fault
    assert f"the world Room raised {error.partition('(')[0]}" in fault.message
    assert f"in {method}" in fault.trace


def test_a_worlds_refusal_of_a_setup_is_no_fault(room):
    with pytest.raises(SetupError, match="too small") as caught:
        Runner(
            room(
                "def __init__(self, setup): from posh_arena import SetupError; raise SetupError('too small')"
            )
        )
    assert not isinstance(caught.value, WorldError)


def test_a_failure_to_close_is_a_fault_of_the_world(room):
    with Runner(room("def close(self): raise SystemExit(0)")) as runner:
        assert runner.finish().winner == 0
    assert runner.close_fault.message == "at 0:01 the world Room raised SystemExit: 0"


def test_a_worlds_words_can_always_be_stored(room):
    words = r"map_name = 'caf\udce9'; details = lambda self, player: {'file': [self.map_name]}"
    with Runner(room(words)) as runner:
        result = runner.finish().as_dict()
    assert (result["map"], result["players"][0]["file"]) == ("caf\ufffd", ["caf\ufffd"])


def test_the_first_turn_hooks_hear_whose_agents_are_made_finished_and_closed(room):
    turns = []
    with Runner(
        replace(room(), limit_seconds=1), turn_hooks=[lambda player, _: turns.append(player)]
    ) as runner:
        runner.finish()
    assert turns == [0, 1, NONE] * 4


@pytest.mark.parametrize(
    ("hook", "command"),
    [
        ("maps = classmethod(fail)", "list maps"),
        ("check = classmethod(fail)", "check p.lap"),
        ("map_name = property(fail)", "play p.lap"),
    ],
)
def test_no_command_ends_in_a_bare_traceback_from_a_world(write, posh, hook, command):
    write("room.py", f"{WORLD}    def fail(*_): 1 / 0\n    {hook}\n")
    write("p.lap", "((RDC life (drives ((go idle)))))")
    done = posh(*command.split(), "--world", "room.py")
    assert (done.exit_code, "error: in the world Room" in done.stderr) == (1, True)
