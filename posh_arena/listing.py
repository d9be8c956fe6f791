"""Lists plans, worlds, maps and primitives as plain rows, for `posh list` and the reference pages."""

import inspect
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

from posh import load_plan
from posh.library import Catalogue, Primitive
from posh.library.parameter import Parameter
from posh.plan.syntax.header import opening_words
from posh.plan.used_files import shipped_parts, shipped_plans
from posh.world import SetupError
from posh_arena.faults import user_errors
from posh_arena.registry import DEFAULT_WORLD, find_world, world_names

ListRow = dict[str, Any]


def plan_rows(world: str | None) -> list[ListRow]:
    """Return the shipped plans, or only one world's. Raises SetupError for an unknown world."""
    return _shipped_rows(shipped_plans(), world)


def part_rows(world: str | None) -> list[ListRow]:
    """Return the shipped parts, as `plan_rows` does the plans."""
    return _shipped_rows(shipped_parts(), world)


def _shipped_rows(files: dict[str, Path], world: str | None) -> list[ListRow]:
    if world is not None:
        find_world(world)  # a misspelt world is an error, not an empty list
    rows = []
    for name, path in files.items():
        plan = load_plan(path)
        notes = plan.documentation.notes if plan.documentation else None
        home, description = plan.world or DEFAULT_WORLD, summary(notes.text if notes else opening_words(plan))
        if world in (None, home):
            rows.append({"name": name, "world": home, "description": description, "file": str(path)})
    return rows


def map_rows(world: str | None) -> list[ListRow]:
    """Return the maps of a world, or else of the default one. Raises SetupError for an unknown world."""
    kind = find_world(DEFAULT_WORLD if world is None else world)
    with user_errors(kind):
        return [{"name": name} for name in kind.maps()]


def opponent_rows(world: str | None) -> list[ListRow]:
    """Return a world's own opponents, as `map_rows` does its maps."""
    kind = find_world(DEFAULT_WORLD if world is None else world)
    with user_errors(kind):
        return [
            {"name": name, "description": one.description, "deterministic": one.deterministic}
            for name, one in kind.opponents().items()
        ]


def scenario_rows(world: str | None) -> list[ListRow]:
    """Return a world's shipped scenarios, as `map_rows` does its maps. Each one's first line describes it."""
    kind = find_world(DEFAULT_WORLD if world is None else world)
    with user_errors(kind):
        return [
            {
                "name": name,
                "description": file.read_text("utf-8").partition("\n")[0].lstrip("# "),
                "file": str(file),
            }
            for name, file in kind.scenarios().items()
        ]


def world_rows(only: str | None) -> list[ListRow]:
    """Return the installed worlds, or `only` one. Raises SetupError if that one cannot load."""
    rows: list[ListRow] = []
    for name in world_names() if only is None else [only]:
        try:
            world = find_world(name)
        except SetupError as error:
            if only is not None:
                raise
            # Another package's fault must not hide the rest.
            rows.append({"name": name, "players": None, "description": str(error)})
        else:
            rows.append({"name": name, "players": world.players, "description": summary(world.__doc__ or "")})
    return rows


def by_behaviour(catalogue: Catalogue) -> dict[type | None, list[Primitive]]:
    """Group primitives by behaviour, in order of name with the built-in ones last, and senses first."""

    def rank(primitive: Primitive) -> tuple[bool, str, bool, str]:
        owner = primitive.owner
        return owner is None, owner.__name__ if owner else "", primitive.kind == "action", primitive.name

    groups: dict[type | None, list[Primitive]] = {}
    for primitive in sorted(catalogue, key=rank):
        groups.setdefault(primitive.owner, []).append(primitive)
    return groups


def primitive_rows(catalogue: Catalogue) -> list[ListRow]:
    """Return each behaviour's senses, then its actions, then its parameters."""
    rows = [primitive_row(one) for group in by_behaviour(catalogue).values() for one in group]
    rows += [parameter_row(name, one) for name, one in (catalogue.parameters or {}).items()]
    return sorted(rows, key=lambda row: (row["behaviour"] is None, row["behaviour"] or ""))


def parameter_row(name: str, parameter: Parameter) -> ListRow:
    """Return a parameter's row, which has a primitive's keys and its default and range too."""
    if isinstance(parameter.default, tuple):
        facts = [f"{len(parameter.default)} numbers", parameter.range and f"each {parameter.range}"]
    else:
        what = "A whole number" if parameter.whole else "A number"
        facts = [what, parameter.range, f"by default {parameter.default:.15g}"]
    return {
        "name": name,
        "kind": "parameter",
        "signature": "",
        "arguments": [],
        "returns": None,
        "behaviour": name.rpartition(".")[0],
        "description": f"{summary(parameter.description)} {', '.join(filter(None, facts))}.".lstrip(),
        "file": parameter.location[0],
        "line": parameter.location[1],
        "default": parameter.default,
        "low": parameter.low if math.isfinite(parameter.low) else None,
        "high": parameter.high if math.isfinite(parameter.high) else None,
    }


def primitive_row(primitive: Primitive) -> ListRow:
    """Return a sense's or an action's row."""
    file, line = primitive.location or (None, None)
    returns, signature = primitive.returns, primitive.signature
    if returns is not None and not isinstance(returns, str):
        returns = inspect.formatannotation(returns)
    return {
        "name": primitive.name,
        "kind": primitive.kind,
        "signature": str(signature),
        "arguments": [asdict(formal) for formal in signature.parameters],
        "returns": returns,
        "behaviour": primitive.owner.__name__ if primitive.owner else None,
        "description": primitive.description,
        "file": file,
        "line": line,
    }


def summary(description: str) -> str:
    """Return a description's first paragraph, on one line."""
    return " ".join(inspect.cleandoc(description).split("\n\n")[0].split())
