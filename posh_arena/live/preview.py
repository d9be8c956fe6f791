"""Sets up a scenario's draft, to show how it starts. It is slow, so the sandbox calls it in a worker."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from posh.world import InputFile, SetupError
from posh.world.sandbox import Draft, EntryKey, Spot, Table, Tiles
from posh_arena.match.build import MatchBuilder
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from posh_arena.recording import Recorder
from posh_arena.registry import installed_world

_TABLES: tuple[Table, ...] = "groups", "orders"
_MAX_PROBLEMS = 20


class Preview(NamedTuple):
    """A draft's first frame, as a recording's records, which are none if it cannot start at all.

    `problems` has what is wrong with each entry that was left out, or under None with the whole.
    """

    records: list[bytes]
    spots: Mapping[EntryKey, Spot]
    locations: Sequence[Tiles]
    problems: Mapping[EntryKey | None, str]


def preview(world: str, rules: InputFile | None, draft: Draft, seed: int) -> Preview:
    """Return the preview of a draft, in an installed world that has a `scenario_editor`."""
    kind = installed_world(world)
    editor = kind.scenario_editor(rules)
    assert editor
    kind.prepare(lambda waiting: None)
    problems: dict[EntryKey | None, str] = {}
    while None not in problems and len(problems) < _MAX_PROBLEMS:
        tried, keys = _without(draft, problems)
        source = InputFile("the scenario", editor.write(tried).encode())
        try:
            builder = MatchBuilder(MatchConfig(world=world, rules=rules, seed=seed, scenario=source), None)  # type: ignore[arg-type]
            contenders = builder.load_contender(None), builder.default_opponent()
            with closing(Runner(builder.match([one for one in contenders if one], None))) as runner:
                spots = {keys[key]: spot for key, spot in editor.spots(runner.world, tried).items()}
                return Preview(Recorder(runner).take(), spots, editor.locations(runner.world), problems)
        except SetupError as error:
            problems |= {key and keys[key]: cause for key, cause in editor.problems(error, tried)}
    return Preview([], {}, (), problems)


def _without(draft: Draft, left_out: Mapping[EntryKey | None, str]) -> tuple[Draft, dict[EntryKey, EntryKey]]:
    """Return a draft without some entries or any plan, and the key that each of its entries had before."""
    sides, keys = [], dict[EntryKey, EntryKey]()
    for number, side in enumerate(draft.sides):
        tables = {}
        for table in _TABLES:
            every = (EntryKey(number, table, index) for index in range(len(getattr(side, table))))
            kept = [key for key in every if key not in left_out]
            keys |= {key._replace(number=index): key for index, key in enumerate(kept)}
            tables[table] = tuple(getattr(side, table)[key.number] for key in kept)
        sides.append(replace(side, plan=None, **tables))
    if not any(side.location for side in sides):  # or the bases would move when the first unit is placed
        sides[0] = replace(sides[0], location=1)
    return replace(draft, sides=tuple(sides)), keys
