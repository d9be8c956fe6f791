"""A tournament's settings, from a TOML file."""

import os
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from posh.world import SetupError
from posh_arena.libraries import PathLike
from posh_arena.match.config import Contender
from posh_arena.registry import read_input_file
from posh_arena.timefmt import parse_time
from posh_arena.tournament.schedule import MAX_MATCHES
from sim.config import FileError, convert, read_tables

_Name = Annotated[str, Meta(min_length=1)]
_Names = _Name | tuple[_Name, ...]


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    plan: _Name
    name: _Name | None = None
    libraries: _Names = ()
    race: _Name | None = None


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    version: Literal[1]
    plans: _Name | tuple[_Name | _Entry, ...] = ()
    opponents: _Name | tuple[_Name | _Entry, ...] = ()
    libraries: _Names = ()
    race: _Name | None = None
    world: _Name | None = None
    maps: _Names = ()
    rules: _Name | None = None
    limit: str | int | None = None
    matches: Annotated[int, Meta(ge=1, le=MAX_MATCHES)] | None = None
    seed: Annotated[int, Meta(ge=0)] | None = None
    jobs: Annotated[int, Meta(ge=1)] | None = None
    timeout: Annotated[float, Meta(gt=0)] | None = None
    out: _Name | None = None


class TournamentConfig(Struct, frozen=True):
    """What is not given is None or empty."""

    plans: tuple[Contender, ...] = ()
    opponents: tuple[Contender, ...] = ()
    libraries: tuple[str, ...] = ()
    race: str | None = None
    world: str | None = None
    maps: tuple[str, ...] = ()
    rules: str | None = None
    limit_seconds: float | None = None
    matches: int | None = None
    seed: int | None = None
    jobs: int | None = None
    timeout: float | None = None
    out: str | None = None

    def under(self, other: "TournamentConfig") -> "TournamentConfig":
        """These settings, with whatever `other` gives in their place."""
        given = {key: getattr(other, key) for key in self.__struct_fields__}
        return replace(self, **{key: value for key, value in given.items() if value not in (None, ())})


def read_config(file: PathLike) -> TournamentConfig:
    """Paths count from the file's folder. Raises SetupError, naming the key, for a mistake."""
    document, folder = read_input_file(file, "settings"), Path(file).parent
    try:
        tables = read_tables(document.file, document.data)
        if "vs" in tables:
            raise FileError(document.file, ("vs", "there is no such key; did you mean 'opponents'?"))
        found = convert(document.file, tables, _File)
    except FileError as error:
        raise SetupError(str(error)) from None

    def near(name: str, suffix: str) -> str:
        """A name that is no file may be that of a shipped plan, a map, a world or a module."""
        beside = os.fspath(folder / name)
        is_there = os.path.exists if suffix == ".py" else os.path.isfile
        return beside if is_there(beside) or name.lower().endswith(suffix) else name

    def all_near(names: _Names, suffix: str) -> tuple[str, ...]:
        return tuple(near(name, suffix) for name in ([names] if isinstance(names, str) else names))

    def contenders(entries: str | tuple[str | _Entry, ...]) -> tuple[Contender, ...]:
        listed = [entries] if isinstance(entries, str) else entries
        return tuple(
            Contender(
                near(one.plan, ".lap"), name=one.name, libraries=all_near(one.libraries, ".py"), race=one.race
            )
            for one in (_Entry(one) if isinstance(one, str) else one for one in listed)
        )

    return TournamentConfig(
        plans=contenders(found.plans),
        opponents=contenders(found.opponents),
        libraries=all_near(found.libraries, ".py"),
        race=found.race,
        world=near(found.world, ".py")
        if found.world and found.world.lower().endswith(".py")
        else found.world,
        maps=all_near(found.maps, ".toml"),
        rules=found.rules and os.fspath(folder / found.rules),
        limit_seconds=None if found.limit is None else _seconds(document.file, str(found.limit)),
        matches=found.matches,
        seed=found.seed,
        jobs=found.jobs,
        timeout=found.timeout,
        out=found.out and os.fspath(folder / found.out),
    )


def _seconds(file: str, text: str) -> int:
    try:
        seconds = parse_time(text)
    except ValueError as error:
        raise SetupError(f"{file}: limit: {error}") from None
    if not seconds:
        raise SetupError(f"{file}: limit: a match needs more time than that")
    return seconds
