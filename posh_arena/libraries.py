"""Reads users' libraries, and loads them on top of a world's."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from posh.diagnostics import Diagnostic
from posh.library import Catalogue
from posh.library.loading.overrides import LoadedLibraries
from posh.library.loading.sources import SourceBundle, read_sources
from posh.world import InputFile, SetupError, World
from posh_arena.faults import user_errors
from posh_arena.registry import loader_of

PathLike = str | os.PathLike[str]


def catalogue_for(
    world: type[World] | None, libraries: Sequence[PathLike], rules: InputFile | None = None
) -> tuple[Catalogue, list[Diagnostic]]:
    """Return all the primitives that a plan can use, and the warnings about the libraries.

    This runs the libraries' modules. It raises SetupError if one cannot load, or if two clash.
    """
    loaded = load_libraries(world, read_libraries(libraries), rules)
    return loaded.catalogue, loaded.warnings


def read_libraries(names: PathLike | Iterable[PathLike]) -> tuple[SourceBundle, ...]:
    """Return the sources of one library or several, without running them. Raises SetupError."""
    paths = paths_of(names)
    with user_errors():
        return tuple(map(read_sources, paths))


def paths_of(paths: PathLike | Iterable[PathLike]) -> list[PathLike]:
    """Return one path, or several, as a list. Raises SetupError for anything that is not a path or name."""
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    for one in listed:
        if not isinstance(one, str | os.PathLike):
            what = f"the class {one.__name__}" if isinstance(one, type) else repr(one)
            raise SetupError(
                f"libraries and maps are given by their files or their names, and {what} is neither"
            )
    return listed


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
