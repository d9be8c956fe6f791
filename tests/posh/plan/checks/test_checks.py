"""What is said of a plan's structure and comparisons, and what is rightly left unsaid."""

import re
from itertools import product
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posh import Behaviour, Library, action, parse_plan, sense
from posh.library import catalogue_of
from posh.plan.checks import check_plan
from tests.docs.test_manual import examples
from tests.support.paths import ROOT
from tests.support.scripted_agent import ScriptedAgent, plan_text


class Typed(Behaviour):
    @sense
    def flag(self) -> bool: ...

    @sense
    def count(self) -> int: ...

    @sense
    def level(self) -> "float | None": ...

    @sense
    def colour(self) -> Literal["red", "green"]: ...

    @sense
    def anything(self): ...

    @action
    def a(self): ...


def said(drives, definitions="", catalogue=None, **options):
    found = check_plan(parse_plan(plan_text(drives, definitions, **options)), catalogue)
    assert all(each.fix and each.severity == "warning" for each in found)
    return found


def codes(*arguments, **options):
    return [each.code for each in said(*arguments, **options)]


def ranked(*triggers):
    return [f"(m{n} (trigger ({trigger})) a{n})" for n, trigger in enumerate(triggers)]


def competence(members, goal=""):
    return f"(C job (goal ({goal})) (elements {' '.join(f'({member})' for member in members)}))"


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("(flag 5 >)", "never holds, because 'flag' is true or false"),
        ("(flag 5 <)", "always holds, because 'flag' is true or false"),
        ("(flag 0 >=)", "always holds"),
        ("(flag yes)", "never holds"),
        ("(count 2.5 =)", "never holds, because 'count' is a whole number"),
        ("(count lots >)", "never holds"),
        ("(colour blue)", "never holds, because 'colour' is 'red' or 'green'"),
        ("(level high)", "never holds, because 'level' is a number or nil"),
        ("(anything nil <)", "never holds, because nothing is above or below nil"),
        ("(succeed 5)", "never holds"),
    ],
)
def test_a_comparison_that_the_type_decides(condition, verdict):
    catalogue = catalogue_of(Typed)
    [in_trigger] = said([f"(d (trigger ({condition})) a)"], catalogue=catalogue)
    [in_pattern] = said(["(d go)"], f"(AP go ({condition} a))", catalogue)
    for found in in_trigger, in_pattern:
        assert (found.code, found.source_line[found.column - 1 :][: found.length]) == (
            "bad-comparison",
            condition,
        )
        assert verdict in found.message


@pytest.mark.parametrize(
    "condition",
    [
        "(flag 0 >)",
        "(flag 1.0 =)",
        "(flag False)",
        "(count 2.5 <)",
        "(level nil)",
        "(colour red)",
        "(anything 5)",
    ],
)
def test_a_fair_comparison_passes(condition):
    assert codes([f"(d (trigger ({condition})) a)"], catalogue=catalogue_of(Typed)) == []


@pytest.mark.parametrize(
    "guard", ["(x 5 >) (y) (x 3 <)", "(x) (x 0 =)", "(x red) (x blue)", "(x 1 >=) (x 1 <=) (x 1 !=)"]
)
def test_conditions_that_contradict(guard):
    assert codes(ranked(guard)) == ["contradictory-trigger"]
    assert codes(["(d a)"], goal=f"(goal ({guard}))") == ["impossible-goal"]


def test_no_whole_number_lies_between_neighbours():
    drives = ["(d (trigger ((count 3 >) (count 4 <))) a)"]
    assert (codes(drives), codes(drives, catalogue=catalogue_of(Typed))) == ([], ["contradictory-trigger"])


@pytest.mark.parametrize("never", ["", "(fail)", "(succeed 0)", "(false) (x)"])
def test_saying_never_on_purpose_is_no_fault(never):
    assert codes(ranked("(fail)", "(x)"), goal=f"(goal ({never}))") == []


def test_a_goal_that_always_holds_unless_a_library_overrides_it():
    assert codes(["(d idle)"], goal="(goal (succeed))") == ["goal-always-holds"]
    catalogue = catalogue_of(Library(senses={"succeed": lambda: False}))
    assert codes(["(d idle)"], goal="(goal (succeed))", catalogue=catalogue) == []


@pytest.mark.parametrize(
    ("triggers", "blamed"),
    [
        (("", "(x)"), "'m0'"),
        (("(succeed)", "(x)"), "'m0'"),
        (("(x 5 >)", "(y) (x 10 >=)"), "'m0'"),
        (("(z)", "(x) (y 1 <)", "(w) (y 0) (x true)"), "'m1'"),
        (("(x 5 <)", "(x 5 >=)", "(x 0 >) (y)"), "'m0' .* and 'm1'"),
    ],
)
def test_the_last_never_gets_a_turn(triggers, blamed):
    [drive], [element] = said(ranked(*triggers)), said(["(d job)"], competence(ranked(*triggers)))
    assert (drive.code, element.code) == ("starved-drive", "shadowed-element")
    for found in drive, element:
        assert re.search(f"'m{len(triggers) - 1}' never runs: .*{blamed}", found.message)


@pytest.mark.parametrize("triggers", [("(x 10 >=)", "(x 5 >)"), ("(x) (y)", "(x)"), ("(x 1 =)", "(x)")])
def test_a_wider_trigger_below_gets_its_turn(triggers):
    assert codes(ranked(*triggers)) == []


