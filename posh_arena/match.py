"""A match as a value: the same one gives the same result in any process."""

from msgspec import Struct


class Entrant(Struct, frozen=True):
    name: str
    file: str  # only for messages
    text: str


class Match(Struct, frozen=True):
    world: str
    map: str | None
    seed: int
    limit_seconds: float
    entrants: tuple[Entrant, ...]
