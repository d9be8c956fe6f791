"""Files that are not plans."""

import pytest

from posh import PlanError, load_plan, parse_plan
from posh_arena.recording.format import MAGIC

PLAN = "((RDC life (drives ((rest idle)))))"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.py", b'"""Mine."""\nclass A(B):\n    x = f("y")\n', "this is Python.*--library"),
        ("a.py", b"main()\n", "this is Python"),
        ("a.lap", b"# mine\nfrom posh import sense\n", "this is Python"),
        ("a.xml", b'<root BTCPP_format="4">\n<BehaviorTree ID="a"/></root>', "this is a BehaviorTree.CPP"),
        (
            "a.lap",
            b'<!-- go() -->\n<root main_tree_to_execute="a"><BehaviorTree/></root>',
            "BehaviorTree.CPP",
        ),
        ("a.lap", b'<root><include path="b.xml"/></root>', "this is XML"),
        ("a.b3", b'{\n "title": "tree (main)", "nodes": {}}', "this is JSON"),
        ("a.lap", b"# mine (2)\nversion = 1\n", "this is TOML"),
        ("a.lap", b"((DC a (drives ((b cz.cuni.Run)))))", "yaPOSH plan with dotted names.*posh import"),
        ("a.lap", b"{\\rtf1 " + PLAN.encode() + b"}", "this is a rich text"),
        ("a.replay", MAGIC + b"\0\xff(", "this is a recording.*posh replay.*posh why"),
        pytest.param("a.replay", MAGIC + bytes(9_000_000), "this is a recording", id="large"),
    ],
)
def test_another_kind_of_file_is_named(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(PlanError, match=message) as caught:
        load_plan(tmp_path / name)
    assert [one.code for one in caught.value.diagnostics] == ["unsupported-format"]


def test_a_plan_in_a_python_file_is_still_a_plan():
    assert parse_plan(PLAN, "bot.py").collection
    with pytest.raises(PlanError) as caught:
        parse_plan(PLAN[:-1], "bot.py")
    assert caught.value.diagnostics[0].code == "unclosed-bracket"
