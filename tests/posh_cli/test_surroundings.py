"""Full disks, closed folders and pipes, and terminals and file names that are not UTF-8."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from abode.settings import SettingsStore
from plans import shipped
from posh_arena import read_recording

pytestmark = pytest.mark.usefixtures("empty_folder")

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, pipes or bytes in names")


def run(*arguments, stdout=subprocess.PIPE, encoding="utf-8"):
    command = [sys.executable, "-c", "from posh_cli.main import main; main()", *arguments]
    settings = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONUNBUFFERED": ""}
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=settings)


def raising(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


@linux_only
def test_output_to_a_full_disk_says_so():
    with Path("/dev/full").open("wb") as full:
        done = run("list", "worlds", stdout=full)
    assert (done.returncode, done.stderr) == (
        1,
        b"posh: error: cannot write its output: No space left on device\n",
    )


@linux_only
@pytest.mark.parametrize("arguments", [["--version"], ["show", "passive"]])
def test_a_closed_pipe_ends_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(*arguments, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_terminal_that_lacks_a_letter_gets_the_rest():
    shutil.copy(shipped()["wumpus_explorer"], "zoë家.lap")
    done = run("play", "zoë家.lap", "--replay", "m.replay", encoding="cp1252")
    assert (done.returncode, done.stdout.decode("cp1252")[:7]) == (0, "zoë? on")
    assert json.loads(run("why", "m.replay", "--json", encoding="cp1252").stdout)["plan"] == "zoë家"


@linux_only
def test_a_name_that_is_not_text(posh):
    name = os.fsdecode(b"caf\xe9.lap")
    shutil.copy(shipped()["wumpus_explorer"], name)
    assert (
        json.loads(posh("play", name, "--json", "--replay", "m.replay").stdout)["players"][0]["plan"]
        == "caf\ufffd"
    )
    assert read_recording("m.replay").result


def test_a_full_disk_costs_neither_the_result_nor_the_old_recording(posh, monkeypatch):
    posh("play", "--world", "wumpus", "--replay", "m.replay")
    monkeypatch.setattr(os, "fsync", raising(errno.ENOSPC))
    done = posh("play", "--world", "wumpus", "--seed", "2", "--replay", "m.replay", "--json")
    assert (done.exit_code, json.loads(done.stdout)["seed"]) == (1, 2)
    assert "cannot write the recording 'm.replay': No space left" in done.stderr
    assert (read_recording("m.replay").header.setup.seed, len(list(Path().iterdir()))) == (1, 1)


def test_a_read_only_folder_is_found_before_the_match(posh, monkeypatch):
    posh("play", "--world", "wumpus", "--replay", "m.replay")
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).is_file())
    done = posh("play", "--world", "wumpus", "--replay", "m.replay")
    assert (done.stdout, "its folder is read-only" in done.stderr) == ("", True)


@pytest.fixture
def closed(monkeypatch):
    """Nothing in the folder `closed` may be looked at, even by the superuser."""
    usual = os.stat

    def stat(path, **options):
        return (raising(errno.EACCES) if f"closed{os.sep}" in str(path) else usual)(path, **options)

    monkeypatch.setattr(os, "stat", stat)
    return Path("closed")


def test_the_editor_can_start_in_a_closed_home(closed):
    assert SettingsStore(closed).autosave_files() == []


def test_a_library_in_a_closed_folder_is_not_called_missing(posh, closed):
    assert "Permission denied" in posh("check", "passive", "--library", str(closed / "mine.py")).stderr
