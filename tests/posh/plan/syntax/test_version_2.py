"""Reading version 2 of the language, as it should be written and as people type it."""

import re

import pytest

from posh import parse_plan
from posh.plan.notation import spell
from posh.plan.reader import read_syntax
from posh.plan.syntax.conditions import MAX_NESTING
from tests.support.scripted_agent import plan_text

HEADER = "; lap: 2\n"
EXAMPLE = """\
(
  (use "parts/defence.lap")
  (const $drones 24)

  (AP nine-pool
    (workers_to(9) make(spawning_pool) make(zergling, 6) gas_workers(0)))

  (C keep vars($kind, $n=12) (goal ((count($kind) $n >=)))
    (elements ((more make($kind)))))

  (RDC life (goal ((game_over)))
    (drives
      ((defend (trigger ((or (enemy_rushing) (threat_at(natural) 2 >=)))) hold(army, ramp) (seconds 1)))
      ((strike (trigger ((not (is_attacking)) (count(zergling) enemy_count(zergling) >))) send(army)))
      ((opening nine-pool once))
      ((army keep(zergling, n=40))))))
"""


def read(text):
    return read_syntax(text, "test.lap")


def drive(text):
    return plan_text([text])


def trigger(text):
    return drive(f"(d (trigger ({text})) a)")


def top(text):
    return plan_text(["(d a)"], text)


def first_drive(text):
    plan, found = read(HEADER + text)
    assert found == []
    return plan.collection.drives[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_new_form_is_read_with_its_place(line_end):
    plan, found = read((HEADER + EXAMPLE).replace("\n", line_end))
    written = plan.source.excerpt
    [use], [constant], (opening, keep) = plan.uses, plan.constants, plan.definitions
    defend, strike, start, army = plan.collection.drives
    assert (found, plan.version, use.file.text) == ([], 2, "parts/defence.lap")
    assert (constant.variable.name, constant.value.value) == ("drones", 24)
    assert [written(step.span) for step in opening.steps[2:]] == ["make(zergling, 6)", "gas_workers(0)"]
    assert [written(var.span) for var in keep.vars.members] == ["$kind", "$n=12"]
    assert spell(keep.goal.conditions[0]) == "(count($kind) $n >=)"
    assert spell(defend.trigger.conditions[0]) == "(or (enemy_rushing) (threat_at(natural) 2 >=))"
    assert [spell(one) for one in strike.trigger.conditions] == [
        "(not (is_attacking))",
        "(count(zergling) enemy_count(zergling) >)",
    ]
    assert (defend.period.length, defend.once, written(start.once.span)) == (1000, None, "once")
    named = army.target.arguments[1]
    assert [written(one.span) for one in (named, named.keyword, named.value)] == ["n=40", "n", "40"]


@pytest.mark.parametrize(
    "typed",
    [
        "f(a,1,k=-2.5)",
        "f( a , 1 , k = -2.5 )",
        "f(a, 1, k=-2.5,)",
        "f(a, 1, $k=-2.5)",
        "f(a, ; first (\n  1, # second\r\n  k=\u22122.5\n)",
        "f('a, 1, k=-2.5)",
        "f(\u201ca\u201d, 1, k=-2.5)",
        'f("a",1,k =-2.5)',
    ],
)
def test_a_call_may_be_typed_in_many_ways(typed):
    assert spell(first_drive(drive(f"(d {typed})")).target) == "f(a, 1, k=-2.5)"


def test_arguments_keep_their_types_and_strings_their_commas():
    call = first_drive(drive('(d f(1, 1.0, true, nil, "a, b=c", k=nil))')).target
    assert [repr(one.value.value) for one in call.arguments] == [
        "1",
        "1.0",
        "True",
        "None",
        "'a, b=c'",
        "None",
    ]


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("(OR (a) (Not (b)))", "(or (a) (not (b)))"),
        ("(or(a)(b))", "(or (a) (b))"),
        ("(or a f(1))", "(or (a) (f(1)))"),
        ("(not a)", "(not (a))"),
        ("f(x)", "(f(x))"),
        ("(a b() >)", "(a b() >)"),
        ("(a b >)", "(a b >)"),
        ("(a $n)", "(a $n ==)"),
        ("(a 1 not)", "(a 1 !=)"),
        ("(gate or =)", "(gate or ==)"),
    ],
)
def test_conditions(typed, meaning):
    assert [spell(one) for one in first_drive(trigger(typed)).trigger.conditions] == [meaning]


@pytest.mark.parametrize("ending", ["a(seconds 1) once", "a (seconds 1) ONCE", 'a once (seconds 1) "note"'])
def test_a_period_is_not_taken_for_arguments(ending):
    found = first_drive(drive(f"(d {ending})"))
    assert (spell(found.target), found.period.length, found.once.text) == ("a", 1000, "once")


def test_a_compound_that_lost_its_list_has_one_reading():
    plan, [found] = read(HEADER + drive("(d (trigger (or (a) (b))) c)"))
    assert (found.code, found.fix) == ("missing-brackets", "write (trigger ((or ...)))")
    assert spell(plan.collection.drives[0].trigger.conditions[0]) == "(or (a) (b))"


def test_a_file_that_is_only_used_needs_no_drives():
    assert read(HEADER + "((const $n 1))")[1] == []


