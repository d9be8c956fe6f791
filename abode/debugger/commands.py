"""The commands of the Match menu."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from abode import dialogs
from abode.debugger.debugger import Debugger
from abode.debugger.stage.match_panel import MapPlace
from posh_arena.live.playback import SPEEDS
from posh_arena.recording import RecordingError


class MatchCommand(NamedTuple):
    """An item of the Match menu."""

    text: str
    keys: str
    run: Callable[[Debugger], object]


def _play(debugger: Debugger) -> None:
    target = debugger.target
    if (text := target.runnable_text()) is not None and (config := debugger.options.config(text)):
        target.play(config, config.player)


def _resume(debugger: Debugger) -> None:
    if debugger.target.is_own_loop or debugger.target.runnable_text() is not None:
        debugger.target.playback.resume()


def _toggle_pause(debugger: Debugger) -> None:
    playback = debugger.target.playback
    (playback.pause if playback.playing else playback.go)()


def _go_to_firing(by: int, debugger: Debugger) -> None:
    """Move the playhead to the selection's next firing, or with a negative `by` to its previous one."""
    target = debugger.target
    run, name, now = target.run, target.selected_element, target.playback.tick_seconds
    if not (run and name):
        target.page.notified.emit("Select a drive or an element first.")
        return
    times = run.tally(target.player).fired.get(name, [])
    at = bisect_right(times, now) if by > 0 else bisect_left(times, now) - 1
    if 0 <= at < len(times):
        target.playback.seek(times[at])
    else:
        hint = " A breakpoint (F9) will catch it." if by > 0 and not run.over else ""
        target.page.notified.emit(f"{name} has not fired {'after' if by > 0 else 'before'} this.{hint}")


def _change_speed(by: int, debugger: Debugger) -> None:
    now = SPEEDS.index(debugger.target.playback.speed)
    debugger.set_speed(SPEEDS[min(max(now + by, 0), len(SPEEDS) - 1)])


def _toggle_map_place(place: MapPlace, debugger: Debugger) -> None:
    debugger.place_map("beside" if debugger.panel.place == place else place)


def _toggle_heat(debugger: Debugger) -> None:
    debugger.overlay.heat = not debugger.overlay.heat


def _toggle_take_over(debugger: Debugger) -> None:
    debugger.panel.map.set_take_over(not debugger.panel.map.taking_over)


def _focus_input(name: str, debugger: Debugger) -> None:
    if debugger.panel.place == "filling":
        debugger.place_map("beside")
    transport = debugger.transport
    panel = transport.console if name == "console" else transport.breakpoints
    transport.open(panel)
    panel.input.setFocus()


def _save_recording(debugger: Debugger) -> None:
    page, run = debugger.target.page, debugger.target.playback.run
    suggestion = (page.file.folder / page.file.title).with_suffix(".replay")
    if run and (path := dialogs.file_to_write(page, "Save the recording", suggestion, dialogs.RECORDINGS)):
        try:
            run.recording.save(path)
        except RecordingError as error:
            page.notice.notify(f"Not saved: {error}.")
        else:
            page.notified.emit(f"Saved {path}.")


# These are enabled before there is a match.
WITHOUT_A_MATCH = {
    "play",
    "faster",
    "slower",
    "breakpoint",
    "breakpoints",
    "heat",
    "take_over",
    "fill",
    "map_window",
}
# These need a match of ours, and are hidden for a program's own loop.
NOT_IN_OWN_LOOP = {"play", "take_over", "console", "compare", "opponent"}
SECTIONS = (
    {
        "play": MatchCommand("&Play", "F5", _play),
        "resume": MatchCommand("&Resume from here", "F7", _resume),
        "pause": MatchCommand("Pa&use or continue", "F4", _toggle_pause),
    },
    {
        "forward": MatchCommand("Step &forward", "Ctrl+.", lambda one: one.target.playback.step(1)),
        "back": MatchCommand("Step &back", "Ctrl+,", lambda one: one.target.playback.step(-1)),
        "later": MatchCommand("&Next firing", "Ctrl+G", partial(_go_to_firing, 1)),
        "earlier": MatchCommand("Pre&vious firing", "Ctrl+Shift+G", partial(_go_to_firing, -1)),
        "faster": MatchCommand("F&aster", "Shift+F4", partial(_change_speed, 1)),
        "slower": MatchCommand("S&lower", "Ctrl+Shift+F4", partial(_change_speed, -1)),
    },
    {
        "breakpoint": MatchCommand(
            "Pause &when this fires", "F9", lambda one: one.target.toggle_breakpoint()
        ),
        "breakpoints": MatchCommand("Add a brea&kpoint…", "Shift+F9", partial(_focus_input, "breakpoints")),
    },
    {
        "fill": MatchCommand("F&ill the window with the map", "F11", partial(_toggle_map_place, "filling")),
        "map_window": MatchCommand(
            "The &map in its own window", "Shift+F11", partial(_toggle_map_place, "window")
        ),
        "fights": MatchCommand(
            "Follow the fighting", "Ctrl+F11", lambda one: one.panel.map.toggle_fight_camera()
        ),
    },
    {
        "heat": MatchCommand("S&hade by firings", "Ctrl+H", _toggle_heat),
        "take_over": MatchCommand("&Take over", "Ctrl+T", _toggle_take_over),
        "console": MatchCommand("&Call an action…", "Ctrl+L", partial(_focus_input, "console")),
        "save": MatchCommand("&Save the recording…", "", _save_recording),
        "page": MatchCommand("Save the review as a pa&ge…", "", lambda one: one.review.save_page()),
    },
)
