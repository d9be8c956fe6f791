import pytest


@pytest.fixture
def watch(application, qtbot):
    from tests.abode.mapview.watcher import Watcher

    return lambda recording: Watcher(qtbot, recording)
