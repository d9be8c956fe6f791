"""What observers are told."""

import pytest

from posh import Outcome, PrimitiveError
from tests.support.scripted_agent import ScriptedAgent, plan_text

DEFINITIONS = """(AP go (p a))
    (C job (goal (done)) (elements ((once (trigger ((p 1 >))) go 1))))"""
TEXT = plan_text(["(never (trigger (done p)) b)", "(work job (seconds 0.2))"], DEFINITIONS, "RDC")


def story(tick):
    """Each event as its kind, the start of its node's text, and its value."""
    text = tick.plan.text
    return [(kind, text[node.span.start : node.span.end][:7], value) for kind, node, value in tick.events]


def test_an_observer_is_told_what_was_read_chosen_and_done():
    ticks = []
    stage = ScriptedAgent(TEXT, {"p": 2, "done": False}, observers=[ticks.append])
    stage.results["a"] = "raw result"
    stage.ticks(3)
    stage.senses["done"], stage.senses["p"], stage.now = True, 0, 400
    stage.tick()
    assert story(ticks[0]) == [
        ("sensed", "done", False),
        ("fired", "(work j", None),
        ("entered", "(C job ", None),
        ("sensed", "done", False),
        ("sensed", "(p 1 >)", 2),
        ("chosen", "(once (", None),
        ("entered", "(AP go ", 0),
        ("sensed", "p", 2),
        ("entered", "(AP go ", 1),
        ("acted", "a", "raw result"),
    ]
    assert story(ticks[1]) == [("sensed", "done", False), ("waiting", "(work j", 100)]
    assert story(ticks[2])[-2:] == [("spent", "(once (", None), ("failed", "(C job ", None)]
    assert story(ticks[3])[-1] == ("achieved", "(C job ", None)
    assert [(tick.now, tick.outcome) for tick in ticks[:2]] == [(0, Outcome.FOLLOWED), (100, Outcome.LOST)]
    assert ticks[0].events[1].node is stage.agent.plan.collection.drives[1]


def test_the_order_holds_across_equal_drives_and_in_a_large_plan():
    senses = {f"s{n}": False for n in range(300)}
    drives = [f"(d (trigger ({name})) a)" for name in senses]
    for groups in drives, [drives[0], " ".join(drives[1:5]), *drives[5:]]:
        ticks = []
        stage = ScriptedAgent(plan_text(groups), senses, observers=[ticks.append])
        stage.tick()
        assert [event.node.sense.text for event in ticks[0].events] == stage.read


def test_observers_come_and_go_without_disturbing_the_agent():
    ticks = []
    stage = ScriptedAgent(plan_text(["(d go)"], "(AP go (a b c))"))
    assert stage.tick() == "a"
    stage.agent.add_observer(ticks.append)
    assert stage.tick() == "b"
    stage.agent.remove_observer(ticks.append)
    assert (stage.tick(), [tick.now for tick in ticks]) == ("c", [100])


def test_a_tick_that_faults_is_told_as_far_as_it_got():
    ticks = []
    stage = ScriptedAgent(TEXT, {"p": lambda: 1 / 0, "done": True}, observers=[ticks.append])
    with pytest.raises(PrimitiveError):
        stage.tick()
    assert (ticks[0].outcome, story(ticks[0])) == (None, [("sensed", "done", True)])


def test_an_observers_own_error_is_not_blamed_on_a_primitive():
    with pytest.raises(ZeroDivisionError):
        ScriptedAgent(plan_text(["(d a)"]), observers=[lambda tick: 1 / 0]).tick()
