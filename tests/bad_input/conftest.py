import pytest
from typer.testing import CliRunner

from posh_cli.main import app


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def posh():
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False, color=True)
