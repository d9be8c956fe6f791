"""`posh diff`: say what changed between two plans."""

from typing import Annotated

import typer

from posh import Plan, load_plan
from posh.plan.diff import Change, diff_plans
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


def _describe(change: Change) -> str:
    line = visible(f"{change.subject}: {change.detail}")
    if change.kind != "changed" or len(line) <= _WIDTH:
        return line
    old, new = visible(change.old) or "(none)", visible(change.new) or "(none)"
    return f"{visible(change.subject)}:\n{'':11}{old}\n{'':8}-> {new}"


def _change_json(change: Change, old: Plan, new: Plan) -> dict[str, object]:
    return {
        "change": change.kind,
        "kind": change.address.kind if change.address else "header",
        "element": change.element,
        "field": change.field or None,
        "old": change.old or None,
        "new": change.new or None,
        "old_place": _place(old, change.old_span),
        "new_place": _place(new, change.new_span),
    }


def _place(plan: Plan, span: Span | None) -> dict[str, object] | None:
    return {"file": plan.source.of(span).file, "line": span.line, "column": span.column} if span else None
