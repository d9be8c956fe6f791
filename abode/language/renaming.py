"""Renames a definition, a constant or a parameter in all the files that share it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from abode.language.symbols import Symbol
from posh.diagnostics import quoted
from posh.plan.edits import EditError, Patch, find_uses
from posh.plan.edits.core.addresses import DEFINITIONS
from posh.plan.edits.core.scope import parameters_of, variables_within
from posh.plan.edits.core.transaction import full_path
from posh.plan.edits.references import (
    call_in,
    declarations_in,
    mentions,
    parse_new_name,
    renaming_patches,
    validate_not_hidden,
    validate_unused,
)
from posh.plan.model import Plan
from posh.plan.traversal import vars_of
from posh.plan.used_files import SHIPPED_FOLDER


def used_paths(plan: Plan) -> set[Path]:
    """The full paths of the files that a plan uses, however indirectly."""
    return {full_path(source.file) for source in plan.used}


def files_sharing(plans: Mapping[Path, Plan], start: Path, name: str) -> set[Path]:
    """The files in which a name is the same thing as in `start`: a plan and all that it uses share names."""
    having = {path for path, plan in plans.items() if name in declarations_in(plan) or find_uses(plan, name)}
    groups = [{path, *used_paths(plan)} & having for path, plan in plans.items()]
    found = {start}
    while more := set().union(*(group for group in groups if group & found)) - found:
        found |= more
    return found


def rename_symbol(
    plans: Mapping[Path, Plan], start: Path, symbol: Symbol, typed: str
) -> dict[Path, list[Patch]]:
    """The patches of each file that rename a symbol of the file `start`. Raises EditError.

    `plans` has every file that may share it, each read as a plan of its own.
    """
    old, new = symbol.name, parse_new_name(plans[start], symbol.name, typed)
    if new == old:
        return {}
    sharing, patches = files_sharing(plans, start, symbol.owner or old), {}
    for path, plan in plans.items():
        if sharing.isdisjoint({path, *used_paths(plan)}):
            continue
        try:
            if symbol.owner:
                found = list(_parameter_patches(plan, symbol.owner, old[1:], new[1:]))
            else:
                found = _name_patches(plan, old, new)
        except EditError as error:
            raise EditError(str(error) if path == start else f"in {path.name}, {error}") from None
        if found and path.is_relative_to(SHIPPED_FOLDER) and not start.is_relative_to(SHIPPED_FOLDER):
            raise EditError(f"the shipped file {path.name} has {quoted(old)} too, so it cannot be renamed")
        patches[path] = found
    return {path: found for path, found in patches.items() if found}


def _name_patches(plan: Plan, old: str, new: str) -> list[Patch]:
    validate_unused(plan, new, declarations_in(plan).get(old))
    if old.startswith("$"):
        validate_not_hidden(plan, new, (use.address for use in find_uses(plan, old) if use.address.parent))
    return renaming_patches(plan, {old: new})


def _parameter_patches(plan: Plan, owner: str, old: str, new: str) -> Iterator[Patch]:
    """The changes to the definition `owner`, if this file has it, and to the keywords in its calls."""
    item = declarations_in(plan).get(owner)
    if item and item.kind in DEFINITIONS and old in parameters_of(item):
        inside = [variable for part, variable, _ in variables_within(item) if part.parent]
        if new in (*parameters_of(item), *(variable.name for variable in inside)):
            raise EditError(f"{quoted(f'${new}')} is already in use in {quoted(owner)}")
        for variable in *(var.variable for var in vars_of(item.node)), *inside:
            if variable.name == old:
                yield Patch(variable.span.start, variable.span.end, f"${new}")
    for caller, call in mentions(plan, owner):
        for argument in call.arguments if call is call_in(caller) else ():
            if argument.keyword and argument.keyword.text == old:
                yield Patch(argument.keyword.span.start, argument.keyword.span.end, new)
