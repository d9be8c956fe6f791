"""Finds plans, worlds, maps and rules by the names that users give."""

import inspect
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from posh import Behaviour
from posh.diagnostics import did_you_mean
from posh.fileio import storable_text
from posh.library.loading.loader import Loader
from posh.library.loading.sources import SourceBundle, read_sources
from posh.library.loading.tracebacks import describe
from posh.library.packages import name_clash
from posh.plan.used_files import GAUNTLET, gauntlet_plans, shipped_files, shipped_plans
from posh.world import InputFile, SetupError, World
from posh_arena.faults import user_errors
from posh_arena.working_folder import WorkingFolder

DEFAULT_WORLD = "rts"
ENTRY_POINTS = "posh.worlds"
MAX_INPUT_BYTES = 100_000_000  # room for the largest maze picture, with no compression
_BUILT_IN = DEFAULT_WORLD, "duel", "gather", "maze", "microrts", "tanks", "wumpus"
_WORLDS = {name: f"behaviours.{name}.world:{name.title()}World" for name in _BUILT_IN}
_LOADER_ATTRIBUTE = "_posh_loader"


def find_plan(name: str | os.PathLike[str]) -> Path:
    """Return a file's path, or else a shipped file's. Raises SetupError, with a hint, for any other name."""
    path, plans = Path(name), shipped_plans()
    if os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it takes any string without raising)
        return path
    if file := shipped_files().get(str(name)):
        return file
    if str(name) == GAUNTLET:
        hint = f"it is a field for tournament, compare and tune; its plans are {', '.join(gauntlet_plans())}"
    elif similar := similar_plan(path):
        hint = f"did you mean '{similar}'?"
    elif str(name) == path.stem:
        hint = did_you_mean(str(name), plans) or f"the shipped plans are {', '.join(plans)}"
    else:
        return path  # reading it will say what is wrong
    raise SetupError(f"'{name}' is neither a file nor a shipped plan", hint=hint)


def similar_plan(path: Path) -> Path | str | None:
    """Return the plan whose suffix was left off or put on, or the only one in a folder."""
    with suppress(OSError, ValueError):
        if (file := path.with_name(f"{path.name}.lap")).is_file():
            return file
        if path.is_dir() and len(inside := list(path.glob("*.lap"))) == 1:
            return inside[0]
    return path.stem if str(path) == f"{path.stem}.lap" and path.stem in shipped_plans() else None


