"""`RtsScenarioEditor`, the RTS's part of the editor's sandbox."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from statistics import fmean
from typing import TYPE_CHECKING, Any, cast

from behaviours.built_in import FileSetupError, as_setup_error
from behaviours.rts.adapter.view import look_of
from behaviours.rts.scenario.capture import capture
from behaviours.rts.scenario.format import Group, Order, Scenario, Side
from behaviours.rts.scenario.reader import can_be_given, read_scenario
from posh.fileio import decode
from posh.timefmt import format_time
from posh.world import InputFile, SetupError, World
from posh.world.sandbox import Draft, DraftSide, Entry, EntryKey, Moment, Piece, ScenarioEditor, Spot, Tiles
from sim.rts.geometry import TILE_PX
from sim.rts.rules.model import Rules

if TYPE_CHECKING:
    from behaviours.rts.scenario.script import Script

_STRING_OR_COMMENT = re.compile(r"""["](?:\\.|[^"\\\n])*"|'[^'\n]*'|(#[^\r\n]*)""")

_TABLE_KEYS = {"groups": "units", "orders": "orders"}  # what a file calls a draft's tables


class RtsScenarioEditor(ScenarioEditor):
    """Converts between drafts and scenario files, and lists what a side can be given."""

    resources = "minerals", "gas"

    def __init__(self, rules: Rules) -> None:
        self._rules, self.races = rules, list(rules.races)
        self.orders = {"attack_move": "Attack", "move": "Move", "hold": "Hold"}
        self.fields = {"groups": dict.fromkeys(("hp", "shields", "energy", "scatter"), int)}
        self.fields["orders"] = {"skirmish": bool}

    def pieces(self, race: str | None) -> Sequence[Piece]:
        kinds = self._rules.units
        names = [name for name, kind in kinds.items() if kind.race == race and can_be_given(kind)]
        names.sort(key=lambda name: (kinds[name].role == "building", bool(kinds[name].mode_of)))
        return [
            Piece(
                name,
                look_of(kind.mode_of or name, kind),
                kind.role in ("unit", "worker") and not kind.mode_of,
            )
            for name in names
            if (kind := kinds[name])
        ]

    def upgrades(self, race: str | None) -> Mapping[str, int]:
        upgrades = self._rules.upgrades.items()
        return {
            name: len(one.further_levels) + 1 for name, one in upgrades if self._rules.race_of(name) == race
        }

    def read(self, source: InputFile) -> Draft:
        with as_setup_error():
            scenario = read_scenario(source.file, source.data, self._rules)
        comments = takewhile(lambda line: line.startswith("#"), decode(source.data)[0].lstrip().splitlines())
        return Draft(
            sides=tuple(self._side(scenario, side) for side in scenario.players),
            map=scenario.map,
            clock=scenario.seconds(None),
            limit=None if scenario.limit is None else scenario.seconds(scenario.limit),
            notes="".join(f"{line}\n" for line in comments),
        )

    def lost_comments(self, source: InputFile) -> list[str]:
        comments = [found[1] for found in _STRING_OR_COMMENT.finditer(decode(source.data)[0]) if found[1]]
        return comments[len(self.read(source).notes.splitlines()) :]

    def write(self, draft: Draft) -> str:
        top = {
            "version": 1,
            "map": draft.map,
            "clock": _time(draft.clock or None),
            "limit": _time(draft.limit),
        }
        lines = list(_pairs(top))
        for side in draft.sides:
            keys: dict[str, object] = {
                "race": side.race,
                "plan": side.plan,
                "start": None if side.start else False,
            }
            keys |= {"start_location": side.location, **side.resources, "upgrades": side.upgrades or None}
            lines += ["", "[[players]]", *_pairs(keys)]
            for table, key in _TABLE_KEYS.items():
                if entries := getattr(side, table):
                    lines += [f"{key} = [", *(f"    {_inline(one)}," for one in entries), "]"]
        return draft.notes + "\n".join(lines) + "\n"

    def capture(self, moment: Moment) -> Draft:
        source = moment.setup.scenario
        return capture(moment, self._rules, self.read(source) if source else None)

    def spots(self, world: World, draft: Draft) -> Mapping[EntryKey, Spot]:
        script, spots = _script_of(world), {}
        entities = {one.id: one for one in world.frame().entities}
        for key, entry, name in _entries(draft):
            if placed := [entities[one] for one in script.placed.get(name, ()) if one in entities]:
                middle = fmean(one.x for one in placed), fmean(one.y for one in placed)
                spots[key] = Spot(middle, tuple(one.id for one in placed))
            elif entry.at is not None:
                spots[key] = Spot(_in_tiles(script.stages[key.side].point(entry.at)))
        return spots

    def locations(self, world: World) -> Sequence[Tiles]:
        return [_in_tiles(base.centre) for base in _script_of(world).stages[0].player.map.starts]

    def problems(self, error: SetupError, draft: Draft) -> Sequence[tuple[EntryKey | None, str]]:
        if not isinstance(error, FileSetupError):
            return super().problems(error, draft)
        keys = {name: key for key, _, name in _entries(draft)}
        found = ((keys.get(name.rpartition(".")[0]), name, cause) for name, cause in error.problems)
        return [(key, cause if key or not name else f"{name}: {cause}") for key, name, cause in found]

    def _side(self, scenario: Scenario, side: Side) -> DraftSide:
        return DraftSide(
            race=side.race,
            plan=side.plan,
            start=side.start,
            location=side.start_location,
            resources={name: value for name in self.resources if (value := getattr(side, name)) is not None},
            upgrades=side.upgrades,
            groups=tuple(_entry(scenario, one) for one in side.units),
            orders=tuple(_entry(scenario, one) for one in side.orders),
        )


def _script_of(world: World) -> Script:
    return cast("Script", getattr(world, "script"))  # noqa: B009 (RtsWorld imports this module)


def _in_tiles(point: tuple[int, int]) -> Tiles:
    return point[0] / TILE_PX, point[1] / TILE_PX


def _entries(draft: Draft) -> Iterator[tuple[EntryKey, Entry, str]]:
    """Yield each entry of a draft, with its key there and its key in the file."""
    for number, side in enumerate(draft.sides):
        for index, entry in enumerate(side.groups):
            yield EntryKey(number, "groups", index), entry, f"players[{number}].units[{index}]"
        for index, entry in enumerate(side.orders):
            yield EntryKey(number, "orders", index), entry, f"players[{number}].orders[{index}]"


def _entry(scenario: Scenario, table: Group | Order) -> Entry:
    plain = type(table)("")
    others = [key for key in table.__struct_fields__ if key not in Entry.__struct_fields__]
    return Entry(
        do=table.do if isinstance(table, Order) else None,
        kind=table.kind,
        count=table.count,
        at=table.at,
        time=None if table.time is None else scenario.seconds(table.time),
        more={key: getattr(table, key) for key in others if getattr(table, key) != getattr(plain, key)},
    )


def _time(seconds: int | None) -> str | None:
    return None if seconds is None else format_time(seconds)


def _inline(entry: Entry) -> str:
    count = None if entry.count == 1 and not entry.do else entry.count
    keys = {"time": _time(entry.time), "do": entry.do, "kind": entry.kind, "count": count, "at": entry.at}
    return f"{{ {', '.join(_pairs(keys | entry.more))} }}"


def _pairs(keys: Mapping[str, Any]) -> Iterator[str]:
    """Yield TOML's `key = value` for each that has one. JSON spells these values as TOML does."""
    return (
        f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value is not None
    )
