"""A plan that runs once for each unit."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from posh import PlanError
from posh.engine.compiler import compile_plan
from posh_arena import SetupError, run_tournament
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Swap
from posh_arena.match.profiling import Profile
from posh_arena.match.runner import Runner

pytestmark = pytest.mark.usefixtures("nest")

ROSTER = "[5] + [0] * (self.now_ms < 4000) + [9] * (self.now_ms >= 6000)"


def plan(drives):
    return f"((AP round (dig carry carry)) (SRDC life (drives {drives})))"


@pytest.fixture
def start(write):
    def start(drives="((work round))", *interventions, roster=ROSTER, **options):
        write("ant.lap", plan(drives))
        write("other_nest.py", Path("nest.py").read_text(encoding="utf-8").replace(ROSTER, roster))
        match = build_match(MatchConfig("ant.lap", world="other_nest.py", **options))
        return Runner(replace(match, interventions=interventions))

    return start


def deeds(runner, unit):
    runner.finish()
    return "".join(deed[0] for _, who, deed in runner.world.deeds if who == unit)


def test_each_unit_has_its_own_place_in_the_plan_while_it_is_listed(start):
    runner = start(roster=ROSTER.replace("6000", "5000"))
    assert [deeds(runner, unit) for unit in (5, 0, 9)] == ["dccdccdccd", "dccd", "dccdc"]
    assert runner.world.deeds[:2] == [(0, 5, "dig"), (0, 0, "dig")]
    assert runner.world.upkeeps == 10
    assert list(runner.controllers[0].agents) == [5, 9]


def test_the_plan_is_compiled_once(start):
    runner = start()
    before = compile_plan.cache_info().misses
    runner.finish()
    assert compile_plan.cache_info().misses == before
    assert runner.controllers[0].agents[5].plan is runner.controllers[0].agents[9].plan


def test_each_unit_has_a_seed_of_its_own(start):
    def choices(seed):
        runner = start("((a dig) (b carry))", roster="range(4)", seed=seed)
        return [deeds(runner, unit) for unit in range(4)]

    assert choices(1) == choices(1)
    assert len({*choices(1), *choices(2)}) == 8


def test_each_unit_has_its_own_behaviours_from_a_users_library(start, write):
    write(
        "tiring.py",
        """
        from posh import Behaviour, compat, sense

        class Tiring(Behaviour):
            def __init__(self, nest, unit):
                self.asked = 0

            @sense
            def fresh(self):
                self.asked += 1
                return self.asked <= 2

        class Old(compat.Behaviour):
            def __init__(self, agent):
                super().__init__(agent, ("rest",), ())

            def rest(self):
                return self.agent.Ant.note("rest")

            def exitPrepare(self):
                self.agent.Ant.note("exit")
        """,
    )
    runner = start("((a (trigger ((fresh))) dig)) ((b rest))", libraries=["tiring.py"])
    assert [deeds(runner, unit) for unit in (0, 9)] == ["ddrre", "ddrre"]
    assert (4, 0, "exit") in runner.world.deeds


def test_a_swap_reaches_every_unit_and_those_to_come(start):
    runner = start("((a dig))", Swap(plan("((a carry))"), seconds=2), Swap(plan("((a fly))"), seconds=3))
    assert [deeds(runner, unit) for unit in (5, 0, 9)] == ["ddcccccccc", "ddcc", "cccc"]
    assert [one.worked for one in runner.applied] == [True, False]


def test_a_plan_is_checked_though_there_is_no_unit_yet(start):
    late = "[9] * (self.now_ms >= 6000)"
    runner = start("((a dig))", Swap(plan("((a carry))")), Swap(plan("((a fly))")), roster=late)
    assert deeds(runner, 9) == "cccc"
    assert "fly" in runner.applied[1].reason
    entrant = replace(runner.match.contenders[0], text=plan("((a fly))"))
    with pytest.raises(PlanError, match="fly"):
        Runner(replace(runner.match, contenders=(entrant,)))


def test_a_call_goes_to_one_unit_if_it_is_there(start):
    runner = start("((a idle))", Call("dig", agent=9, seconds=5), Call("dig", agent=9, seconds=6))
    runner.finish()
    assert runner.world.deeds == [(6, 9, "dig")]
    assert runner.applied[0].reason == "the player has no unit 9 now"


def test_a_fault_names_the_unit(start):
    fault = start("((a (trigger ((number 9 ==))) trip))").finish().players[0].fault
    assert fault.message == "at 0:06, in unit 9, the action 'trip' raised ValueError: a twig"
    assert "in unit 0," in start("((a dig))", Call("trip", agent=0)).finish().reason


def test_a_late_units_constructor_is_its_players_fault(start, write):
    source = "class Shy(Behaviour):\n def __init__(self, nest, unit): 1 / (unit - 9)\n @sense\n def shy(s): 1"
    write("shy.py", f"from posh import Behaviour, sense\n{source}")
    result = start(libraries=["shy.py"]).finish()
    assert result.reason.startswith("at 0:06, in unit 9, ") and "shy.py" in result.players[0].fault.trace


def test_a_worker_that_dies_names_the_unit(write):
    write("ant.lap", plan("((a (trigger ((number 9 ==))) vanish))"))
    report = run_tournament(["ant.lap"], world="nest.py", matches=1, jobs=1)
    assert "at 0:06, in unit 9, the turn of ant ended its worker" in str(report.as_dict())


@pytest.mark.parametrize("roster", ["[1, 1]", "[-1]", "['ant']", "[1.5]", "3", "None if self.now_ms else []"])
def test_a_bad_list_of_units_is_the_worlds_mistake(start, roster):
    with pytest.raises(SetupError, match="must always list different whole numbers"):
        start(roster=roster).finish()


def test_a_hook_meets_every_agent_before_it_ticks(start):
    runner, met = start("((a dig))"), []
    runner.controllers[0].for_each_agent(lambda number, _: met.append((number, runner.world.now_ms)))
    profile = Profile(runner)
    runner.finish()
    assert met == [(5, 0), (0, 0), (9, 6000)]
    assert {one.name: one.calls for one in profile.costs} == {"dig": 18, "upkeep": 10}
