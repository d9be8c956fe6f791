"""The lifecycle of a world's behaviours."""

import pytest

from posh import Behaviour
from posh.library import LibraryError
from posh.world.behaviour import BehaviourSet, WorldBehaviour


class Logged(WorldBehaviour):
    """Its `player` is a list of the hooks that were called. It does not ask for updates."""

    def start(self):
        self.player.append(f"start {type(self).__name__}")

    def update(self):
        self.player.append(type(self).__name__)


class Often(Logged):
    update_steps = 2


class Seldom(Logged):
    update_steps = 3


def updates(behaviours, log, steps):
    found = []
    for step in range(steps):
        log.clear()
        behaviours.update(step)
        found.append(" ".join(log))
    return found


def test_each_starts_once_and_is_updated_at_its_own_rate_in_the_order_added():
    behaviours = BehaviourSet(WorldBehaviour, log := [])
    assert behaviours.get(Often) is behaviours.get(Often)
    for kind in Seldom, Often, Often:
        behaviours.add(kind)
    assert log == ["start Often", "start Seldom"]
    assert updates(behaviours, log, 7) == ["Seldom Often", "", "Often", "Seldom", "Often", "", "Seldom Often"]


def test_an_update_method_is_no_hook_without_update_steps_or_in_a_plain_behaviour():
    class Plain(Behaviour):
        update_steps = 1

        def update(self):
            log.append("plain")

    behaviours = BehaviourSet(WorldBehaviour, log := [])
    behaviours.add(Logged)
    assert isinstance(behaviours.add(Plain), Plain)
    assert updates(behaviours, log, 2) == ["", ""]


def test_the_update_method_of_a_later_base_class_is_not_hidden():
    class Tracker:
        def update(self, amount):
            return amount + 1

    class Mixed(WorldBehaviour, Tracker):
        pass

    assert Mixed(None).update(1) == 2


def test_a_behaviour_that_an_update_makes_is_updated_in_the_same_step():
    behaviours = BehaviourSet(WorldBehaviour, log := [])
    behaviours.schedule(lambda: behaviours.add(Often))
    assert updates(behaviours, log, 3) == ["start Often Often", "", "Often"]


def test_a_constructor_that_cannot_be_called_is_placed():
    class Eager(WorldBehaviour):
        def __init__(self):
            pass

    with pytest.raises(LibraryError, match=r"test_world_behaviour.py:\d+: cannot make Eager.*def start"):
        BehaviourSet(WorldBehaviour, []).add(Eager)


def test_refuse_returns_false_outside_a_match_too():
    assert Logged([]).refuse("no") is False
