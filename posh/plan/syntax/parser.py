"""Parses a text as the version of the language that its header names."""

from dataclasses import replace
from itertools import pairwise, takewhile

from posh.diagnostics import Diagnostic, Report, has_errors, in_order, quoted, source_fix
from posh.plan.model import Plan
from posh.plan.syntax.ast_builder import TOP_LEVEL_KEYWORDS, build_plan
from posh.plan.syntax.brackets import BracketCheck
from posh.plan.syntax.forms import MISSHAPEN, NewForm, SyntaxReport
from posh.plan.syntax.header import read_header
from posh.plan.syntax.lexer import Token, scan, unclosed_quote
from posh.plan.syntax.other_formats import report_other_format, report_yaposh
from posh.plan.syntax.sexpr import read_form, span_of, surplus
from posh.source import Source


def parse(report: Report) -> Plan | None:
    """The plan in the report's text, or None if a form is misshapen. Problems go into the report."""
    source = report.source
    scanned = None if report_other_format(report) else scan(report)
    if scanned is None:
        return None
    tokens, comments = scanned
    opening = next((index for index, token in enumerate(tokens) if token.kind == "OPEN"), len(tokens))
    start = tokens[opening].start if opening < len(tokens) else len(source.text)
    header = read_header([comment for comment in comments if comment.span.start < start], report)
    if any(found.code == "newer-format" for found in report.diagnostics):
        return None  # its syntax may be anything
    if opening == len(tokens):
        span = span_of(source, tokens[0]) if tokens else source.span(0, 0)
        cause = "no bracket opens one" if tokens else "it is empty, or all comments"
        fix = source_fix("the smallest plan is ((RDC life (drives ((rest idle)))))")
        report.error(span, "no-plan", f"there is no plan here: {cause}", fix)
        return None

    before, tokens = tokens[:opening], tokens[opening:]
    plan, found = _read_tokens(tokens, SyntaxReport(source, header.version))
    if has_errors(found):
        new_form = _first_new_form(tokens, source) if header.version == 1 else None
        if not (header.names_version or header.world) and report_yaposh(tokens, new_form, report):
            return None
        if new_form:
            as_version_2 = _read_tokens(tokens, SyntaxReport(source, 2))[1]
            # A lost bracket can make a call of its neighbours, and then the header would mend nothing.
            if not surplus(tokens) or len(_errors(as_version_2)) < len(_errors(found)):
                line = "change the header to" if header.names_version else "start the file with the line"
                message = f"{new_form.name} needs version 2 of the language"
                report.error(new_form.span, "needs-version-2", message, source_fix(f"{line} '; lap: 2'"))
                plan, found = None, as_version_2
    _report_stray_text(before, "before its opening", report)
    report.diagnostics += found
    if plan is None:
        return None
    warnings = tuple(one for one in in_order(report.diagnostics) if one.severity == "warning")
    plan = replace(plan, world=header.world, version=header.version, parameters=header.parameters)
    return replace(plan, comments=comments, warnings=warnings)


def _read_tokens(tokens: list[Token], report: SyntaxReport) -> tuple[Plan | None, list[Diagnostic]]:
    root, after = read_form(tokens)
    plan = build_plan(root, report)
    misshapen = any(one.code in MISSHAPEN or one.code == "unknown-keyword" for one in report.diagnostics)
    lone_quote = any(token.kind == "LONE_QUOTE" and token.start < root.end for token in tokens)
    if root.closer and not (misshapen or lone_quote or _ends_early(after)):
        _report_stray_text(after, "after its closing", report)
        return plan, report.diagnostics
    report = SyntaxReport(report.source, report.version)
    if quote := unclosed_quote(tokens, report.source.text):
        report.error(
            report.span(quote), "unclosed-string", "this string is not closed", "add the missing '\"'"
        )
    else:
        stray = after if surplus(after) <= 0 else list(takewhile(")".__ne__, reversed(after)))
        BracketCheck(report).run(tokens[: len(tokens) - len(stray)])
    return None, report.diagnostics


def _first_new_form(tokens: list[Token], source: Source) -> NewForm | None:
    """The first form of version 2 in which version 1 finds an error."""
    old, new = SyntaxReport(source, 1), SyntaxReport(source, 2)
    for report in old, new:
        build_plan(read_form(tokens)[0], report)
    errors = _errors(old.diagnostics)
    for form in sorted(new.new_forms, key=lambda form: form.span.start):
        start, end = form.span, source.span(form.span.end, form.span.end)
        if any((start.line, start.column) <= place < (end.line, end.column) for place in errors):
            return form
    return None


def _errors(found: list[Diagnostic]) -> list[tuple[int, int]]:
    return [(one.line, one.column) for one in found if one.severity == "error"]


def _ends_early(after: list[Token]) -> bool:
    """Whether the tokens after the plan's closing bracket are more of the plan."""
    keywords = [keyword.lower() for keyword in TOP_LEVEL_KEYWORDS]
    return surplus(after) > 0 and any(a == "(" and b.lower() in keywords for a, b in pairwise(after))


def _report_stray_text(tokens: list[Token], where: str, report: Report) -> None:
    if tokens:
        message = f"text outside the plan, {where} bracket, is ignored: {quoted(' '.join(tokens[:12]))}"
        span = span_of(report.source, tokens[0], tokens[-1])
        report.warning(span, "stray-text", message, "remove it, or make it a comment with ';'")
