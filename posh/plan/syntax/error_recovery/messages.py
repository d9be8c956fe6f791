"""Words the changes that would mend a text as errors, one for each mistake."""

from collections.abc import Iterator
from dataclasses import dataclass

from lark import Token

from posh.diagnostics import Diagnostic, Fix, Report, quoted, source_fix, suggest
from posh.plan.syntax.error_recovery.search import Edit, Mender, is_misspelling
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
_STAND_INS = {"OPEN": "(", "CLOSE": ")", "WORD": "?", "NUMBER": "1"}

# Changes this few tokens apart are one mistake.
_NEAR = 4


@dataclass(frozen=True, slots=True)
class Mended:
    """The tree of the mended text, and the places where it is our guess, not the author's words."""

    tree: Form
    guesses: list[Span]

    def explains(self, found: Diagnostic) -> bool:
        """Whether a problem in the mended text may be only an echo of a mistake already reported."""
        if found.severity == "warning" and found.code.startswith(("empty-", "no-")):
            return True
        return any(
            guess.line == found.line and 0 <= found.column - guess.column <= guess.end - guess.start
            for guess in self.guesses
        )


def mend_and_report(tokens: list[Token], report: Report) -> Mended | None:
    mender = Mender(tokens, report.source)
    edits = mender.edits()
    made = [_made_token(edit, tokens) for edit in edits or ()]
    tree = parse(_apply(tokens, edits, made)) if edits else None
    if not edits or tree is None:
        token = tokens[min(mender.first_refused(), len(tokens) - 1)]
        message = f"the plan stops making sense at {quoted(token)}; check the brackets up to here"
        report.error(span_of(report.source, token), "unexpected-text", message)
        return None
    guesses: list[Span] = []
    reached = -_NEAR - 1
    for edit, token in zip(edits, made, strict=True):
        if report.is_full("error"):
            return None
        form = _form_around(tree, token)
        span = span_of(report.source, token, tokens[edit.last] if edit.kind == "delete" else None)
        if edit.at - reached > _NEAR or _is_separate(edit, edits[len(guesses) - 1]):
            report.error(span, *_describe(edit, form, tokens, report))
        reached = max(edit.at, edit.last)
        first = start_of(tokens[max(edit.at - 2 * _NEAR, 0)])
        last = end_of(tokens[min(reached + _NEAR, len(tokens) - 1)])
        guesses.append(report.source.span(max(first, span.start - span.column + 1), last))
    return Mended(tree, guesses)


def _is_separate(edit: Edit, before: Edit) -> bool:
    """A lost bracket is worth its own error after a mistake of another sort, however near."""
    return edit.terminal == "CLOSE" and before.terminal not in ("", "OPEN", "CLOSE") and edit.at > before.at


def _made_token(edit: Edit, tokens: list[Token]) -> Token:
    """The token that an edit puts in, or the first that it takes out."""
    if edit.kind == "delete":
        return tokens[edit.at]
    if edit.kind == "replace":
        start, end = start_of(tokens[edit.at]), end_of(tokens[edit.at])
    elif edit.terminal == "OPEN" and edit.at < len(tokens):
        start = end = start_of(tokens[edit.at])
    else:
        start = end = end_of(tokens[max(edit.at - 1, 0)])
    return Token(edit.terminal, _STAND_INS.get(edit.terminal, edit.terminal), start_pos=start, end_pos=end)


def _apply(tokens: list[Token], edits: list[Edit], made: list[Token]) -> Iterator[Token]:
    at = 0
    for edit, token in zip(edits, made, strict=True):
        yield from tokens[at : edit.at]
        if edit.kind != "delete":
            yield token
        at = edit.at if edit.kind == "insert" else max(edit.at, edit.last) + 1
    yield from tokens[at:]


def _form_around(tree: Form, token: Token) -> Form:
    """The form that a made token is in, or else the innermost that surrounds a deleted one."""
    at, path = start_of(token), [tree]
    for form in path:
        if any(part is token for part in form.children):
            return form
        path += [inner for inner in forms_in(form) if start_of(inner) <= at <= end_of(inner)]
    return next((form for form in reversed(path) if start_of(form) < at < end_of(form)), tree)


def _describe(
    edit: Edit, form: Form, tokens: list[Token], report: Report
) -> tuple[str, str, Fix | str | None]:
    """The code, message and fix."""
    noun, shape = _FORMS[form.data]
    place, advice = _name_of(form), source_fix(f"write the {noun} as {shape}")
    token = tokens[min(edit.at, len(tokens) - 1)]
    if edit.kind == "delete":
        if edit.last > edit.at:
            written = report.source.text[start_of(token) : end_of(tokens[edit.last])]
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
    if edit.terminal == "CLOSE":
        opened = span_of(report.source, form)
        message = f"{place} that opens at line {opened.line}, column {opened.column} is not closed"
        return "unclosed-bracket", message, source_fix("add ')' here")
    if edit.terminal == "OPEN":
        return "unopened-bracket", f"{place} has no opening bracket", source_fix("add '(' here")
    wanted = _wanted(edit.terminal, form)
    if edit.kind == "insert":
        return "missing-item", f"{place} lacks {wanted}", advice
    if is_misspelling(token[:20].upper(), edit.terminal):
        return "unknown-keyword", f"unknown keyword {quoted(token)}", suggest(_spelt(edit.terminal))
    return "unexpected-text", f"{place} needs {wanted} here, not {quoted(token)}", advice


def _wanted(terminal: str, form: Form) -> str:
    if terminal == "NUMBER":
        return "a number"
    if terminal != "WORD":
        return f"the keyword {quoted(_spelt(terminal))}"
    if form.data == "time":
        return "a unit"
    if form.data in ("element", "drive"):
        return "a label" if tokens_in(form)[0] == _STAND_INS["WORD"] else "a target"
    return "a name"


def _spelt(keyword: str) -> str:
    return keyword if keyword.endswith(("AP", "C")) else keyword.lower()


def _name_of(form: Form) -> str:
    noun = _FORMS[form.data][0]
    label = tokens_in(form)[_LABEL_AT[form.data]] if form.data in _LABEL_AT else None
    return f"the {noun} {quoted(label)}" if label and label != _STAND_INS["WORD"] else f"the {noun}"
