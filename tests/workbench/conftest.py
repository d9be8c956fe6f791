from textwrap import dedent

import pytest
from typer.testing import CliRunner

from posh_cli.main import app


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in an empty current folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def posh():
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)
