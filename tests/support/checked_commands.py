"""Fixtures that run a line of the `posh` command and check its status. A conftest.py imports them."""

import json

import pytest
from typer.testing import CliRunner

from posh_cli.main import app


@pytest.fixture
def posh():
    def posh(line, *more, status=0):
        done = CliRunner().invoke(app, [*line.split(), *more], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return posh


@pytest.fixture
def posh_json(posh):
    return lambda *arguments: json.loads(posh(*arguments, "--json").stdout)
