"""The reason that a failed action carries, and the wrapping of primitives."""

from types import SimpleNamespace

import numpy as np
import pytest

from posh import Library, action, parse_plan
from posh.anticipation import Imagination
from posh.library.library import MergedLibrary
from posh.world.behaviour import WorldBehaviour
from posh_arena.match.instrumentation import FailedAction, InstrumentedAgent


class Scripted(WorldBehaviour):
    @action
    def act(self):
        return self.script(self)

    def order(self):
        """An order that the simulator refuses."""
        self.player.last_refusal = "simulator"
        return False


def agent_for(script, drives="((go act))", own=(), built_in_world=True, on_warning=print):
    behaviour = Scripted(view := SimpleNamespace(last_refusal="left over"))
    behaviour.script = script

    def take_reason():
        reason, view.last_refusal = view.last_refusal, ""
        return reason

    plan, library = parse_plan(f"((DC life (drives {drives})))"), MergedLibrary([behaviour], own)
    return InstrumentedAgent(
        plan, library, take_reason=take_reason, built_in_world=built_in_world, seed=0, on_warning=on_warning
    )


@pytest.mark.parametrize(
    ("script", "result"),
    [
        (lambda self: self.refuse("own"), FailedAction(False, "own")),
        (lambda self: self.order(), FailedAction(False, "simulator")),
        (lambda self: self.order() or self.refuse("own"), FailedAction(False, "own")),
        (lambda self: self.refuse("own") or self.order(), FailedAction(False, "simulator")),
        (lambda self: self.refuse("own") or 0, FailedAction(0, "own")),
        (lambda self: self.refuse("own") or True, True),
        (lambda self: False, False),
    ],
)
def test_a_failure_carries_the_later_reason_in_the_log_and_outside_the_plan(script, result):
    agent, ticks = agent_for(script), []
    agent.add_observer(ticks.append)
    agent.tick()
    assert ticks[0].log[-1] == agent.action("act")() == result
    assert bool(result) is (result is True)


def test_none_with_a_reason_is_still_warned_of():
    warnings = []
    agent_for(lambda self: self.refuse("own") or None, on_warning=warnings.append).tick()
    assert [one.code for one in warnings] == ["returned-none"]


def test_a_result_with_no_truth_value_is_no_fault_where_the_plan_does_not_test_it():
    assert agent_for(lambda self: self.order() or np.zeros(2)).tick() == "followed"


def test_an_imagined_refusal_is_not_the_real_actions_reason():
    imagined = Scripted(None)
    imagined.script = lambda self: self.refuse("imagined")
    agent = agent_for(lambda self: not Imagination(agent).project(imagined, ticks=1))
    assert agent.action("act")() is False


@pytest.mark.parametrize(("built_in_world", "expected"), [(True, {"mine"}), (False, {"mine", "act"})])
def test_a_wrapper_can_be_kept_to_what_users_wrote(built_in_world, expected):
    own, wrapped = [Library(actions={"mine": bool})], set()
    agent = agent_for(bool, "((a act)) ((b mine)) ((c idle))", own, built_in_world)
    agent.wrap(lambda kind, name, function: wrapped.add(name) or function, users_only=True)
    assert wrapped == expected
