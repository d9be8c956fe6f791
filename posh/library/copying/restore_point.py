"""`RestorePoint`, which puts objects back as they were, in place. That is far quicker than a new copy."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from posh.library.copying.copier import Memo, deep_copy


class RestorePoint:
    """The present state of all that `root` leads to, other than the objects in `skip`. Raises CopyError."""

    def __init__(self, root: object, skip: Iterable[object] = ()) -> None:
        memo: Memo = {id(one): one for one in skip}
        deep_copy(root, memo)  # which lists all that can change, and leaves out what it shares
        self._steps: list[Callable[[], object]] = []
        for one in memo[id(memo)]:
            if memo[id(one)] is not one:
                self._steps += _steps_for(one, memo[id(one)])

    def restore(self) -> None:
        """Put everything back."""
        for step in self._steps:
            step()


def _steps_for(one: Any, copy: Any) -> list[Callable[[], object]]:
    """Return the calls that would give an object its present contents again."""
    if isinstance(one, dict | set):
        return [one.clear, partial(one.update, one.copy())] if one else [one.clear]
    if isinstance(one, list | deque | bytearray):
        return [one.clear, partial(one.extend, one.copy())] if one else [one.clear]
    if hasattr(one, "__array_interface__") and hasattr(one, "base"):
        if one.base is not None or not (one.flags.writeable and one.size):
            return []  # a view is restored with its base
        return [partial(_as_bytes(one).__setitem__, ..., _as_bytes(copy))]
    if hasattr(one, "getstate") and hasattr(one, "setstate"):  # a random generator
        return [partial(one.setstate, one.getstate())]
    if names := getattr(one, "__struct_fields__", None):
        return [partial(setattr, one, name, getattr(one, name)) for name in names]
    if callable(one) or isinstance(one, tuple | memoryview):
        return []
    state = object.__getstate__(one)
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    values = (attributes or {}) | (slots or {})
    return [partial(object.__setattr__, one, name, value) for name, value in values.items()]


def _as_bytes(array: Any) -> Any:
    return array.ravel("K").view("u1")
