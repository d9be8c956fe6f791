"""Loads a user's libraries, and works out which of a world's primitives they override."""

import inspect
import linecache
from collections.abc import Iterable, Sequence
from types import ModuleType

from posh.diagnostics import Diagnostic, did_you_mean
from posh.library.behaviour import Behaviour, is_override
from posh.library.catalogue import Catalogue, catalogue_of
from posh.library.errors import LibraryError
from posh.library.library import Library, owner_of
from posh.library.loading.loader import Loader
from posh.library.loading.sources import SourceBundle
from posh.library.loading.tracebacks import describe
from posh.library.parameter import parameters_of
from posh.library.primitive import Primitive
from posh.library.validation import validate_hooks

Found = type[Behaviour] | Library


class LoadedLibraries:
    """A user's libraries, freshly loaded. Raises LibraryError if one cannot load, or two offer one name.

    `own` is what they hold, `catalogue` is all that a plan can then use, and `warnings` reports each
    primitive of the world's that is replaced without a mark, and each mark that replaces nothing.
    `shared` is the loader of a world's own file.
    """

    def __init__(
        self, base: Sequence[type[Behaviour]], libraries: Iterable[SourceBundle], shared: Loader | None = None
    ) -> None:
        loader = Loader(shared)
        world_modules = loader.module_names
        origins: dict[Found, SourceBundle] = {}
        for code in libraries:
            modules = loader.load(code)
            found = [
                one for module in modules for one in _found_in(module, loader.module_names - world_modules)
            ]
            if not found:
                advice = "it needs a subclass of Behaviour with methods marked @sense or @action"
                raise LibraryError(f"the library '{code.name}' has no behaviours; {advice}")
            origins |= {one: code for one in found if one not in origins}
        # A class that others inherit from is left out, since its primitives would clash with theirs.
        bases = {above for one in origins if isinstance(one, type) for above in one.__mro__[1:]}
        self.own = [one for one in origins if one not in bases]

        added: dict[str, tuple[Found, list[Primitive]]] = {}
        for one in self.own:
            _validate_not_subclass(one, base, origins[one])
            for primitive in _primitives(one, origins[one]):
                owner, listed = added.setdefault(primitive.name, (one, []))
                if owner is not one:
                    both = f"{_place(listed[0], origins[owner])} and {_place(primitive, origins[one])}"
                    raise LibraryError(f"'{primitive.name}' is offered by both {both}; rename or remove one")
                listed.append(primitive)

        below = catalogue_of(base)
        theirs = [primitive for _, listed in added.values() for primitive in listed]
        kept = [primitive for primitive in below if not (primitive.owner and primitive.name in added)]
        self.catalogue = Catalogue(
            {one.name: one for one in kept + theirs if one.kind == "sense"},
            {one.name: one for one in kept + theirs if one.kind == "action"},
            {name: one for kind in (*base, *self.own) for name, one in parameters_of(owner_of(kind)).items()},
        )
        taken = {primitive.name: primitive for primitive in below if primitive.owner}
        self.warnings = [
            _replaces(primitive, taken[primitive.name], origins[added[primitive.name][0]])
            for primitive in theirs
            if primitive.name in taken and not is_override(primitive.function)
        ]
        known = {primitive.name for primitive in below}
        self.warnings += [
            _replaces_nothing(primitive, below, origins[added[primitive.name][0]])
            for primitive in theirs
            if base and is_override(primitive.function)
            if primitive.name not in known and not _overrides_inherited(primitive)
        ]


def _found_in(module: ModuleType, own_modules: set[str]) -> list[Found]:
    return [
        thing
        for name, thing in vars(module).items()
        if not name.startswith("_")
        if isinstance(thing, Library)
        or (
            isinstance(thing, type)
            and issubclass(thing, Behaviour)
            and thing.__module__ in own_modules
            and not inspect.isabstract(thing)
        )
    ]


def _primitives(found: Found, code: SourceBundle) -> list[Primitive]:
    try:
        primitives = [primitive for primitive in catalogue_of(found) if primitive.owner]
        validate_hooks(owner_of(found))
        return primitives
    except LibraryError as error:
        raise LibraryError(f"cannot load '{code.name}': {error}") from error
    except (Exception, SystemExit) as error:  # a jyPOSH behaviour names its primitives in its constructor
        raise LibraryError(f"cannot load '{code.name}': {describe(error)}") from error


def _validate_not_subclass(found: Found, base: Sequence[type[Behaviour]], code: SourceBundle) -> None:
    for theirs in base:
        if isinstance(found, type) and issubclass(found, theirs):
            raise LibraryError(
                f"cannot load '{code.name}': {found.__name__} subclasses the world's {theirs.__name__}, which"
                f" would then run twice; subclass {theirs.__mro__[1].__name__}, and mark the primitives that"
                " you replace with override=True"
            )


def _place(primitive: Primitive, code: SourceBundle) -> str:
    where = ":".join(map(str, primitive.location or ("a built-in function",)))
    owner = primitive.owner.__name__ if primitive.owner else ""
    return f"'{code.name}' ({owner}, at {where})"


def _replaces(primitive: Primitive, replaced: Primitive, code: SourceBundle) -> Diagnostic:
    message = f"the {primitive.kind} '{primitive.name}' replaces the world's {replaced.kind} of that name"
    fix = f"mark it @{primitive.kind}(override=True) if you mean that, or else rename it"
    return _warning(primitive, code, "replaces-primitive", message, fix)


def _overrides_inherited(primitive: Primitive) -> bool:
    """Return whether it overrides a method of one of the user's own base classes."""
    bases = primitive.owner.__mro__ if primitive.owner else ()
    return sum(primitive.name in vars(base) for base in bases) > 1


def _replaces_nothing(primitive: Primitive, below: Catalogue, code: SourceBundle) -> Diagnostic:
    message = f"the {primitive.kind} '{primitive.name}' is marked override=True, but replaces nothing"
    fix = did_you_mean(primitive.name, below.offered(primitive.kind)) or "fix the name, or remove the mark"
    return _warning(primitive, code, "replaces-nothing", message, fix)


def _warning(primitive: Primitive, code: SourceBundle, label: str, message: str, fix: str) -> Diagnostic:
    file, line = primitive.location or (code.name, 1)
    text = linecache.getline(file, line).rstrip()
    indent = len(text) - len(text.lstrip())
    length = max(1, len(text) - indent)
    return Diagnostic(file, line, indent + 1, "warning", label, message, fix, text, length)
