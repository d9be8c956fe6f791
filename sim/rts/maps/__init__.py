"""Maps: the shipped ones, which are the TOML files in this folder, generated ones, and users' own."""

import re
import tomllib
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path

from sim.config import FileError, read_tables
from sim.rts.maps import flat
from sim.rts.maps.format import VERSION, map_from, walled
from sim.rts.maps.generator import generate
from sim.rts.maps.model import GameMap
from sim.rts.maps.validation import problems_of

_FOLDER = Path(__file__).parent
_GENERATED = re.compile(r"random([24])(?::([0-9]{1,18}))?")


class UnknownMapError(ValueError):
    """No shipped or generated map has the name that was asked for."""


def map_names() -> list[str]:
    """The names that `find_map` knows."""
    return [*sorted(file.stem for file in _FOLDER.glob("*.toml")), flat.NAME, "random2", "random4"]


def find_map(name: str, seed: int = 0) -> GameMap:
    """A shipped or generated map. Raises UnknownMapError for any other name.

    `random2` and `random4` are generated from `seed`, or from a seed of their own, as in `random4:17`.
    """
    if generated := _GENERATED.fullmatch(name):
        return _generated(int(generated[1]), int(generated[2] or seed))
    names = map_names()
    if name not in names:
        near = get_close_matches(name.lower(), names, 1)
        hint = f" Did you mean '{near[0]}'?" if near else ""
        raise UnknownMapError(f"there is no map called '{name}'.{hint} The maps are {', '.join(names)}.")
    return flat.flat_map() if name == flat.NAME else _shipped(name)


_generated = lru_cache(maxsize=8)(generate)


@cache
def _shipped(name: str) -> GameMap:
    return walled(map_from(name, tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))))


@lru_cache(maxsize=8)
def read_map(file: str, data: bytes, depot_gap: int = 3) -> GameMap:
    """The map in a file's contents. Raises FileError for a mistake in it."""
    tables = read_tables(file, data, newest=VERSION)
    tables.setdefault("name", Path(file).stem)
    game_map = map_from(file, tables)
    if problems := problems_of(game_map, depot_gap):
        raise FileError(file, *problems[:20])
    return walled(game_map)
