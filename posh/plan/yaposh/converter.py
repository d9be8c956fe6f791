"""Rewrites a yaPOSH plan token by token, so that its comments and its layout stay as they are."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from posh.diagnostics import Diagnostic, PlanError, Report, has_errors, in_order, quoted
from posh.plan.reader import MAX_CHARACTERS, read_plan
from posh.plan.syntax.header import is_setting
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.yaposh import Call, Choice, Definition, Sense, Senses, YaposhPlan, parse_yaposh
from posh.plan.yaposh.analysis import Analysis, calls_in, keywords_of, senses_in
from posh.plan.yaposh.differences import note, report_rules
from posh.plan.yaposh.words import plain_names, spell_literal, string_value
from posh.source import LINE_END, Source

_COMMENT = re.compile(r";[^\r\n]*")


class Conversion(NamedTuple):
    """A converted plan's text, and warnings, placed in the original, of where it runs or reads otherwise."""

    text: str
    differences: list[Diagnostic]


def convert(text: str, file: str = "<plan>") -> Conversion:
    """Convert the yaPOSH plan in `text` to version 2 of the language. Diagnostics give `file` as its name.

    Raises PlanError if yaPOSH would not read the text, or if the result is past one of the reader's limits.
    """
    if len(text) > MAX_CHARACTERS:
        raise PlanError(read_plan(text, file)[1])
    report = Report(Source(text, file))
    plan = parse_yaposh(report)
    analysis = Analysis(plan, report)
    report_rules(analysis, report)
    converted = _Converter(plan, analysis, report).text()
    if has_errors(found := read_plan(converted, file)[1]):
        cause = next(one.message for one in found if one.severity == "error")
        raise PlanError(
            [Diagnostic(file, 1, 1, "error", "too-large", f"the plan cannot be converted: {cause}")]
        )
    differences = {(one.line, one.message): one for one in reversed(in_order(report.diagnostics))}
    return Conversion(converted, list(differences.values())[::-1])


