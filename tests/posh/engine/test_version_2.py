"""Arguments, constants, compound conditions, used files and `once`, in the engine."""

import enum

import pytest

from posh import RUNNING, Agent, Behaviour, Library, PlanError, PrimitiveError, action, parse_plan
from posh.anticipation import Imagination
from tests.support.scripted_agent import ScriptedAgent, plan_text


def version_2(*parts, **options):
    return "; lap: 2\n" + plan_text(*parts, **options)


class Gait(enum.Enum):
    WALK = "walk"
    RUN = "run"


class Legs(Behaviour):
    def __init__(self):
        self.calls = []

    @action
    def go(self, metres: float, gait: Gait = Gait.WALK):
        self.calls.append((metres, gait))
        return True


def test_arguments_arrive_as_the_annotations_ask():
    text = version_2(
        ["(d trip($far))"], "(const $far 3) (AP trip vars($m, $how=run) (go($m) go(1, gait=$how)))", "RDC"
    )
    Agent(parse_plan(text), [legs := Legs()]).tick(0)
    assert repr(legs.calls) == repr([(3.0, Gait.WALK), (1.0, Gait.RUN)])


@pytest.mark.parametrize(
    ("text", "words"), [(version_2(["(d go(far))"]), "takes a number"), (plan_text(["(d go)"]), "needs")]
)
def test_a_wrong_call_is_refused_when_the_agent_is_made(text, words):
    with pytest.raises(PlanError, match=words):
        Agent(parse_plan(text), [Legs()])


@pytest.mark.parametrize(
    ("condition", "read", "holds"),
    [
        ("(or (no) (two) (no))", "no two", True),
        ("(and (two) (no) (two))", "two no", False),
        ("(not (or (no) (and (two) (not (two)))))", "no two two", True),
        ("(or (word 1 >) (not (word 1 <=)))", "word word", True),
        ("(two no() >)", "two no", True),
        ("(two word() >)", "two word", False),
    ],
)
def test_conditions_are_read_from_the_left_and_no_further_than_needed(condition, read, holds):
    senses = {"no": 0, "two": 2, "word": "red"}
    for text in (
        version_2([f"(d (trigger ({condition})) a)"]),
        version_2(["(d p)"], f"(AP p ({condition} a))", "RDC"),
    ):
        stage = ScriptedAgent(text, senses)
        assert (bool(stage.tick()), " ".join(stage.read)) == (holds, read)


def test_observers_get_each_branch_and_both_sides_of_a_comparison():
    ticks = []
    text = version_2(["(d (trigger ((or (p) (p q() <) (q)))) a)"])
    ScriptedAgent(text, {"p": 0, "q": 5}, observers=[ticks.append]).tick()
    assert [
        (kind, text[node.span.start : node.span.end], value) for kind, node, value in ticks[0].events[:3]
    ] == [
        ("sensed", "(p)", 0),
        ("sensed", "(p q() <)", 0),
        ("compared", "(p q() <)", 5),
    ]


def test_a_fault_on_the_right_of_a_comparison_is_placed_in_the_used_file():
    files = {"part.lap": "; lap: 2\n((C job\n  (elements ((e (trigger ((not (true q() >)))) idle)))))"}
    plan = parse_plan(version_2(["(d job)"], '(use "part.lap")'), "main.lap", files)
    with pytest.raises(PrimitiveError, match=r"^part\.lap:3:38: the sense 'q' raised TypeError"):
        Agent(plan, Library({"q": lambda: None + 1})).tick(0)


def test_each_distinct_call_counts_its_own_retries():
    definitions = """(C try vars($n) (elements ((e a 1)) ((f b))))
        (C job (elements ((one (trigger (p)) try(1))) ((same (trigger (q)) try(n=1))) ((other try(2)))))"""
    stage = ScriptedAgent(version_2(["(d job)"], definitions, "RDC"), {"p": True, "q": True})
    assert stage.tick() == "a"
    stage.senses["p"] = False
    assert stage.tick() == "b"
    stage.senses["q"] = False
    assert stage.ticks(2) == ["a", "b"]


ONCE = """(AP go (a b)) (AP lead-in (a job)) (C job (goal (done)) (elements ((e b))))
    (C outer (elements ((e job))))"""


@pytest.mark.parametrize(
    ("root", "results", "expected"),
    [
        ("b", [False, RUNNING, True], ["b", "b", "b", "d"]),
        ("go", [False, RUNNING, True], ["a b", "a b", "b", "d"]),
        ("lead-in", [False, RUNNING, True], ["a b", "a b", "b", "d"]),
        ("job", [True] * 3, ["b", "b", "b", "", "d"]),
        ("outer", [True] * 3, ["b", "b", "b", "", ""]),
    ],
)
def test_a_drive_marked_once_ends_when_its_root_has_finished_without_failing(root, results, expected):
    left = list(results)
    stage = ScriptedAgent(version_2([f"(x {root} once)", "(low d)"], ONCE, "RDC"), {"done": lambda: not left})
    stage.results["b"] = lambda: left.pop(0)
    assert stage.ticks(len(expected)) == expected


def test_a_drive_that_is_done_reads_no_trigger_and_observers_are_told():
    ticks = []
    stage = ScriptedAgent(
        version_2(["(x (trigger (p)) go once)"], ONCE), {"p": 1, "done": 0}, observers=[ticks.append]
    )
    assert (stage.ticks(3), stage.read, stage.outcome) == (["a", "b", ""], [], "lost")
    assert [tick.events[-1].kind for tick in ticks] == ["acted", "done", "spent"]


def test_it_stays_done_through_a_swap_unless_the_drive_itself_changes():
    stage = ScriptedAgent(version_2(["(x go once)", "(low d)"], "(AP go (a))"))
    assert stage.ticks(2) == ["a", "d"]
    stage.swap(version_2(["(x go once)", "(low d)"], "(AP go (b))"))
    assert stage.tick() == "d"
    stage.swap(version_2(["(again go once)", "(low d)"], "(AP go (b))"))
    assert stage.ticks(2) == ["b", "d"]


def test_a_swap_compares_what_calls_mean_and_sees_into_used_files():
    def plan(n, step):
        part = f"; lap: 2\n((AP trip vars($m) (go($m) go(8) {step})))"
        return parse_plan(version_2([f"(d trip({n}))"], '(use "p.lap") (const $n 1)'), files={"p.lap": part})

    agent = Agent(plan(1, "go(9)"), [legs := Legs()])
    for now, edit in enumerate([(1, "go(9)"), ("m=$n", "go(9)"), (1, "go(7)"), (2, "go(7)")]):
        agent.swap(plan(*edit))
        agent.tick(now)
    assert [metres for metres, _ in legs.calls] == [1, 8, 1, 2]


def test_a_projection_starts_a_running_action_afresh_and_halts_its_own():
    def library(story):
        def climb(height):
            try:
                story.append(height)
                while True:
                    yield
            finally:
                story.append("halt")

        return Library(actions={"climb": climb})

    real, imagined = [], []
    text = version_2(["(first idle once)", "(d job)"], "(C job (elements ((e climb(4) 1))))")
    agent = Agent(parse_plan(text), library(real))
    agent.tick(0), agent.tick(1)
    Imagination(agent).project(library(imagined), ticks=1, resume=True)
    assert Imagination(agent).project([], ticks=3, strict=False).end == "ran out"
    assert (real, imagined, agent.running_actions) == ([4], [4, "halt"], ["climb(4)"])
