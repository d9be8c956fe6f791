"""What a primitive takes: its Python signature as plain data, and the converting of a plan's values to it."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, partial
from types import FunctionType, MethodType, NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, NewType, Union, get_args, get_origin, get_type_hints

from posh.values import Scalar, spell_value

Passing = Literal["position", "either", "keyword", "more positions", "more keywords"]

_PASSING: dict[object, Passing] = {
    inspect.Parameter.POSITIONAL_ONLY: "position",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "either",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_POSITIONAL: "more positions",
    inspect.Parameter.VAR_KEYWORD: "more keywords",
}
_TYPES: dict[object, str] = {bool: "bool", int: "int", float: "float", str: "str", NoneType: "nil"}


@dataclass(frozen=True, slots=True)
class Names:
    """A set of names that the world supplies, as in `item: Annotated[str, Names("item")]`.

    The world's `name_sets` gives the members of the set that is called `name`.
    """

    name: str


@dataclass(frozen=True, slots=True)
class Formal:
    """One parameter of a primitive or a definition. `default` is as a plan would spell it, if there is one.

    It takes a value of any of its `types` ("int", "float", "bool", "str" or "nil"), any of its `choices` or
    their other spellings, the `aliases`, or any member of its `name_sets`. With none, it takes anything.
    """

    name: str
    passing: Passing = "either"
    default: str | None = None
    types: tuple[str, ...] = ()
    choices: tuple[Scalar, ...] = ()
    aliases: tuple[Scalar, ...] = ()
    name_sets: tuple[str, ...] = ()

    @property
    def required(self) -> bool:
        """Whether a call must give it."""
        return self.default is None and not self.passing.startswith("more")

    def accepts(self, value: Scalar, name_sets: Mapping[str, Sequence[str]]) -> bool:
        """Return whether it takes this value. A set that is not among `name_sets` takes any word."""
        if not (self.types or self.choices or self.name_sets) or _TYPES[type(value)] in self.types:
            return True
        if type(value) is int and "float" in self.types:
            return True
        if isinstance(value, float) and value.is_integer() and "int" in self.types:
            return True
        if isinstance(value, str) and any(value in name_sets.get(one, [value]) for one in self.name_sets):
            return True
        return any(_is_same(value, choice) for choice in (*self.choices, *self.aliases))

    def __str__(self) -> str:
        stars = {"more positions": "*", "more keywords": "**"}.get(self.passing, "")
        takes = " | ".join([*self.name_sets, *map(spell_value, self.choices), *self.types])
        text = stars + self.name + (f": {takes}" if takes and takes != self.name else "")
        return text if self.default is None else f"{text}{' = ' if ':' in text else '='}{self.default}"


@dataclass(frozen=True, slots=True)
class Signature:
    """The parameters of a primitive or a definition. As text it reads `(item, n: int = 1)`, or is empty."""

    parameters: tuple[Formal, ...] = ()

    def at(self, position: int) -> Formal | None:
        """Return the parameter that takes the argument at this position, counted from 0."""
        if position < len(self.parameters) and self.parameters[position].passing in ("position", "either"):
            return self.parameters[position]
        return self._passed("more positions")

    def named(self, keyword: str) -> Formal | None:
        """Return the parameter that takes the argument with this keyword."""
        found = (
            one for one in self.parameters if one.name == keyword and one.passing in ("either", "keyword")
        )
        return next(found, None) or self._passed("more keywords")

    def _passed(self, passing: Passing) -> Formal | None:
        return next((one for one in self.parameters if one.passing == passing), None)

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.parameters))})" if self.parameters else ""


NO_ARGUMENTS = Signature()
ANY_ARGUMENTS = Signature((Formal("arguments", "more positions"), Formal("keywords", "more keywords")))

_Options = dict[str, list[object]]  # by parameter: the plain types, enums, Names and values that it takes


def signature_of(function: Callable[..., object]) -> Signature:
    """Return what a plan may pass to a function or a bound method."""
    return _inspect(function)[0]


def convert(
    function: Callable[..., object], values: Sequence[Scalar], keywords: Mapping[str, Scalar]
) -> tuple[tuple[object, ...], dict[str, object]]:
    """Return a plan's arguments as the function's annotations ask: a word as an enum's member, 1 as 1.0."""
    signature, options = _inspect(function)

    def converted(value: Scalar, formal: Formal | None) -> object:
        return _convert(value, options.get(formal.name, []) if formal else [])

    return (
        tuple(converted(value, signature.at(position)) for position, value in enumerate(values)),
        {keyword: converted(value, signature.named(keyword)) for keyword, value in keywords.items()},
    )


