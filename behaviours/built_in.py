"""What the built-in worlds have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from posh.world import Event, InputFile, SetupError, View, World
from sim.config import FileError, KeyProblem

_ROOT = Path(__file__).parents[1]


class BuiltInWorld(World):
    """A world whose library and simulator ship with the toolkit."""

    source_folders: ClassVar[tuple[str, ...]]  # of its library and its simulator
    view: ClassVar[View]  # for a world whose view does not depend on its rules

    @classmethod
    def view_for(cls, rules: InputFile | None) -> View:
        return cls.view

    @classmethod
    def source_files(cls) -> Sequence[Path]:
        """Return the code and data of the library and the simulator, and a subclass's own module."""
        files = sorted([*_ROOT.glob("behaviours/*.py"), *_ROOT.glob("sim/*.py")])
        for folder in cls.source_folders:
            files += sorted(file for file in (_ROOT / folder).rglob("*") if file.suffix in (".py", ".toml"))
        return list(dict.fromkeys([*files, *super().source_files()]))

    @cached_property
    def _events(self) -> list[Event]:
        """The key events that have not yet been taken."""
        return []

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events


class FileSetupError(SetupError):
    """A mistake in a rules, map or scenario file. `problems` has each key at fault, with its cause."""

    problems: Sequence[KeyProblem] = ()


@contextmanager
def as_setup_error() -> Iterator[None]:
    """Raise a simulator's error in a rules or map file as a SetupError."""
    try:
        yield
    except FileError as error:
        raised = FileSetupError(str(error))
        raised.problems = error.problems
        raise raised from None
