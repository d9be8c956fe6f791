"""`posh diff`: say what changed between two plans."""

from typing import Annotated

import typer

from posh import Plan, load_plan
from posh.plan.diff import Change, diff_plans
from posh.plan.edits import Address
from posh.source import Span
from posh_arena.registry import find_plan
from posh_cli.options import JsonOption
from posh_cli.output.errors import reporting_errors
from posh_cli.output.terminal import print_json
from posh_cli.output.text import visible, visible_lines

_WIDTH = 100
_COLOURS = {"added": "green", "removed": "red", "moved": "blue", "changed": "yellow"}


def diff(
    a: Annotated[str, typer.Argument(metavar="A", help="The old plan: a file, or a shipped plan's name.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The new plan.")],
    as_json: JsonOption = False,
) -> None:
    """Say what changed between two plans, by element, and in the files that they use.

    Comments and layout do not count.
    """
    with reporting_errors():
        old, new = load_plan(find_plan(a)), load_plan(find_plan(b))
    changes = diff_plans(old, new)
    if as_json:
        print_json({"changes": [_change_json(change, old, new) for change in changes]})
        return
    for change in changes:
        typer.echo(
            f"{typer.style(f'{change.kind:7}', fg=_COLOURS[change.kind])} {visible_lines(_describe(change))}"
        )
    if not changes:
        typer.echo("No element differs.")


def _name(address: Address | None) -> str:
    """An item's name, after that of its definition if it is in one."""
    if address is None:
        return ""
    within = f"{address.parent.name}/" if address.parent and address.parent.name else ""
    name = f"${address.name}" if address.kind == "constant" else address.name
    return within + name + (f"#{address.nth + 1}" if address.nth else "")


def _describe(change: Change) -> str:
    span = change.new_span or change.old_span
    subject = f"{change.address.kind} {_name(change.address)}".strip() if change.address else "header"
    subject += f" (in {visible(span.file.removeprefix('shipped:'))})" if span and span.file else ""
    if change.kind == "changed":
        old, new = visible(change.old) or "(none)", visible(change.new) or "(none)"
        line = f"{subject}, {change.field}: {old} -> {new}"
        return line if len(line) <= _WIDTH else f"{subject}, {change.field}:\n{'':11}{old}\n{'':8}-> {new}"
    if change.kind == "moved":
        return f"{subject}: from place {change.old} to {change.new}"
    return f"{subject}: {visible(change.old or change.new) or '(empty)'}"


def _change_json(change: Change, old: Plan, new: Plan) -> dict[str, object]:
    return {
        "change": change.kind,
        "kind": change.address.kind if change.address else "header",
        "element": _name(change.address),
        "field": change.field or None,
        "old": change.old or None,
        "new": change.new or None,
        "old_place": _place(old, change.old_span),
        "new_place": _place(new, change.new_span),
    }


def _place(plan: Plan, span: Span | None) -> dict[str, object] | None:
    return {"file": plan.source.of(span).file, "line": span.line, "column": span.column} if span else None
