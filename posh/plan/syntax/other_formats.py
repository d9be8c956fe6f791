"""Recognises the POSH family's other formats, and other files that are taken for plans, to name them."""

import re

from lark import Token

from posh.diagnostics import Diagnostic, Report
from posh.plan.syntax.parser import span_of

_INSTINCT = re.compile(
    r"(?:PLAN\s+)?(?:R\s+C\b|R\s+I\s+\d|A\s+[DCEPLA]\s+\d)|(?:PELEM|RSENSE|RACTION)\s+\S+="
)
_FIRST_LINE = re.compile(r"(?:[\s\ufeff]++|//[^\r\n]*+)*+")
_AFTER_COMMENTS = re.compile(r"(?:[\s\ufeff]++|#[^\r\n]*+)*+")
_PYTHON = re.compile(
    r"from [\w.]+ import [\w(*]|import [\w.]+(?: as \w+|, [\w.]+)*\r?\n|(?:class|def) \w+[(:]"
)
_RECORDING = b"POSH recording\n"


def as_recording(data: bytes, file: str) -> Diagnostic | None:
    if not data.startswith(_RECORDING):
        return None
    message, fix = "this is a recording of a match, not a plan", "open it with 'posh replay' or 'posh why'"
    return Diagnostic(file, 1, 1, "error", "unsupported-format", message, fix)


def as_python(text: str, file: str) -> Diagnostic | None:
    """Ask only about a text that failed as a plan, since a plan may have any name, and words before it."""
    skipped = _AFTER_COMMENTS.match(text)
    start = skipped.end() if skipped else 0
    is_named_so = file.lower().endswith(".py") and text[start : start + 1] not in ("(", ";", "")
    if not is_named_so and not _PYTHON.match(text, start):
        return None
    message, fix = "this is Python, not a plan", "name a .lap plan, and give this file with --library"
    return Diagnostic(file, 1, 1, "error", "unsupported-format", message, fix)


def refuse_other_language(report: Report) -> bool:
    """Report a text that is not even made of brackets."""
    text = report.source.text
    skipped = _FIRST_LINE.match(text)
    start = skipped.end() if skipped else 0
    if text.startswith("<", start) and re.search(r"<Plan\b", text):
        message = "this is an ABOD3 XML plan"
    elif text.startswith("<?xml", start):
        message = "this is an XML file"
    elif text.startswith("{\\rtf", start):
        message = "this is a rich text (RTF) file"
    elif _INSTINCT.match(text, start):
        message = "this is an Instinct plan"
    else:
        return False
    span = report.source.span(start, start + 1)
    report.error(span, "unsupported-format", f"{message}, and posh reads only the .lap format")
    return True


def refuse_yaposh(tokens: list[Token], report: Report) -> bool:
    """Report the first use of yaPOSH's additions. Ask only about a text that failed as a .lap plan."""
    for first, second, third, fourth in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
        declares = first.lower() == "vars" and third.startswith(("$", ")"))
        number = third.type == "NUMBER" and (third.endswith(",") or fourth.type == "CLOSE")
        argument = number or third.startswith(("$", '"'))
        passes = first.type == "WORD" and first.end_pos == second.start_pos and argument
        if second.type == "OPEN" and (declares or passes):
            feature = "parameters"
        elif first.type == "OPEN" and second == "AD" and third.type == "WORD":
            feature = "adopt (AD) definitions"
        else:
            continue
        message = f"this is a yaPOSH plan with {feature}, which the .lap format does not have"
        report.error(span_of(report.source, first), "unsupported-format", message)
        return True
    return False
