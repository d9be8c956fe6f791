from PySide6.QtCore import QSize

from abode.app.window import initial_size


def test_the_window_leaves_room_on_a_small_screen_for_its_title_bar():
    assert initial_size(None, QSize(1366, 768)).height() <= 768 - 30
    assert initial_size((900, 600), QSize(1366, 768)) == QSize(900, 600)
