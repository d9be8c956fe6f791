"""A match carries the files that its plans use, and halts running actions however it ends."""

import json
import pickle
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from posh import load_plan
from posh_arena import play
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.match.model import Match, Swap
from posh_arena.match.runner import Runner

PLAN = '; lap: 2\n; world: wumpus\n((use "parts/moves.lap") (RDC life (drives ((go move)))))'
MOVES = '; lap: 2\n((use "../steps.lap")\n (AP move (step)))'
STEPS = "; lap: 2\n(\n (AP step ({})))"
LIBRARY = """
from pathlib import Path
from posh import Behaviour, action

class Mine(Behaviour):
    @action
    def burn(self):
        raise ValueError("fire")

    @action
    def spin(self):
        try:
            while True:
                yield
        finally:
            with Path("log").open("a") as log:
                log.write("halted")
"""


@pytest.fixture
def bot(write):
    def bot(step):
        write("lib.py", LIBRARY)
        write("bot/parts/moves.lap", MOVES)
        write("bot/steps.lap", STEPS.format(step))
        return write("bot/p.lap", PLAN)

    return bot


def delete_plans():
    for file in Path().rglob("*.lap"):
        file.unlink()


def moves_in(match):
    with Runner(match) as runner:
        return runner.finish().players[0].figures["moves"]


@pytest.mark.parametrize("send", [pickle, msgspec.json])
def test_a_match_plays_with_none_of_its_files(bot, send):
    match = build_match(MatchConfig(bot("turn_left"), limit_seconds=9))
    delete_plans()
    copy = (
        pickle.loads(pickle.dumps(match)) if send is pickle else send.decode(send.encode(match), type=Match)
    )
    assert (list(copy.contenders[0].used), moves_in(copy) > 0) == (["parts/moves.lap", "steps.lap"], True)


def test_a_plan_that_is_loaded_or_given_as_text_needs_no_file(bot):
    plan = load_plan(bot("turn_left"))
    expected = play(plan.path, limit_seconds=9).state_hash
    delete_plans()
    for given in plan, PlanText(plan.text, "elsewhere.lap", plan.used_texts):
        assert play(given, limit_seconds=9).state_hash == expected


def test_an_edit_to_a_used_file_reaches_the_next_match_and_no_earlier_one(bot):
    before, after = (build_match(MatchConfig(bot(step), limit_seconds=9)) for step in ("idle", "turn_left"))
    assert (moves_in(after) > 0, moves_in(before)) == (True, 0)


def test_a_swap_carries_its_used_files_and_never_reads_the_disk(bot):
    match = build_match(MatchConfig(bot("idle"), limit_seconds=9))
    plan = load_plan(bot("turn_left"))
    assert moves_in(replace(match, interventions=(Swap(plan.text, plan.file),))) == 0
    delete_plans()
    assert moves_in(replace(match, interventions=(Swap(plan.text, plan.file, plan.used_texts),))) > 0


def test_a_match_that_was_stored_without_used_files_decodes():
    match = replace(build_match(MatchConfig(world="wumpus")), interventions=(Swap("()"),))
    stored = msgspec.to_builtins(match)
    del stored["contenders"][0]["used"], stored["interventions"][0]["used"]
    assert msgspec.convert(stored, Match) == match


def test_a_fault_in_a_used_file_names_that_file_and_line(bot, posh):
    bot("burn")
    done = posh("play", "bot/p.lap", "--library", "lib.py", "--json")
    fault, file = json.loads(done.stdout)["players"][0]["fault"], str(Path("bot/steps.lap"))
    assert (fault["file"], fault["line"], fault["column"]) == (file, 3, 12)
    assert f"{file}:3:12: error: " in done.stderr and "(AP step (burn))" in done.stderr


@pytest.mark.parametrize("ending", [None, KeyboardInterrupt, ValueError])
def test_a_running_action_is_halted_once_however_the_match_ends(bot, ending):
    match = build_match(MatchConfig(bot("spin"), libraries="lib.py", limit_seconds=9))
    with suppress(KeyboardInterrupt, ValueError), Runner(match) as runner:
        runner.play_until(5)
        assert not Path("log").exists()
        if ending:
            raise ending
        runner.finish()
    assert Path("log").read_text() == "halted"
