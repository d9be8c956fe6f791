"""The game's figures, read from the TOML files in this folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from sim.rts.rules.model import Rules


def _merge(into: dict[str, Any], extra: dict[str, Any]) -> None:
    for key, value in extra.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        else:
            into[key] = value


@cache
def standard_rules() -> Rules:
    """The shipped rules: what all races share, and a file for each race."""
    tables: dict[str, Any] = {}
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        _merge(tables, tomllib.loads(file.read_text(encoding="utf-8")))
    return msgspec.convert(tables, Rules)
