"""What users' code, and the names of their files, can do to the process that runs a command."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from posh_arena import SetupError, play, read_recording
from posh_cli.output import terminal
from posh_cli.signals import signals_as_interrupts

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links or any byte in a name")

PLAN = "; world: wumpus\n((RDC life (drives ((d (trigger ((probe))) turn_left)) ((rest idle)))))"
LIBRARY = """
import asyncio, atexit, os, signal, subprocess, sys
from posh import Behaviour, sense
{top}
class Mine(Behaviour):
    calls = 0
    def start(self):
        {start}
    @sense
    def probe(self) -> bool:
        self.calls += 1
        {probe}
        return True
"""
PLAY = "play", "p.lap", "--library", "lib.py", "--limit", "5"
ESCAPE = "\x1b]0;title\x07"


@pytest.fixture
def library(write):
    def library(top="", start="pass", probe="pass"):
        write("p.lap", PLAN)
        write("lib.py", LIBRARY.format(top=top, start=start, probe=probe))

    return library


def command(*arguments):
    start = [sys.executable, "-P", "-c", "from posh_cli.main import main; main()"]
    return subprocess.run([*start, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("place", ["top", "start", "probe"])
def test_a_chdir_moves_no_file(library, write, posh, tmp_path, place):
    library(**{place: "os.path.isdir('data') and os.chdir('data')"})
    precious = write("data/m.replay", "precious")
    assert posh(*PLAY, "--replay", "m.replay").exit_code == 0
    assert (precious.read_text(), Path.cwd()) == ("precious", tmp_path)
    assert read_recording("m.replay").result
    assert posh("check", "p.lap", "p.lap", "--library", "lib.py").exit_code == 0


def test_a_match_stays_in_the_folder_that_its_code_chose(library, write, posh, tmp_path):
    library(top="os.chdir('data')", probe="os.stat('route.txt')")
    write("data/route.txt", "")
    assert posh(*PLAY, "--limit", "30").exit_code == 0
    assert (play("p.lap", libraries="lib.py", limit_seconds=3).players[0].fault, Path.cwd()) == (
        None,
        tmp_path,
    )


@posix_only
def test_sigterm_keeps_the_recording_and_nothing_spoils_the_json(library):
    noise = "os.write(1, b'raw'); subprocess.run(['echo', 'child']); atexit.register(print, 'bye')"
    library(top=noise, probe="self.calls == 4 and os.kill(os.getpid(), signal.SIGTERM)")
    done = command(*PLAY, "--replay", "m.replay", "--json")
    assert (done.returncode, done.stdout) == (128 + signal.SIGTERM, "")
    assert "Stopped at 0:03. The recording so far is in m.replay." in done.stderr
    assert read_recording("m.replay").count_ticks(0) == 3

    done = command("list", "primitives", "--world", "wumpus", "--library", "lib.py", "--json")
    assert ("primitives" in json.loads(done.stdout), done.stderr) == (True, "rawchild\nbye\n")


@posix_only
def test_a_second_signal_does_not_cut_the_saving_short():
    saved = []
    with pytest.raises(SystemExit) as stop, signals_as_interrupts():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGHUP)
            saved.append(True)
    assert (saved, stop.value.code, signal.getsignal(signal.SIGTERM)) == ([True], 143, signal.SIG_DFL)


@posix_only
def test_a_hangup_is_still_ignored_under_nohup():
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with signals_as_interrupts():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, usual)


@pytest.mark.parametrize("number", terminal._NO_READER)
def test_output_that_nobody_reads_ends_the_command_quietly(number, monkeypatch):
    def write():
        raise OSError(number, errno.errorcode[number])

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="1"):
        patch.setattr(os, "dup2", lambda descriptor, _: os.close(descriptor))
        terminal.run(lambda **_: write(), "posh")


def test_a_fault_that_quotes_a_name_which_is_not_text(library, posh):
    library(probe=r"raise ValueError('no caf\udce9.txt')")
    done = posh(*PLAY, "--json", "--replay", "m.replay")
    assert json.loads(done.stdout)["players"][0]["fault"]["message"].endswith("no caf\ufffd.txt")
    assert read_recording("m.replay").result.players[0].outcome == "fault"


@pytest.mark.parametrize("error", ["asyncio.CancelledError", "GeneratorExit", "BaseException"])
def test_a_library_that_raises_any_exception_as_it_loads(library, error):
    library(top=f"raise {error}")
    with pytest.raises(SetupError, match=rf"cannot load 'lib.py'.*{error.rpartition('.')[2]}"):
        play("p.lap", libraries="lib.py")


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        "play NAME.lap --library NAME.py",
        "play --limit NAME",
        "check NAME.lap NAME --library NAME.py",
        "fmt NAME.lap",
        "show NAME.lap",
        "new NAME",
        "list primitives --world wumpus --library NAME.py",
    ],
)
def test_escape_codes_never_reach_the_terminal(library, posh, arguments):
    library(probe=f"raise ValueError({ESCAPE!r})")
    Path(f"{ESCAPE}.lap").write_text(PLAN.replace("(probe)", f'(probe "{ESCAPE}" !=)'))
    Path("lib.py").rename(f"{ESCAPE}.py")
    done = posh(*arguments.replace("NAME", ESCAPE).split(), color=True)
    assert "]0;title" in done.output and "\x1b]" not in done.output


@posix_only
@pytest.mark.parametrize("arguments", ["draw p.lap -o link.svg", "replay m.replay --gif link.gif"])
def test_a_link_to_another_kind_of_file_is_not_written_through(library, posh, arguments):
    library()
    Path(arguments.split()[-1]).symlink_to("p.lap")
    done = posh(*arguments.split())
    assert (done.exit_code, Path("p.lap").read_text()) == (1, PLAN)


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_recording_is_not_written_over_a_linked_file(library, posh, link):
    library()
    link("p.lap", "latest")
    assert (posh(*PLAY, "--replay", "latest").exit_code, Path("p.lap").read_text()) == (1, PLAN)


@posix_only
def test_a_dangling_link_makes_no_file_of_another_kind(library, posh):
    library()
    Path("m.replay").symlink_to("startup.py")
    assert (posh(*PLAY, "--replay", "m.replay").exit_code, Path("startup.py").exists()) == (1, False)


@posix_only
def test_new_does_not_follow_a_dangling_link(write, posh):
    Path("bot.py").symlink_to("elsewhere.py")
    assert (posh("new", ".").exit_code, [file.name for file in Path().iterdir()]) == (1, ["bot.py"])


def test_only_the_modules_that_a_library_imports_are_run(library, write):
    library(top="import token")
    for name in "token", "signal", "plans", "helpers":
        write(f"{name}.py", "raise SystemExit('it was run')")
    assert command(*PLAY).returncode == 0


def test_a_script_beside_its_own_plans_py_and_sim_py(write):
    write("plans.py", "raise SystemExit('it was run')")
    write("hidden/sim.py", "raise SystemExit('it was run')")
    script = """
    import sys
    from posh_arena import play
    sys.path.insert(0, "hidden")
    try:
        play(world="wumpus")
    except ValueError as error:
        print(error)
    del sys.path[0]
    print(play(world="wumpus").world)
    """
    clash, played = subprocess.check_output([sys.executable, write("go.py", script)], text=True).splitlines()
    assert ("sim.py' hides the package 'sim'" in clash, played) == (True, "wumpus")


def test_a_cancelled_primitive_is_a_fault(library, posh):
    library(probe="raise asyncio.CancelledError")
    fault = json.loads(posh(*PLAY, "--json").stdout)["players"][0]["fault"]
    assert (fault["primitive"], "CancelledError" in fault["message"]) == ("probe", True)