def test_both_answers_of_a_true_or_false_sense_leave_nothing():
    drives = ["(x (trigger (flag)) a)", "(y (trigger ((flag 0))) a)", "(z idle)"]
    assert codes(drives, catalogue=catalogue_of(Typed)) == ["starved-drive"]


def test_a_rest_a_limit_or_an_equal_rank_leaves_a_turn():
    assert codes(["(x a (seconds 1))", "(y b)"]) == []
    assert codes(["(x a) (y b)"]) == []
    assert codes(["(d job)"], competence(["(x a 2)", "(y a 2)", "(z b)"])) == []
    assert codes(["(x a (ticks 1))", "(y b)"], kind="SDC") == ["starved-drive"]
    assert codes(["(d job)"], competence(["(x a -1) (y b)"])) == ["shadowed-element"]


def test_an_element_that_waits_for_its_own_goal():
    [found] = said(["(d job)"], competence(ranked("(x 9 >)", "(x 2 >)"), goal="(x 5 >)"))
    assert "'m0' never runs: whenever its trigger holds, so does the goal" in found.message


def test_duplicates():
    assert codes(ranked("(x 1 =) (y) (x 1.0 eq)")) == ["duplicate-condition"]
    assert codes(["(x (trigger (p q)) a (hz 1))", "(y (trigger (q p)) a (seconds 1))"]) == ["duplicate-drive"]
    assert codes(["(d job)"], competence(["(x (trigger (p)) a)"] * 2)) == ["duplicate-element"]
    assert codes(["(same (trigger (p)) a)", "(same (trigger (q)) a)"]) == []


def test_unused_definitions():
    inner, outer = said(["(d used)"], "(AP used (a)) (AP inner (a)) (AP outer (inner))")
    assert "is used by 'outer', but no drive reaches it" in inner.message
    assert (outer.code, outer.message) == ("unused-definition", "the pattern 'outer' is never used")


def test_only_a_circle_with_no_action_is_a_fault():
    circle = "(C one (elements ((e two)))) (C two (elements ((e (trigger (x)) one)) {}))"
    assert codes(["(d one)"], circle.format("")) == ["actionless-cycle"]
    assert codes(["(d one)"], circle.format("((f a))")) == []
    [found] = said(["(d eat)"], "(C eat (elements ((e eat))))")
    assert "rename the competence" in found.fix


def test_a_period_in_the_other_clocks_units():
    [found] = said(["(x a (seconds 2))", "(y b (hz 1))", "(z c (ticks 3))"], kind="SDC")
    assert (found.code, "every 2,000 ticks (2 periods" in found.message) == ("seconds-on-stepped-clock", True)
    assert "change SDC to SRDC" in found.fix
    assert codes(["(x a (ticks 5))"], kind="RDC") == ["ticks-on-real-clock"]
    assert codes(["(x go (seconds 0))"], "(AP go (seconds 5) (a))", kind="DC") == []


def test_a_long_ladder_and_a_long_chain_are_checked_to_the_end():
    drives = ranked(*(f"(x {n} =) (y {n} >)" for n in range(1500)), "(x 1499 =) (y 2000 >)")
    chain = " ".join(f"(C c{n} (elements ((e c{n + 1}))))" for n in range(1500))
    assert codes([*drives, "(d c0)"], chain) == ["starved-drive"]


TESTS = st.builds(
    "({} {} {})".format,
    st.sampled_from("xy"),
    st.sampled_from(["0", "1", "2", "true", "nil", "red"]),
    st.sampled_from(["==", "!=", "<", "<=", ">", ">="]),
)
TRIGGERS = st.lists(TESTS | st.sampled_from(["(x)", "(y)"]), max_size=2).map(" ".join)
VALUES = [-1, 0, 0.5, 1, 1.5, 2, 3, None, "", "blue", "red", "white", (), (1,)]


@settings(max_examples=80, deadline=None)
@given(st.lists(TRIGGERS, min_size=1, max_size=4))
def test_what_is_said_never_to_run_never_does_in_the_engine(triggers):
    text = plan_text(ranked(*triggers))
    stage, fired = ScriptedAgent(text, {"x": 0, "y": 0}, "a0 a1 a2 a3"), set()
    for stage.senses["x"], stage.senses["y"] in product(VALUES, repeat=2):
        fired.add(stage.tick())
    dead = {
        f"a{found.line - 3}"
        for found in check_plan(parse_plan(text))
        if found.code in ("starved-drive", "contradictory-trigger") or "never holds" in found.message
    }
    assert not dead & fired
    if "(y" not in text:  # with one sense, nothing is missed either
        assert len(dead | fired - {""}) == len(triggers)


def test_every_code_is_in_the_manual():
    sources = [*(ROOT / "posh" / "plan").rglob("*.py"), ROOT / "posh_arena" / "checking.py"]
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    found = set(re.findall(r'(?:span|body|\)|"error"),\s+"([a-z]+(?:-[a-z]+)+)",', text))
    manual = (ROOT / "docs" / "checks.md").read_text(encoding="utf-8")
    assert len(found) > 40
    assert [code for code in found if f"| `{code}` |" not in manual] == []


def test_the_manuals_example_runs():
    [example] = examples("checks.md", "python")
    names = {}
    exec(example, names)
    assert names["found"][1].fix == "did you mean 'eat'?"
