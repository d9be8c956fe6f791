"""What a user asks of a tournament: `TournamentConfig`, from keyword options or from a TOML file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from posh.plan.used_files import GAUNTLET, gauntlet_plans
from posh.timefmt import parse_limit
from posh.world import SetupError
from posh_arena.libraries import PathLike, paths_of
from posh_arena.match.config import Contender, ContenderLike, MatchConfig, MatchOptions, as_contenders
from posh_arena.registry import read_input_file

MAX_MATCHES = 1_000_000
Contenders = ContenderLike | Iterable[ContenderLike]


class TournamentOptions(MatchOptions, total=False):
    """The keyword options that tournaments, comparisons and tuning share."""

    maps: PathLike | Iterable[PathLike]
    matches: int | None
    jobs: int | None
    scheduler: str | None
    timeout: float | None
    out: PathLike | None


@dataclass(frozen=True)
class TournamentConfig:
    """What a user asks of a tournament. What is not given is None or empty.

    `match` is what all of its matches share. Its libraries and race are for `plans`, not for `opponents`.
    """

    plans: tuple[Contender, ...] = ()
    opponents: tuple[Contender, ...] = ()
    match: MatchConfig = field(default_factory=MatchConfig)
    maps: tuple[PathLike, ...] = ()
    matches: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    timeout: float | None = None
    out: PathLike | None = None

    @property
    def python_names(self) -> list[str]:
        """The world's file and the libraries that playing this runs, as they were named."""
        world = [os.fspath(self.match.world)] if self.match.world else []
        given = (
            self.match.libraries,
            self.match.vs_libraries,
            *(one.libraries for one in self.plans + self.opponents),
        )
        libraries = [os.fspath(name) for names in given for name in paths_of(names)]
        return list(dict.fromkeys([name for name in world if name.lower().endswith(".py")] + libraries))


def make_config(plans: Contenders, vs: Contenders, options: Mapping[str, Any]) -> TournamentConfig:
    """Return the config for these plans and `TournamentOptions`. Other keys of `options` are ignored."""
    own = {name: options[name] for name in TournamentOptions.__annotations__ if name in options}
    shared = {name: own.pop(name) for name in MatchOptions.__annotations__ if name in own}
    maps = tuple(paths_of(own.pop("maps", ())))
    return TournamentConfig(_field(plans), _field(vs), MatchConfig(**shared), maps, **own)


def _field(given: Contenders) -> tuple[Contender, ...]:
    """Return contenders, with `gauntlet` standing for all of its plans unless a file has that name."""
    field: list[Contender] = []
    for one in as_contenders(given):
        is_gauntlet = one.plan == GAUNTLET and not Path(GAUNTLET).is_file()
        field += map(Contender, gauntlet_plans()) if is_gauntlet else [one]
    return tuple(field)


_Name = Annotated[str, Meta(min_length=1)]
_Names = _Name | tuple[_Name, ...]


class _ContenderTable(Struct, frozen=True, forbid_unknown_fields=True):
    """The format of one contender in a config file."""

    plan: _Name
    name: _Name | None = None
    libraries: _Names = ()
    race: _Name | None = None


class _ConfigFile(Struct, frozen=True, forbid_unknown_fields=True):
    """The format of a config file."""

    version: Literal[1]
    plans: _Name | tuple[_Name | _ContenderTable, ...] = ()
    opponents: _Name | tuple[_Name | _ContenderTable, ...] = ()
    libraries: _Names = ()
    vs_libraries: _Names = ()
    race: _Name | None = None
    world: _Name | None = None
    maps: _Names = ()
    rules: _Name | None = None
    scenario: _Name | None = None
    limit: str | int | None = None
    matches: Annotated[int, Meta(ge=1, le=MAX_MATCHES)] | None = None
    seed: Annotated[int, Meta(ge=0)] | None = None
    jobs: Annotated[int, Meta(ge=1)] | None = None
    timeout: Annotated[float, Meta(gt=0)] | None = None
    out: _Name | None = None


def read_config(
    file: PathLike, plans: Contenders = (), vs: Contenders = (), options: Mapping[str, Any] | None = None
) -> TournamentConfig:
    """Read a config file, whose paths count from its folder. The other arguments replace what it says.

    Raises SetupError, naming the key, for a mistake in the file.
    """
    from sim.config import FileError, convert, read_tables  # a script's own sim.py may hide it

    document, folder = read_input_file(file, "settings"), Path(file).parent
    try:
        tables = read_tables(document.file, document.data)
        if "vs" in tables:
            raise FileError(document.file, ("vs", "there is no such key; did you mean 'opponents'?"))
        if "players" in tables:
            raise FileError(document.file, ("players", "this is a scenario, so name it with --scenario"))
        found = convert(document.file, tables, _ConfigFile)
    except FileError as error:
        raise SetupError(str(error)) from None
    try:
        limit = None if found.limit is None else parse_limit(str(found.limit))
    except ValueError as error:
        raise SetupError(f"{document.file}: limit: {error}") from None

    def resolve(name: str, suffix: str) -> str:
        """A name that is no file may be that of a shipped plan, a map, a world or a module."""
        beside = os.fspath(folder / name)
        exists = os.path.exists if suffix == ".py" else os.path.isfile
        return beside if exists(beside) or name.lower().endswith(suffix) else name

    def resolve_all(names: _Names, suffix: str) -> tuple[str, ...]:
        return tuple(resolve(name, suffix) for name in ([names] if isinstance(names, str) else names))

    def contenders(given: str | tuple[str | _ContenderTable, ...]) -> Iterable[Contender]:
        for one in [given] if isinstance(given, str) else given:
            table = _ContenderTable(one) if isinstance(one, str) else one
            libraries = resolve_all(table.libraries, ".py")
            yield Contender(
                resolve(table.plan, ".lap"), name=table.name, libraries=libraries, race=table.race
            )

    in_file = asdict(found) | {
        "libraries": resolve_all(found.libraries, ".py"),
        "vs_libraries": resolve_all(found.vs_libraries, ".py"),
        "maps": resolve_all(found.maps, ".toml"),
        "rules": found.rules and os.fspath(folder / found.rules),
        "scenario": found.scenario and resolve(found.scenario, ".toml"),
        "limit_seconds": limit,
        "out": found.out and os.fspath(folder / found.out),
    }
    if found.world and found.world.lower().endswith(".py"):
        in_file["world"] = os.fspath(folder / found.world)
    return make_config(
        plans or contenders(found.plans), vs or contenders(found.opponents), {**in_file, **(options or {})}
    )
