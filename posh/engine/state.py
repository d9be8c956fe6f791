"""All that a drive remembers from one tick to the next."""

from dataclasses import dataclass, field
from math import inf

# As a pointer or as a step's answer: at, or back to, the drive's root.
ROOT = -1


@dataclass(slots=True)
class DriveState:
    """`root` and `pointer` index the program's steps. `tries` counts by competence and element number."""

    root: int
    pointer: int = ROOT
    last_fired: float = -inf
    tries: dict[tuple[str, int], int] = field(default_factory=dict)
