"""Diagnostics: the problems found in a plan, each with its place, its message and a fix."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from posh.source import Source, Span

Severity = Literal["error", "warning"]

# The limit for each severity. Nobody would read further.
MAX_DIAGNOSTICS = 200


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One problem in a file. It covers `length` characters from `line` and `column`, which count from 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str
    fix: str | None = None
    source_line: str = ""
    length: int = 1
    suggestion: str | None = None  # the nearest known name, if that is what `fix` offers
    source_only_fix: bool = False  # `fix` gives .lap text or a command, so is no help in a diagram
    infix_message: str | None = None  # `message` with `n > 5` for `(n 5 >)`, if it quotes a condition
    used: str = ""  # the key of the used file that it is in; empty in the plan's own text

    @property
    def place(self) -> tuple[str, int, int]:
        """Where it is among a plan's files, in an order that puts the plan's own first."""
        return self.used, self.line, self.column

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


@dataclass(frozen=True, slots=True)
class Fix:
    """Advice for a `Report` that also sets a diagnostic's `suggestion` or `source_only_fix`."""

    text: str | None
    suggestion: str | None = None
    source_only: bool = False


def source_fix(text: str) -> Fix:
    """A fix that gives .lap text or a command."""
    return Fix(text, source_only=True)


def suggest(name: str | None) -> Fix | None:
    """The fix "did you mean 'name'?", or None if there is no name."""
    return Fix(f"did you mean {quoted(name)}?", name) if name else None


class Report:
    """Collects the diagnostics of a text and its used files, up to MAX_DIAGNOSTICS of each severity."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.diagnostics: list[Diagnostic] = []
        self._counts: Counter[Severity] = Counter()
        self._seen: set[tuple[Span, str, str]] = set()
        self._call: str | None = None

    def error(self, span: Span, code: str, message: str, fix: str | Fix | None = None) -> None:
        self.add("error", span, code, message, fix)

    def warning(self, span: Span, code: str, message: str, fix: str | Fix | None = None) -> None:
        self.add("warning", span, code, message, fix)

    @contextmanager
    def in_call(self, call: str | None) -> Iterator[None]:
        """Name this call of a definition, if any, in the block's diagnostics. A place is reported once."""
        self._call = call
        yield
        self._call = None

    def is_full(self, severity: Severity) -> bool:
        """Whether further diagnostics of this severity would be dropped."""
        return self._counts[severity] > MAX_DIAGNOSTICS

    def add(
        self,
        severity: Severity,
        span: Span,
        code: str,
        message: str,
        fix: str | Fix | None = None,
        infix_message: str | None = None,
    ) -> None:
        """Record a diagnostic, unless it is a repeat. The first one past the limit becomes a note of that."""
        key = span, code, "" if self._call else message
        if self.is_full(severity) or key in self._seen:
            return
        self._seen.add(key)
        if self._call:
            opening = f"in the call {quoted(self._call)}, "
            message, infix_message = opening + message, infix_message and opening + infix_message
        self._counts[severity] += 1
        if self.is_full(severity):
            code, fix, infix_message = "too-many-problems", None, None
            message = f"there are more than {MAX_DIAGNOSTICS} {severity}s, and the rest are not shown"
        fix = fix if isinstance(fix, Fix) else Fix(fix)
        source = self.source.of(span)
        line = source.line(span.line)
        length = max(1, min(span.end - span.start, len(line) - span.column + 1))
        self.diagnostics.append(
            Diagnostic(
                source.file, span.line, span.column, severity, code, message, fix.text, line, length,
                fix.suggestion, fix.source_only, infix_message, span.file,
            )
        )  # fmt: skip


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    """Whether any of the diagnostics is an error rather than a warning."""
    return any(found.severity == "error" for found in diagnostics)


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The diagnostics, sorted by line and column: the plan's own, and then those of each used file."""
    return sorted(diagnostics, key=lambda found: found.place)


def quoted(text: str) -> str:
    """The text in quotes for a message: shortened, on one line, and with unprintable characters escaped."""
    short = text if len(text) <= 60 else f"{text[:57]}..."
    return "'" + "".join(char if char.isprintable() else ascii(char)[1:-1] for char in short) + "'"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """One or more items for a message: "a", "a and b" or "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def nearest_name(word: str, known: Iterable[str]) -> str | None:
    """The known name most like `word`, or None if none is close. Case, and `-` for `_`, are ignored."""
    by_key = {_normalised(name): name for name in sorted(known, reverse=True) if name != word}
    nearest = get_close_matches(_normalised(word), by_key, n=1, cutoff=0.74)
    if not nearest and len(word) == 3:
        # One wrong letter is a third of so short a word, which is past the usual limit.
        nearest = get_close_matches(_normalised(word), [key for key in by_key if len(key) == 3], 1, 0.66)
    return by_key[nearest[0]] if nearest else None


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """The question "did you mean 'name'?" for the nearest known name, or None if none is close."""
    fix = suggest(nearest_name(word, known))
    return fix.text if fix else None


def _normalised(word: str) -> str:
    return word[:100].casefold().replace("-", "_")
