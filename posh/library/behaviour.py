"""Behaviour, and the decorators that offer its methods to plans."""

from collections.abc import Callable
from typing import TypeVar

from posh.library.primitive import Kind, LibraryError, refuse_unfit

_Method = TypeVar("_Method", bound=Callable[..., object])
_MARK = "_posh_kind"


class Behaviour:
    """Some state, with the senses that read it and the actions that change it.

    Mark methods with `@sense` or `@action`. There is no `__init__` to call.
    """


def sense(method: _Method) -> _Method:
    """Offer a method to plans as a sense, under the name of its attribute."""
    return _mark(method, "sense")


def action(method: _Method) -> _Method:
    """Offer a method to plans as an action. A false result, None included, ends the pattern that it is in."""
    return _mark(method, "action")


def _mark(method: _Method, kind: Kind) -> _Method:
    function = _function_of(method)
    what = f"the {kind} {getattr(function, '__qualname__', repr(function))}"
    refuse_unfit(function, what, given=1)
    if getattr(function, _MARK, kind) != kind:
        raise LibraryError(f"{what} cannot be both a sense and an action")
    setattr(function, _MARK, kind)
    return method


def _function_of(attribute: object) -> object:
    return attribute.__func__ if isinstance(attribute, (staticmethod, classmethod)) else attribute


def marked_methods(cls: type) -> dict[str, tuple[Kind, Callable[..., object]]]:
    """A class's primitives, inherited ones included.

    Nothing is cached, so that methods may be added to a class after it is made. An override stays a
    primitive without being marked again, and one that is not callable, such as None, withdraws it.
    """
    found: dict[str, tuple[Kind, Callable[..., object]]] = {}
    for base in reversed(cls.__mro__[:-1]):
        for name, attribute in vars(base).items():
            function = _function_of(attribute)
            if not callable(function):
                if isinstance(attribute, property) and hasattr(attribute.fget, _MARK):
                    raise LibraryError(f"{base.__qualname__}.{name} must be a method, not a property")
                found.pop(name, None)
            elif (kind := getattr(function, _MARK, None)) in ("sense", "action"):
                found[name] = kind, function
            elif name in found:
                found[name] = found[name][0], function
    return found
