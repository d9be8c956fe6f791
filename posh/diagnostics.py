"""What is wrong with a plan, and where."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from posh.source import Source, Span

Severity = Literal["error", "warning"]

# For each severity. A file with more is not a plan with a few slips, and nobody would read on.
MAX_DIAGNOSTICS = 200


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One problem. `line` and `column` count from 1, and `length` characters from there are at fault."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    fix: str | None = None
    source_line: str = ""
    length: int = 1

    def __str__(self) -> str:
        advice = f"; {self.fix}" if self.fix else ""
        return f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}{advice}"


class PlanError(Exception):
    """A plan cannot be read or run. `diagnostics` has every problem found, warnings too, in file order."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(str(found) for found in self.diagnostics if found.severity == "error")


class Report:
    """Collects the diagnostics of one text."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.diagnostics: list[Diagnostic] = []
        self._counts: Counter[Severity] = Counter()

    def error(self, span: Span, code: str, message: str, fix: str | None = None) -> None:
        self.add("error", span, code, message, fix)

    def warning(self, span: Span, code: str, message: str, fix: str | None = None) -> None:
        self.add("warning", span, code, message, fix)

    def is_full(self, severity: Severity) -> bool:
        return self._counts[severity] > MAX_DIAGNOSTICS

    def add(self, severity: Severity, span: Span, code: str, message: str, fix: str | None = None) -> None:
        if self.is_full(severity):
            return
        self._counts[severity] += 1
        if self.is_full(severity):
            code, fix = "too-many-problems", None
            message = f"there are more than {MAX_DIAGNOSTICS} {severity}s, and the rest are not shown"
        line = self.source.line(span.line)
        length = max(1, min(span.end - span.start, len(line) - span.column + 1))
        self.diagnostics.append(
            Diagnostic(self.source.file, span.line, span.column, severity, code, message, fix, line, length)
        )


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(found.severity == "error" for found in diagnostics)


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda found: (found.line, found.column))


def quoted(text: str) -> str:
    """A piece of a plan as a message shows it: short, on one line, with nothing invisible."""
    short = text if len(text) <= 60 else f"{text[:57]}..."
    return "'" + "".join(char if char.isprintable() else ascii(char)[1:-1] for char in short) + "'"


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """Suggest the nearest known word. Case, and `-` for `_`, are the commonest slips, and cost nothing."""
    by_key = {_loosely(name): name for name in sorted(known, reverse=True) if name != word}
    nearest = get_close_matches(_loosely(word), by_key, n=1, cutoff=0.74)
    if not nearest and len(word) == 3:
        # One wrong letter is a third of so short a word, which is past the usual limit.
        nearest = get_close_matches(_loosely(word), [key for key in by_key if len(key) == 3], 1, 0.66)
    return f"did you mean {quoted(by_key[nearest[0]])}?" if nearest else None


def _loosely(word: str) -> str:
    return word[:100].casefold().replace("-", "_")
