import json
import shutil
from pathlib import Path

import pytest

from abode.diagram.folds import Folds
from abode.diagram.index import ItemIndex
from abode.diagram.rows import unfold
from abode.settings import FoldState, MatchChoices, Settings, SettingsStore
from posh import parse_plan
from tests.abode.user import SAMPLE

V1 = Path(__file__).parent / "samples" / "v1"


def test_settings_and_recovery_files_of_version_1_still_open(start, tmp_path):
    shutil.copytree(V1, tmp_path / "store")
    user = start()
    assert user.store.settings == Settings(
        "dark", ["/plans/rush.lap"], ["/plans/mine.py"], (1366, 768), ["library"]
    )
    assert user.text == "((RDC life nil (drives ((rest nil idle)))))\r\n"
    assert (user.page.file.path, user.page.file.encoding) == (Path("/plans/rush.lap"), "utf-8-sig")


def test_folds_of_version_1_still_open_the_same_rows():
    folds = Folds.restored(SettingsStore(V1).folds_of(Path("/plans/rush.lap")))
    names = [row.name for row in unfold(ItemIndex(parse_plan(SAMPLE)), folds)[0].walk()]
    assert (names.count("supply"), names.count("two-overlords")) == (1, 1)


def test_choices_of_version_1_still_open():
    choices = SettingsStore(V1).choices_for("rts")
    assert (choices.opponent, choices.map, choices.speed, choices.match_count) == ("passive", "flat", 8, 60)


def test_choices_are_kept_by_world_and_two_windows_keep_each_other_s(tmp_path):
    first, second = SettingsStore(tmp_path), SettingsStore(tmp_path)
    first.remember("rts", map="flat")
    second.remember("rts", speed=8.0)
    first.remember("rts", opponent="caf\udce9.lap")
    assert second.choices_for("rts") == MatchChoices(map="flat", speed=8.0)
    assert second.choices_for("duel") == MatchChoices()


def test_what_is_written_has_its_version(editing):
    editing.press("Ctrl+]", "End", "Del")
    editing.until(editing.store.autosave_files)
    files = list((editing.folder / "store").rglob("*.json"))
    assert [json.loads(file.read_text())["version"] for file in files] == [1, 1, 1]


@pytest.mark.parametrize(
    "content", [b"", b"{", b"\xff\x00", b"[]", b'{"version": 1, "size": "big", "files": 3}']
)
def test_a_damaged_file_is_ignored(tmp_path, content):
    for name in "settings.json", "folds.json":
        (tmp_path / name).write_bytes(content)
    store = SettingsStore(tmp_path)
    assert (store.settings, store.folds_of(Path("a"))) == (Settings(), None)
    store.save_folds(Path("a"), FoldState(2))
    assert store.folds_of(Path("a")) == FoldState(2)


def test_a_recovery_file_with_a_scenario_still_opens(start, tmp_path):
    shutil.copytree(V1.with_name("v1_scenario"), tmp_path / "store")
    document = start().page.scenario.document
    ours, theirs = document.draft.sides
    assert (document.title, document.draft.map, ours.resources) == ("raid", "flat", {"minerals": 700})
    assert (theirs.groups[0].at, theirs.orders[0].time, document.modified) == ((40, 30), 20, True)


def test_a_newer_release_s_files_are_left_alone(start, tmp_path):
    newer = '{"version": 2, "appearance": "dark", "text": "x"}'
    files = [tmp_path / "store" / name for name in ("settings.json", "folds.json", "recovery/a.json")]
    files[2].parent.mkdir(parents=True)
    for file in files:
        file.write_text(newer)
    user = start()
    user.open(SAMPLE)
    user.press("Ctrl+]")
    assert (len(user.window.workspace.pages), user.store.settings.appearance) == (1, "system")
    assert [file.read_text() for file in files] == [newer] * 3
