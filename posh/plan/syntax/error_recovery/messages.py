"""Runs error recovery, and reports its repairs as errors, one for each mistake."""

from collections.abc import Iterator
from dataclasses import dataclass

from lark import Token

from posh.diagnostics import Diagnostic, Fix, Report, quoted, source_fix, suggest
from posh.plan.syntax.error_recovery.search import Repair, RepairSearch, is_misspelling
from posh.plan.syntax.parser import Form, end_of, forms_in, parse, span_of, start_of, tokens_in
from posh.source import Span

# For each rule of the grammar, what a message calls it and how it is written.
_FORMS = {
    "plan": ("plan", "((AP ...) (C ...) (RDC ...))"),
    "documentation": ("documentation", '(documentation "TITLE" "AUTHOR" "NOTES")'),
    "pattern": ("action pattern", "(AP NAME [(seconds N)] (STEP ...))"),
    "steps": ("list of steps", "(ACTION (SENSE VALUE PREDICATE) ...)"),
    "competence": ("competence", "(C NAME [(seconds N)] [(goal ...)] (elements ...))"),
    "elements": ("list of elements", "(elements ((LABEL ...)) ((LABEL ...)) ...)"),
    "element_group": ("priority group", "((LABEL ...) (LABEL ...) ...)"),
    "element": ("element", "(LABEL [(trigger ...)] TARGET [RETRIES])"),
    "collection": ("drive collection", "(RDC NAME [(goal ...)] (drives ...))"),
    "drives": ("list of drives", "(drives ((LABEL ...)) ((LABEL ...)) ...)"),
    "drive_group": ("priority group", "((LABEL ...) (LABEL ...) ...)"),
    "drive": ("drive", "(LABEL [(trigger ...)] TARGET [(seconds N)])"),
    "goal": ("goal", "(goal ((SENSE ...) ...))"),
    "trigger": ("trigger", "(trigger ((SENSE ...) ...))"),
    "senses": ("list of senses", "((SENSE ...) (SENSE ...) ...)"),
    "sense": ("sense", "(NAME [VALUE [PREDICATE]])"),
    "time": ("period", "(UNIT NUMBER)"),
}
_LABEL_AT = {"pattern": 1, "competence": 1, "collection": 1, "element": 0, "drive": 0}
_PLACEHOLDERS = {"OPEN": "(", "CLOSE": ")", "WORD": "?", "NUMBER": "1"}

# Changes this few tokens apart are one mistake.
_NEAR = 4


@dataclass(frozen=True, slots=True)
class Recovered:
    """The parse tree of a repaired text. `guesses` are the spans around the repairs."""

    tree: Form
    guesses: list[Span]

    def may_have_caused(self, found: Diagnostic) -> bool:
        """Whether a problem in the repaired text may only follow from a mistake that is already reported."""
        if found.severity == "warning" and found.code.startswith(("empty-", "no-")):
            return True
        return any(
            guess.line == found.line and 0 <= found.column - guess.column <= guess.end - guess.start
            for guess in self.guesses
        )


def recover(tokens: list[Token], report: Report) -> Recovered | None:
    """Repair the tokens and report each mistake. Returns None if there is no repair, or too many errors."""
    search = RepairSearch(tokens, report.source)
    repairs = search.repairs()
    made = [_repair_token(repair, tokens) for repair in repairs or ()]
    tree = parse(_apply(tokens, repairs, made)) if repairs else None
    if not repairs or tree is None:
        token = tokens[min(search.first_rejected(), len(tokens) - 1)]
        message = f"the plan cannot be read past {quoted(token)}; check the brackets up to here"
        report.error(span_of(report.source, token), "unexpected-text", message)
        return None
    guesses: list[Span] = []
    reached = -_NEAR - 1
    for repair, token in zip(repairs, made, strict=True):
        if report.is_full("error"):
            return None
        form = _form_around(tree, token)
        span = span_of(report.source, token, tokens[repair.last] if repair.kind == "delete" else None)
        if repair.at - reached > _NEAR or _is_separate(repair, repairs[len(guesses) - 1]):
            report.error(span, *_describe(repair, form, tokens, report))
        reached = max(repair.at, repair.last)
        first = start_of(tokens[max(repair.at - 2 * _NEAR, 0)])
        last = end_of(tokens[min(reached + _NEAR, len(tokens) - 1)])
        guesses.append(report.source.span(max(first, span.start - span.column + 1), last))
    return Recovered(tree, guesses)


