"""Fingerprints of worlds, which tell whether one has changed since a recording or a result was stored."""

from functools import cache
from hashlib import sha256

from posh.world import World
from posh_arena.match.model import Match, world_of


@cache
def world_digest(world: type[World]) -> str:
    """Return the hash of an installed world's `source_files`."""
    return sha256(b"".join(file.read_bytes() for file in world.source_files() if file.is_file())).hexdigest()


def world_fingerprint(match: Match) -> str:
    """Return the hash of a match's world, whether that is installed or in a user's file."""
    return match.world_code.digest if match.world_code else world_digest(world_of(match))
