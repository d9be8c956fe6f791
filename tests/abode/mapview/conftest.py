import pytest


@pytest.fixture
def watch(application, qtbot):
    from tests.abode.mapview.map_user import MapUser

    return lambda recording: MapUser(qtbot, recording)
