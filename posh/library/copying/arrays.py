"""Copies of numpy's arrays and of memoryviews. A view of some memory becomes a view of that memory's copy.

numpy is never imported here: it is found among the loaded modules, once one of its arrays has turned up.
"""

import sys
from collections.abc import Callable
from typing import Any

from posh.library.copying.errors import CopyError

Copy = Callable[[Any], Any]


def copy_array(array: Any, copy: Copy) -> Any:
    """Return a copy of an array. `copy` copies any other object, once."""
    numpy, base = sys.modules["numpy"], array.base
    if isinstance(base, numpy.ndarray | memoryview | bytearray):
        return _view_of_copy(array, base, copy)
    if array.dtype == object:
        result = numpy.empty_like(array)
        for index in numpy.ndindex(array.shape):
            result[index] = copy(array[index])
    elif array.dtype.names and array.flags.c_contiguous and not array.dtype.hasobject:
        result = numpy.empty_like(array)  # numpy would copy a field at a time, which is ten times as slow
        result.reshape(-1).view("u1")[:] = array.reshape(-1).view("u1")
    else:
        result = array.copy("K")
    result.flags.writeable = array.flags.writeable
    return result


def copy_record(record: Any, copy: Copy) -> Any:
    """Return a copy of one record, which is a view if it was taken from an array."""
    return record.copy() if record.base is None else _view_of_copy(record, record.base, copy)[()]


def copy_memoryview(view: memoryview, copy: Copy) -> memoryview:
    """Return the same view of a copy of the memory."""
    if isinstance(view.obj, bytes):
        return view
    result = memoryview(copy(view.obj))
    if (result.format, result.shape, result.strides) != (view.format, view.shape, view.strides):
        if view.c_contiguous and result.c_contiguous and view.nbytes == result.nbytes:
            result = result.cast("B").cast(view.format, view.shape or ())  # type: ignore[call-overload]
        elif numpy := sys.modules.get("numpy"):  # which can tell where a slice starts
            result = _view_of_copy(numpy.asarray(view), view.obj, copy).data
        else:
            raise CopyError("a slice of a memoryview")
    return result.toreadonly() if view.readonly else result


def _view_of_copy(view: Any, base: Any, copy: Copy) -> Any:
    numpy = sys.modules["numpy"]
    while isinstance(getattr(base, "base", None), numpy.ndarray):
        base = base.base
    old, new = numpy.asarray(base), numpy.asarray(copy(base))
    if not old.flags.forc or view.dtype.hasobject:
        raise CopyError("a view of an array that is not one block of numbers")
    offset = numpy.asarray(view).ctypes.data - old.ctypes.data if view.size else 0
    result = numpy.ndarray(view.shape, view.dtype, new, offset, view.strides)
    result.flags.writeable = view.flags.writeable and new.flags.writeable
    return result