def _is_separate(repair: Repair, before: Repair) -> bool:
    """Whether a repair is a missing `)` that gets its own error, however near another kind of mistake."""
    return (
        repair.terminal == "CLOSE" and before.terminal not in ("", "OPEN", "CLOSE") and repair.at > before.at
    )


def _repair_token(repair: Repair, tokens: list[Token]) -> Token:
    """The token that a repair inserts, or the first that it deletes."""
    if repair.kind == "delete":
        return tokens[repair.at]
    if repair.kind == "replace":
        start, end = start_of(tokens[repair.at]), end_of(tokens[repair.at])
    elif repair.terminal == "OPEN" and repair.at < len(tokens):
        start = end = start_of(tokens[repair.at])
    else:
        start = end = end_of(tokens[max(repair.at - 1, 0)])
    return Token(
        repair.terminal, _PLACEHOLDERS.get(repair.terminal, repair.terminal), start_pos=start, end_pos=end
    )


def _apply(tokens: list[Token], repairs: list[Repair], made: list[Token]) -> Iterator[Token]:
    at = 0
    for repair, token in zip(repairs, made, strict=True):
        yield from tokens[at : repair.at]
        if repair.kind != "delete":
            yield token
        at = repair.at if repair.kind == "insert" else max(repair.at, repair.last) + 1
    yield from tokens[at:]


def _form_around(tree: Form, token: Token) -> Form:
    """The form that holds an inserted token, or else the innermost around a deleted one."""
    at, path = start_of(token), [tree]
    for form in path:
        if any(part is token for part in form.children):
            return form
        path += [inner for inner in forms_in(form) if start_of(inner) <= at <= end_of(inner)]
    return next((form for form in reversed(path) if start_of(form) < at < end_of(form)), tree)


def _describe(
    repair: Repair, form: Form, tokens: list[Token], report: Report
) -> tuple[str, str, Fix | str | None]:
    """The code, message and fix."""
    noun, shape = _FORMS[form.data]
    place, advice = _name_of(form), source_fix(f"write the {noun} as {shape}")
    token = tokens[min(repair.at, len(tokens) - 1)]
    if repair.kind == "delete":
        if repair.last > repair.at:
            written = report.source.text[start_of(token) : end_of(tokens[repair.last])]
            return (
                "unexpected-text",
                f"{quoted(' '.join(written.split()))} does not belong in {place}",
                advice,
            )
        if token.type == "OPEN":
            return "unclosed-bracket", f"this '(' in {place} is never closed", "remove it"
        if token.type == "CLOSE":
            return "extra-bracket", f"this ')' in {place} is one too many", "remove it"
        return "unexpected-text", f"{quoted(token)} does not belong in {place}", advice
    if repair.terminal == "CLOSE":
        opened = span_of(report.source, form)
        message = f"{place} that opens at line {opened.line}, column {opened.column} is not closed"
        return "unclosed-bracket", message, source_fix("add ')' here")
    if repair.terminal == "OPEN":
        return "unopened-bracket", f"{place} has no opening bracket", source_fix("add '(' here")
    wanted = _expected(repair.terminal, form)
    if repair.kind == "insert":
        return "missing-item", f"{place} lacks {wanted}", advice
    if is_misspelling(token[:20].upper(), repair.terminal):
        return "unknown-keyword", f"unknown keyword {quoted(token)}", suggest(_spelling(repair.terminal))
    return "unexpected-text", f"{place} needs {wanted} here, not {quoted(token)}", advice


def _expected(terminal: str, form: Form) -> str:
    if terminal == "NUMBER":
        return "a number"
    if terminal != "WORD":
        return f"the keyword {quoted(_spelling(terminal))}"
    if form.data == "time":
        return "a unit"
    if form.data in ("element", "drive"):
        return "a label" if tokens_in(form)[0] == _PLACEHOLDERS["WORD"] else "a target"
    return "a name"


def _spelling(keyword: str) -> str:
    return keyword if keyword.endswith(("AP", "C")) else keyword.lower()


def _name_of(form: Form) -> str:
    noun = _FORMS[form.data][0]
    label = tokens_in(form)[_LABEL_AT[form.data]] if form.data in _LABEL_AT else None
    return f"the {noun} {quoted(label)}" if label and label != _PLACEHOLDERS["WORD"] else f"the {noun}"
