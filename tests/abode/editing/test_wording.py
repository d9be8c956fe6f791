import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from abode import dialogs
from abode.editing.editor import describe_problem
from posh import parse_plan
from posh.plan.checks import check_plan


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


def test_a_problem_quotes_clauses_as_a_designer_types_them():
    (problem,) = check_plan(parse_plan("((RDC life (drives ((a (trigger ((n 5 >) (n 2))) idle)))))"))
    assert "'n == 2' contradicts 'n > 5'" in describe_problem(problem)
    assert "'(n 2)' contradicts '(n 5 >)'" in describe_problem(problem, in_source=True)
