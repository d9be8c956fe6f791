"""Arguments: how they are described, checked and converted."""

from __future__ import annotations

import json
import pickle
from enum import Enum, IntEnum, StrEnum
from functools import partial, wraps
from typing import TYPE_CHECKING, Annotated, Literal

import pytest
from typer.testing import CliRunner

from posh import Behaviour, Library, action, parse_plan, sense
from posh.library import Names, catalogue_of
from posh.plan.checks import check_plan
from posh.plan.resolver import arguments_for
from posh_cli.main import app
from tests.docs.test_manual import examples
from tests.support.scripted_agent import plan_text

if TYPE_CHECKING:
    from decimal import Decimal


class Colour(StrEnum):
    DARK_RED = "dark-red"


class Gear(IntEnum):
    LOW = 1


def logged(method):
    @wraps(method)
    def wrapper(*arguments, **keywords):
        return method(*arguments, **keywords)

    return wrapper


class Robot(Behaviour):
    class Gait(Enum):
        WALK = 1
        RUN = 2

    @action
    def go(self, metres: float, gait: Gait = Gait.WALK, *, quiet: bool = False): ...

    @action
    @logged
    def paint(self, colour: Colour | None, gear: Gear = Gear.LOW, cost: Decimal = ()): ...

    @sense
    def count(self, side: Literal["left", "right", 0], n: int = 1, /) -> int: ...

    @staticmethod
    @action
    def say(*words: str, **others): ...

    @classmethod
    @action
    def sow(cls, crop: Annotated[str, Names("crop")]): ...


def plan_with(step, definitions=""):
    return parse_plan("; lap: 2\n" + plan_text(["(d p)"], f"{definitions}\n(AP p ({step}))"))


def test_a_signature_is_plain_data_and_the_same_for_a_class_and_its_instance():
    described = {one.name: one.signature for one in catalogue_of(Robot) if one.owner}
    assert {name: str(signature) for name, signature in described.items()} == {
        "go": "(metres: float, gait: walk | run = walk, quiet: bool = false)",
        "paint": "(colour: dark-red | nil, gear: low = low, cost=...)",
        "count": "(side: left | right | 0, n: int = 1)",
        "say": "(*words: str, **others)",
        "sow": "(crop)",
    }
    assert b"test_signature" not in pickle.dumps(described)
    bound = catalogue_of(Library(actions={name: getattr(Robot(), name) for name in described}))
    assert {name: bound.actions[name].signature for name in described} == described


@pytest.mark.parametrize(
    ("call", "arguments", "keywords"),
    [
        ("go(3, run, quiet=true)", (3.0, Robot.Gait.RUN), {"quiet": True}),
        ("go(gait=RUN, metres=0.5)", (), {"gait": Robot.Gait.RUN, "metres": 0.5}),
        ("paint(dark-red, 1, anything)", (Colour.DARK_RED, Gear.LOW, "anything"), {}),
        ("paint(nil, low)", (None, Gear.LOW), {}),
        ("count(0, 6.0)", (0, 6), {}),
        ('say(a, "b c", any=1)', ("a", "b c"), {"any": 1}),
        ("sow(whatever)", ("whatever",), {}),
    ],
)
def test_values_arrive_as_the_annotations_ask(call, arguments, keywords):
    plan = plan_with(call)
    [step] = plan.definitions[0].steps
    assert check_plan(plan, Robot) == []
    assert repr(arguments_for(getattr(Robot(), step.text), step)) == repr((arguments, keywords))


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        ("go", "missing-argument", "'go' needs the argument 'metres'; it is called as go(metres: float"),
        ("go(1, run, true)", "too-many-arguments", "at most 2 arguments without a keyword, and is given 3"),
        ("idle(1)", "too-many-arguments", "'idle' takes no arguments"),
        ("go(meters=1)", "unknown-argument", "did you mean 'metres'?"),
        ("count(side=left)", "unknown-argument", "'count' has no parameter 'side'"),
        ("go(1, metres=1)", "duplicate-argument", "is given 'metres' twice"),
        ("go(far)", "argument-type", "takes a number as its 'metres', not 'far'"),
        ("go(true)", "argument-type", "not 'true'"),
        ("go(nil)", "argument-type", "not 'nil'"),
        ("go(1, quiet=1)", "argument-type", "true or false"),
        ("go(1, 2)", "argument-type", "takes walk or run"),
        ("count(false)", "argument-type", "takes left, right or 0"),
        ("(or (succeed) (not (count(left) count(left, 2.5) >)))", "argument-type", "a whole number"),
        ("say(a, 3)", "argument-type", "a word"),
        ("go(1, rnu)", "unknown-value", "did you mean 'run'?"),
    ],
)
def test_a_call_that_does_not_fit(call, code, words):
    [found] = check_plan(plan_with(call), Robot)
    assert (found.severity, found.code) == ("error", code)
    assert words in str(found)


def test_a_wrong_value_is_reported_once_where_it_is_written():
    definitions = "(const $far lots)\n(AP twice vars($m) (go($m) go($m)))"
    [found] = check_plan(plan_with("twice($far)", definitions), Robot)
    assert (found.line, found.source_line[found.column - 1 :]) == (2, "lots)")
    assert found.message.startswith("'go' (line 3) takes a number")


def test_a_librarys_functions_take_arguments_as_methods_do():
    def move(robot, metres: float): ...

    library = Library(actions={"move": partial(move, "robot"), "show": print})
    assert [one.code for one in check_plan(plan_with("move(1) move(x) show(1, 2)"), library)] == [
        "argument-type"
    ]


def test_the_manuals_world_supplies_names_by_its_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unfinished = "\n    __init__ = behaviour = step = frame = score = now_ms = None\n"
    (tmp_path / "farm.py").write_text("\n".join(examples("developers/arguments.md", "python")) + unfinished)
    (tmp_path / "rules.txt").write_text("oats")
    (tmp_path / "p.lap").write_text(plan_with("sow(barly) sow(oats, rows=2)").text)

    def posh(*arguments):
        return CliRunner().invoke(app, [*arguments, "--world", "farm.py"])

    assert posh("check", "p.lap").stdout == "p.lap: 2 errors\n"
    [found] = json.loads(posh("check", "p.lap", "--rules", "rules.txt", "--json").stdout)["diagnostics"]
    assert (found["message"], found["fix"]) == (
        "unknown crop 'barly', given to 'sow'",
        "did you mean 'barley'?",
    )
    listing = posh("list", "primitives", "--rules", "rules.txt").stdout
    assert "sow(crop, rows: int = 1)" in listing
    assert "Names for crop: wheat, barley, oats" in listing
