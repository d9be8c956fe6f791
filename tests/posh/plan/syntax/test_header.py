"""Header comments that are nearly settings."""

import pytest

from posh import parse_plan

PLAN = "((RDC life (drives ((rest idle)))))"


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("; world = wumpus", "; world: wumpus"),
        ("; wrold: wumpus", "; world: wumpus"),
        ("; lap=1", "; lap: 1"),
        ("; parameter Saver.reserve = 0", "; parameter: Saver.reserve = 0"),
        ("; parameter Saver.reserve 0 ; none", "; parameter: Saver.reserve = 0"),
        ("; parameter = Saver.reserve = -1.5 2", "; parameter: Saver.reserve = -1.5 2"),
        ("; paramter: Saver.reserve=0", "; parameter: Saver.reserve = 0"),
        ("; param: Saver.reserve = 0", "; parameter: Saver.reserve = 0"),
    ],
)
def test_a_near_miss_is_warned_of_with_its_fix(line, meant):
    plan = parse_plan(f"{line}\n{PLAN}")
    assert [(one.code, one.fix) for one in plan.warnings] == [("bad-header", f"write '{meant}'")]
    assert (plan.world, plan.parameters) == (None, ())
    assert not parse_plan(f"{meant}\n{PLAN}").warnings


@pytest.mark.parametrize(
    "line",
    [
        "; world model",
        "; world = a field",
        "; word: go",
        "; parameter sweep 3",
        "; parameters 1.5 2",
        "; x = 1",
    ],
)
def test_prose_gets_no_warning(line):
    assert not parse_plan(f"{line}\n{PLAN}").warnings