# In each, ^ marks where the error should point.
ERRORS = [
    (drive("(d make^ (drone))"), "bad-call", "write 'make(drone)'"),
    (drive("(d make^ (zergling, 6) (seconds 1))"), "bad-call", "no space"),
    (top("(AP go (a make^ (zergling, 6)))"), "bad-call", "no space"),
    (top("(AP go (workers_to^ (9)))"), "bad-call", "no space"),
    (trigger("(count^ (drone) 5 <)"), "bad-call", "no space"),
    (trigger("(a count^ (drone) <)"), "bad-call", "no space"),
    (drive("(d make(zergling^ 6))"), "bad-call", "lacks a comma before '6'"),
    (drive("(d make(a,^, 6))"), "bad-call", "lacks a value before"),
    (drive("(d make(n^=))"), "bad-call", "lacks a value after"),
    (drive("(d make(n=1, ^drone))"), "bad-call", "cannot follow"),
    (drive("(d make(count^(drone)))"), "bad-call", "only a value or a $name"),
    (drive("(d make(^$n+1))"), "bad-name", "'$n+1'"),
    (drive("(d make(^a.b))"), "bad-value", "'a.b'"),
    (drive("(d a (seconds ^$n))"), "unexpected-text", "needs a number"),
    (trigger("(a ^or b)"), "bad-sense", "write (or (first) (second))"),
    (trigger("(a) ^OR (b)"), "bad-sense", "must come first"),
    (trigger("((a 1 >) ^and (b))"), "bad-sense", "must come first"),
    (trigger("(a) ^not (b)"), "bad-sense", "write (not (sense))"),
    (trigger("(not (a) ^(b))"), "bad-sense", "one condition"),
    (trigger("^(or)"), "bad-sense", "no conditions"),
    (trigger("(or ^((a) (b)) (c))"), "unexpected-text", "(and ...)"),
    (trigger("(count(drone) ^< 5)"), "bad-sense", "write '(count(drone) 5 <)'"),
    (trigger("(^$n count(drone) <)"), "bad-sense", "starts with a sense"),
    (top("(const ^drones 24)"), "bad-name", "write '$drones'"),
    (top("(const $drones ^= 24)"), "unexpected-text", "(const $NAME VALUE)"),
    (top("(const ^$drones=24)"), "unexpected-text", "(const $NAME VALUE)"),
    (top("(const $a ^$b)"), "unexpected-text", "a number, a word or a string"),
    (top("(^cosnt $a 1)"), "unknown-keyword", "did you mean 'const'?"),
    (top("(use ^parts/defence.lap)"), "bad-name", "double quotes"),
    (top("(AP go vars(^kind) (a))"), "bad-name", "write '$kind'"),
    (top("(AP go vars($a^ $b) (a))"), "bad-call", "lacks a comma"),
    (top("(AP go^($a) (a))"), "unexpected-text", "vars($a, $b=1)"),
    (top("(AP go ^(vars $a) (a))"), "unexpected-text", "vars($a, $b=1)"),
    (top("(C job (elements ((e a ^once))))"), "unexpected-text", "only a drive"),
    (trigger("(not " * MAX_NESTING + "^(not a)" + ")" * MAX_NESTING), "too-deep", "32"),
]


@pytest.mark.parametrize(("marked", "code", "words"), ERRORS)
def test_a_mistake_has_a_place_and_a_cause(marked, code, words):
    before = (HEADER + marked).partition("^")[0].split("\n")
    [found] = read(HEADER + marked.replace("^", ""))[1]
    assert (found.code, found.line, found.column) == (code, len(before), len(before[-1]) + 1)
    assert words in str(found)


@pytest.mark.parametrize("at", [match.start() for match in re.finditer(r"\)", EXAMPLE)][::3])
def test_a_lost_bracket_is_found_among_the_new_forms(at):
    errors = [one for one in read(HEADER + EXAMPLE[:at] + EXAMPLE[at + 1 :])[1] if one.severity == "error"]
    assert [(one.line, one.code) for one in errors] == [(EXAMPLE.count("\n", 0, at) + 2, "unclosed-bracket")]


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE,
        *map(top, ["(use basics)", "(const $n 1)", "(AP go vars($a) (b))", "(AP go (make(zergling, 6)))"]),
        *map(drive, ["(d a once)", "(d make(drone))", "(d f(a, k=1) (seconds 1))", "(d f())"]),
        *map(trigger, ["(or (a) (b))", "(and a b)", "(not (a))", "(a $n >)", "(a b() >)", "(f(x) 1 >)"]),
    ],
)
def test_a_new_form_in_version_1_is_told_to_add_the_header(text):
    [found] = read(text)[1]
    assert (found.severity, found.code) == ("error", "needs-version-2")
    assert found.fix == "start the file with the line '; lap: 2'"
    assert read("; lap: 1\n" + text)[1][0].fix == "change the header to '; lap: 2'"


def test_a_missing_header_does_not_hide_a_lost_bracket():
    found = read(EXAMPLE.replace("(drives", "((drives"))[1]
    assert [one.code for one in found] == ["needs-version-2", "unclosed-bracket"]


def test_version_1_keeps_its_meaning_and_warns_where_that_may_surprise():
    plan = parse_plan(plan_text(["(d (trigger ((not a))) go)"], "(AP go (make(drone) b(c 1 >)))"))
    assert [spell(step) for step in plan.definitions[0].steps] == ["make", "(drone)", "b", "(c 1 >)"]
    assert spell(plan.collection.drives[0].trigger.conditions[0]) == "(not a ==)"
    assert [one.code for one in plan.warnings] == ["needs-version-2"] * 2
