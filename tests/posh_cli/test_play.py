"""`posh play`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_path
from typer.testing import CliRunner

from posh_cli.main import app
from sim.rts.kernel import jit


def posh(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_play_alone_reports_a_shipped_match():
    done = posh("play")
    assert done.exit_code == 0
    assert "zerg_standard against zergling_rush on heartland, seed 1" in done.stdout
    assert "zergling_rush  finishes a spawning pool" in done.stdout
    assert "zerg_standard wins at" in done.stdout
    assert "1:00  ... score" in done.stderr


def test_json_is_one_object_and_a_lost_match_is_no_error():
    done = posh("play", "passive", "--vs", "zergling_rush", "--map", "crossroads", "--seed", "7", "--json")
    result = json.loads(done.stdout)
    assert (done.exit_code, result["winner"], result["map"], result["seed"]) == (0, 1, "crossroads", 7)
    assert {"reason", "game_seconds", "state_hash", "cpu_seconds"} <= result.keys()
    loser, winner = result["players"]
    assert (loser["plan"], loser["outcome"], winner["outcome"], winner["race"]) == (
        "passive",
        "lost",
        "won",
        "zerg",
    )
    assert winner["score"] == winner["figures"]["build_score"] + winner["figures"]["destroy_score"]
    assert winner["completed"]["zergling"] >= 6
    assert 100 < winner["first_completed"]["zergling"] < 125


def test_a_plans_name_is_never_read_as_markup(tmp_path):
    plan = tmp_path / "[bold]é.lap"
    plan.write_text("((RDC life (drives ((wait idle)))))")
    assert (
        "[bold]é (1) against [bold]é (2)" in posh("play", str(plan), "--vs", str(plan), "--limit", "5").stdout
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["zergling_rsh"], 1, "did you mean 'zergling_rush'?"),
        (["missing.lap"], 1, "missing.lap:1:1: error: cannot read the plan"),
        (["--vs", "."], 1, "error"),
        (["--vs", ""], 1, "neither a file nor a shipped plan"),
        (["--map", "heartlnd"], 1, "Did you mean 'heartland'?"),
        (["--map", ""], 1, "there is no map"),
        (["--world", ""], 1, "there is no world"),
        (["--world", "rst"], 1, "there is no world called 'rst'"),
        (["--limit", "5m"], 2, "is not a time"),
        (["--limit", "0:00"], 2, "more time"),
        (["--seed", "-1"], 2, "--seed"),
    ],
)
def test_a_mistake_gets_a_message(arguments, status, message):
    done = posh("play", *arguments)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr


def test_an_unknown_name_is_shown_in_its_line(tmp_path):
    plan = tmp_path / "typo.lap"
    plan.write_text("((RDC life (drives\n  ((grow (trigger ((mineral_cont 50 >=))) spawn_drone)))))")
    done = posh("play", str(plan))
    assert done.exit_code == 1
    assert f"{plan}:2:21: error:" in done.stderr
    assert "did you mean 'mineral_count'?" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
def test_only_the_first_run_compiles_and_says_so(tmp_path, write):
    """The script has no `__main__` guard. To save time, the cache lacks only one kernel."""
    jit.load_kernels()
    folder = Path("posh-bod/kernels", jit._version())
    shutil.copytree(
        user_cache_path() / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.sees_any.*")
    )
    script = write("script.py", "from posh_cli.main import main; main()")
    command = [sys.executable, script, "play", "--limit", "5", "--json"]
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    first, second = (subprocess.run(command, env=env, capture_output=True, text=True) for _ in range(2))
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert json.loads(first.stdout)["state_hash"] == json.loads(second.stdout)["state_hash"]
