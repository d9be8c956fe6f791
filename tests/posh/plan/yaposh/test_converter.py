"""Converting yaPOSH plans: whatever yaPOSH reads becomes a plan that loads, and the rest gets an error."""

import csv
import re
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posh import PlanError, parse_plan
from posh.plan.expansion import expand
from posh.plan.notation import spell
from posh.plan.reader import read_file
from posh.plan.traversal import calls_in, steps_in
from posh.plan.yaposh import convert, is_yaposh
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.depth import tries
from tests.support.scripted_agent import problems

YAPOSH = CORPUS.parent / "yaposh"


def real_plans():
    if not YAPOSH.is_dir():
        return []
    with (YAPOSH / "MANIFEST.tsv").open(encoding="utf-8", newline="") as file:
        rows = [
            (YAPOSH / row["file"], row["its own tool reads it"])
            for row in csv.DictReader(file, delimiter="\t")
        ]
    return [*rows, *((path, "yes") for path in sorted((CORPUS / "yaposh").glob("*.lap")))]


def plan_of(definitions="", drive="(d a)"):
    return f"({definitions}\n(DC life (drives ({drive}))))\n"


def converted(*parts):
    return convert(plan_of(*parts)).text.removeprefix("; lap: 2\n")


def assert_converts(text):
    plan = parse_plan(convert(text).text)
    comments = re.findall(r'"(?:[^"\\]|\\.)*"|(;[^\r\n]*)', text)
    assert all(comment.lstrip("; ") in plan.text for comment in comments)
    assert (plan.version, plan.collection.kind.text, plan.parameters) == (2, "RDC", ())
    return plan


@needs_corpus
def test_real_plans_convert_exactly_when_yaposh_reads_them():
    for path, verdict in real_plans():
        text = read_file(path)[0]
        if verdict == "yes":
            assert_converts(text)
            continue
        with pytest.raises(PlanError) as caught:
            convert(text)
        [found] = caught.value.diagnostics
        place = re.search(r"at line (\d+)", verdict)
        assert (found.code, found.line) == ("bad-yaposh", int(place[1]) if place else found.line), path
    assert len(real_plans()) > 50


@st.composite
def yaposh_tokens(draw):
    """Any plan that yaPOSH's grammar allows and that it would load."""

    def one(*options):
        return draw(st.sampled_from(options))

    def some(make, most=3):
        return [token for at in range(draw(st.integers(1, most))) for token in make(at)]

    def value():
        numbers = "0", "-7", "007", "1.", "-.5", "1.5E3", "1.0e999"
        strings = '""', '"a;b # (c"', r'"\"\\\n\0\177\uu00e9\ud83d\udc1d\ud800"', '"two\nlines \u201c"'
        return one(*numbers, *strings, "TRUE", "nil", "'a.B", "'_x", "'u.seconds", "'a.true", "'a.or")

    def listed(entries):
        return ["(", *[token for entry in entries for token in (*entry, ",")][:-1], ")"]

    variables = ["$a", "$b.c", "$c", "$nil", "$x-y"]

    def some_variables():
        return draw(st.lists(st.sampled_from(variables), max_size=2, unique=True))

    def call(*names):
        entries = [[one(value(), *variables)] for _ in range(draw(st.integers(0, 2)))]
        entries += [[key, "=", one(value(), *variables)] for key in some_variables()]
        name = one(
            "a", "x.a", "y.x.a", "x_a", "or", "x.NOT", "x.nil", "once", "x.vars", "x.hz", "eq", *names * 4
        )
        return [name, *(listed(entries) if entries else [])]

    def guard(word):
        def sense(_):
            return one(
                [call()[0]], ["(", *call(), *one([], [value()], [value(), one("==", "!=", "<", ">=")]), ")"]
            )

        return ["(", word, *(["(", *some(sense, 2), ")"] if one(1, 1, 0) else ["nil"]), ")"]

    def note():
        return one([], ['"a \\"note\\""'])

    def groups(word, names, ending):
        def member(label):
            trigger = one([], ["nil"] * (word == "drives"), guard("Trigger"))
            return ["(", label, *trigger, *call(*names), *ending(), *note(), ")"]

        return ["(", word, *some(lambda g: ["(", *some(lambda m: member(f"m{g}.n{m}"), 2), ")"], 2), ")"]

    def period():
        return one([], ["nil"], ["(", one("HZ", "pm", "none", "seconds"), one("0", "-1", "2", ".5"), ")"])

    def head(keyword, name):
        entries = [[key, "=", value()] for key in some_variables()]
        return ["(", keyword, name, *(["vars", *listed(entries)] if entries else [])]

    names, forms = ["adopt"], []  # only an adopt may lead back to what called it
    for name in "p.first", "and", "q.first":
        if one(0, 1):
            forms.append([*head("ap", name), "(", *some(lambda _: call(*names)), ")", *note(), ")"])
        else:
            forms.append(
                [
                    *head("C", name),
                    *groups("elements", names, lambda: one([], ["0"], ["-1"], ["3"])),
                    *note(),
                    ")",
                ]
            )
        names.append(name)
    forms.append([*head("AD", "adopt"), "(", *guard("goal"), "(", *call(*names), ")", ")", ")"])
    forms.append(
        ["(", one("sdc", "RDC"), "my.life", *one([], guard("GOAL")), *groups("drives", names, period), ")"]
    )
    documentation = one([], ["(", "documentation", '"a"', '""', '"\\t"', ")"])
    return ["(", *documentation, *(token for form in draw(st.permutations(forms)) for token in form), ")"]


