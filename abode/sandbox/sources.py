"""Where drafts come from and go: a scenario's file, and a moment of a run. Each may raise SetupError."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from plans import shipped
from posh.diagnostics import quoted
from posh.fileio import write_atomically
from posh.world import InputFile, SetupError
from posh.world.sandbox import Draft, Moment, ScenarioEditor
from posh_arena.live.run import Run
from posh_arena.registry import read_input_file


def read_draft(editor: ScenarioEditor, path: Path) -> Draft:
    """Read a scenario. In the draft, the files that it names have their whole paths."""

    def whole(name: str) -> str:
        file = path.absolute().parent / name.replace("\\", "/")
        return os.path.normpath(file) if os.path.isfile(file) else name  # noqa: PTH113 (it never raises)

    return _with_files(editor.read(read_input_file(path, "scenario")), whole)


def write_draft(editor: ScenarioEditor, draft: Draft, path: Path) -> None:
    """Write a scenario, in which paths count from its own folder."""

    def relative(name: str) -> str:
        with suppress(ValueError):  # it is on another drive
            return Path(os.path.relpath(name, path.parent)).as_posix() if Path(name).is_absolute() else name
        return name

    data = editor.write(_with_files(draft, relative)).encode()
    editor.read(InputFile(path.name, data))  # so that what is saved can be opened again
    try:
        write_atomically(path, data)
    except OSError as error:
        raise SetupError(f"cannot write '{path}': {error.strerror}") from None


def loss_on_saving(editor: ScenarioEditor, path: Path, saved: Draft) -> str:
    """Return what writing over the file of a `saved` draft would lose, in words, or "" if that is nothing."""
    changed = "Another program has changed it, and those changes will be lost."
    try:
        comments = editor.lost_comments(read_input_file(path, "scenario"))
        is_changed = editor.write(read_draft(editor, path)) != editor.write(saved)
    except SetupError:
        return changed if os.path.isfile(path) else ""  # noqa: PTH113
    if is_changed or not comments:
        return changed if is_changed else ""
    return (
        f"The sandbox keeps only the comment at its top. Others will be lost, such as {quoted(comments[0])}."
    )


def capture_draft(editor: ScenarioEditor, run: Run, seconds: float, player: int) -> Draft:
    """Return the draft of a run at a time, with `player` as its first side. The other keeps its plan."""
    recording, header = run.recording, run.recording.header
    events = [one for one in recording.events if one.seconds <= seconds]
    frames = recording.frame_at(run.start), recording.frame_at(seconds)
    draft = editor.capture(Moment(header.setup, header.map, *frames, events))
    other = 1 - player
    plan = None if other in header.setup.planless else _plan_of(run, other)
    draft = replace(
        draft, clock=int(seconds), sides=(draft.sides[player], replace(draft.sides[other], plan=plan))
    )
    return _with_files(draft, lambda name: str(Path(name).absolute()) if os.path.isfile(name) else name)  # noqa: PTH113


def _plan_of(run: Run, player: int) -> str | None:
    """Return the file of a player's plan if that is still there, or else the shipped plan of its name."""
    one = (run.match.contenders if run.match else run.recording.header.players)[player]
    if os.path.isfile(one.file) and Path(one.file).resolve() not in shipped().values():  # noqa: PTH113
        return one.file
    return one.name if one.name in shipped() else None


def _with_files(draft: Draft, change: Callable[[str], str]) -> Draft:
    sides = tuple(replace(side, plan=side.plan and change(side.plan)) for side in draft.sides)
    return replace(draft, map=draft.map and change(draft.map), sides=sides)
