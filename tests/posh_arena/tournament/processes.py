"""Watching the real processes that a test starts."""

import sys
import time
from pathlib import Path

import psutil

POSH = [sys.executable, "-c", "from posh_cli.main import main; main()"]
QUEUE = "tournament queue.lap --vs walker.lap --world race.py --library trouble.py --matches 10 --timeout 600"


def until(condition):
    """The limit is only so that a broken test ends."""
    limit = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < limit, "it never happened"
        time.sleep(0.05)
    return found


def at_the_gate(folder="."):
    return [psutil.Process(int(file.name.split("-")[1])) for file in Path(folder).glob("waiting-*")]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
