"""Behaviours' parameters, and the header lines that set them."""

from pathlib import Path

import pytest

from posh import Agent, Behaviour, Library, PlanError, action, parse_plan
from posh.library import LibraryError, catalogue_of
from posh.parameters import parameter
from posh.plan.checks import check_plan
from posh.plan.edits.add import add_drive
from posh.plan.edits.fields import set_world
from posh.plan.format.formatter import format_plan
from posh.plan.reader import read_plan
from posh.plan.syntax.header import opening_words
from posh_arena import play

BODY = "((SDC life (drives ((go (trigger ()) drive)))))\n"


class Driver(Behaviour):
    gap = parameter(1.5, low=0, high=4)
    gear = parameter(2, low=1, high=5)
    weights = parameter([0] * 3, low=-5, high=5)

    @action
    def drive(self):
        self.seen = self.gap, self.gear, self.weights
        return True


class Mirror(Behaviour):
    angle = parameter(0.0)


def plan_with(*settings):
    return parse_plan("".join(f"; parameter: {one}\n" for one in settings) + BODY)


def test_values_have_their_declared_types_and_belong_to_one_agent():
    set_one, other, mirror = Driver(), Driver(), Mirror()
    plan = plan_with(
        "Driver.gap = 3", "Driver.gear=4.0", "Driver.weights = 1 ; a\n;  -2e-1\n# .5", "Mirror.angle = 9"
    )
    Agent(plan, iter([set_one, mirror])).tick()
    Agent(plan_with(), other).tick()
    assert repr(set_one.seen) == "(3.0, 4, (1.0, -0.2, 0.5))"
    assert repr(other.seen) == "(1.5, 2, (0.0, 0.0, 0.0))"
    assert mirror.angle == 9


def test_a_swap_changes_values_between_ticks_and_gives_back_those_it_does_not_set():
    driver = Driver()
    driver.gear = 5
    agents = [
        Agent(plan_with("Driver.gap = 3", "Driver.gear = 1"), Library(actions={"drive": driver.drive}))
        for _ in "ab"
    ]
    with pytest.raises(PlanError, match="must be from 0 to 4, not 5"):
        agents[0].swap(plan_with("Driver.gap = 5"))
    for agent in agents:
        agent.swap(plan_with("Driver.weights = 1 2 3"))
    assert driver.gap == 3
    for agent in agents:
        agent.tick()
        assert driver.seen == (1.5, 5, (1, 2, 3))


def test_an_observer_does_not_set_the_values_again():
    agent = Agent(plan_with("Driver.gap = 3"), driver := Driver())
    driver.gap = 0.25
    agent.add_observer(lambda _: None)
    agent.tick()
    assert driver.seen[0] == 0.25


@pytest.mark.parametrize(
    ("setting", "code", "place", "words"),
    [
        ("Driver.gpa = 1", "unknown-parameter", (1, 14), "did you mean 'Driver.gap'?"),
        ("gear = 1", "unknown-parameter", (1, 14), "did you mean 'Driver.gear'?"),
        ("Driver.weights = 1 2", "parameter-count", (1, 14), "takes 3 numbers, and is given 2"),
        ("Driver.weights = 1 2\n\n; 3", "parameter-count", (1, 14), "is given 2"),
        ("Driver.weights = 1 2\n; -6", "parameter-range", (2, 3), "from -5 to 5, not -6"),
        ("Driver.gear = 2.5", "parameter-range", (1, 28), "a whole number"),
        ("Driver.gap = 0,5", "bad-number", (1, 27), "has a comma in it"),
        ("Driver.weights = 1 2\n; 0,5", "bad-number", (2, 3), "has a comma in it"),
        ("Driver.weights = [1, 2, 3]", "bad-number", (1, 31), "no commas or brackets"),
        ("Driver.gap = nan", "bad-number", (1, 27), "not a number"),
        ("Driver.gap 3", "bad-parameter", (1, 14), "needs '='"),
        ("Driver.gap =", "bad-parameter", (1, 14), "no value"),
        ("Driver.gap = 1\n; parameter: Driver.gap = 2", "bad-parameter", (2, 14), "line 1 already sets"),
    ],
)
def test_a_mistake_is_reported_in_its_place(setting, code, place, words):
    plan, found = read_plan(f"; parameter: {setting}\n{BODY}", "p.lap")
    [one] = found or check_plan(plan, catalogue_of(Driver))
    assert (one.code, (one.line, one.column), one.severity) == (code, place, "error")
    assert words in str(one)


def test_a_setting_below_the_header_draws_a_warning():
    [one] = check_plan(parse_plan(f"{BODY}; parameter: Driver.gap = 3\n"), catalogue_of(Driver))
    assert (one.code, one.line) == ("misplaced-parameter", 2)


def test_prose_stays_prose_and_settings_survive_formatting_and_edits():
    header = "; parameter: the speed\n; parameter: Driver.weights = 1\n;   2 3\n; 20 workers dig.\n"
    plan = parse_plan(header + BODY)
    assert opening_words(plan) == "parameter: the speed\n20 workers dig."
    for changed in parse_plan(format_plan(plan)), add_drive(plan, "rest").plan, set_world(plan, "maze").plan:
        assert header in changed.text
        [setting] = changed.parameters
        assert [changed.text[one.span.start : one.span.end] for one in setting.numbers] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("default", "bounds"),
    [(True, {}), ("1", {}), ([], {}), ([[1]], {}), (5, {"high": 4}), (1, {"low": 1, "high": 1}), (1e999, {})],
)
def test_a_senseless_declaration_is_refused(default, bounds):
    with pytest.raises(LibraryError, match="a parameter"):
        parameter(default, **bounds)


def test_a_match_and_the_commands_know_parameters(posh, posh_json):
    text = Path("archer.lap").read_text(encoding="utf-8")
    better = parse_plan(text.replace("arrows = 1", "arrows = 4"))
    scores = [play(one, world="archery.py").players[0].score for one in ("archer.lap", better)]
    assert scores[1] - scores[0] == pytest.approx(3)

    Path("wrong.lap").write_text(text.replace("Archer.arrows", "Archer.arows"), encoding="utf-8")
    for command in "check", "play":
        assert (
            "did you mean 'Archer.arrows'?"
            in posh(f"{command} wrong.lap --world archery.py", status=1).stderr
        )

    rows = {row["name"]: row for row in posh_json("list primitives --world archery.py")["primitives"]}
    assert [rows["Archer.arrows"][key] for key in ("kind", "default", "low", "high")] == [
        "parameter",
        1,
        0,
        9,
    ]
    listed = posh("list primitives --world archery.py").stdout
    assert "Where the arrow goes. 3 numbers, each from -5 to 5.  archery.py:14" in listed
