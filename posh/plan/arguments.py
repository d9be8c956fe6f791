"""Matches a call's arguments to the parameters of a primitive or a definition, and reports any misfit."""

from collections.abc import Container, Mapping, Sequence

from posh.diagnostics import Fix, Report, Severity, listed, nearest_name, quoted, source_fix, suggest
from posh.library.signature import Formal, Signature
from posh.plan.model import Argument, Call, Definition, Name, Value
from posh.plan.notation import spell
from posh.plan.traversal import vars_of
from posh.values import spell_value

NameSets = Mapping[str, Sequence[str]]

_TYPE_WORDS = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "str": "a word",
    "nil": "nil",
}
_MAX_CHOICES_SHOWN = 12


def definition_signature(definition: Definition) -> Signature:
    """Return the signature of a pattern or a competence. Its parameters take any value."""
    return Signature(
        tuple(
            Formal(one.variable.name, default=spell(one.default) if one.default else None)
            for one in vars_of(definition)
        )
    )


def pair_arguments(call: Name, signature: Signature) -> list[tuple[Argument, Formal | None]]:
    """Return each of a call's arguments with the parameter that takes it, if any does."""
    return [
        (argument, signature.named(argument.keyword.text) if argument.keyword else signature.at(position))
        for position, argument in enumerate(call.arguments)
    ]


def check_call(
    call: Name,
    signature: Signature,
    report: Report,
    severity: Severity,
    name_sets: NameSets | None = None,
    *,
    variables: Container[str] = (),
    version: int = 2,
) -> None:
    """Report arguments that are too many, unknown, repeated, missing or of the wrong type.

    `variables` are the names that a word may have been meant for, and `version` is the plan's.
    """
    name = quoted(call.text)
    usage = source_fix(f"it is called as {call.text}{signature}")
    given: set[str] = set()
    all_taken = True
    for argument, formal in pair_arguments(call, signature):
        if formal is None:
            all_taken = False
            if not (argument.keyword and signature.parameters):
                _report_too_many(call, argument, signature, report, severity)
                return
            keywords = [one.name for one in signature.parameters if one.passing in ("either", "keyword")]
            message = f"{name} has no parameter {quoted(argument.keyword.text)}"
            fix = suggest(nearest_name(argument.keyword.text, keywords)) or usage
            report.add(severity, argument.keyword.span, "unknown-argument", message, fix)
            continue
        key = argument.keyword.text if argument.keyword else formal.name
        if key in given and formal.passing != "more positions":
            message = f"{name} is given {quoted(key)} twice"
            report.add(severity, argument.span, "duplicate-argument", message, "remove one")
        elif isinstance(value := argument.value, Value) and not formal.accepts(value.value, name_sets or {}):
            _report_value(call, argument, value, formal, report, severity, name_sets or {}, variables)
        given.add(key)
    missing = [quoted(one.name) for one in signature.parameters if one.required and one.name not in given]
    if missing and all_taken:
        message = f"{name} needs the {'arguments' if missing[1:] else 'argument'} {listed(missing)}"
        fix = usage
        if version == 1:
            fix = source_fix(f"{usage.text}, in a file that starts with the line '; lap: 2'")
        elif not isinstance(call, Call):  # in a pattern, `make (drone)` reads as an action and a sense
            fix = source_fix(f"{usage.text}, with no space before the bracket")
        report.add(severity, call.span, "missing-argument", message, fix)


def _report_too_many(
    call: Name, extra: Argument, signature: Signature, report: Report, severity: Severity
) -> None:
    room = sum(one.passing in ("position", "either") for one in signature.parameters)
    fix: str | Fix = source_fix(f"it is called as {call.text}{signature}")
    if not signature.parameters:
        message, fix = f"{quoted(call.text)} takes no arguments", "remove them"
    else:
        how = " without a keyword" if room < len(signature.parameters) else ""
        most = f"at most {room} argument{'s' if room > 1 else ''}" if room else "no arguments"
        count = sum(not one.keyword for one in call.arguments)
        message = f"{quoted(call.text)} takes {most}{how}, and is given {count}"
    report.add(severity, extra.span, "too-many-arguments", message, fix)


def _report_value(
    call: Name,
    argument: Argument,
    value: Value,
    formal: Formal,
    report: Report,
    severity: Severity,
    name_sets: NameSets,
    variables: Container[str],
) -> None:
    """Report a value where it is written, which for a constant or a parameter is away from the call."""
    in_place = value.span.file == argument.span.file and value.span.end == argument.span.end
    callee = quoted(call.text) + ("" if in_place else f" ({report.source.cite(call.span, value.span)})")
    wanted = [f"the name of any {name}" for name in formal.name_sets]
    wanted += [spell_value(choice) for choice in formal.choices[:_MAX_CHOICES_SHOWN]]
    wanted += ["another of its choices"] if len(formal.choices) > _MAX_CHOICES_SHOWN else []
    wanted += [_TYPE_WORDS[name] for name in formal.types]
    word = value.value
    shown = quoted(word if isinstance(word, str) else spell(value))
    message = f"{callee} takes {listed(wanted, 'or')} as its {quoted(formal.name)}, not {shown}"
    known = [one for one in formal.choices if isinstance(one, str)]
    known += [member for name in formal.name_sets for member in name_sets.get(name, ())]
    variable = suggest(f"${word}") if word in variables else None
    if not (known and isinstance(word, str)):
        advice = variable or f"give it {listed(wanted, 'or')}"
        report.add(severity, value.span, "argument-type", message, advice)
        return
    fix: str | Fix = "give it one of those"
    if formal.name_sets:
        message = f"unknown {listed(formal.name_sets, 'or')} {shown}, given to {callee}"
        few = len(known) <= _MAX_CHOICES_SHOWN
        fix = f"use {listed(known, 'or')}" if few else source_fix("'posh list primitives' shows the names")
    fix = variable or suggest(nearest_name(word, known)) or fix
    report.add(severity, value.span, "unknown-value", message, fix)
