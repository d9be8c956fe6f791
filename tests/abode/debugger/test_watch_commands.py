import pytest
from typer.testing import CliRunner

from posh_cli.commands import edit
from posh_cli.main import app


@pytest.fixture
def posh(user, monkeypatch):
    """Runs a command, whose editor is the one that the test has."""

    def run_editor(files, world, libraries, watch):
        user.window.debugging.watch(*watch)
        return 0

    monkeypatch.setattr(edit, "run_editor", run_editor)
    return lambda line: CliRunner().invoke(app, line.split())


def ending(user):
    playback = user.window.debugging.current.target.playback
    playback.speed = 512.0
    user.until(lambda: playback.run and playback.run.over, 120)
    return playback.run.recording.result


def test_play_watch_plays_the_match_that_play_would(user, posh):
    line = "play --world wumpus --seed 5"
    assert posh(f"{line} --watch").exit_code == 0
    assert ending(user).state_hash in posh(f"{line} --json").stdout


def test_a_tournaments_match_opens_by_its_number_on_the_plans_own_side(user, posh):
    assert (
        posh("tournament zergling_rush --vs passive --matches 2 --limit 20 --jobs 1 --out results").exit_code
        == 0
    )
    assert posh("tournament --out results --match 2 --watch").exit_code == 0
    assert (user.page.file.title, user.window.debugging.current.target.player) == ("zergling_rush.lap", 1)
    assert ending(user).state_hash in posh("tournament --out results --match 2 --json").stdout


@pytest.mark.parametrize("line", ["play --watch --json", "tournament zergling_rush --watch"])
def test_watch_refuses_what_it_cannot_do(posh, line):
    assert posh(line).exit_code == 2
