"""Recognises files that people take for .lap plans, so that the error can name their format."""

import re
from itertools import takewhile

from posh.diagnostics import Diagnostic, PlanError, Report
from posh.plan.syntax.forms import NewForm
from posh.plan.syntax.header import is_setting
from posh.plan.syntax.lexer import Token, tokenise
from posh.plan.syntax.literals import is_name
from posh.plan.syntax.sexpr import span_of
from posh.plan.syntax.yaposh import parse_yaposh
from posh.source import Source

# How each format starts, after any white space and `//` comments. The first match wins.
_SIGNATURES = {
    "an ABOD3 XML plan": r"(?=<).*?<Plan\b",
    "a BehaviorTree.CPP XML tree": r"(?=<).*?<BehaviorTree\b",
    "an XML file": r"<\?xml",
    "a rich text (RTF) file": r"\{\\rtf",
    "an Instinct plan": r"(PLAN\s+)?(R\s+C\b|R\s+I\s+\d|A\s+[DCEPLA]\s+\d)|(PELEM|RSENSE|RACTION)\s+\S+=",
}
_PREAMBLE = r"(?:[\s\ufeff]++|//[^\r\n]*+)*+"
_HASH_PREAMBLE = r"(?:[\s\ufeff]++|#[^\r\n]*+)*+"
_PYTHON = r"from [\w.]+ import [\w(*]|import [\w.]+(?: as \w+|, [\w.]+)*\r?\n|(?:class|def) \w+[(:]"
# Each format's name, its suffix, how it starts after any `#` comments, and what to do.
_FAILED_SIGNATURES = [
    ("Python", ".py", _PYTHON, "name a .lap plan, and give this file with --library"),
    ("XML or HTML", ".xml", r"<[A-Za-z!]", "name a .lap plan"),
    ("JSON", ".json", r'\{\s*+"|\[\s*+\{', "name a .lap plan"),
    ("TOML", ".toml", r"\[\[?[\w.]++\]|\w++ = [\d\"\[]", "name a .lap plan"),
]


def recording_error(data: bytes, file: str) -> Diagnostic | None:
    """The error for a recording of a match, or None if these bytes are not one."""
    if not data.startswith(b"POSH recording\n"):
        return None
    message, fix = "this is a recording of a match, not a plan", "open it with 'posh replay' or 'posh why'"
    return Diagnostic(file, 1, 1, "error", "unsupported-format", message, fix, source_only_fix=True)


def other_format_error(text: str, file: str) -> Diagnostic | None:
    """The error for Python, XML, JSON or TOML, or None.

    Only for a text that failed to parse, since a plan may start with stray words.
    """
    if _signature_in(text):
        return None  # it has been named more exactly
    for name, suffix, signature, fix in _FAILED_SIGNATURES:
        start = r"[^(;]" if file.lower().endswith(suffix) else signature
        if re.match(f"{_HASH_PREAMBLE}(?:{start})", text):
            return Diagnostic(file, 1, 1, "error", "unsupported-format", f"this is {name}, not a plan", fix)
    return None


def report_other_format(report: Report) -> bool:
    """Report an error if the text starts as another format does, and return whether it does."""
    if not (found := _signature_in(report.source.text)):
        return False
    name, start = found
    message = f"this is {name}, and posh reads only the .lap format"
    report.error(report.source.span(start, start + 1), "unsupported-format", message)
    return True


def _signature_in(text: str) -> tuple[str, int] | None:
    """The name of the format whose signature starts the text, and where that is."""
    start = preamble.end() if (preamble := re.match(_PREAMBLE, text)) else 0
    names = (
        name for name, signature in _SIGNATURES.items() if re.compile(signature, re.DOTALL).match(text, start)
    )
    return next(((name, start) for name in names), None)


def report_yaposh(tokens: list[Token], new_form: NewForm | None, report: Report) -> bool:
    """Report an error if a text that failed to parse seems to be yaPOSH, and return whether it does."""
    for first, second, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if first == "(" and second == "AD" and third.kind == "WORD":
            feature = "adopt (AD) definitions"
        elif second.kind == "WORD" and second.count(".") > 1 and all(map(is_name, second.split("."))):
            feature = "dotted names"
        else:
            continue
        message = f"this is a yaPOSH plan with {feature}, which the .lap format does not have"
        report.error(
            span_of(report.source, second), "unsupported-format", message, "convert it with 'posh import'"
        )
        return True
    if new_form and is_yaposh(report.source.text):
        message = f"{new_form.name} needs version 2 of the language, unless this is a yaPOSH plan"
        fix = "start the file with the line '; lap: 2', or convert it with 'posh import'"
        report.error(new_form.span, "unsupported-format", message, fix)
        return True
    return False


def is_yaposh(text: str) -> bool:
    """Whether yaPOSH's grammar accepts a text that names no version. So it does many plans of version 1."""
    above = takewhile(lambda token: token.kind == "COMMENT", tokenise(text))
    try:
        return not any(map(is_setting, above)) and bool(parse_yaposh(Report(Source(text, ""))))
    except PlanError:
        return False
