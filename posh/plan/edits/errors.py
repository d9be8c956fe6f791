"""`EditError`, with which an edit is refused."""

from collections.abc import Iterable

from posh.diagnostics import Diagnostic


class EditError(Exception):
    """An edit cannot be made. `str(error)` tells the user why, and `column`, from 1, is in the typed text."""

    def __init__(self, message: str, column: int | None = None) -> None:
        super().__init__(message)
        self.column = column


def first_error(diagnostics: Iterable[Diagnostic]) -> str | None:
    """The first error's message, with its fix unless that is about brackets, or None if there is no error."""
    error = next((found for found in diagnostics if found.severity == "error"), None)
    if error is None:
        return None
    message = f"in {error.file}, line {error.line}, {error.message}" if error.used else error.message
    return f"{message}; {error.fix}" if error.fix and not error.source_only_fix else message
