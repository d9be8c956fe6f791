"""Matches that raise, hang or kill their worker, and tournaments that are interrupted."""

import json
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event, Thread

import psutil
import pytest

from posh_arena import compare_plans, run_tournament
from posh_arena.tournament.config import make_config
from posh_arena.tournament.schedule import build_schedule
from posh_arena.tournament.storage.store import ResultStore
from posh_arena.workers.pool import open_pool
from tests.posh_arena.tournament.processes import POSH, QUEUE, at_the_gate, has_ended, until

TROUBLE = {"world": "race.py", "libraries": "trouble.py"}


def test_a_primitive_that_raises_hangs_or_kills_costs_that_match_alone():
    line = "tournament stumble.lap --vs walker.lap --world race.py --library trouble.py --matches 12"
    done = subprocess.run([*POSH, *f"{line} --timeout 2 --out kept --json".split()], capture_output=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    (pairing,) = found["pairings"]
    assert [pairing[key] for key in ("matches", "wins", "losses", "faults", "win_rate")] == [
        12,
        7,
        0,
        5,
        7 / 12,
    ]
    faults = [row for row in found["results"] if row["outcome"] == "fault"]
    assert [(row["number"], row["at_fault"]) for row in faults] == [(n, "stumble") for n in (2, 4, 6, 8, 10)]
    causes = "ValueError: a stone", "hung for 2 s, in stumble (trouble.py", "status 7", "signal 9", "Keyboard"
    for row, cause in zip(faults, causes, strict=True):
        assert (row["map"], row["reason"][:7]) == ("flat", "at 0:03")
        assert cause in row["reason"]
        assert cause in done.stderr.decode()
        assert cause in Path("kept/report.html").read_text()


def test_a_worker_keeps_nothing_of_its_last_match():
    Path("count.py").write_text(
        "import gc\nfrom posh import Behaviour, action\n"
        "class Count(Behaviour):\n"
        "    @action\n"
        "    def fly(self):\n"
        "        gc.disable()\n"
        "        self.race.cycle = self.race\n"
        "        races = [one for one in gc.get_objects() if type(one).__name__ == 'Race']\n"
        "        self.race.metres[self.lane] = len(races)\n"
        "        return True\n"
    )
    found = run_tournament(
        "flier.lap", "walker.lap", world="race.py", libraries="count.py", matches=4, jobs=1
    )
    assert [row.score for row in found.results] == [1] * 4


def test_a_plan_that_raises_when_it_is_about_to_lose_gains_nothing(posh):
    line = "tournament quitter.lap runner.lap --world race.py --library trouble.py --matches 8 --out kept"
    assert "4 (4 own)" in posh(line, "--jobs", "1").stdout
    ranking = json.loads(posh("tournament --out kept --json").stdout)["ranking"]
    keys = "plan", "win_rate", "faults", "forfeits", "opponent_forfeits"
    assert [[one[key] for key in keys] for one in ranking] == [
        ["runner", 0.5, 4, 0, 4],
        ["quitter", 0.5, 4, 4, 0],
    ]


def test_a_comparison_counts_a_fault_as_its_plans_loss_even_against_itself():
    found = compare_plans("runner.lap", "quitter.lap", matches=4, jobs=1, **TROUBLE)
    assert (found.a, found.b, found.faults, found.left_out, found.forfeits) == (0.5, 0.5, 4, 0, (0, 2))


def test_with_one_player_a_fault_scores_less_than_any_match():
    Path("solo.py").write_text(
        Path("race.py")
        .read_text()
        .replace("players = 2", "players = 1")
        .replace("return self.m", "return -self.m")
    )
    Path("trouble.py").write_text(
        Path("trouble.py").read_text().replace("self.is_behind()", "self.race.seed > 2")
    )
    options = TROUBLE | {"world": "solo.py", "matches": 4, "jobs": 1}
    found = run_tournament(["quitter.lap", "runner.lap"], **options)
    scores = [row.score for row in found.results if row.score is not None]
    assert [one.plan for one in found.ranking] == ["runner", "quitter"]
    assert found.ranking[1].mean_score == pytest.approx((scores[0] + scores[2] + 2 * (min(scores) - 1)) / 4)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_world_that_cannot_start_on_one_seed_is_no_plans_fault(seed):
    code = Path("race.py").read_text()
    Path("race.py").write_text(code.replace("setup.seed, 0", "setup.seed, 0 // (setup.seed - 2)"))
    found = run_tournament("runner.lap", "walker.lap", world="race.py", matches=6, seed=seed, jobs=1)
    assert [row.blame for row in found.results if row.seed == 2] == ["neither"] * 2
    assert (found.pairings[0].wins, found.pairings[0].faults, found.pairings[0].win_rate) == (4, 2, 1)


def test_code_that_exits_as_it_is_imported_is_an_error_and_not_the_commands_end(posh):
    Path("trouble.py").write_text("import os\nos._exit(0)\n")
    said = posh(QUEUE, status=1).stderr
    assert "loading the libraries and the world ended its worker with exit status 0" in said


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 // (self.seed - 1)", "ZeroDivisionError"),
        ("self.metres[0] *= 1 if self.seed > 1 else 1e999", "inf"),
    ],
)
def test_a_world_that_goes_wrong_costs_that_match_alone(line, cause):
    code = Path("race.py").read_text()
    Path("race.py").write_text(code.replace("self.seconds += 1", f"self.seconds += 1; {line}"))
    found = run_tournament("runner.lap", "walker.lap", world="race.py", matches=4, jobs=1)
    assert [(row.outcome, row.at_fault) for row in found.results] == [("fault", None)] * 2 + [
        ("won", None)
    ] * 2
    assert cause in found.results[0].reason


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_it_resumes_and_leaves_no_worker(posh, ending):
    Path("gate").touch()
    line = f"{QUEUE} --jobs 1 --out kept --json"
    # A shell has its background jobs ignore SIGINT, and their children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen([*POSH, *line.split()], stderr=subprocess.PIPE, text=True, preexec_fn=heed) as command:
        try:
            until(at_the_gate)
            until(lambda: stored() == 4)
            children = command.children(recursive=True)
            for process in [command] if ending == "SIGKILL" else [command, *children]:  # as a shutdown does
                process.send_signal(getattr(signal, ending))
            said = command.communicate(timeout=120)[1]
        finally:
            if command.poll() is None:
                command.kill()
    until(lambda: all(map(has_ended, children)))
    assert "Traceback" not in said
    if ending != "SIGKILL":
        assert command.returncode == 128 + getattr(signal, ending)
        assert "The same command resumes." in said
    Path("gate").unlink()
    resumed = posh(line)
    assert "4 of the 10 matches are already in kept" in resumed.stderr
    assert resumed.stdout == posh(line.replace("kept", "fresh")).stdout


