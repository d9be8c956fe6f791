import shutil
from pathlib import Path

import pytest

from tests.support.checked_commands import posh, posh_json  # noqa: F401

SAMPLES = Path(__file__).with_name("samples")

TROUBLE = """
import os, signal, time
from pathlib import Path
from posh import Behaviour, action

class Trouble(Behaviour):
    @action
    def stumble(self):
        print("noise")
        if self.lane == 1 and self.race.seconds == 3:
            if self.race.seed == 1:
                raise ValueError("a stone" + chr(0xDC80))
            while self.race.seed == 2:
                try:
                    time.sleep(1)
                except BaseException:
                    pass
            if self.race.seed == 3:
                os._exit(7)
            if self.race.seed == 4:
                os.kill(os.getpid(), signal.SIGKILL)
            if self.race.seed == 5:
                raise KeyboardInterrupt
        return self.race.move(self.lane, 2)

    def is_behind(self):
        return (self.race.metres[0] - 2 * self.lane < self.race.metres[1]) != self.lane

    @action
    def quitter(self):
        assert self.race.seconds < 9 or not self.is_behind()
        return self.race.move(self.lane, 2)

    @action
    def end_host(self):
        if self.race.seed == 2 and self.lane == 0:
            os.kill(os.getppid(), signal.SIGKILL)
        return self.race.move(self.lane, 2)

    @action
    def queue(self):
        while self.race.seed == 3 and Path("gate").exists():
            Path(f"waiting-{os.getpid()}").touch()
            time.sleep(0.05)
        return self.race.move(self.lane, 2)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with the samples in it, and plans that make trouble."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "trouble.py").write_text(TROUBLE)
    for action in "stumble", "queue", "quitter", "end_host":
        (tmp_path / f"{action}.lap").write_text(f"((SDC life (drives ((go (trigger ()) {action})))))")
    monkeypatch.chdir(tmp_path)
    return tmp_path
