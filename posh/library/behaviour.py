"""Behaviour, and the decorators that offer its methods to plans."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from types import FunctionType
from typing import TypeVar, overload

from posh.library.errors import LibraryError
from posh.library.primitive import Kind
from posh.library.validation import validate_callable

_Method = TypeVar("_Method", bound=Callable[..., object])
_MARK = "_posh_kind"
_OVERRIDE = "_posh_override"

# Whoever calls an action may set this for the length of the call, to be told the reasons that it refuses.
refusal_listener: ContextVar[Callable[[str], None] | None] = ContextVar("refusal_listener", default=None)


class Behaviour:
    """The base class for a group of senses and actions, with the state that they share.

    Mark methods with `@sense` or `@action`. There is no `__init__` to call.
    """

    @classmethod
    def __listed_primitives__(cls, instance: object) -> Sequence[tuple[Kind, str]]:
        """Return the unmarked methods that are primitives, as in jyPOSH. `instance` may be the class."""
        return ()


@overload
def sense(method: _Method, /) -> _Method: ...
@overload
def sense(*, override: bool = False) -> Callable[[_Method], _Method]: ...
def sense(method: Callable[..., object] | None = None, /, *, override: bool = False) -> Callable[..., object]:
    """Mark a method as a sense, and return it. `override` says that it is meant to replace the world's.

    Raises LibraryError if the method needs arguments, is async or a generator, or is already an action.
    """
    mark = partial(_mark, kind="sense", override=override)
    return mark if method is None else mark(method)


@overload
def action(method: _Method, /) -> _Method: ...
@overload
def action(*, override: bool = False) -> Callable[[_Method], _Method]: ...
def action(
    method: Callable[..., object] | None = None, /, *, override: bool = False
) -> Callable[..., object]:
    """Mark a method as an action, and return it. `override` and the errors are as for `sense`.

    A false result, None included, is a failure, and ends the pattern that the action is in.
    """
    mark = partial(_mark, kind="action", override=override)
    return mark if method is None else mark(method)


def is_override(function: object) -> bool:
    """Return whether a primitive is marked `override=True`."""
    return getattr(function, _OVERRIDE, False)


def _mark(method: Callable[..., object], kind: Kind, override: bool) -> Callable[..., object]:
    function = _function_of(method)
    what = f"the {kind} {getattr(function, '__qualname__', repr(function))}"
    validate_callable(function, what, given=1)
    if getattr(function, _MARK, kind) != kind:
        raise LibraryError(f"{what} cannot be both a sense and an action")
    setattr(function, _MARK, kind)
    if override:
        setattr(function, _OVERRIDE, True)
    return method


def _function_of(attribute: object) -> object:
    return attribute.__func__ if isinstance(attribute, (staticmethod, classmethod)) else attribute


def marked_methods(cls: type) -> dict[str, tuple[Kind, Callable[..., object]]]:
    """Return a class's marked primitives by name, inherited ones included.

    Nothing is cached, so that methods may be added to a class after it is made. An override stays a
    primitive without being marked again, and one that is not callable, such as None, withdraws it.
    """
    found: dict[str, tuple[Kind, Callable[..., object]]] = {}
    for base in reversed(cls.__mro__[:-1]):
        for name, attribute in vars(base).items():
            # This runs for every unit's agent, so the commonest attributes take the shortest way.
            if name[:2] == "__":
                continue
            function = attribute if type(attribute) is FunctionType else _function_of(attribute)
            if not callable(function):
                if isinstance(attribute, property) and hasattr(attribute.fget, _MARK):
                    raise LibraryError(f"{base.__qualname__}.{name} must be a method, not a property")
                found.pop(name, None)
            elif (kind := getattr(function, _MARK, None)) in ("sense", "action"):
                found[name] = kind, function
            elif name in found:
                found[name] = found[name][0], function
    return found
