"""Reads users' libraries, and loads them on top of a world's."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from posh import Behaviour, Library
from posh.diagnostics import Diagnostic
from posh.library import Catalogue
from posh.library.library import owner_of
from posh.library.loading.overrides import LoadedLibraries
from posh.library.loading.sources import ProviderBundle, SourceBundle, read_sources
from posh.world import InputFile, SetupError, World
from posh_arena.faults import user_errors
from posh_arena.registry import loader_of

PathLike = str | os.PathLike[str]
LibraryLike = PathLike | type[Behaviour] | Library
Libraries = LibraryLike | Iterable[LibraryLike]


def catalogue_for(
    world: type[World] | None, libraries: Sequence[PathLike], rules: InputFile | None = None
) -> tuple[Catalogue, list[Diagnostic]]:
    """Return all the primitives that a plan can use, and the warnings about the libraries.

    This runs the libraries' modules. It raises SetupError if one cannot load, or if two clash.
    """
    loaded = load_libraries(world, read_libraries(libraries), rules)
    return loaded.catalogue, loaded.warnings


def read_libraries(given: Libraries) -> tuple[SourceBundle, ...]:
    """Return the sources of one library or several, without running them. Raises SetupError."""
    listed = libraries_of(given)
    with user_errors():
        bundles = [read_sources(one) for one in listed if isinstance(one, str | os.PathLike)]
    if providers := tuple(one for one in listed if not isinstance(one, str | os.PathLike)):
        name = ", ".join(owner_of(one).__name__ for one in providers)
        bundles.append(ProviderBundle(name, (), (), providers=providers))
    return tuple(bundles)


def libraries_of(given: Libraries) -> list[LibraryLike]:
    """Return one library, or several, as a list. Raises SetupError for anything that is not one."""
    listed = _listed(given)
    for one in listed:
        if isinstance(one, Behaviour):
            name = type(one).__name__
            raise SetupError(f"a match makes its own behaviours, so give the class {name}, not an instance")
        if not (isinstance(one, str | os.PathLike | Library) or issubclass(owner_of(one), Behaviour)):
            raise SetupError(f"a library is a file or a subclass of Behaviour, and {_named(one)} is neither")
    return listed


def paths_of(paths: Libraries) -> list[PathLike]:
    """Return one path, or several, as a list. Raises SetupError for anything that is not a path or name."""
    listed = _listed(paths)
    for one in listed:
        if isinstance(one, Library) or issubclass(owner_of(one), Behaviour):
            problem = f"these matches run in other processes, to which {_named(one)} cannot be sent"
            raise SetupError(problem, hint="give the file that it is in")
        if not isinstance(one, str | os.PathLike):
            raise SetupError(
                f"libraries and maps are given by their files or their names, and {_named(one)} is neither"
            )
    return listed


def _listed(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _named(thing: object) -> str:
    return f"the class {thing.__name__}" if isinstance(thing, type) else repr(thing)


def load_libraries(
    world: type[World] | None, libraries: Iterable[SourceBundle], rules: InputFile | None
) -> LoadedLibraries:
    """Run libraries' sources, and add their primitives to the world's. Raises SetupError."""
    with user_errors(world):
        loaded = LoadedLibraries(world.library_for(rules) if world else (), libraries, loader_of(world))
        if world:
            name_sets = {name: tuple(members) for name, members in world.name_sets(rules).items()}
            loaded.catalogue = replace(loaded.catalogue, name_sets=name_sets)
        return loaded
