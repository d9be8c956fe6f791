"""What a search tells its caller as it goes."""

from collections.abc import Callable
from typing import NamedTuple


class Listener(NamedTuple):
    say: Callable[[str], None]
    progress: Callable[[int, int], None]  # the matches done, and their total, which grows when scouts go out
    fault: Callable[[str, str], None]  # the message and the trace, of the first few
