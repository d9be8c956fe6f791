"""`posh import`: convert a file in another format to a plan."""

import os
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from posh.diagnostics import Diagnostic, has_errors
from posh.fileio import write_atomically
from posh.plan import yaposh
from posh.plan.format.formatter import format_text
from posh.plan.reader import read_file, read_syntax
from posh.world import SetupError
from posh_cli.options import output_option
from posh_cli.output.errors import reporting_errors
from posh_cli.output.text import visible

# With two brackets, unlike an opening that starts with a remark.
_STARTS_AS_A_PLAN = re.compile(r"(?:[\s\ufeff]|(?:;|#|//)[^\r\n]*+|/\*.*?\*/)*+\([^()]*+(?:\(|\Z)", re.DOTALL)


class Format(StrEnum):
    """What `--from` may name."""

    OPENING = "opening"
    YAPOSH = "yaposh"


def import_plan(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The file to convert, which is left as it is.")
    ],
    output: Annotated[str, output_option("--output", "-o", metavar="PLAN", help="The .lap file to write.")],
    kind: Annotated[
        Format | None,
        typer.Option("--from", case_sensitive=False, help="The file's format, if it is not plain to see."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The opening to take, from a file of several."),
    ] = None,
) -> None:
    """Write a plan from an opening or a yaPOSH plan, and list by line what was guessed or will differ."""
    with reporting_errors():
        text, _ = read_file(file)
        if os.path.exists(output) and file.samefile(output):  # noqa: PTH110 (it never raises)
            raise SetupError(f"'{output}' is the file to convert, which would be lost; give -o another name")
        if (kind or _format_of(text, file)) is Format.OPENING:
            converted, differences = _plan_from_opening(text, file, name)
        elif name is not None:
            raise typer.BadParameter("it chooses an opening, and this is a yaPOSH plan", param_hint="--name")
        else:
            converted, differences = yaposh.convert(text, str(file))
            converted = format_text(converted, str(output))
        try:
            write_atomically(Path(output), converted.encode())
        except OSError as error:
            raise SetupError(f"cannot write '{output}': {error.strerror}") from None
    for line in _difference_lines(differences):
        typer.echo(visible(line))
    typer.echo(visible(f"Written to {typer.format_filename(output)}"))


def _format_of(text: str, file: Path) -> Format:
    """The format of a file for which none was named. Raises SetupError if it is already a .lap plan."""
    if not _STARTS_AS_A_PLAN.match(text):
        return Format.OPENING
    if not yaposh.is_yaposh(text):
        plan, found = read_syntax(text, str(file))
        if plan and plan.collection and not has_errors(found):
            raise SetupError(f"'{file}' is already a .lap plan, and is not yaPOSH, so it needs no converting")
    return Format.YAPOSH


def _plan_from_opening(text: str, file: Path, name: str | None) -> tuple[str, list[Diagnostic]]:
    from behaviours.rts.openings.reader import read_opening  # no other command should wait for the RTS
    from behaviours.rts.openings.writer import plan_of
    from sim.rts.rules import standard_rules

    opening = read_opening(text, str(file), standard_rules(), name)
    return plan_of(opening, standard_rules()), opening.notes


def _difference_lines(differences: list[Diagnostic]) -> list[str]:
    """A line for each distinct difference, at the first place that has it."""
    places: dict[str, list[Diagnostic]] = {}
    for found in differences:
        places.setdefault(found.message, []).append(found)
    lines = []
    for message, (first, *rest) in places.items():
        also = (
            f" (also on {'lines' if rest[1:] else 'line'} {', '.join(str(one.line) for one in rest)})"
            if rest
            else ""
        )
        lines.append(f"{typer.format_filename(first.file)}:{first.line}: {message}{also}")
    return lines
