"""Sets a definition's parameters, and changes its body and its calls to match."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from posh.diagnostics import quoted
from posh.plan.arguments import definition_signature, pair_arguments
from posh.plan.edits.core.addresses import COLLECTION, DEFINITIONS, Address
from posh.plan.edits.core.items import Item
from posh.plan.edits.core.scope import validate_variables, variables_at, variables_within
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.fields import remove_node
from posh.plan.edits.infix.parser import parse_parameters
from posh.plan.edits.infix.printer import show_parameter, show_parameters
from posh.plan.edits.infix.writer import Writer
from posh.plan.edits.references import call_in, mentions
from posh.plan.edits.text.patches import Patch
from posh.plan.model import Argument, Call, Definition, Name, Plan, Var
from posh.plan.traversal import vars_of


def set_parameters(plan: Plan, address: Address, text: str) -> Edit:
    """Set the parameters of a pattern or a competence from a text such as `$kind, $n=12`.

    A new name in the place of one that has gone renames it. Calls keep their meaning: their arguments follow
    the parameters' order and names, and one that relied on a default that has gone is given that value.
    A new parameter takes over from a constant of its name in the definition.
    """
    tx, new = Transaction(plan), parse_parameters(text)
    item = tx.find_live(address, *DEFINITIONS)
    if ", ".join(map(show_parameter, new)) == show_parameters(item.node):
        return tx.commit(address)
    validate_variables(plan, [var.default for var in new if var.default], variables_at(plan, COLLECTION))
    origins = _origins(vars_of(item.node), new)
    tx.raise_version()
    tx.apply(_body_changes(tx.find(address), origins))
    definition, writer = tx.find(address).node, Writer(tx.reread())
    for caller, call in reversed(list(mentions(tx.plan, address.name))):
        if call is call_in(caller):
            tx.apply(writer.changes(call, _rebound(call, definition, new, origins, caller.muted)))
    _write(tx, tx.find(address).node, new)
    return tx.commit(address)


def _origins(old: Sequence[Var], new: Sequence[Var]) -> dict[str, Var]:
    """The old parameter that each new one continues, by the new one's name."""
    by_name, names = {var.variable.name: var for var in old}, [var.variable.name for var in new]
    origins = {name: by_name[name] for name in names if name in by_name}
    for name, was in zip(names, old, strict=False):
        if name not in by_name and was.variable.name not in names:
            origins[name] = was
    return origins


def _body_changes(item: Item, origins: Mapping[str, Var]) -> list[Patch]:
    names = {was.variable.name: name for name, was in origins.items()}
    patches = []
    for part, variable, is_parameter in variables_within(item):
        name, span = quoted(f"${variable.name}"), variable.span
        if not is_parameter:
            if part.parent and variable.name in origins:
                raise EditError(f"{name} already means a constant here, on line {span.line}")
        elif variable.name not in names:
            raise EditError(f"line {span.line} needs the parameter {name}; change that first")
        elif names[variable.name] != variable.name:
            patches.append(Patch(span.start, span.end, f"${names[variable.name]}"))
    return patches


def _rebound(
    call: Name, old: Definition, new: Sequence[Var], origins: Mapping[str, Var], muted: bool
) -> Name:
    """A call that gives the new parameters what this one gives the old."""
    given = {formal.name: one for one, formal in pair_arguments(call, definition_signature(old)) if formal}
    if len(given) < len(call.arguments):
        return call  # a muted call, which did not fit as it was
    by_position: list[Argument] = []
    by_keyword: list[Argument] = []
    for position, var in enumerate(new):
        name = var.variable.name
        was = origins.get(name)
        argument = given.get(was.variable.name) if was else None
        if argument is None and var.default is None and was and was.default:
            argument = Argument(replace(call.span, start=call.span.end), None, was.default)
        if argument and not argument.keyword and position == len(by_position):
            by_position.append(argument)
        elif argument:
            by_keyword.append(replace(argument, keyword=Name(argument.span, name)))
        elif var.default is None and not muted:
            problem = f"the call on line {call.span.line} has no value for {quoted(f'${name}')}"
            raise EditError(f"{problem}; give it a default, as in ${name}=1", var.span.column)
    by_keyword.sort(key=lambda one: one.span.start)
    return Call(call.span, call.text, (*by_position, *by_keyword), call.name_span)


def _write(tx: Transaction, definition: Definition, new: Sequence[Var]) -> None:
    old, written = vars_of(definition), [show_parameter(var) for var in new]
    if definition.vars is None:
        at = definition.name.span.end
        tx.replace(at, at, f" vars({', '.join(written)})")
    elif not new:
        remove_node(tx, definition.vars)
    elif len(old) == len(new):
        changed = [(was, text) for was, text in zip(old, written, strict=True) if show_parameter(was) != text]
        tx.apply(Writer(tx.plan).swap(was.span, text) for was, text in changed)
    else:
        tx.apply([Writer(tx.plan).swap(definition.vars.span, f"vars({', '.join(written)})")])
