"""Warnings about unused definitions, cycles and the units of periods."""

from tests.posh.plan.checks.helpers import codes, warnings_of


def test_unused_definitions():
    inner, outer = warnings_of(["(d used)"], "(AP used (a)) (AP inner (a)) (AP outer (inner))")
    assert "is used by 'outer', but no drive reaches it" in inner.message
    assert (outer.code, outer.message) == ("unused-definition", "the pattern 'outer' is never used")


def test_only_a_cycle_with_no_action_is_a_problem():
    circle = "(C one (elements ((e two)))) (C two (elements ((e (trigger (x)) one)) {}))"
    assert codes(["(d one)"], circle.format("")) == ["actionless-cycle"]
    assert codes(["(d one)"], circle.format("((f a))")) == []
    [found] = warnings_of(["(d eat)"], "(C eat (elements ((e eat))))")
    assert "rename the competence" in found.fix


def test_a_period_in_the_other_clocks_units():
    [found] = warnings_of(["(x a (seconds 2))", "(y b (hz 1))", "(z c (ticks 3))"], kind="SDC")
    assert (found.code, "every 2,000 ticks (2 periods" in found.message) == ("seconds-on-stepped-clock", True)
    assert "change SDC to SRDC" in found.fix
    assert codes(["(x a (ticks 5))"], kind="RDC") == ["ticks-on-real-clock"]
    assert codes(["(x go (seconds 0))"], "(AP go (seconds 5) (a))", kind="DC") == []
