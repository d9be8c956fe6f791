"""Describes a library's primitives as plain data. A worker process imports this, so it has no Qt."""

import sys
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from posh import Behaviour
from posh.diagnostics import Diagnostic
from posh.library import Catalogue
from posh.library.loading.loader import is_importable
from posh.library.parameter import Parameter
from posh.library.primitive import Kind, Primitive
from posh.library.signature import NO_ARGUMENTS, Signature
from posh.world import InputFile, SetupError, World
from posh_arena.faults import user_errors
from posh_arena.libraries import catalogue_for
from posh_arena.registry import accepts_races, accepts_rules, find_rules, find_world
from posh_arena.workers.child import Connection

_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}


@dataclass(frozen=True, slots=True)
class PrimitiveInfo:
    """What the editor knows of a sense or an action.

    `group` is its behaviour's name, or empty if it is built in. A sense returns one of `types` or `values`.
    """

    name: str
    kind: Kind
    group: str
    description: str
    location: tuple[str, int] | None
    types: tuple[str, ...] = ()
    values: tuple[bool | int | str | None, ...] = ()
    race: str | None = None  # the only one that it suits
    signature: Signature = NO_ARGUMENTS

    @property
    def is_number(self) -> bool:
        return bool(self.types) and set(self.types) <= {"int", "float"}


@dataclass(frozen=True, slots=True)
class LibraryInfo:
    """What the editor knows of a world's library with the user's added, or else the `failure` to load it.

    `base` is the module and the name of the class that a new behaviour should extend.
    """

    entries: tuple[PrimitiveInfo, ...] = ()
    base: tuple[str, str] = ("posh", "Behaviour")
    warnings: list[Diagnostic] = field(default_factory=list)
    failure: str = ""
    parameters: dict[str, Parameter] | None = None
    rules: InputFile | None = None
    rules_error: str = ""  # if the rules were refused, the rest is as without them
    accepts_rules: bool = False
    accepts_races: bool = False
    name_sets: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def of_other_races(self, used: Collection[str]) -> set[str]:
        """Return the names that do not suit the race of most of the actions that a plan has `used`."""
        races = Counter(
            one.race for one in self.entries if one.race and one.kind == "action" and one.name in used
        )
        if not races:
            return set()
        suitable = None, races.most_common(1)[0][0]
        return {info.name for info in self.entries if info.race not in suitable}

    def catalogue(self) -> Catalogue:
        """Return a catalogue of stand-ins, which the checks cannot tell from the primitives themselves."""
        stand_ins = [
            Primitive(one.name, one.kind, _stand_in(one), Behaviour if one.group else None, one.signature)
            for one in self.entries
        ]
        senses, actions = (
            {one.name: one for one in stand_ins if one.kind == kind} for kind in ("sense", "action")
        )
        return Catalogue(senses, actions, self.parameters, self.name_sets)


@cache
def installed_inventory(world: type[World] | None) -> LibraryInfo:
    """Describe an installed world's own library, or with None the built-in primitives alone."""
    return _library_info(world, (), None)


def serve(connection: Connection) -> None:
    """Answer one (world, libraries, rules) with a `LibraryInfo`. It runs the user's code, in a worker."""
    name, libraries, rules = connection.receive()
    connection.watchdog.restart()
    try:
        world = find_world(name) if name else None
        rules, rules_error = _read_rules(world, rules)
        found = replace(_library_info(world, libraries, rules), rules_error=rules_error)
    except SetupError as error:
        found = LibraryInfo(failure=str(error))
    except BaseException as error:  # its class may be the user's, which the editor could not unpickle
        found = LibraryInfo(failure=f"{type(error).__name__}: {error}")
    connection.send(found)


def _read_rules(world: type[World] | None, rules: str | InputFile | None) -> tuple[InputFile | None, str]:
    """Return the rules, or else None and why the world refuses them."""
    if world is None or rules is None:
        return None, ""
    try:
        file = find_rules(world, rules) if isinstance(rules, str) else rules
        with user_errors(world):
            world.library_for(file)
    except SetupError as error:
        return None, str(error)
    return file, ""


def _library_info(
    world: type[World] | None, libraries: tuple[str, ...], rules: InputFile | None
) -> LibraryInfo:
    catalogue, warnings = catalogue_for(world, libraries, rules)
    return LibraryInfo(
        tuple(_describe(one, world.race_of_primitive(one, rules) if world else None) for one in catalogue),
        _base(world),
        warnings,
        parameters=None if catalogue.parameters is None else dict(catalogue.parameters),
        rules=rules,
        accepts_rules=world is not None and accepts_rules(world),
        accepts_races=world is not None and accepts_races(world),
        name_sets={name: tuple(map(str, names)) for name, names in catalogue.name_sets.items()},
    )


def _base(world: type[World] | None) -> tuple[str, str]:
    """Return the nearest class that all of a world's behaviours share, if it can be imported."""
    library = world.library if world else ()
    for kind in library[0].__mro__[1:] if library else ():
        shared = all(issubclass(other, kind) for other in library)
        if shared and kind not in (Behaviour, object) and is_importable(kind):
            package = kind.__module__.rpartition(".")[0]
            exported = getattr(sys.modules.get(package), kind.__name__, None) is kind
            return package if exported else kind.__module__, kind.__name__
    return "posh", "Behaviour"


def _describe(primitive: Primitive, race: str | None) -> PrimitiveInfo:
    returns = primitive.returns
    types: list[str] = []
    values: list[bool | int | str | None] = []
    for option in get_args(returns) if get_origin(returns) in (Union, UnionType) else [returns]:
        if option is NoneType:
            values.append(None)
        elif get_origin(option) is Literal and all(type(v) in (bool, int, str) for v in get_args(option)):
            values += get_args(option)
        else:
            types.append(next((n for n, kind in _TYPES.items() if option is kind or option == n), "object"))
    group = primitive.owner.__name__ if primitive.owner else ""
    about = primitive.name, primitive.kind, group, str(primitive.description), primitive.location
    return PrimitiveInfo(*about, tuple(types), tuple(values), race, primitive.signature)


def _stand_in(info: PrimitiveInfo) -> Callable[[], object]:
    def primitive() -> object:
        raise RuntimeError(f"'{info.name}' is only described here, and cannot be called")

    literal: Any = Literal
    union: Any = Union
    options = [_TYPES.get(name, object) for name in info.types]
    options += [NoneType if value is None else literal[value] for value in info.values]
    primitive.__annotations__["return"] = union[tuple(options or [object])]
    return primitive
