"""The world and the libraries that a plan is written against. It has no Qt."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from abode.library import introspection
from abode.library.introspection import LibraryInfo, PrimitiveInfo, installed_inventory
from posh.diagnostics import Diagnostic, Report, in_order
from posh.library import Catalogue
from posh.library.errors import LibraryError
from posh.library.loading.sources import read_sources
from posh.plan.model import Plan
from posh.plan.syntax.header import world_span
from posh.world import InputFile, SetupError, World
from posh_arena.checking import diagnose
from posh_arena.registry import DEFAULT_WORLD, installed_world, world_names
from posh_arena.workers.process import WorkerProcess
from posh_arena.workers.watchdog import WorkerDeath

TIME_LIMIT_SECONDS = 20.0


def guess_world(names: Collection[str]) -> str | None:
    """Return the installed world that knows most of these primitives, if it knows at least half."""
    wanted = set(names) - _names_in(None)
    known: dict[str, int] = {}
    for name in world_names() if wanted else ():
        with suppress(SetupError):
            known[name] = len(wanted & _names_in(installed_world(name)))
    best = max(known, key=known.__getitem__, default=None)
    return best if best and 2 * known[best] >= len(wanted) else None


def _names_in(world: type[World] | None) -> set[str]:
    return {one.name for one in installed_inventory(world).entries}


class LibraryState:
    """The `inventory` of primitives for a world, libraries and rules. `on_change` is told of a new one.

    An installed world is read in this process. Whatever the user wrote is read in a worker, which may crash.
    While that is `loading`, call `collect` now and then.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self.world_name: str | None = None  # an installed one
        self.guessed = False
        self.insisted: str | None = None  # an installed world that overrides the plan's own
        self.world_file: str | None = None  # used in place of the installed one
        self.files: tuple[str, ...] = ()
        self.rules: str | InputFile | None = None  # a path, or the file of a match that was opened
        self.failure = ""
        self.inventory = installed_inventory(None)
        self.by_name: dict[str, PrimitiveInfo] = {}
        self._world: type[World] | None = None
        self._world_error: SetupError | None = None
        self._catalogue: Catalogue | None = None
        self._worker: WorkerProcess | None = None
        self._modules: set[Path] = set()  # the files of the user's code, with those that it imports
        self._show(self.inventory, checks_names=False)

    @property
    def loading(self) -> bool:
        return self._worker is not None

    @property
    def rules_error(self) -> str:
        """Why the rules cannot be used, or nothing."""
        return "" if self.loading else self.inventory.rules_error

    def follow(self, plan: Plan, names: Collection[str]) -> None:
        """Take the world that the plan names, or else guess it. A guess is kept if no other fits."""
        name = (
            self.insisted or plan.world or guess_world(names) or (self.world_name if self.guessed else None)
        )
        guessed = bool(name) and not (self.insisted or plan.world)
        self.set_world(name, guessed=guessed)

    def set_world(self, name: str | None, *, guessed: bool = False) -> None:
        """Take an installed world, or none."""
        if (name, guessed) != (self.world_name, self.guessed):
            self.world_name, self.guessed = name, guessed
            self._world, self._world_error = None, None
            try:
                self._world = installed_world(name) if name else None
            except SetupError as error:
                self._world_error = error
            self.reload()

    def use(self, files: Sequence[str], world_file: str | None) -> None:
        """Load these libraries, and the world in `world_file` if there is one."""
        self.files, self.world_file = tuple(dict.fromkeys(files)), world_file
        self._modules = set()
        self.reload()

    def copy_from(self, other: "LibraryState") -> None:
        """Load what another document has loaded, for a file that the other uses."""
        self.insisted, self.rules = other.world_name, other.rules
        self.use(other.files, other.world_file)

    def set_rules(self, rules: str | InputFile | None) -> None:
        """Load the library with these rules, which may add primitives. See `rules_error`."""
        if rules != self.rules:
            self.rules = rules
            self.reload()

    def forget_world(self) -> None:
        """Drop the chosen or guessed world, so that the next `follow` chooses afresh."""
        self.insisted = None
        self.world_name, self.guessed, self._world, self._world_error = None, False, None, None

    def reload(self) -> None:
        """Load the library again. `on_change` is called now, and again when a worker has finished."""
        self._stop_worker()
        self.failure = ""
        self._find_modules()
        if not (self.files or self.world_file or self.rules):
            self._show(installed_inventory(self._world), checks_names=self._world is not None)
            return
        try:
            self._worker = WorkerProcess(f"{introspection.__name__}:serve", TIME_LIMIT_SECONDS)
        except SetupError as error:
            self._finish(LibraryInfo(failure=str(error)))
            return
        world = self.world_file or (self.world_name if self._world else None)
        self._worker.send((world, self.files, self.rules))
        self._on_change()

    def stop(self) -> None:
        """Abandon any loading."""
        self._stop_worker()

    @property
    def catalogue(self) -> Catalogue | None:
        """What to check names against. Until the user's library is in, each of its names would be unknown."""
        return None if self.loading or self.failure or self.rules_error else self._catalogue

    def diagnose(self, plan: Plan, world_fix: str = "pick one from the World menu") -> list[Diagnostic]:
        """Return a plan's diagnostics, as far as the library that is loaded allows."""
        world, catalogue = None if self.world_file else self._world, self.catalogue
        found = diagnose(plan, world, catalogue, None if catalogue is None else self.inventory.rules)
        if self._world_error and plan.world and not self.world_file:
            report = Report(plan.source)
            message = self._world_error.problem
            report.error(world_span(plan), "unknown-world", message, world_fix)
            found = in_order([*report.diagnostics, *found])
        return found

    def pattern_from(self, text: str) -> tuple[str, list[Diagnostic]] | None:
        """Ask the world, or with none the default one, for a pattern. Raises PlanError as it does."""
        if self.world_file or self._world_error:
            return None
        world = self._world or installed_world(DEFAULT_WORLD)
        return world.pattern_from(text, None if self.loading else self.inventory.rules)

    def _find_modules(self) -> None:
        """Add to `_modules`. A file stays there when it goes missing, so that its return is noticed."""
        for name in filter(None, (*self.files, self.world_file)):
            with suppress(LibraryError):
                self._modules |= {Path(module.file) for module in read_sources(name).modules}

    def watched(self) -> list[Path]:
        """Return the files whose change calls for a `reload`."""
        rules = [Path(self.rules)] if isinstance(self.rules, str) else []
        return [*self.own_files(), *self._modules, *rules]

    def collect(self) -> None:
        """Take the worker's answer, if it has come."""
        if not (self._worker and (replies := self._worker.receive())):
            return
        self._stop_worker()
        found: LibraryInfo | WorkerDeath = replies[0]
        if isinstance(found, WorkerDeath):
            hung = f"it was still being imported after {TIME_LIMIT_SECONDS:g} seconds"
            found = LibraryInfo(failure=hung if found.hung_seconds else f"it {found.cause}")
        self._finish(found)

    def _finish(self, found: LibraryInfo) -> None:
        self.failure = found.failure
        self._show(installed_inventory(self._world) if self.failure else found, checks_names=True)

    def _stop_worker(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _show(self, inventory: LibraryInfo, *, checks_names: bool) -> None:
        self.inventory = inventory
        self.by_name = {one.name: one for one in inventory.entries}
        self._catalogue = inventory.catalogue() if checks_names else None
        self._on_change()

    def own_files(self) -> list[Path]:
        """Return the user's Python files, as far as they are known without running them."""
        found: list[Path] = []
        for path in map(Path, filter(None, (*self.files, self.world_file))):
            with suppress(OSError):
                inside = [*sorted(path.glob("*.py")), *sorted(path.glob("*/__init__.py"))]
                found += filter(Path.is_file, [path, *inside])
        return found
