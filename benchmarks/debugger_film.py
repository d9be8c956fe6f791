"""Makes the animated picture at the top of the README, by using the debugger.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/debugger_film.py

It looks best with the fonts Inter and JetBrains Mono installed.
"""

import argparse
from pathlib import Path

import numpy as np
from debugger import opened, until, wait
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtTest import QTest
from screenshots import press

from abode.app.window import Window
from abode.document.file import FileContents
from abode.style.theme import LIGHT, font
from plans import shipped

_CAPTION = 44


def _in_palette(frame: Image.Image, palette: NDArray[np.int64]) -> Image.Image:
    """Convert a frame to the nearest colours of a palette. Pillow's own matching would tint the greys."""
    codes, places = np.unique(np.asarray(frame).astype(np.int64) @ [1 << 16, 1 << 8, 1], return_inverse=True)
    colours = np.column_stack([codes // (1 << 16), codes // (1 << 8) % 256, codes % 256])
    nearest = ((palette**2).sum(axis=1) - 2 * colours @ palette.T).argmin(axis=1).astype(np.uint8)
    made = Image.frombytes("P", frame.size, nearest[places].tobytes())
    made.putpalette(palette.astype(np.uint8).tobytes())
    return made


class GifRecorder:
    """Captures the window, with a caption beneath, as the frames of a GIF."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self.caption = ""
        self._frames: list[Image.Image] = []
        self._durations: list[int] = []

    def capture(self, milliseconds: int) -> None:
        """Add a frame that is shown for so many milliseconds."""
        assert self._window.debugging.current
        self._window.debugging.current.refresh()
        self._window.debugging.refresh()
        wait(0.03)
        centre = self._window.centralWidget()
        assert centre
        shot = centre.grab()
        image = QImage(shot.width(), shot.height() + _CAPTION, QImage.Format.Format_RGBX8888)
        image.fill(LIGHT["ink"])
        with QPainter(image) as painter:
            painter.drawPixmap(0, 0, shot)
            large = QFont(font("title"))
            large.setPixelSize(21)
            painter.setFont(large)
            painter.setPen(LIGHT["card"])
            painter.drawText(
                QRect(0, shot.height(), shot.width(), _CAPTION), Qt.AlignmentFlag.AlignCenter, self.caption
            )
        size = image.width(), image.height()
        self._frames.append(Image.frombytes("RGBX", size, bytes(image.constBits())).convert("RGB"))
        self._durations.append(milliseconds)

    def save(self, file: Path) -> None:
        """Write the GIF, with one palette and no dithering so that unchanged pixels take no room."""
        samples, (width, height) = self._frames[::8], self._frames[0].size
        sheet = Image.new("RGB", (width, height * len(samples)))
        for number, frame in enumerate(samples):
            sheet.paste(frame, (0, number * height))
        ours = [(one.red(), one.green(), one.blue()) for one in LIGHT.values()]
        others = sheet.quantize(255 - len(ours), Image.Quantize.MEDIANCUT).getpalette() or []
        palette = np.concatenate([np.ravel(ours), others[: 3 * (255 - len(ours))]]).reshape(-1, 3)
        first, *rest = (_in_palette(one, palette) for one in self._frames)
        first.save(file, save_all=True, append_images=rest, duration=self._durations, loop=0, optimize=True)
        print(f"{file}: {len(self._frames)} frames, {file.stat().st_size // 1024} kB")


def act(window: Window, film: GifRecorder) -> None:
    """Use the debugger as the animation shows, and capture each step."""
    timid = shipped()["zergling_rush"].read_text().replace("shown_force_size 5 ", "shown_force_size 70 ")
    page = window.workspace.add(FileContents(timid, "my_bot.lap"))
    window.debugging.set_mode("debug")
    debugger = window.debugging.current
    assert debugger
    playback = debugger.target.playback
    page.view_state.set_open(page.view_state.roots[0].children[-1], True)
    debugger.options.opponent.setCurrentText("zerg_greedy")

    def play_to(seconds: float, frames: int) -> None:
        """The match stands still for each picture, so the film is the same however slow the machine."""
        start = playback.seconds
        for frame in range(1, frames + 1):
            wanted = start + (seconds - start) * frame / frames
            playback.go()
            while playback.seconds < wanted and playback.playing:
                playback.update(min(0.05, (wanted - playback.seconds) / playback.speed + 1e-6))
            hit, playback.playing = playback.hit, False
            film.capture(130)
            if hit or (playback.run and playback.run.over):
                return

    film.caption = "1  Play the plan, and watch it light up"
    press(window, "F5")
    until(lambda: playback.run)
    play_to(270, 18)
    film.caption = "2  It never attacks. Ask why"
    debugger.target.reveal("attack-enemy")
    film.capture(3200)
    film.caption = "3  Rewind"
    for seconds in range(255, 164, -15):
        playback.seek(seconds)
        film.capture(110)
    film.capture(600)
    film.caption = "4  Lower the threshold"
    page.views.take_focus()
    press(window, "T", "End")
    assert page.views.inline_editor.box
    film.capture(900)
    for _ in "70":
        press(window, "Backspace")
        film.capture(250)
    QTest.keyClicks(page.views.inline_editor.box.input, "6")
    film.capture(600)
    press(window, "Return")
    until(debugger.header.edited.isVisible)
    film.capture(900)
    film.caption = "5  Resume from there, and the attack fires"
    press(window, "F9", "F7")
    until(lambda: len(playback.session.runs) > 1 and not playback.session.starting)
    if playback.hit is None:
        play_to(270, 14)
    film.capture(2400)
    press(window, "F9")
    assert playback.run
    theirs = [one for one in playback.run.recording.frame_at(playback.seconds).entities if one.owner == 1]
    pool = max(theirs, key=lambda one: (one.kind == "spawning_pool", one.width))
    play_to(playback.seconds + 36, 7)
    debugger.panel.map.canvas.zoom_by(6)
    debugger.panel.map.canvas.camera.look_at(QPointF(pool.x, pool.y))
    playback.speed = 2.0
    play_to(playback.seconds + 14, 24)
    film.capture(1200)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs/images/debugger.gif")
    file = parser.parse_args().out
    with opened(1560, 940) as window:
        assert QTest.qWaitForWindowActive(window)
        film = GifRecorder(window)
        act(window, film)
    film.save(file)


if __name__ == "__main__":
    main()
