"""Checks of the parameters that a plan's header sets."""

from collections.abc import Mapping

from posh.diagnostics import Fix, Report, nearest_name, quoted, source_fix, suggest
from posh.library.parameter import Parameter
from posh.plan.model import Plan
from posh.plan.syntax.parameters import parameter_lines


def check_parameter_placement(plan: Plan, report: Report) -> None:
    """Warn of `; parameter:` lines below the header, where they set nothing."""
    for (comment, first), *_ in parameter_lines(c for c in plan.comments if c.span.start > plan.span.start):
        message = f"this does not set {quoted(first['name'])}, because it is not in the header"
        report.warning(comment.span, "misplaced-parameter", message, "move it above the plan's first bracket")


def check_parameters(plan: Plan, declared: Mapping[str, Parameter], report: Report) -> None:
    """Report parameters that are not `declared`, or are given the wrong count or range of numbers."""
    for setting in plan.parameters:
        name, count = quoted(setting.name.text), len(setting.numbers)
        if (parameter := declared.get(setting.name.text)) is None:
            fix = _unknown_parameter_fix(setting.name.text, declared)
            report.error(setting.name.span, "unknown-parameter", f"unknown parameter {name}", fix)
            continue
        if count != (wanted := len(parameter.defaults)):
            message = f"{name} takes {wanted} {'number' if wanted == 1 else 'numbers'}, and is given {count}"
            report.error(setting.name.span, "parameter-count", message)
        for number in setting.numbers:
            written = plan.text[number.span.start : number.span.end]
            if not parameter.low <= number.value <= parameter.high:
                message = f"{name} must be {parameter.range}, not {written}"
                report.error(number.span, "parameter-range", message)
            elif parameter.whole and number.value != int(number.value):
                report.error(number.span, "parameter-range", f"{name} must be a whole number, not {written}")


def _unknown_parameter_fix(name: str, declared: Mapping[str, Parameter]) -> Fix | str:
    if not declared:
        return "no behaviour here has any"
    alike = [known for known in declared if known.rpartition(".")[2] == name.rpartition(".")[2]]
    nearest = alike[0] if len(alike) == 1 else nearest_name(name, declared)
    return suggest(nearest) or source_fix("'posh list primitives' shows the parameters")
