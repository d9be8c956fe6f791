from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from posh_arena import Recording
from posh_arena.live import protocol
from posh_arena.live.worker import checkpoints
from posh_arena.live.worker.commands import _CommandHandler
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.match.model import Call
from posh_arena.recording.verify import verify
from posh_arena.workers.watchdog import Watchdog
from tests.posh_arena.live.stairs import PLAN, WORLD

TALKING = WORLD.replace("self.now_ms += 1000", "print(self.now_ms // 1000); self.now_ms += 1000")


class NoWatchdog:
    def __getattr__(self, name):
        getattr(Watchdog, name)
        return lambda *_: None


@pytest.fixture
def run(monkeypatch, capsys):
    """Plays a match from `until`, and gives the first step that was really played, and the score."""
    monkeypatch.setattr(checkpoints, "LEAST_WORK_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "_WORK_PER_COPY", 0)
    replies = []
    handler = _CommandHandler(SimpleNamespace(send=replies.append, watchdog=NoWatchdog()))

    def run(match, until):
        replies.clear()
        capsys.readouterr()
        handler.answer(protocol.Start(match, until))
        handler.answer(protocol.Advance(60))
        first = int(capsys.readouterr().out.split()[0])
        recording = Recording(replies[0].header, "the match")
        for reply in replies:
            assert not getattr(reply, "error", "")
            for record in getattr(reply, "records", ()):
                recording.append(record)
        assert verify(recording, match, (), print).same
        return first, recording.result.players[0].score

    return run


def stairs(write, world=TALKING):
    return build_match(MatchConfig(PlanText(PLAN), world=str(write("stairs.py", world))))


def test_a_run_resumes_from_the_latest_copy_that_shares_its_past(run, write):
    match = stairs(write)
    helped = replace(match, interventions=(Call("climb", seconds=5.0), Call("climb", seconds=58.0)))
    assert run(match, 0) == (0, 50)
    assert run(match, 57) == (56, 50)
    assert run(helped, 59) == (2, 52)  # the copy at 0:04 has been thinned out
    assert run(replace(helped, interventions=helped.interventions[:1]), 59) == (58, 51)


def test_new_code_plays_from_the_start(run, write):
    run(stairs(write), 0)
    assert run(stairs(write, TALKING.replace("height = setup.seed", "height = 11")), 40) == (0, 60)


@pytest.mark.parametrize(
    "change",
    [
        ("self.height = setup.seed", "self.height, self.turns = setup.seed, (n for n in 'ab')"),
        ("    def score(", "    def close(self):\n        pass\n\n    def score("),
    ],
)
def test_a_match_that_cannot_safely_be_copied_plays_from_the_start(run, write, change):
    match = stairs(write, TALKING.replace(*change))
    assert run(match, 0) == run(match, 40) == (0, 50)
