"""What the editor keeps of the matches that it has played."""

import gzip
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from posh_arena.experiments import history as history_module
from posh_arena.experiments.cache import FILE, MatchCache
from posh_arena.experiments.history import History, Series
from posh_arena.match.runner import Runner
from posh_arena.tournament.comparison import compare_rows
from posh_arena.tournament.config import make_config
from posh_arena.tournament.rows import row_of
from posh_arena.tournament.schedule import build_schedule
from tests.posh_arena.tournament.conftest import SAMPLES

SAMPLE = Path(__file__).with_name("samples") / "history-1.json.gz"


class InProcess:
    def call(self, function, *arguments):
        return function(*arguments)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def schedule_of(plans=("runner.lap", "walker.lap"), vs="walker.lap", **options):
    return build_schedule(
        make_config(plans, vs, {"world": "race.py", "matches": 4} | options), round_robin=False
    )


def rows_of(schedule):
    return [row_of(schedule, n, Runner(schedule.match(n)).finish()) for n in range(1, schedule.total + 1)]


def known(schedule, adding=()):
    with closing(MatchCache(Path("cache"), schedule, InProcess())) as cache:
        for row in adding:
            cache.add(row)
        return cache.rows()


def test_a_match_is_known_under_any_name_and_number():
    first = schedule_of()
    assert known(first, rows_of(first)) == rows_of(first)
    shutil.copy("walker.lap", "copy.lap")
    longer = schedule_of(["copy.lap"], ["runner.lap", "walker.lap"], matches=6)
    assert known(longer) == rows_of(longer)[1:8:2]


def edit(name):
    Path(name).write_text(Path(name).read_text() + "\n")
    return {}


@pytest.mark.parametrize(
    "change",
    [
        lambda: {"seed": 3},
        lambda: {"maps": "hilly"},
        lambda: {"limit_seconds": 5},
        lambda: {"libraries": "wings.py"},
        lambda: edit("race.py"),
        lambda: edit("walker.lap"),
    ],
)
def test_whatever_decides_a_match_makes_it_another(change):
    known(first := schedule_of(), rows_of(first))
    assert known(schedule_of(**change())) == []


def test_faults_and_matches_that_do_not_repeat_are_not_kept():
    first = schedule_of()
    assert known(first, [replace(row, outcome="fault") for row in rows_of(first)]) == []
    Path("race.py").write_text(
        Path("race.py").read_text().replace("players = 2", "players, deterministic = 2, False")
    )
    second = schedule_of()
    assert known(second, rows_of(second)) == []


def test_a_damaged_cache_is_started_afresh():
    Path("cache").mkdir()
    Path("cache", FILE).write_text("not a database" * 99)
    first = schedule_of()
    assert known(first, rows_of(first)) == rows_of(first)


def history_of(plan):
    history = History(Path("history"))
    history.follow(plan and Path(plan))
    return history


def series(plan="runner.lap"):
    return Series("comparison", schedule := schedule_of([plan, "walker.lap"]), rows_of(schedule))


def test_a_history_numbers_the_versions_keeps_the_latest_and_follows_a_first_save(monkeypatch):
    monkeypatch.setattr(history_module, "MAX_ENTRIES", 3)
    history = history_of(None)
    history.add(series("walker.lap"), 1)
    history.follow(Path("mine.lap"))
    assert len(history_of("mine.lap").entries) == 1
    for time, plan in enumerate(["runner.lap", "walker.lap", "runner.lap", "runner.lap"], 2):
        history.add(series(plan), time)
    entries = history_of("mine.lap").entries
    assert [(one.time, one.revision) for one in entries] == [(2, 2), (3, 1), (4, 2)]
    assert entries[0].series() == series()
    assert history_of("other.lap").entries == []


def test_a_history_of_format_1_still_opens_beside_files_that_cannot_be_read():
    history_of("mine.lap").add(series(), 1)
    (own,) = Path("history").glob("*/*")
    shutil.copy(SAMPLE, own)
    own.with_name("cut.json.gz").write_bytes(SAMPLE.read_bytes()[:99])
    later = gzip.decompress(SAMPLE.read_bytes()).replace(b'"version":1', b'"version":2')
    own.with_name("later.json.gz").write_bytes(gzip.compress(later))
    (entry,) = history_of("mine.lap").entries
    assert (entry.revision, entry.text) == (1, Path("runner.lap").read_text())
    assert entry.conditions == "against walker on flat from seed 1"
    assert entry.figure.startswith("100% of 4")
    comparison = compare_rows(entry.series().schedule, entry.series().rows)
    assert (comparison.plans, comparison.a, comparison.b) == (("runner", "walker"), 1, 0.5)