def read_input_file(file: str | os.PathLike[str] | InputFile, what: str) -> InputFile:
    """Read a user's file, such as rules or a map. Raises SetupError, which calls it `what`, if it cannot."""
    if isinstance(file, InputFile):  # read already, by the process whose pipe it is
        return file
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(MAX_INPUT_BYTES + 1)
    except (OSError, ValueError) as error:
        raise SetupError(f"cannot read the {what} '{file}': {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_INPUT_BYTES:
        raise SetupError(
            f"cannot read the {what} '{file}': it is over the limit of {MAX_INPUT_BYTES:,} bytes"
        )
    return InputFile(storable_text(os.fspath(file)), data)


def find_map(world: type[World], name: str | os.PathLike[str] | InputFile | None) -> str | InputFile | None:
    """Return a map's file, or else its name for the world to judge. Raises SetupError if it has no maps."""
    if name is None:
        return None
    maps = world.maps()
    if not maps:
        raise SetupError("this world has no maps to choose from, so leave out --map")
    if isinstance(name, InputFile):
        return name
    path = Path(name := os.fspath(name))
    is_file = os.path.isfile(name) or len(path.parts) > 1 or path.suffix[1:].isalpha()  # noqa: PTH113
    if is_file and path.stem in maps and name not in maps and not os.path.exists(name):  # noqa: PTH110
        raise SetupError(
            f"cannot read the map '{name}': there is no such file", hint=f"did you mean '{path.stem}'?"
        )
    return read_input_file(name, "map") if is_file and name not in maps else name


def find_rules(world: type[World], file: str | os.PathLike[str] | None) -> InputFile | None:
    """Read a rules file, if one is named. Raises SetupError if it is unreadable or the world takes none."""
    if file is not None and not accepts_rules(world):
        raise SetupError("this world has no rules to change, so leave out --rules")
    return None if file is None else read_input_file(file, "rules")


def validate_race(world: type[World], race: str | None) -> None:
    """Raise SetupError if a race is asked of a world that has none."""
    if race is not None and not accepts_races(world):
        raise SetupError("this world has no races, so leave out --race")


def accepts_rules(world: type[World]) -> bool:
    """Return whether a user can change a world's rules."""
    return _overrides(world, "library_for")


def accepts_races(world: type[World]) -> bool:
    """Return whether a world has races."""
    return _overrides(world, "race_of")


def _overrides(world: type[World], hook: str) -> bool:
    return inspect.getattr_static(world, hook) is not inspect.getattr_static(World, hook)


def world_names() -> list[str]:
    """Return the names of the built-in worlds, then those that other packages add."""
    return [*_WORLDS, *sorted(_entry_point_worlds())]


def built_in_worlds() -> Iterator[tuple[str, type[World]]]:
    """Yield each built-in world with its name. Each is imported only when it is reached."""
    return ((name, installed_world(name)) for name in _WORLDS)


def find_world(name: str | os.PathLike[str]) -> type[World]:
    """Return an installed world, or the one in a .py file, which is run. Raises SetupError."""
    code = world_code(name)
    return load_world(code) if code else installed_world(os.fspath(name))


def world_code(name: str | os.PathLike[str]) -> SourceBundle | None:
    """Return the source of a world that is given as a .py file, or else None. Raises SetupError."""
    with user_errors():
        return read_sources(name) if os.fspath(name).lower().endswith(".py") else None


def installed_world(name: str) -> type[World]:
    """Return a built-in world, or another package's. Raises SetupError.

    A plan's header may name only these, since opening a plan must not run a file.
    """
    if name in _WORLDS:
        if clash := name_clash():
            raise SetupError(clash)
        return _import_world(_WORLDS[name])
    targets = _entry_point_worlds().get(name)
    if not targets:
        names = world_names()
        hint = did_you_mean(name, names) or f"the worlds are {', '.join(names)}"
        if name.lower().endswith(".py") or os.path.isfile(f"{name}.py"):  # noqa: PTH113
            hint = f"a world in a file is loaded only by --world {name.removesuffix('.py')}.py"
        raise SetupError(f"there is no world called '{name}'", hint=hint)
    if len(targets) > 1:
        raise SetupError(
            f"the world '{name}' is offered by both {' and '.join(targets)}", hint="uninstall one"
        )
    try:
        with WorkingFolder().entered():
            world = _import_world(targets[0])
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise SetupError(f"cannot load the world '{name}' from {targets[0]}: {describe(error)}") from error
    return _validate_world(world, name)


def load_world(code: SourceBundle) -> type[World]:
    """Run a world's file afresh, and return its one World class. Raises SetupError."""
    loader = Loader()
    with user_errors():
        modules = loader.load(code)
    own = loader.module_names
    found = {
        thing
        for module in modules
        for thing in vars(module).values()
        if isinstance(thing, type) and issubclass(thing, World) and thing.__module__ in own
    }
    leaves = found - {above for world in found for above in world.__mro__[1:]}
    if len(leaves) != 1:
        names = " and ".join(sorted(world.__name__ for world in leaves)) or "none"
        raise SetupError(f"'{code.name}' must define one subclass of posh_arena.World, and has {names}")
    world = _validate_world(leaves.pop(), code.name)
    setattr(world, _LOADER_ATTRIBUTE, loader)
    return world


def loader_of(world: type[World] | None) -> Loader | None:
    """Return what loaded a world's file, so that a library that imports it gets the same classes."""
    return getattr(world, _LOADER_ATTRIBUTE, None)


def _validate_world(world: object, name: str) -> type[World]:
    if not (isinstance(world, type) and issubclass(world, World)):
        raise SetupError(f"the world '{name}' is not a subclass of posh_arena.World")
    missing = sorted(world.__abstractmethods__) if inspect.isabstract(world) else []
    missing += [] if hasattr(world, "library") else ["library"]
    if missing:
        raise SetupError(f"the world '{name}' lacks {', '.join(missing)}")
    if not isinstance(world.library, Sequence) or not all(map(_is_behaviour, world.library)):
        raise SetupError(f"the library of the world '{name}' must be a tuple or list of Behaviour classes")
    if callable(world.now_ms):
        raise SetupError(f"now_ms of the world '{name}' must be an attribute or a property, not a method")
    if world.players not in (1, 2):
        raise SetupError(f"the world '{name}' must have 1 or 2 players, not {world.players!r}")
    return world


def _is_behaviour(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Behaviour)


def _import_world(target: str) -> type[World]:
    module, _, attributes = target.partition(":")
    found: type[World] = attrgetter(attributes)(import_module(module))
    return found


def _entry_point_worlds() -> dict[str, list[str]]:
    from importlib.metadata import entry_points  # slow to import, and the built-in worlds do without

    added: dict[str, list[str]] = {}
    for point in entry_points(group=ENTRY_POINTS):
        if point.name not in _WORLDS:
            added.setdefault(point.name, []).append(f"{point.module}:{point.attr}")
    return added
