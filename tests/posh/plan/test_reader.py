"""Reading valid plans."""

import dataclasses
import gc
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from posh import Agent, Library, PlanError, load_plan, parse_plan
from posh.plan.model import Name
from tests.support.scripted_agent import ScriptedAgent, codes, plan_text

SAMPLE = Path(__file__).parent / "samples" / "format-1.lap"


def first_drive(drive):
    return parse_plan(plan_text([drive])).collection.drives[0]


def read_tests(trigger):
    conditions = first_drive(f"(d {trigger} a)").trigger.conditions
    return [(c.sense.text, c.symbol, c.value.value) if c.value else c.sense.text for c in conditions]


def test_format_1_opens_and_runs():
    plan = load_plan(SAMPLE)
    assert (plan.version, plan.world, plan.path, plan.warnings) == (1, "garden", SAMPLE, ())
    assert plan.documentation.notes.text == "Waters; weeds.\nRests # otherwise."
    senses = {"can_level": 0, "weeds": 3, "soil": "wet", "has_hoe": False}
    senses |= {"season": "spring", "tired": False, "dryness": 0.2, "visitor": None}
    scripted = ScriptedAgent(plan.text, senses, "walk fill pour weed dig")
    assert scripted.ticks(6) == ["walk", "", "fill", "pour", "", "weed"]


def test_every_part_knows_where_it_is():
    plan = load_plan(SAMPLE)

    def written(node):
        return plan.text[node.span.start : node.span.end]

    fetch, _, tend = plan.definitions
    pull, drive = tend.elements[0], plan.collection.drives[0]
    test = pull.trigger.conditions[0]
    assert [written(part) for part in (test, test.sense, test.value, test.predicate)] == [
        "(weeds 1 >=)",
        "weeds",
        "1",
        ">=",
    ]
    assert (test.span.line, test.span.column) == (12, 24)
    assert [written(part) for part in (pull.label, pull.target, pull.retries)] == ["pull", "weed", "2"]
    assert [written(part) for part in (drive.period, drive.period.unit, drive.note)] == [
        "(hz 10)",
        "hz",
        '"Every tick."',
    ]
    assert written(tend.groups[1]) == "((sigh nil idle nil))"
    assert [written(step) for step in fetch.steps] == ["walk", "(can_level .5 <)", "fill"]
    assert [written(comment) for comment in plan.comments] == [comment.text for comment in plan.comments]
    assert plan.comments[3].text == "# The other comment sign."


def test_the_model_is_immutable_and_can_be_sent_to_a_worker():
    plan = load_plan(SAMPLE)
    with pytest.raises(dataclasses.FrozenInstanceError):
        plan.collection.drives[0].target.text = "other"
    assert pickle.loads(pickle.dumps(plan)).collection.drives[0].target.text == "water"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[("3", 3), ("-1", -1), ("0.5", 0.5), (".5", 0.5), ("2.", 2.0), ("1.0E-4", 1e-4), ("\u22122", -2)],
        *[("true", True), ("False", False), ("NIL", None), ("red", "red"), ("'red", "red")],
        *[("'true", "true"), ("\u2019red", "red"), ('"two words"', "two words"), ("goal", "goal")],
    ],
)
def test_values(written, value):
    [(_, _, read)] = read_tests(f"(trigger ((s {written})))")
    assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("written", "symbol"), [("=", "=="), ("eq", "=="), ("LT", "<"), ("gt", ">"), ("not", "!="), ("!", "!=")]
)
def test_other_spellings_of_predicates(written, symbol):
    assert read_tests(f"(trigger ((s 1 {written})))") == [("s", symbol, 1)]


@pytest.mark.parametrize(
    ("period", "length"),
    [
        *[("hours 1", 3_600_000), ("Minutes 0.5", 30_000), ("minute 1", 60_000), ("min 1", 60_000)],
        *[("seconds 1.001", 1001), ("second 2", 2000), ("sec 0.0005", 0), ("none 3", 3), ("ticks 3", 3)],
        *[("hz 3", 333), ("hertz 4", 250), ("pm 80", 750), ("per-minute 1", 60_000)],
    ],
)
def test_periods(period, length):
    assert first_drive(f"(d a ({period}))").period.length == length


def test_keywords_ignore_case_and_names_keep_it():
    plan = parse_plan(
        "((ap Go NIL (A)) (c Job Nil (GOAL nil) (Elements ((e Go)))) (rdc L (DRIVES ((d Job)))))"
    )
    assert [definition.name.text for definition in plan.definitions] == ["Go", "Job"]
    assert (plan.collection.kind.text, plan.collection.real_time, plan.warnings) == ("RDC", True, ())


