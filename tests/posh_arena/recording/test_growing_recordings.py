"""What a debugger needs: a recording that grows, and interventions."""

import pytest
from msgspec.structs import replace

from posh_arena import Recording, RecordingError, SetupError, Why, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Order, Swap
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder, record_match
from posh_arena.recording.verify import match_of, verify

pytestmark = pytest.mark.usefixtures("kitchen")

PLAN = "((RDC life (drives ((bake (trigger ((heat {} >=))) stir)) ((rest idle)))))"


class Live:
    def __init__(self, match):
        self.runner = Runner(match)
        self.recorder = Recorder(self.runner)
        first, *rest = self.recorder.take()
        self.recording = Recording(first)
        self.send(rest)

    def send(self, records):
        for one in records:
            self.recording.append(one)

    def play_until(self, seconds):
        self.runner.play_until(seconds)
        self.send(self.recorder.take())

    def finish(self):
        self.send(self.recorder.finish(self.runner.finish()))
        return self.recording


def verified(recording, **code):
    return verify(recording, *match_of(recording, **code), print).same


@pytest.fixture
def match(write):
    return build_match(MatchConfig(write("cook.lap", PLAN.format(10)), world="kitchen.py"))


def test_a_growing_recording_answers_as_the_file_does(match):
    live = Live(match)
    why = Why(live.recording)
    assert why.overview().ticks == 0
    for seconds in range(1, 7):
        live.play_until(seconds)
        assert live.recording.frame_at(99).seconds == live.recording.seconds == seconds
        assert why.explain("bake").obstacle.closest.value == seconds - 1
    live.recording.save("part.replay")
    assert verified(read_recording("part.replay"), world="kitchen.py")
    live.finish()
    record_match(match, "whole.replay")
    whole = Why(read_recording("whole.replay"))
    assert (why.explain("bake"), why.overview(), why.at(9)) == (
        whole.explain("bake"),
        whole.overview(),
        whole.at(9),
    )


def test_records_must_come_in_order(match):
    live = Live(match)
    live.runner.play_until(2)
    live.recorder.take()
    with pytest.raises(RecordingError, match="missing or out of order"):
        live.play_until(4)


def test_a_swap_is_a_part_of_the_match(match, posh):
    broken, lower = Swap(seconds=2, text="((RDC"), Swap(seconds=6.5, text=PLAN.format(6), file="lower.lap")
    result = record_match(replace(match, interventions=(lower, broken)), "k.replay")
    recording = read_recording("k.replay")
    assert [(one.intervention.seconds, one.worked) for one in recording.interventions] == [
        (2, False),
        (7, True),
    ]
    assert [recording.decision_at(at).plan.text for at in (6, 7)] == [PLAN.format(10), PLAN.format(6)]
    why = Why(recording)
    assert (why.firings("bake"), result.players[0].score) == ([7, 8, 9, 10], 4)
    assert [(one.clause.text, one.read) for one in why.explain("bake").clauses] == [
        ("heat >= 6", 13),
        ("heat >= 10", 7),
    ]
    assert "0:07  is given the plan lower.lap" in posh("replay", "k.replay").stdout
    assert verified(recording, world="kitchen.py")


def test_swapping_in_the_same_plan_changes_nothing():
    match = build_match(MatchConfig(limit_seconds=90))
    again = replace(match, interventions=(Swap(seconds=45, text=match.contenders[0].text),))
    assert Runner(again).finish().state_hash == Runner(match).finish().state_hash


def test_playing_until_a_ticks_own_time_stops_there():
    runner = Runner(build_match(MatchConfig("passive", "passive")))
    for step in range(1, 300):
        runner.play_until(step * 126 / 1000)
        assert runner.world.now_ms == step * 126


def test_calls_say_how_they_went(match):
    live = Live(match)
    live.play_until(3)
    asked = (
        Call(action="stir"),
        Call(action="buy"),
        Call(action="stirr"),
        Order(order={}),
        Call(action="burn"),
    )
    assert [live.runner.intervene(one).reason for one in asked] == [
        "",
        "needs 50 coins, has 3",
        "there is no action called 'stirr'; did you mean 'stir'?",
        "this world takes no manual orders",
        "at 0:03 the action 'burn' raised ValueError: fire",
    ]
    with pytest.raises(SetupError, match="the match is over"):
        live.runner.intervene(Call(action="stir"))
    recording = live.finish()
    assert recording.result.players[0].outcome == "fault"
    assert Runner(live.runner.match).finish().state_hash == recording.result.state_hash
    assert verified(recording, world="kitchen.py")


def test_an_intervention_needs_an_agent(match):
    with pytest.raises(SetupError, match="no agent 0 of player 1"):
        Runner(replace(match, interventions=(Call(player=1, action="stir"),)))


def test_manual_orders_in_the_rts_verify():
    live = Live(build_match(MatchConfig("passive", "passive", limit_seconds=20)))
    live.play_until(1)
    things = live.recording.frame_at(9).entities
    mine, theirs = (
        next(one for one in things if one.kind == "drone" and one.owner == owner) for owner in (0, 1)
    )
    home = next(one for one in things if one.kind == "hatchery" and one.owner == 0)
    orders = [
        {"do": "move", "units": [mine.id], "at": [home.x, home.y + 3]},
        {"do": "train", "name": "drone"},
        {"do": "train", "name": "drone"},
        {"do": "stop", "units": [theirs.id]},
        {"do": "attack", "units": [mine.id]},
        {"do": "dance"},
    ]
    applied = [live.runner.intervene(Order(order=one)) for one in orders]
    assert [one.worked for one in applied] == [True, True, False, False, False, False]
    assert (applied[2].reason, applied[4].reason) == (
        "needs 50 minerals, has 0",
        "the order 'attack' needs 'target'",
    )
    live.play_until(1.2)
    assert next(one.state for one in live.recording.frame_at(9).entities if one.id == mine.id) == "move"
    assert verified(live.finish())


def test_manual_orders_in_the_cave_verify():
    live = Live(build_match(MatchConfig(world="wumpus")))
    applied = [live.runner.intervene(Order(order={"do": move})) for move in ("turn_left", "grab", "fly")]
    assert [(one.worked, one.reason[:21]) for one in applied][:2] == [
        (True, ""),
        (False, "there is no gold here"),
    ]
    assert "the moves are forward" in applied[2].reason
    assert verified(live.finish())
