"""Shows diagnostics in a terminal, and as JSON."""

import unicodedata
from collections.abc import Iterable

import typer

from posh.diagnostics import Diagnostic
from posh_cli.output.text import visible, visible_lines

_COLOURS = {"error": typer.colors.RED, "warning": typer.colors.YELLOW}
_WIDTH = 160


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    """Write each to stderr as `file:line:column: error: message`, then its line, a caret and any fix."""
    for found in diagnostics:
        colour = _COLOURS[found.severity]
        severity = typer.style(f"{found.severity}:", fg=colour, bold=True)
        place = f"{visible(found.file)}:{found.line}:{found.column}"
        lines = [f"{place}: {severity} {visible_lines(found.message)} [{found.code}]"]
        if found.source_line:
            excerpt, caret = _excerpt(found)
            lines += [f"    {excerpt}", f"    {typer.style(caret, fg=colour, bold=True)}"]
        if found.fix:
            lines.append(f"    help: {visible_lines(found.fix)}")
        typer.echo("\n".join(lines), err=True)


def diagnostic_json(found: Diagnostic) -> dict[str, object]:
    """Return a diagnostic as `posh check --json` prints it."""
    keys = "file", "line", "column", "severity", "code", "message", "fix"
    return {key: getattr(found, key) for key in keys}


def _excerpt(found: Diagnostic) -> tuple[str, str]:
    """Return the line, or the part of a long one that is near the problem, and its underline."""
    line, at = found.source_line, found.column - 1
    start = max(0, at - _WIDTH // 2) if len(line) > _WIDTH else 0
    stop = start + _WIDTH
    before = ("..." if start else "") + visible(line[start:at])
    rest = visible(line[at:stop]) + ("..." if stop < len(line) else "")
    marked = _width(visible(line[at : min(at + found.length, stop)]))
    return (before + rest).rstrip(), " " * _width(before) + "^" + "~" * (marked - 1)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(bool(unicodedata.combining(char)) for char in text)
