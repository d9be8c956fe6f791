"""`posh tune` as its user meets it."""

import json
import signal
import subprocess
from pathlib import Path
from runpy import run_path

import pytest

from posh_arena.tuning.fitness import MatchFitness, load_fitness
from posh_arena.tuning.journal import TuningJournal
from tests.posh_arena.tournament.processes import POSH, at_the_gate, has_ended, until
from tests.support.databases import sql

LIST = "tune archer.lap --world archery.py --list"
TUNE = "tune archer.lap --world archery.py --generations 3 --matches 2 --test-matches 4 --population 4"


def names(posh_json, options=""):
    return [row["name"] for row in posh_json(f"{LIST} {options}")["tunable"] if row["tuned"]]


def test_tests_of_truth_and_equality_and_unused_definitions_are_left_alone(posh, posh_json):
    assert names(posh_json) == ["Archer.aim", "Archer.arrows", "rest.wind", "rest.period", "shoot.draw"]
    usual, others = posh(LIST).stdout.split("Tuned only if named")
    assert "0..280" in usual
    assert [line.split()[0] for line in others.splitlines()[2:]] == ["rest.awake", "Archer.grip"]


def test_names_pick_families_and_bounds_narrow_them(posh_json):
    assert names(posh_json, "--only draw --only periods") == ["rest.period", "shoot.draw"]
    assert names(posh_json, "--only Archer") == ["Archer.aim", "Archer.arrows", "Archer.grip"]
    rows = posh_json(f"{LIST} --bounds Archer.grip=.25..0.5 --bounds Archer=0..1")["tunable"]
    assert [(row["low"], row["high"]) for row in rows if row["name"].startswith("Archer")] == [
        (0, 1),
        (0, 1),
        (0.25, 0.5),
    ]
    Path("twice.lap").write_text("((SDC life (drives ((go (trigger ((draw 2 >) (draw 9 <))) pull)))))")
    rows = posh_json("tune twice.lap --world archery.py --list --only go.draw.2")["tunable"]
    assert [(row["name"], row["value"]) for row in rows if row["tuned"]] == [("go.draw.2", 9)]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("", 2, "--output"),
        ("-o t.lap --bounds shoot=0,5..2", 2, "--bounds"),
        ("-o t.lap --only shot", 1, "did you mean 'shoot'?"),
        ("-o t.lap --bounds shoot=9..2", 1, "the lower first"),
        ("-o t.lap --bounds shoot=0.2..0.8", 1, "write 70.0 in the plan"),
        ("-o t.lap --bounds shoot=0..1e300", 1, "too wide"),
        ("-o t.lap --bounds periods=-1..4", 1, "at least 0"),
        ("-o t.lap --bounds Archer.aim=0..6", 1, "at most 5"),
        ("-o t.lap --only rest --bounds shoot=1..9", 1, "not among those to tune"),
        ("-o t.lap --spread nan", 1, "the spread"),
        ("-o t.lap --vs archer.lap", 1, "one player"),
        ("-o t.lap --fitness archery.py", 1, "no function called 'fitness'"),
        ("-o t.lap --fitness archery.py:Archery", 1, "two arguments"),
        ("-o t.lap --out archer.lap", 1, "need a folder"),
        ("-o archer.lap", 1, "one of the plans"),
        ("-o archery.py", 1, "will not be written over"),
        ("-o nowhere/t.lap", 1, "no folder"),
        ("-o .", 1, "is a folder"),
    ],
)
def test_a_mistake_shows_before_any_match(posh, pool, options, status, words):
    before = set(Path().iterdir())
    assert words in posh(f"{TUNE} {options}", status=status).stderr
    assert (pool.played, set(Path().iterdir())) == ([], before)


def test_the_output_is_neither_a_used_file_nor_journalled_through_a_link(posh, pool, write):
    write("part.lap", "; lap: 2\n((AP shot (pull)))")
    write("user.lap", '; lap: 2\n((use "part.lap") (RDC life (drives ((go (trigger ((draw 9 <))) shot)))))')
    line = TUNE.replace("archer.lap", "user.lap")
    assert "one of the plans" in posh(f"{line} -o part.lap", status=1).stderr
    Path("t.lap.tuning").symlink_to("outside")
    assert "is a link" in posh(f"{line} -o t.lap", status=1).stderr
    assert not Path("outside").exists()


def test_a_plan_with_no_numbers_is_told_so(posh):
    Path("bare.lap").write_text("((SDC life (drives ((go (trigger ()) pull)))))")
    assert "such as --only Archer.aim" in posh("tune bare.lap --world archery.py -o t.lap", status=1).stderr


