import json

import pytest

from posh_arena import Why, read_recording
from posh_arena.explain.results import Cause
from posh_arena.recording.values import Described

pytestmark = pytest.mark.usefixtures("kitchen")

DRIVES = """
((open (trigger ((clock 2 <))) stir))
((bake (trigger ((clock 5 >=) (heat 10 >=) (jar))) oven))
((taste stir (seconds 5)))
((shop (trigger ((clock 14 >))) errands))
((rest idle))
"""
DEFINITIONS = """
(C oven (elements ((turn stir))))
(C errands (elements ((first buy 2)) ((second (trigger ((heat 0 ==))) stir)) ((third shrug))))
"""


@pytest.fixture
def why(cook):
    assert cook(DRIVES, DEFINITIONS).exit_code == 0
    return Why(read_recording("k.replay"))


def shares(why, element):
    return {one.cause: one.ticks for one in why.explain(element).shares}


def test_every_tick_of_a_drive_is_accounted_for(why):
    assert shares(why, "bake") == {
        Cause("outranked", "open"): 2,
        Cause("blocked", "clock >= 5"): 3,
        Cause("blocked", "heat >= 10"): 15,
    }
    assert shares(why, "taste") == {Cause("outranked", "open"): 2, Cause("fired"): 4, Cause("waiting"): 14}
    assert why.firings("taste") == [2, 7, 12, 17]


def test_an_element_runs_out_of_retries_and_takes_its_drives_fate(why):
    found = shares(why, "first")
    assert (found[Cause("fired")], found[Cause("spent")]) == (2, 2)
    assert found[Cause("blocked", "clock > 14", via="shop")] == 10
    assert found[Cause("outranked", "taste", via="shop")] == 4
    assert shares(why, "third")[Cause("outranked", "errands/first")] == 2


def test_only_values_that_were_read_are_used(why):
    assert why.series("heat")[:2] == [(5, 5), (6, 6)]
    assert why.series("jar") == []
    assert [(one.read, one.held) for one in why.explain("bake").clauses] == [(18, 15), (15, 0), (0, 0)]


def test_the_overview_names_what_never_fired_and_what_failed(why, posh):
    out = posh("why", "k.replay").stdout
    assert "bake never fired: heat came closest at 0:08, with 8, and needs 10." in out
    assert "oven/turn never fired, because bake never did: heat came closest at 0:08" in out
    assert "errands/second never fired: heat was 0 at 0:16, which would do, but errands/first" in out
    assert "Otherwise heat came closest at 0:18, with -2, and needs exactly 0." in out
    assert "buy failed 2 of 2 times\n    2  needs 50 coins, has 16  0:15 to 0:16" in out
    assert why.failures("shrug") == [18, 19]


def test_an_element_and_a_tick_in_words_and_in_json(why, posh):
    assert "75%  blocked by heat >= 10" in posh("why", "k.replay", "bake").stdout
    tick = posh("why", "k.replay", "taste", "--at", "0:15").stdout
    assert "taste at 0:15: waiting out its period, with 2 s left." in tick
    assert "no   heat is 1, and needs 10" in tick
    assert "buy fails: needs 50 coins, has 15" in tick
    found = json.loads(posh("why", "k.replay", "bake", "--json").stdout)
    assert found["obstacle"]["closest"] == {"seconds": 8, "value": 8}
    steps = json.loads(posh("why", "k.replay", "--at", "0.5", "--json").stdout)["steps"]
    assert [(one["kind"], one["name"]) for one in steps] == [
        ("sensed", "clock"),
        ("fired", "open"),
        ("acted", "stir"),
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["bakee"], 1, "did you mean 'bake'?"),
        (["errands"], 1, "is a competence; name one of errands/first"),
        (["--at", "9:00"], 1, "the recording ends at 0:20"),
        (["--at", "noon"], 2, "not a time"),
        (["--player", "2"], 1, "the match has 1 (cook)"),
    ],
)
def test_a_wrong_question(why, posh, arguments, status, message):
    done = posh("why", "k.replay", *arguments)
    assert (done.exit_code, message in done.stderr) == (status, True), done.stderr