class _Converter:
    """Decides the new text of each token that changes, and reports the changes that are worth knowing of."""

    def __init__(self, plan: YaposhPlan, analysis: Analysis, report: Report) -> None:
        self._plan, self._analysis, self._report = plan, analysis, report
        self._new: dict[int, str] = {}  # by the token's offset
        self._noted: set[str] = set()
        line_end = LINE_END.search(report.source.text)
        self._line_end = line_end[0] if line_end else "\n"
        calls = [call for owner in analysis.owners for call in calls_in(owner)]
        self._names = plain_names([*analysis.definitions, *(call.name for call in calls)])
        self._variables = plain_names(token[1:] for token in plan.tokens if token.kind == "VARIABLE")

    def text(self) -> str:
        """The whole converted text."""
        for owner in self._analysis.owners:
            self._owner(owner)
        text, tokens = self._report.source.text, self._plan.tokens
        above = _COMMENT.sub(_as_prose, text[: tokens[0].start].removeprefix("\ufeff"))
        pieces, done = [f"; lap: 2{self._line_end}{above}"], tokens[0].start
        for token in tokens:
            gap, done = text[done : token.start], token.end
            new = self._new.get(token.start)
            if new is None:
                new = self._literal(token) if token.kind == "STRING" else token
            if (
                not gap
                and new
                and not new.startswith(")")
                and not pieces[-1].endswith("(")
                and len(pieces) > 1
            ):
                gap = " "
            if new or ";" in gap:
                pieces.append(gap + new)
        return "".join([*pieces, text[done:]]).replace("\0", " ")

    def _replace(self, first: Token, last: Token, text: str) -> None:
        tokens = self._plan.tokens
        at = bisect_left(tokens, first.start, key=lambda token: token.start)
        self._new[first.start] = text
        while tokens[at] is not last:
            at += 1
            self._new[tokens[at].start] = ""

    def _append(self, token: Token, text: str) -> None:
        self._new[token.start] = self._new.get(token.start, token) + text

    def _owner(self, owner: Definition) -> None:
        if owner is self._plan.collection:
            # Every kind counts milliseconds in yaPOSH, and runs a pattern's finished steps in one cycle.
            self._new[owner.keyword.start] = "RDC"
            self._new[owner.head.name.start] = _label(owner.head.name)
        else:
            self._replace(owner.head.name, owner.head.last, self._head(owner))
        for sense in senses_in(owner):
            self._replace(sense.first, sense.last, self._sense(sense, owner))
        for choice in owner.choices:
            self._new[choice.label.start] = _label(choice.label)
            self._replace(choice.target.name, choice.target.last, self._target(choice.target, owner))
            self._retries(choice)
            self._period(choice)
        if owner is self._plan.collection:
            self._separate_drives(owner.choices)
        elif owner.keyword.kind == "ad":
            self._adopt(owner)
        elif unreached := self._analysis.unreached.get(owner.head.name):
            self._comment_out(unreached[0].label, unreached[-1].target.last)

    def _head(self, owner: Definition) -> str:
        """A definition's name and parameters, with those that yaPOSH hands down or takes undeclared."""
        name = owner.head.name
        given = (key for _, call in self._analysis.callers[name] for key in keywords_of(call))
        defaults: dict[str, str] = {key: self._literal(value) for key, value in owner.head.arguments if key}
        for variable in (*self._analysis.inherited[name], *given):
            defaults.setdefault(variable, "nil")
        listed = ", ".join(f"${self._variables[key[1:]]}={value}" for key, value in defaults.items())
        return self._name(name) + (f" vars({listed})" if listed else "")

    def _sense(self, sense: Sense, owner: Definition) -> str:
        call = _spell_call(self._name(sense.call.name), self._arguments(sense.call, owner))
        if sense.value and sense.value.kind != "nil":
            return f"({' '.join(filter(None, [call, self._literal(sense.value), sense.predicate]))})"
        if sense.value:
            message = "yaPOSH takes a comparison with nil as a test for true, so that is what is written here"
            note(sense.value, "yaposh-nil", message, self._report)
        # A bare sense must equal true in yaPOSH, where here any true value would do.
        return f"({call})" if call in ("succeed", "fail") else f"({call} true ==)"

    def _target(self, call: Call, owner: Definition) -> str:
        arguments = self._arguments(call, owner)
        if callee := self._analysis.definitions.get(call.name):
            declared = [self._variables[key[1:]] for key in keywords_of(callee.head)]
            unnamed = [value for key, value in arguments if not key]
            named = {key: value for key, value in arguments if key}
            if len(unnamed) > len(declared):
                message = f"{quoted(call.name)} has too few parameters, so the spare arguments are left out"
                note(call.name, "yaposh-variables", message, self._report)
            # An argument that is given by name too has that value.
            arguments = [("", named.pop(key, value)) for key, value in zip(declared, unnamed, strict=False)]
            for variable in self._analysis.inherited[call.name]:
                if (key := self._variables[variable[1:]]) not in named:
                    named[key] = self._variable(variable, call.name, owner)
            arguments += named.items()
        return _spell_call(self._name(call.name), arguments)

    def _arguments(self, call: Call, owner: Definition) -> list[tuple[str, str]]:
        return [
            (
                self._variables[key[1:]] if key else "",
                self._variable(value, value, owner) if value.kind == "VARIABLE" else self._literal(value),
            )
            for key, value in call.arguments
        ]

    def _variable(self, variable: str, place: Token, owner: Definition) -> str:
        if owner is not self._plan.collection:
            return f"${self._variables[variable[1:]]}"
        message = f"nothing gives {quoted(variable)} a value, which is an error in yaPOSH; here it is nil"
        note(place, "yaposh-variables", message, self._report)
        return "nil"

    def _name(self, name: Token) -> str:
        plain = self._names[name]
        if plain != name:
            self._note_once(name, "yaposh-name", f"{quoted(name)} is called {quoted(plain)} here")
        return plain

    def _literal(self, token: Token) -> str:
        text = spell_literal(token)
        if token.kind == "ENUM":
            self._note_once(token, "yaposh-value", f"the enum {quoted(token[1:])} is the word {text} here")
        elif token.kind == "STRING" and text[1:-1] != string_value(token):
            note(
                token,
                "yaposh-value",
                "a string cannot hold '\"' or NUL here, so this one is altered",
                self._report,
            )
        return text

    def _note_once(self, token: Token, code: str, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            note(token, code, message, self._report)

    def _retries(self, element: Choice) -> None:
        if element.retries is None or float(element.retries) == -1:
            return
        self._new[element.retries.start] = ""
        message = "yaPOSH never reaches a limit on retries, and here it would be reached, so it is left out"
        if float(element.retries) == 0:
            message = "0 retries means never in yaPOSH, and no limit here, so (fail) joins the trigger"
            if element.trigger:
                self._put_first(element.trigger, "(fail)")
            else:
                self._append(element.label, " (trigger ((fail)))")
        note(element.retries, "yaposh-retries", message, self._report)

    def _put_first(self, senses: Senses, sense: str) -> None:
        self._new[senses.first.start] = f"({sense}" if senses.members else f"({sense})"

    def _period(self, drive: Choice) -> None:
        if not drive.period:
            return
        first, unit, amount, last = drive.period
        self._new[amount.start] = spell_literal(amount)
        if float(amount) < 0 or (float(amount) == 0 and unit.kind in ("hz", "pm")):
            self._replace(first, last, "")
            note(amount, "yaposh-value", "this gives no period here, so it is left out", self._report)

    def _separate_drives(self, drives: list[Choice]) -> None:
        """Give each drive its own group, since yaPOSH tries equal drives in order and not at random."""
        for before, drive in pairwise(drives):
            if drive.shares_group:
                self._append(before.brackets[1], ")")
                self._append(drive.brackets[0], "(")

    def _adopt(self, adopt: Definition) -> None:
        """Turn `(AD name ((goal ...) (target)))` into a competence with one element."""
        opening, closing = adopt.choices[0].brackets
        self._new |= {bracket.start: "" for bracket in adopt.brackets}
        self._new |= {adopt.keyword.start: "C", opening.start: "(elements ((adopted", closing.start: ")))"}
        if adopt.goal and not adopt.goal.members:  # which holds in an adopt, and never in a competence
            self._put_first(adopt.goal, "(succeed)")

    def _comment_out(self, first: Token, last: Token) -> None:
        source = self._report.source
        steps = " ".join(source.text[first.start : last.end].split())
        margin = " " * min(source.span(first.start, first.end).column - 1, 40)
        self._replace(first, last, f"; never reached in yaPOSH: {steps}{self._line_end}{margin}")
        message = "yaPOSH never gets past the step before this one, so the rest are commented out"
        note(first, "yaposh-last-step", message, self._report)


def _spell_call(name: str, arguments: list[tuple[str, str]]) -> str:
    listed = ", ".join(f"{key}={value}" if key else value for key, value in arguments)
    return f"{name}({listed})" if listed else name


def _label(label: str) -> str:
    return label.replace(".", "-")


def _as_prose(comment: re.Match[str]) -> str:
    """A comment above the plan, changed if it would be read as the version or as a parameter."""
    return f"; (yaPOSH) {comment[0].lstrip('; ')}" if is_setting(comment[0]) else comment[0]