def _convert(value: Scalar, options: list[object]) -> object:
    if type(value) in options:
        return value
    for option in options:
        if isinstance(option, Enum) and any(_is_same(value, one) for one in _spellings(option)):
            return option
    if type(value) is int and float in options:
        return float(value)
    return int(value) if isinstance(value, float) and int in options else value


def _inspect(function: Callable[..., object]) -> tuple[Signature, _Options]:
    # This runs for every primitive of every agent, so an ordinary one takes the shortest way.
    bound = type(function) is MethodType
    plain = function.__func__ if isinstance(function, MethodType) else function
    if type(plain) is not FunctionType:
        return _read(function)
    code = plain.__code__
    open_ended = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    if code.co_argcount == bound and not (code.co_kwonlyargcount or open_ended):
        return NO_ARGUMENTS, {}
    return _read_method(plain) if bound else _read(plain)


@lru_cache(maxsize=1024)
def _read_method(function: FunctionType) -> tuple[Signature, _Options]:
    return _read(MethodType(function, object))


def _read(function: Callable[..., object]) -> tuple[Signature, _Options]:
    try:
        parameters = python_signature(function).parameters.values()
    except (TypeError, ValueError):
        return ANY_ARGUMENTS, {}  # some built-in functions have no signature
    options = {one.name: _options_of(one, function) for one in parameters}
    return Signature(tuple(_formal(one, options[one.name]) for one in parameters)), options


def python_signature(function: Callable[..., object]) -> inspect.Signature:
    """Return `inspect.signature(function)`, even if an annotation names what only type checkers import."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def unwrapped(function: Callable[..., object]) -> Callable[..., object]:
    """Return the function that was written, from within any partials and decorators."""
    while isinstance(function, partial):
        function = function.func
    written: Callable[..., object] = inspect.unwrap(function)
    return written


def _options_of(parameter: inspect.Parameter, function: Callable[..., object]) -> list[object]:
    """Return what a parameter takes, or nothing if its annotation does not limit that in a way we know."""
    written = unwrapped(function)
    module = getattr(written, "__globals__", {})
    owner = module.get(getattr(written, "__qualname__", "").partition(".")[0])
    # Each is evaluated alone, so that one which cannot be does not spoil the others.
    holder = SimpleNamespace(__annotations__={"it": parameter.annotation})
    try:
        hint = get_type_hints(holder, module, dict(getattr(owner, "__dict__", {})), include_extras=True)["it"]
    except (NameError, AttributeError, SyntaxError, TypeError):
        return []
    options = list(_options(hint))
    if Any in options:
        return []
    return [*options, NoneType] if parameter.default is None else options


def _options(hint: Any) -> Iterator[object]:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        for each in inner:
            yield from _options(each)
    elif origin is Annotated:
        yield from [one for one in inner[1:] if isinstance(one, Names)] or _options(inner[0])
    elif origin is Literal:
        yield from (one if isinstance(one, Enum) or type(one) in _TYPES else Any for one in inner)
    elif isinstance(hint, NewType):
        yield from _options(hint.__supertype__)
    elif type(hint).__name__ == "TypeAliasType":  # Python 3.11 lacks the class
        yield from _options(hint.__value__)
    elif isinstance(hint, type) and issubclass(hint, Enum):
        yield from hint
    else:
        yield hint if isinstance(hint, type) and hint in _TYPES else Any


def _formal(parameter: inspect.Parameter, options: list[object]) -> Formal:
    spellings = [_spellings(one) for one in options if not isinstance(one, type | Names)]
    return Formal(
        parameter.name,
        _PASSING[parameter.kind],
        None if parameter.default is parameter.empty else _spell_default(parameter.default),
        tuple(dict.fromkeys(_TYPES[one] for one in options if isinstance(one, type))),
        tuple(usual for usual, *_ in spellings),
        tuple(other for _, *others in spellings for other in others),
        tuple(one.name for one in options if isinstance(one, Names)),
    )


def _spell_default(default: object) -> str:
    """Return a parameter's default as a plan would give it, or "..." if a plan could not."""
    return (
        spell_value(_spellings(default)[0]) if isinstance(default, Enum) or type(default) in _TYPES else "..."
    )


def _spellings(choice: Any) -> list[Scalar]:
    """Return the values that stand for a choice in a plan, with the usual one first."""
    if not isinstance(choice, Enum):
        return [choice]
    words = [choice.value] if isinstance(choice.value, str) else []
    numbers = [int(choice)] if isinstance(choice, int) else []
    name = str(choice.name)
    return list(dict.fromkeys([*words, name.lower(), name, *numbers]))


def _is_same(one: Scalar, other: Scalar) -> bool:
    return type(one) is type(other) and one == other
