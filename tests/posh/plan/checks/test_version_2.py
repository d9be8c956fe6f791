"""The checks see through or, and, not, constants, arguments, comparisons of senses, and once."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posh import Library, PlanError, parse_plan
from posh.plan.checks import check_plan
from posh.plan.model import Compound
from posh.plan.traversal import conditions_of
from tests.posh.plan.checks.helpers import Typed, ranked
from tests.support.depth import tries
from tests.support.scripted_agent import plan_text


def plan_of(drives, definitions=""):
    return parse_plan("; lap: 2\n" + plan_text(drives, definitions))


def codes(drives, definitions="", catalogue=None):
    return [found.code for found in check_plan(plan_of(drives, definitions), catalogue)]


@pytest.mark.parametrize(
    "triggers",
    [
        ("(or (p) (q))", "(q) (r)"),
        ("(p)", "(q)", "(or (p) (q))"),
        ("(p)", "(not (p))", "(r)"),
        ("(or (p) (not (p)))", "(r)"),
        ("(p) (q)", "(not (and (p) (q)))", "(r)"),
        ("(not (or (p) (q)))", "(not (q)) (not (p)) (r)"),
        ("(p) (q)", "(p) (not (q))", "(p) (r)"),
        ("(n(a) 5 >)", "(n(a) 9 >)"),
        ("(x y() >=)", "(y x() <)"),
        ("(x y() >)", "(x 5 >) (y 5 <=)"),
    ],
)
def test_the_last_is_starved(triggers):
    [found] = check_plan(plan_of(ranked(*triggers)))
    assert (found.code, f"'m{len(triggers) - 1}' never runs" in found.message) == ("starved-drive", True)
    assert all(f"'m{n}'" in found.message for n in range(len(triggers) - 1))


@pytest.mark.parametrize(
    "triggers",
    [
        ("(p)", "(or (p) (q))"),
        ("(n(a) 5 >)", "(n(b) 9 >)"),
        ("(n(a) 5 >) (n(b) 3 <)",),
        ("(x y() >)", "(x y() >=)"),
        ("(x y() >)", "(x y)"),
        ("(x 5 <)", "(x 5 >=)", "(not (x 5 <))"),  # x may be nil
        ("(x y() <)", "(x y() >=)", "(r)"),
        ("(x 5 >=) (y 5 <=) (x y() =)",),
        ("(not (succeed))", "(and (p) (fail))", "(or (fail) (p))"),
    ],
)
def test_no_false_warning(triggers):
    assert codes(ranked(*triggers)) == []


@pytest.mark.parametrize(
    ("trigger", "code", "words"),
    [
        ("(p) (not (p))", "contradictory-trigger", "'not p' contradicts 'p'"),
        ("(and (x $n >) (x 3 <))", "contradictory-trigger", "'x < 3' contradicts 'x > 5'"),
        (
            "(or (p) (x $n)) (not (p)) (x 0)",
            "contradictory-trigger",
            "contradicts 'p or x == 5' with 'not p'",
        ),
        ("(x y() >) (y x() >) (z $n)", "contradictory-trigger", "'y > x()' contradicts 'x > y()'"),
        ("(not (or (x $n) (not (x $n))))", "contradictory-trigger", "contradicts itself"),
        ("(or (p) (and (x $n >) (x 3 <)))", "contradictory-condition", "this 'and' can never hold"),
        ("(x x() >) (z $n)", "bad-comparison", "compares a sense with itself"),
        ("(or (x $n) (q) (x $n))", "duplicate-condition", "this 'or' already tests 'x == $n'"),
    ],
)
def test_conditions_that_make_no_sense(trigger, code, words):
    found = check_plan(plan_of(ranked(trigger), "(const $n 5) (AP spare (say($n)))"))
    [found] = (one for one in found if one.code != "unused-definition")
    assert (found.code, words in found.infix_message) == (code, True)


def test_a_warning_names_the_call_that_earns_it():
    band = "(C band vars($low, $high) (elements ((e (trigger ((x $low >) (x $high <))) a))))"
    drives = [f"(d (trigger ((p {n}))) band({n}, 4))" for n in (1, 5, 6)]
    [found] = check_plan(plan_of(drives, band))
    assert (
        found.message
        == "in the call 'band(5, 4)', this trigger can never hold: '(x 4 <)' contradicts '(x 5 >)'"
    )


def test_drives_that_differ_in_an_argument_are_no_duplicates():
    assert codes(["(x a(1) (hz 1))", "(y a(2) (hz 1))"]) == []
    assert codes(["(x a(1) (hz 1))", "(y a($one) (hz 1))"], "(const $one 1)") == ["duplicate-drive"]


def test_once_leaves_a_turn_unless_it_can_never_finish():
    drives = ["(x job once)", "(y job once)", "(z b)"]
    assert codes(drives, "(AP job (a))") == []
    assert codes(drives, "(C job (goal (done)) (elements ((e a))))") == []
    assert codes(drives[1:], "(C job (goal (fail)) (elements ((e a))))") == ["endless-once", "starved-drive"]
    assert codes(["(z b)", "(x a once)"]) == ["starved-drive"]


def test_unused_constants_and_parameters():
    assert codes(["(d p(1))"], "(const $x 1) (AP p vars($x) (a($x)))") == ["unused-constant"]
    assert codes(["(d p)"], "(const $x 1) (AP p vars($y=$x) (a))") == ["unused-parameter"]
    assert check_plan(parse_plan("; lap: 2\n((const $x 1) (AP p (a)))")) == []
    files = {"a.lap": "; lap: 2\n((const $drones 1) (AP p (a($drones))))"}
    text = "; lap: 2\n" + plan_text(["(d p)"], '(use "a.lap") (const $drone 2)')
    [found] = check_plan(parse_plan(text, files=files))
    assert (found.code, found.suggestion) == ("unused-constant", "$drones")


@pytest.mark.parametrize(
    ("condition", "warned"),
    [
        ("level 0.3 =", True),
        ("level 0.3", True),
        ("level 0.3 !=", True),
        ("level 0.3 >=", False),
        ("level 0", False),
    ],
)
def test_a_float_is_tested_for_an_exact_fraction(condition, warned):
    assert codes([f"(d (trigger (({condition}))) a)"], catalogue=Typed) == ["float-equality"] * warned


def test_wide_conditions_do_not_blow_up():
    pairs = [f"(p{n}) (q{n})" for n in range(40)]
    both = " ".join(f"(or {pair})" for pair in pairs)
    either = "(or " + " ".join(f"(and {pair})" for pair in pairs) + ")"
    assert codes(ranked(both, f"{both} (r)")) == codes(ranked(either, f"{either} (r)")) == ["starved-drive"]
    # Thirteen pigeons cannot have a hole each of twelve, which no such search can show in reasonable time.
    housed = ("(or " + " ".join(f"(h{hole} {pigeon})" for hole in range(12)) + ")" for pigeon in range(13))
    assert codes(ranked(" ".join(housed))) == []


LEAVES = st.builds(
    "({} {} {})".format,
    st.sampled_from("xy"),
    st.sampled_from(["0", "2", "nil", "x()", "y()"]),
    st.sampled_from(["==", "!=", "<", "<=", ">", ">="]),
) | st.sampled_from(["(x)", "(y)"])
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        inner.map("(not {})".format)
        | st.builds("({} {} {})".format, st.sampled_from(["or", "and"]), inner, inner)
    ),
    max_leaves=4,
)
NUMBERS = [-2, -1, 0, 0.5, 1, 1.5, 2, 3, 4]


def holds(condition, world):
    if isinstance(condition, Compound):
        results = [holds(one, world) for one in condition.operands]
        return {"or": any(results), "and": all(results), "not": not results[0]}[condition.operator]
    return condition.holds(*(world[sense.text] for sense in condition.senses))


def number() -> float: ...


@settings(max_examples=tries(50))
@given(st.lists(TREES, min_size=1, max_size=4), st.booleans())
def test_what_is_said_never_to_run_never_does(triggers, typed):
    plan = plan_of(ranked(*triggers))
    drives, fired = plan.collection.drives, set()
    for x, y in product(NUMBERS if typed else [*NUMBERS, None, "", "a", "b", (), (1,)], repeat=2):
        ready = (
            one for one in drives if all(holds(test, {"x": x, "y": y}) for test in conditions_of(one.trigger))
        )
        fired.add(next((drive.span.line for drive in ready), None))
    found = check_plan(plan, Library(senses={"x": number, "y": number}) if typed else None)
    assert not fired & {one.line for one in found if one.code in ("starved-drive", "contradictory-trigger")}


@pytest.mark.parametrize(
    ("trigger", "catalogue", "fix"),
    [
        ("(anything count >)", Typed, "write 'count()'"),
        ("(count level =)", Typed, "write 'level()'"),
        ("(anything most <)", Typed, "write '$most'"),
        ("(ours theirs >) (theirs 3 >)", None, "write 'theirs()'"),
        ("(anything count =)", Typed, None),
        ("(anything m >)", Typed, None),
    ],
)
def test_a_word_where_a_sense_or_a_constant_was_meant(trigger, catalogue, fix):
    plan = plan_of([f"(d (trigger ({trigger} (flag $most !=))) a)"], "(const $most true)")
    assert [found.fix for found in check_plan(plan, catalogue)] == ([fix] if fix else [])


def lift(height: int): ...


def test_an_argument_that_lacks_its_dollar():
    plan = plan_of(["(d p(1))"], "(AP p vars($top) (lift(top) lift($top)))")
    assert [found.suggestion for found in check_plan(plan, Library(actions={"lift": lift}))] == ["$top"]


def test_version_1_is_told_that_arguments_need_the_header():
    [found] = check_plan(parse_plan(plan_text(["(d lift)"], "")), Library(actions={"lift": lift}))
    assert (found.code, "'; lap: 2'" in found.fix) == ("missing-argument", True)


@pytest.mark.parametrize(("step", "fix"), [("lift($n+1)", "no arithmetic"), ("$n", "only a value")])
def test_a_parameter_is_no_sum_and_no_action(step, fix):
    with pytest.raises(PlanError) as caught:
        plan_of(["(d p(1))"], f"(AP p vars($n) ({step}))")
    assert [fix in found.fix for found in caught.value.diagnostics] == [True]
