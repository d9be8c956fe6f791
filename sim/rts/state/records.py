"""Fast access from Python to the kernels' arrays of records."""

import struct
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim.rts.kernel.layout import BANK, GAME, UNIT

Records = NDArray[np.void]


class FieldViews:
    """An array of records, with a memoryview of each field, which is read three times as fast as numpy."""

    __slots__ = ("records", *{name for dtype in (BANK, GAME, UNIT) for name in dtype.names or ()})

    def __init__(self, records: Records) -> None:
        self.records = records
        for name in records.dtype.names or ():
            setattr(self, name, memoryview(records[name].data))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> memoryview: ...


def offset_of(field: str) -> int:
    """The place of a field in a unit's record, in bytes."""
    assert UNIT.fields
    return UNIT.fields[field][1]


def unit_struct(fields: str, start: int = 0, parts: Mapping[str, tuple[int, str]] = {}) -> struct.Struct:
    """A struct for some fields of a unit's record, from byte `start`. They must be in the record's order.

    `parts` gives, for a field that is not read as its own type, the bytes to skip and the format to read.
    """
    layout = "<"
    for field in fields.split():
        skip, code = parts.get(field, (0, UNIT[field].char))
        if gap := offset_of(field) + skip - start - struct.calcsize(layout):
            layout += f"{gap}x"
        layout += code
    return struct.Struct(layout)
