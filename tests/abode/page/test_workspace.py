from pathlib import Path

import pytest

from abode.page.workspace import Workspace
from abode.settings import SettingsStore
from plans import shipped
from posh_arena.recording.format import MAGIC
from tests.abode.user import SAMPLE


def test_a_hidden_panel_stays_hidden_next_time(editing, start):
    editing.menu("View", "Panels", "Library")
    later = start()
    later.open(SAMPLE, "other.lap")
    assert not later.page.library.isVisible()
    assert later.page.inspector.isVisible()


def test_what_cannot_be_opened_says_why(user):
    (user.folder / "bad.lap").write_bytes(b"\xff\xfe\x00\xd8")
    for name, why in ("bad.lap", "UTF-16"), ("none.lap", "no such file"), (".", "directory"):
        assert user.window.workspace.open(Path(name)) is None
        assert why in user.window.workspace.notice.label.text()


def test_the_welcome_view_offers_shipped_plans_as_copies_and_recent_files(user, start):
    examples = user.window.workspace.welcome.examples
    assert examples.count() == len(shipped())
    user.click(user.line(examples, examples.item(1)))
    user.will_answer(user.folder / "mine.lap")
    user.press("Ctrl+S", "Ctrl+W")
    assert (user.folder / "mine.lap").read_bytes() == shipped()["zergling_rush"].read_bytes()
    later = start()
    later.click(
        later.line(later.window.workspace.welcome.recent, later.window.workspace.welcome.recent.item(0))
    )
    assert later.page.file.title == "mine.lap"


@pytest.fixture
def workspace(application, qtbot, tmp_path):
    """With no window, menus or debugger around it."""
    made = Workspace(SettingsStore(tmp_path / "store"))
    qtbot.addWidget(made)
    yield made
    for page in made.pages:
        page.release()


def test_a_new_plan_takes_the_first_free_title(workspace):
    _, second, third = (workspace.new_plan() for _ in range(3))
    assert (workspace.page, third.file.title) == (third, "untitled-3.lap")
    workspace.close_page(second)
    assert workspace.new_plan().file.title == "untitled-2.lap"


def test_a_recording_is_announced_and_gets_no_page(workspace, tmp_path):
    chosen, path = [], tmp_path / "match.lap"
    path.write_bytes(MAGIC)
    workspace.recording_chosen.connect(chosen.append)
    assert workspace.open(path) is None
    assert (chosen, workspace.pages) == ([path], [])