def test_a_keyword_is_a_name_anywhere_else():
    plan = parse_plan("((AP goal (c seconds)) (DC dc (drives ((trigger (trigger (ap)) goal)))))")
    assert [step.text for step in plan.definitions[0].steps if isinstance(step, Name)] == ["c", "seconds"]
    assert plan.collection.drives[0].label.text == "trigger"


def test_a_label_may_start_with_a_digit():
    plan = parse_plan("((C job (elements ((4th a)))) (SDC 3Hatch (drives ((5-pool job)))))")
    assert (plan.collection.label.text, plan.definitions[0].elements[0].limit) == ("3Hatch", None)


def test_accents_give_one_name_however_they_are_stored():
    assert first_drive("(d cafe\u0301)").target.text == first_drive("(d café)").target.text == "café"


def test_a_word_processor_does_no_harm():
    drive = first_drive("(d\u00a0a\u200b \u201ca note\u201d)")
    assert (drive.target.text, drive.note.text) == ("a", "a note")


@pytest.mark.parametrize(
    ("trigger", "meaning"),
    [
        ("(trigger (p 1 >) (q))", [("p", ">", 1), "q"]),
        ("(trigger (p 1 >))", [("p", ">", 1)]),
        ("(trigger ((q) p 1 >))", ["q", ("p", ">", 1)]),
        ("(trigger (p 1 q))", [("p", "==", 1), "q"]),
        ("(trigger (p red != q))", [("p", "!=", "red"), "q"]),
        ("(trigger p)", ["p"]),
        ("(trigger)", []),
    ],
)
def test_lost_brackets_with_one_reading_are_a_warning(trigger, meaning):
    assert read_tests(trigger) == meaning
    assert codes(plan_text([f"(d {trigger} a)"])) == [("warning", "missing-brackets")]


def test_bare_names_are_separate_senses():
    assert read_tests("(trigger (p q (r 1)))") == ["p", "q", ("r", "==", 1)]
    assert codes(plan_text(["(d (trigger (p q)) a)"])) == []


def test_a_drive_that_is_commented_out_leaves_no_complaint():
    plan = parse_plan("((DC life (drives (\n; (off a)\n) ((on b)))))")
    assert ([drive.label.text for drive in plan.collection.drives], plan.warnings) == (["on"], ())


@pytest.mark.parametrize(
    ("header", "world"),
    [
        ("", None),
        ("; world: wumpus\n", "wumpus"),
        (";; World:wumpus ; the cave\r\n", "wumpus"),
        ("; world: a field of sheep\n", None),
        ("; world: ../evil.py\n", None),
    ],
)
def test_the_world_comes_from_the_header(header, world):
    assert parse_plan(header + plan_text(["(d a)"]) + "\n; world: late").world == world


def test_a_newer_format_is_refused_before_its_syntax_is_judged():
    with pytest.raises(PlanError, match=r"1:8: error: this plan is in \.lap format 3") as caught:
        parse_plan("; lap: 3\n{ new: syntax ( }")
    assert len(caught.value.diagnostics) == 1


def test_parse_plan_does_not_take_a_path():
    with pytest.raises(TypeError, match="load_plan"):
        parse_plan(SAMPLE)


def test_reading_and_running_need_no_heavy_library():
    script = (
        "import sys, posh, posh_cli.commands.check;"
        "posh.Agent(posh.parse_plan('((DC l (drives ((d idle)))))')).tick();"
        "print([name for name in ('numpy', 'numba', 'networkx', 'PySide6') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("text", ["((RDC life (drives ((rest idle)))))", "((RDC"])
def test_reading_does_not_touch_the_garbage_collector(monkeypatch, text):
    calls = []
    for name in "disable", "enable":
        monkeypatch.setattr(gc, name, partial(calls.append, name))
    codes(text)
    assert calls == []


def test_a_plan_gives_its_source():
    plan = parse_plan("; top\r\n((RDC life (drives ((rest idle)))))", "mine.lap")
    assert (plan.source.file, plan.source.line(1)) == ("mine.lap", "; top")
    assert plan.source.span(plan.span.start, plan.span.end) == plan.span


def test_format_2_opens_and_runs():
    plan, done = load_plan(SAMPLE.with_name("format-2.lap")), []
    assert (plan.version, plan.world, plan.warnings) == (2, "garden", ())

    def action(name):
        return lambda *given, **named: done.append((name, *given, *named.items())) or True

    readings = {"heatwave": False, "raining": False, "moisture": 0.1, "weeds": 3, "flowers": 2}
    senses = {name: partial(lambda value, *_: value, value) for name, value in readings.items()}
    agent = Agent(
        plan, Library(senses, {name: action(name) for name in ("unlock", "take", "fill", "pour", "weed")})
    )
    for now in 0, 100, 200:
        agent.tick(now)
    assert done == [
        ("unlock", "gate"),
        ("take", "big can"),
        ("fill", "yard"),
        ("pour", "roses", ("litres", 5)),
        ("weed", "beans"),
    ]
