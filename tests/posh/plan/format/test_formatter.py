"""The canonical layout: it keeps the comments and the meaning, and is its own canonical layout."""

import re
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plans import shipped
from posh import load_plan, parse_plan
from posh.diagnostics import has_errors
from posh.plan.checks import read_draft
from posh.plan.edits import EditError, mute, outline, unmute
from posh.plan.format.formatter import format_plan
from posh.plan.model import ActionPattern, Drive
from posh.plan.notation import definition_key, spell
from posh.plan.reader import read_syntax
from posh.plan.traversal import conditions_of
from tests.support.corpus import CORPUS, manifest, needs_corpus
from tests.support.depth import tries

LONG = "a-name-so-long-that-three-of-them-overflow-a-line"


def formatted(text):
    return format_plan(parse_plan(text))


def syntax_of(text):
    plan, found = read_syntax(text, "test.lap")
    assert not has_errors(found), (text, found)
    return plan


def meaning(plan):
    """All that the engine reads."""

    def member(one):
        last = (
            ((one.period.length if one.period else 0), bool(one.once))
            if isinstance(one, Drive)
            else one.limit
        )
        return one.label.text, [*map(spell, conditions_of(one.trigger))], spell(one.target), last

    def body(form):
        if isinstance(form, ActionPattern):
            return [*map(spell, form.steps)]
        return [*map(spell, conditions_of(form.goal))], [
            [*map(member, group.members)] for group in form.groups
        ]

    drives = plan.collection and (
        plan.collection.kind.text,
        plan.collection.label.text,
        body(plan.collection),
    )
    definitions = [(each.name.text, body(each), definition_key(each)) for each in plan.definitions]
    constants = [(spell(each.variable), spell(each.value)) for each in plan.constants]
    return plan.world, plan.version, definitions, drives, constants, [each.file.text for each in plan.uses]


def assert_faithful(plan):
    text = format_plan(plan)
    after = syntax_of(text)
    assert meaning(after) == meaning(plan)
    kept = [comment.text for comment in after.comments if not comment.text.startswith("; NOTE")]
    marks = "#" if plan.version == 1 else ""
    assert [one.lstrip(";") for one in kept] == [one.text.lstrip(";" + marks) for one in plan.comments]
    assert text.count("NOTE") == plan.text.count("NOTE")
    assert format_plan(after) == text
    assert not [found for found in after.warnings if found.code == "missing-brackets"]
    if plan.version == 1:
        assert_the_java_abode_reads(after)


def assert_the_java_abode_reads(after):
    assert all(comment.text.startswith(";") for comment in after.comments)
    assert all(each.timeout and not each.note for each in after.definitions)
    for form in (*after.definitions, after.collection):
        if form and not isinstance(form, ActionPattern):
            assert form.goal and form.body
            assert all(one.trigger and not one.note for group in form.groups for one in group.members)


@st.composite
def words(draw, version=1):
    """A plan in every optional form, as a list of tokens."""

    def one(*options):
        return draw(st.sampled_from(options))

    def some(make, least=0):
        return " ".join(make() for _ in range(draw(st.integers(least, 3))))

    def new(*options):
        return options if version == 2 else ()

    def call(name):
        arguments = "", "$k", "a,1 ,", '"a,~b" , n = $k', "'red , $n=\u22121", f"{LONG}, {LONG}, x={LONG}"
        return one(name, *new(*(f"{name}[{each}]" for each in arguments)))

    def test(depth=0):
        if version == 2 and depth < 3 and one(0, 1):
            others = f"({call('p')} {call('q')} gt)", f"({call('p')} $k)", call("q")
            operator, operands = one("OR", "and", "not"), test(depth + 1)
            return one(
                *others, *[f"({operator} {operands} {test(depth + 1) if operator != 'not' else ''})"] * 3
            )
        return one("p", "(q)", "(p 1.50 >=)", "(q nil)", "(p 'red)", '(q "a~;~b")', f"({LONG} \u22121 eq)")

    def guard(word):
        return one("", "NIL", f"({word} nil)", f"({word} (p 1 >) (q))", *[f"({word} ({some(test)}))"] * 3)

    def note():
        return one("", "", '"NOTE"', '"NOTE~one|NOTE~two"', '""')

    def groups(*ends):
        def member():
            label, target = one("c", "2nd", LONG), call(one("a", "go", LONG))
            return f"({label} {guard('Trigger')} {target} {one('', 'nil', *ends)} {note()})"

        return some(lambda: f"({some(member)})")

    time = "", "nil", "(Minutes 1.0)"
    parameters = "", *new("vars[$k]", "VARS ( $k , $n = 1.50 )", "vars[]")
    forms = [
        *new("(CONST $k \u201cred\u201d)", "(const $n 1)", '(Use "a~b.lap")', "(use basics)"),
        one(
            "",
            '(documentation "a|b" \u201cme\u201d "")',
            "(documentation)",
            '(documentation "" "" "" "NOTE")',
        ),
        f"(ap go {one(*parameters)} {one(*time)} ({some(lambda: one(call('a'), LONG, test()), 1)}) {note()})",
        f"(c job {one(*time)} {one(*parameters)} {guard('GOAL')} (elements {groups('-1', '3')}) {note()})",
        one("", "(C bare)", '(documentation "again" "" "")'),
        f"({one('dc', 'SRDC')} life {guard('goal')} "
        f"(drives {groups('(Hz 2)', *new('ONCE', 'once (hz 2)', '(hz 2) once'))}))",
    ]
    text = f"{one('', 'stray')} ({' '.join(draw(st.permutations(forms)))}) {one('', 'stray')}"
    # A call is written name[...] above, so that no gap is put before its bracket.
    found = re.findall(r"[()\]]|[^\s()\[\]]+\[?", text)
    return [word.translate(str.maketrans("~|[]", " \n()")) for word in found]


