"""`posh list`: list the plans, parts, maps, opponents, scenarios, worlds or primitives."""

from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from posh.plan.arguments import NameSets
from posh_arena.libraries import catalogue_for
from posh_arena.listing import (
    map_rows,
    opponent_rows,
    part_rows,
    plan_rows,
    primitive_rows,
    scenario_rows,
    summary,
    world_rows,
)
from posh_arena.registry import DEFAULT_WORLD, find_rules, find_world
from posh_cli.options import JsonOption, LibraryOption, RulesOption, WorldOption
from posh_cli.output.diagnostics import print_diagnostics
from posh_cli.output.errors import reporting_errors
from posh_cli.output.terminal import print_json
from posh_cli.output.text import visible


class ListSubject(StrEnum):
    """What `posh list` can list."""

    plans = "plans"
    parts = "parts"
    maps = "maps"
    opponents = "opponents"
    scenarios = "scenarios"
    worlds = "worlds"
    primitives = "primitives"


_ROWS = {
    "plans": plan_rows,
    "parts": part_rows,
    "maps": map_rows,
    "opponents": opponent_rows,
    "scenarios": scenario_rows,
    "worlds": world_rows,
}


def list_command(
    subject: Annotated[ListSubject, typer.Argument(metavar="WHAT", help="What to list.")],
    world: WorldOption = None,
    library: LibraryOption = None,
    rules: RulesOption = None,
    as_json: JsonOption = False,
) -> None:
    """List shipped plans or parts, the worlds, or a world's maps, opponents, scenarios or primitives."""
    if (library or rules) and subject != ListSubject.primitives:
        raise typer.BadParameter(f"--library and --rules add primitives, not {subject}.")
    with reporting_errors():
        listing = _listing(subject, world, library or [], rules)
    rows = listing[subject]
    if as_json:
        print_json(listing)
    elif not rows:
        typer.echo(f"This world has no {subject}{' of its own' * (subject == 'opponents')}.", err=True)
    elif subject == ListSubject.primitives:
        _print_primitives(rows, listing["name_sets"])
    else:
        _print_columns(
            [[visible(row[key]) for key in ("name", "world", "description") if key in row] for row in rows]
        )


def _listing(
    subject: ListSubject, world: str | None, libraries: list[str], rules: str | None
) -> dict[str, Any]:
    if subject != ListSubject.primitives:
        return {subject: _ROWS[subject](world)}
    kind = find_world(DEFAULT_WORLD if world is None else world)
    catalogue, warnings = catalogue_for(kind, libraries, find_rules(kind, rules))
    print_diagnostics(warnings)
    return {subject: primitive_rows(catalogue), "name_sets": catalogue.name_sets}


def _print_primitives(rows: list[dict[str, Any]], name_sets: NameSets) -> None:
    """Print a line for each, so that grep finds a name with all that is known of it."""
    for index, (behaviour, members) in enumerate(groupby(rows, key=lambda row: row["behaviour"])):
        typer.secho(("\n" if index else "") + (behaviour or "Built in"), bold=True)
        cells = []
        for row in members:
            kind = f"sense: {row['returns']}" if row["kind"] == "sense" and row["returns"] else row["kind"]
            place = (
                typer.style(f"{_relative_name(row['file'])}:{row['line']}", dim=True) if row["file"] else ""
            )
            call = row["signature"] and row["name"] + row["signature"]
            about = [visible(call), visible(summary(row["description"])), place]
            cells.append([f"  {row['name']}", kind, "  ".join(filter(None, about))])
        _print_columns(cells)
    for name, names in name_sets.items():
        typer.echo(f"\n{typer.style(f'Names for {name}:', bold=True)} {visible(', '.join(names))}")


def _relative_name(file: str) -> str:
    path, here = Path(file), Path.cwd()
    return visible(str(path.relative_to(here) if path.is_relative_to(here) else path))


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())
