"""`AgentHistory`: one agent's ticks in order, with what each drive was in the middle of."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from posh.engine.events import Halt
from posh.plan.model import ActionPattern
from posh_arena.explain.outline import Outline, PatternStep
from posh_arena.explain.paths import TickPath
from posh_arena.explain.results import Progress, Result


@dataclass(slots=True)
class ActionRun:
    """One call of an action that ran for more than a firing. Its `first` and `last` are numbers of ticks.

    `members` are the drive and the elements that led to it. `last` and `result` are None while it runs.
    """

    action: str
    members: tuple[str, ...]
    first: int
    last: int | None = None
    result: Result | None = None


class AgentHistory:
    """The path and values of each of an agent's ticks. `done` names the `once` drives that have finished."""

    def __init__(self) -> None:
        self.paths: list[TickPath] = []
        self.values: list[list[Any]] = []
        self.runs: list[ActionRun] = []
        self.done: frozenset[str] = frozenset()
        self._outline: Outline | None = None
        self._running: dict[str, ActionRun] = {}  # by drive
        self._progress: dict[str, Progress] = {}
        self._changes: defaultdict[str, list[tuple[int, Progress | None]]] = defaultdict(list)

    def change_plan(self, outline: Outline) -> None:
        """Go on under a plan, which may be the same. A drive that a swap has changed starts afresh."""
        old, self._outline = self._outline, outline
        if old is None or old is outline:
            return
        kept = {
            name
            for name in (*self.done, *self._progress)
            if name in outline.members and name in old.members
            if outline.members[name].key == old.members[name].key
        }
        self.done &= kept
        for drive, progress in list(self._progress.items()):
            same = drive in kept and _texts(old, progress.pattern) == _texts(outline, progress.pattern)
            if not same and drive not in self._running:  # the next tick halts one that runs
                self._set(drive, None)

    def add(self, path: TickPath, values: list[Any], seconds: float) -> None:
        """Take in the next tick."""
        if path.halts or self._progress or path.step or path.finishes or path.result in (None, "running"):
            for place in path.halts:
                self._halt(values[place], path.members[place].name if place in path.members else None)
            if path.fired:
                self._fire(path, values, seconds)
        self.paths.append(path)
        self.values.append(values)

    def progress_at(self, number: int) -> dict[str, Progress]:
        """Return what each drive was in the middle of after a tick, by the drive's name."""
        found = {}
        for drive, changes in self._changes.items():
            at = bisect_right(changes, number, key=itemgetter(0))
            if at and (progress := changes[at - 1][1]):
                found[drive] = progress
        return found

    def _halt(self, halt: Halt, drive: str | None) -> None:
        """`drive` is None if a swap has changed or removed it, so that only its label is known."""
        labelled = (name for name in self._running if name.partition("#")[0] == halt.drive)
        name = drive or next((one for one in labelled if self._running[one].action == halt.action), "")
        if self._end_run(name, "halted"):
            progress = self._progress[name]
            keeps_place = progress.pattern is not None and halt.cause in ("pre-empted", "trigger", "won")
            self._set(name, replace(progress, state="halted", waits_for="") if keeps_place else None)

    def _fire(self, path: TickPath, values: list[Any], seconds: float) -> None:
        drive, step = path.fired[0].name, path.step
        before = self._progress.get(drive)
        through = elements_behind(path, before)
        if path.finishes:
            self.done |= {drive}
        # Whatever ran before has ended if this firing got past it, or began something else.
        acts = (
            [kind for kind, _ in path.happened if kind in ("acted", "started", "running")] if before else []
        )
        if acts and acts[0] != "running":
            self._end_run(drive, "succeeded" if len(path.steps) > 1 or len(acts) > 1 else path.result)
        progress = None
        if path.result == "running" and path.action is not None:
            if drive not in self._running:
                self.runs.append(ActionRun(path.subject, (drive, *through), len(self.paths)))
                self._running[drive] = self.runs[-1]
            # A step that starts again after a halt is still the same step.
            stays = before and "acted" not in acts and before.action == path.subject and _is_at(before, step)
            since = before.since if before and stays else seconds
            waits_for = str(values[path.action] or "")
            progress = Progress(
                drive, through, *_place_of(path, step), path.subject, "running", since, waits_for
            )
        elif (
            step
            and path.result == "succeeded"
            and (steps := _steps(path.outline, step.pattern)[step.place + 1 :])
        ):
            progress = Progress(
                drive, through, *_place_of(path, steps[0]), steps[0].text, "next", seconds, ""
            )
        elif path.result is None and not path.raised:  # it has only moved on to another definition
            following = step.text if step else path.fired[-1].node.target.text
            progress = Progress(drive, through, None, None, None, following, "next", seconds, "")
        if progress != before:
            self._set(drive, progress)

    def _end_run(self, drive: str, result: Result | None) -> bool:
        if run := self._running.pop(drive, None):
            run.last, run.result = len(self.paths), result
        return run is not None

    def _set(self, drive: str, progress: Progress | None) -> None:
        self._changes[drive].append((len(self.paths), progress))
        if progress:
            self._progress[drive] = progress
        else:
            self._progress.pop(drive, None)


def elements_behind(path: TickPath, before: Progress | None) -> tuple[str, ...]:
    """Return the elements that led to where a firing ended: any chosen in earlier ticks, and then its own.

    `before` is what the drive was in the middle of, since it carries on there and not from its root.
    """
    members = path.outline.members
    earlier = (one for one in (before.through if before else ()) if one in members)
    kept = [one for one in earlier if members[one].owner not in path.owners]
    return (*kept, *(one.name for one in path.fired[1:]))


def _steps(outline: Outline, name: str | None) -> list[PatternStep]:
    pattern = outline.definitions.get(name or "")
    return outline.steps_of(pattern) if isinstance(pattern, ActionPattern) else []


def _texts(outline: Outline, pattern: str | None) -> list[str]:
    return [step.text for step in _steps(outline, pattern)]


def _place_of(path: TickPath, step: PatternStep | None) -> tuple[str | None, int | None, int | None]:
    return (
        (step.pattern, step.place + 1, len(_steps(path.outline, step.pattern)))
        if step
        else (None, None, None)
    )


def _is_at(progress: Progress, step: PatternStep | None) -> bool:
    return (progress.pattern, progress.step) == ((step.pattern, step.place + 1) if step else (None, None))
