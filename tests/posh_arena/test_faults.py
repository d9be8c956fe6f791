import json

import pytest

from posh import Agent, Library, parse_plan

PLAN = "((RDC life (drives\n  ((try (trigger ((ready))) go)))))"
LIBRARY = """
from behaviours.rts import RtsBehaviour
from posh import action, sense

def oops():
    raise {error}

class Mine(RtsBehaviour):
    def start(self):
        {start}
    def update(self):
        if self.player.seconds > 3: {update}
    @sense
    def ready(self):
        return self.player.seconds > 65
    @action
    def go(self):
        {go}
"""


@pytest.fixture
def play(write, posh):
    def play(*options, error="KeyError('x')", start="pass", update="pass", go="return True"):
        write("bot.lap", PLAN)
        write("mine.py", LIBRARY.format(error=error, start=start, update=update, go=go))
        return posh("play", "bot.lap", "--vs", "passive", "--library", "mine.py", "--limit", "70", *options)

    return play


@pytest.mark.parametrize("error", ["KeyError('x')", "SystemExit('x')", "StopIteration('x')"])
def test_a_fault_gives_the_name_the_line_the_time_and_the_users_frames(play, error):
    done = play(go="oops()", error=error)
    assert done.exit_code == 1
    assert "bot stops with a fault at 1:05" in done.stdout
    assert f"bot.lap:2:29: error: at 1:05 the action 'go' raised {error.partition('(')[0]}" in done.stderr
    frames = [line.rpartition("mine.py")[2] for line in done.stderr.splitlines() if "File " in line]
    assert frames == ['", line 17, in go', '", line 5, in oops']


def test_json_is_printed_for_a_fault_and_the_users_prints_stay_out_of_it(play):
    done = play("--json", go="print('here'); oops()")
    result = json.loads(done.stdout)
    assert (done.exit_code, [player["outcome"] for player in result["players"]]) == (1, ["fault", "won"])
    fault = result["players"][0]["fault"]
    assert (fault["primitive"], fault["line"], int(fault["seconds"])) == ("go", 2, 65)
    assert "here" in done.stderr


@pytest.mark.parametrize(("hook", "when"), [("start", "0:00"), ("update", "0:03")])
@pytest.mark.parametrize("options", [(), ("--json",)])
def test_a_fault_outside_a_primitive(play, hook, when, options):
    done = play(*options, **{hook: "oops()"})
    assert (done.exit_code, "fault" in done.stdout) == (1, True)
    assert f"at {when} Mine.{hook} raised KeyError" in done.stderr


def test_a_bad_call_into_our_code_shows_only_the_callers_frame(play):
    done = play(go="self.player.move(None, None)")
    assert (done.exit_code, done.stderr.count("File ")) == (1, 1)


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_an_action_that_returns_none_gets_one_warning(play, options):
    done = play(*options, go="pass")
    assert (done.exit_code, done.stderr.count("2:29: warning: the action 'go' returned None")) == (0, 1)


def test_none_ends_a_pattern_and_a_bare_agent_logs_it_once(caplog):
    library = Library(actions={"first": lambda: None, "second": lambda: pytest.fail("the pattern went on")})
    agent = Agent(parse_plan("((AP both (first second)) (DC life (drives ((go both)))))"), library)
    assert [agent.tick() for _ in range(3)] == ["followed"] * 3
    assert caplog.text.count("'first' returned None") == 1
