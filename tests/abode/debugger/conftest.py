import pytest
from PySide6.QtCore import QPoint

from abode.diagram.scene import Label
from posh_arena.live.playback import SPEEDS


class Debugging:
    def __init__(self, user):
        self.user = user

    @property
    def view(self):
        return self.user.window.debugging.current

    @property
    def playback(self):
        return self.view.target.playback

    @property
    def why(self):
        return self.view.why.toPlainText()

    def words_on(self, name):
        return [one.text for one in self.view.overlay.shapes(self.user.card(name)) if isinstance(one, Label)]

    def hurry(self):
        self.user.press(*["Shift+F4"] * len(SPEEDS))

    def to_the_end(self, runs=1):
        playback = self.playback
        self.user.until(
            lambda: (
                len(playback.session.runs) == runs
                and playback.run is playback.session.runs[-1]
                and playback.run.over
                and not playback.playing
            ),
            120,
        )
        self.view.refresh()
        return playback.run.recording.result

    def scrub_to(self, seconds):
        timeline = self.view.transport.timeline
        point = QPoint(round(timeline.scale.x(seconds)), 8)
        self.user.click(timeline.axis.mapTo(self.user.window, point))

    def retrigger(self, name, text):
        self.user.click(name)
        self.user.press("T")
        self.user.retype(f"{text}\n")

    def pause_when(self, condition):
        self.user.press("Shift+F9")
        self.user.retype(f"{condition}\n")


@pytest.fixture
def debugging(user):
    return Debugging(user)
