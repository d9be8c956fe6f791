"""Comments that are nearly settings, and files that are not plans."""

import pytest

from posh import PlanError, load_plan, parse_plan
from posh_arena.recording.format import MAGIC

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
def test_prose_is_not(line):
    assert not parse_plan(f"{line}\n{PLAN}").warnings


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.py", b'"""Mine."""\nclass A(B):\n    x = f("y")\n', "this is Python.*--library"),
        ("a.py", b"main()\n", "this is Python"),
        ("a.lap", b"# mine\nfrom posh import sense\n", "this is Python"),
        ("a.xml", b'<root BTCPP_format="4">\n<BehaviorTree ID="a"/></root>', "this is a BehaviorTree.CPP"),
        ("a.lap", b"{\\rtf1 " + PLAN.encode() + b"}", "this is a rich text"),
        ("a.replay", MAGIC + b"\0\xff(", "this is a recording.*posh replay.*posh why"),
        pytest.param("a.replay", MAGIC + bytes(9_000_000), "this is a recording", id="large"),
    ],
)
def test_another_kind_of_file_is_named(tmp_path, name, data, said):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(PlanError, match=said) as caught:
        load_plan(tmp_path / name)
    assert [one.code for one in caught.value.diagnostics] == ["unsupported-format"]


def test_a_plan_in_a_python_file_is_still_a_plan():
    assert parse_plan(PLAN, "bot.py").collection
    with pytest.raises(PlanError) as caught:
        parse_plan(PLAN[:-1], "bot.py")
    assert caught.value.diagnostics[0].code == "unclosed-bracket"
