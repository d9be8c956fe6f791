"""Finds the constants and parameters that nothing uses."""

from posh.diagnostics import Report, nearest_name, quoted, suggest
from posh.plan.model import Constant, Plan
from posh.plan.structure import owners_in_play
from posh.plan.traversal import vars_of
from posh.plan.variables import variables_in


def check_unused(plan: Plan, report: Report) -> None:
    """Report a plan's unused parameters and, unless it has no drives and so is for others, its constants."""
    for definition in plan.definitions:
        used = {variable.name for variable, is_parameter in variables_in(definition) if is_parameter}
        for variable in (var.variable for var in vars_of(definition) if var.variable.name not in used):
            message = f"{quoted(definition.name.text)} never uses its parameter {quoted(f'${variable.name}')}"
            report.warning(
                variable.span, "unused-parameter", message, "use it, or remove it here and in the calls"
            )
    if not (plan.collection and plan.constants):
        return
    uses = (use for owner in owners_in_play(plan) for use in variables_in(owner))
    used = {variable.name for variable, is_parameter in uses if not is_parameter}
    # It may have been meant to set a constant of a used file.
    theirs = [f"${one.variable.name}" for one in plan.imported if isinstance(one, Constant)]
    for variable in (constant.variable for constant in plan.constants):
        if variable.name not in used and not report.is_full("warning"):
            name = f"${variable.name}"
            fix = suggest(nearest_name(name, theirs)) or "use it, or remove it"
            report.warning(
                variable.span, "unused-constant", f"the constant {quoted(name)} is never used", fix
            )
