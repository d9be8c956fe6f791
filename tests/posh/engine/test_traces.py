"""Each trace is a plan, a script for its primitives, and what jyPOSH or POSH-sharp did in each cycle."""

import json
from functools import partial
from pathlib import Path

import pytest

from posh import Agent, Library, parse_plan

TRACES = sorted((Path(__file__).parent / "traces").glob("*.json"))


def replay(trace, observers):
    cycle, done, calls = 0, [], dict.fromkeys(trace["actions"], 0)

    def read(values):
        return values[min(cycle, len(values) - 1)]

    def act(name, results):
        done.append(name)
        calls[name] += 1
        return results[min(calls[name], len(results)) - 1]

    library = Library(
        senses={name: partial(read, values) for name, values in trace["senses"].items()},
        actions={name: partial(act, name, results) for name, results in trace["actions"].items()},
    )
    agent = Agent(parse_plan(trace["plan"]), library, pace="step", observers=observers)
    for cycle in range(trace["cycles"]):
        done.clear()
        outcome = agent.tick(cycle * trace["period_ms"])
        yield {"result": outcome.value, "actions": list(done)}


def test_no_trace_has_gone_missing():
    assert len(TRACES) == 44


@pytest.mark.parametrize("observers", [[], [lambda tick: tick.events]], ids=["alone", "observed"])
@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_the_engine_does_what_the_original_did(path, observers):
    trace = json.loads(path.read_text(encoding="utf-8"))
    assert list(replay(trace, observers)) == trace["expected"]
