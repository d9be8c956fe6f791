"""The plans that a text editor has open, with the files that they use and the libraries of its settings."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from abode.diagram.index import ItemIndex
from abode.language.renaming import used_paths
from abode.language.vocabulary import Vocabulary
from abode.library.state import LibraryState, guess_world
from posh.diagnostics import Diagnostic, PlanError, Report, has_errors, quoted
from posh.fileio import file_stamp
from posh.plan.checks import check_draft
from posh.plan.edits import EditError
from posh.plan.edits.core.transaction import KnownFiles, full_path
from posh.plan.model import Plan
from posh.plan.reader import read_file, read_plan
from posh.plan.syntax.header import read_header
from posh.plan.syntax.lexer import scan
from posh.plan.used_files import plans_in
from posh.source import Source
from posh_arena.registry import world_names


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What the user has told the server to load. Nothing else of theirs is ever run."""

    world: str | None = None
    libraries: tuple[str, ...] = ()
    rules: str | None = None


class _AskedFiles(KnownFiles):
    """Notes each file that the reader asks for, even one that is missing, with its state at the time."""

    def __init__(self, file: str, texts: dict[Path, str]) -> None:
        super().__init__(file, texts)
        self._asked: dict[Path, object] = {}

    def __getitem__(self, key: str) -> str:
        self._asked[self.path(key)] = self._state(self.path(key))
        return super().__getitem__(key)

    @property
    def changed(self) -> bool:
        return any(self._state(path) != state for path, state in self._asked.items())

    def _state(self, path: Path) -> object:
        return self.texts[path] if path in self.texts else file_stamp(path)


class Reading:
    """An open file as it was last read. If it has no `plan` now, `items` are those of its last one."""

    def __init__(self, path: Path, texts: dict[Path, str], last: "Reading | None") -> None:
        self.path, self.text, self.files = path, texts[path], _AskedFiles(str(path), texts)
        self.plan, self.found = read_plan(self.text, str(path), self.files)
        self.items: ItemIndex = last.items if last and self.plan is None else ItemIndex(self.plan)
        names = self.items.name_counts.keys() - self.items.definitions.keys()
        named = self.plan.world if self.plan else _world_in(self.text)
        self.world: str | None = named or guess_world(names) or (last.world if last else None)


def _world_in(text: str) -> str | None:
    """The world that the header names, in a text that cannot be read as a plan."""
    report = Report(Source(text, ""))
    tokens, comments = scan(report) or ([], ())
    return read_header(
        [one for one in comments if not tokens or one.span.start < tokens[0].start], report
    ).world


class Project:
    """Holds the `texts` of the open files by their full paths, and reads them when they are needed."""

    def __init__(self, settings: Settings) -> None:
        self.texts: dict[Path, str] = {}
        self.libraries: dict[str | None, LibraryState] = {}  # by world
        self.settings = settings
        self._readings: dict[Path, Reading] = {}
        self._checked: dict[Path, Reading] = {}
        self._stamps: dict[LibraryState, dict[Path, object]] = {}

    def configure(self, settings: Settings) -> None:
        """Take new settings, and load the libraries afresh if they differ."""
        if settings != self.settings:
            self.stop()
            self.settings, self.libraries, self._stamps, self._checked = settings, {}, {}, {}

    def stop(self) -> None:
        """End any worker that is loading a library."""
        for library in self.libraries.values():
            library.stop()

    def close(self, path: Path) -> None:
        """Forget an open file. Plans that use it go back to what is on the disk."""
        for held in self.texts, self._readings, self._checked:
            held.pop(path, None)

    def read(self, path: Path) -> Reading:
        """Return the reading of an open file as it is now."""
        last = self._readings.get(path)
        if last is None or last.text != self.texts[path] or last.files.changed:
            self._readings[path] = Reading(path, self.texts, last)
        return self._readings[path]

    def text_of(self, path: Path) -> str:
        """Return a file's text, from the editor if it is open there. Raises PlanError."""
        return self.texts[path] if path in self.texts else read_file(path)[0]

    def vocabulary(self, reading: Reading) -> Vocabulary:
        """Return the names that a file can use. The first call for a world starts to load its libraries."""
        settings = self.settings
        in_file = settings.world is not None and settings.world not in world_names()
        world = None if in_file else settings.world or reading.world
        if world not in self.libraries:
            self.libraries[world] = library = LibraryState(lambda: self._checked.clear())
            library.set_world(world)
            library.rules = settings.rules
            library.use(settings.libraries, settings.world if in_file else None)
            self._stamps[library] = _stamps_of(library)
        return Vocabulary(reading.items, self.libraries[world])

    def poll(self) -> list[Reading]:
        """Attend to the libraries, and return the open files whose problems may have changed."""
        for library, before in self._stamps.items():
            library.collect()
            if _stamps_of(library) != before:
                library.reload()
                self._stamps[library] = _stamps_of(library)
        readings = [self.read(path) for path in self.texts]
        in_use = {self.vocabulary(reading).libraries for reading in readings}
        for world in [world for world, library in self.libraries.items() if library not in in_use]:
            self.libraries[world].stop()
            del self._stamps[self.libraries.pop(world)]
        stale = [reading for reading in readings if self._checked.get(reading.path) is not reading]
        self._checked |= {reading.path: reading for reading in stale}
        return stale

    def problems(self, reading: Reading) -> list[Diagnostic]:
        """Return a file's diagnostics, led by the reason if the user's library or rules cannot be used."""
        library, found = self.vocabulary(reading).libraries, reading.found
        if reading.plan and has_errors(found):
            found = check_draft(reading.plan, found, library.catalogue)
        elif reading.plan:
            found = library.diagnose(reading.plan, f"the worlds are {', '.join(world_names())}")
        if cause := library.failure or library.rules_error:
            message = f"names are not checked, as what the settings name cannot be loaded: {cause}"
            return [Diagnostic(str(reading.path), 1, 1, "warning", "", message), *found]
        return found

    def plans_with(self, name: str, start: Path, folders: Iterable[Path]) -> dict[Path, Plan]:
        """Return the plans that may share a name with the open file `start`, and the files that those use.

        They are looked for among the open files, beside `start` and in `folders`. Raises EditError if one
        that has the name cannot be read.
        """
        nearby = [*start.parent.glob("*.lap"), *(path for folder in folders for path in plans_in(folder))]
        texts: dict[Path, str] = {}
        for path in start, *self.texts, *map(full_path, filter(Path.is_file, nearby)):
            with suppress(PlanError):
                texts[path] = self.text_of(path)
        plans: dict[Path, Plan] = {}
        waiting, seen = [start], {start}
        while waiting:
            path = waiting.pop()
            text = self.text_of(path)
            plan, _ = read_plan(text, str(path), KnownFiles(str(path), self.texts))
            if plan:
                plans[path] = plan
            elif name.removeprefix("$") in text:
                raise EditError(f"{path.name} may have {quoted(name)} too, so mend its errors first")
            # A file that uses this one has its name somewhere.
            users = {other for other, its_text in texts.items() if path.stem in its_text}
            related = (users | (used_paths(plan) if plan else set())) - seen
            waiting += sorted(related)
            seen |= related
        return plans


def _stamps_of(library: LibraryState) -> dict[Path, object]:
    return {path: file_stamp(path) for path in library.watched()}
