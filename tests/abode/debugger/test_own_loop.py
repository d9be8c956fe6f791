"""The debugger follows the file that a program's own loop is recording."""

from abode.mapview.painting.drawings import drawings_at
from posh import Agent, load_plan
from posh_arena import Entity, Frame, record
from tests.posh_arena.recording.test_own_loop import PLAN, Pet


def test_it_follows_a_program_and_saving_the_plan_changes_it(user, debugging, monkeypatch):
    monkeypatch.chdir(user.folder)
    (user.folder / "pet.lap").write_text(PLAN)
    agent, window = Agent(load_plan("pet.lap"), Pet()), user.window
    with record(agent, "run.replay", reload=True) as recorder:
        window.workspace.open(user.folder / "run.replay")
        playback, actions = debugging.playback, window.debugging.actions
        window.grab()
        for step in range(6):
            agent.tick(step * 1000)
        user.until(lambda: playback.seconds == 5)
        debugging.view.refresh()
        window.grab()
        assert playback.is_following and user.page.file.is_at(user.folder / "pet.lap")
        assert not any(actions[name].isEnabled() for name in ("play", "resume", "take_over", "console"))
        assert playback.session.worker is None
        assert [one.numbers for one in drawings_at(playback.run.recording.drawings, 5)] == [(0, 0, 2, 2)]

        debugging.scrub_to(3.5)
        assert "Note: ate, with 0 left" in debugging.why
        agent.tick(6000)
        recorder.frame(Frame(6, ("." * 6,) * 4, (Entity(1, "pet", 0, 2, 2, 1, 1),), ({"food": 0},)))
        user.until(lambda: playback.run.end == 6)
        assert playback.seconds < 4
        user.push("Follow the program")
        user.until(lambda: playback.seconds == 6)

        debugging.retrigger("eat", "hunger >= 9")
        user.until(
            lambda: (
                "save it" in debugging.view.header.edited.text() and debugging.view.header.edited.isVisible()
            )
        )
        window.grab()
        user.press("Ctrl+S")
        user.until(lambda: "hunger 9" in agent.plan.text)
        agent.tick(7000)
        user.until(lambda: not debugging.view.header.edited.isVisible())
    user.until(lambda: playback.run.over and not playback.playing)

    with record(agent, "run.replay", keep_seconds=4):
        for step in range(30):
            agent.tick(step * 1000)
            if step == 1:
                user.until(lambda: len(playback.session.runs) == 2 and playback.is_following)
        user.until(lambda: playback.seconds == 29 and playback.run.start > 20)
        assert len(playback.session.runs) == 2
