"""The editor's documents: turns its URIs and positions into the project's paths and offsets, and back."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from abode.lsp.positions import Positions
from abode.lsp.project import Project, Reading
from posh.diagnostics import Diagnostic, PlanError
from posh.plan.edits.core.imports import offered_by
from posh.plan.edits.core.transaction import full_path

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def path_of_uri(uri: str) -> Path:
    """A document's full path. One that is not a file, such as a new buffer, is in the working folder."""
    return full_path(to_fs_path(uri) or quote(uri, safe=""))


class Documents:
    """A project as the client addresses it. `width` counts a string in the client's units."""

    def __init__(self, project: Project, width: Callable[[str], int]) -> None:
        self.project, self._width = project, width
        self._uris: dict[Path, str] = {}  # as the client spells them

    def update(self, uri: str, text: str) -> None:
        """Take the text of a document that has been opened or changed."""
        path = path_of_uri(uri)
        self._uris[path], self.project.texts[path] = uri, text

    def uri_of(self, path: Path) -> str:
        return self._uris.get(path) or from_fs_path(str(path)) or path.as_uri()

    def positions(self, text: str) -> Positions:
        return Positions(text, self._width)

    def read(self, document: types.TextDocumentIdentifier) -> Reading | None:
        """The reading of a document, or None if it is not open."""
        path = path_of_uri(document.uri)
        return self.project.read(path) if path in self.project.texts else None

    def location(self, path: Path, line: int = 1, column: int = 1, length: int = 0) -> types.Location:
        """A place in any file, by a line and a column that count from 1."""
        try:
            text = self.project.text_of(path)
        except PlanError:
            text = "\n" * line
        return types.Location(self.uri_of(path), self.positions(text).range_on(line, column, length))

    def diagnostics(self, reading: Reading) -> list[types.Diagnostic]:
        """A document's problems. One in a used file is shown at its `use`, with a link to the place."""
        positions, shown = self.positions(reading.text), []
        for problem in self.project.problems(reading):
            if not problem.used:
                shown.append(_diagnostic(problem, positions.range_on(*_place(problem))))
                continue
            path = full_path(problem.file)
            one = _diagnostic(problem, positions.range_of(*_use_of(reading, problem.used)))
            there = types.DiagnosticRelatedInformation(self.location(path, *_place(problem)), one.message)
            one.message, one.related_information = (
                f"in {path.name}, line {problem.line}: {one.message}",
                [there],
            )
            shown.append(one)
        return shown

    def library_warnings(self) -> dict[str, list[types.Diagnostic]]:
        """The warnings about the user's Python files, by URI."""
        found: dict[str, list[types.Diagnostic]] = {}
        libraries = self.project.libraries.values()
        for problem in dict.fromkeys(one for library in libraries for one in library.inventory.warnings):
            where = self.location(full_path(problem.file), *_place(problem))
            found.setdefault(where.uri, []).append(_diagnostic(problem, where.range))
        return found


def _diagnostic(problem: Diagnostic, where: types.Range) -> types.Diagnostic:
    """A problem as the protocol has it, with its fix in the message."""
    message = f"{problem.message}; {problem.fix}" if problem.fix else problem.message
    return types.Diagnostic(
        range=where,
        message=message,
        severity=_SEVERITIES[problem.severity],
        code=problem.code or None,
        source="posh",
    )


def _place(problem: Diagnostic) -> tuple[int, int, int]:
    return problem.line, problem.column, problem.length


def _use_of(reading: Reading, key: str) -> tuple[int, int]:
    """The start and end of the `use` through which a plan gets a file."""
    if plan := reading.plan:
        for use in plan.uses:
            if key in offered_by(plan, [use]).used_texts:
                return use.file.span.start, use.file.span.end
    return 0, 0
