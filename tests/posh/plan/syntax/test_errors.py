"""What the reader says about plans that have mistakes."""

import pickle
import re

import pytest

from posh import PlanError, parse_plan
from posh.diagnostics import MAX_DIAGNOSTICS
from tests.support.paths import ROOT
from tests.support.scripted_agent import ScriptedAgent, codes, plan_text, problems

REST = "(DC life (drives ((d a))))"

TALL = """\
(
    (AP go (seconds 1) (a b))
    (C job (seconds 1) (goal ((done)))
        (elements
            (
                (first (trigger ((p 1 >) (q))) go 2)
            )
            (
                (second (trigger ((q))) a)
            )
        )
    )
    (RDC life (goal ((done)))
        (drives
            (
                (work (trigger ((p 2 <)
                                (q 0 =))) job (seconds 1))
            )
            (
                (play (trigger ((q))) go)
            )
            (
                (rest idle)
            )
        )
    )
)
"""


def drive(text):
    return plan_text([text])


def brackets():
    return [pytest.param(m.start(), id=f"{m.start()}") for m in re.finditer(r"[()]", TALL)]


@pytest.mark.parametrize("at", brackets())
@pytest.mark.parametrize("times", [0, 2], ids=["lost", "doubled"])
def test_any_wrong_bracket_is_one_problem_near_its_place(at, times):
    [found] = problems(TALL[:at] + (TALL[at] * times or " ") + TALL[at + 1 :])
    line = TALL.count("\n", 0, at) + 1
    # One too many in the run that ends the plan is only text after the plan.
    assert abs(found.line - line) <= 1 or (found.code == "stray-text" and line > 22)


def test_indentation_tells_which_list_was_left_open():
    lines = TALL.splitlines()
    del lines[10]
    [found] = problems("\n".join(lines))
    assert (found.line, found.code, found.fix) == (10, "unclosed-bracket", "add ')' here")
    assert found.message == "the list of elements that opens at line 4, column 9 is not closed"


def test_a_lost_and_an_extra_bracket_do_not_hide_each_other():
    text = TALL.replace("(a b))", "(a b)").replace("(rest idle)", "(rest idle))")
    assert [(found.line, found.code) for found in problems(text)] == [
        (2, "unclosed-bracket"),
        (23, "extra-bracket"),
    ]


def test_an_extra_bracket_in_a_trigger_brings_no_false_warning():
    assert codes(TALL.replace("(p 1 >) (q)", "(p 1 >)) (q)")) == [("error", "extra-bracket")]


def test_every_mistake_is_reported_and_nothing_else():
    text = (
        TALL.replace("(a b))", "(a b)")
        .replace("1 >", "1 =>")
        .replace("(trigger ((q))) a", "(triger ((q))) a")
    )
    text = text.replace("job (seconds 1))", "job (secnds 1))").replace("(rest idle)", "(rest)")
    with pytest.raises(PlanError) as caught:
        parse_plan(text, file="tall.lap")
    assert [(found.line, found.code) for found in caught.value.diagnostics] == [
        (2, "unclosed-bracket"),
        (6, "unknown-predicate"),
        (9, "unknown-keyword"),
        (17, "unknown-unit"),
        (23, "missing-item"),
    ]
    assert "tall.lap:6:39: error: '=>' is not a predicate; did you mean '>='?" in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == caught.value.diagnostics


