"""The edits of a scenario's draft. Each is a pure function that returns a new draft."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from posh.world.sandbox import Draft, Entry, EntryKey, Table, Tiles

TABLES: tuple[Table, ...] = "groups", "orders"


def entries_of(draft: Draft) -> Iterator[tuple[EntryKey, Entry]]:
    """Yield each side's groups and then its orders, with their keys."""
    for number, side in enumerate(draft.sides):
        for table in TABLES:
            for index, entry in enumerate(getattr(side, table)):
                yield EntryKey(number, table, index), entry


def entry_at(draft: Draft, key: EntryKey) -> Entry:
    """Return the entry that has a key."""
    entry: Entry = getattr(draft.sides[key.side], key.table)[key.number]
    return entry


def change_side(draft: Draft, number: int, **changes: Any) -> Draft:
    """Set some fields of a side."""
    sides = (replace(side, **changes) if at == number else side for at, side in enumerate(draft.sides))
    return replace(draft, sides=tuple(sides))


def add(draft: Draft, side: int, entry: Entry) -> tuple[Draft, EntryKey]:
    """Add a group or an order, and return its key too."""
    table: Table = "orders" if entry.do else "groups"
    before = getattr(draft.sides[side], table)
    return change_side(draft, side, **{table: (*before, entry)}), EntryKey(side, table, len(before))


def change_entry(draft: Draft, key: EntryKey, **changes: Any) -> Draft:
    """Set some fields of an entry."""
    entries = list(getattr(draft.sides[key.side], key.table))
    entries[key.number] = replace(entries[key.number], **changes)
    return change_side(draft, key.side, **{key.table: tuple(entries)})


def set_field(draft: Draft, key: EntryKey, name: str, value: int | bool | None) -> Draft:
    """Set one of the world's own keys of an entry. None and False leave it out."""
    more = {**entry_at(draft, key).more, name: value}
    return change_entry(draft, key, more={k: v for k, v in more.items() if v is not None and v is not False})


def move(draft: Draft, places: Mapping[EntryKey, Tiles]) -> Draft:
    """Put some entries in new places."""
    for key, (x, y) in places.items():
        draft = change_entry(draft, key, at=(round(x, 1), round(y, 1)))
    return draft


def delete(draft: Draft, keys: Collection[EntryKey]) -> Draft:
    """Remove some entries."""
    for key in sorted(keys, reverse=True):
        entries = getattr(draft.sides[key.side], key.table)
        draft = change_side(draft, key.side, **{key.table: entries[: key.number] + entries[key.number + 1 :]})
    return draft


def set_race(draft: Draft, side: int, race: str | None) -> Draft:
    """Give a side another race, which takes away its plan, its units, its upgrades and orders for a kind."""
    orders = tuple(one for one in draft.sides[side].orders if one.kind is None and one.at is not None)
    return change_side(draft, side, race=race, plan=None, groups=(), upgrades=(), orders=orders)


def set_location(draft: Draft, side: int, location: int | None) -> Draft:
    """Give a side one of the map's starts. A side that had it gets the one that is given up."""
    for number, other in enumerate(draft.sides):
        if location and other.location == location:
            draft = change_side(draft, number, location=draft.sides[side].location)
            break
    return change_side(draft, side, location=location)


def set_map(draft: Draft, name: str | None) -> Draft:
    """Choose another map, which has other starts."""
    return replace(draft, map=name, sides=tuple(replace(side, location=None) for side in draft.sides))


def set_clock(draft: Draft, seconds: int) -> Draft:
    """Start at another time, and move every other time by as much."""
    by = seconds - draft.clock
    for key, entry in entries_of(draft):
        if entry.time is not None:
            draft = change_entry(draft, key, time=entry.time + by)
    return replace(draft, clock=seconds, limit=draft.limit and draft.limit + by)