GAPS = ["", "", " ", "\r\n", "\t", ' ; a ( "\n', "; lap: 7\r", "\n; parameter: A.b = x\n"]


@settings(max_examples=tries(15))
@given(yaposh_tokens(), st.lists(st.sampled_from(GAPS), min_size=1, max_size=13))
def test_any_plan_that_the_grammar_allows_converts_with_its_comments(tokens, gaps):
    text = ""
    for token, gap in zip(tokens, cycle(gaps)):
        would_merge = text[-1:] not in '()=,"' and re.match(r"[\w.-]", token)
        text += (gap or (" " if would_merge else "")) + token
    assert len(assert_converts(text).comments) >= text.count("; a (")


def test_the_layout_is_kept_and_only_what_must_change_does():
    text = """\
; A guard.
(
  (AD stay ((goal (relieved)) (my.Watch ($post = 'my.Post.GATE))))  ; until dawn
  (SDC life
    (drives
      ((fight (trigger (my.SeeFoe (ammo 0 >))) my.Shoot (hz 2)) (wait stay)))))
"""
    assert convert(text).text.splitlines() == [
        "; lap: 2",
        "; A guard.",
        "(",
        "  (C stay (goal ((relieved true ==))) (elements ((adopted Watch(post=GATE)))))  ; until dawn",
        "  (RDC life",
        "    (drives",
        "      ((fight (trigger ((SeeFoe true ==) (ammo 0 >))) Shoot (hz 2))) ((wait stay)))))",
    ]


def test_variables_that_yaposh_hands_down_become_parameters():
    definitions = '(AP inner (go($to, $pace))) (AP middle (inner)) (AP outer vars($to="inn") (middle))'
    plan = expand(parse_plan(convert(plan_of(definitions, '(d outer("mill", $pace=2))')).text)).plan
    calls = [spell(call) for one in plan.definitions for call in calls_in(steps_in(one))]
    assert "go(mill, 2)" in calls


