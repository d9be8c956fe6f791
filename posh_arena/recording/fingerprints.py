"""Tells whether an installed world has changed since a recording was made."""

import inspect
from functools import cache
from hashlib import sha256
from pathlib import Path

from posh.world import World


@cache
def world_digest(world: type[World]) -> str:
    """A hash of one of our worlds with its simulator and data, or of another package's module."""
    file = Path(inspect.getfile(world))
    files = [file]
    if world.__module__.startswith("behaviours."):
        folders = file.parent, file.parents[2] / "sim" / file.parent.name
        files = [
            one for folder in folders for one in sorted(folder.rglob("*")) if one.suffix in (".py", ".toml")
        ]
    return sha256(b"".join(one.read_bytes() for one in files if one.is_file())).hexdigest()
