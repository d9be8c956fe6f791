"""The tutorial's steps work, its first plan loses to the rush, and its last one wins."""

import re
import shlex
import shutil
from pathlib import Path

from typer.testing import CliRunner

from posh_arena import play
from posh_cli.main import app
from tests.support.paths import DOCS

BRIEF = {"compare": "--matches 2 --limit 5 --jobs 1", "tournament": "--matches 1 --limit 1 --jobs 1"}


def run(line):
    program, command, *rest = shlex.split(line)
    if program == "cp":
        return shutil.copy(command, *rest)
    done = CliRunner().invoke(app, [command, *rest, *BRIEF.get(command, "").split()], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def apply(diff, file):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != mark) for mark in "+-")
    text = file.read_text()
    assert text.count(old) == 1
    file.write_text(text.replace(old, new))


def test_the_tutorial_loses_to_the_rush_and_then_beats_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = {}
    page = (DOCS / "designers/tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w*)\n(.*?)```", page, re.DOTALL):
        if language == "text":
            Path("opening.txt").write_text(block)
        elif language == "lisp":
            assert block == Path("first.lap").read_text()
        elif language == "diff":
            apply(block, Path("mine.lap"))
        elif language == "sh":
            said |= {line: run(line) for line in block.splitlines()}

    plays = [output for line, output in said.items() if line.startswith("posh play")]
    assert [re.search(r"(\w+) wins at", one)[1] for one in plays] == [
        "zergling_rush",
        "zergling_rush",
        "mine",
    ]
    assert "`build-order`" in said["posh review first.replay"]
    assert "outranked by opening" in said["posh why mine.replay zergling"]
    assert run("posh check mine.lap") == "mine.lap: ok\n"
    elsewhere = [play(one, "zergling_rush", map="crossroads", seed=2) for one in ("first.lap", "mine.lap")]
    assert [result.winner for result in elsewhere] == [1, 0]
