"""Runs kernels as plain Python, for `NUMBA_DISABLE_JIT=1`, so that a debugger can step through them.

numba gives a record its fields as attributes, and computes in 64 bits. numpy does neither, so the arguments
are wrapped in views that read Python's own integers. A match then has the same result, far more slowly.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


class _View:
    """An array or a record, whose items and fields are read as Python values."""

    __slots__ = ("_data",)

    def __init__(self, data: Any) -> None:
        object.__setattr__(self, "_data", data)

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, key: Any) -> Any:
        return _wrap(self._data[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._data[key] = value._data if isinstance(value, _View) else value  # noqa: SLF001

    def __getattr__(self, name: str) -> Any:
        data = self._data
        return _wrap(data[name] if type(data) is np.void else getattr(data, name))

    __setattr__ = __setitem__


def _wrap(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.void | np.flatiter):
        return _View(value)
    return value.item() if isinstance(value, np.generic) else value


def interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    """Returns a function that runs a kernel without compiling it."""
    return lambda *arguments: function(*map(_wrap, arguments))
