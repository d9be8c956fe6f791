import os
import subprocess
import sys

import psutil
import pytest

from abode.library.introspection import installed_inventory
from abode.library.stubs import StubError, write_stub
from abode.panels.code_view import CodeView
from abode.panels.library_tree import wrapped
from abode.style.theme import width_of
from plans import shipped
from posh import parse_plan
from posh_arena.checking import diagnose
from posh_arena.libraries import catalogue_for
from posh_arena.registry import find_world, world_names
from tests.abode.user import SAMPLE

MINE = '''\
import os
from pathlib import Path

from behaviours.rts import RtsBehaviour
from posh import sense

Path(__file__).with_name("pid").write_text(str(os.getpid()))


class Mood(RtsBehaviour):
    @sense
    def is_bold(self) -> bool:
        """Feels <brave>."""
        return True
'''


def add_library(user, code):
    (user.folder / "mine.py").write_text(code)
    user.will_answer(user.folder / "mine.py")
    user.menu("World", "Add a library…")


def loaded(user):
    user.until(lambda: not user.page.view_state.libraries.loading, seconds=60)


def test_a_library_is_read_in_another_process_and_again_when_it_changes(user):
    user.open(SAMPLE.replace("drone_count 9 <", "is_bold 5 >"))
    assert "is_bold" in user.problems[0]
    add_library(user, MINE)
    loaded(user)
    assert int((user.folder / "pid").read_text()) != os.getpid()
    assert "true or false" in user.problems[0]
    user.in_library("is_bold")
    assert "Feels <brave>." in user.page.library.about.text()
    (user.folder / "mine.py").write_text(MINE.replace("-> bool", "-> int"))
    user.until(
        lambda: not user.page.view_state.libraries.loading and user.problems == ["None found."], seconds=60
    )
    user.press("F12")
    assert "@sense" in user.window.findChild(CodeView).text.textCursor().block().text()


def test_a_library_loads_when_a_file_comes_back_joins_a_package_or_is_written_after_its_import(user):
    def sense_called(name):
        return MINE.replace("is_bold", name).replace("Mood", name.title())

    package = user.folder / "own" / "moods"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("from . import later\n")
    user.window.workspace.libraries = [str(package.parent)]
    user.open(SAMPLE)
    libraries = user.page.view_state.libraries
    user.until(lambda: libraries.failure)
    (package / "later.py").write_text(sense_called("late"))
    user.until(lambda: "late" in libraries.by_name)
    (package / "new.py").write_text(sense_called("fresh"))
    user.until(lambda: "fresh" in libraries.by_name)
    moved = package.parent.rename(user.folder / "away")
    user.until(lambda: libraries.failure)
    moved.rename(package.parent)
    user.until(lambda: "fresh" in libraries.by_name)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import os\nos._exit(7)", "status 7"),
        ("raise ValueError('no luck')", "no luck"),
        ("while True:\n    __import__('time').sleep(1)", "still being imported"),
    ],
)
def test_a_library_that_crashes_or_hangs_cannot_take_the_editor_down(editing, monkeypatch, code, said):
    monkeypatch.setattr("abode.library.state.TIME_LIMIT_SECONDS", 1.5 if "while" in code else 60)
    add_library(editing, code)
    editing.press("End", "Del")
    assert len(editing.ranks()) == 4
    loaded(editing)
    assert said in editing.problems[0]
    assert "spawn_drone" in editing.page.view_state.libraries.by_name


def test_closing_a_tab_ends_its_worker(editing):
    before = set(psutil.Process().children())
    add_library(editing, "import time\ntime.sleep(600)")
    assert set(psutil.Process().children()) - before
    editing.press("Ctrl+W")
    editing.until(lambda: set(psutil.Process().children()) <= before)


def test_a_missing_primitive_gets_a_stub_that_loads(user):
    user.open(SAMPLE.replace("drone_count", "courage"))
    user.click("drones")
    user.will_answer(user.folder / "mine.py")
    user.push("Write the missing sense")
    loaded(user)
    assert user.problems == ["None found."]
    assert "def courage(self) -> float:" in (user.folder / "mine.py").read_text()
    assert "(RtsBehaviour):" in (user.folder / "mine.py").read_text()


@pytest.mark.parametrize(
    "code",
    [
        "",
        "#!/usr/bin/env python\n",
        MINE,
        MINE.replace("\n", "\r\n").replace("    ", "\t").rstrip(),
        MINE + "\n\ndef helper():\n    pass\n",
        '"""Words."""\nfrom __future__ import annotations\n',
    ],
)
def test_a_stub_fits_into_the_file_that_is_there(tmp_path, code):
    file = tmp_path / "mine.py"
    file.write_bytes(code.encode())
    line = write_stub(file, "charge", "action", "bool", ("posh", "Behaviour"))
    after = file.read_bytes().decode()
    assert "def charge" in after.splitlines()[line - 1]
    assert set(code.splitlines()) <= set(after.splitlines())
    assert after.count("\r\n") == (after.count("\n") if "\r" in code else 0)
    assert "charge" in catalogue_for(None, [file])[0].actions


