"""Libraries of primitives, and the collecting of primitives from behaviours and libraries."""

import gc
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any, TypeGuard, TypeVar

from posh.library.behaviour import Behaviour, marked_methods
from posh.library.copying import DeepCopyable
from posh.library.errors import LibraryError
from posh.library.primitive import Kind, Origin
from posh.library.validation import validate_callable, validate_self

_Held = TypeVar("_Held")
Functions = Mapping[str, Callable[..., object]]
Offer = tuple[Kind, str, Callable[..., object]]


class Library(DeepCopyable):
    """A set of plain functions as primitives: `Library(senses={"hungry": f}, actions={"eat": g})`.

    Raises LibraryError unless each name is a string, and each function could serve as its primitive.
    """

    def __init__(self, senses: Functions | None = None, actions: Functions | None = None) -> None:
        self.senses = _validated(senses, "sense")
        self.actions = _validated(actions, "action")


class MergedLibrary(Library):
    """A world's behaviours with a user's laid over them: a name in `own` hides that name in `base`."""

    def __init__(self, base: Iterable[Behaviour], own: Iterable[Behaviour | Library]) -> None:
        base, own = list(base), list(own)
        below, above = callables_of(base), callables_of(own)
        self._own = above
        hidden = above["sense"].keys() | above["action"].keys()
        self.behaviours = behaviours_in([*base, *own])
        # These were checked when they were marked, and checking hundreds again would slow every match.
        self.senses, self.actions = (
            {name: call for name, call in below[kind].items() if name not in hidden} | above[kind]
            for kind in ("sense", "action")
        )

    def origin(self, kind: Kind, name: str) -> Origin:
        """Return who offers the primitive of this kind and name."""
        if name in self._own[kind]:
            return "library"
        return "world" if name in (self.senses if kind == "sense" else self.actions) else "built-in"


def _validated(functions: Functions | None, kind: Kind) -> Functions:
    if functions is not None and not isinstance(functions, Mapping):
        raise LibraryError(f"{kind}s must be a mapping of names to functions, not {type(functions).__name__}")
    for name, function in (functions or {}).items():
        if not isinstance(name, str):
            raise LibraryError(f"the name of a {kind} must be a string, not {name!r}")
        validate_callable(function, f"the {kind} '{name}'", kind)
    return dict(functions or {})


Provider = Behaviour | type[Behaviour] | Library


def owner_of(provider: object) -> type[Any]:
    """Return the provider if it is a class, or else its class."""
    return provider if isinstance(provider, type) else type(provider)


def providers_in(providers: Provider | Iterable[Provider]) -> list[Provider]:
    """Return one provider, or several, as a list."""
    return list(providers) if isinstance(providers, Iterable) and not _is_provider(providers) else [providers]


def behaviours_in(providers: Iterable[Provider]) -> list[Behaviour]:
    """Return each behaviour instance once, including those whose methods a library holds."""
    found: list[object] = []
    for provider in providers:
        if not isinstance(provider, Library):
            found.append(provider)
        elif isinstance(provider, MergedLibrary):
            found += provider.behaviours
        else:
            calls = *provider.senses.values(), *provider.actions.values()
            found += [getattr(call, "__self__", None) for call in calls]
    return list({id(one): one for one in found if isinstance(one, Behaviour)}.values())


def offers(providers: Provider | Iterable[Provider]) -> list[tuple[Provider, list[Offer]]]:
    """Return what each provider offers, with methods unbound. Raises LibraryError if two offer one name."""
    found: list[tuple[Provider, list[Offer]]] = []
    owners: dict[str, Provider] = {}
    for provider in providers_in(providers):
        if not _is_provider(provider):
            what = owner_of(provider).__qualname__
            raise LibraryError(f"expected a Behaviour or a Library, and {what} is neither")
        offered = _offered_by(provider)
        names = dict.fromkeys((name for _, name, _ in offered), provider)
        if shared := sorted(names.keys() & owners.keys()):
            both = f"{_display_name(owners[shared[0]])} and {_display_name(provider)}"
            raise LibraryError(f"'{shared[0]}' is offered by both {both}; rename or remove one")
        owners |= names
        found.append((provider, offered))
    return found


def callables_of(providers: Provider | Iterable[Provider]) -> dict[Kind, dict[str, Callable[..., object]]]:
    """Return the providers' primitives by kind and name, with methods bound. Raises LibraryError."""
    found: dict[Kind, dict[str, Callable[..., object]]] = {"sense": {}, "action": {}}
    for provider, offered in offers(providers):
        if isinstance(provider, type):
            name = provider.__qualname__
            raise LibraryError(f"an agent needs an instance of {name}, not the class: write {name}(...)")
        for kind, name, function in offered:
            bound = function if isinstance(provider, Library) else getattr(provider, name)
            if not callable(bound):
                problem = f"has an attribute that hides its {kind} '{name}'"
                raise LibraryError(f"{_display_name(provider)} {problem}; rename one of the two")
            found[kind][name] = bound
    return found


def held_by(
    owner: object, kind: type[_Held] | tuple[type[_Held], ...], *, in_containers: bool = False
) -> list[_Held]:
    """Return the instances of `kind` among an object's attributes, or in lists, tuples or dicts too."""
    # Once `vars` has been called on an object, CPython 3.11 and 3.12 read its attributes more slowly. So look
    # first through `get_referents`, which gives the attributes' values, or else the dict that holds them.
    unpack = _with_contents if in_containers else list
    types = set(map(type, unpack(_with_contents(gc.get_referents(owner)))))
    if not any(issubclass(one, kind) for one in types):
        return []
    return [one for one in unpack(getattr(owner, "__dict__", {}).values()) if isinstance(one, kind)]


def _with_contents(values: Iterable[object]) -> list[object]:
    found = list(values)
    for container in [one for one in found if isinstance(one, (dict, list, tuple))]:
        found += container.values() if isinstance(container, dict) else container
    return found


def _is_provider(thing: object) -> TypeGuard[Provider]:
    return isinstance(thing, Library) or issubclass(owner_of(thing), Behaviour)


def _offered_by(provider: Provider) -> list[Offer]:
    if isinstance(provider, Library):
        tables: dict[Kind, Functions] = {"sense": provider.senses, "action": provider.actions}
        return [(kind, name, function) for kind, table in tables.items() for name, function in table.items()]
    owner = owner_of(provider)
    found = {(kind, name): function for name, (kind, function) in marked_methods(owner).items()}
    found |= {(kind, name): getattr(owner, name) for kind, name in owner.__listed_primitives__(provider)}
    own_attributes = vars(owner)
    for (kind, name), function in found.items():
        # This runs for every primitive of every agent, so an ordinary method skips the full check.
        is_plain = type(function) is FunctionType and own_attributes.get(name) is function
        if not (is_plain and function.__code__.co_argcount):
            validate_self(owner, name, kind)
    return [(kind, name, function) for (kind, name), function in found.items()]


def _display_name(provider: Provider) -> str:
    owner = owner_of(provider)
    return "a Library" if owner in (Library, MergedLibrary) else f"{owner.__module__}.{owner.__qualname__}"
