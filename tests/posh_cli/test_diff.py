"""`posh diff`, and the function behind it."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from posh import load_plan, parse_plan
from posh.plan.diff import diff_plans
from posh.plan.format.formatter import format_plan
from posh.plan.used_files import shipped_files
from posh_cli.main import app

PART = "; lap: 2\n((const $far 9) (const $idle 1) (AP flee (run($far))) (AP spare (wait)))"
PLAN = """; lap: 2
; world: rts
((use "part.lap") (const $n 24)
 (AP open (make(drone) make(drone) make(pool) make(drone) wait))
 (C keep vars($kind) (goal ((full))) (elements ((more make($kind) 3))))
 (RDC life (drives
   ((a (trigger ((gas 5 >))) flee (seconds 60)))
   ((b open once))
   ((c keep(ling)))
   ((d send(army, to=main))))))
"""


@pytest.fixture
def diff(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(old, new, *flags):
        for folder, change in ("a", lambda text: text), ("b", lambda text: text.replace(old, new)):
            Path(folder).mkdir()
            Path(folder, "plan.lap").write_text(change(PLAN))
            Path(folder, "part.lap").write_text(change(PART))
        assert old in PLAN + PART
        done = CliRunner().invoke(app, ["diff", "a/plan.lap", "b/plan.lap", *flags])
        assert done.exit_code == 0, done.output
        return [" ".join(line.split()) for line in done.stdout.splitlines()]

    return run


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("5 >", "6 >=", ["changed drive a, trigger: gas > 5 -> gas >= 6"]),
        ("seconds 60", "seconds 2", ["changed drive a, period: 60 s -> 2 s"]),
        (
            "b open once",
            "b idle",
            ["changed drive b, once: once -> (none)", "changed drive b, target: open -> idle"],
        ),
        ("=main", "=ramp", ["changed drive d, argument to: send(army, to=main) -> send(army, to=ramp)"]),
        (", to=main", "", ["changed drive d, argument to: send(army, to=main) -> send(army)"]),
        ("$n 24", "$n 30", ["changed constant $n, value: 24 -> 30"]),
        ("$far 9", "$far 8", ["changed constant $far (in part.lap), value: 9 -> 8"]),
        ("(const $n", "(const $far 7) (const $n", ["changed constant $far, value: 9 -> 7"]),
        ("run($far)", "run($far) hide", ["added step flee/hide (in part.lap): hide"]),
        (") 3)", ") 4)", ["changed element keep/more, retries: 3 -> 4"]),
        ("(full)", "(not (full))", ["changed competence keep, goal: full -> not full"]),
        ("((c keep", "((army keep", ["changed drive army, label: c -> army"]),
        (
            "keep",
            "hold",
            [
                "changed drive c, target: keep(ling) -> hold(ling)",
                "changed competence hold, name: keep -> hold",
            ],
        ),
        ("((b open once))", "", ["removed drive b: open, once"]),
        ("(drives", "(drives ((z idle (hz 2)))", ["added drive z: idle, period 2 hz"]),
        ("once))\n   ((c", "once) (c", ["moved drive c: from place 3 to 2 (in a group of 2)"]),
        ("(pool)", "(den)", ["changed step open/make#3, argument 1: make(pool) -> make(den)"]),
        ("make(pool) make(drone)", "make(pool)", ["removed step open/make#4: make(drone)"]),
        ("world: rts", "world: duel", ["changed header, world: rts -> duel"]),
        ("(seconds 60)", '(minutes 1) "a note" ; a comment\n', ["No element differs."]),
        (
            "$idle 1) (AP flee (run($far))) (AP spare (wait)",
            "$idle 2) (AP flee (run($far))",
            ["No element differs."],
        ),
    ],
)
def test_each_change_is_named(diff, old, new, lines):
    assert diff(old, new) == lines


def test_a_drive_that_goes_to_the_top_is_the_only_one_that_moved():
    old, new = (
        f"((RDC life (drives {''.join(f'(({x} {x}))' for x in order)})))" for order in ("abcd", "dabc")
    )
    [change] = diff_plans(parse_plan(old), parse_plan(new))
    assert (change.kind, str(change.address), change.old, change.new) == (
        "moved",
        "collection/drive:d",
        "4",
        "1",
    )


def test_json_gives_the_place_in_each_plan(diff):
    assert json.loads(diff("$far 9", "$far 8", "--json")[0])["changes"] == [
        {"change": "changed", "kind": "constant", "element": "$far", "field": "value", "old": "9", "new": "8"}
        | {
            f"{side}_place": {"file": f"{folder}/part.lap", "line": 2, "column": 2}
            for side, folder in [("old", "a"), ("new", "b")]
        }
    ]


def test_formatting_changes_nothing():
    for name in "zerg_standard", "terran_standard", "zerg_basics":
        plan = load_plan(shipped_files()[name])
        assert diff_plans(plan, parse_plan(format_plan(plan), plan.file)) == []
