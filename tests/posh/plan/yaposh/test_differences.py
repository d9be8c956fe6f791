"""The list of differences is honest: a converted plan does what yaPOSH did, or a listed rule says why not.

Each trace is a plan, a script for its primitives, and what yaPOSH's own engine did in each cycle.
"""

import json
from functools import partial
from pathlib import Path

import pytest

from posh import RUNNING, Agent, Library, parse_plan
from posh.plan.model import ActionPattern
from posh.plan.yaposh import convert

TRACES = {path.stem: path for path in sorted((Path(__file__).parent / "traces").glob("*.json"))}
ALWAYS = {"yaposh-cycle", "yaposh-halting"}

# The traces that run otherwise here, each with the difference that accounts for it, and its line.
DIFFERENT = {
    "adopt-lost-on-failure": ("yaposh-adopt", 2),
    "adopt-survives-preemption": ("yaposh-adopt", 3),
    "all-finished-never-returns": ("yaposh-cycle", 2),
    "competence-in-pattern-never-passed": ("yaposh-last-step", 3),
    "failed-empties-stack": ("yaposh-cycle", 3),
    "failed-same-action-no-init": ("yaposh-cycle", 2),
    "failing-competence-never-returns": ("yaposh-no-element", 2),
    "ordering-nil-raises": ("yaposh-ordering", 3),
    "period-starves-drive": ("yaposh-period", 4),
    "preempted-restarts": ("yaposh-preemption", 5),
}


def followed_steps(plan):
    """The names of the steps that another step follows."""
    patterns = {one.name.text: one.steps for one in plan.definitions if isinstance(one, ActionPattern)}
    names = [step.text for steps in patterns.values() for step in steps[:-1]]
    for name in names:
        names += [patterns[name][-1].text] if name in patterns else []
    return names


def replay(trace, plan):
    """Each cycle's outcome and calls, with the actions' answers ported as the manual advises."""
    cycle, calls, counts = 0, [], dict.fromkeys(trace["actions"], 0)

    def read(values, *_, **__):
        return values[min(cycle, len(values) - 1)]

    def act(name, *given, **named):
        while True:
            calls.append(
                (
                    name,
                    {str(at): one for at, one in enumerate(given)} | {f"${k}": v for k, v in named.items()},
                )
            )
            counts[name] += 1
            answer = trace["actions"][name][: counts[name]][-1]
            if answer == "RUNNING" or (answer == "RUNNING_ONCE" and name in followed_steps(plan)):
                yield RUNNING
            if answer != "RUNNING":
                return answer != "FAILED"

    senses = {name: partial(read, values) for name, values in trace["senses"].items()}
    agent = Agent(plan, Library(senses, {name: partial(act, name) for name in trace["actions"]}))
    for cycle in range(trace["cycles"]):
        calls.clear()
        yield agent.tick(cycle * trace["period_ms"]).value, list(calls)


def agrees(ours, theirs):
    """Whether a cycle has the same outcome and actions, each with arguments that it had in yaPOSH."""
    outcome, calls = ours
    runs = [call for call in theirs["calls"] if call["call"] == "run"]
    same = (outcome, [name for name, _ in calls]) == (theirs["result"], theirs["actions"])
    return same and all(
        given.items() <= run["args"].items() for (_, given), run in zip(calls, runs, strict=True)
    )


def test_no_trace_has_gone_missing():
    assert len(TRACES) == 27


@pytest.mark.parametrize("name", TRACES)
def test_a_converted_plan_runs_alike_unless_a_difference_is_listed(name):
    trace = json.loads(TRACES[name].read_text(encoding="utf-8"))
    text, differences = convert(trace["plan"])
    ours = list(replay(trace, parse_plan(text)))
    assert all(map(agrees, ours, trace["expected"])) == (name not in DIFFERENT), ours
    if name in DIFFERENT:
        assert DIFFERENT[name] in [(one.code, one.line) for one in differences]


@pytest.mark.parametrize("name", ["arguments", "arguments-inherited-no-switch", "sense-arguments"])
def test_variables_that_primitives_no_longer_see_are_listed(name):
    differences = convert(json.loads(TRACES[name].read_text(encoding="utf-8"))["plan"]).differences
    assert [one.line for one in differences if one.code == "yaposh-variables"] == [2]


@pytest.mark.parametrize("name", ["competence-rechooses", "running-repeats", "equal-drives-in-order"])
def test_a_plan_that_runs_alike_has_only_the_differences_of_every_plan(name):
    differences = convert(json.loads(TRACES[name].read_text(encoding="utf-8"))["plan"]).differences
    assert {one.code for one in differences} == ALWAYS
