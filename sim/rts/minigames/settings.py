"""A minigame's settings and rules: its TOML file, with any changes from a user's file merged in."""

import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from sim.config import FileError, KeyProblem, convert, read_tables, suggest
from sim.rts.rules import VERSION, merge, rules_with
from sim.rts.rules.model import Positive, Rules

BASE, WORKER, WANDERER, TANK = "command_center", "scv", "wanderer", "siege_tank"

_FieldSize = Annotated[int, Meta(ge=32, le=256)]
_UnitCount = Annotated[int, Meta(gt=0, le=200)]


class MinigameSettings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The keys of the [scenario] table that every minigame has."""

    name: ClassVar[str]
    roles: ClassVar[dict[str, str]]  # the role that each of the minigame's kinds must keep

    width_tiles: _FieldSize
    height_tiles: _FieldSize
    rock_percent: Annotated[float, Meta(ge=0, le=40)]
    radio_range_tiles: Annotated[float, Meta(ge=0)]


class GatherSettings(MinigameSettings, frozen=True, kw_only=True):
    """The [scenario] table of the gather minigame."""

    name = "gather"
    roles: ClassVar[dict[str, str]] = {BASE: "building", WORKER: "worker", WANDERER: "unit"}

    workers: _UnitCount
    fields: Annotated[int, Meta(gt=0, le=32)]
    patches_per_field: Annotated[int, Meta(gt=0, le=16)]
    patch_minerals: Positive
    wanderers: Annotated[int, Meta(ge=0, le=500)]


class TanksSettings(MinigameSettings, frozen=True, kw_only=True):
    """The [scenario] table of the tanks minigame."""

    name = "tanks"
    roles: ClassVar[dict[str, str]] = {BASE: "building", TANK: "unit"}

    tanks: _UnitCount
    bases: Annotated[int, Meta(gt=0, le=16)]


Shape = TypeVar("Shape", bound=MinigameSettings)


class MinigameConfig(Struct, Generic[Shape], frozen=True):
    """A minigame's settings, and the rules that it is played by."""

    file: str  # the file that an error names
    settings: Shape
    rules: Rules

    def no_room_error(self, key: str) -> FileError:
        """The error for a setting that asks for more than the field can hold."""
        size = f"{self.settings.width_tiles} by {self.settings.height_tiles} tiles"
        cause = f"there is no room for so many on {size}; make the field larger, or less rocky"
        return FileError(self.file, (f"scenario.{key}", cause))


def load(shape: type[Shape], file: str | None = None, data: bytes = b"") -> MinigameConfig[Shape]:
    """The minigame whose settings are of type `shape`. Raises FileError for a mistake in the user's file."""
    file = file or f"{shape.name}.toml"
    table, rules = _read(shape.name, file, data)
    settings = convert(file, table, shape, "scenario")
    if problems := list(_kind_problems(shape, rules)):
        raise FileError(file, *problems)
    return MinigameConfig(file, settings, rules)


@lru_cache(maxsize=8)
def _read(name: str, file: str, data: bytes) -> tuple[object, Rules]:
    tables = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    changes = read_tables(file, data, only_names=True, newest=VERSION) if data else {}
    for key in changes:
        if key in tables["scenario"]:
            raise FileError(file, (key, "this key belongs under [scenario]"))
        if key != "scenario" and (hint := suggest(key, ["scenario"])):
            raise FileError(file, (key, f"there is no such key{hint}"))
    merge(tables, changes)
    return tables.pop("scenario"), rules_with(file, tables)


def _kind_problems(shape: type[MinigameSettings], rules: Rules) -> Iterator[KeyProblem]:
    for name, role in shape.roles.items():
        kind = rules.units[name]
        if kind.role != role:
            yield f"units.{name}.role", f"in this world it must be '{role}'"
        elif role != "building" and not kind.speed:
            yield f"units.{name}.speed", "a unit must be able to move"
        for key in ("flies", "cloaked", "burrowed"):
            if getattr(kind, key):
                yield f"units.{name}.{key}", "in this world everything is on the ground, and in sight"
        if name == WANDERER and kind.armed:
            yield f"units.{name}", "a wanderer is harmless, so it can have no weapon"
        if name == WANDERER and kind.priority is not None:
            yield f"units.{name}.priority", "a wanderer cannot be harmed, so it is never a target"
