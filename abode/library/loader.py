"""The world and the libraries that one document is written against."""

import multiprocessing
from collections.abc import Collection, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from abode.document.document import single_shot
from abode.library.introspection import LibraryInfo, PrimitiveInfo, inspect_in_worker, installed_inventory
from posh.diagnostics import Diagnostic, Report, in_order
from posh.library import Catalogue
from posh.plan.model import Plan
from posh.plan.syntax.header import world_span
from posh.source import Source
from posh.world import SetupError, World
from posh_arena.checking import diagnose
from posh_arena.registry import installed_world, world_names

TIME_LIMIT_SECONDS = 20.0
_POLL_MS = 30


def guess_world(names: Collection[str]) -> str | None:
    """The installed world that knows most of a plan's primitives, if it knows at least half."""
    wanted = set(names) - {entry.name for entry in installed_inventory(None).entries}
    known: dict[str, int] = {}
    for name in world_names() if wanted else ():
        with suppress(SetupError):
            known[name] = len(
                wanted & {entry.name for entry in installed_inventory(installed_world(name)).entries}
            )
    best = max(known, key=known.__getitem__, default=None)
    return best if best and 2 * known[best] >= len(wanted) else None


class LibraryLoader(QObject):
    """An installed world is read here. Whatever the user wrote is read in a process that may be lost."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.world_name: str | None = None  # an installed one
        self.guessed = False
        self.insisted: str | None = None  # an installed world, in place of the plan's own
        self.world_file: str | None = None  # it stands in for the installed one
        self.files: tuple[str, ...] = ()
        self.failure = ""
        self.inventory = installed_inventory(None)
        self.by_name: dict[str, PrimitiveInfo] = {}
        self._world: type[World] | None = None
        self._world_error: SetupError | None = None
        self._catalogue: Catalogue | None = None
        self._future: Future[LibraryInfo] | None = None
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)
        self._reload_soon = single_shot(self, 200, self.reload)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._source_changed)
        self._show(self.inventory, checks_names=False)

    @property
    def loading(self) -> bool:
        return self._future is not None

    def follow(self, plan: Plan, names: Collection[str]) -> None:
        """Take the world that the plan names, or else guess it. A guess stands until there is a better."""
        name = (
            self.insisted or plan.world or guess_world(names) or (self.world_name if self.guessed else None)
        )
        guessed = bool(name) and not (self.insisted or plan.world)
        if (name, guessed) != (self.world_name, self.guessed):
            self.world_name, self.guessed = name, guessed
            self._world, self._world_error = None, None
            try:
                self._world = installed_world(name) if name else None
            except SetupError as error:
                self._world_error = error
            self.reload()

    def use(self, files: Sequence[str], world_file: str | None) -> None:
        self.files, self.world_file = tuple(dict.fromkeys(files)), world_file
        self.reload()

    def forget_world(self) -> None:
        self.insisted = None
        self.world_name, self.guessed, self._world, self._world_error = None, False, None, None

    def reload(self) -> None:
        self.stop()
        self.failure = ""
        if self.files or self.world_file:
            from pebble import concurrent

            world = self.world_file or (self.world_name if self._world else None)
            spawn = multiprocessing.get_context("spawn")
            self._future = concurrent.process(timeout=TIME_LIMIT_SECONDS, mp_context=spawn)(
                inspect_in_worker
            )(world, self.files)
            self._poll.start()
            self.changed.emit()
        else:
            self._show(installed_inventory(self._world), checks_names=self._world is not None)

    def stop(self) -> None:
        self._poll.stop()
        self._reload_soon.stop()
        if self._future:
            self._future.cancel()
        self._future = None

    def diagnose(self, plan: Plan) -> list[Diagnostic]:
        # Until the user's library is in, each of its names would be called unknown.
        waiting = self.loading or bool(self.failure)
        found = diagnose(plan, None if self.world_file else self._world, None if waiting else self._catalogue)
        if self._world_error and plan.world and not self.world_file:
            report = Report(Source(plan.text, plan.file))
            message = str(self._world_error).partition("; ")[0]
            report.error(world_span(plan), "unknown-world", message, "pick one from the World menu")
            found = in_order([*report.diagnostics, *found])
        return found

    def _source_changed(self) -> None:
        self._reload_soon.start()

    def _collect(self) -> None:
        if not self._future or not self._future.done():
            return
        future, self._future = self._future, None
        self._poll.stop()
        try:
            inventory = future.result()
        except TimeoutError:
            inventory = LibraryInfo(
                failure=f"it was still being imported after {TIME_LIMIT_SECONDS:g} seconds"
            )
        except Exception as error:
            status = getattr(error, "exitcode", None)
            inventory = LibraryInfo(
                failure=f"its process died ({error if status is None else f'status {status}'})"
            )
        self.failure = inventory.failure
        self._show(installed_inventory(self._world) if self.failure else inventory, checks_names=True)

    def _show(self, inventory: LibraryInfo, *, checks_names: bool) -> None:
        self.inventory = inventory
        self.by_name = {entry.name: entry for entry in inventory.entries}
        self._catalogue = inventory.catalogue() if checks_names else None
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        for file in self.own_files():
            self._watcher.addPath(str(file))
        self.changed.emit()

    def own_files(self) -> list[Path]:
        """The user's Python files, as far as they are known without running them."""
        paths = [Path(name) for name in (*self.files, self.world_file) if name]
        found = [file for path in paths for file in (sorted(path.glob("*.py")) if path.is_dir() else [path])]
        return [file for file in found if file.is_file()]
