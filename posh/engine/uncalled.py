"""Notices a primitive that returns a method in place of calling it, which is always true."""

from collections.abc import Callable
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType

_UNCALLED = frozenset({BuiltinFunctionType, FunctionType, MethodType, partial})


def watching(primitive: Callable[[], object], tell: Callable[[], None]) -> Callable[[], object]:
    def call() -> object:
        value = primitive()
        if type(value) in _UNCALLED:
            tell()
        return value

    return call
