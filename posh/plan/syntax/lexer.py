"""Splits a text into tokens and comments, and finds the plan among them."""

from dataclasses import dataclass
from itertools import pairwise

from lark import Token

from posh.diagnostics import Report, quoted, source_fix
from posh.plan.model import Comment
from posh.plan.syntax.parser import TOP_LEVEL_KEYWORDS, end_of, matching_brackets, parser, span_of

# The language nests 8 deep. The rest is room for unclosed brackets, which add up.
MAX_DEPTH = 200
# Room for some 15,000 drives, and few enough to read in seconds.
MAX_TOKENS = 400_000


def scan(report: Report) -> tuple[list[Token], tuple[Comment, ...]] | None:
    """The tokens and comments of the report's text, or None after an error that stops all further reading."""
    source = report.source
    if (at := source.text.find("\0")) >= 0:
        message = "this is not a text file, or it is UTF-32, or UTF-16 that is damaged or unmarked"
        report.error(source.span(at, at + 1), "bad-encoding", message, "save it as UTF-8 plain text")
        return None
    tokens: list[Token] = []
    comments: list[Comment] = []
    depth, closed = 0, False
    for token in parser().lex(source.text):
        if len(tokens) + len(comments) == MAX_TOKENS:
            message = f"a plan may have at most {MAX_TOKENS:,} words, brackets and comments"
            report.error(span_of(source, token), "too-large", message)
            return None
        if token.type == "COMMENT":
            comments.append(Comment(span_of(source, token), str(token)))
            continue
        tokens.append(token)
        if token.type == "OPEN":
            depth += 1
            if depth > MAX_DEPTH and not closed:
                message = f"brackets are nested more than {MAX_DEPTH} deep here, and a plan needs only 8"
                report.error(span_of(source, token), "too-deep", message)
                return None
        elif token.type == "CLOSE" and depth:
            depth -= 1
            closed = closed or depth == 0
    return tokens, tuple(comments)


@dataclass(frozen=True, slots=True)
class SplitTokens:
    """A text's tokens, split into the plan's own and the stray ones before and after it."""

    before: list[Token]
    plan: list[Token]
    after: list[Token]

    def report_stray_text(self, report: Report) -> None:
        for rest, where in (self.before, "before its opening"), (self.after, "after its closing"):
            if rest:
                message = f"text outside the plan, {where} bracket, is ignored: {quoted(' '.join(rest[:12]))}"
                span = span_of(report.source, rest[0], rest[-1])
                report.warning(span, "stray-text", message, "remove it, or make it a comment with ';'")


def split_plan(tokens: list[Token]) -> SplitTokens | None:
    """Take the first list as the plan. Returns None if it never closes, or an extra `)` closed it early."""
    first = _opening(tokens)
    last = matching_brackets(tokens).get(first)
    if last is None:
        return None
    after = tokens[last + 1 :]
    surplus = sum((token.type == "CLOSE") - (token.type == "OPEN") for token in after)
    defines = any(a.type == "OPEN" and b.type in TOP_LEVEL_KEYWORDS for a, b in pairwise(after))
    return None if surplus > 0 and defines else SplitTokens(tokens[:first], tokens[first : last + 1], after)


def tokens_to_repair(tokens: list[Token], report: Report) -> list[Token] | None:
    """The tokens to run error recovery on, or None after reporting an error that it cannot repair."""
    first = _opening(tokens)
    if first == len(tokens):
        span = span_of(report.source, tokens[0]) if tokens else report.source.span(0, 0)
        message = "there is no plan here: " + (
            "no bracket opens one" if tokens else "it is empty, or all comments"
        )
        fix = source_fix("the smallest plan is ((RDC life (drives ((rest idle)))))")
        report.error(span, "no-plan", message, fix)
        return None
    if quote := _unclosed_quote(tokens[first:], report.source.text):
        span = span_of(report.source, quote)
        report.error(span, "unclosed-string", "this string is not closed", "add the missing '\"'")
        return None
    SplitTokens(tokens[:first], [], []).report_stray_text(report)
    return tokens[first:]


def _opening(tokens: list[Token]) -> int:
    return next((index for index, token in enumerate(tokens) if token.type == "OPEN"), len(tokens))


def _unclosed_quote(tokens: list[Token], text: str) -> Token | None:
    """The first quote that looks unclosed. One missing quote turns every later string inside out."""
    lone = next((token for token in tokens if token.type == "LONE_QUOTE"), None)
    if lone is None:
        return None
    strings = (token for token in tokens if token.type == "STRING" and end_of(token) < end_of(lone))
    return next((token for token in strings if text[end_of(token)].isalnum()), lone)
