"""Recognises the other plan formats of the POSH family, so that a refusal can name them."""

import re

from lark import Token

from posh.plan.diagnostics import Report
from posh.plan.syntax import span_of

_INSTINCT = re.compile(
    r"(?:PLAN\s+)?(?:R\s+C\b|R\s+I\s+\d|A\s+[DCEPLA]\s+\d)|(?:PELEM|RSENSE|RACTION)\s+\S+="
)
_FIRST_LINE = re.compile(r"(?:[\s\ufeff]++|//[^\r\n]*+)*+")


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
