"""`posh edit` and `abode`."""

import os
import subprocess
import sys

import pytest

from tests.support.qt import needs_qt

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
POSH = "from posh_cli.main import main; main()"
ABODE = "from posh_cli.commands.edit import main; main()"

# Prints the tabs and quits, where the editor would wait for its user.
LOOK = """
from PySide6.QtWidgets import QApplication

def look(application):
    (window,) = [one for one in application.topLevelWidgets() if one.isVisible()]
    for page in window.workspace.pages:
        print(page.file.title, page.file.path is not None, page.view_state.libraries.world_name)
    print("welcome", window.workspace.welcome.isVisible())
    window.close()
    return 0

QApplication.exec = look
"""


def run(folder, code, *arguments, **variables):
    clean = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    homes = {name: str(folder) for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME")}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, env=clean | homes | variables, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [["--help"], ["check", "zergling_rush"], ["edit", "--help"]])
def test_other_commands_do_not_load_qt(tmp_path, arguments):
    spy = "import atexit, sys; atexit.register(lambda: print('Qt:', 'PySide6' in sys.modules))\n"
    done = run(tmp_path, spy + POSH, *arguments)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Qt: False")


@needs_qt
@linux_only
def test_with_no_display_it_says_what_to_do(tmp_path):
    done = run(tmp_path, POSH, "edit")
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "xvfb" in done.stderr


@needs_qt
@linux_only
def test_a_qt_that_cannot_start_gets_a_message_and_not_an_abort(tmp_path):
    done = run(tmp_path, ABODE, QT_QPA_PLATFORM="no-such-platform")
    assert done.returncode == 1
    assert done.stderr.startswith("abode: error: Qt ")


@needs_qt
@linux_only
def test_a_library_that_only_a_window_needs_is_named_too(tmp_path):
    (tmp_path / "ldd").write_text("#!/bin/sh\necho '  libxcb-cursor.so.0 => not found'\n")
    (tmp_path / "ldd").chmod(0o755)
    done = run(tmp_path, ABODE, QT_QPA_PLATFORM="no-such-platform", PATH=str(tmp_path))
    assert "needs libxcb-cursor.so.0" in done.stderr
    assert "apt-get install libxcb-cursor0" in done.stderr


@pytest.mark.parametrize("arguments", [["edit"], ["draw", "passive", "-o", "a.svg"]])
def test_a_missing_system_library_is_named_with_its_package(tmp_path, arguments):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    done = run(tmp_path, POSH, *arguments)
    assert done.returncode == 1
    assert "libEGL.so.1" in done.stderr
    assert "apt-get install libegl1" in done.stderr


@needs_qt
@linux_only
@pytest.mark.parametrize(
    ("arguments", "tabs"),
    [
        ([], ["welcome True"]),
        (["passive", "new.lap"], ["passive.lap False rts", "new.lap True rts", "welcome False"]),
        (["passive", "--world", "wumpus"], ["passive.lap False wumpus", "welcome False"]),
    ],
)
def test_it_opens_what_is_named(tmp_path, arguments, tabs):
    done = run(tmp_path, LOOK + ABODE, *arguments, QT_QPA_PLATFORM="offscreen")
    assert (done.returncode, done.stdout.splitlines()) == (0, tabs)
    assert not (tmp_path / "new.lap").exists()


def test_an_unknown_world_is_refused_before_any_window_opens(tmp_path):
    done = run(tmp_path, ABODE, "--world", "wumpas")
    assert done.returncode == 1
    assert "did you mean 'wumpus'" in done.stderr
