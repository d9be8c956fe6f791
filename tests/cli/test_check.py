import json

import pytest
from typer.testing import CliRunner

from posh_cli.main import app

SOUND = "((RDC life (drives ((rest idle)))))"
BROKEN = "((RDC life (drives\n\t((rest idle (secnds 1))))))"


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
    assert (result.exit_code, result.stdout, result.stderr) == (0, "good.lap: ok\n", "")


def test_an_error_is_shown_with_its_line_and_a_caret(check):
    result = check(bad=BROKEN, good=SOUND)
    assert (result.exit_code, result.stdout) == (1, "bad.lap: 1 error\ngood.lap: ok\n")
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
