"""The description of a sense or an action."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType
from typing import Literal

from posh.library.signature import Signature, signature_of, unwrapped

Kind = Literal["sense", "action"]
# Who offers a primitive: the engine, the world, or a library that the user added.
Origin = Literal["built-in", "world", "library"]


@dataclass(frozen=True, slots=True)
class Primitive:
    """A sense or an action, described without calling it. `owner` is its class, or None if built in.

    `described` is for a function that stands in for a primitive of another process: that one's signature.
    """

    name: str
    kind: Kind
    function: Callable[..., object]
    owner: type | None
    described: Signature | None = None

    @property
    def description(self) -> str:
        """The docstring. A method that overrides another inherits it."""
        return inspect.getdoc(self._unwrapped) or ""

    @property
    def returns(self) -> object:
        """The return annotation, such as `bool`; its text if that cannot be evaluated; None if absent."""
        try:
            return inspect.get_annotations(self._unwrapped, eval_str=True).get("return")
        except (NameError, AttributeError, SyntaxError, TypeError):
            return getattr(self._unwrapped, "__annotations__", {}).get("return")

    @property
    def signature(self) -> Signature:
        """The arguments that a plan may give it."""
        if self.described is not None:
            return self.described
        attribute = inspect.getattr_static(self.owner, self.name, None)
        is_method = attribute is self.function and hasattr(attribute, "__get__")
        if is_method or (isinstance(attribute, classmethod) and attribute.__func__ is self.function):
            return signature_of(MethodType(self.function, self.owner))
        return signature_of(self.function)

    @property
    def location(self) -> tuple[str, int] | None:
        """The file and line of its source, if it is written in Python."""
        code = getattr(self._unwrapped, "__code__", None)
        return (code.co_filename, code.co_firstlineno) if code else None

    @property
    def _unwrapped(self) -> Callable[..., object]:
        return unwrapped(self.function)