# In each, ^ marks where the diagnostic should point.
ERRORS = [
    ("^", "no-plan", "empty"),
    ("; only a comment\n^hello", "no-plan", "no bracket"),
    (f'((documentation ^"a "b" "c") {REST})', "unclosed-string", "not closed"),
    (drive('(d a ^"note)'), "unclosed-string", "not closed"),
    (drive("(d a (^seocnds 1))"), "unknown-unit", "did you mean 'seconds'?"),
    (drive("(d a (seconds ^0,5))"), "bad-number", "comma"),
    (drive("(d a (seconds ^1e999))"), "bad-number", "too large"),
    (drive("(d a (seconds ^5s))"), "bad-number", "not a number"),
    (drive("(d a (seconds ^five))"), "unexpected-text", "needs a number"),
    (drive("(d a (seconds ^-1))"), "bad-period", "negative"),
    (drive("(d a (hz ^0))"), "bad-period", "rate of 0"),
    (drive("(d ^a.b)"), "bad-name", "'.'"),
    (drive("(d ^_a)"), "bad-name", "start with a letter"),
    (drive("(d a ^b)"), "unexpected-text", "'b' does not belong in the drive 'd'"),
    (drive("(d (trigger ((p)))^)"), "missing-item", "lacks a target"),
    (drive("(d (^triger ((p))) a)"), "unknown-keyword", "did you mean 'trigger'?"),
    (drive("(d (trigger ((p ^>= 5))) a)"), "bad-sense", "write '(p 5 >=)'"),
    (drive("(d (trigger ((^> p 5))) a)"), "bad-sense", "write '(p 5 >)'"),
    (drive("(d (trigger ((p ^>))) a)"), "bad-sense", "no value"),
    (drive("(d (trigger ((p 1 > ^q))) a)"), "bad-sense", "too many"),
    (drive("(d (trigger (^())) a)"), "bad-sense", "no sense"),
    (drive("(d (trigger ((p ^@x))) a)"), "bad-value", "'@x'"),
    (drive("(d (trigger ((p 1 ^about))) a)"), "unknown-predicate", "use one of"),
    (f"((C job (elements ((e a ^1.5)))) {REST})", "bad-retries", "whole number"),
    (f"((AP go ^()) {REST})", "empty-pattern", "no steps"),
    (f"((AP go (a)) ^AP stop (b)) {REST})", "unopened-bracket", "'stop'"),
    (f"((AP go (a))\n(C ^go (elements ((e a)))) {REST})", "duplicate-definition", "line 1"),
    (f"({REST} (^DC other (drives ((d a)))))", "duplicate-collection", "already"),
    (f"((AP ^x (y)) (AP y (a x)) (AP z (x)) {REST})", "pattern-cycle", "'x', 'y' contain each other"),
    (f"((C job (elements ((e a)))) (AP go (^job a)) {REST})", "competence-mid-pattern", "'job' is a"),
    (f"((C j (elements ((e a)))) (AP x (j)) (AP y (^x a)) {REST})", "competence-mid-pattern", "ends with"),
    (f"; lap: ^one\n({REST})", "bad-header", "not a version"),
    ("(^\0D\0C", "bad-encoding", "UTF-16"),
    ('^<?xml version="1.0"?>\n<Plan></Plan>', "unsupported-format", "ABOD3 XML"),
    ("// a robot (small)\n^PLAN R C\nPLAN A A 1 2 0", "unsupported-format", "Instinct"),
    (f"((AP go ^vars($n=1) (a)) {REST})", "unsupported-format", "yaPOSH"),
    (f'((AP go (^say("hello", 2))) {REST})', "unsupported-format", "yaPOSH"),
    (f"((AP go (^jump(2))) {REST})", "unsupported-format", "yaPOSH"),
]
WARNINGS = [
    (f"((AP go (^seocnds 1) (a)) {REST})", "unknown-unit", "did you mean 'seconds'?"),
    (f'({REST})\n^the end ("', "stray-text", "after"),
    (f"({REST})^)", "stray-text", "after"),
    (f"^title\n({REST})", "stray-text", "before"),
    (f"((C ^job (elements)) {REST})", "empty-competence", "fails"),
    ("((DC life ^(drives)))", "empty-collection", "no drives"),
    ("^((AP go (a)))", "no-collection", "cannot run"),
    (f'(^(documentation "title") {REST})', "bad-documentation", "has 1"),
    (f"; world: rts\n; world: ^maze\n({REST})", "bad-header", "already"),
]


