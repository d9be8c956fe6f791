"""What is stored says nothing of the machine's folders."""

import sys
from pathlib import Path

import msgspec
import pytest

from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Swap
from posh_arena.match.runner import Runner
from posh_arena.match.sharing import Sharing

LIBRARY = """
import json
from posh import Behaviour, sense

class Mine(Behaviour):
    @sense
    def probe(self):
        return json.loads(__file__)
"""


@pytest.fixture
def home(write, tmp_path, monkeypatch):
    home = write("alice/bot/notes.txt", "").parents[1]
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(home / "bot")
    return home


@pytest.mark.parametrize("folder", ["alice/bot", "alice", "alice/bot/runs", "."])
def test_a_match_and_its_fault_hold_no_folder(home, write, tmp_path, monkeypatch, folder):
    plan = write("alice/bot/p.lap", "; world: wumpus\n((RDC life (drives ((d (trigger ((probe))) idle)))))")
    library = write("alice/lib.py", LIBRARY)
    (tmp_path / folder).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / folder)
    match = build_match(MatchConfig(plan, libraries=library))
    with Runner(match) as runner:
        shared, result = Sharing(match).apply((match, runner.finish()))
    stored = msgspec.json.encode((shared, result)).decode()
    assert [one for one in ("alice", tmp_path.name, sys.base_prefix) if one in stored] == []
    assert 'lib.py", line 7, in probe' in result.players[0].fault.trace
    assert shared.contenders[0].libraries[0].digest == match.contenders[0].libraries[0].digest


def test_files_are_named_from_the_working_folder_or_else_as_briefly_as_tells_them_apart(home):
    files = [str(home / name) for name in ("bot/parts/a.lap", "old/a.lap", "older/a.lap", "b.lap")]
    swaps = [Swap("", file) for file in (*files, "../c.lap", "./d.lap")]
    names = [one.file for one in Sharing(swaps).apply(swaps)]
    assert names == ["parts/a.lap", "old/a.lap", "older/a.lap", "b.lap", "c.lap", "./d.lap"]


def test_a_message_keeps_all_but_the_folders(home):
    text = f"no {home / 'bot' / 'route.txt'} in {home / 'bot'}, nor in {home / 'bots'}; try 1/2"
    assert Sharing(None).text(text) == f"no route.txt in ., nor in {Path('~/bots')}; try 1/2"
