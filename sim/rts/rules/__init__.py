"""The game's figures: the TOML files in this folder, and a user's changes to them."""

import tomllib
from copy import deepcopy
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sim.config import FileError, convert, read_tables, suggest
from sim.rts.rules.model import Kind, Race, Rules, Upgrade, Weapon
from sim.rts.rules.naming import NameTable
from sim.rts.rules.validation import inconsistencies

Tables = dict[str, Any]

_NAMED: dict[str, type[Any]] = {"races": Race, "units": Kind, "weapons": Weapon, "upgrades": Upgrade}


@cache
def standard_rules() -> Rules:
    """The shipped rules: what all races share, and a file for each race."""
    return _built("the standard rules", deepcopy(_standard_tables()))


@lru_cache(maxsize=8)
def changed_rules(file: str, data: bytes) -> Rules:
    """The shipped rules with a user's file laid over them. Raises FileError for a mistake in it."""
    return rules_with(file, read_tables(file, data, only_names=True))


def rules_with(file: str, changes: Tables) -> Rules:
    """The shipped rules with tables laid over them. A mistake is blamed on `file`."""
    tables = deepcopy(_standard_tables())
    merge(tables, changes)
    rules = _built(file, tables)
    if problems := list(inconsistencies(rules)):
        raise FileError(file, *problems)
    return rules


@cache
def _standard_tables() -> Tables:
    tables: Tables = {}
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        merge(tables, tomllib.loads(file.read_text(encoding="utf-8")))
    return tables


def merge(into: Tables, extra: Tables) -> None:
    for key, value in extra.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            merge(into[key], value)
        else:
            into[key] = value


def _built(file: str, tables: Tables) -> Rules:
    for section, shape in _NAMED.items():
        entries = convert(file, tables[section], dict[str, Any], section)
        # Each entry is checked by itself, because msgspec's messages leave out the keys of a dictionary.
        tables[section] = {name: _entry(file, section, name, entries, shape) for name in entries}
    rules = convert(file, tables, Rules)
    return replace(
        rules, units=NameTable(rules, rules.units.items()), upgrades=NameTable(rules, rules.upgrades.items())
    )


def _entry(file: str, section: str, name: str, entries: Tables, shape: type[Any]) -> object:
    key = f"{section}.{name}"
    table, seen = dict(convert(file, entries[name], dict[str, Any], key)), [name]
    while (model := table.pop("like", None)) is not None:
        if not isinstance(model, str) or not isinstance(entries.get(model), dict):
            raise FileError(
                file, (f"{key}.like", f"'{model}' is not in [{section}]{suggest(str(model), entries)}")
            )
        if model in seen:
            raise FileError(file, (f"{key}.like", f"it goes round in a circle, by way of '{model}'"))
        table = entries[model] | table
        seen.append(model)
    try:
        return convert(file, table, shape, key)
    except FileError as error:
        known = _standard_tables()[section]
        if name in known or len(seen) > 1 or "is needed" not in str(error):
            raise
        near = suggest(name, known) or '; start it from another with like = "name"'
        raise FileError(file, (key, f"this is new, and lacks keys that every entry needs{near}")) from None
