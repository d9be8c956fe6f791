"""The checks of constants, parameters and calls of definitions, which need no library."""

from collections.abc import Iterable, Iterator
from functools import cache

from posh.diagnostics import Fix, Report, has_errors, nearest_name, quoted, source_fix, suggest
from posh.plan.arguments import check_call, definition_signature
from posh.plan.expansion import MAX_EXPANDED_CHARACTERS, MAX_INSTANCES, expand
from posh.plan.model import Collection, Definition, Owner, Plan, Variable
from posh.plan.muted import MutedNames
from posh.plan.structure import calls_of, check_structure, constants_of, definitions_of, owners_in_play
from posh.plan.syntax.literals import is_name
from posh.plan.traversal import operands_in, steps_in, vars_of


def variables_in(owner: Owner) -> Iterator[tuple[Variable, bool]]:
    """Each use of a `$name` in a definition or the collection, and whether it means one of its parameters."""
    own = () if isinstance(owner, Collection) else vars_of(owner)
    names = {var.variable.name for var in own}
    yield from ((var.default, False) for var in own if isinstance(var.default, Variable))
    yield from ((one, one.name in names) for one in operands_in(steps_in(owner)) if isinstance(one, Variable))


def check_variables(plan: Plan, report: Report) -> None:
    """Report unknown `$name`s, repeated parameters, calls that do not fit, and too large an expansion."""
    constants, definitions = constants_of(plan), definitions_of(plan)
    muted = cache(lambda: MutedNames(plan))
    for owner in owners_in_play(plan):
        parameters = [] if isinstance(owner, Collection) else _check_parameters(owner, report)
        for variable, is_parameter in variables_in(owner):
            # A malformed name has been reported already.
            is_unknown = not is_parameter and variable.name not in constants and is_name(variable.name)
            if is_unknown and not report.is_full("error"):
                name = f"${variable.name}"
                fix = _fix_for(variable.name, [*constants, *parameters], muted().use_fix)
                message, fix = muted().problem(name) or (f"unknown constant {quoted(name)}", fix)
                report.error(variable.span, "unknown-constant", message, fix)
        for call, definition in calls_of(owner, definitions):
            check_call(call, definition_signature(definition), report, "error")
    if has_errors(report.diagnostics):
        return
    expansion = expand(plan)
    if expansion.overflow:
        limits = f"{MAX_INSTANCES:,} distinct calls or {MAX_EXPANDED_CHARACTERS:,} characters"
        message = f"written out, the plan's calls of patterns and competences pass the limit of {limits}"
        report.error(
            expansion.overflow.span, "too-large", message, "call them with fewer different arguments"
        )
    else:
        check_structure(expansion.plan, report)  # each call of a pattern is spliced anew


def _check_parameters(definition: Definition, report: Report) -> Iterable[str]:
    names: set[str] = set()
    for var in vars_of(definition):
        if var.variable.name in names:
            message = (
                f"{quoted(definition.name.text)} already has a parameter {quoted('$' + var.variable.name)}"
            )
            report.error(var.variable.span, "duplicate-parameter", message, "rename or remove one")
        names.add(var.variable.name)
    return names


def _fix_for(unknown: str, known: list[str], use_fix: Fix | None) -> Fix:
    if unknown in known:
        return Fix("a default may be a value or a constant, but not another parameter")
    nearest = nearest_name(unknown, known)
    return (
        suggest(nearest and f"${nearest}")
        or use_fix
        or source_fix(f"add (const ${unknown} VALUE), or list it in vars(...)")
    )
