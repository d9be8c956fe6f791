"""Tests of the editor skip where Qt cannot load, but in CI they must run."""

import os

import pytest

from abode.app.qt_check import QtUnavailableError, require_qt


def _problem():
    try:
        require_qt()
    except QtUnavailableError as error:
        if os.environ.get("CI") == "true":
            raise
        return str(error)
    return ""


QT_PROBLEM = _problem()
needs_qt = pytest.mark.skipif(bool(QT_PROBLEM), reason=QT_PROBLEM)
