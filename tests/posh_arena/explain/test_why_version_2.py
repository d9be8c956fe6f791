"""Explanations of calls, compound conditions and actions that take time."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from posh import parse_plan
from posh.plan.model import Compound
from posh_arena import RecordingError, Why, play, read_recording
from posh_arena.explain.results import Cause
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Swap
from posh_arena.recording import record_match
from tests.support.colony import PLAN, write_colony
from tests.support.depth import tries


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_colony(folder := tmp_path_factory.mktemp("colony"))
    play(folder / "town.lap", world=folder / "colony.py", replay=folder / "town.replay")
    return folder


@pytest.fixture
def why(folder):
    return Why(read_recording(folder / "town.replay"))


@pytest.fixture
def ask(folder, posh):
    return lambda *arguments: posh("why", str(folder / "town.replay"), *arguments).stdout


def explained(folder, drives, definitions="", kind="RDC"):
    plan = parse_plan(f"; lap: 2\n({definitions} ({kind} life (drives {drives})))")
    play(plan, world=folder / "colony.py", replay=folder / "other.replay", limit_seconds=40)
    return Why(read_recording(folder / "other.replay"))


def test_each_branch_of_an_or_shows_its_value_or_that_it_was_not_read(why, ask):
    assert ask("--at", "8").splitlines()[1:4] == [
        "  defend   yes  raided or enemies >= 9",
        "                yes  raided is true",
        "                -    enemies >= 9 was not read",
    ]
    assert ask("--at", "5").splitlines()[1].split(None, 2) == ["defend", "no", "raided or enemies >= 9"]
    assert "raided is false, and needs to be true; and enemies is 2, and needs 9" in ask(
        "defend", "--at", "5"
    )
    [clause] = why.explain("defend").clauses
    assert (clause.clause.text, clause.read, clause.held) == ("raided or enemies >= 9", 60, 3)
    assert [(one.read, one.held) for one in clause.branches] == [(60, 3), (57, 0)]
    assert clause.branches[1].closest.value == 4


def test_both_sides_of_a_comparison_of_senses(why, ask):
    assert "came closest at 0:37, with 3, and needs more than enemies, which was 3." in ask("strike")
    step = next(one for one in json.loads(ask("--at", "30", "--json"))["steps"] if one["other"])
    assert (step["name"], step["value"], step["clause"]["other"], step["other"]) == (
        "count(soldier)",
        1,
        "enemies",
        3,
    )
    assert [value for seconds, value in why.series("enemies") if seconds == 30] == [3, 3]


def test_each_call_of_a_competence_is_by_itself(why):
    assert why.firings("keep(worker,4)/more") == [24, 25, 26, 27]
    assert why.firings("keep(soldier, 3)/more") == [28, 30, 32, 34, 36]
    # Its trigger has no parameter in it, so the two calls share that node.
    assert [one.read for one in why.explain("keep(worker, 4)/more").clauses] == [4]
    assert why.overview().elements[-1].file == "parts/keep.lap"
    assert why.failures("buy") == sorted(why.failures("buy(worker)") + why.failures("buy(soldier)")) != []
    with pytest.raises(RecordingError, match=r"name one of keep\(worker, 4\)/more, keep"):
        why.explain("keep/more")
    with pytest.raises(
        RecordingError, match=r"name one of count\(soldier\), count\(worker\)|count\(worker\), count"
    ):
        why.series("count")


def test_a_pattern_shows_its_step_how_long_and_what_it_waits_for(why, ask):
    states = [
        (one.step, one.state, one.since, one.waits_for) for at in (3, 7, 9, 12) for one in why.at(at).progress
    ]
    assert states == [
        (1, "running", 0, "20 coins"),
        (2, "running", 4, "150 coins"),
        (2, "halted", 4, ""),
        (2, "running", 4, "150 coins"),
    ]
    assert "step 2 of 3 for 8 s: make(barracks) is running (waiting: 150 coins)" in ask("--at", "12")
    assert "make(barracks) is halted, as another drive fired" in ask("--at", "8")
    assert not why.at(23).progress


def test_results_are_counted_apart_and_a_once_drive_is_done(why):
    opening = why.explain("opening")
    counts = opening.element
    assert (counts.fired, counts.succeeded, counts.failed, counts.running, counts.halted) == (21, 1, 0, 20, 1)
    assert (opening.shares[0].cause, opening.shares[0].ticks) == (Cause("done"), 36)
    barracks = next(one for one in why.overview().actions if one.name == "make(barracks)")
    assert (barracks.calls, barracks.failed, barracks.halted, barracks.waits[0].reason) == (
        2,
        0,
        1,
        "150 coins",
    )
    results = [
        next(one.result for one in why.at(at).verdicts if one.element == "opening") for at in (7, 8, 9, 23)
    ]
    assert results == ["running", "halted", None, "succeeded"]


def test_a_drive_that_runs_on_is_named_as_holding_back_the_others(why, ask):
    [holder] = why.overview().hold_ups
    assert (holder.drive, holder.below, holder.ticks) == ("opening", ("strike", "staff", "army"), 20)
    assert why.explain("keep(worker, 4)/more").held_back_by == holder
    assert why.explain("defend").held_back_by is None
    assert "opening held back strike, staff and army on 33% of ticks" in ask()
    assert "outranked by opening, which holds it back while make(barracks) is running" in ask(
        "staff", "--at", "5"
    )
    assert json.loads(ask("--at", "5", "--json"))["held_back"] == ["strike", "staff", "army"]


def test_so_is_one_that_keeps_failing_but_not_one_with_a_period(folder):
    [holder] = explained(folder, "((save buy(barracks))) ((work buy(worker)))").overview().hold_ups
    assert (holder.drive, holder.result, holder.subject) == ("save", "failed", "buy(barracks)")
    assert holder.reason.startswith("needs 150 coins")
    assert not explained(folder, "((save buy(barracks) (seconds 2))) ((work hide))").overview().hold_ups


def test_a_done_drive_is_done_even_while_a_higher_one_fires(folder):
    why = explained(folder, "((flee (trigger ((raided))) hide)) ((first hide once)) ((rest idle))")
    assert {one.cause: one.ticks for one in why.explain("first").shares} == {
        Cause("done"): 39,
        Cause("fired"): 1,
    }


def test_a_concurrent_action_runs_on_under_an_element_chosen_earlier(folder):
    definitions = "(AP tour (hide scout hide)) (C explore (elements ((go tour))))"
    why = explained(folder, "((flee (trigger ((raided))) hide)) ((look explore))", definitions)
    for at in 5, 9:
        [progress] = why.at(at).progress
        assert (progress.through, progress.step, progress.state, progress.since) == (
            ("explore/go",),
            2,
            "running",
            0,
        )
        assert why.at(at).verdicts[-1].result == "running"
    assert why.at(30).verdicts[-1].result == "succeeded"


def test_at_the_step_pace_a_pattern_shows_its_next_step(folder):
    definitions = "(AP inner (hide hide)) (AP outer (inner (or (raided) (clock 0 <)) hide))"
    definitions += "(C c (elements ((go outer))))"
    why = explained(folder, "((only c))", definitions, "SRDC")
    seen = [[(one.step, one.through) for one in why.at(at).progress] for at in range(4)]
    assert seen == [[(None, ("c/go",))], [(2, ("c/go",))], [(3, ("c/go",))], []]
    assert (why.at(3).result, why.at(3).subject) == ("failed", "raided or clock < 0")


def test_a_swap_that_changes_a_drive_halts_its_action(folder):
    match = build_match(MatchConfig(folder / "town.lap", world=folder / "colony.py", limit_seconds=8))
    swap = Swap(PLAN.replace("((opening build-up once))", ""), used=match.contenders[0].used, seconds=6)
    record_match(replace(match, interventions=(swap,)), folder / "other.replay")
    why = Why(read_recording(folder / "other.replay"))
    [halt] = [one for one in why.at(6).steps if one.kind == "halted"]
    assert (halt.name, halt.value, halt.drive, why.at(6).progress) == (
        "make(barracks)",
        "swap",
        "opening",
        (),
    )
    assert why.explain("opening").element.halted == 1


LEAVES = st.sampled_from(["(raided)", "(clock 9 <)", "(clock 20 >=)", "(clock enemies() >)", "(enemies 3 =)"])
CONDITIONS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        inner.map("(not {})".format),
        st.tuples(st.sampled_from(["or", "and"]), inner, inner).map(
            lambda parts: "({} {} {})".format(*parts)
        ),
    ),
    max_leaves=6,
)


def truth(node, clock):
    if isinstance(node, Compound):
        truths = [truth(one, clock) for one in node.operands]
        return {"or": any(truths), "and": all(truths), "not": not truths[0]}[node.operator]
    senses = {"raided": 8 <= clock <= 10, "clock": clock, "enemies": 2 + clock // 20}
    return node.holds(*(senses[one.text] for one in node.senses))


@settings(max_examples=tries(25))
@given(first=CONDITIONS, second=CONDITIONS)
def test_what_is_said_of_any_condition_agrees_with_its_values(folder, first, second):
    why = explained(folder, f"((a (trigger ({first} {second})) hide)) ((b test))", f"(AP test ({second}))")
    recording = read_recording(folder / "other.replay")
    one, two = recording.decision(0).plan.collection.drives[0].trigger.conditions
    for clock in 0, 2, 3, 8, 9, 11, 20:
        trace = why.at(clock)
        passes = truth(one, clock) and truth(two, clock)
        assert (trace.drive, trace.result) == (
            "a" if passes else "b",
            "succeeded" if truth(two, clock) else "failed",
        )
        for step, event in zip(
            (step for step in trace.steps if step.kind == "sensed"),
            (event for event in recording.decision(clock).events if event.kind == "sensed"),
            strict=True,
        ):
            assert step.held == (truth(event.node, clock) != step.clause.negated)
    assert why.explain("a").clauses[0].held == sum(truth(one, clock) for clock in range(40))


def test_a_float_has_enough_digits_to_show_why_it_failed(cook, write, posh):
    write("tank.py", "from posh import Library\nL = Library({'level': lambda: 0.1 + 0.2})")
    cook(
        "((full (trigger ((level 0.3 =))) stir)) ((low (trigger ((level 0.1 <))) stir))",
        "",
        "--library",
        "tank.py",
    )
    out = posh("why", "k.replay").stdout
    assert "with 0.30000000000000004, and needs exactly 0.3." in out
    assert "with 0.3, and needs less than 0.1." in out
    assert "level is 0.30000000000000004, and" in posh("why", "k.replay", "--at", "1").stdout


def test_each_of_the_ticks_that_share_a_time_can_be_seen(cook, write, posh):
    write("kitchen.py", Path("kitchen.py").read_text().replace("+= 1000", "+= 1000 * (self.stirs % 2 == 0)"))
    write(
        "odd.py",
        "from itertools import cycle\nfrom posh import Library\nL = Library({'odd': cycle([1, 0]).__next__})",
    )
    cook("((first (trigger ((odd))) stir)) ((second stir))", "", "--library", "odd.py")
    out = posh("why", "k.replay", "--at", "1").stdout
    assert ("at 0:01, tick 2" in out, "at 0:01, tick 3" in out) == (True, True)
    for arguments, number in (
        (["first", "--at", "1"], 2),
        (["second", "--at", "1.0"], 3),
        (["--tick", "2"], 2),
    ):
        found = json.loads(posh("why", "k.replay", *arguments, "--json").stdout)
        assert (found["number"], found["same_time"]) == (number, [2, 3])
    assert "has no tick 99" in posh("why", "k.replay", "--tick", "99").stderr