@pytest.mark.parametrize(
    ("severity", "marked", "code", "words"),
    [*(("error", *case) for case in ERRORS), *(("warning", *case) for case in WARNINGS)],
)
def test_a_problem_has_a_place_and_a_cause(severity, marked, code, words):
    before = marked.partition("^")[0].split("\n")
    [found] = problems(marked.replace("^", ""))
    assert (found.severity, found.code) == (severity, code)
    assert (found.line, found.column) == (len(before), len(before[-1]) + 1)
    assert words in str(found)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_whatever_ends_them(line_end):
    [found] = problems(TALL.replace("(rest idle)", "(rest id$le)").replace("\n", line_end))
    assert (found.line, found.column, found.source_line.strip()) == (23, 23, "(rest id$le)")


@pytest.mark.parametrize("length", range(1, len(TALL) - 2, 37))
def test_a_plan_that_is_cut_short_has_few_errors_and_all_at_its_end(length):
    text = TALL[:length].rstrip()
    errors = [found for found in problems(text) if found.severity == "error"]
    assert 1 <= len(errors) <= 3
    assert "unclosed-bracket" in [found.code for found in errors]
    assert min(found.line for found in errors) >= text.count("\n")


def test_deep_nesting_is_refused():
    assert codes("(" * 100_000 + ")" * 100_000) == [("error", "too-deep")]


def test_a_huge_text_is_refused():
    assert codes(" " * 2_000_001) == [("error", "too-large")]


def test_too_many_words_are_refused(monkeypatch):
    monkeypatch.setattr("posh.plan.syntax.lexer.MAX_TOKENS", 50)
    assert codes(TALL) == [("error", "too-large")]


def test_a_lost_bracket_is_found_among_a_thousand_drives():
    drives = [f"(d{n} (trigger ((p {n} >) (q))) a (seconds 1))" for n in range(1000)]
    drives[500] = drives[500].removesuffix(")")
    assert [(found.line, found.code) for found in problems(plan_text(drives))] == [(503, "unclosed-bracket")]


def test_a_text_too_damaged_to_repair_is_reported_where_it_first_goes_wrong(monkeypatch):
    monkeypatch.setattr("posh.plan.syntax.brackets._MAX_EFFORT", 10)
    found = problems(TALL.replace("(second ", "((second "))
    assert [(one.line, one.code) for one in found] == [(9, "unexpected-text"), (27, "unclosed-bracket")]


def test_patterns_that_double_at_every_line_are_refused():
    doubling = "".join(f"(AP p{n} (p{n + 1} p{n + 1}))" for n in range(80))
    assert codes(plan_text(["(d p0)"], doubling)) == [("error", "too-large")]


def test_a_flood_of_errors_is_cut_short():
    found = problems(plan_text(["(d a.b)"] * 1000))
    assert (len(found), found[-1].code) == (MAX_DIAGNOSTICS + 1, "too-many-problems")


@pytest.mark.parametrize("link", ["(AP x{0} (x{1}))", "(C x{0} (elements ((e x{1}))))"])
def test_a_long_line_of_definitions_needs_no_recursion(link):
    chain = "".join(link.format(n, n + 1) for n in range(1500)) + "(AP x1500 (a))"
    scripted = ScriptedAgent(plan_text(["(d x0)"], chain, "RDC"))
    scripted.swap(plan_text(["(d x0)"], chain.replace("(a)", "(b)"), "RDC"))
    assert scripted.tick() == "b"


def test_the_manual_lists_every_code_of_the_reader_and_the_checks():
    texts = [path.read_text(encoding="utf-8") for path in (ROOT / "posh" / "plan").rglob("*.py")]
    source = "".join(text for text in texts if "Report" in text)
    used = set(re.findall(r'"([a-z]+(?:-[a-z]+)+)",', source)) - {"per-minute"}
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").rglob("*.md"))
    assert "unclosed-bracket" in used
    assert used - set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE)) == set()
