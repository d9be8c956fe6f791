"""Finds the bracket that is lost or spare in a plan whose forms are misshapen.

One wrong bracket spoils the forms that follow it. So each bracket that could be added or removed just before
the first misshapen form is tried. Of those that let the reading go on, the indentation picks one.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from posh.diagnostics import Diagnostic, in_order, source_fix
from posh.plan.syntax.ast_builder import build_plan
from posh.plan.syntax.forms import MISSHAPEN, SyntaxReport
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.sexpr import Form, forms_in, read_form, span_of, surplus

_WINDOW = 32  # the tokens on each side of an error that a trial reads
_PROGRESS = 6  # the tokens past an error that a correction must make readable
_MAX_EFFORT = 600_000  # tokens read in all: a second or two
_EMPTY = ("empty-competence", "empty-collection", "no-collection")  # which a misshapen form can cause

_Place = tuple[int, int]  # a line and a column
_END = (2**31, 0)
_Fix = tuple[int, str]  # brackets to add before the token at an index; with none, that token is removed


def _apply(tokens: list[Token], at: int, brackets: str) -> list[Token]:
    offset = tokens[at].start if brackets == "(" else tokens[at - 1].end
    added = (Token(one, "OPEN" if one == "(" else "CLOSE", offset, offset) for one in brackets)
    return [*tokens[:at], *added, *tokens[at + (not brackets) :]]


def _without_forms(tokens: list[Token]) -> list[Token]:
    """The tokens that are left when every whole form is taken out."""
    kept: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token == ")" and opened:
            del kept[opened.pop() :]
            if kept and kept[-1].lower() == "vars":
                kept.pop()
        else:
            opened += [len(kept)] if token == "(" else []
            kept.append(token)
    return kept


class BracketCheck:
    """Reports the wrong brackets of one text, and then what is wrong with each form."""

    def __init__(self, report: SyntaxReport) -> None:
        self._report, self._source = report, report.source
        self._settled: set[_Place] = set()  # the errors that no bracket explains
        self._place, self._indent = cache(self._place_of), cache(self._indent_of)

    def run(self, tokens: list[Token]) -> None:
        """Check a plan's tokens, which start with its opening bracket."""
        found, effort = self._read(tokens)[1], 0
        as_written, balanced, misfits = found, not surplus(tokens), self._misfits(tokens)
        suspect = misfits or not balanced
        while suspect and (error := self._first_error(found)):
            at = bisect_left(tokens, error, key=lambda token: self._place(token.start))
            start, stop = max(at - _WINDOW, 0), at + _WINDOW
            # Whole forms further off are left out, so that a trial is short however long the plan is.
            before, after = _without_forms(tokens[:start]), _without_forms(tokens[stop:])
            excerpt, shift = [*before, *tokens[start:stop], *after], start - len(before)
            if (effort := effort + len(excerpt) * 2 * _WINDOW + len(tokens)) > _MAX_EFFORT:
                break
            end = self._place(tokens[stop].start) if stop < len(tokens) else _END
            reach, fix = self._best_fix(excerpt, range(at - shift + 2, len(before) - 1, -1), end)
            if reach != end and reach <= self._place(tokens[min(at + _PROGRESS, len(tokens)) - 1].end):
                self._settled.add(error)
            else:
                self._describe(excerpt, *fix)
                tokens = _apply(tokens, fix[0] + shift, fix[1])
                found = self._read(tokens)[1]
        if balanced and (surplus(tokens) or self._misfits(tokens) >= misfits):
            found, self._report.diagnostics = as_written, []  # the layout does not bear the fixes out
        # Nothing can be trusted after a misshapen form if the brackets still do not balance.
        last = next(
            (one for one in found if one.code in MISSHAPEN and not balanced and surplus(tokens)), None
        )
        kept = found[: found.index(last) + 1] if last else found
        kept += [one for one in found[len(kept) :] if one.code == "unclosed-bracket"]
        self._report.diagnostics += [one for one in kept if one.code not in _EMPTY]

    def _read(self, tokens: list[Token]) -> tuple[Form, list[Diagnostic]]:
        report, span = SyntaxReport(self._source, self._report.version), self._source.span
        root, after = read_form(tokens)
        build_plan(root, report)
        if root.closer is None:
            report.error(span(root.end, root.end), "unclosed-bracket", "the plan is not closed")
        elif after:
            report.error(span(root.end - 1, root.end), "extra-bracket", "this ')' ends the plan too soon")
        return root, in_order(report.diagnostics)

    def _first_error(self, found: list[Diagnostic]) -> _Place | None:
        places = ((one.line, one.column) for one in found if one.code in MISSHAPEN)
        return next((place for place in places if place not in self._settled), None)

    def _best_fix(self, tokens: list[Token], indexes: range, end: _Place) -> tuple[_Place, _Fix]:
        """How far the best fix reads, and that fix. Ties go to fewer problems, then to the layout."""
        scores: dict[_Fix, tuple[_Place, int, int]] = {(0, "("): ((0, 0), 0, 0)}
        for closing in (True, False) if surplus(tokens) <= 0 else (False, True):
            for fix in dict.fromkeys(self._fixes(tokens, indexes, closing)):
                fixed = _apply(tokens, *fix)
                found = [one for one in self._read(fixed)[1] if (one.line, one.column) < end]
                scores[fix] = self._first_error(found) or end, -len(found), -self._misfits(fixed)
            if scores[best := max(scores, key=scores.__getitem__)][:2] == (end, 0):
                break
        return scores[best][0], best

    def _fixes(self, tokens: list[Token], indexes: range, closing: bool) -> Iterator[_Fix]:
        """The ways to leave fewer forms open, or more. Of equally good ones, the first is the likeliest."""
        places = [at for at in indexes if at < len(tokens)]
        if closing:
            for at in filter(None, indexes):
                if at == len(tokens) or (at < len(tokens) and self._starts_line(tokens, at)):
                    yield from ((at, ")" * count) for count in (1, 2, self._closers_due(tokens, at) or 1))
                elif at in places and tokens[at] != ")":
                    yield at, ")"
            yield from ((at, "") for at in places if tokens[at] == "(" and (at or tokens[1:2] == ["("]))
        else:
            places.sort(key=lambda at: self._starts_line(tokens, at))
            yield from ((at, "") for at in places if tokens[at] == ")")
            yield from ((at, "(") for at in places if tokens[at] != ")" or tokens[at - 1] != ")")

    def _describe(self, tokens: list[Token], at: int, added: str) -> None:
        fixed, error, fix = _apply(tokens, at, added), self._report.error, source_fix(f"add '{added}' here")
        token = fixed[at] if added else tokens[at]
        form, span = self._read(fixed)[0], span_of(self._source, token)
        # Go down to the form that an added bracket belongs to, or that a removed one lay in.
        while form.closer is not token and not (token == "(" and form.start == token.start):
            inner = [one for one in forms_in(form) if one.start <= token.start and token.end <= one.end]
            if not inner:
                break
            form = inner[0]
        if not added:
            code, why = ("unclosed", "never closed") if token == "(" else ("extra", "one too many")
            error(span, f"{code}-bracket", f"this '{token}' in {form.title} is {why}", "remove it")
        elif token == "(":
            error(span, "unopened-bracket", f"{form.title} has no opening bracket", fix)
        else:
            line, column = self._place(form.start)
            message = f"{form.title} that opens at line {line}, column {column} is not closed"
            error(span, "unclosed-bracket", message, fix)

    def _misfits(self, tokens: list[Token]) -> int:
        """How many lines start left of where their form's lines should, or have `)` not under its `(`."""
        opened: list[Token] = []
        count = 0
        for at, token in enumerate(tokens):
            if opened and self._starts_line(tokens, at):
                indent, outer = self._indent(token.start), self._indent(opened[-1].start)
                aligned = indent in (outer, self._place(opened[-1].start)[1] - 1)
                count += not aligned if token == ")" else indent <= outer
            if token == "(":
                opened.append(token)
            elif token == ")" and opened:
                opened.pop()
        return count

    def _closers_due(self, tokens: list[Token], at: int) -> int:
        """How many forms the indentation closes before the line that starts at an index."""
        indent = self._indent(tokens[at].start) + (tokens[at] == ")") if at < len(tokens) else 0
        return sum(one == "(" and self._indent(one.start) >= indent for one in _without_forms(tokens[:at]))

    def _starts_line(self, tokens: list[Token], at: int) -> bool:
        return self._place(tokens[at].start)[0] != self._place(tokens[at - 1].end)[0]

    def _place_of(self, offset: int) -> _Place:
        span = self._source.span(offset, offset)
        return span.line, span.column

    def _indent_of(self, offset: int) -> int:
        start = offset - self._place(offset)[1] + 1
        line = self._source.text[start : min(offset, start + 200)].expandtabs(4)
        return len(line) - len(line.lstrip())
