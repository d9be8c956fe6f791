import shlex
import sys
import tomllib

import pytest

from posh_arena.extras import install_advice
from sim.microrts import installation
from tests.support.paths import ROOT

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]


@pytest.mark.parametrize("extra", sorted(EXTRAS.keys() - {"dev", "docs"}))
def test_the_command_installs_an_extras_requirements_for_this_python(extra):
    advice = installation._JPYPE if extra == "microrts" else install_advice(extra)
    assert f"`{extra}`" in advice
    assert shlex.split(advice.partition("run: ")[2]) == [
        sys.executable,
        "-m",
        "pip",
        "install",
        *EXTRAS[extra],
    ]
