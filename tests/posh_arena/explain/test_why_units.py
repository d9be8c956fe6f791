"""Recordings of a plan that runs once for each unit."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from posh_arena import Recording, RecordingError, Why, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Swap
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder, record_match

pytestmark = pytest.mark.usefixtures("nest")

PLAN = """((RDC life (drives
  ((boss (trigger ((number 20 >))) idle))
  ((heave (trigger ((depth 2 >=) (number 5 !=))) lift))
  ((work dig)))))"""


@pytest.fixture
def match(write):
    write("ant.lap", PLAN)
    return build_match(MatchConfig("ant.lap", world="nest.py"))


@pytest.fixture
def recording(match):
    record_match(match, "n.replay")
    return read_recording("n.replay")


def test_each_units_ticks_are_kept_under_its_id(recording, posh):
    assert recording.agents == [(0, 0), (0, 5), (0, 9)]
    assert recording.tick_times(0, 9) == [6, 7, 8, 9]
    assert recording.decision_at(9, 0, 9).reason == "too heavy for ant 9"
    assert "18 ticks of 3 units" in posh("replay", "n.replay").stdout
    (player,) = json.loads(posh("replay", "n.replay", "--json").stdout)["players"]
    assert (player["ticks"], player["units"]) == (18, [0, 5, 9])


def test_why_sums_over_the_units(recording):
    why = Why(recording)
    overview = why.overview()
    assert [(one.fired, one.unit_count) for one in overview.elements] == [(0, 0), (4, 2), (14, 3)]
    (failure,) = overview.actions[0].reasons
    assert (failure.reason, failure.count, failure.first, failure.last) == ("too heavy for ant 9", 4, 2, 9)
    assert why.firings("work") == sorted([*range(10), 0, 1, 6, 7])
    assert why.failures("lift") == [2, 3, 8, 9]
    assert Why(recording, agent=0).firings("heave") == [2, 3]
    with pytest.raises(RecordingError, match="each unit counts its own ticks"):
        why.tick(0)


def test_first_and_last_are_by_time_whichever_unit_is_stored_first(match, write):
    write("ant.lap", "((RDC life (drives ((rest (trigger ((number 5 ==) (depth 3 <))) dig)) ((wait idle)))))")
    record_match(build_match(MatchConfig("ant.lap", world="nest.py")), "n.replay")
    found = Why(read_recording("n.replay")).explain("wait")
    assert (found.element.first, found.element.last) == (0, 9)


def test_the_report_says_which_unit(recording, posh):
    out = posh("why", "n.replay").stdout
    assert "ant: 18 ticks of 3 units" in out
    assert "boss never fired: number came closest at 0:06 in unit 9, with 9" in out
    assert "heave fired 4 times in 2 units" in posh("why", "n.replay", "heave").stdout
    out = posh("why", "n.replay", "--unit", "5").stdout
    assert "unit 5 of ant: 10 ticks\n" in out and "heave never fired" in out


@pytest.mark.parametrize(
    ("arguments", "unit", "heading"),
    [
        ("--at 0:01", 0, "unit 0 of ant at 0:01"),
        ("--at 0:08", 5, "unit 5 of ant at 0:08"),
        ("heave --at 0:08", 9, "heave at 0:08"),
        ("boss --at 0:06", 9, "number is 9"),
        ("--at 0:08 --unit 0", 0, "tick 3, its last"),
    ],
)
def test_at_picks_a_unit_that_is_there_and_that_tells_most(recording, posh, arguments, unit, heading):
    assert heading in posh("why", "n.replay", *arguments.split()).stdout
    assert json.loads(posh("why", "n.replay", "--json", *arguments.split()).stdout)["unit"] == unit


def test_at_picks_the_unit_that_raised(write, posh):
    write("ant.lap", "((RDC life (drives ((fall (trigger ((number 9 ==))) trip)) ((work dig)))))")
    assert posh("play", "ant.lap", "--world", "nest.py", "--replay", "n.replay").exit_code == 1
    assert "unit 9 of ant" in posh("why", "n.replay", "--at", "0:06").stdout
    assert posh("replay", "n.replay", "--verify", "--world", "nest.py").exit_code == 0


def test_a_unit_that_was_not_there_is_refused(recording, posh):
    assert "no unit 7 ran ant; those that did are 0, 5, 9" in posh("why", "n.replay", "--unit", "7").stderr
    assert "unit 9 first ticks at 0:06" in posh("why", "n.replay", "--unit", "9", "--at", "0:02").stderr
    posh("play", "--world", "wumpus", "--replay", "w.replay")
    assert "one agent for its whole side" in posh("why", "w.replay", "--unit", "7").stderr


def test_a_unit_of_the_second_player_needs_no_player_option(write, posh):
    rivals = "players = 2\n    def units(self, player): return range(10 * player + 1, 10 * player + 5)\n"
    source = Path("nest.py").read_text(encoding="utf-8").replace("({},)", "({}, {})")
    write("war.py", source.replace("def upkeep", f"{rivals}    def upkeep"))
    write("ant.lap", PLAN)
    posh("play", "ant.lap", "--world", "war.py", "--replay", "n.replay")
    assert json.loads(posh("why", "n.replay", "--unit", "12", "--json").stdout)["player"] == 1
    assert "are 1 to 4" in posh("why", "n.replay", "--unit", "12", "--player", "1").stderr


def test_why_keeps_up_with_a_unit_that_is_yet_to_come(match):
    runner = Runner(match)
    recorder = Recorder(runner)
    first, *rest = recorder.take()
    recording = Recording(first)
    late, everyone, counts = Why(recording, 0, 9), Why(recording), []
    for seconds in 3, 7, 10:
        runner.play_until(seconds)
        for one in [*rest, *recorder.take()]:
            recording.append(one)
        rest = []
        counts.append((late.overview().ticks, everyone.overview().ticks))
    assert counts == [(0, 6), (1, 12), (4, 18)]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("", "", "Verified: playing it again gives the same 18 ticks"),
        (
            "return self.unit",
            "return min(self.unit, 8)",
            "at 0:06, unit 9 of ant reads or does something else",
        ),
        ("< 4000", "< 3000", "at 0:03, unit 0 of ant no longer runs"),
        (">= 6000)", ">= 6000) + [2]", "at 0:00, unit 2 of ant now runs"),
    ],
)
def test_verify_names_the_unit_that_differs(match, write, posh, old, new, verdict):
    interventions = Call("dig", agent=5, seconds=1), Swap(PLAN.replace("dig", "carry"), seconds=5)
    record_match(replace(match, interventions=interventions), "n.replay")
    write("nest.py", Path("nest.py").read_text(encoding="utf-8").replace(old, new))
    assert verdict in posh("replay", "n.replay", "--verify", "--world", "nest.py").stdout
