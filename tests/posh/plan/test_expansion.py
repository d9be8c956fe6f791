"""Constants, parameters, and the instances that calls make."""

import pytest

from posh import parse_plan
from posh.plan import expansion
from posh.plan.expansion import expand
from posh.plan.notation import spell
from posh.plan.traversal import steps_in
from tests.support.scripted_agent import plan_text, problems

KEEP = "(C keep vars($kind, $n=$most) (goal ((count($kind) $n >=))) (elements ((more make($kind)))))"


def text_of(targets, definitions):
    return "; lap: 2\n" + plan_text([f"(d {target})" for target in targets], definitions)


def written_out(targets, definitions):
    expanded = expand(parse_plan(text_of(targets, definitions))).plan
    return {one.name.text: " ".join(map(spell, steps_in(one))) for one in expanded.definitions}


def test_each_distinct_call_is_one_instance_however_it_is_spelt():
    calls = ["keep(drone)", "keep(n=12, kind=drone)", 'keep("drone", $most)', "keep(ling, n=40)"]
    assert written_out(calls, f"(const $most 12) {KEEP}") == {
        "keep(drone, 12)": "(count(drone) 12 >=) make(drone)",
        "keep(ling, 40)": "(count(ling) 40 >=) make(ling)",
    }


def test_values_that_python_calls_equal_are_distinct():
    calls = ["p(1)", "p(1.0)", "p(true)", 'p("true")', 'p("1")', "p(nil)"]
    assert list(written_out(calls, "(AP p vars($x) (say($x)))")) == calls


def test_scope_is_lexical():
    definitions = "(const $x 1) (AP outer vars($x) (say($x) inner)) (AP inner (say($x)))"
    assert written_out(["outer(2)"], definitions) == {"outer(2)": "say(2) inner", "inner": "say(1)"}


def test_a_pattern_may_wrap_the_action_of_its_name():
    assert written_out(["make(a)"], "(AP make vars($x) (make($x, 2)))") == {"make(a)": "make(a, 2)"}


def test_a_competence_may_call_itself():
    swap = "(C f vars($a, $b) (elements ((e (trigger ((x $a))) f($b, $a))) ((act idle))))"
    assert list(written_out(["f(1, 2)"], swap)) == ["f(1, 2)", "f(2, 1)"]


def test_a_definition_that_nothing_calls_keeps_its_parameters():
    assert list(written_out(["idle"], f"(const $most 12) {KEEP}")) == ["keep($kind, 12)"]


def test_expanded_nodes_know_where_they_are_written():
    plan = parse_plan(text_of(["keep(drone)"], f"(const $most 12) {KEEP}"))
    expanded = expand(plan)
    [instance], [written] = expanded.plan.definitions, plan.definitions
    [test] = instance.goal.conditions
    assert expand(plan) is expanded
    assert expanded.written(instance) is expanded.instances[instance].written is written
    assert expanded.written(test) is written.goal.conditions[0]
    assert test.value is plan.constants[0].value


def test_a_version_1_plan_expands_to_itself():
    plan = parse_plan(plan_text(["(d p)"], "(AP p (a))"))
    assert expand(plan).plan is plan


@pytest.mark.parametrize(
    ("target", "definitions", "code", "at", "suggestion"),
    [
        ("say($drone)", "(const $drones 1)", "unknown-constant", "$drone", "$drones"),
        ("p(1)", "(AP p vars($x) (q)) (AP q (say($x)))", "unknown-constant", "$x", None),
        ("p(1)", "(AP p vars($x, $y=$x) (say($y)))", "unknown-constant", "$x", None),
        ("idle", "(const $a 1) (const $a 2)", "duplicate-definition", "$a", None),
        ("idle", "(AP p vars($a, $a) (say($a)))", "duplicate-parameter", "$a", None),
        ("keep", f"(const $most 1) {KEEP}", "missing-argument", "keep", None),
        ("keep(a, 1, 2)", f"(const $most 1) {KEEP}", "too-many-arguments", "2", None),
        ("keep(knid=a)", f"(const $most 1) {KEEP}", "unknown-argument", "knid", "kind"),
        ("keep(a, kind=b)", f"(const $most 1) {KEEP}", "duplicate-argument", "kind=b", None),
        ("p(1)", "(AP p (a))", "too-many-arguments", "1", None),
        ("p(1)", "(AP p vars($x) (q($x))) (AP q vars($x) (p($x)))", "pattern-cycle", "p", None),
    ],
)
def test_mistakes_that_need_no_library(target, definitions, code, at, suggestion):
    [found] = problems(text_of([target], definitions))
    assert (found.severity, found.code, found.suggestion) == ("error", code, suggestion)
    assert found.source_line[found.column - 1 :][: found.length] == at


@pytest.mark.parametrize("limit", ["MAX_INSTANCES", "MAX_EXPANDED_CHARACTERS"])
def test_calls_that_multiply_are_refused(limit, monkeypatch):
    monkeypatch.setattr(expansion, limit, 500)
    names = [f"${letter}" for letter in "abcdefghijkl"]
    turned, swapped = ", ".join([*names[1:], names[0]]), ", ".join([names[1], names[0], *names[2:]])
    shuffle = f"(C f vars({', '.join(names)}) (elements ((x f({turned}) 1)) ((y f({swapped})))))"
    [found] = problems(text_of([f"f({', '.join(map(str, range(12)))})"], shuffle))
    assert (found.code, "distinct calls" in found.message) == ("too-large", True)


def test_each_call_of_a_pattern_counts_towards_the_limit_on_steps():
    doubling = " ".join(f"(AP p{n} vars($x) (p{n + 1}($x) p{n + 1}($x)))" for n in range(14))
    definitions = f"{doubling} (AP p14 vars($x) (say($x)))"
    assert problems(text_of(["p0(1)"], definitions)) == []
    assert [one.code for one in problems(text_of([f"p0({n})" for n in range(9)], definitions))] == [
        "too-large"
    ]