def test_a_stale_reason_is_never_reported(cook):
    cook("((go both))", "(AP both (stir shrug))")
    [shrug, _] = Why(read_recording("k.replay")).overview().actions
    assert [(one.reason, one.count) for one in shrug.reasons] == [("", 20)]


def test_a_value_is_kept_as_it_was_when_read(cook, posh):
    cook("((snack (trigger ((jar))) eat)) ((rest idle))")
    why = Why(read_recording("k.replay"))
    assert why.series("jar")[:2] == [(0, Described("['oat']", True)), (1, Described("[]", False))]
    assert "yes  jar is ['oat']" in posh("why", "k.replay", "--at", "0").stdout


@pytest.mark.parametrize(
    "value", ["2**80", "np.int64(3)", "np.ones(1)", "float('nan')", "b''", "object()", "'\\ud800é'", "{1: 2}"]
)
def test_any_value_is_recorded_and_verifies(cook, write, posh, value):
    write("odd.py", f"import numpy as np\nfrom posh import Library\nL = Library({{'odd': lambda: {value}}})")
    assert cook("((a (trigger ((odd 1 <))) stir)) ((b idle))", "", "--library", "odd.py").exit_code == 0
    assert len(Why(read_recording("k.replay")).series("odd")) == 20
    assert posh("why", "k.replay", "a").exit_code == 0
    assert json.loads(posh("why", "k.replay", "--at", "1", "--json").stdout)["steps"][0]["name"] == "odd"
    assert (
        posh("replay", "k.replay", "--verify", "--world", "kitchen.py", "--library", "odd.py").exit_code == 0
    )


def test_equals_circles_repeated_labels_and_unused_competences(cook):
    circle = "(C a (elements ((on b)))) (C b (elements ((back a)))) (C spare (elements ((never stir))))"
    assert cook("((go a) (go stir))", circle).exit_code == 0
    why = Why(read_recording("k.replay"))
    first, second = len(why.firings("go")), len(why.firings("go#2"))
    assert (first + second, first > 0, second > 0) == (20, True, True)
    assert shares(why, "b/back") == {Cause("fired"): first, Cause("outranked", "go#2", via="go"): second}
    assert shares(why, "never") == {Cause("unused"): 20}


def test_a_goal_that_holds(cook, posh):
    cook("((go meal))", "(C meal (goal ((clock 0 >=))) (elements ((never stir))))")
    assert "not needed, as the goal of meal held on 100%" in posh("why", "k.replay", "never").stdout
    assert "goal of meal  yes  clock is 3" in posh("why", "k.replay", "--at", "3").stdout


def test_a_threshold_is_not_blamed_alone_if_it_was_met_while_the_drive_was_outranked(cook, posh):
    cook("((early (trigger ((clock 8 >=))) stir)) ((late (trigger ((clock 10 >=))) buy)) ((rest idle))")
    assert (
        "late never fired: clock was 10 at 0:10, which would do, but early outranked it. "
        "Otherwise clock came closest at 0:07, with 7, and needs 10."
    ) in posh("why", "k.replay", "late").stdout
    found = json.loads(posh("why", "k.replay", "late", "--json").stdout)
    assert found["missed"] == {"seconds": 10, "value": 10, "by": "early"}


def test_an_element_s_verdict_counts_only_the_ticks_in_which_its_competence_ran(cook, posh):
    cook(
        "((shop (trigger ((clock 16 >=))) errands)) ((rest idle))",
        "(C errands (elements ((first (trigger ((clock 19 <))) stir)) ((second buy)) ((third shrug))))",
    )
    verdict = "it was outranked by errands/first on 75% of the ticks in which its competence ran."
    assert verdict in posh("why", "k.replay", "third").stdout
