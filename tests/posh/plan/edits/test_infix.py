"""Triggers and periods, typed and shown."""

import pytest

from posh import parse_plan
from posh.plan.edits import EditError, parse_guard, parse_period, show_guard, show_period


def drive(trigger="", period=""):
    return parse_plan(f"((RDC life (drives ((d (trigger ({trigger})) idle {period})))))").collection.drives[0]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("", ""),
        ("force_size >= 70 and not is_attacking", "(force_size 70 >=) (is_attacking 0 =)"),
        ("x != 0 and y-z < -0.5 and tiny > 1e-05", "(x 0 !=) (y-z -0.5 <) (tiny 1e-05 >)"),
        ("colour == red and seen == false and foe != nil", "(colour red =) (seen false =) (foe nil !=)"),
        ('tag == "a; b" and word == "true"', '(tag "a; b" =) (word "true" =)'),
        ('`not` and not `and` and x == "or"', '(not) (and 0 =) (x "or" =)'),
    ],
)
def test_a_trigger_goes_both_ways(typed, written):
    assert " ".join(clause.lap for clause in parse_guard(typed)) == written
    assert show_guard(drive(written).trigger) == typed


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
        (parse_guard, "a or b", 3, "second drive"),
        (parse_guard, "a and", 6, "sense is missing"),
        (parse_guard, "5 < gas", 1, "starts with a letter"),
        (parse_guard, "not gas > 5", 9, "opposite"),
        (parse_guard, "(gas 5 >)", 1, "no brackets"),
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
