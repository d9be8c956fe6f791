"""`posh check`."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from plans import shipped
from posh_cli.main import app

SOUND = "((RDC life (drives ((rest idle)))))"
BROKEN = "((RDC life (drives\n\t((rest idle (secnds 1))))))"
UNCHECKED = " (names not checked: it names no world, so give one, as in --world rts)"


@pytest.fixture
def check(tmp_path, monkeypatch):
    def run(*arguments, **plans):
        for name, text in plans.items():
            (tmp_path / f"{name}.lap").write_text(text, encoding="utf-8")
        return CliRunner().invoke(app, ["check", *(f"{name}.lap" for name in plans), *arguments])

    monkeypatch.chdir(tmp_path)
    return run


def test_a_sound_plan_passes_quietly(check):
    result = check(good=SOUND)
    assert (result.exit_code, result.stdout, result.stderr) == (0, f"good.lap: ok{UNCHECKED}\n", "")


def test_an_error_is_shown_with_its_line_and_a_caret(check):
    result = check(bad=BROKEN, good=SOUND)
    assert (result.exit_code, result.stdout) == (1, f"bad.lap: 1 error\ngood.lap: ok{UNCHECKED}\n")
    assert result.stderr.splitlines() == [
        "bad.lap:2:15: error: unknown unit 'secnds' in a period [unknown-unit]",
        "        ((rest idle (secnds 1))))))",
        "                     ^~~~~~",
        "    help: did you mean 'seconds'?",
    ]


def test_a_warning_is_not_a_failure(check):
    result = check(odd=SOUND + " the end")
    assert result.exit_code == 0
    assert result.stderr.startswith("odd.lap:1:37: warning: ")


def test_json_is_one_object_for_all_the_plans(check):
    result = check("absent.lap", "--json", bad=BROKEN, good=SOUND)
    first, second = json.loads(result.stdout)["diagnostics"]
    assert first == {
        "file": "bad.lap",
        "line": 2,
        "column": 15,
        "severity": "error",
        "code": "unknown-unit",
        "message": "unknown unit 'secnds' in a period",
        "fix": "did you mean 'seconds'?",
    }
    assert (result.exit_code, second["file"], second["severity"]) == (1, "absent.lap", "error")


def test_a_long_line_is_cut_and_control_characters_are_not_sent(check):
    result = check(long=SOUND.replace("idle", " " * 5000 + "id\x1ble" + " " * 5000))
    _, excerpt, caret, _ = result.stderr.splitlines()
    assert "\x1b" not in result.stderr
    assert len(excerpt) < 200
    assert excerpt[caret.index("^") :].startswith("id?le")


def test_no_plan_is_a_wrong_call(check):
    assert check().exit_code == 2


HUNGRY = "((RDC life (drives ((feed (trigger ((hungry))) eat)))))"
KITCHEN = """
from posh import Behaviour, action, sense

class Kitchen(Behaviour):
    @sense
    def hungry(self) -> bool: ...

    @action
    def eat(self) -> bool: ...