SPACES = [" ", "\n", "\r\n", "\t", "\n\n\n"]
COMMENTS = [' ; after ( "\n', "\n# alone )  \r", "\n\n;; apart\n\n", ";\n;two\n", "\n; world: moon\n"]


def joined(tokens, gaps):
    return "".join(gap + token for token, gap in zip([*tokens, ""], cycle(gaps)))


@settings(max_examples=tries(30))
@given(words(), st.lists(st.sampled_from(SPACES * 3 + COMMENTS), min_size=1, max_size=23))
def test_any_plan_keeps_its_comments_and_meaning_and_then_stays_as_it_is(tokens, gaps):
    assert_faithful(parse_plan(joined(tokens, gaps)))


@settings(max_examples=tries(30))
@given(words(2), st.lists(st.sampled_from(SPACES * 3 + COMMENTS), min_size=1, max_size=23))
def test_so_does_any_plan_of_version_2(tokens, gaps):
    assert_faithful(syntax_of("; lap: 2\n" + joined(tokens, gaps)))


@settings(max_examples=tries(15))
@given(words(), st.lists(st.sampled_from([" ", "\n", "\t", "\n\n\n"]), min_size=1, max_size=7))
def test_white_space_makes_no_difference(tokens, gaps):
    tokens = [token for token in tokens if token != "stray"]
    assert formatted(joined(tokens, gaps)) == formatted(" ".join(tokens))


def test_the_layout():
    text = f"""; world: rts
((ap go (a (b 1 >)) "Two steps.") (rdc life nil (drives ( ; first
(x (trigger (p)) go(Seconds 2)))
;((old idle))
((y (trigger (({LONG}) ({LONG} 0 =))) a) (z nil idle nil))))) ; done"""
    assert formatted(text).splitlines() == [
        "; world: rts",
        "(",
        '  (documentation "" "" "")',
        "",
        "  ; Two steps.",
        "  (AP go (minutes 1) (a (b 1 >)))",
        "",
        "  (RDC life (goal ())",
        "    (drives",
        "      ( ; first",
        "        (x (trigger ((p))) go (seconds 2))",
        "      )",
        "      ;((old idle))",
        "      ((y",
        f"         (trigger (({LONG})",
        f"                   ({LONG} 0 =)))",
        "         a)",
        "       (z (trigger ()) idle))",
        "    )",
        "  )",
        ") ; done",
    ]


def test_the_layout_of_version_2():
    text = f"""; lap: 2
((USE basics) (const $n 6) # six
(const $m 1) (ap go vars ($a,$b = 1,) (make(a , $n=$n) f(1, ; one
2)) "Two steps.") (rdc life nil (drives ((x (trigger (OR {LONG} (not ({LONG} b() >)))) go(1) once (hz 2)))
((y nil idle)))))"""
    assert format_plan(syntax_of(text)).splitlines()[1:] == [
        "(",
        "  (use basics)",
        "  (const $n 6) # six",
        "  (const $m 1)",
        "",
        "  (AP go vars($a, $b=1)",
        "    (make(a, n=$n)",
        "     f(1, ; one",
        "       2))",
        '    "Two steps.")',
        "",
        "  (RDC life",
        "    (drives",
        "      ((x",
        f"         (trigger ((or ({LONG})",
        f"                       (not ({LONG} b() >)))))",
        "         go(1) (hz 2) once))",
        "      ((y idle))",
        "    )",
        "  )",
        ")",
    ]


def test_the_java_abode_gets_semicolons_whole_retries_and_the_documentation_before_any_note():
    text = '# top\n(## note\n(C job (elements ((e a 2.0)))) (documentation "a" "b" "c"))'
    lines = formatted(text).splitlines()
    assert lines[:3] == ["; top", "(", '  (documentation "a" "b" "c") ;; note']
    assert "      ((e (trigger ()) a 2))" in lines


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_plan(name):
    assert_faithful(load_plan(shipped()[name]))


@needs_corpus
def test_the_corpus():
    drafts = [read_draft(CORPUS / row["file"]) for row in manifest()]
    plans = [plan for plan, found in drafts if plan and not has_errors(found)]
    assert len(plans) > 40
    for plan in plans:
        assert_faithful(plan)


def test_whatever_the_editor_mutes_can_be_unmuted_after_formatting():
    plan = parse_plan(f"""((AP go (a (p 1 >) b)) (AP spare (a))
      (C job (goal (p (q))) (elements ((x (trigger ((p 1 >))) go 2) (y b)) ((z (trigger (({LONG})
         ({LONG} 0 =))) a))))
      (RDC life (goal ((q))) (drives ((d (trigger (p)) job (hz 1))) ((e idle)))))""")
    waiting, tried = list(outline(plan)), 0
    for item in waiting:
        waiting += item.children
        try:
            muted = mute(plan, item.address).plan
        except EditError:
            continue
        tidy = parse_plan(format_plan(muted))
        assert meaning(unmute(tidy, item.address).plan) == meaning(plan), tidy.text
        tried += 1
    assert tried > 10
