"""Writes the reference pages that follow from the code. Run `python docs/generate.py`."""

import inspect
import re
from enum import EnumType
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

from typer.main import get_command

from posh.library import Primitive, catalogue_of
from posh_arena.faults import is_built_in
from posh_arena.listing import by_behaviour, parameter_row, primitive_row, summary
from posh_arena.registry import find_world, world_names
from posh_cli.main import COMMANDS, app

REFERENCE = Path(__file__).parent / "reference"
# The public modules, in the order in which the reference lists them, and the page that teaches each.
MODULES = {
    "posh": "developers/engine.md",
    "posh.engine": "developers/engine.md#observers",
    "posh.library": "developers/engine.md#behaviours",
    "posh.parameters": "developers/writing-primitives.md#parameters",
    "posh.testing": "developers/testing.md",
    "posh.messages": "developers/agents.md#messages",
    "posh.anticipation": "developers/anticipation.md",
    "posh.compat": "developers/jyposh.md",
    "posh.plan.checks": "reference/checks.md",
    "posh.plan.yaposh": "designers/coming-from.md#yaposh",
    "posh_arena": "developers/matches.md",
    "posh_arena.gym": "developers/gymnasium.md",
    "plans": "designers/strategies.md",
    "behaviours.rts": "developers/rts-library.md",
    "behaviours.gather": "worlds/gather.md",
    "behaviours.tanks": "worlds/tanks.md",
    "behaviours.maze": "worlds/maze.md",
    "behaviours.duel": "worlds/duel.md",
    "behaviours.wumpus": "worlds/wumpus.md",
    "behaviours.microrts": "worlds/microrts.md",
}
_PRIMITIVES = """\
# Primitives

<!-- Written by docs/generate.py. Change the docstrings, then run it. -->

This page lists the senses and actions that plans can name, by world and behaviour. For a new RTS plan,
start with the few in [Openings](../designers/openings.md) and [Squads](../designers/squads.md).

`posh list primitives --world WORLD` prints the same list with the place of each in the source, and takes
`--library` to add your own.
"""
_COMMAND_LINE = """\
# The command line

<!-- Written by docs/generate.py. Change the commands' help, then run it. -->

```sh
posh play zerg_standard --vs terran_rush --seed 7
posh play --help
```

In a checkout, `./run` stands for `posh`. The command `abode` is the same as `posh edit`.

Results go to standard output, and progress and diagnostics to standard error. The exit status is 0 when
the work is done, 1 for a fault in a plan, a primitive or another input, and 2 for a wrong call. Ctrl-C,
SIGTERM and SIGHUP all stop a command in the same way, with status 130, 143 or 129.

With `--json`, standard output holds one JSON object and nothing else. Whatever your own code or its child
processes print goes to standard error. `posh list WHAT --json` gives its list under the key `WHAT`.
"""
_PYTHON = """\
# The Python API

<!-- Written by docs/generate.py. Change the docstrings, then run it. -->

```python
from posh import Agent, load_plan
from posh_arena import play
```

This page lists every public name, under the module to import it from. `help(Agent)` shows a signature and
a whole docstring, and so does the built site. Programs that use these names will keep working in later
releases. Any module that is not listed here is internal, and may move.
"""
_TYPES = {"bool": "true or false", "int": "whole number", "float": "number", "str": "text"}


def pages() -> dict[Path, str]:
    """Return the text of each generated page."""
    return {
        REFERENCE / "primitives.md": primitives_page(),
        REFERENCE / "command-line.md": command_line_page(),
        REFERENCE / "python.md": python_page(),
    }


def primitives_page() -> str:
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
    parts = [_PRIMITIVES.strip(), "\n".join([*contents, "- [Built in](#built-in)"]), *sections, *built_in]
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


def command_line_page() -> str:
    contents = [[f"[`posh {name}`](#posh-{name})", line] for name, (*_, line) in COMMANDS.items()]
    parts = [_COMMAND_LINE.strip(), _table(["Command", "What it does"], contents)]
    for name, command in get_command(app).commands.items():
        shown = [one for one in command.params if not one.hidden]
        arguments = (_usage(one) for one in shown if one.param_type_name == "argument")
        options = ["[OPTIONS]"] if any(one.param_type_name == "option" for one in shown) else []
        usage = " ".join(["posh", name, *arguments, *options])
        types = get_type_hints(command.callback)
        rows = [[f"`{_spelling(one)}`", _meaning(one, types[one.name])] for one in shown]
        parts += [f"## posh {name}", f"```\n{usage}\n```", _in_code(command.help)]
        parts.append(_table(["Argument", "Meaning"], rows))
    return "\n\n".join(parts) + "\n"


def _usage(argument) -> str:
    text = argument.metavar if argument.required else f"[{argument.metavar}]"
    return text if argument.nargs == 1 else f"{text}..."


def _spelling(parameter) -> str:
    if parameter.param_type_name == "argument":
        return parameter.metavar
    names = ", ".join(sorted(parameter.opts, key=len))
    return names if parameter.is_flag else f"{names} {parameter.metavar or 'CHOICE'}"


def _meaning(parameter, kind) -> str:
    sentences = [_in_code(parameter.help)]
    enums = (one for one in get_args(kind) or [kind] if isinstance(one, EnumType))
    if choices := next(enums, None):
        sentences.append(f"One of {', '.join(f'`{one}`' for one in choices)}.")
    if parameter.default and parameter.show_default:
        sentences.append(f"The default is `{parameter.default}`.")
    return " ".join(sentences)


def _in_code(text: str) -> str:
    return re.sub(r"--[a-z-]+", r"`\g<0>`", text)


def python_page() -> str:
    parts = [_PYTHON.strip()]
    for name, guide in MODULES.items():
        module = import_module(name)
        title = (REFERENCE.parent / guide.partition("#")[0]).read_text("utf-8").partition("\n")[0][2:]
        rows = [[f"`{one}`", _first_sentence(getattr(module, one))] for one in module.__all__]
        introduction = f"{_first_sentence(module)} See [{title}](../{guide})."
        parts += [f"## {name}", introduction, _table(["Name", "What it is"], rows)]
    return "\n\n".join(parts) + "\n"


def _first_sentence(thing) -> str:
    text = " ".join((inspect.getdoc(thing) or "A type for annotations.").split())
    return re.split(r"(?<=\.) ", text)[0]


def _table(head: list[str], rows: list[list[str]]) -> str:
    head_line, *lines = (
        "| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in (head, *rows)
    )
    return "\n".join([head_line, "|---" * len(head) + "|", *lines]) if rows else ""


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