"""


def codes(result):
    return [found["code"] for found in json.loads(result.stdout)["diagnostics"]]


def test_the_shipped_plans_are_clean_and_found_by_name(check):
    result = check(*shipped())
    assert (result.stderr, result.stdout) == ("", "".join(f"{name}: ok\n" for name in shipped()))


def test_a_misspelt_shipped_plan_does_not_hold_up_the_others(check):
    result = check("pasive", "passive")
    assert (result.exit_code, result.stdout) == (1, "pasive: 1 error\npassive: ok\n")
    assert "did you mean 'passive'?" in result.stderr


def test_names_are_checked_only_against_a_world_that_is_named(check):
    assert codes(check("--json", plan=HUNGRY)) == []
    assert codes(check("--json", "--world", "rts", plan=HUNGRY)) == ["unknown-name"] * 2
    assert codes(check("--json", plan=f"; world: rts\n{HUNGRY}")) == ["unknown-name"] * 2


def test_a_library_alone_is_the_whole_vocabulary(check, tmp_path):
    (tmp_path / "kitchen.py").write_text(KITCHEN)
    assert check("--library", "kitchen.py", plan=HUNGRY).stdout == "plan.lap: ok\n"
    warlike = HUNGRY.replace("(hungry)", "(hungry 5 >)").replace("eat", "attack")
    assert codes(check("--json", "--library", "kitchen.py", plan=warlike)) == [
        "bad-comparison",
        "unknown-name",
    ]


def test_a_library_that_builds_on_the_rts_brings_that_world_and_warns_once(check, tmp_path):
    library = KITCHEN.replace("(Behaviour)", "(RtsBehaviour)").replace("def eat", "def defend")
    (tmp_path / "kitchen.py").write_text(f"from behaviours.rts import RtsBehaviour\n{library}")
    plan = HUNGRY.replace("eat", "attack")
    result = check("--json", "--library", "kitchen.py", one=plan, two=plan)
    [warning] = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, warning["file"].endswith("kitchen.py")) == (0, True)


def test_an_unknown_world_in_the_header_is_placed_and_the_flag_overrides_it(check):
    plan = f"; a plan\n; world: rtss\n{SOUND}"
    [found] = json.loads(check("--json", plan=plan).stdout)["diagnostics"]
    assert (found["code"], found["line"], found["column"]) == ("unknown-world", 2, 10)
    assert found["fix"] == "did you mean 'rts'?"
    assert check("--world", "rts", plan=plan).exit_code == 0


@pytest.mark.parametrize("flag", ["--world", "--library"])
def test_an_option_that_names_nothing_is_a_plain_error(check, flag):
    result = check(flag, "absent.py", plan=SOUND)
    assert (result.exit_code, type(result.exception)) == (1, SystemExit)
    assert "absent.py" in result.stderr


@pytest.mark.parametrize("flag", ["--rules", "--race"])
def test_an_option_that_the_world_has_no_use_for_is_refused(check, flag):
    result = check("--world", "wumpus", flag, "x", plan=SOUND)
    assert (result.exit_code, f"leave out {flag}" in result.stderr) == (1, True)


def test_checking_loads_nothing_slow():
    script = """
import sys
from posh_cli.main import app
app(["check", "zerg_standard"], standalone_mode=False)
print(sorted({"numba", "PySide6"} & sys.modules.keys()))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["zerg_standard: ok", "[]"]


def test_a_used_files_problems_are_shown_in_that_file_the_worlds_own_too(check, tmp_path):
    part = "; lap: 2\n(\n(AP army (spawn_drone train_marine (or (is_rich) (fail)))))"
    (tmp_path / "part.lap").write_text(part, encoding="utf-8")
    drives = "(RDC life (drives ((a army (hz 1))) ((b keep-drones))))"
    main = f'; lap: 2\n((use "part.lap") (use zerg_basics) {drives})'
    assert check("--world", "rts", main=main).stderr.splitlines()[:3] == [
        "part.lap:3:23: error: 'train_marine' is a Terran action, and this plan plays Zerg [mixed-races]",
        "    (AP army (spawn_drone train_marine (or (is_rich) (fail)))))",
        "                          ^~~~~~~~~~~~",
    ]
    found = json.loads(check("--world", "rts", "--json", main=main).stdout)["diagnostics"]
    assert [(one["file"], one["line"], one["code"]) for one in found] == [
        ("part.lap", 3, "mixed-races"),
        ("part.lap", 3, "unknown-name"),
    ]


def test_the_shipped_parts_are_listed_and_sound(check):
    parts = json.loads(CliRunner().invoke(app, ["list", "parts", "--json"]).stdout)["parts"]
    names = [part["name"] for part in parts]
    assert "zerg_basics" in set(names) - set(shipped())
    assert check(*names).stdout == "".join(f"{name}: ok\n" for name in names)
