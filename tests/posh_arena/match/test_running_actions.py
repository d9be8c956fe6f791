"""Running actions in a match: its end, a unit's death, calls by hand, the profiler and recordings."""

import pytest
from msgspec.structs import replace

from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Swap
from posh_arena.match.profiling import Profile
from posh_arena.match.runner import Runner

pytestmark = pytest.mark.usefixtures("nest")

LIBRARY = """
    from posh import Behaviour, action

    class Tunnel(Behaviour):
        def __init__(self, nest, unit):
            self.nest, self.unit = nest, unit

        def note(self, what):
            self.nest.deeds.append((self.nest.now_ms // 1000, self.unit, what))

        @action
        def tunnel(self, length: int = 99, brittle: bool = False):
            try:
                for _ in range(length):
                    self.note("dig")
                    yield "soft earth"
            except GeneratorExit:
                self.note("halt")
                assert not brittle, "it caved in"
                raise
            return True
    """


def plan(target):
    return f"; lap: 2\n((SRDC life (drives ((work {target})))))"


@pytest.fixture
def start(write):
    def start(target, *interventions):
        write("ant.lap", plan(target))
        write("tunnel.py", LIBRARY)
        match = build_match(MatchConfig("ant.lap", world="nest.py", libraries=("tunnel.py",)))
        return Runner(replace(match, interventions=interventions))

    return start


def times(runner, deed, unit=None):
    return [(when, who) for when, who, what in runner.world.deeds if what == deed and unit in (None, who)]


def test_a_units_death_and_the_end_of_the_match_halt_each_action_once(start):
    with start("tunnel") as runner:
        profile = Profile(runner)
        runner.finish()
        assert times(runner, "halt") == [(4, 0), (10, 5), (10, 9)]
    assert len(times(runner, "halt")) == 3
    assert next(one.calls for one in profile.costs if one.name == "tunnel") == len(times(runner, "dig"))


def test_a_match_that_is_closed_before_its_end_halts_them_too(start):
    with start("tunnel(brittle=true)") as runner:
        runner.play_until(2)
    assert times(runner, "halt") == [(2, 5), (2, 0)]


def test_a_fault_in_a_halt_is_the_players_and_the_other_actions_are_still_halted(start):
    runner = start("tunnel(brittle=true)")
    fault = runner.finish().players[0].fault
    assert (
        "in unit 0, the action 'tunnel' raised AssertionError: it caved in when it was halted"
        in fault.message
    )
    assert (fault.line, "tunnel.py" in fault.trace, times(runner, "halt")) == (2, True, [(4, 0), (4, 5)])


def test_a_swap_halts_it_in_every_unit(start):
    runner = start("tunnel", Swap(plan("idle"), seconds=2))
    runner.finish()
    assert times(runner, "halt") == [(2, 5), (2, 0)]


def test_an_action_that_is_called_by_hand_is_carried_on_until_it_ends_or_is_halted(start):
    calls = Call("tunnel(3)", agent=5), Call("tunnel", agent=0), Call("tunnel", agent=0, seconds=2)
    runner = start("idle", *calls)
    runner.finish()
    assert [one.worked for one in runner.applied] == [True] * 3
    assert (times(runner, "dig", 5), times(runner, "halt")) == ([(0, 5), (1, 5), (2, 5)], [(2, 0), (4, 0)])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tunel(3)", "did you mean 'tunnel'"),
        ("tunnel(far)", "takes a whole number"),
        ("tunnel(3", "cannot read the call"),
        ("tunnel(3))) ((x idle", "cannot read the call"),
        ("tunnel($n)", "cannot read the call"),
    ],
)
def test_a_wrong_call_by_hand_is_refused(start, text, words):
    applied = start("idle").intervene(Call(text, agent=5))
    assert (applied.worked, words in applied.reason) == (False, True)
