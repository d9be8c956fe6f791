"""Writes docs/reference/primitives.md from the libraries' docstrings. Run `python docs/generate.py`."""

import re
from pathlib import Path

from posh.library import Primitive, catalogue_of
from posh_arena.faults import is_built_in
from posh_arena.listing import by_behaviour, parameter_row, primitive_row, summary
from posh_arena.registry import find_world, world_names

PAGE = Path(__file__).parent / "reference" / "primitives.md"
_INTRODUCTION = """\
# Primitives

<!-- Written by docs/generate.py. Change the docstrings, then run it. -->

The senses and actions that plans can name, by world and behaviour. `posh list primitives --world WORLD`
prints the same with source locations, and takes `--library` to add your own.

`posh list plans`, `parts` (for a plan to `use`), `maps`, `scenarios` and `worlds` show what else there is.
With `--json`, each prints one object with a list under that word.
"""
_TYPES = {"bool": "true or false", "int": "whole number", "float": "number", "str": "text"}


def page() -> str:
    """Return the text of docs/reference/primitives.md."""
    contents, sections = [], []
    for name in world_names():
        world = find_world(name)
        if not is_built_in(world):
            continue  # another package's, which happens to be installed
        catalogue = catalogue_of(world.library)
        groups = {owner: group for owner, group in by_behaviour(catalogue).items() if owner}
        links = (f"[{owner.__name__}](#{_anchor(f'{name}: {owner.__name__}')})" for owner in groups)
        contents.append(f"- **{name}**: {', '.join(links)}")
        sections += [f"## The {name} world", summary(world.__doc__ or "")]
        for owner, group in groups.items():
            sections += [f"### {name}: {owner.__name__}", summary(owner.__doc__ or ""), *_tables(group)]
        parameters = (parameter_row(*one) for one in (catalogue.parameters or {}).items())
        if rows := [[f"`{row['name']}`", row["description"]] for row in parameters]:
            sections += [f"### {name}: parameters", _table(["Parameter", "Meaning"], rows)]
    built_in = ["## Built in", "Every plan may use these.", *_tables(by_behaviour(catalogue_of([]))[None])]
    parts = [_INTRODUCTION.strip(), "\n".join([*contents, "- [Built in](#built-in)"]), *sections, *built_in]
    return "\n\n".join(part for part in parts if part) + "\n"


def _tables(group: list[Primitive]) -> list[str]:
    senses, actions = [], []
    for row in map(primitive_row, group):
        name, text = f"`{row['name']}{row['signature']}`", " ".join(row["description"].split())
        if row["kind"] == "sense":
            senses.append([name, _TYPES.get(row["returns"], row["returns"] or ""), text])
        else:
            actions.append([name, text])
    return [_table(["Sense", "Gives", "Meaning"], senses), _table(["Action", "What it does"], actions)]


def _table(head: list[str], rows: list[list[str]]) -> str:
    head_line, *lines = (
        "| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in (head, *rows)
    )
    return "\n".join([head_line, "|---" * len(head) + "|", *lines]) if rows else ""


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
