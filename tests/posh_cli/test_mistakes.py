"""A newcomer's mistakes: each must be reported with its real cause, and none may cost a file."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from posh import Agent, Library, PrimitiveError, load_plan
from posh_arena import (
    Contender,
    RecordingError,
    SetupError,
    Why,
    play,
    read_recording,
    record,
    run_tournament,
)
from posh_cli.main import app
from tests.support.paths import ROOT

README = (ROOT / "README.md").read_text("utf-8")
BOT = "; world: rts\n((SDC life (drives ((go (trigger ((quite_ready))) spawn_drone)))))\n"
LIBRARY = "from posh import Library\nmine = Library(senses={'quite_ready': lambda: True})\n"
CAVES = "tournament wumpus_explorer --matches 2 --jobs 1"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mybot").mkdir()
    Path("mybot/bot.lap").write_text(BOT)
    Path("mybot/bot.py").write_text(LIBRARY)


def posh(line, status=0):
    done = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return " ".join(done.output.split())


def test_the_readmes_first_opening_loses_for_the_reason_given():
    block = re.search(r"```sh\n(echo .*?)```", README, re.S)[1]
    for opening, file in re.findall(r"echo '(.+)' > (\S+)", block):
        Path(file).write_text(opening)
    for line, promise in re.findall(r'\./run ([^#\n]+)(?:# "?([^"\n]+))?', block):
        if not line.startswith("compare"):  # its verdict would take too many matches
            assert promise in posh(line)


def test_the_readmes_commands_work_on_its_plan():
    plan = re.search(r"```lisp\n(.*?)```", README, re.S)[1]
    Path("my_plan.lap").write_text(plan)
    Path("mybot").rename("another")
    block = re.search(r"## Use\n+```sh\n(.*?)```", README, re.S)[1]
    lines = re.findall(r"\./run ([^#&\n]+)", block)
    brief = {
        "play": "--limit 5",
        "compare": "--limit 5 --matches 2 --jobs 1",
        "tune": "--limit 5 --matches 1 --test-matches 1 --generations 1 --jobs 1",
    }
    said = [posh(f"{line} {brief.get(line.split()[0], '')}") for line in lines]
    assert len(said) == 8
    assert "my_plan.lap: ok" in said


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("play mybot", 1, f"did you mean '{Path('mybot/bot.lap')}'"),
        ("play mybot/bot", 1, f"did you mean '{Path('mybot/bot.lap')}'"),
        ("play zerg_standard.lap", 1, "did you mean 'zerg_standard'"),
        ("play mybot/bot.lap", 1, "--library FILE adds your own"),
        ("play mybot/bot.lap --vs mybot/bot.lap --library mybot/bot.py", 1, "does not apply to an opponent"),
        ("tournament passive --vs mybot/bot.lap --library mybot/bot.py", 1, "does not apply to an opponent"),
        ("play --vs passive --vs zerg_greedy", 2, "one match takes only one"),
        ("play --map heartland --map crossroads", 2, "one match takes only one"),
        ("play --replay --json", 2, "--json looks like another option"),
        ("tournament passive --out --json", 2, "--json looks like another option"),
        ("tune passive -o --json", 2, "--json looks like another option"),
        ("tournament passive --match 10", 2, "write --matches 10"),
        ("tune passive --out tuned.lap", 2, "--out is only a folder"),
    ],
)
def test_a_wrong_call_says_what_was_meant(line, status, words):
    assert words in posh(line, status)
    assert [path.name for path in Path().iterdir()] == ["mybot"]


def test_help_shows_switches_and_summaries_plainly():
    assert "--json Print" in posh("play --help")
    assert "..." not in posh("--help").partition("Commands")[2]


@pytest.mark.skipif(Path(sys.prefix) != ROOT / ".venv", reason="./run would install the project")
def test_run_test_takes_a_path_from_where_it_is_called():
    Path("mybot/test_mine.py").write_text("def test_it():\n    assert 1 + 1 == 2\n")
    done = subprocess.run([ROOT / "run", "test", "mybot"], capture_output=True, text=True, check=False)
    assert "1 passed" in done.stdout


def test_a_winner_who_does_not_play_is_named():
    Path("cave.py").write_text(
        "from behaviours.wumpus.world import WumpusWorld\nfrom posh_arena import Ending\n"
        "class Cave(WumpusWorld):\n    def step(self):\n        return Ending(1, 'out')\n"
    )
    assert "must give None or 0 as the winner, not 1" in posh("play wumpus_explorer --world cave.py", 1)


def test_settings_that_say_vs_are_told_the_key():
    Path("t.toml").write_text('plans = ["passive"]\nvs = ["passive"]\n')
    assert "vs: there is no such key; did you mean 'opponents'?" in posh("tournament t.toml", 1)


def test_a_tournament_replaces_no_file_of_the_users_and_never_says_to_delete_a_folder():
    Path("report.html").write_text("mine")
    assert "would replace: report.html" in posh(f"{CAVES} --out .", 1)
    assert (Path("report.html").read_text(), Path("results.sqlite").exists()) == ("mine", False)
    posh(f"{CAVES} --out kept")
    assert "deleting these files there: results.sqlite, " in posh(f"{CAVES} --out kept --seed 9", 1)


def test_options_that_a_stored_match_ignores_are_named():
    assert "5x5 will not be played" in posh(f"{CAVES} --map 4x4 --map 6x6 --map 5x5")
    whole = f"{CAVES} --map 4x4 --map 6x6 --seed 3 --limit 0:50 --out kept"
    assert "will not be played" not in posh(whole)
    assert "played as it was" not in posh(f"{whole} --match 1")
    assert "ignoring --seed and --limit" in posh("tournament --out kept --match 1 --seed 5 --limit 9")


def test_saving_a_recording_replaces_no_plan():
    play(world="wumpus", replay="cave.replay")
    with pytest.raises(RecordingError, match="not a recording"):
        read_recording("cave.replay").save("mybot/bot.lap")
    assert Path("mybot/bot.lap").read_text() == BOT


def test_a_misspelt_question_is_not_answered_with_nothing():
    play("zergling_rush", "passive", limit_seconds=5, replay="m.replay")
    why = Why(read_recording("m.replay"))
    with pytest.raises(RecordingError, match="uses no action called 'attacks'; did you mean 'attack'"):
        why.failures("attacks")
    with pytest.raises(RecordingError, match="uses no sense called 'attack'"):
        why.series("attack")
    assert why.failures("attack") == []
    assert "'attack-enemy'" in posh("why m.replay attack", 1)
    assert "write --at 0:03" in posh("why m.replay 0:03", 1)
    with pytest.raises(TypeError, match="read_recording"):
        Why("m.replay")


def test_why_names_what_stopped_a_plan_and_refuses_a_time_before_its_ticks():
    Path("sums.py").write_text(
        "from posh import Library\nmine = Library(actions={'divide': lambda: 1 / 0})\n"
    )
    Path("sums.lap").write_text("((RDC life (drives ((go divide)))))")
    play("sums.lap", world="wumpus", libraries="sums.py", replay="match.replay")
    agent = Agent(load_plan("sums.lap"), Library(actions={"divide": lambda: 1 / 0}))
    with pytest.raises(PrimitiveError), record(agent, "loop.replay"):
        agent.tick(60_000)
    assert "Why it stopped at 0:00 the action 'divide' raised ZeroDivision" in posh("why match.replay")
    assert "Why it stopped sums.lap:1:25: the action 'divide' raised" in posh("why loop.replay")
    assert "the first recorded tick is at 1:00" in posh("why loop.replay --at 0:59", 1)


def test_a_script_is_warned_of_its_library_and_a_recording_shows_no_private_name(caplog):
    Path("odd.py").write_text(
        "from posh import Behaviour, sense\nclass Odd(Behaviour):\n"
        "    @sense(override=True)\n    def quite_ready(self):\n        return self.quite_ready\n"
    )
    play("mybot/bot.lap", "passive", libraries="odd.py", limit_seconds=1, replay="m.replay")
    assert [record.msg.code for record in caplog.records] == ["replaces-nothing", "returned-method"]
    text = Why(read_recording("m.replay")).series("quite_ready")[0][1].text
    assert "odd.Odd" in text
    assert "_posh_user" not in text


@pytest.mark.parametrize(("test", "codes"), [("(seen)", ["returned-enum"]), ('(seen "FAILURE" =)', [])])
def test_a_sense_that_returns_an_enum_is_warned_of_unless_it_is_compared(caplog, test, codes):
    Path("eyes.py").write_text(
        "from enum import Enum\nfrom posh import Behaviour, sense\n"
        "Status = Enum('Status', {'FAILURE': 'FAILURE'}, type=str)\n"
        "class Eyes(Behaviour):\n    @sense\n    def seen(self):\n        return Status.FAILURE\n"
    )
    Path("eyes.lap").write_text(f"((RDC life (drives ((look (trigger ({test})) turn_left)) ((rest idle)))))")
    play("eyes.lap", world="wumpus", libraries="eyes.py", limit_seconds=3)
    assert [record.msg.code for record in caplog.records] == codes


def test_the_hint_for_verifying_can_be_pasted():
    Path("my lib.py").write_text(LIBRARY)
    play("mybot/bot.lap", "passive", libraries="my lib.py", limit_seconds=1, replay="m.replay")
    assert "--library 'my lib.py'" in posh("replay m.replay --verify", 1)


def test_each_side_of_a_match_may_have_its_own_name_and_libraries():
    old = Contender("mybot/bot.lap", name="old", libraries=["mybot/bot.py"], race="zerg")
    result = play(Contender("passive", race="terran"), old, limit_seconds=20)
    assert [(one.plan, one.details["race"]) for one in result.players] == [
        ("passive", "terran"),
        ("old", "zerg"),
    ]
    assert result.players[1].details["completed"] == {"drone": 1}


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"limit_seconds": "5:00"}, "in seconds, and not '5:00'"),
        ({"seed": 1.5}, "seed must be"),
        ({"libraries": [Contender]}, "the class Contender is neither"),
        ({"libraries": Contender}, "the class Contender is neither"),
        ({"vs": [3]}, "a plan must be"),
    ],
)
@pytest.mark.parametrize("run", [play, run_tournament])
def test_a_wrong_type_is_a_setup_error(run, wrong, words):
    with pytest.raises(SetupError, match=words):
        run("passive", **wrong)