def test_ctrl_c_loses_nothing_and_nothing_else_is_mixed_in(posh, posh_json, pool):
    Path("fit.py").write_text(
        "def far(result, player):\n    print('noise')\n    return result.players[0].score\n"
    )
    Path("own.py").write_text("from posh import Library\nown = Library(senses={'own': lambda: 1})\n")
    line = f"{TUNE} --fitness fit.py:far --library own.py -o t.lap"
    whole, text, total = posh_json(line), Path("t.lap").read_bytes(), len(pool.played)
    assert whole.keys() >= {"measure", "before", "after", "interval", "changes"}
    Path("t.lap").unlink()

    pool.played, pool.interrupt_at = [], 20
    assert "The same command resumes" in posh(line, status=130).stderr
    assert not Path("t.lap").exists()
    for file, words in ("archer.lap", "the plan"), ("own.py", "the libraries"), ("fit.py", "the fitness"):
        before = Path(file).read_bytes()
        Path(file).write_bytes(before + b"# more\n")
        assert f"What has changed: {words}" in posh(line, status=1).stderr
        Path(file).write_bytes(before)
    for option in "--seed 2", "--only shoot", "--matches 3", "--spread 0.1", "--population 5", "--limit 0:30":
        assert "of another search" in posh(f"{line} {option}", status=1).stderr

    pool.interrupt_at = None
    assert (posh_json(line), Path("t.lap").read_bytes(), len(pool.played)) == (whole, text, total)
    assert not Path("t.lap.tuning").exists()


def test_a_kept_search_can_be_made_longer(posh, posh_json, pool):
    report = posh(f"{TUNE} -o t.lap --out kept")
    assert "Generation 3 of 3" in report.stderr
    assert "Mean score over 4 matches on unseen seeds" in report.stdout
    pool.played = []
    longer = posh_json(f"{TUNE} -o t.lap --out kept --generations 4")
    assert {match.setup.seed for match in pool.played if match.setup.seed > 2_000_000} == {
        2_000_007,
        2_000_008,
    }
    assert longer == posh_json(f"{TUNE} -o t.lap --generations 4")


def test_a_killed_search_resumes_to_the_same_result_with_other_jobs(posh_json, request):
    Path("gate").touch()
    with subprocess.Popen(
        [*POSH, *TUNE.split(), "-o", "t.lap", "--jobs", "1"], stderr=subprocess.DEVNULL
    ) as run:
        try:
            [worker] = until(at_the_gate)
        finally:
            run.send_signal(signal.SIGKILL)
    until(lambda: has_ended(worker))
    Path("gate").unlink()
    command = [*POSH, *TUNE.split(), "-o", "t.lap", "--jobs", "2", "--json"]
    resumed = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Resuming" in resumed.stderr
    request.getfixturevalue("pool")
    assert json.loads(resumed.stdout) == posh_json(f"{TUNE} -o u.lap")
    assert Path("t.lap").read_bytes() == Path("u.lap").read_bytes()


def test_a_candidate_that_raises_or_kills_its_worker_costs_only_itself(posh):
    options = "--only Archer.grip --generations 1 --population 12 --spread 0.3 --matches 1 --jobs 1 --json"
    done = posh(f"{TUNE} {options} -o t.lap")
    assert "the bow slipped" in done.stderr
    assert "exit status 3" in done.stderr
    result = json.loads(done.stdout)
    assert (result["faults_after"], 0.3 <= result["changes"][0]["after"] < 0.5) == (0, True)


def test_the_first_format_still_opens_and_a_damaged_record_is_explained(posh, pool):
    journal = TuningJournal(Path("tuning.sqlite"), {"the seed": "1"})
    assert (journal.resumed, journal.get("a 1 1"), journal.get("a 1 2").fault) == (
        2,
        MatchFitness(1, 1.25),
        "it fell",
    )
    journal.close()
    Path("t.lap.tuning").write_text("not a database" * 100)
    assert "is damaged" in posh(f"{TUNE} -o t.lap", status=1).stderr


@pytest.mark.parametrize("is_changed", [False, True])
def test_a_journal_of_the_first_format_resumes_if_its_matches_go_the_same(posh, pool, is_changed):
    Path("kept").mkdir()
    file = Path("search-1.sqlite").rename("kept/tuning.sqlite")
    if is_changed:
        sql(file, "UPDATE marks SET mark = '{}'")
    done = posh(f"{TUNE} -o t.lap --out kept --generations 2", status=int(is_changed))
    assert ("What has changed: the engine" in done.stderr) == is_changed
    assert sql(file, "PRAGMA user_version") == [(1 if is_changed else 2,)]
    assert len(pool.played) == 10  # the first generation


def test_a_fitness_file_moves_no_file_and_its_folder_is_not_stored(posh, pool, write, folder):
    write("data/t.lap", "mine")
    body = "    os.chdir('data')\n    return 1 / (result.seed % 2)\n"
    write("fit.py", f"import os\nos.chdir('data')\ndef fitness(result, player):\n{body}")
    posh(f"{TUNE} -o t.lap --out kept --fitness fit.py --matches 3")
    assert (Path("t.lap").exists(), Path("data/t.lap").read_text()) == (True, "mine")
    stored = Path("kept/tuning.sqlite").read_bytes()
    assert (b"fit.py" in stored, str(folder).encode() in stored) == (True, False)


def test_a_scripts_function_is_known_by_what_it_reads():
    def weighted(weight):
        return lambda result, player: weight * result.game_seconds

    first, same, other = (load_fitness(weighted(weight)).identity for weight in (1, 1, 2))
    assert first == same != other


def test_a_scripts_function_keeps_the_identity_that_released_journals_hold():
    source = "def fitness(result, player):\n    return WEIGHT * result.game_seconds\n"
    for generations in 3, 40:
        Path(f"script{generations}.py").write_text(f"WEIGHT = 2\n{source}GENERATIONS = {generations}\n")
        assert load_fitness(run_path(f"script{generations}.py")["fitness"]).identity == f"{source}[2]"