def test_ctrl_c_counts_a_match_that_was_only_just_kept(posh, monkeypatch):
    add = ResultStore.add

    def add_and_stop(store, row):
        add(store, row)
        raise KeyboardInterrupt

    monkeypatch.setattr(ResultStore, "add", add_and_stop)
    assert "Stopped after 1 of 10 matches" in posh(f"{QUEUE} --jobs 1 --out kept", status=130).stderr
    assert stored() == 1


def stored():
    with closing(ResultStore("kept")) as store:
        return len(store.rows(1, 10))


def test_a_pool_stays_warm_and_outlives_a_cancel_and_a_killed_worker():
    schedule = build_schedule(make_config("queue.lap", "walker.lap", TROUBLE | {"matches": 6}))
    matches = [schedule.match(number) for number in range(1, 7)]
    Path("gate").touch()
    others = set(psutil.Process().children())
    with open_pool(1, timeout=600) as pool:
        assert [index for index, _ in pool.play(matches[:2])] == [0, 1]
        (worker,) = set(psutil.Process().children()) - others
        stop = Event()
        Thread(target=lambda: until(at_the_gate) and stop.set()).start()
        assert [index for index, _ in pool.play(matches[2:], stop)] == [0, 1]
        assert Path(f"waiting-{worker.pid}").exists()
        assert [result.winner for _, result in pool.play(matches[:2])] == [0, 1]

        (idle,) = set(psutil.Process().children()) - others
        idle.kill()
        until(lambda: has_ended(idle))
        assert [result.winner for _, result in pool.play(matches[:2])] == [0, 1]
    assert set(psutil.Process().children()) <= others


def test_a_script_is_told_of_progress_and_may_stop():
    stop, told = Event(), []

    def progress(done, total):
        told.append((done, total))
        if done == 3:
            stop.set()

    found = run_tournament("wumpus_explorer", matches=500, jobs=1, progress=progress, stop=stop)
    assert told[:3] == [(1, 500), (2, 500), (3, 500)]
    assert found.matches == len(told) < 500
    with pytest.raises(TypeError, match="no option 'map'"):
        run_tournament("wumpus_explorer", map="4x4")


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "import posh_arena\nprint(posh_arena.run_tournament('wumpus_explorer', jobs=1).matches)"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("50\n", "")
