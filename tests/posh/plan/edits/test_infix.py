"""Triggers and periods, typed and shown."""

import pytest

from posh import parse_plan
from posh.plan import edits
from posh.plan.edits import COLLECTION, Address, EditError, parse_guard, parse_period, show_guard, show_period
from posh.plan.edits.infix.parser import parse_parameters, parse_target, parse_value

DRIVE = Address("drive", "d", parent=COLLECTION)


def text_of(trigger="", period="", version=1):
    constant = "(const $n 1) " * (version > 1)
    return f"; lap: {version}\n({constant}(RDC life (drives ((d (trigger ({trigger})) idle {period})))))"


def drive(**parts):
    return parse_plan(text_of(**parts)).collection.drives[0]


@pytest.mark.parametrize(
    ("version", "typed", "written"),
    [
        (1, "", ""),
        (1, "force_size >= 70 and not is_attacking", "(force_size 70 >=) (is_attacking 0 =)"),
        (1, "x != 0 and y-z < -0.5 and tiny > 1e-05", "(x 0 !=) (y-z -0.5 <) (tiny 1e-05 >)"),
        (1, "colour == red and seen == false and foe != nil", "(colour red =) (seen false =) (foe nil !=)"),
        (1, 'tag == "a; b" and word == "true"', '(tag "a; b" =) (word "true" =)'),
        (2, "count(zergling) < $n or enemy_rushing", "(or (count(zergling) $n <) (enemy_rushing))"),
        (2, "not busy and (a or not (b > 2))", "(not (busy)) (or (a) (not (b 2 >)))"),
        (2, "(a and b) or not (c or d)", "(or (and (a) (b)) (not (or (c) (d))))"),
        (2, "(a and b)", "(and (a) (b))"),
        (2, "not not a", "(not (not (a)))"),
        (2, "a == 0 or count(b) == 0", "(or (a 0 =) (count(b) 0 =))"),
        (2, "a > b() and c(x) != d(1.0, k=$n)", "(a b() >) (c(x) d(1.0, k=$n) !=)"),
        (2, 'near("a, (b)", -1, nil, or) and x == "$n"', '(near("a, (b)", -1, nil, or)) (x "$n" =)'),
    ],
)
def test_a_trigger_goes_both_ways(version, typed, written):
    edit = edits.set_guard(parse_plan(text_of(version=version)), DRIVE, typed)
    assert edit.plan.text == text_of(written, version=version)
    assert show_guard(edit.plan.collection.drives[0].trigger) == typed


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("a or b and not c", "a or (b and not c)"),
        ("not a > 1 OR b", "not (a > 1) or b"),
        ("!a && b||c", "(not a and b) or c"),
        ("((a)) and count (x,) ≥ \u22121", "a and count(x) >= -1"),
        ("f($k=\u201ctwo words\u201d)=1", 'f(k="two words") == 1'),
    ],
)
def test_precedence_and_other_spellings(typed, shown):
    plan = edits.set_guard(parse_plan(text_of()), DRIVE, typed).plan
    assert show_guard(plan.collection.drives[0].trigger) == shown


def test_version_1_may_have_senses_named_after_operators():
    typed = '`not` and not `and` and x == "or"'
    plan = edits.set_guard(parse_plan(text_of()), DRIVE, typed).plan
    assert plan.text == text_of("(not) (and 0 =) (x or =)")
    assert show_guard(plan.collection.drives[0].trigger) == typed


@pytest.mark.parametrize(
    ("typed", "written"),
    [("0.5 s", "(seconds 0.5)"), ("10 hz", "(hz 10)"), ("6 /min", "(pm 6)"), ("3 ticks", "(ticks 3)")],
)
def test_a_period_goes_both_ways(typed, written):
    assert parse_period(typed).lap == written
    assert show_period(drive(period=written).period) == typed


