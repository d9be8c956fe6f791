"""The notes that a worker leaves, and the result that is made of them."""

import subprocess
import sys

import pytest

from posh.world import Setup
from posh_arena.match.model import LoadedContender, Match
from posh_arena.workers.matches import death_fault, fault_result
from posh_arena.workers.watchdog import Activity, create_notes, read_notes

MATCH = Match("rts", Setup(), 60, (LoadedContender("a", "a.lap", ""), LoadedContender("b", "b.lap", "")))
HANG = """
import sys, time
from pathlib import Path
from posh_arena.workers.watchdog import Watchdog

watchdog = Watchdog(Path(sys.argv[1]), 0.2)
watchdog.note_unit(7)
watchdog.note_primitive(b"dance")
watchdog.note_turn(1, 3000)
time.sleep(60)
"""


@pytest.fixture
def notes():
    path = create_notes()
    yield path
    path.unlink(missing_ok=True)


def result_of(death):
    return fault_result(MATCH, death.activity, death_fault(MATCH, death))


def test_a_hang_leaves_both_the_notes_and_the_stack(notes):
    death = read_notes(notes, subprocess.run([sys.executable, "-c", HANG, notes]).returncode)
    assert death.activity == Activity(turn=1, seconds=3, unit=7, primitive="dance")
    assert death.frames == (("<string>", "10", "<module>"),)
    result = result_of(death)
    assert (result.winner, result.reason) == (0, "at 0:03, in unit 7, the primitive 'dance' hung for 0.2 s")


@pytest.mark.parametrize("content", [None, b"", bytes(1000), b"Timeout (0:00:02)!\n" * 50])
def test_notes_that_cannot_be_read_are_never_a_win(notes, content):
    if content is None:
        notes.unlink()
    else:
        notes.write_bytes(content)
    result = result_of(read_notes(notes, 1))
    assert (result.winner, [one.outcome for one in result.players]) == (None, ["fault", "fault"])
