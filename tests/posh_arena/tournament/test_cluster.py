"""On a real scheduler with two workers, all on loopback, in a folder that has none of the user's files."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.posh_arena.tournament.processes import POSH, QUEUE, at_the_gate, has_ended, until

pytest.importorskip("distributed")
LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


@pytest.fixture
def dask(folder, monkeypatch):
    """Starts Dask's own commands, and ends them with all their children."""
    (folder / "elsewhere").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder / "elsewhere"))
    started = []

    def dask(line):
        command = [sys.executable, "-m", "dask", *line.split(), *LOOPBACK.split()]
        started.append(psutil.Popen(command, cwd="elsewhere"))
        return started[-1]

    yield dask
    for process in started:
        end(process)


def end(process):
    if process.poll() is None:
        for one in process, *process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                one.kill()
        process.wait()


def address():
    with suppress(OSError, ValueError):
        return json.loads(Path("elsewhere/scheduler.json").read_text())["address"]
    return None


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(dask, posh_json):
    scheduler = dask("scheduler --port 0 --scheduler-file scheduler.json")
    there = until(address)
    nannies = [dask(f"worker {there} --nthreads 1") for _ in range(2)]

    def on_the_cluster(line):
        command = [*POSH, *line.split(), "--scheduler", there, "--json"]
        return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def finished(command, status=0):
        try:
            out, err = command.communicate(timeout=120)
        finally:
            end(command)
        assert command.returncode == status, err
        return json.loads(out) if out else err

    expected = posh_json(f"{QUEUE} --jobs 1")
    Path("elsewhere/gate").touch()
    command = on_the_cluster(QUEUE)
    player = until(lambda: at_the_gate("elsewhere"))[0]
    worker = player.parent()
    (nanny,) = (one for one in nannies if one.pid == worker.ppid())
    nanny.kill()
    worker.kill()
    until(lambda: has_ended(player))
    Path("elsewhere/gate").unlink()
    assert finished(command) == expected

    line = "tournament stumble.lap --vs walker.lap --world race.py --library trouble.py --seed 3 --matches 2"
    rows = finished(on_the_cluster(line))["results"]
    assert [(row["outcome"], "status 7" in row["reason"]) for row in rows] == [
        ("won", False),
        ("fault", True),
    ]
    (survivor,) = (one for one in nannies if one is not nanny)
    workers = [child for child in survivor.children() if "spawn_main" in " ".join(child.cmdline())]
    assert [worker.children() for worker in workers] == [[]]

    for file in Path("elsewhere").glob("waiting-*"):
        file.unlink()
    Path("elsewhere/gate").touch()
    command = on_the_cluster(QUEUE)
    until(lambda: at_the_gate("elsewhere"))
    end(scheduler)
    said = finished(command, status=1)
    assert "lost the scheduler" in said
    assert "Traceback" not in said


def test_a_cluster_tunes_to_the_same_plan_with_a_used_file(dask, posh_json):
    dask("scheduler --port 0 --scheduler-file scheduler.json")
    there = until(address)
    dask(f"worker {there} --nthreads 1")
    shutil.copytree(Path(__file__).parents[1] / "tuning" / "samples", ".", dirs_exist_ok=True)
    Path("bow.lap").write_text("((AP bend (pull)))")  # which the worker's folder lacks
    archer = (
        Path("archer.lap")
        .read_bytes()
        .replace(b"lap: 1", b"lap: 2")
        .replace(b"true))) pull", b"true))) bend")
    )
    Path("archer.lap").write_bytes(archer.replace(b"(SDC", b'(use "bow.lap") (SDC'))
    line = "tune archer.lap --world archery.py --generations 2 --matches 1 --test-matches 2 --population 4"
    here, text = posh_json(f"{line} -o t.lap --jobs 1"), Path("t.lap").read_text()
    Path("t.lap").unlink()
    assert here["changes"]
    assert posh_json(f"{line} -o t.lap --scheduler {there}") == here
    assert Path("t.lap").read_text() == text


def test_a_match_that_costs_every_worker_it_is_sent_to_is_one_fault(dask, posh_json, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    dask("scheduler --port 0 --scheduler-file scheduler.json")
    dask(f"worker {until(address)} --nthreads 1")
    found = posh_json(f"{QUEUE.replace('queue', 'end_host')} --matches 4 --scheduler {address()}")
    assert [row["blame"] for row in found["results"]] == [None, None, "neither", None]


def test_an_address_that_is_none_is_explained(posh):
    assert "address is empty" in posh("tournament wumpus_explorer --scheduler", "", status=1).stderr
    said = posh("tournament wumpus_explorer --scheduler tcp://127.0.0.1:port", status=1).stderr
    assert "cannot reach a Dask scheduler" in said


def test_without_dask_it_says_how_to_get_it(posh, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "posh_arena.workers.cluster", raising=False)
    assert "install 'distributed>=" in posh("tournament wumpus_explorer --scheduler", "", status=1).stderr
