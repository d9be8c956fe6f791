import struct

import numpy as np
import pytest

from sim.rts.kernel.layout import UNIT
from sim.rts.state.records import offset_of, unit_struct

RECORD = np.arange(len(UNIT.names), dtype=np.int32).view(UNIT)


def test_a_struct_reads_its_fields_and_skips_the_rest():
    fields = ["kind", "hp", "target", "busy_until"]
    assert unit_struct(" ".join(fields)).unpack_from(RECORD) == RECORD[fields].item()


def test_a_struct_can_start_inside_a_record():
    start = offset_of("hp")
    assert unit_struct("hp order", start).unpack_from(RECORD, start) == RECORD[["hp", "order"]].item()


def test_fields_out_of_order_are_an_error():
    with pytest.raises(struct.error):
        unit_struct("hp kind")
