"""What is known of a sense or an action without calling it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from posh.library.loading.module_names import unprefixed

Kind = Literal["sense", "action"]
# Who offers a primitive: the engine, the world, or a library that the user added.
Origin = Literal["built-in", "world", "library"]


class LibraryError(ValueError):
    """The behaviours or functions given cannot serve as a library."""

    def __str__(self) -> str:
        return unprefixed(super().__str__())


@dataclass(frozen=True, slots=True)
class Primitive:
    """`owner` is the class that offers it, or None for a built-in one."""

    name: str
    kind: Kind
    function: Callable[..., object]
    owner: type | None

    @property
    def description(self) -> str:
        """The docstring. A method that overrides another inherits it."""
        return inspect.getdoc(self._written) or ""

    @property
    def returns(self) -> object:
        """The return annotation, such as `bool`; its text if that cannot be evaluated; None if absent."""
        try:
            return inspect.get_annotations(self._written, eval_str=True).get("return")
        except (NameError, AttributeError, SyntaxError, TypeError):
            return getattr(self._written, "__annotations__", {}).get("return")

    @property
    def location(self) -> tuple[str, int] | None:
        """The file and line of its source, if it is written in Python."""
        code = getattr(self._written, "__code__", None)
        return (code.co_filename, code.co_firstlineno) if code else None

    @property
    def _written(self) -> Callable[..., object]:
        function = self.function
        while isinstance(function, partial):
            function = function.func
        written: Callable[..., object] = inspect.unwrap(function)
        return written
