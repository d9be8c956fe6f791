"""Warnings about results that an action's author cannot have meant."""

import asyncio
import enum

import pytest
from py_trees.common import Status

from tests.support.scripted_agent import ScriptedAgent, plan_text


class Code(enum.IntEnum):
    OK = 0


class Verdict(enum.Enum):
    NO = "no"

    def __bool__(self):
        return False


def ends_with(result):
    yield from ()
    return result


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (lambda: Status.FAILURE, "returned Status.FAILURE, which counts as success"),
        (lambda: ends_with(Status.RUNNING), "returned Status.RUNNING, which counts as success"),
        (lambda: Code.OK, "returned Code.OK, which counts as failure"),
        (lambda: asyncio.sleep(0), "never awaited"),
        (lambda: print, "returned a method or function"),
        (lambda: ends_with(None), "returned None"),
        *[(value, None) for value in (Verdict.NO, 0, "done", [1])],
    ],
)
@pytest.mark.parametrize("target", ["a", "go", "job"])
def test_each_is_warned_of_once_wherever_it_is_called(result, expected, target):
    warnings = []
    text = plan_text([f"(d {target})"], "(AP go (a)) (C job (elements ((e a))))")
    stage = ScriptedAgent(text, on_warning=warnings.append)
    stage.results["a"] = result
    stage.ticks(2)
    assert [expected in one.message for one in warnings] == ([True] if expected else [])
