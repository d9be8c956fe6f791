"""A world's library, with a user's added."""

import os
from collections.abc import Iterable, Sequence

from posh.diagnostics import Diagnostic
from posh.library import Catalogue
from posh.library.loading.overrides import LoadedLibraries
from posh.library.loading.sources import SourceBundle, read_sources
from posh.world import InputFile, SetupError, World
from posh_arena.match.faults import user_errors
from posh_arena.registry import loader_of

PathLike = str | os.PathLike[str]


def catalogue_for(
    world: type[World] | None, libraries: Sequence[PathLike], rules: InputFile | None = None
) -> tuple[Catalogue, list[Diagnostic]]:
    """All that a plan can use, and a warning for each of the world's primitives that is replaced unmarked.

    This runs the libraries' modules. It raises SetupError if one cannot load, or if two clash.
    """
    layers = load_libraries(world, read_libraries(libraries), rules)
    return layers.catalogue, layers.warnings


def read_libraries(names: PathLike | Iterable[PathLike]) -> tuple[SourceBundle, ...]:
    paths = paths_of(names)
    with user_errors():
        return tuple(map(read_sources, paths))


def paths_of(paths: PathLike | Iterable[PathLike]) -> list[PathLike]:
    """Of one path or of several."""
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
    with user_errors(world):
        return LoadedLibraries(world.library_for(rules) if world else (), libraries, loader_of(world))
