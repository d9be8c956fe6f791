"""A match as a value: the same one gives the same result in any process."""

from msgspec import Struct

from behaviours.world import Setup


class Entrant(Struct, frozen=True):
    name: str
    file: str  # only for messages
    text: str


class Match(Struct, frozen=True):
    world: str
    setup: Setup
    limit_seconds: float
    entrants: tuple[Entrant, ...]
