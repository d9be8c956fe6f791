import gc
from contextlib import suppress

import pytest

from posh import PlanError, parse_plan


@pytest.mark.parametrize("on", [True, False])
@pytest.mark.parametrize("text", ["((RDC life (drives ((rest idle)))))", "((RDC"])
def test_reading_leaves_the_garbage_collector_as_it_was(on, text):
    (gc.enable if on else gc.disable)()
    try:
        with suppress(PlanError):
            parse_plan(text)
        assert gc.isenabled() == on
    finally:
        gc.enable()
