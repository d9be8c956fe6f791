"""The Match menu."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from abode.app import dialogs, file_actions
from abode.debugger.debugger import Debugger
from posh_arena.live.playback import SPEEDS
from posh_arena.recording import RecordingError


class Command(NamedTuple):
    text: str
    keys: str
    run: Callable[[Debugger], object]
    needs_run: bool = True


def _pause(debugger: Debugger) -> None:
    (debugger.playback.pause if debugger.playback.playing else debugger.playback.go)()


def _shift(by: int, debugger: Debugger) -> None:
    playback = debugger.playback
    playback.speed = SPEEDS[min(max(SPEEDS.index(playback.speed) + by, 0), len(SPEEDS) - 1)]


def _heat(debugger: Debugger) -> None:
    debugger.lighting.heat = not debugger.lighting.heat


def _take_over(debugger: Debugger) -> None:
    debugger.map.set_take_over(not debugger.map.taking_over)


def _type_in(name: str, debugger: Debugger) -> None:
    transport = debugger.transport
    drawer = transport.console if name == "console" else transport.breakpoints
    transport.open(drawer)
    drawer.input.setFocus()


def _save(debugger: Debugger) -> None:
    page, run = debugger.page, debugger.playback.run
    suggestion = (file_actions.folder_of(page) / page.keeper.title).with_suffix(".replay")
    if run and (path := dialogs.file_to_write(page, "Save the recording", suggestion, dialogs.RECORDINGS)):
        try:
            run.recording.save(path)
        except RecordingError as error:
            page.notice.tell(f"Not saved: {error}.")
        else:
            page.said.emit(f"Saved {path}.")


SECTIONS = (
    {
        "play": Command("&Play", "F5", Debugger.play, needs_run=False),
        "resume": Command("&Resume from here", "F7", Debugger.resume),
        "pause": Command("Pa&use or go on", "F4", _pause),
    },
    {
        "forward": Command("Step &forward", "Ctrl+.", lambda one: one.playback.step(1)),
        "back": Command("Step &back", "Ctrl+,", lambda one: one.playback.step(-1)),
        "later": Command("&Next firing", "Ctrl+G", lambda one: one.jump(1)),
        "earlier": Command("Pre&vious firing", "Ctrl+Shift+G", lambda one: one.jump(-1)),
        "faster": Command("F&aster", "Shift+F4", partial(_shift, 1), needs_run=False),
        "slower": Command("S&lower", "Ctrl+Shift+F4", partial(_shift, -1), needs_run=False),
    },
    {
        "breakpoint": Command("Pause &when this fires", "F9", Debugger.toggle_breakpoint, needs_run=False),
        "breakpoints": Command("Add a brea&kpoint…", "Shift+F9", partial(_type_in, "breakpoints"), False),
    },
    {
        "heat": Command("S&hade by firings", "Ctrl+H", _heat, needs_run=False),
        "take_over": Command("&Take over", "Ctrl+T", _take_over, needs_run=False),
        "console": Command("&Call an action…", "Ctrl+L", partial(_type_in, "console")),
        "save": Command("&Save the recording…", "", _save),
    },
)
