import gc
from contextlib import suppress
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from posh_cli.main import app
from tests.support.depth import THOROUGH, tries
from tests.support.worlds import KITCHEN, NEST

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "seeded",
    max_examples=tries(50),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
if not THOROUGH:
    # Hypothesis would parse all our source for constants to try, which takes seconds and alters its examples.
    with suppress(ImportError):
        from hypothesis.internal.conjecture import providers

        providers.is_local_module_file = lambda _: False

gc.set_threshold(100_000, 5, 10)  # as in the editor and the workers


def pytest_collection_finish():
    gc.freeze()  # or every full collection would search the modules and the tests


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
    return lambda *arguments, color=False: CliRunner().invoke(
        app, arguments, catch_exceptions=False, color=color
    )


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def nest(write):
    """Puts nest.py in the current folder."""
    write("nest.py", NEST)


@pytest.fixture
def kitchen(write):
    """Puts kitchen.py in the current folder."""
    write("kitchen.py", KITCHEN)


@pytest.fixture
def cook(kitchen, write, posh):
    """Records a plan in the kitchen, as k.replay."""

    def cook(drives, definitions="", *options):
        write("cook.lap", f"({definitions} (RDC life (drives {drives})))")
        return posh("play", "cook.lap", "--world", "kitchen.py", "--replay", "k.replay", *options)

    return cook