@pytest.mark.parametrize(
    ("parse", "typed", "column", "why"),
    [
        (parse_guard, "gas >=", 7, "value to compare with is missing"),
        (parse_guard, "gas > and x", 7, "value to compare with is missing"),
        (parse_guard, "gas => 5", 5, "not a comparison"),
        (parse_guard, "gas 5", 5, "expected 'and'"),
        (parse_guard, "a and", 6, "sense is missing"),
        (parse_guard, "5 < gas", 1, "put a sense first"),
        (parse_guard, "a or $n", 6, "put a sense first"),
        (parse_guard, "(gas 5 >)", 6, "expected 'and'"),
        (parse_guard, "a and (b or c", 7, "not closed"),
        (parse_guard, "a or b)", 7, "closes nothing"),
        (parse_guard, "a < 1 < b", 7, "one comparison at a time"),
        (parse_guard, "a + 1 > 2", 3, "no arithmetic"),
        (parse_guard, "f(a b)", 5, "expected ','"),
        (parse_guard, "f(,a)", 3, "argument is missing"),
        (parse_guard, "f(k=1, 2)", 8, "needs a keyword"),
        (parse_guard, "f(k=1, k=2)", 8, "given twice"),
        (parse_guard, "f(g(x))", 3, "cannot be a call"),
        (parse_guard, "a > $", 6, "cannot be empty"),
        (parse_guard, "(" * 5000, 33, "at most 32 deep"),
        (parse_target, "make(a", 5, "not closed"),
        (parse_target, "make(a) b", 9, "nothing after"),
        (parse_target, "(make)", 1, "cannot be empty"),
        (parse_value, "two words", 5, "needs quotes"),
        (parse_value, "$n", 1, "another constant"),
        (parse_parameters, "$a, a", 5, "already a parameter"),
        (parse_parameters, "$a $b", 4, "expected ','"),
        (parse_parameters, "$a=", 4, "default is missing"),
        (parse_guard, "gas > 1,000", 7, "not a number"),
        (parse_guard, "gas > 1e999", 7, "too large"),
        (parse_guard, 'x == "red', 6, "not closed"),
        (parse_guard, "a and b;c", 8, "cannot have ';'"),
        (parse_guard, "`ab", 1, "starts with a letter"),
        (parse_period, "5", 2, "unit is missing"),
        (parse_period, "5 days", 3, "not a unit"),
        (parse_period, " -1 s", 2, "negative"),
        (parse_period, "0 hz", 1, "above 0"),
        (parse_period, "soon", 1, "starts with a number"),
    ],
)
def test_a_mistake_has_a_column(parse, typed, column, why):
    with pytest.raises(EditError, match=why) as caught:
        parse(typed)
    assert caught.value.column == column


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        ("guard", "|", ("sense", "", "", 0, None)),
        ("guard", "a and (not en|emy", ("sense", "enemy", "", 0, None)),
        ("guard", "a and or|", ("sense", "or", "", 0, None)),
        ("guard", "a |", ("nothing", "", "", 0, None)),
        ("guard", "count(ze|) < 3", ("argument", "ze", "count", 0, None)),
        ("guard", "count(zergling) < |", ("operand", "", "count", 0, None)),
        ("guard", "count(zergling) < $li|", ("variable", "$li", "count", 0, None)),
        ("guard", "a > b(|", ("argument", "", "b", 0, None)),
        ("guard", 'tag == "a (|', ("nothing", "", "", 0, None)),
        ("target", "ma|(x)", ("target", "ma", "", 0, None)),
        ("target", "make(a, |", ("argument", "", "make", 1, None)),
        ("target", "make(a, at=ra|, n=1)", ("argument", "ra", "make", 1, "at")),
        ("target", "make(a, $|)", ("variable", "$", "make", 1, None)),
        ("target", "make(a) |", ("nothing", "", "", 0, None)),
        ("step", "ma|", ("step", "ma", "", 0, None)),
        ("step", "a or |", ("sense", "", "", 0, None)),
    ],
)
def test_what_is_being_typed(field, text, expected):
    typed = text.replace("|", "")
    at = edits.typing_at(typed, text.index("|"), field)
    assert (at.kind, typed[at.start : at.end], at.call, at.position, at.keyword) == expected


def test_the_keywords_of_the_other_arguments_are_known():
    assert edits.typing_at("make(a, , n=1, at=main) or f(k=1)", 8).given == {"n", "at"}
