import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from abode import dialogs


@pytest.mark.parametrize(
    ("choices", "enter"),
    [
        (["Replace", "Cancel"], "Cancel"),
        (["Discard", "Cancel"], "Cancel"),
        (["Save", "Discard", "Cancel"], "Save"),
    ],
)
def test_enter_never_loses_work(qtbot, monkeypatch, choices, enter):
    monkeypatch.setattr(QMessageBox, "exec", lambda box: box.defaultButton().click())
    parent = QWidget()
    qtbot.addWidget(parent)
    assert dialogs.choose(parent, "Sure?", "", choices) == enter
