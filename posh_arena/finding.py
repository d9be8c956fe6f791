"""Plans and worlds, by the names that users give."""

import os
from importlib import import_module
from pathlib import Path

from behaviours.world import SetupError, World
from plans import shipped
from posh.plan.diagnostics import did_you_mean

DEFAULT_WORLD = "rts"
_WORLDS = {"rts": "behaviours.rts.world:RtsWorld"}


def find_plan(name: str | os.PathLike[str]) -> Path:
    """A file's path, or else a shipped plan's. A name that is neither raises SetupError."""
    path, plans = Path(name), shipped()
    if os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it takes any string without raising)
        return path
    if str(name) in plans:
        return plans[str(name)]
    if str(name) != path.stem:
        return path  # reading it will say what is wrong
    hint = did_you_mean(str(name), plans) or f"the shipped plans are {', '.join(plans)}"
    raise SetupError(f"'{name}' is neither a file nor a shipped plan; {hint}")


def find_world(name: str) -> type[World]:
    if name not in _WORLDS:
        hint = did_you_mean(name, _WORLDS) or f"the worlds are {', '.join(_WORLDS)}"
        raise SetupError(f"there is no world called '{name}'; {hint}")
    module, _, attribute = _WORLDS[name].partition(":")
    world: type[World] = getattr(import_module(module), attribute)
    return world