@pytest.mark.parametrize(
    ("code", "name", "why"),
    [("def (", "go", "syntax error"), (MINE, "go-on", "Python method"), (MINE, "is_bold", "already has")],
)
def test_a_stub_that_cannot_be_written_leaves_the_file_alone(tmp_path, code, name, why):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(StubError, match=why):
        write_stub(tmp_path / "mine.py", name, "sense", "bool", ("posh", "Behaviour"))
    assert (tmp_path / "mine.py").read_text() == code


@pytest.mark.parametrize("world", world_names())
def test_the_world_is_guessed_from_the_names(user, world):
    text = shipped()[find_world(world).default_plan].read_text()
    user.open(text.replace(f"; world: {world}\n", ""))
    assert f"{world} (guessed)" in user.window.menus.world_button.text()


def test_picking_a_world_writes_it_into_the_plan(user):
    user.open("; world: atlantis\n((RDC life nil (drives ((a (trigger ((hungry))) eat)))))")
    assert "atlantis" in user.problems[0]
    user.menu("World", "wumpus")
    user.until(lambda: "hungry" in user.problems[0])
    assert user.plan.world == "wumpus"
    user.menu("World", "Guess")
    user.until(lambda: "Pick a world" in user.problems[0])
    assert user.plan.world is None


def test_the_checks_find_the_same_with_plain_data_as_with_the_library():
    plan = parse_plan(SAMPLE.replace("is_attacking 0 =", "is_attacking 5 >").replace("9 <", "2.5 ="))
    world = find_world("rts")
    found = diagnose(plan, world, installed_inventory(world).catalogue())
    assert found == diagnose(plan, world, catalogue_for(world, [])[0])
    assert len(found) >= 2


def test_a_misspelt_parameter_is_found_with_plain_data():
    plan = parse_plan("; parameter: Driver.wieghts = 1\n((RDC life (drives ((drive drive_by_network)))))")
    world = find_world("maze")
    found = diagnose(plan, world, installed_inventory(world).catalogue())
    assert [one.code for one in found] == ["unknown-parameter"]


def test_a_long_name_wraps_in_the_library(application):
    name = "has_completed_" + "x" * 40 + "_den"
    lines = wrapped(name, "code", 120)
    assert "".join(line.strip() for line in lines) == name
    assert max(width_of(line, "code") for line in lines) <= 120


def test_opening_a_plan_does_not_load_numba(tmp_path):
    script = (
        "import sys; from pathlib import Path; from PySide6.QtWidgets import QApplication\n"
        "from abode.settings import SettingsStore as Store\n"
        "from abode.app.window import Window; from plans import shipped\n"
        "application = QApplication([]); window = Window(Store(Path(sys.argv[1])))\n"
        "page = window.workspace.open(shipped()['zerg_standard'])\n"
        "print(page.view_state.libraries.world_name, 'numba' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["rts", "False"]


def test_rules_add_primitives_and_wrong_ones_are_reported(user):
    user.open(SAMPLE.replace("drone_count", "brute_count"))
    libraries, rules = user.page.view_state.libraries, user.folder / "rules.toml"
    assert (libraries.inventory.accepts_rules, libraries.inventory.accepts_races) == (True, True)
    rules.write_text('version = 1\n[units.brute]\nlike = "zergling"\n')
    libraries.set_rules(str(rules))
    loaded(user)
    assert (user.problems, libraries.by_name["spawn_brute"].race) == (["None found."], "zerg")
    rules.write_text("version = 1\n[unit.brute]\n")
    user.until(lambda: libraries.rules_error, seconds=60)
    assert ("rules.toml" in libraries.rules_error, libraries.failure) == (True, "")
    assert libraries.inventory.accepts_rules


def test_a_library_folder_is_followed_as_its_files_go_and_come(user):
    folder = user.folder / "mine"
    folder.mkdir()
    (folder / "mood.py").write_text(MINE)
    user.open(SAMPLE)
    libraries = user.page.view_state.libraries
    libraries.use([str(folder)], None)
    libraries._stop_worker()  # only the last load is worth waiting for
    folder.rename(user.folder / "away")
    user.until(lambda: libraries.loading)
    libraries._stop_worker()
    (user.folder / "away").rename(folder)
    user.until(lambda: libraries.loading)
    (folder / "more.py").write_text(MINE.replace("is_bold", "is_calm").replace("Mood", "More"))
    user.until(lambda: {"is_bold", "is_calm"} <= libraries.by_name.keys(), seconds=60)
