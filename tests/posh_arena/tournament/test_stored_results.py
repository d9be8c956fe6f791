"""A folder of results: printing it, what keeps it from resuming, and what is written in and outside it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from posh_arena.libraries import read_libraries
from posh_arena.tournament.config import make_config
from posh_arena.tournament.report import export
from posh_arena.tournament.schedule import build_schedule
from posh_arena.tournament.storage.fingerprint import fingerprint
from posh_arena.workers import code_digests
from tests.support.databases import sql

links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


def keep(sample="results.sqlite"):
    Path("results").mkdir()
    return Path(shutil.move(sample, "results/results.sqlite"))


@pytest.mark.parametrize(
    ("sample", "world", "matches", "win_rate"),
    [
        ("results.sqlite", "race.py", 8, 1),
        ("wumpus-1.sqlite", "wumpus", 5, 0),
        ("rts-1.sqlite", "rts", 2, 1),
        ("results-2.sqlite", "race.py", 4, 0.5),
    ],
)
def test_stored_results_print_with_no_code_and_no_world(posh, monkeypatch, sample, world, matches, win_rate):
    file = keep(sample)
    before = file.read_bytes()
    monkeypatch.setattr("posh.library.loading.loader.Loader.load", None)
    monkeypatch.setattr("posh_arena.match.model.installed_world", None)
    found = json.loads(posh("tournament --out results --json").stdout)
    assert (found["world"], found["matches"], found["ranking"][0]["win_rate"]) == (world, matches, win_rate)
    assert "win rate" in posh("tournament --out results").stdout
    assert list(Path("results").iterdir()) == [file]
    posh("tournament --out results --report")
    assert {one.name for one in Path("results").iterdir()} == {file.name, *export.REPORTS}
    assert file.read_bytes() == before


def test_a_fault_in_format_1_is_the_loss_of_the_plan_that_it_names(posh_json):
    fault = (
        "UPDATE matches SET outcome = 'fault', winner = NULL, score = NULL, opponent_score = NULL, at_fault ="
    )
    file = keep()
    for number, name in (1, "'runner'"), (3, "'walker'"), (5, "NULL"):
        sql(file, f"{fault} {name} WHERE number = {number}")
    found = posh_json("tournament --out results")
    assert [row["blame"] for row in found["results"][:7:2]] == ["plan", "opponent", "neither", None]
    assert found["pairings"][0]["win_rate"] == 2 / 3
    assert posh_json("tournament league.toml") == found
    assert sql(file, "PRAGMA user_version") == [(2,)]


def test_format_1_is_not_resumed_if_a_match_goes_differently(posh):
    sql(file := keep(), "UPDATE matches SET score = 0 WHERE number = 3")
    before = file.read_bytes()
    said = posh("tournament league.toml", status=1).stderr
    assert "What has changed: the engine, since match 3 goes differently" in said
    assert "posh tournament --out results prints them" in said
    assert "Running the Python in race.py, wings.py." in said
    assert file.read_bytes() == before


def changes(monkeypatch, ending, plan="runner.lap", **options):
    """Return the parts of a fingerprint that change when the file with this ending is edited."""

    def current():
        code_digests.engine_digest.cache_clear()
        return fingerprint(build_schedule(make_config(plan, (), {"world": "race.py"} | options)))

    before, read = current(), Path.read_bytes
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", lambda path: read(path) + b"\n" * path.as_posix().endswith(ending))
        after = current()
    code_digests.engine_digest.cache_clear()
    return [part for part in before if before[part] != after[part]]


@pytest.mark.parametrize(
    "file", ["posh/engine/compiler.py", "posh/plan/reader.py", "posh_arena/match/runner.py"]
)
def test_the_fingerprint_covers_the_engine(monkeypatch, file):
    assert changes(monkeypatch, file) == ["the engine"]


def test_the_engines_files_exist_and_the_report_is_not_among_them(monkeypatch):
    assert all((code_digests.TOOLKIT_ROOT / name).exists() for name in code_digests._ENGINE)
    assert changes(monkeypatch, "report/tables.py") == []


@pytest.mark.parametrize("file", ["site/helper.py", "site/deeper/inner.py", "sim/duel/rules.py"])
def test_the_fingerprint_covers_what_a_library_imports_from_elsewhere(monkeypatch, write, file):
    write("site/helper.py", "import deeper.inner\nimport behaviours.duel")
    write("site/deeper/inner.py", "raise SystemExit")
    write("wings.py", Path("wings.py").read_text() + "\ndef later():\n    import helper, missing\n")
    monkeypatch.syspath_prepend("site")
    assert changes(monkeypatch, file, libraries="wings.py") == [
        "a module that the world or a library imports"
    ]


def test_the_fingerprint_covers_the_data_that_a_worlds_file_lists(monkeypatch, write):
    write("track.csv", "1")
    write("race.py", Path("race.py").read_text() + "\nRace.source_files = lambda: ['track.csv']\n")
    assert changes(monkeypatch, "track.csv") == ["the world's other source files"]


def test_a_file_that_a_plan_uses_is_played_as_it_was_and_must_not_change(posh, write):
    write("parts/pace.lap", "; lap: 2\n((AP pace (run)))")
    write("user.lap", '; lap: 2\n((use "parts/pace.lap") (RDC life (drives ((go pace)))))')
    line = "tournament user.lap --vs walker.lap --world race.py --matches 1 --jobs 1 --out kept"
    posh(line)
    write("parts/pace.lap", "; lap: 2\n((AP pace (walk)))")
    assert "What has changed: a file that 'user' uses." in posh(line, status=1).stderr
    assert "user wins" in posh("tournament --out kept --match 1 --world race.py").stdout


def test_moving_a_library_changes_no_digest(write):
    digests = {
        code_digests.imports_digest(read_libraries(write(f"{folder}/own.py", "import msgspec")))
        for folder in "ab"
    }
    assert len(digests) == 1


@links
def test_a_report_that_is_a_link_is_replaced_and_its_target_is_kept(posh, write):
    keep()
    for name in export.REPORTS:
        Path("results", name).symlink_to(write(f"mine-{name}", "mine").absolute())
    posh("tournament league.toml")
    assert [Path(f"mine-{name}").read_text() for name in export.REPORTS] == ["mine"] * 3
    assert not any(Path("results", name).is_symlink() for name in export.REPORTS)


@links
@pytest.mark.parametrize("name", ["results.sqlite", "results.sqlite-journal"])
def test_no_database_is_written_through_a_link(posh, name):
    Path("results").mkdir()
    Path("results", name).symlink_to("../outside")
    assert f"{name}' is a link" in posh("tournament league.toml", status=1).stderr
    assert not Path("outside").exists()


def test_a_file_that_cannot_be_written_costs_only_a_warning(posh):
    keep()
    Path("results/matches.csv").mkdir()
    done = posh("tournament league.toml")
    assert "warning: cannot write" in done.stderr
    assert "Ranking" in done.stdout
    assert Path("results/report.html").exists()


def test_nothing_stored_names_this_machines_folders_and_no_name_reaches_the_terminal_raw(posh, folder):
    name = "quitter" if sys.platform == "win32" else "quit\x1b[2Jter"
    Path("quitter.lap").rename(f"{name}.lap")
    files = [os.fspath(folder / one) for one in (f"{name}.lap", "race.py", "trouble.py")]
    done = posh(
        "tournament --matches 2 --jobs 1 --out kept", files[0], "--world", files[1], "--library", files[2]
    )
    assert "\x1b" not in done.output
    assert 'trouble.py", line' in sql("kept/results.sqlite", "SELECT trace FROM matches")[0][0]
    for file in Path("kept").iterdir():
        assert os.fsencode(folder.parent) not in file.read_bytes()
    again = posh("tournament --out kept --match 1 --world race.py --library trouble.py", status=1)
    assert "raised AssertionError" in again.output
