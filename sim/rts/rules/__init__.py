"""The RTS rules: the TOML files in this folder, with any changes from a user's file merged in."""

import tomllib
from copy import deepcopy
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sim.config import FileError, MissingKeyError, convert, read_tables, suggest
from sim.rts.rules.forms import derived_forms
from sim.rts.rules.migration import Tables, from_version_1
from sim.rts.rules.model import Ability, AbilityTable, Kind, Race, Rules, Upgrade, Weapon
from sim.rts.rules.naming import NameTable
from sim.rts.rules.validation import find_problems

VERSION = 2

_ENTRY_TYPES: dict[str, type[Any]] = {
    "races": Race,
    "units": Kind,
    "weapons": Weapon,
    "upgrades": Upgrade,
    "abilities": Ability,
}


@cache
def standard_rules() -> Rules:
    """The shipped rules: what all races share, and a file for each race."""
    return _build_rules("the standard rules", deepcopy(_standard_tables()))


@lru_cache(maxsize=8)
def changed_rules(file: str, data: bytes) -> Rules:
    """The shipped rules with the contents of a user's file merged in. Raises FileError for a mistake."""
    return rules_with(file, read_tables(file, data, only_names=True, newest=VERSION))


def rules_with(file: str, changes: Tables) -> Rules:
    """The shipped rules with tables merged in. Raises FileError, naming `file`, for a mistake."""
    tables = deepcopy(_standard_tables())
    if changes.get("version", 1) == 1:
        tables, changes = from_version_1(tables, changes)
    merge(tables, changes)
    rules = _build_rules(file, tables)
    if problems := list(find_problems(rules)):
        raise FileError(file, *problems)
    return rules


@cache
def _standard_tables() -> Tables:
    tables: Tables = {}
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        merge(tables, tomllib.loads(file.read_text(encoding="utf-8")))
    return tables


def merge(into: Tables, extra: Tables) -> None:
    """Merges `extra` into `into`, table by table. Any other value replaces the old one."""
    for key, value in extra.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            merge(into[key], value)
        else:
            into[key] = value


def _build_rules(file: str, tables: Tables) -> Rules:
    for section, shape in _ENTRY_TYPES.items():
        entries = convert(file, tables[section], dict[str, Any], section)
        # Each entry is checked by itself, because msgspec's messages leave out the keys of a dictionary.
        tables[section] = {name: _build_entry(file, section, name, entries, shape) for name in entries}
    rules = convert(file, tables, Rules)
    units = NameTable(rules, (rules.units | derived_forms(rules)).items())
    upgrades = NameTable(rules, rules.upgrades.items())
    return replace(rules, units=units, upgrades=upgrades, abilities=AbilityTable(rules.abilities))


def _build_entry(file: str, section: str, name: str, entries: Tables, shape: type[Any]) -> object:
    """One entry of a section, with the keys that it inherits through `like`."""
    key = f"{section}.{name}"
    table, seen = dict(convert(file, entries[name], dict[str, Any], key)), [name]
    while (parent := table.pop("like", None)) is not None:
        if not isinstance(parent, str) or not isinstance(entries.get(parent), dict):
            raise FileError(
                file, (f"{key}.like", f"'{parent}' is not in [{section}]{suggest(str(parent), entries)}")
            )
        if parent in seen:
            raise FileError(file, (f"{key}.like", f"it goes round in a circle, by way of '{parent}'"))
        table = entries[parent] | table
        seen.append(parent)
    try:
        return convert(file, table, shape, key)
    except MissingKeyError:
        known = _standard_tables()[section]
        if name in known or len(seen) > 1:
            raise
        near = suggest(name, known) or '; start it from another with like = "name"'
        raise FileError(file, (key, f"this is new, and lacks keys that every entry needs{near}")) from None
