"""`posh show`: print a plan as a tree."""

import sys
from typing import Any

import typer

from posh import load_plan
from posh.plan.format.text_tree import rows_of, trees_of
from posh_arena.registry import find_plan
from posh_cli.options import PlanArgument
from posh_cli.output.errors import reporting_errors

_STYLES: dict[str, dict[str, Any]] = {
    "label": {"bold": True},
    "definition": {"fg": "blue", "bold": True},
    "action": {"fg": "green"},
    "condition": {"fg": "yellow"},
    "aside": {"dim": True},
}
_ASCII = str.maketrans({"├": "|", "│": "|", "└": "`", "─": "-", "→": "->"})


def show(plan: PlanArgument) -> None:
    """Print a plan as a tree, highest priority first."""
    with reporting_errors():
        trees = trees_of(load_plan(find_plan(plan)))
    text = "\n\n".join(
        "\n".join(
            "".join(typer.style(words, **_STYLES[role]) for role, words in row) for row in rows_of(tree)
        )
        for tree in trees
    )
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_ASCII).encode(encoding, "replace").decode(encoding)
    typer.echo(text)
