import shutil
from concurrent.futures import Future
from contextlib import nullcontext
from pathlib import Path

import pytest

from posh_arena.match.runner import Runner
from posh_arena.tournament import execution
from posh_arena.workers.base import Pool
from tests.support.checked_commands import posh, posh_json  # noqa: F401


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("samples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


class InProcessPool(Pool):
    """Plays in this process, which spares most tests the second that a worker takes to start."""

    def __init__(self):
        self.played, self.interrupt_at = [], None

    def close(self):
        pass

    def call(self, function, *arguments):
        return function(*arguments)

    def prepare(self, match):
        return ""

    def _width(self):
        return 1

    def _batch(self):
        return nullcontext(self._submit)

    def _submit(self, match):
        if len(self.played) == self.interrupt_at:
            raise KeyboardInterrupt
        self.played.append(match)
        future = Future()
        future.set_result(Runner(match).finish())
        return future


@pytest.fixture
def pool(monkeypatch):
    made = InProcessPool()
    monkeypatch.setattr(execution, "open_pool", lambda *_: made)
    return made
