"""Real worker processes, which a user's code exits, forks, suspends or abandons."""

import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from threading import Event, Thread

import psutil
import pytest
from msgspec.structs import replace

from posh import PlanError
from posh_arena import SetupError
from posh_arena.libraries import read_libraries
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.workers import process
from posh_arena.workers.base import Pool
from posh_arena.workers.pool import open_pool
from tests.posh_arena.live.stairs import LIBRARY, PLAN, WORLD
from tests.posh_arena.tournament.processes import has_ended

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and POSIX signals")
DANCING = PLAN.replace("jump", "dance")
CLOSING = WORLD + "\n    def close(self):\n        open('closed', 'w').close()\n"


@pytest.fixture
def match_that(write):
    """Builds a match in which a primitive runs one line of Python at 0:20."""

    def match_that(line, world=WORLD):
        files = {"world": write("stairs.py", world), "libraries": write("own.py", LIBRARY.format(line))}
        return build_match(MatchConfig(PlanText(DANCING), **files))

    return match_that


def play(match):
    with open_pool(1) as pool:
        ((_, result),) = pool.play([match])
    return result


def until(condition):
    deadline = time.monotonic() + 60  # only so that a broken test ends
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_exit_with_status_0_is_a_fault(match_that):
    result = play(match_that("os._exit(0)"))
    assert (result.winner, result.players[0].outcome) == (None, "fault")
    assert result.reason == "at 0:20 the turn of plan ended its worker with exit status 0"


@posix_only
def test_a_death_is_noticed_while_a_fork_of_the_worker_lives(match_that):
    wait = "[time.sleep(0.05) for _ in range(2400) if not os.path.exists('done')]; open('late', 'w')"
    result = play(match_that(f"os.fork() and os._exit(3); {wait}; os._exit(0)"))
    is_late = Path("late").exists()
    Path("done").touch()
    assert ("exit status 3" in result.reason, is_late) == (True, False)


@posix_only
def test_what_a_worker_started_ends_with_it(match_that):
    start = "__import__('subprocess').Popen(['sleep', '120'], close_fds=False)"
    play(match_that(f"print({start}.pid, file=open('pid', 'w'), flush=True)"))
    pid = int(Path("pid").read_text())
    until(lambda: not psutil.pid_exists(pid) or has_ended(psutil.Process(pid)))


@posix_only
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"os.kill(os.getpid(), {getattr(signal, 'SIGSTOP', 0):d})", "hung for 1 s"),
        ("os.closerange(0, 256)", "closed its worker's pipe"),
    ],
)
def test_a_worker_that_can_neither_answer_nor_end_is_its_plans_fault(match_that, monkeypatch, line, cause):
    monkeypatch.setattr(process, "_CHECK_SECONDS", 0.05)
    with open_pool(1, timeout=1) as pool:
        ((_, result),) = pool.play([match_that(line)])
    assert result.reason == f"at 0:20 the turn of plan {cause}"


@pytest.mark.parametrize("ending", ["os._exit(0)", "raise KeyboardInterrupt"])
def test_a_death_in_a_constructor_is_its_plans(match_that, write, ending):
    match = match_that("pass")
    library = write("own.py", LIBRARY.format("pass") + f"\n    def __init__(self):\n        {ending}\n")
    contender = replace(match.contenders[0], libraries=read_libraries(library))
    assert play(replace(match, contenders=(contender,))).reason.startswith("at 0:00 the turn of plan")


def test_a_worker_with_other_code_plays_nothing(match_that, monkeypatch):
    monkeypatch.setattr(Pool, "prepare", lambda *_: "another digest")
    with pytest.raises(SetupError, match="another version of posh"):
        play(match_that("pass"))


def test_a_worker_imports_nothing_from_the_working_folder(match_that, write, monkeypatch):
    match = match_that("pass")
    for name in "token", "signal", "pickle", "posh":
        write(f"{name}.py", "open('was-run', 'w').close()")
    monkeypatch.setattr(sys, "path", ["", *sys.path])  # as in an interactive session
    assert play(match).players[0].outcome == "won"
    assert not Path("was-run").exists()


def test_output_never_mixes_with_messages(match_that, write, monkeypatch):
    site = write("site/sitecustomize.py", "import os; os.write(1, b'hello')").parent
    monkeypatch.setenv("PYTHONPATH", str(site))
    pipe = "os.write(4, b'garbage')"  # the first descriptors to be opened are the worker's pipes
    assert (
        play(match_that(f"os.write(1, b'noise'); {pipe}; assert not os.read(0, 1)")).players[0].outcome
        == "won"
    )


def test_a_match_that_cannot_start_raises_its_own_error(match_that):
    match = match_that("pass")
    without_library = replace(match, contenders=(replace(match.contenders[0], libraries=()),))
    with pytest.raises(PlanError, match="dance"):
        play(without_library)


def test_a_death_is_reported_to_every_later_call(monkeypatch):
    monkeypatch.setattr(process, "_BOOTSTRAP", "raise SystemExit(4)")
    with closing(process.WorkerProcess("", 1)) as worker:
        assert [worker.receive(60)[0].status, worker.receive()[0].status] == [4, 4]


def test_a_worker_that_cannot_start_is_an_error(match_that, monkeypatch):
    monkeypatch.setattr(process, "_BOOTSTRAP", "raise SystemExit(4)")
    with pytest.raises(SetupError, match="could not start: it ended with status 4"):
        play(match_that("pass"))


def test_the_world_is_closed_after_a_match_and_when_one_is_abandoned(match_that):
    stop = Event()
    with open_pool(1) as pool:
        list(pool.play([match_that("pass", CLOSING)]))
        Path("closed").unlink()
        endless = match_that(
            "open('begun', 'w').close()",
            CLOSING.replace("+= 1000", "+= 1000; __import__('time').sleep(0.1 * (self.now_ms > 20_000))"),
        )
        Thread(target=lambda: (until(Path("begun").exists), stop.set())).start()
        assert not list(pool.play([endless], stop))
    assert Path("closed").exists()


@posix_only
def test_a_run_that_is_suspended_for_longer_than_the_timeout_has_not_hung(match_that, write):
    suspend = f"[os.kill(pid, {signal.SIGSTOP:d}) for pid in (os.getppid(), os.getpid())]; time.sleep(0.2)"
    match_that(f"if not os.path.exists('once'): open('once', 'w').close(); {suspend}")
    write("plan.lap", DANCING)
    call = "run_tournament('plan.lap', world='stairs.py', libraries='own.py', matches=1, jobs=1, timeout=1)"
    script = f"from posh_arena import run_tournament; print({call}.results[0].outcome)"
    with psutil.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as run:
        try:
            until(lambda: [one.status() for one in run.children()] == [psutil.STATUS_STOPPED])
            time.sleep(1.3)
        finally:
            for one in *run.children(), run:
                one.resume()
        assert run.communicate(timeout=60)[0] == "won\n"
