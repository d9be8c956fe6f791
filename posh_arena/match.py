"""A match as a value: the same one gives the same result in any process."""

from msgspec import Struct

from behaviours.world import Setup
from posh.library.code import Code


class Entrant(Struct, frozen=True):
    name: str
    file: str  # only for messages
    text: str
    libraries: tuple[Code, ...] = ()


class Match(Struct, frozen=True):
    world: str
    setup: Setup
    limit_seconds: float
    entrants: tuple[Entrant, ...]
    world_code: Code | None = None  # of a world that is not installed
