import os

import pytest

from tests.support.qt import QT_PROBLEM

os.environ["QT_QPA_PLATFORM"] = "offscreen"


def pytest_configure(config):
    if not QT_PROBLEM:
        config.pluginmanager.import_plugin("pytestqt.plugin")


class _Skipped(pytest.Module):
    def collect(self):
        pytest.skip(QT_PROBLEM)


def pytest_pycollect_makemodule(module_path, parent):
    """The tests import Qt, so without it they must be skipped unread."""
    return _Skipped.from_parent(parent, path=module_path) if QT_PROBLEM else None


@pytest.fixture(scope="session")
def application(qapp, tmp_path_factory):
    from PySide6.QtCore import QSettings

    # Qt's own file dialog keeps settings too.
    folder = str(tmp_path_factory.mktemp("qt"))
    for kind in QSettings.Format.NativeFormat, QSettings.Format.IniFormat:
        QSettings.setPath(kind, QSettings.Scope.UserScope, folder)
    qapp.setStyle("Fusion")
    return qapp


@pytest.fixture
def start(application, qtbot, tmp_path, monkeypatch):
    """Starts an editor, as often as it is called. They share their settings, as a user's would."""
    from tests.abode.user import User

    monkeypatch.chdir(tmp_path)
    users = []

    def starting(size=(1500, 900)):
        users.append(User(qtbot, tmp_path, size))
        return users[-1]

    yield starting
    for user in users:
        user.leave()


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def editing(user):
    """A user with the sample plan open."""
    from tests.abode.user import SAMPLE

    user.open(SAMPLE)
    return user


@pytest.fixture
def hive(user, monkeypatch):
    """A user who has the world `hive` installed, and its `parts/defence.lap` on disk."""
    from abode.library import state
    from tests.abode.hive import DEFENCE, Hive

    others = state.installed_world
    monkeypatch.setattr(state, "installed_world", lambda name: Hive if name == "hive" else others(name))
    (user.folder / "parts").mkdir()
    (user.folder / "parts" / "defence.lap").write_text(DEFENCE)
    return user