@pytest.mark.parametrize(
    ("definitions", "drive", "written", "code"),
    [
        ("", "(d x.go)", "(d go)", "name"),
        ("(AP p (x.go y.go go))", "(d p)", "(x_go y_go go)", "name"),
        ("", "(d (trigger (not)) a)", "(not_ true ==)", "name"),
        ("", "(d cz.cuni.amis.pogamut.sposh.executor.DoNothing)", "(d idle)", "name"),
        ("", r'(d say("\"hi\"\u0021"))', "say(\"'hi'!\")", "value"),
        ("", "(d a (hz 0))", "(d a)", "value"),
        ("", "(d (trigger ((s nil !=))) a)", "(s true ==)", "nil"),
        ("", "(d a($x))", "a(nil)", "variables"),
        ("(AP p vars($a=1) (f($a)))", "(d p(2, 3, $a=4))", "(d p(4))", "variables"),
        ("(C k (elements ((e a 3))))", "(d k)", "(e a)", "retries"),
        ("(C k (elements ((e a 0))))", "(d k)", "(e (trigger ((fail))) a)", "retries"),
        ("(C k (elements ((e (trigger (s)) a 0))))", "(d k)", "((fail) (s true ==))", "retries"),
        ("(C j (elements ((e a)))) (C k (elements ((e j))))", "(d k)", "(e j)", "nesting"),
        ("(AD k ((goal nil) (a)))", "(d k)", "(goal ((succeed)))", "adopt"),
        (
            "(C k (elements ((e a)))) (AP p (k b(1)))",
            "(d p)",
            "(k ; never reached in yaPOSH: b(1)\n",
            "last-step",
        ),
    ],
)
def test_a_change_is_made_and_listed(definitions, drive, written, code):
    assert written in converted(definitions, drive)
    assert f"yaposh-{code}" in [one.code for one in convert(plan_of(definitions, drive)).differences]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("^", "the end of the file"),
        (plan_of("", "(d ^c)"), "not the keyword 'c'"),
        (plan_of("", "(d (trigger ((s 1 ^=))) a)"), "==, !="),
        (plan_of("", "(d (trigger ((s ^red))) a)"), "a value"),
        (plan_of("", "(d a(^))"), "a value or a $name"),
        (plan_of("", '(d a(^"\\q"))'), "unknown escape"),
        (plan_of("", "(d a($k=1, ^2))"), "follows a named one"),
        (plan_of("", "(d a) (^d b)"), "label 'd'"),
        (plan_of("(C k (^goal (s)) (elements ((e a))))"), "'elements'"),
        (plan_of("(AP ^jump (jump))"), "leads back to itself"),
        (plan_of("^# a comment"), "not '#'"),
        ("((AP p (a))^)", "a drive collection"),
    ],
)
def test_what_yaposh_refuses_has_a_place_and_a_cause(marked, words):
    before = marked.partition("^")[0].split("\n")
    with pytest.raises(PlanError) as caught:
        convert(marked.replace("^", ""))
    [found] = caught.value.diagnostics
    assert (found.code, found.line, found.column) == ("bad-yaposh", len(before), len(before[-1]) + 1)
    assert words in found.message


def test_a_plan_past_our_limits_is_refused():
    doubling = "".join(f"(AP p{n} (p{n + 1} p{n + 1}))" for n in range(40))
    with pytest.raises(PlanError, match=r"cannot be converted: .*100,000 steps"):
        convert(plan_of(doubling, "(d p0)"))


@pytest.mark.parametrize(
    "text",
    [
        plan_of("(AD k ((goal (s)) (a)))"),
        plan_of("", "(d cz.cuni.Run)"),
        plan_of("", "(d bot.Run)"),
        plan_of("", "(d run($to='Place.INN))"),
    ],
)
def test_the_reader_names_yaposh_and_the_way_to_convert_it(text):
    [found] = problems(text)
    assert is_yaposh(text)
    assert "yaPOSH" in str(found)
    assert "posh import" in found.fix


def test_a_plan_that_names_its_version_is_not_yaposh():
    assert is_yaposh("; hello\n" + plan_of())
    assert not is_yaposh("; lap: 1\n" + plan_of())


def test_a_text_with_too_many_words_is_refused(monkeypatch):
    monkeypatch.setattr("posh.plan.syntax.yaposh.MAX_TOKENS", 5)
    with pytest.raises(PlanError, match="1:12: error: a plan may have at most 5 words"):
        convert("((DC life (drives ((rest idle)))))")
