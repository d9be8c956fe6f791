"""The debugger, where one side is the world's own opponent."""

import pytest

from posh_arena import play
from tests.support.worlds import TUG


@pytest.mark.parametrize(("opponent", "resumes"), [("child", True), ("horse", False)])
def test_the_plan_is_shown_and_only_what_can_work_is_offered(user, debugging, opponent, resumes):
    world, plan, replay = (user.folder / name for name in ("tug.py", "mine.lap", "m.replay"))
    world.write_text(TUG)
    plan.write_text("((RDC life (drives ((heave pull)))))")
    play(opponent, plan, world=world, replay=replay)
    window = user.window.debugging
    window.open_recording(replay)
    debugging.playback.pause()
    window.refresh()
    assert debugging.view.target.player == 1
    assert (window.actions["resume"].isEnabled(), window.actions["opponent"].isEnabled()) == (resumes, False)
