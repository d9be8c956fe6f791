"""The guides' files are written out, and their commands run."""

import re
import shlex
import subprocess
import sys

import pytest

from behaviours.rts import Situation
from tests.support.paths import DOCS


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "pages",
    [
        "developers/writing-primitives.md developers/testing.md developers/latches.md",
        "developers/jyposh.md",
        "developers/worlds.md worlds/wumpus.md",
        "designers/squads.md",
    ],
)
def test_every_command_of_a_guide_succeeds_with_no_warning(pages, write, posh):
    for page in pages.split():
        for text in blocks(page, "python|lisp"):
            if name := re.match(r"[#;] (\S+)\n", text):
                write(name[1], text)
    for line in "".join(text for page in pages.split() for text in blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line)
        if program == "posh":
            done = posh(*arguments)
            assert (done.exit_code, "warning" in done.stderr) == (0, False), line + done.stderr
        else:
            python(*(["-m", "pytest"] if program == "pytest" else []), *arguments)


def test_the_starter_is_formatted_and_clean(write, posh):
    assert posh("new", "a/my bot").exit_code == 0
    assert posh("fmt", "a/my bot/bot.lap", "--check").exit_code == 0
    assert posh("check", "a/my bot/bot.lap", "--library", "a/my bot").stderr == ""


def test_new_overwrites_nothing(write, posh):
    mine = write("mine/bot.py", "precious")
    done = posh("new", "mine")
    assert (done.exit_code, list(mine.parent.iterdir()), mine.read_text()) == (1, [mine], "precious")
    assert "already has bot.py" in done.stderr
    assert "it is a file" in posh("new", "mine/bot.py").stderr


def test_under_pytest_a_users_behaviours_py_and_ours_both_work(write):
    write("behaviours.py", "from behaviours.wumpus import WumpusBehaviour\nclass Mine(WumpusBehaviour): ...")
    write("sim.py", "MINE = 1")
    write(
        "test_it.py",
        """
        from behaviours import Mine
        from posh_arena import play
        from sim import MINE

        def test_it():
            assert play(world="wumpus").world == "wumpus"
        """,
    )
    python("-m", "pytest")


def test_the_run_by_kills_workers():
    example = {}
    exec(next(text for text in blocks("developers/rts-library.md", "python") if "run_by.py" in text), example)
    situation = Situation(units={"zergling": 8}, library=example["RunBy"])
    assert situation.act("run_by") and situation.sense("squad_size", "army") == 2
    situation.wait(70)
    assert situation.player.seen_to_die()
